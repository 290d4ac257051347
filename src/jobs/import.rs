//! Importing: one thread reads, workers check the puzzles, and the writer stores them in order.

use std::collections::HashSet;
use std::ops::ControlFlow;

use anyhow::bail;
use indicatif::ProgressBar;
use sha2::{Digest, Sha256};

use super::{Feeder, Order, Pipeline, Shard, keeping_work};
use crate::Context;
use crate::adapters::input::{Entry, Fault, FaultLog, Item, Place, ReadOptions, Source};
use crate::adapters::store::{Novelty, Part, PuzzleRow, SourceKey, SourceWriter, Store};
use crate::cli::terminal::progress;
use crate::engine::board::{Grid, Puzzle};

const PIPELINE: Pipeline = Pipeline { order: Order::Input, window: 4096 };

/// What a faulty line does to an import.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// It is stored in `rejects`, and the rest goes on.
    Lenient,
    /// Nothing at all is stored.
    Strict,
}

/// What an import did.
#[derive(Clone, Debug, Default)]
pub struct ImportSummary {
    /// Puzzles that were not stored before.
    pub added: u64,
    /// Of those, the ones that are another in disguise.
    pub equivalents: u64,
    /// Puzzles whose grid was stored already.
    pub repeats: u64,
    /// Faulty lines and files.
    pub faults: u64,
    /// The sources that were passed over because their content is stored.
    pub known: Vec<String>,
    /// The sources that gave no puzzle.
    pub fruitless: Vec<String>,
}

/// Sources that are hashed, and ready to be imported.
pub struct Import {
    sources: Vec<(Source, SourceKey)>,
    options: ReadOptions,
    shard: Shard,
}

/// A source that has records left to store.
#[derive(Clone)]
struct Plan {
    name: String,
    key: SourceKey,
    shard: Shard,
    /// Where to go on from.
    part: Part,
    had_entries: bool,
}

/// What passes from the reader to the writer.
enum Event<E> {
    Start(Box<Plan>),
    Record(Place, Result<E, Fault>),
    End { last_ordinal: u64, left_to_other_shards: u64 },
}

struct Checked {
    puzzle: PuzzleRow,
    fields: Option<String>,
    warning: Option<String>,
}

impl Import {
    /// Hashes the sources. This needs no database, so a slow pipe keeps no other writer waiting.
    pub fn new(sources: Vec<Source>, options: ReadOptions, shard: Shard) -> anyhow::Result<Self> {
        let bar = progress("hashing", Some(sources.len() as u64));
        let keyed = bar.wrap_iter(sources.into_iter()).map(|mut source| {
            let key = SourceKey { hash: source.hash()?, options: options.fingerprint() };
            Ok((source, key))
        });
        let sources = keyed.collect::<anyhow::Result<_>>()?;
        Ok(Self { sources, options, shard })
    }

    /// Stores what the database lacks. After an interrupt, what was read is kept.
    pub fn run(
        self,
        store: &Store,
        strictness: Strictness,
        context: &Context,
    ) -> anyhow::Result<ImportSummary> {
        let mut summary = ImportSummary::default();
        let options = self.options.clone();
        let plans = self.plan(store, strictness, &mut summary.known)?;
        let feed = move |feeder: &mut Feeder<_>| {
            let _ = (plans.into_iter())
                .try_for_each(|(source, plan)| read(&source, plan, &options, feeder));
            Ok(())
        };
        let mut writer = Writer {
            sources: SourceWriter::new(store)?,
            current: None,
            log: FaultLog::default(),
            bar: progress("importing", None),
            summary,
        };
        let ended = PIPELINE.run(
            context,
            feed,
            || (),
            |(), event, _| check(event),
            |events| {
                writer.bar.inc(events.len() as u64);
                events.into_iter().try_for_each(|event| writer.store(event))?;
                if strictness == Strictness::Lenient {
                    writer.note_progress()?;
                    writer.sources.save_if_due()?;
                }
                Ok(ControlFlow::Continue(()))
            },
        );
        writer.finish(ended, strictness)
    }

    fn plan(
        self,
        store: &Store,
        strictness: Strictness,
        known: &mut Vec<String>,
    ) -> anyhow::Result<Vec<(Source, Plan)>> {
        let mut plans = Vec::new();
        let mut seen = HashSet::new();
        for (earlier, (source, key)) in self.sources.into_iter().enumerate() {
            let (name, shard) = (source.name().to_owned(), self.shard.of_input(earlier));
            let state = store.source_state(&key, shard.numbers())?;
            // A source that must fail again is read again, to say why.
            let resumed = state.filter(|state| {
                state.has_entries && !(strictness == Strictness::Strict && state.has_rejects)
            });
            let start = Part { shard: shard.numbers(), read_to: 0, finished: false };
            let part = resumed.map_or(start, |state| state.part);
            if !seen.insert(key.clone()) || part.finished {
                known.push(name);
            } else {
                plans.push((
                    source,
                    Plan { name, key, shard, part, had_entries: resumed.is_some() },
                ));
            }
        }
        Ok(plans)
    }
}

