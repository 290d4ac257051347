//! How ratings go with the number of clues, with effort and with the measures.

use std::collections::BTreeMap;

use super::section::{Section, chart, rating_label};
use crate::adapters::chart::numbers::n_of;
use crate::adapters::chart::palette::{Colour, SERIES, Shading};
use crate::adapters::chart::{Axis, Mark, Panel, extent};
use crate::engine::prose::list;
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::Group;
use crate::jobs::report::statistics::{Estimate, Sample, correlation};
use crate::jobs::report::words;
use crate::spelling::command;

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
    let query = "rating-by-clues-and-effort";
    let maps = maps(facts.by_source(query));
    section(facts, query, "Rating against clues, and against effort", maps, None)
}

pub fn measures(facts: &Facts) -> Section {
    match maps(facts.by_source("rating-by-measure")) {
        maps if !maps.is_empty() => varying(facts, maps),
        _ if facts.study.rated == 0 => {
            Section::Absent("No puzzle is rated yet".into(), command("solve").with("rules", "se"))
        }
        _ => Section::Absent("No puzzle is measured yet".into(), command("measure")),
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
    section(facts, "rating-by-measure", "Rating against the measures", maps, sentence)
}

/// A map for each subject, and within it for each source.
fn maps(sources: Vec<Group<'_>>) -> Vec<Map<'_>> {
    let groups: Vec<_> = sources.iter().flat_map(|group| group.chunks("against")).collect();
    let of_subject = |subject: (&'static str, &'static str, &'static str)| {
        let own = groups.iter().filter(move |group| group.rows[0].text("against") == subject.0);
        own.map(move |group| Map::new(group.clone(), subject))
    };
    SUBJECTS.into_iter().flat_map(of_subject).collect()
}

fn section(
    facts: &Facts,
    query: &str,
    title: &str,
    maps: Vec<Map<'_>>,
    remark: Option<String>,
) -> Section {
    let most = maps.iter().flat_map(|map| map.tiles.values()).copied().fold(0.0, f64::max);
    let shading = Shading::of_counts(most);
    let highest = maps.iter().flat_map(|map| map.group.numbers("er")).fold(4.0, f64::max);
    let y = Axis::linear(&rating_label(facts.study.scale()), 1.0..(highest + BAND).ceil()).whole();
    let panels = maps.chunk_by(|a, b| a.against == b.against).flat_map(|alike| {
        let x = across(alike);
        let panel = |map: &Map<'_>| Panel {
            title: map.title(facts),
            x: x.clone(),
            y: y.clone(),
            marks: map.marks(&shading),
        };
        alike.iter().map(panel).collect::<Vec<_>>()
    });
    let subtitle = format!(
        "Each tile is shaded by how many puzzles it holds, in bands of {BAND} ER. \
         Columns of at least {FEWEST} puzzles show their median, with its 95% interval."
    );
    let mut chart = chart(title, &subtitle, panels);
    chart.legend = shading.legend("");
    chart.legend.push(("median".into(), MEDIAN));
    let within = facts.split(query, true).filter(|_| !facts.study.is_split);
    let within = within.map(|evidence| self::maps(facts.groups(evidence))).unwrap_or_default();
    let findings = maps.iter().filter_map(|map| finding(map, &within)).chain(remark).collect();
    Section::of_ratings(facts, chart, findings, None)
}

/// Sources that differ in both make a correlation that none of them has, so each gives its own.
fn finding(map: &Map<'_>, within: &[Map<'_>]) -> Option<String> {
    let (name, rho) = (map.in_words, words::correlation(map.correlation()?));
    let own = within.iter().filter(|own| own.against == map.against).map(|own| {
        let why =
            if own.group.total("puzzles") < FEWEST { "too few puzzles" } else { "no variation" };
        let rho = own.correlation().map_or_else(|| format!("none ({why})"), words::correlation);
        format!("{rho} within {}", own.group.name())
    });
    let rho = match list(own, "and") {
        own if own.is_empty() => rho,
        own => format!("{own}. With the sources pooled, it is {rho}"),
    };
    Some(map.group.says(format!("The rank correlation of the rating with {name} is {rho}.")))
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

    fn title(&self, facts: &Facts) -> String {
        let is_pooled = self.group.source.is_none() && facts.study.holders().count() > 1;
        let name = if is_pooled { "sources pooled," } else { "Spearman's" };
        let rho = self
            .correlation()
            .map(|rho| format!(", {name} ρ\u{a0}=\u{a0}{}", words::rho(rho.value)));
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
        let columns = columns.iter().filter(|column| column.total("puzzles") >= FEWEST);
        let medians = columns.filter_map(|column| {
            Some((
                column.rows[0].number("value"),
                Sample::of(&column.rows, "er", "puzzles").median()?,
            ))
        });
        let (dots, bars): (_, Vec<_>) = medians
            .map(|(x, median)| ((x, median.value), Mark::interval_up(x, median.bounds, MEDIAN)))
            .unzip();
        tiles.chain(bars).chain([Mark::Dots(dots, MEDIAN)]).collect()
    }

    fn correlation(&self) -> Option<Estimate> {
        let cases: Vec<_> = (self.group.rows.iter())
            .map(|row| ([row.number("value"), row.number("er")], row.number("puzzles")))
            .collect();
        correlation(&cases).filter(|_| self.group.total("puzzles") >= FEWEST)
    }
}
