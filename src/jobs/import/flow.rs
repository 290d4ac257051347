//! The way of an import's records from the reader, through the workers, to the writer.

use std::io;
use std::ops::ControlFlow;

use crate::Context;
use crate::adapters::input::{Entry, Fault, Item, Place, ReadOptions, Scope, Sink, Source};
use crate::adapters::store::{
    self, BatchWriter, Novelty, Part, PuzzleRow, SourceKey, SourceWriter, Store,
};
use crate::error::{Error, Result};
use crate::jobs::pipeline::{Feeder, Order, Pipeline};
use crate::jobs::shard::Shard;
use crate::spelling::{DEFAULT_DATABASE, Spelling};

const PIPELINE: Pipeline = Pipeline { order: Order::Input, window: 4096 };

const KEPT: &str = "What was finished is kept: run the command again to go on";

/// What an import did.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct ImportSummary {
    /// Puzzles that were not stored before.
    pub added: u64,
    /// Of those, the ones that are another in disguise.
    pub equivalents: u64,
    /// Puzzles whose grid was stored already.
    pub repeats: u64,
    /// Records with pencil marks. Their filled cells are the puzzle, and the marks are in `fields`.
    pub with_marks: u64,
    /// Faulty lines and files.
    pub faults: u64,
    /// Grids that were passed over with a warning, such as those in comments.
    pub skipped: u64,
    /// The sources that were passed over because their content is stored.
    pub known: Vec<String>,
    /// What each source is stored under.
    #[serde(skip)]
    pub(crate) keys: Vec<SourceKey>,
    /// How the files were read, such as `text` or `a sheet (CSV)`.
    pub formats: Vec<&'static str>,
    /// The sources that gave no puzzle.
    pub fruitless: Vec<String>,
    /// The sources that end early or could not be read to their end. They are not marked complete.
    pub incomplete: Vec<String>,
    /// The puzzles that the database now holds.
    pub total: u64,
}

/// What a faulty line does to an import.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// It is stored in `rejects`, and the rest goes on.
    Lenient,
    /// Nothing at all is stored.
    Strict,
}

/// A source that has records left to store.
pub struct Plan {
    pub name: String,
    /// `None` for what is refused unopened. That has no content, so its fault is told but not stored.
    pub key: Option<SourceKey>,
    pub shard: Shard,
    /// Where to go on from.
    pub part: Part,
    pub had_entries: bool,
}

enum Message<E> {
    Start(Box<Plan>),
    Record(Place, Result<E, Fault>),
    Skipped(Place, String),
    ReadAs(&'static str),
    End { last_ordinal: u64, left_to_other_shards: u64, is_cut: bool },
}

struct Checked {
    puzzle: PuzzleRow,
    fields: Option<String>,
    warning: Option<String>,
    has_marks: bool,
}

/// Reads, checks and stores the sources.
pub fn run(
    plans: Vec<(Source, Plan)>,
    options: ReadOptions,
    strictness: Strictness,
    store: &Store,
    context: &Context,
) -> Result<ImportSummary> {
    let stage = context.stage("importing", None);
    let (sources, summary) = (SourceWriter::new(store)?, ImportSummary::default());
    let mut writer = Writer { sources, context, plan: None, id: None, trouble: None, summary };
    let reader_context = context.clone();
    let ended = PIPELINE.run(
        context,
        move |feeder| {
            let mut reader = Reader::new(feeder, reader_context);
            let _ = (plans.into_iter())
                .try_for_each(|(source, plan)| reader.read(&source, plan, &options));
            Ok(())
        },
        || (),
        |(), message, _| check(message),
        |messages| {
            stage.advance(messages.len() as u64);
            for message in messages {
                writer.store(message)?;
                if writer.trouble.is_some() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            if strictness == Strictness::Lenient {
                writer.note_progress()?;
                writer.sources.save_if_due()?;
            }
            Ok(ControlFlow::Continue(()))
        },
    );
    writer.finish(ended, strictness)
}

struct Reader<'f> {
    feeder: &'f mut Feeder<Message<Entry>>,
    context: Context,
    shard: Shard,
    /// The records up to this ordinal are stored already.
    read_to: u64,
    last_ordinal: u64,
    left_to_other_shards: u64,
    /// Whether some of the source could not be reached.
    is_cut: bool,
}

impl<'f> Reader<'f> {
    fn new(feeder: &'f mut Feeder<Message<Entry>>, context: Context) -> Self {
        Self {
            feeder,
            context,
            shard: Shard::WHOLE,
            read_to: 0,
            last_ordinal: 0,
            left_to_other_shards: 0,
            is_cut: false,
        }
    }

