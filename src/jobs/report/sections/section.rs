//! What a section shows, and the parts that sections share.

use crate::adapters::chart::palette::{self, Colour};
use crate::adapters::chart::{Chart, Panel};
use crate::engine::prose::counted;
use crate::engine::rating::Scale;
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::table::Row;

/// A chart with more panels than this could not be taken in. Its table has the rest.
const MOST_PANELS: usize = 32;

/// What the report has to say on a topic.
pub enum Section {
    /// A chart, and what it shows in sentences.
    Drawn(Chart, Vec<String>),
    /// One line on how to get the data for it.
    Absent(String),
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
        let empty = match facts.study.runs[..] {
            [] => "no puzzle has been solved. Run ninefold solve or ninefold analyze",
            _ => "no solve was finished. Run ninefold solve with a longer --timeout",
        };
        Self::drawn(facts, chart, findings, empty)
    }

    /// A chart of ratings. Its subtitle gains the puzzles that have none.
    pub(super) fn of_ratings(facts: &Facts, mut chart: Chart, findings: Vec<String>) -> Self {
        chart.subtitle.extend(unrated(facts).map(|caveat| format!(" {caveat}")));
        let empty =
            format!("no puzzle has been rated. Run ninefold solve --rules {}", facts.study.scale());
        Self::drawn(facts, chart, findings, &empty)
    }

    /// Any chart. `empty` says why it may have no panels.
    pub(super) fn drawn(
        facts: &Facts,
        mut chart: Chart,
        findings: Vec<String>,
        empty: &str,
    ) -> Self {
        let (drawn, all) = (facts.study.coloured().count(), facts.study.sources.len());
        if facts.study.split.is_some() && drawn < all {
            chart.subtitle += &format!(
                " These are the {drawn} largest of {all} sources; choose others with --source."
            );
        }
        if chart.panels.len() > MOST_PANELS {
            chart.subtitle +=
                &format!(" These are the first {MOST_PANELS} of {} panels.", chart.panels.len());
            chart.panels.truncate(MOST_PANELS);
        }
        if chart.panels.is_empty() {
            chart = Chart {
                title: chart.title,
                subtitle: format!("Nothing to show: {empty}."),
                ..Chart::default()
            };
        }
        Self::Drawn(chart, findings)
    }
}

/// A chart with no legend yet.
pub fn chart(title: &str, subtitle: &str, panels: impl IntoIterator<Item = Panel>) -> Chart {
    let panels = panels.into_iter().collect();
    Chart { title: title.into(), subtitle: subtitle.into(), panels, ..Chart::default() }
}

/// The groups of each run, for panels that set the sources against each other.
pub fn runs<'g, 'a>(groups: &'g [Group<'a>]) -> impl Iterator<Item = &'g [Group<'a>]> {
    groups.chunk_by(|a, b| a.run == b.run)
}

/// The colours of the sources, if the charts are split.
pub fn source_legend(facts: &Facts) -> Vec<(String, Colour)> {
    let names = facts.study.coloured().filter(|_| facts.study.split.is_some());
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

/// The sentence on the selected puzzles that have no rating, if some have one and some not.
pub fn unrated(facts: &Facts) -> Option<String> {
    let (rated, all) = (facts.study.rated, facts.study.puzzles);
    (0 < rated && rated < all).then(|| {
        let puzzles = counted(all - rated, "puzzle");
        format!(
            "This leaves out {puzzles} with no rating: not tried, or timed out as the hardest do."
        )
    })
}

/// The median of a column, over rows in its order that each stand for `weight` cases. Of an even
/// number of cases, it is the mean of the middle two.
pub fn median(rows: &[Row<'_>], column: &str, weight: &str) -> Option<f64> {
    let total: u64 = rows.iter().map(|row| row.count(weight)).sum();
    let case = |ordinal: u64| {
        let mut so_far = 0;
        let holds_it = |row: &&Row<'_>| {
            so_far += row.count(weight);
            so_far > ordinal
        };
        Some(rows.iter().find(holds_it)?.number(column))
    };
    Some(case(total.checked_sub(1)? / 2)?.midpoint(case(total / 2)?))
}

/// Whether the rule of a row is a single.
pub fn is_single(row: Row<'_>) -> bool {
    matches!(&*row.text("rule"), "full-house" | "naked-single" | "hidden-single")
}