fn read(
    source: &Source,
    plan: Plan,
    options: &ReadOptions,
    feeder: &mut Feeder<Event<Entry>>,
) -> ControlFlow<()> {
    let (shard, read_to) = (plan.shard, plan.part.read_to);
    let (mut last_ordinal, mut left_to_other_shards) = (0, 0);
    feeder.feed(Event::Start(Box::new(plan)))?;
    source.read(options, &mut |Item { place, content }| {
        last_ordinal = place.ordinal;
        if !shard.takes(place.ordinal) {
            left_to_other_shards += u64::from(content.is_ok());
        } else if place.ordinal > read_to {
            let fields = content.as_ref().ok().and_then(|entry| entry.fields.as_ref());
            let bytes = fields.map_or(0, String::len);
            feeder.feed_bulky(Event::Record(place, content), bytes)?;
        }
        ControlFlow::Continue(())
    })?;
    feeder.feed(Event::End { last_ordinal, left_to_other_shards })
}

fn check(event: Event<Entry>) -> Event<Checked> {
    let checked = |entry: Entry| {
        let puzzle = PuzzleRow::new(entry.puzzle()?);
        Ok(Checked { puzzle, warning: entry.warning(), fields: entry.fields })
    };
    match event {
        Event::Start(plan) => Event::Start(plan),
        Event::Record(place, content) => Event::Record(place, content.and_then(checked)),
        Event::End { last_ordinal, left_to_other_shards } => {
            Event::End { last_ordinal, left_to_other_shards }
        }
    }
}

struct Writer<'s> {
    sources: SourceWriter<'s>,
    /// The id of the source being stored, and its plan kept up to date.
    current: Option<(i64, Box<Plan>)>,
    log: FaultLog,
    bar: ProgressBar,
    summary: ImportSummary,
}

impl Writer<'_> {
    fn store(&mut self, event: Event<Checked>) -> anyhow::Result<()> {
        match (event, &mut self.current) {
            (Event::Start(plan), current) => {
                *current = Some((self.sources.open_source(&plan.name, &plan.key)?, plan));
            }
            (Event::Record(place, Ok(entry)), Some((id, plan))) => {
                let fields = entry.fields.as_deref();
                self.summary.count(self.sources.add_entry(*id, &place, &entry.puzzle, fields)?);
                if let Some(warning) = entry.warning {
                    self.bar.suspend(|| self.log.warning(&plan.name, &place, &warning));
                }
                (plan.part.read_to, plan.had_entries) = (place.ordinal, true);
            }
            (Event::Record(place, Err(fault)), Some((id, plan))) => {
                self.sources.add_reject(*id, &place, &fault)?;
                self.bar.suspend(|| self.log.fault(&plan.name, &place, &fault));
                plan.part.read_to = place.ordinal;
            }
            (Event::End { last_ordinal, left_to_other_shards }, Some((_, plan))) => {
                (plan.part.read_to, plan.part.finished) = (last_ordinal, true);
                if !plan.had_entries && left_to_other_shards == 0 {
                    self.summary.fruitless.push(plan.name.clone());
                }
                self.note_progress()?;
            }
            (_, None) => unreachable!("every source begins with a start"),
        }
        Ok(())
    }

    fn note_progress(&self) -> anyhow::Result<()> {
        if let Some((id, plan)) = &self.current {
            self.sources.advance(*id, plan.part)?;
        }
        Ok(())
    }

    fn finish(
        self,
        ended: anyhow::Result<()>,
        strictness: Strictness,
    ) -> anyhow::Result<ImportSummary> {
        self.bar.finish_and_clear();
        self.log.finish();
        let summary = ImportSummary { faults: self.log.faults(), ..self.summary.clone() };
        let is_clean = summary.faults == 0 && summary.fruitless.is_empty();
        if strictness == Strictness::Strict {
            ended?;
            if !is_clean {
                bail!("nothing was stored, because of --strict");
            }
            self.sources.commit()?;
        } else {
            keeping_work(ended, || {
                self.note_progress()?;
                Ok(self.sources.commit()?)
            })?;
        }
        Ok(summary)
    }
}

impl ImportSummary {
    fn count(&mut self, novelty: Novelty) {
        self.added += u64::from(novelty != Novelty::Repeat);
        self.equivalents += u64::from(novelty == Novelty::Equivalent);
        self.repeats += u64::from(novelty == Novelty::Repeat);
    }
}

/// Stores puzzles, all or none, as one source called `label`: the file that has one on each line.
pub fn import_generated(
    store: &Store,
    label: &str,
    grids: Vec<Grid>,
) -> anyhow::Result<ImportSummary> {
    let mut summary = ImportSummary::default();
    if grids.is_empty() {
        return Ok(summary);
    }
    let lines = grids
        .iter()
        .fold(Sha256::new(), |sum, grid| sum.chain_update(grid.to_ascii()).chain_update("\n"));
    let hash = hex::encode(lines.finalize());
    let mut writer = SourceWriter::new(store)?;
    let id = writer.open_source(label, &SourceKey { hash, options: String::new() })?;
    let mut read_to = 0;
    for chunk in grids.chunks(PIPELINE.window) {
        let rows = chunk.iter().map(|&grid| Puzzle::new(grid).map(PuzzleRow::new));
        for row in rows.collect::<Result<Vec<_>, _>>()? {
            read_to += 1;
            let place = Place { ordinal: read_to, member: None, line: Some(read_to) };
            summary.count(writer.add_entry(id, &place, &row, None)?);
        }
    }
    writer.advance(id, Part { shard: Shard::WHOLE.numbers(), read_to, finished: true })?;
    writer.commit()?;
    Ok(summary)
}
