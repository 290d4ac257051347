//! Rating without a database: one result for each item of the input, in order.

mod task;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use self::task::Task;
use super::{Feeder, Order, Pipeline, Shard, input_sources};
use crate::adapters::input::{Item, Place, ReadOptions, Sink};
use crate::adapters::output::{Rated, RatedField, RatedLayout, RatedWriter, Verdict};
use crate::engine::limit::Limit;
use crate::engine::measure::{Measure, Measured};
use crate::engine::rating::{Rater, Rating, Ratings, Scale};
use crate::error::Result;
use crate::value::{Loose, choice, loose, parse_with, seconds};
use crate::{ColumnType, Context, Error, Event, Value};

/// How many items the workers may run ahead of a slow puzzle.
const WINDOW: usize = 1 << 15;

/// What is to be found out about each puzzle.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RateRequest {
    /// The scale to rate on
    #[arg(long, ignore_case = true, default_value_t)]
    #[serde(deserialize_with = "loose")]
    pub scale: Scale,
    /// What pencil marks count for
    #[arg(long, value_enum, value_name = "HOW", default_value_t)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "keep")]
    #[serde(deserialize_with = "loose")]
    pub marks: PencilMarks,
    /// Also give the effort score: how hard the puzzle feels
    #[arg(long)]
    pub effort: bool,
    /// Also give these measures: canonical, or any that `ninefold measure --help` lists
    #[arg(long = "measure", value_name = "NAME,...", value_delimiter = ',')]
    #[serde(rename = "measure", deserialize_with = "loose")]
    pub measures: Vec<Measure>,
    /// Give up on a puzzle's rating, and on each of its measures, after this many seconds
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    #[serde(deserialize_with = "loose")]
    pub timeout: Option<Duration>,
}

/// What pencil marks count for in a rating. Effort and measures are those of the filled cells.
#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PencilMarks {
    /// They are rated as they stand
    #[default]
    Keep,
    /// A cell with one candidate is a given, and any other is blank
    Ignore,
}

impl Loose for PencilMarks {
    fn read(value: &serde_json::Value) -> Result<Self, String> {
        match value.as_bool() {
            Some(is_kept) => Ok(if is_kept { Self::Keep } else { Self::Ignore }),
            None => parse_with(value, choice),
        }
    }
}

impl RateRequest {
    /// The name and the type of each value that [`rate_many`] gives for a puzzle.
    pub fn columns(&self) -> Vec<(String, Option<ColumnType>)> {
        use ColumnType::{Integer, Real, Text};
        let kind = |measure: &Measure| if measure.is_grid() { Text } else { Integer };
        let first = [("puzzle", Text), ("er", Real), ("ep", Real), ("ed", Real), ("tier", Text)];
        let effort = self.effort.then_some(("effort", Real));
        let measures = self.measures.iter().map(|measure| (measure.column(), kind(measure)));
        let all = first.into_iter().chain(effort).chain(measures).chain([("error", Text)]);
        all.map(|(name, kind)| (name.into(), Some(kind))).collect()
    }

    fn row(&self, rated: &Rated, context: &Context) -> Vec<Value> {
        let or_null = |value: Option<Value>| value.unwrap_or(Value::Null);
        let ratings = if let Verdict::Rated(all) = rated.verdict { Some(all) } else { None };
        let number = |rating: Option<Rating>| or_null(rating.map(|it| Value::Real(it.into())));
        let mut row = Vec::with_capacity(7 + self.measures.len());
        row.push(or_null(rated.puzzle().map(Value::Text)));
        row.extend(
            [ratings.map(|r| r.er), ratings.map(|r| r.ep), ratings.map(|r| r.ed)].map(number),
        );
        row.push(or_null(ratings.map(|ratings| ratings.er.tier().name().into())));
        row.extend(self.effort.then(|| or_null(rated.effort.map(Value::Real))));
        row.extend(self.measures.iter().map(|&measure| match rated.measured(measure) {
            Some(Measured::Number(number)) => Value::Integer(number.into()),
            Some(Measured::Grid(grid)) => Value::Text(grid.to_string()),
            Some(Measured::Undefined) | None => Value::Null,
        }));
        row.push(or_null(rated.error().map(|error| Value::Text(context.spell(error)))));
        row
    }