    fn read(&mut self, source: &Source, plan: Plan, options: &ReadOptions) -> ControlFlow<()> {
        self.shard = if plan.key.is_some() { plan.shard } else { Shard::WHOLE };
        (self.read_to, self.left_to_other_shards, self.is_cut) = (plan.part.read_to, 0, false);
        self.add(Message::Start(Box::new(plan)))?;
        source.read(options, self)?;
        let Self { last_ordinal, left_to_other_shards, is_cut, .. } = *self;
        self.add(Message::End { last_ordinal, left_to_other_shards, is_cut })
    }

    fn is_due(&self, place: &Place) -> bool {
        place.ordinal > self.read_to && self.shard.takes(place.ordinal)
    }

    fn add(&mut self, message: Message<Entry>) -> ControlFlow<()> {
        let bytes = match &message {
            Message::Record(_, Ok(entry)) => entry.fields.as_ref().map_or(0, String::len),
            _ => 0,
        };
        self.feeder.feed_bulky(message, bytes)
    }
}

impl Sink for Reader<'_> {
    fn item(&mut self, Item { place, content }: Item) -> ControlFlow<()> {
        self.last_ordinal = place.ordinal;
        self.is_cut |= content.as_ref().is_err_and(|fault| fault.scope == Scope::Rest);
        let is_trouble = content.as_ref().is_err_and(|fault| fault.reason == Fault::SYSTEM);
        if !is_trouble && !self.is_due(&place) {
            let is_others = content.is_ok() && !self.shard.takes(place.ordinal);
            self.left_to_other_shards += u64::from(is_others);
            return self.idle();
        }
        self.add(Message::Record(place, content))
    }

    fn skipped(&mut self, place: Place, message: String) -> ControlFlow<()> {
        if self.is_due(&place) { self.add(Message::Skipped(place, message)) } else { self.idle() }
    }

    fn read_as(&mut self, format: &'static str) {
        let _ = self.add(Message::ReadAs(format));
    }

    fn idle(&mut self) -> ControlFlow<()> {
        if self.context.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

fn check(message: Message<Entry>) -> Message<Checked> {
    let checked = |entry: Entry| {
        let puzzle = PuzzleRow::new(entry.puzzle()?);
        let (warning, has_marks) = (entry.warning(), entry.marks.is_some());
        Ok(Checked { puzzle, warning, has_marks, fields: entry.into_stored_fields() })
    };
    match message {
        Message::Start(plan) => Message::Start(plan),
        Message::ReadAs(format) => Message::ReadAs(format),
        Message::Record(place, content) => Message::Record(place, content.and_then(checked)),
        Message::Skipped(place, message) => Message::Skipped(place, message),
        Message::End { last_ordinal, left_to_other_shards, is_cut } => {
            Message::End { last_ordinal, left_to_other_shards, is_cut }
        }
    }
}

struct Writer<'s> {
    sources: SourceWriter<'s>,
    context: &'s Context,
    /// The plan of the source being stored, kept up to date.
    plan: Option<Box<Plan>>,
    /// That source's id, once it has a record.
    id: Option<i64>,
    /// The failure of the system that ended the reading.
    trouble: Option<String>,
    summary: ImportSummary,
}

impl Writer<'_> {
    fn store(&mut self, message: Message<Checked>) -> Result<()> {
        match (message, &mut self.plan) {
            (Message::Start(plan), _) => (self.plan, self.id) = (Some(plan), None),
            (Message::Record(_, Err(fault)), Some(plan)) if fault.reason == Fault::SYSTEM => {
                self.trouble = Some(format!("{}: {}", plan.name, fault.message));
            }
            (Message::Record(place, content), Some(plan)) => {
                plan.part.read_to = place.ordinal;
                plan.had_entries |= content.is_ok();
                match &content {
                    Ok(Checked { warning: None, .. }) => {}
                    Ok(Checked { warning: Some(warning), .. }) => {
                        place.warn(self.context, &plan.name, warning);
                    }
                    Err(fault) => fault.tell(self.context, &plan.name, &place),
                }
                self.record(place, content)?;
            }
            (Message::Skipped(place, message), Some(plan)) => {
                place.warn(self.context, &plan.name, &message);
                self.summary.skipped += 1;
            }
            (Message::End { last_ordinal, left_to_other_shards, is_cut }, Some(plan)) => {
                (plan.part.read_to, plan.part.finished) = (last_ordinal, !is_cut);
                if !plan.had_entries && left_to_other_shards == 0 {
                    self.summary.fruitless.push(plan.name.clone());
                } else {
                    self.summary.incomplete.extend(is_cut.then(|| plan.name.clone()));
                    self.source_id()?;
                }
                self.note_progress()?;
            }
            (Message::ReadAs(format), _) if self.summary.formats.contains(&format) => {}
            (Message::ReadAs(format), _) => self.summary.formats.push(format),
            (_, None) => unreachable!("every source begins with a start"),
        }
        Ok(())
    }

