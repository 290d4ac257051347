//! Rating without a database: one result for each item of the input, in order.

mod batch;
mod task;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use self::batch::Batcher;
use self::task::Task;
use super::{Feeder, Order, Pipeline, Shard, input_sources};
use crate::adapters::input::{Item, Place, ReadOptions, Sink};
use crate::adapters::output::{Rated, RatedField, RatedLayout, RatedWriter, Verdict};
use crate::engine::limit::Limit;
use crate::engine::measure::Measure;
use crate::engine::rating::{Rater, Scale};
use crate::error::Result;
use crate::{Context, Error, Event};

/// How many batches the workers may run ahead of a slow puzzle.
const WINDOW: usize = 1 << 11;

/// What is to be found out about each puzzle.
#[derive(Clone, Debug, Default)]
pub struct RateRequest {
    /// The scale.
    pub scale: Scale,
    /// Whether pencil marks are rated as they stand, rather than read as givens and blanks.
    pub marks: bool,
    /// Whether the effort score is wanted.
    pub effort: bool,
    /// The measures that are wanted.
    pub measures: Vec<Measure>,
    /// When to give up on a puzzle's rating, and on each of its measures.
    pub timeout: Option<Duration>,
}

impl RateRequest {
    /// Whether it asks for anything that only givens have.
    fn is_beyond_rating(&self) -> bool {
        self.effort || !self.measures.is_empty()
    }

    fn check(&self) -> Result<()> {
        if self.marks && self.is_beyond_rating() {
            let wanted = if self.effort { "the effort score is" } else { "measures are" };
            return Err(Error::Request(format!("{wanted} defined for givens, not for --marks")));
        }
        let is_repeated =
            |&(place, measure): &(usize, &Measure)| self.measures[..place].contains(measure);
        match self.measures.iter().enumerate().find(is_repeated) {
            Some((_, measure)) => {
                Err(Error::Request(format!("the measure {measure} is named twice")))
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
        let (mut ordinal, batcher) = (0, &mut Batcher::new(feeder));
        let _ = sources.iter().enumerate().try_for_each(|(index, source)| {
            let (name, shard) =
                (source.name().into(), files.shard.unwrap_or(Shard::WHOLE).of_input(index));
            let mut sink = Intake {
                name,
                shard,
                keeps_fields,
                ordinal: &mut ordinal,
                batcher,
                context: &observer,
            };
            source.read(&files.options, &mut sink)?;
            sink.idle()
        });
        Ok(())
    };
    let work = |rater: &mut Rater, task: Task, limit: Limit| task.rate(rater, request, limit);
    let ended = run(request, context, feed, work, |batches| {
        batches.iter().flatten().try_for_each(|rated| writer.write(rated))?;
        writer.flush()
    });
    if matches!(ended, Ok(_) | Err(Error::Interrupted(_))) {
        writer.finish()?;
    }
    ended.map_err(|error| error.having_kept("The lines that were printed stand"))
}

/// Rates texts that each hold one puzzle, in any layout, and hands `take` one result for each.
/// `None` stands for a missing value, and is a fault.
pub fn rate_texts(
    texts: impl Iterator<Item = Option<String>> + Send + 'static,
    request: &RateRequest,
    context: &Context,
    mut take: impl FnMut(Rated),
) -> Result<RateSummary> {
    request.check()?;
    let feed = move |feeder: &mut Feeder<_>| {
        let mut batcher = Batcher::new(feeder);
        let _ = (1..).zip(texts).try_for_each(|(ordinal, text): (u64, Option<String>)| {
            let bytes = text.as_ref().map_or(0, String::len);
            batcher.push((ordinal, text), bytes)
        });
        let _ = batcher.flush();
        Ok(())
    };
    let work = |rater: &mut Rater, (ordinal, text): (u64, Option<String>), limit: Limit| {
        Task::of_text(ordinal, text.as_deref()).rate(rater, request, limit)
    };
    run(request, context, feed, work, |batches| {
        batches.into_iter().flatten().for_each(&mut take);
        Ok(())
    })
}

/// `work` gives `None` once the job is stopped.
fn run<T: Send + 'static>(
    request: &RateRequest,
    context: &Context,
    feed: impl FnOnce(&mut Feeder<Vec<T>>) -> Result<()> + Send + 'static,
    work: impl Fn(&mut Rater, T, Limit) -> Option<Rated> + Sync,
    mut take: impl FnMut(Vec<Vec<Rated>>) -> Result<()>,
) -> Result<RateSummary> {
    let (stage, mut summary) = (context.stage("rating", None), RateSummary::default());
    let work = |rater: &mut Rater, items: Vec<T>, limit: Limit| {
        let mut results = Vec::with_capacity(items.len());
        let count = items.len();
        results.extend(items.into_iter().map_while(|item| work(rater, item, limit)));
        (results, count)
    };
    let consume = |batches: Vec<(Vec<Rated>, usize)>| {
        // What comes after an item that was cut short would leave a gap.
        let cut = batches.iter().position(|(results, count)| results.len() < *count);
        let whole = batches.into_iter().take(cut.map_or(usize::MAX, |cut| cut + 1));
        let finished: Vec<_> = whole.map(|(results, _)| results).collect();
        finished.iter().flatten().for_each(|rated| summary.count(rated, context));
        stage.advance(finished.iter().map(Vec::len).sum::<usize>() as u64);
        take(finished)?;
        Ok(if cut.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let pipeline = Pipeline { order: Order::Input, window: WINDOW };
    pipeline.run(context, feed, || Rater::new(request.scale), work, consume)?;
    Ok(summary)
}

/// Hands the workers one source's items of the shard.
struct Intake<'a, 'f> {
    name: Arc<str>,
    shard: Shard,
    keeps_fields: bool,
    /// Counts the items of all the sources.
    ordinal: &'a mut u64,
    batcher: &'a mut Batcher<'f, Task>,
    context: &'a Context,
}

impl Sink for Intake<'_, '_> {
    fn item(&mut self, mut item: Item) -> ControlFlow<()> {
        *self.ordinal += 1;
        if !self.shard.takes(item.place.ordinal) {
            return ControlFlow::Continue(());
        }
        let fields = item.content.as_mut().ok().and_then(|entry| entry.fields.take());
        let fields = fields.filter(|_| self.keeps_fields);
        let bytes = fields.as_ref().map_or(0, String::len);
        self.batcher.push(Task::of_item(*self.ordinal, &self.name, item, fields), bytes)
    }

    fn skipped(&mut self, place: Place, message: String) -> ControlFlow<()> {
        if self.shard.takes(place.ordinal) {
            place.warn(self.context, &self.name, &message);
        }
        self.idle()
    }

    fn idle(&mut self) -> ControlFlow<()> {
        if self.context.is_cancelled() { ControlFlow::Break(()) } else { self.batcher.flush() }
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

/// Until the library exports them.
#[allow(dead_code)]
fn for_python(request: &RateRequest, context: &Context) {
    let _ = (crate::adapters::drawing::walkthrough::hint, super::query::figure::Figure::svg);
    let _ = rate_texts(std::iter::empty(), request, context, drop);
}
