//! The puzzles to write: read on one thread, and made into records and bytes on the workers.

use std::ops::ControlFlow;

use super::{ExportOptions, Format};
use crate::Context;
use crate::adapters::arrange::Arrange;
use crate::adapters::output::{PathStep, Record, SolvePath};
use crate::adapters::store::bank::{Filter, Member};
use crate::adapters::store::export::{Extent, Steps, StoredPuzzle};
use crate::adapters::store::{Run, Store};
use crate::engine::board::Puzzle;
use crate::engine::board::disguise::Disguise;
use crate::engine::prose::grouped;
use crate::error::{Error, Result};
use crate::jobs::{Feeder, Order, Pipeline};
use crate::spelling::{command, field};

/// How many puzzles a worker takes at a time.
const BATCH: usize = 128;
/// One thread reads, so few batches are ever needed at once.
const PIPELINE: Pipeline = Pipeline { order: Order::Input, window: 16 };

/// Which puzzles are written.
pub enum Chosen {
    /// Those that meet the filter.
    Matching {
        /// Of a collection, only those after this position.
        after: i64,
        /// Only the first of equivalent puzzles.
        distinct: bool,
        /// Outside a collection, in the order of the sources' records, and not of the ids. That
        /// differs where a puzzle was first read from a source that is not meant.
        follows_input: bool,
    },
    /// These, in this order, each with its place if the filter names a collection.
    Ids(Vec<(i64, Option<Member>)>),
}

/// A set of ids, in a bit each.
#[derive(Default)]
struct IdSet(Vec<u64>);

impl IdSet {
    /// Puts an id in or takes it out, and says whether that changed anything.
    fn set(&mut self, id: i64, is_in: bool) -> bool {
        let (word, bit) = (id as usize / 64, 1 << (id % 64));
        self.0.resize(self.0.len().max(word + 1), 0);
        let changes = (self.0[word] & bit != 0) != is_in;
        self.0[word] ^= if changes { bit } else { 0 };
        changes
    }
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
        let lacks_place = |(_, place): &(i64, Option<Member>)| place.is_none();
        self.filter.collection.is_some()
            && !matches!(&self.chosen, Chosen::Ids(ids) if ids.iter().any(lacks_place))
    }

    /// Gives `consume` what `prepare` makes of each batch of records, and counts the puzzles.
    pub fn each_batch<R: Send>(
        mut self,
        options: &ExportOptions,
        context: &Context,
        prepare: impl Fn(Vec<Record>) -> Result<R> + Sync,
        mut consume: impl FnMut(R) -> Result<()>,
    ) -> Result<u64> {
        let runs = options.with_path.then(|| self.path_runs()).transpose()?;
        let extent = match options.format()? {
            Format::Csv | Format::Jsonl | Format::Parquet => Extent::Fields,
            _ => Extent::Ratings,
        };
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
        in_order(context, move |feed| self.read(extent, runs.as_ref(), feed), prepare, consume)?;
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
            all.extend(records);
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

    /// The runs to take a path from. A path and the ratings beside it come from one scale.
    fn path_runs(&mut self) -> Result<PathRuns> {
        if let Some(run) = self.filter.solved_by.clone() {
            let asks_for_ratings = self.filter.needs_ratings() || self.filter.condition.is_some();
            if let Some(scale) = run.scale.filter(|_| !asks_for_ratings) {
                self.filter.selection.scale = scale;
            }
            return Ok(PathRuns { runs: vec![run], for_rated: 1 });
        }
        let (mut runs, scale) = (self.store.runs()?, Some(self.filter.scale));
        runs.arrange_by_key(|run| run.scale != scale);
        Ok(PathRuns { for_rated: runs.iter().filter(|run| run.scale == scale).count(), runs })
    }

    fn read(
        &self,
        extent: Extent,
        runs: Option<&PathRuns>,
        feed: &mut dyn FnMut(Vec<Found>) -> Result<()>,
    ) -> Result<()> {
        let (mut reader, mut number) = (self.store.puzzle_reader(&self.filter, extent)?, 0);
        let mut read = |(ids, members): (Vec<_>, Vec<_>)| {
            let mut batch = Vec::with_capacity(ids.len());
            for (stored, member) in reader.puzzles(&ids)?.into_iter().zip(members) {
                let steps = runs.map(|PathRuns { runs, for_rated }| {
                    let tried = if stored.ratings.is_some() { &runs[..*for_rated] } else { runs };
                    reader.steps(stored.id, tried)?.ok_or_else(|| no_steps(stored.id, tried))
                });
                number += 1;
                batch.push(Found { steps: steps.transpose()?, stored, number, member });
            }
            feed(batch)
        };
        let mut waiting = (Vec::new(), Vec::new());
        self.each_chosen(&mut |id, member| {
            waiting.extend([(id, member)]);
            if waiting.0.len() == BATCH { read(std::mem::take(&mut waiting)) } else { Ok(()) }
        })?;
        if waiting.0.is_empty() { Ok(()) } else { read(waiting) }
    }

    fn each_chosen(&self, visit: &mut dyn FnMut(i64, Option<Member>) -> Result<()>) -> Result<()> {
        let (after, distinct, follows_input) = match &self.chosen {
            Chosen::Ids(ids) => return ids.iter().try_for_each(|(id, at)| visit(*id, at.clone())),
            &Chosen::Matching { after, distinct, follows_input } => {
                (after, distinct, follows_input)
            }
        };
        let mut classes = IdSet::default();
        let mut is_first = |class| !distinct || classes.set(class, true);
        if !follows_input || self.filter.collection.is_some() {
            return self.store.each_match(&self.filter, |found| {
                let is_old = found.member.as_ref().is_some_and(|member| member.position <= after);
                if is_first(found.class) && !is_old {
                    visit(found.id, found.member)
                } else {
                    Ok(())
                }
            });
        }
        let mut to_come = IdSet::default();
        self.store.each_match(&self.filter, |found| {
            to_come.set(found.id, true);
            Ok(())
        })?;
        self.store.each_entry(&self.filter, |id, class| {
            if to_come.set(id, false) && is_first(class) { visit(id, None) } else { Ok(()) }
        })
    }
}

/// The runs that a path may come from, best first.
struct PathRuns {
    runs: Vec<Run>,
    /// How many of the first will do for a rated puzzle.
    for_rated: usize,
}

fn no_steps(id: i64, tried: &[Run]) -> Error {
    let (none, run) = (field("record").is("none"), field("run"));
    let (place, solve) = match tried {
        [only] => (format!(" in the run `{}` ({run} names another)", only.name), only.command()),
        _ => (String::new(), command("solve")),
    };
    Error::not_found(format!(
        "puzzle {id} has no stored steps{place}; {solve} stores them, unless it is given {none}"
    ))
}

impl Found {
    fn record(self, seed: Option<u64>) -> Record {
        let StoredPuzzle { id, mut puzzle, ratings, effort, mut fields } = self.stored;
        let disguise = seed.map(|seed| Disguise::new(seed, &puzzle.grid));
        if let Some(disguise) = &disguise {
            let [grid, solution] = [puzzle.grid, puzzle.solution].map(|grid| disguise.grid(&grid));
            puzzle = Puzzle { grid, solution };
            // Any of them may be the original, its solution or its name.
            fields = None;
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