    fn record(&mut self, place: Place, content: Result<Checked, Fault>) -> Result<()> {
        self.summary.faults += u64::from(content.is_err());
        // A file that is refused as a whole leaves no source.
        if place.ordinal == 1 && place.line.is_none() && place.member.is_none() {
            return Ok(());
        }
        let Some(id) = self.source_id()? else { return Ok(()) };
        let place = store::Place { ordinal: place.ordinal, member: place.member, line: place.line };
        match content {
            Ok(Checked { puzzle, fields, has_marks, .. }) => {
                self.summary.with_marks += u64::from(has_marks);
                self.summary.count(self.sources.add_entry(
                    id,
                    &place,
                    &puzzle,
                    fields.as_deref(),
                )?);
                Ok(())
            }
            Err(Fault { reason, message, text, fields, .. }) => {
                let message = Spelling::Flags(DEFAULT_DATABASE.into()).spell(message);
                self.sources.add_reject(id, &place, reason, &message, &text, fields.as_deref())
            }
        }
    }

    /// Stores the source when its first record comes, so that one that cannot be read leaves no row.
    fn source_id(&mut self) -> Result<Option<i64>> {
        if let (None, Some(Plan { name, key: Some(key), .. })) = (self.id, self.plan.as_deref()) {
            self.id = Some(self.sources.open_source(name, key)?);
        }
        Ok(self.id)
    }

    fn note_progress(&self) -> Result<()> {
        match (self.id, &self.plan) {
            (Some(id), Some(plan)) => self.sources.advance(id, plan.part),
            _ => Ok(()),
        }
    }

    fn finish(mut self, ended: Result<()>, strictness: Strictness) -> Result<ImportSummary> {
        let kept = if strictness == Strictness::Strict { "Nothing was stored" } else { KEPT };
        let stopped = match (ended, self.trouble.take()) {
            (Err(error @ Error::Interrupted(_)), _) => Some(error.having_kept(kept)),
            // After any other failure the open transaction may hold half of something.
            (Err(error), _) => return Err(error),
            (Ok(()), trouble) => {
                trouble.map(|cause| Error::Io(io::Error::other(format!("{cause}. {kept}"))))
            }
        };
        if strictness == Strictness::Strict {
            let is_clean = self.summary.faults == 0 && !self.summary.is_failure();
            if stopped.is_some() || !is_clean {
                let refusal = Error::Input("nothing was stored, because of --strict".into());
                return Err(stopped.unwrap_or(refusal));
            }
        }
        self.note_progress()?;
        if !(self.summary.is_failure() && self.sources.would_only_migrate()) {
            self.sources.commit()?;
        }
        stopped.map_or(Ok(self.summary), Err)
    }
}

impl ImportSummary {
    /// Whether a source gave no puzzle, or was not read to its end.
    pub fn is_failure(&self) -> bool {
        !self.fruitless.is_empty() || !self.incomplete.is_empty()
    }

    /// Counts a puzzle that was offered to the database.
    pub(crate) fn count(&mut self, novelty: Novelty) {
        self.added += u64::from(novelty != Novelty::Repeat);
        self.equivalents += u64::from(novelty == Novelty::Equivalent);
        self.repeats += u64::from(novelty == Novelty::Repeat);
    }
}
