//! How ratings go with the number of clues, with effort and with the measures.

use std::collections::BTreeMap;

use super::section::{Section, chart, median, rating_label};
use crate::adapters::chart::numbers::n_of;
use crate::adapters::chart::palette::{Colour, SERIES, Shading};
use crate::adapters::chart::{Axis, Mark, Panel, extent};
use crate::engine::prose::list;
use crate::engine::statistics::spearman;
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::Group;

/// Ratings are binned, since single tenths are mostly empty.
const BAND: f64 = 0.5;
/// A median or a correlation of fewer puzzles than this says too little to be shown.
const FEWEST: u64 = 10;
const MEDIAN: Colour = SERIES[4];

/// For each value of the column `against`: its axis, and its name in a sentence.
const SUBJECTS: [(&str, &str, &str); 8] = [
    ("clues", "Clues", "the number of clues"),
    ("effort", "Effort score", "effort, to the nearest tenth,"),
    ("te_depth", "Depth of trial and error", "the depth of trial and error"),
    ("b", "Braid rating (B)", "the braid rating"),
    ("bxb", "Rating at depth 2 (BxB)", "BxB"),
    ("backdoor", "Size of the smallest backdoor", "the size of the backdoor"),
    ("minimal", "Minimal: 1 if no given can go", "being minimal"),
    ("automorphisms", "Automorphisms", "the number of automorphisms"),
];

pub fn clues_and_effort(facts: &Facts) -> Section {
    section(
        facts,
        "Rating against clues, and against effort",
        maps(facts, "rating-by-clues-and-effort"),
        None,
    )
}

pub fn measures(facts: &Facts) -> Section {
    match maps(facts, "rating-by-measure") {
        maps if !maps.is_empty() => varying(facts, maps),
        _ if facts.study.rated == 0 => Section::Absent(
            "No puzzle is rated yet: run `ninefold solve --rules se`, then `ninefold measure`."
                .into(),
        ),
        _ => Section::Absent("No puzzle is measured yet: run `ninefold measure`.".into()),
    }
}

/// A measure that is the same for every puzzle gets a sentence and no panel, unless all are.
fn varying(facts: &Facts, mut maps: Vec<Map<'_>>) -> Section {
    let alike = maps.chunk_by(|a, b| a.against == b.against);
    let lone_value = |alike: &[Map<'_>]| {
        let span = extent(alike.iter().flat_map(|map| map.group.numbers("value")))?;
        (span.start == span.end).then_some((alike[0].against, span.start))
    };
    let constants: Vec<_> = alike.clone().filter_map(lone_value).collect();
    if constants.len() < alike.count() {
        maps.retain(|map| constants.iter().all(|&(name, _)| name != map.against));
    }
    let values = list(constants.iter().map(|(name, value)| format!("{name} {value}")), "and");
    let sentence = (!constants.is_empty()).then(|| format!("Every measured puzzle has {values}."));
    section(facts, "Rating against the measures", maps, sentence)
}

/// A map for each subject, and within it for each source.
fn maps<'a>(facts: &'a Facts, query: &str) -> Vec<Map<'a>> {
    let groups: Vec<_> =
        facts.by_source(query).iter().flat_map(|group| group.chunks("against")).collect();
    let of_subject = |subject: (&'static str, &'static str, &'static str)| {
        let own = groups.iter().filter(move |group| group.rows[0].text("against") == subject.0);
        own.map(move |group| Map::new(group.clone(), subject))
    };
    SUBJECTS.into_iter().flat_map(of_subject).collect()
}

