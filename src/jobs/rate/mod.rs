//! Rating without a database: one result for each item of the input, in order.

mod request;
mod task;

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

pub use self::request::{PencilMarks, RateFilesRequest, RateRequest};
use self::task::Task;
use super::{Feeder, Order, Pipeline, Shard, input_sources};
use crate::adapters::input::{Item, Place, ReadOptions, Sink};
use crate::adapters::output::{Rated, RatedField, RatedWriter, Verdict};
use crate::engine::limit::Limit;
use crate::engine::rating::{Rater, Ratings, Scale};
use crate::error::Result;
use crate::{Context, Error, Event, Value};

/// How many items the workers may run ahead of a slow puzzle.
const WINDOW: usize = 1 << 15;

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
    files: &RateFilesRequest,
    out: impl Write,
    context: &Context,
) -> Result<RateSummary> {
    let (request, layout) = (&files.rating, &files.layout()?);
    let request =
        &RateRequest { effort: request.effort || layout.format.has_effort(), ..request.clone() };
    request.check()?;
    let paths = if files.paths.is_empty() { &["-".into()][..] } else { &files.paths };
    let (sources, shard) = (input_sources(paths, None, context)?, files.shard);
    let options = ReadOptions { each_line: files.each_line, ..files.reading.clone() };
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
                (source.name().into(), shard.unwrap_or(Shard::WHOLE).of_input(index));
            let mut sink = Intake {
                name,
                shard,
                keeps_fields,
                ordinal: &mut ordinal,
                feeder,
                context: &observer,
            };
            source.read(&options, &mut sink)?;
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

/// Rates one text after another on the calling thread, and keeps its buffers between them.
pub struct TextRater {
    rater: Rater,
    request: RateRequest,
}

impl TextRater {
    /// A rater on a scale.
    pub fn new(scale: Scale, marks: PencilMarks) -> Self {
        Self {
            rater: Rater::new(scale),
            request: RateRequest { scale, marks, ..Default::default() },
        }
    }

    /// Rates the puzzle in a text of any layout. Fails with [`Error::Input`] unless it has exactly one
    /// solution, and with [`Error::Unmet`] after the timeout.
    pub fn rate(
        &mut self,
        text: &str,
        timeout: Option<Duration>,
        context: &Context,
    ) -> Result<Ratings> {
        self.request.timeout = timeout;
        let rated =
            Task::of_text(1, text).rate(&mut self.rater, &self.request, context.limit(None));
        match rated.ok_or_else(Error::interrupted)?.verdict {
            Verdict::Rated(ratings) => Ok(ratings),
            Verdict::Unfinished(_) => Err(Error::unmet("timeout")),
            Verdict::Fault { message, .. } => Err(Error::input(message)),
        }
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
        let fields = match &mut item.content {
            Ok(entry) => entry.fields.take(),
            Err(fault) => fault.fields.take(),
        };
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
