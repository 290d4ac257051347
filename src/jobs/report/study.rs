//! What a report is about: its runs, its sources, and the puzzles on which they are compared.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use super::words::abridged;
use crate::Context;
use crate::adapters::chart::palette;
use crate::adapters::store::Run;
use crate::adapters::store::workbench::{NamedQuery, Narrowing, Workbench};
use crate::engine::rating::Scale;
use crate::error::Result;
use crate::jobs::selection::Selection;
use crate::table::Table;

/// More runs than this, unless they are asked for, would make a chart too tall to take in.
const MOST_RUNS: usize = 8;

/// What every chart is split by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// The source of the puzzles.
    Source,
}

/// The subject of a report.
pub struct Study {
    /// The runs that are read, by name.
    pub runs: Vec<Run>,
    /// How many more the database has, when there are too many to draw.
    pub runs_left_out: usize,
    /// The puzzles on which the runs are compared.
    pub overlap: Overlap,
    /// How many puzzles are selected.
    pub puzzles: u64,
    /// How many of them are rated.
    pub rated: u64,
    /// The sources that hold any of them, by id.
    pub sources: Vec<Source>,
    /// The result of `source-summary`.
    pub source_summary: Table,
    /// The scales on which anything is rated.
    pub scales: Vec<Scale>,
    /// The one rule whose patterns are drawn, if not all.
    pub rule: Option<String>,
    /// All the selected puzzles.
    pub whole: Part,
    /// What the charts are split by.
    pub split: Option<Split>,
    /// One for each source if the charts are split, or else the whole.
    pub parts: Vec<Part>,
}

/// How the puzzles of the runs overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overlap {
    /// Every run has tried the same ones.
    Same,
    /// They have this many in common, and are compared on those.
    Shared(u64),
    /// They have none in common, so each is drawn with its own.
    Nothing,
}

/// Some of the selected puzzles.
#[derive(Clone)]
pub struct Part {
    /// Their source, if the charts are split.
    pub source: Option<Source>,
    /// All of them.
    pub own: Narrowing,
    /// Those on which the runs are compared.
    pub compared: Narrowing,
}

/// A source, as a report names it.
#[derive(Clone)]
pub struct Source {
    /// Its id.
    pub id: i64,
    /// Its path, and its id too if another source has that path.
    pub path: String,
    /// As much of the end of that as tells it from the others.
    pub name: String,
    /// The index of its colour, if it is among the largest.
    pub rank: Option<usize>,
}

impl Study {
    /// Finds the runs and the puzzles. No run named stands for all, as far as they can be drawn.
    pub fn new(
        workbench: &Workbench,
        runs: &[String],
        selection: &Selection,
        split: Option<Split>,
        context: &Context,
    ) -> Result<Self> {
        let store = workbench.store();
        let mut offered = runs.iter().map(|name| store.run(name)).collect::<Result<Vec<_>>>()?;
        // Selections give no advice on a slip in a name.
        selection.sources.iter().try_for_each(|name| workbench.sources_named(name).map(drop))?;
        let filter = selection.resolve_among(&offered, store, context)?;
        let scales = workbench.scales_used()?;
        let mut own = Narrowing::default();
        own.sources.clone_from(&filter.source_ids);
        own.scale = filter.scale;
        if let Some(choice) = filter.ids_sql() {
            own = workbench.keep(&own, choice)?;
        }

        let all_runs = store.runs()?;
        let most = if offered.is_empty() { MOST_RUNS } else { usize::MAX };
        if offered.is_empty() {
            offered.clone_from(&all_runs);
        }
        offered.sort_by_key(|run| {
            (run.name != "classic" && run.name != own.scale.name(), run.name.clone())
        });
        offered.dedup();
        let (mut offered, mut tried) = (offered.into_iter(), Vec::new());
        while tried.len() < most
            && let Some(run) = offered.next()
        {
            let solves = workbench.count_tried(&own, &run.name)?;
            tried.extend((solves > 0).then_some((run, solves)));
        }
        own.run =
            tried.iter().find(|(run, _)| run.scale.is_none()).map(|(run, _)| run.name.clone());
        tried.sort_by(|a, b| a.0.name.cmp(&b.0.name));
        if tried.len() < all_runs.len() {
            own.runs = Some(tried.iter().map(|(run, _)| run.name.clone()).collect());
        }

        let puzzles = workbench.count_puzzles(&own)?;
        let (overlap, compared) = compare(workbench, &own, &tried, puzzles)?;
        let summary = NamedQuery::find("source-summary").expect("it is embedded");
        let source_summary = workbench.answer(&[summary], &own)?.tables.remove(0);
        let (sources, whole) = (sources(&source_summary), Part { source: None, own, compared });
        let part = |source: &Source| {
            let of = |narrowing| workbench.keep_sources(narrowing, vec![source.id]);
            let own = of(&whole.own)?;
            let compared =
                if let Overlap::Shared(_) = overlap { of(&whole.compared)? } else { own.clone() };
            Ok(Part { source: Some(source.clone()), own, compared })
        };
        let split = split.filter(|_| !sources.is_empty());
        let parts = match split {
            Some(Split::Source) => sources.iter().map(part).collect::<Result<_>>()?,
            None => vec![whole.clone()],
        };
        let runs: Vec<_> = tried.into_iter().map(|(run, _)| run).collect();
        Ok(Self {
            runs,
            runs_left_out: offered.len(),
            overlap,
            puzzles,
            rated: workbench.count_rated(&whole.own)?,
            sources,
            source_summary,
            scales,
            rule: None,
            whole,
            split,
            parts,
        })
    }

