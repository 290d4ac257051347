//! What a report is about: its runs, its sources and its puzzles.

use std::cmp::Reverse;
use std::path::Path;

use super::facts::named;
use super::words::abridged;
use super::{ReportRequest, names};
use crate::Context;
use crate::adapters::arrange::Arrange;
use crate::adapters::chart::palette;
use crate::adapters::store::Run;
use crate::adapters::store::workbench::{Narrowing, Workbench, did_you_mean};
use crate::engine::rating::Scale;
use crate::error::{Error, Result};
use crate::selection::Selection;
use crate::spelling::{Command, Spelling};
use crate::table::{Table, Value};

/// More runs than this, unless they are asked for, would make a chart too tall to take in.
const MOST_RUNS: usize = 8;

/// The subject of a report.
pub struct Study {
    /// The runs that are read, by name, each with how many of the puzzles it has tried.
    pub runs: Vec<(Run, u64)>,
    /// How many more the database has, when there are too many to draw.
    pub runs_left_out: usize,
    /// The selection, with its sources by their short names, and its scale and run as they were found.
    pub selection: Selection,
    /// How many puzzles are selected.
    pub puzzles: u64,
    /// How many of them are rated.
    pub rated: u64,
    /// The sources, by id.
    pub sources: Vec<Source>,
    /// The result of `source-summary`.
    pub source_summary: Table,
    /// The scales on which any of them is rated.
    pub scales: Vec<Scale>,
    /// All the selected puzzles.
    pub whole: Subset,
    /// Those of each source that has a colour or, if the charts are split, any puzzle.
    pub each: Vec<Subset>,
    /// Whether the charts are split by source.
    pub is_split: bool,
    spelling: Spelling,
}

/// Some of the selected puzzles.
#[derive(Clone)]
pub struct Subset {
    /// Their source, unless they are all.
    pub source: Option<Source>,
    /// Which they are.
    pub puzzles: Narrowing,
}

/// A source, as a report names it.
#[derive(Clone)]
pub struct Source {
    /// Its id.
    pub id: i64,
    /// As much of the end of its path as tells it from the others, or else that and its id.
    pub label: String,
    /// The same, abridged.
    pub name: String,
    /// What a command calls it: its label, or its id if the label would not do.
    pub handle: String,
    /// How many of the selected puzzles it holds.
    pub puzzles: u64,
    /// The index of its colour, if it is among the largest.
    pub rank: Option<usize>,
}

impl Study {
    /// Finds the runs and the puzzles. No run named stands for all, as far as they can be drawn.
    /// `start` has the parameters of the queries.
    pub fn new(
        workbench: &Workbench,
        database: &Path,
        request: &ReportRequest,
        start: Narrowing,
        context: &Context,
    ) -> Result<Self> {
        let (store, selection) = (workbench.store(), &request.selection);
        let named_runs =
            request.runs.iter().map(|name| store.run(name)).collect::<Result<Vec<_>>>()?;
        // Selections give no advice on a slip in a name.
        selection.sources.iter().try_for_each(|name| workbench.sources_named(name).map(drop))?;
        let filter = selection.resolve_among(&named_runs, store, context)?;
        let mut whole = start;
        (whole.sources, whole.scale) = (filter.source_ids.clone(), filter.scale);
        if let Some(choice) = filter.ids_sql() {
            whole = workbench.keep(&whole, choice)?;
        }
        if whole.sources.is_empty() && selection.collection.is_none() {
            whole = workbench.keep_current(&whole)?;
        }
        let (runs, runs_left_out) = find_runs(workbench, named_runs, &whole)?;
        if runs.len() < store.runs()?.len() {
            whole.runs = Some(runs.iter().map(|(run, _)| run.name.clone()).collect());
        }
        let is_split = request.by.as_deref().is_some_and(|by| by.eq_ignore_ascii_case("source"));
        if let Some(name) = request.by.as_deref().filter(|_| !is_split) {
            whole = whole.with([("field", find_field(workbench, &whole, name)?)]);
        }
        if let Some((run, _)) = guesser(&runs) {
            whole = whole.with([("run", run.name.as_str().into())]);
        }

        let source_summary = workbench.answer(&[named("source-summary")], &whole)?.tables.remove(0);
        let sources = find_sources(workbench, &source_summary, &filter.source_ids)?;
        let of_source = |source: &Source| {
            Ok(Subset {
                source: Some(source.clone()),
                puzzles: workbench.keep_sources(&whole, vec![source.id])?,
            })
        };
        let held = sources.iter().filter(|source| source.puzzles > 0);
        let is_compared = is_split || held.clone().count() > 1;
        let each = held.filter(|source| is_split || is_compared && source.rank.is_some());
        let each: Vec<_> = each.map(of_source).collect::<Result<_>>()?;

        let mut selection = filter.selection.clone();
        selection.run = filter.solved_by.as_ref().map(|run| run.name.clone());
        let chosen = sources.iter().filter(|source| filter.source_ids.contains(&source.id));
        selection.sources = chosen.map(|source| source.handle.clone()).collect();
        let (mut scales, mut rated) = (Vec::new(), 0);
        for scale in Scale::ALL {
            let count = workbench.count_rated(&whole, scale)?;
            scales.extend((count > 0).then_some(scale));
            rated += if scale == whole.scale { count } else { 0 };
        }
        Ok(Self {
            runs,
            runs_left_out,
            selection,
            puzzles: workbench.count_puzzles(&whole)?,
            rated,
            sources,
            source_summary,
            scales,
            whole: Subset { source: None, puzzles: whole },
            is_split: is_split && !each.is_empty(),
            each,
            spelling: Spelling::Flags(names::database(database)),
        })
    }

