//! The puzzles to write: read on one thread, and made into records and bytes on the workers.

use std::ops::ControlFlow;

use super::ExportOptions;
use crate::Context;
use crate::adapters::output::{PathStep, Record, SolvePath};
use crate::adapters::store::bank::{Filter, Member};
use crate::adapters::store::export::{Steps, StoredPuzzle};
use crate::adapters::store::{Run, Store};
use crate::engine::board::Puzzle;
use crate::engine::board::disguise::Disguise;
use crate::engine::prose::grouped;
use crate::engine::rating::Scale;
use crate::error::{Error, Result};
use crate::jobs::{Feeder, Order, Pipeline};

/// How many puzzles a worker takes at a time.
const BATCH: usize = 128;
/// One thread reads, so few batches are ever needed at once.
const PIPELINE: Pipeline = Pipeline { order: Order::Input, window: 16 };

/// Which puzzles are written.
pub enum Chosen {
    /// Those that meet the filter. Of a collection, only those after this position.
    Matching { after: i64 },
    /// These, in this order.
    Ids(Vec<i64>),
}

/// Stored puzzles, ready to be read once.
pub struct Source {
    pub store: Store,
    /// It also gives the scale of the ratings, and the run of the paths.
    pub filter: Filter,
    pub chosen: Chosen,
}

/// A puzzle as it was read.
struct Found {
    stored: StoredPuzzle,
    /// Its place among those read, from 1.
    number: i64,
    member: Option<Member>,
    steps: Option<Steps>,
}

/// Runs `feed` on a thread of its own, `prepare` on the workers and `consume` here, in order.
pub fn in_order<T: Send + 'static, R: Send>(
    context: &Context,
    feed: impl FnOnce(&mut dyn FnMut(T) -> Result<()>) -> Result<()> + Send + 'static,
    prepare: impl Fn(T) -> Result<R> + Sync,
    mut consume: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let feed = |feeder: &mut Feeder<T>| {
        feed(&mut |item| feeder.feed(item).continue_value().ok_or_else(Error::interrupted))
    };
    let consume = |batch: Vec<Result<R>>| {
        context.check()?;
        batch.into_iter().try_for_each(|prepared| consume(prepared?))?;
        Ok(ControlFlow::Continue(()))
    };
    PIPELINE.run(context, feed, || (), |(), item, _| prepare(item), consume)
}

impl Source {
    /// Whether the puzzles have their places in a collection.
    pub fn is_collection(&self) -> bool {
        self.filter.collection.is_some() && matches!(self.chosen, Chosen::Matching { .. })
    }

    /// Gives `consume` what `prepare` makes of each batch of records, and counts the puzzles.
    pub fn each_batch<R: Send>(
        self,
        options: &ExportOptions,
        context: &Context,
        prepare: impl Fn(Vec<Record>) -> Result<R> + Sync,
        mut consume: impl FnMut(R) -> Result<()>,
    ) -> Result<u64> {
        let runs = options.with_path.then(|| self.path_runs()).transpose()?;
        let (stage, mut count) = (context.stage("exporting", None), 0);
        let prepare = |batch: Vec<Found>| {
            let records = batch.into_iter().map(|found| found.record(options.disguise));
            Ok((records.len() as u64, prepare(records.collect())?))
        };
        let consume = |(puzzles, prepared)| {
            count += puzzles;
            stage.advance(puzzles);
            consume(prepared)
        };
        in_order(context, move |feed| self.read(runs.as_deref(), feed), prepare, consume)?;
        Ok(count)
    }

    /// All the records, for `what` needs them at once and may have no more than `most`.
    pub fn collect(
        self,
        (what, most): (&str, usize),
        options: &ExportOptions,
        context: &Context,
    ) -> Result<Vec<Record>> {
        let mut all = Vec::new();
        self.each_batch(options, context, Ok, |records| {
            all.extend(records.into_iter().map(|record| Record { fields: None, ..record }));
            if all.len() <= most {
                return Ok(());
            }
            let most = grouped(most as u64);
            Err(Error::Unmet(format!(
                "{what} holds at most {most} puzzles; select or `pick` fewer"
            )))
        })?;
        Ok(all)
    }

    /// The runs to take a path from, best first.
    fn path_runs(&self) -> Result<Vec<Run>> {
        if let Some(rules) = &self.filter.rules {
            return Ok(vec![rules.run.clone()]);
        }
        let (mut runs, scale) = (self.store.runs()?, self.filter.scale);
        runs.sort_by_key(|run| scale != Scale::default() && run.name != scale.name());
        Ok(runs)
    }

    fn read(
        &self,
        runs: Option<&[Run]>,
        feed: &mut dyn FnMut(Vec<Found>) -> Result<()>,
    ) -> Result<()> {
        let mut reader = self.store.puzzle_reader(&self.filter)?;
        let (mut batch, mut number) = (Vec::new(), 0);
        let mut add = |id, member| {
            let steps = runs.map(|runs| reader.steps(id, runs)?.ok_or_else(|| no_steps(id)));
            number += 1;
            batch.push(Found {
                stored: reader.puzzle(id)?,
                number,
                member,
                steps: steps.transpose()?,
            });
            if batch.len() == BATCH { feed(std::mem::take(&mut batch)) } else { Ok(()) }
        };
        match &self.chosen {
            Chosen::Ids(ids) => ids.iter().try_for_each(|&id| add(id, None))?,
            Chosen::Matching { after } => self.store.each_match(&self.filter, |found| {
                let is_old = found.member.as_ref().is_some_and(|member| member.position <= *after);
                if is_old { Ok(()) } else { add(found.id, found.member) }
            })?,
        }
        if batch.is_empty() { Ok(()) } else { feed(batch) }
    }
}

fn no_steps(id: i64) -> Error {
    let advice = "`ninefold solve` stores them, unless it is given --record none";
    Error::NotFound(format!("puzzle {id} has no stored steps; {advice}"))
}

impl Found {
    fn record(self, seed: Option<u64>) -> Record {
        let StoredPuzzle { id, mut puzzle, ratings, effort, fields } = self.stored;
        let disguise = seed.map(|seed| Disguise::new(seed, &puzzle.grid));
        if let Some(disguise) = &disguise {
            let [grid, solution] = [puzzle.grid, puzzle.solution].map(|grid| disguise.grid(&grid));
            puzzle = Puzzle { grid, solution };
        }
        let (position, level, label) = match self.member {
            Some(Member { position, level, label, .. }) => (position, level, label),
            None => {
                let tier = ratings.map(|ratings| ratings.er.tier().name().into());
                (self.number, tier, self.number.to_string())
            }
        };
        let path = self.steps.map(|steps| path(steps, disguise.as_ref()));
        Record { id, puzzle, ratings, effort, fields, position, level, label, path }
    }
}

/// The steps outside failed branches, each with its marks in reading order.
fn path(Steps { kinds, mut marks }: Steps, disguise: Option<&Disguise>) -> SolvePath {
    if let Some(disguise) = disguise {
        marks.iter_mut().for_each(|mark| *mark = disguise.mark(*mark));
    }
    let (mut steps, mut end) = (Vec::with_capacity(kinds.len()), 0);
    for (kind, count) in kinds {
        let own = end..end + count;
        end = own.end;
        if kind.on_path {
            marks[own.clone()].sort_unstable();
            steps.push(PathStep {
                rule: kind.rule,
                rating: kind.rating,
                places: kind.places,
                marks: own,
            });
        }
    }
    SolvePath { steps, marks }
}