    /// The scale of the ratings.
    pub fn scale(&self) -> Scale {
        self.whole.own.scale
    }

    /// The sources that have a colour, in its order.
    pub fn coloured(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| source.rank.is_some())
    }
}

/// The puzzles on which to compare runs that have tried so many of the selected ones.
fn compare(
    workbench: &Workbench,
    selected: &Narrowing,
    tried: &[(Run, u64)],
    puzzles: u64,
) -> Result<(Overlap, Narrowing)> {
    let mut shared = selected.clone();
    for (run, _) in tried.iter().filter(|&&(_, solves)| tried.len() > 1 && solves < puzzles) {
        shared = workbench.keep_tried(&shared, &run.name)?;
    }
    Ok(match workbench.count_puzzles(&shared)? {
        count if tried.iter().all(|&(_, solves)| solves <= count) => {
            (Overlap::Same, selected.clone())
        }
        0 => (Overlap::Nothing, selected.clone()),
        count => (Overlap::Shared(count), shared),
    })
}

fn sources(summary: &Table) -> Vec<Source> {
    let rows: Vec<_> = summary.rows().filter(|row| row.count("puzzles") > 0).collect();
    let mut largest: Vec<_> = (0..rows.len()).collect();
    largest.sort_by_cached_key(|&index| Reverse(rows[index].count("puzzles")));
    largest.truncate(palette::SERIES.len());
    largest.sort_unstable();
    let paths: Vec<_> = rows.iter().map(|row| row.text("source")).collect();
    let mut endings = HashMap::<_, usize>::new();
    for ending in paths.iter().flat_map(|path| endings_of(path)) {
        *endings.entry(ending).or_default() += 1;
    }
    let mut repeats = HashMap::<_, usize>::new();
    paths.iter().for_each(|path| *repeats.entry(path).or_default() += 1);
    let source = |(index, path): (usize, &Cow<'_, str>)| {
        let id = rows[index].count("source_id") as i64;
        let is_repeated = repeats[path] > 1;
        let number = if is_repeated { format!(" (#{id})") } else { String::new() };
        let own = endings_of(path).find(|ending| endings[ending] == repeats[path]);
        let name = abridged(own.unwrap_or(path)) + &number;
        let rank = largest.iter().position(|&large| large == index);
        Source { id, path: format!("{path}{number}"), name, rank }
    };
    paths.iter().enumerate().map(source).collect()
}

/// The file name of a path, then that with its folder, and so on.
fn endings_of(path: &str) -> impl Iterator<Item = &str> {
    let folders = Path::new(path).ancestors().skip(1);
    folders.filter_map(move |folder| Path::new(path).strip_prefix(folder).ok()?.to_str())
}