    /// The scale of the ratings.
    pub fn scale(&self) -> Scale {
        self.whole.puzzles.scale
    }

    /// The sources that hold any of the puzzles.
    pub fn holders(&self) -> impl Iterator<Item = &Source> + Clone {
        self.sources.iter().filter(|source| source.puzzles > 0)
    }

    /// The sources that have a colour, in its order.
    pub fn coloured(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| source.rank.is_some())
    }

    /// The source with an id.
    pub fn source(&self, id: u64) -> Option<&Source> {
        let place = self.sources.binary_search_by_key(&(id as i64), |source| source.id);
        place.ok().map(|place| &self.sources[place])
    }

    /// The run that may guess and has tried the most, with their number.
    pub fn guesser(&self) -> Option<&(Run, u64)> {
        guesser(&self.runs)
    }

    /// Whether the runs may have tried different puzzles.
    pub fn runs_differ(&self) -> bool {
        self.runs.len() > 1 && self.runs.iter().any(|&(_, tried)| tried < self.puzzles)
    }

    /// A command on the database, as it is typed.
    pub fn spell(&self, command: Command) -> String {
        let quoted = self.spelling.spell(command);
        quoted[1..quoted.len() - 1].into()
    }
}

fn guesser(runs: &[(Run, u64)]) -> Option<&(Run, u64)> {
    let guessers = runs.iter().filter(|(run, _)| run.scale.is_none());
    guessers.min_by_key(|(run, tried)| (Reverse(*tried), run.name != "classic"))
}

/// The runs that have tried any of the puzzles, and how many more were not looked at.
fn find_runs(
    workbench: &Workbench,
    named: Vec<Run>,
    puzzles: &Narrowing,
) -> Result<(Vec<(Run, u64)>, usize)> {
    let (mut offered, most) =
        if named.is_empty() { (workbench.store().runs()?, MOST_RUNS) } else { (named, usize::MAX) };
    offered.arrange_by_key(|run| {
        (run.name != "classic" && run.name != puzzles.scale.name(), run.name.clone())
    });
    offered.dedup();
    let (mut offered, mut runs) = (offered.into_iter(), Vec::new());
    while runs.len() < most
        && let Some(run) = offered.next()
    {
        let tried = workbench.count_tried(puzzles, &run.name)?;
        runs.extend((tried > 0).then_some((run, tried)));
    }
    runs.arrange_by(|a, b| a.0.name.cmp(&b.0.name));
    Ok((runs, offered.len()))
}

fn find_field(workbench: &Workbench, puzzles: &Narrowing, name: &str) -> Result<Value> {
    let mut known = workbench.attempt_fields(puzzles)?;
    if let Some(field) = known.iter().find(|field| field.eq_ignore_ascii_case(name)) {
        return Ok(field.as_str().into());
    }
    known.push("source".into());
    let advice = did_you_mean(name, &known);
    Err(Error::in_field(
        "by",
        format!("{name} is neither source nor a column of a file that was checked.{advice}"),
    ))
}

/// Only those that have a colour or were `chosen` need a name for commands.
fn find_sources(workbench: &Workbench, summary: &Table, chosen: &[i64]) -> Result<Vec<Source>> {
    let rows: Vec<_> = summary.rows().collect();
    let mut largest: Vec<_> =
        (0..rows.len()).filter(|&index| rows[index].count("puzzles") > 0).collect();
    largest.sort_by_cached_key(|&index| Reverse(rows[index].count("puzzles")));
    largest.truncate(palette::SERIES.len());
    largest.sort_unstable();
    let paths: Vec<_> = rows.iter().map(|row| row.text("source")).collect();
    let names = names::short_names(&paths.iter().map(|path| &**path).collect::<Vec<_>>());
    let source = |(index, (name, is_own)): (usize, (&str, bool))| {
        let id = rows[index].count("source_id") as i64;
        let number = if is_own { String::new() } else { format!(" (#{id})") };
        let rank = largest.iter().position(|&large| large == index);
        let is_typed = rank.is_some() || chosen.contains(&id);
        let will_do = is_typed && workbench.store().sources_named(name)? == [id];
        Ok(Source {
            id,
            label: format!("{name}{number}"),
            name: abridged(if name == "-" { "standard input" } else { name }) + &number,
            handle: if will_do { name.into() } else { id.to_string() },
            puzzles: rows[index].count("puzzles"),
            rank,
        })
    };
    names.into_iter().enumerate().map(source).collect()
}