    /// Whether it asks for anything that only givens have.
    fn is_beyond_rating(&self) -> bool {
        self.effort || !self.measures.is_empty()
    }

    fn check(&self) -> Result<()> {
        let is_repeated =
            |&(place, measure): &(usize, &Measure)| self.measures[..place].contains(measure);
        match self.measures.iter().enumerate().find(is_repeated) {
            Some((_, measure)) => {
                Err(Error::in_field("measure", format!("{measure} is named twice")))
            }
            None => Ok(()),
        }
    }
}

/// The files to rate.
#[derive(Clone, Debug, Default)]
pub struct RateFiles {
    /// Files, folders and archives. `-` is standard input.
    pub paths: Vec<PathBuf>,
    /// How to read them.
    pub options: ReadOptions,
    /// The share to rate, if not all.
    pub shard: Option<Shard>,
}

/// How the items ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct RateSummary {
    /// With all that was asked for.
    pub rated: u64,
    /// With a fault.
    pub faults: u64,
    /// At the timeout.
    pub timeouts: u64,
}

/// Rates files, and writes a line for each item to `out` as soon as it is ready.
pub fn rate_files(
    files: &RateFiles,
    request: &RateRequest,
    layout: &RatedLayout,
    out: impl Write,
    context: &Context,
) -> Result<RateSummary> {
    let request =
        &RateRequest { effort: request.effort || layout.format.has_effort(), ..request.clone() };
    request.check()?;
    let (sources, files) = (input_sources(&files.paths, None, context)?, files.clone());
    let effort = request.effort.then_some(("effort", RatedField::Effort));
    let measures =
        request.measures.iter().map(|&measure| (measure.column(), RatedField::Measure(measure)));
    let extra: Vec<_> = effort.into_iter().chain(measures).collect();
    let mut writer = RatedWriter::new(layout, &extra, out)?;
    let (keeps_fields, observer) = (layout.keeps_fields, context.clone());
    let feed = move |feeder: &mut Feeder<_>| {
        let mut ordinal = 0;
        let _ = sources.iter().enumerate().try_for_each(|(index, source)| {
            let (name, shard) =
                (source.name().into(), files.shard.unwrap_or(Shard::WHOLE).of_input(index));
            let mut sink = Intake {
                name,
                shard,
                keeps_fields,
                ordinal: &mut ordinal,
                feeder,
                context: &observer,
            };
            source.read(&files.options, &mut sink)?;
            sink.idle()
        });
        Ok(())
    };
    let work = |rater: &mut Rater, task: Task, limit: Limit| task.rate(rater, request, limit);
    let ended = run(request, context, feed, work, |batch| {
        for rated in batch {
            if let Verdict::Fault { message, .. } = &mut rated.verdict {
                *message = context.spell(&message);
            }
            writer.write(rated)?;
        }
        writer.flush()
    });
    if matches!(ended, Ok(_) | Err(Error::Interrupted(_))) {
        writer.finish()?;
    }
    ended.map_err(|error| error.having_kept("The lines that were printed stand"))
}

/// Rates the puzzle in a text of any layout, on the calling thread.
///
/// Fails with [`Error::Input`] unless it has exactly one solution, and with [`Error::Unmet`] after the timeout.
pub fn rate_text(text: &str, request: &RateRequest, context: &Context) -> Result<Ratings> {
    let rater = &mut Rater::new(request.scale);
    let rated = Task::of_text(1, text).rate(rater, request, context.limit(None));
    match rated.ok_or_else(Error::interrupted)?.verdict {
        Verdict::Rated(ratings) => Ok(ratings),
        Verdict::Unfinished(_) => Err(Error::unmet("timeout")),
        Verdict::Fault { message, .. } => Err(Error::input(message)),
    }
}

