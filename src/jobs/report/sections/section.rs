//! What a section shows, and the parts that sections share.

use crate::adapters::chart::numbers::percent;
use crate::adapters::chart::palette::{self, Colour, INK, Shading};
use crate::adapters::chart::{Chart, Mark, Panel, Placing};
use crate::adapters::page::Text;
use crate::engine::prose::counted;
use crate::engine::rating::Scale;
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::jobs::report::statistics::share;
use crate::spelling::{Command, command};
use crate::table::{Row, Table};

/// A chart with more panels than this could not be taken in. Its table has the rest.
const MOST_PANELS: usize = 32;

/// For a row of tiles that divides 100% among them.
pub const PARTS: Shading = Shading([1.0, 5.0, 10.0, 20.0, 35.0, 50.0]);
/// For tiles that often come near 100%.
pub const SHARES: Shading = Shading([1.0, 5.0, 10.0, 25.0, 50.0, 90.0]);

/// What the report has to say on a topic.
pub enum Section {
    /// A chart, what it shows in sentences, and any tables that no query gives.
    Drawn(Chart, Vec<Text>, Vec<Worked>),
    /// Why there is nothing to draw, and the command that would change that.
    Absent(String, Command),
    /// The topic does not arise.
    Omitted,
}

/// A table that a section works out itself.
pub struct Worked {
    /// The name of its file, without `.csv`.
    pub name: &'static str,
    /// What it has.
    pub heading: &'static str,
    /// Whether the page folds it away.
    pub is_folded: bool,
    /// Its rows.
    pub table: Table,
}

impl Section {
    /// A chart of runs. Its subtitle gains what a reader should know about their solves.
    pub(super) fn of_runs(
        facts: &Facts,
        mut chart: Chart,
        findings: Vec<String>,
        unfinished: Unfinished,
    ) -> Self {
        for caveat in facts.caveats(unfinished) {
            chart.subtitle += &format!(" {caveat}");
        }
        let (drawn, others) = (facts.study.runs.len(), facts.study.runs_left_out);
        if others > 0 {
            chart.subtitle +=
                &format!(" This is {drawn} of {} runs; choose others with --run.", drawn + others);
        }
        let solve = facts.study.spell(command("solve"));
        let empty = match facts.study.runs[..] {
            [] => format!("no puzzle has been solved. Run {solve}"),
            _ => format!("no solve was finished. Run {solve} with a longer --timeout"),
        };
        Self::drawn(facts, chart, findings, &empty)
    }

    /// A chart of ratings. Its subtitle gains the puzzles that it leaves out. It may show some `timeouts`.
    pub(super) fn of_ratings(
        facts: &Facts,
        mut chart: Chart,
        findings: Vec<String>,
        timeouts: Option<u64>,
    ) -> Self {
        chart.subtitle.extend(unrated(facts, timeouts).map(|caveat| format!(" {caveat}")));
        let solve = facts.study.spell(command("solve").with("rules", facts.study.scale()));
        let empty = format!("no puzzle has been rated. Run {solve}");
        Self::drawn(facts, chart, findings, &empty)
    }

    /// Any chart. `empty` says why it may have no panels.
    pub(super) fn drawn(
        facts: &Facts,
        mut chart: Chart,
        findings: Vec<String>,
        empty: &str,
    ) -> Self {
        let (drawn, all) = (facts.study.coloured().count(), facts.study.holders().count());
        if facts.study.is_split && drawn < all {
            chart.subtitle += &format!(
                " These are the {drawn} largest of {all} sources; choose others with --source."
            );
        }
        if chart.panels.is_empty() {
            chart = Chart {
                title: chart.title,
                subtitle: format!("Nothing to show: {empty}."),
                ..Chart::default()
            };
        }
        Self::Drawn(chart, findings.into_iter().map(Text::from).collect(), Vec::new())
    }
}

/// A chart of the first panels, with no legend yet.
pub fn chart(title: &str, subtitle: &str, panels: impl IntoIterator<Item = Panel>) -> Chart {
    let (mut panels, mut subtitle) = (Vec::from_iter(panels), subtitle.to_owned());
    if panels.len() > MOST_PANELS {
        subtitle += &format!(" These are the first {MOST_PANELS} of {} panels.", panels.len());
        panels.truncate(MOST_PANELS);
    }
    Chart { title: title.into(), subtitle, panels, ..Chart::default() }
}

/// The groups of each run, for panels that set the sources against each other.
pub fn runs<'g, 'a>(groups: &'g [Group<'a>]) -> impl Iterator<Item = &'g [Group<'a>]> {
    groups.chunk_by(|a, b| a.run == b.run)
}

/// The colours of the sources, if the charts are split.
pub fn source_legend(facts: &Facts) -> Vec<(String, Colour)> {
    let names = facts.study.coloured().filter(|_| facts.study.is_split);
    names.map(|source| source.name.clone()).zip(palette::SERIES).collect()
}

/// How far from the middle of a row to put the dot of one of several groups, so that none hides another.
pub fn offset(index: usize, groups: usize) -> f64 {
    (index as f64 - (groups - 1) as f64 / 2.0) * (0.6 / groups as f64).min(0.2)
}

/// The name of the axis of ratings.
pub fn rating_label(scale: Scale) -> String {
    if scale == Scale::default() {
        "Sudoku Explainer rating (ER)".into()
    } else {
        format!("Rating on the scale {scale} (ER)")
    }
}

/// The sentence on the selected puzzles that a chart of ratings leaves out, if it shows any.
pub fn unrated(facts: &Facts, timeouts: Option<u64>) -> Option<String> {
    let (all, shown) = (facts.study.puzzles, facts.study.rated + timeouts.unwrap_or(0));
    (0 < shown && shown < all).then(|| {
        let puzzles = counted(all - shown, "puzzle");
        let why = if timeouts.is_some() { "" } else { ", or timed out as the hardest do" };
        format!("This leaves out {puzzles} with no rating: not tried{why}.")
    })
}

/// A bar that stands at `x` for a share, with its error bar and above that its percentage. One
/// percent is `unit` high.
pub fn share_column(
    (x, width): (f64, f64),
    [part, whole]: [u64; 2],
    unit: f64,
    colour: Colour,
) -> Vec<Mark> {
    let share = share(part, whole);
    let bounds = share.bounds.map(|bound| bound * unit);
    let bar = (part > 0).then(|| Mark::column(x, width, [0.0, share.value * unit], colour));
    let label = Mark::Label((x, bounds[1]), percent(part, whole), Placing::Above);
    bar.into_iter().chain([Mark::interval_up(x, bounds, INK), label]).collect()
}

/// The bounds of a row's percentage.
pub fn bounds(row: Row<'_>) -> [f64; 2] {
    ["percent_low", "percent_high"].map(|column| row.number(column))
}

/// Whether the rule of a row is a single.
pub fn is_single(row: Row<'_>) -> bool {
    matches!(&*row.text("rule"), "full-house" | "naked-single" | "hidden-single")
}