fn section(facts: &Facts, title: &str, maps: Vec<Map<'_>>, remark: Option<String>) -> Section {
    let most = maps.iter().flat_map(|map| map.tiles.values()).copied().fold(0.0, f64::max);
    let shading = Shading::of_counts(most);
    let highest = maps.iter().flat_map(|map| map.group.numbers("er")).fold(4.0, f64::max);
    let y = Axis::linear(&rating_label(facts.study.scale()), 1.0..(highest + BAND).ceil()).whole();
    let panels = maps.chunk_by(|a, b| a.against == b.against).flat_map(|alike| {
        let x = across(alike);
        let panel = |map: &Map<'_>| Panel {
            title: map.title(),
            x: x.clone(),
            y: y.clone(),
            marks: map.marks(&shading),
        };
        alike.iter().map(panel).collect::<Vec<_>>()
    });
    let subtitle = format!(
        "Each tile is shaded by how many puzzles it holds, in bands of {BAND} ER. \
         Columns of at least {FEWEST} puzzles show their median."
    );
    let mut chart = chart(title, &subtitle, panels);
    chart.legend = shading.legend("");
    chart.legend.push(("median".into(), MEDIAN));
    let finding = |map: &Map<'_>| {
        let (name, rho) = (map.in_words, map.correlation()?);
        Some(map.group.says(format!("The rank correlation of the rating with {name} is {rho}.")))
    };
    Section::of_ratings(facts, chart, maps.iter().filter_map(finding).chain(remark).collect())
}

/// The axis that some maps of one subject share.
fn across(maps: &[Map<'_>]) -> Axis {
    let Map { step, label, .. } = maps[0];
    let span = extent(maps.iter().flat_map(|map| map.group.numbers("value"))).unwrap_or(0.0..0.0);
    // At least five steps wide, so that a lone column does not fill the panel.
    let margin = (2.5 * step - (span.end - span.start) / 2.0).max(step);
    let start = (span.start - margin).max(-0.6);
    let x = Axis::linear(label, start..span.end + margin);
    if step == 1.0 { x.whole() } else { x }
}

/// A heat map of the rating against a subject whose values are `step` apart.
struct Map<'a> {
    /// In order of value, then of rating.
    group: Group<'a>,
    against: &'static str,
    label: &'static str,
    in_words: &'static str,
    step: f64,
    /// Puzzles by step and band.
    tiles: BTreeMap<(i32, i32), f64>,
}

impl<'a> Map<'a> {
    fn new(
        group: Group<'a>,
        (against, label, in_words): (&'static str, &'static str, &'static str),
    ) -> Self {
        let (step, mut tiles) = (if against == "effort" { 0.1 } else { 1.0 }, BTreeMap::new());
        for row in &group.rows {
            let tile =
                ((row.number("value") / step).round() as i32, (row.number("er") / BAND) as i32);
            *tiles.entry(tile).or_insert(0.0) += row.number("puzzles");
        }
        Self { group, against, label, in_words, step, tiles }
    }

    fn title(&self) -> String {
        let rho = self.correlation().map(|rho| format!(", Spearman's ρ\u{a0}=\u{a0}{rho}"));
        let size = n_of(self.group.total("puzzles"));
        let subject = if self.group.source.is_some() {
            self.group.name()
        } else {
            format!("Against {}", self.against)
        };
        format!("{subject} ({size}{})", rho.unwrap_or_default())
    }

    fn marks(&self, shading: &Shading) -> Vec<Mark> {
        let tiles = self.tiles.iter().map(|(&(across, band), &puzzles)| {
            let middle = (f64::from(across) * self.step, (f64::from(band) + 0.5) * BAND);
            Mark::tile(middle, (self.step, BAND), shading.of(puzzles).0)
        });
        let columns = self.group.chunks("value");
        let medians = (columns.iter().filter(|column| column.total("puzzles") >= FEWEST))
            .filter_map(|column| {
                Some((column.rows[0].number("value"), median(&column.rows, "er", "puzzles")?))
            });
        tiles.chain([Mark::Dots(medians.collect(), MEDIAN)]).collect()
    }

    fn correlation(&self) -> Option<String> {
        let cases: Vec<_> = (self.group.rows.iter())
            .map(|row| ([row.number("value"), row.number("er")], row.number("puzzles")))
            .collect();
        let rho = spearman(&cases).filter(|_| self.group.total("puzzles") >= FEWEST)?;
        Some(format!("{rho:.2}").replace("-0.00", "0.00").replace('-', "−"))
    }
}