/// Rates texts that each hold one puzzle, in any layout, and hands `take` a row for each, in order,
/// with the [columns](RateRequest::columns) of the request.
pub fn rate_many(
    texts: Vec<String>,
    request: &RateRequest,
    context: &Context,
    mut take: impl FnMut(Vec<Value>),
) -> Result<RateSummary> {
    request.check()?;
    let feed = move |feeder: &mut Feeder<_>| {
        let _ = (1..).zip(texts).try_for_each(|numbered| feeder.feed(numbered));
        Ok(())
    };
    let work = |rater: &mut Rater, (ordinal, text): (u64, String), limit: Limit| {
        Task::of_text(ordinal, &text).rate(rater, request, limit)
    };
    run(request, context, feed, work, |batch| {
        batch.iter().for_each(|rated| take(request.row(rated, context)));
        Ok(())
    })
}

/// `work` gives `None` once the job is stopped.
fn run<T: Send + 'static>(
    request: &RateRequest,
    context: &Context,
    feed: impl FnOnce(&mut Feeder<T>) -> Result<()> + Send + 'static,
    work: impl Fn(&mut Rater, T, Limit) -> Option<Rated> + Sync,
    mut take: impl FnMut(&mut [Rated]) -> Result<()>,
) -> Result<RateSummary> {
    let (stage, mut summary) = (context.stage("rating", None), RateSummary::default());
    let consume = |batch: Vec<Option<Rated>>| {
        // What comes after an item that was cut short would leave a gap.
        let count = batch.len();
        let mut finished: Vec<_> = batch.into_iter().map_while(|rated| rated).collect();
        finished.iter().for_each(|rated| summary.count(rated, context));
        stage.advance(finished.len() as u64);
        take(&mut finished)?;
        Ok(if finished.len() < count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let pipeline = Pipeline { order: Order::Input, window: WINDOW };
    pipeline.run(context, feed, || Rater::new(request.scale), work, consume)?;
    Ok(summary)
}

/// Hands the workers one source's items of the shard.
struct Intake<'a> {
    name: Arc<str>,
    shard: Shard,
    keeps_fields: bool,
    /// Counts the items of all the sources.
    ordinal: &'a mut u64,
    feeder: &'a mut Feeder<Task>,
    context: &'a Context,
}

impl Sink for Intake<'_> {
    fn item(&mut self, mut item: Item) -> ControlFlow<()> {
        *self.ordinal += 1;
        if !self.shard.takes(item.place.ordinal) {
            return ControlFlow::Continue(());
        }
        let fields = item.content.as_mut().ok().and_then(|entry| entry.fields.take());
        let fields = fields.filter(|_| self.keeps_fields);
        let bytes = fields.as_ref().map_or(0, String::len);
        self.feeder.feed_bulky(Task::of_item(*self.ordinal, &self.name, item, fields), bytes)
    }

    fn skipped(&mut self, place: Place, message: String) -> ControlFlow<()> {
        if self.shard.takes(place.ordinal) {
            place.warn(self.context, &self.name, &message);
        }
        self.idle()
    }

    fn idle(&mut self) -> ControlFlow<()> {
        if self.context.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl RateSummary {
    /// Counts an item, and tells of its fault or warning.
    fn count(&mut self, rated: &Rated, context: &Context) {
        match &rated.verdict {
            Verdict::Rated(_) if rated.error().is_none() => self.rated += 1,
            Verdict::Rated(_) | Verdict::Unfinished(_) => self.timeouts += 1,
            Verdict::Fault { reason, message } => {
                self.faults += 1;
                context.tell(Event::Fault { place: &rated.place(), reason, message });
            }
        }
        if let Some(message) = &rated.warning {
            context.tell(Event::Warning { place: &rated.place(), message });
        }
    }
}
