//! Measuring the stored puzzles, and what they need of a run's rules.

use std::ops::ControlFlow;
use std::time::Duration;

use super::selection::Selection;
use super::{Database, Feeder, Order, Pipeline};
use crate::Context;
use crate::adapters::store::bank::Filter;
use crate::adapters::store::{Access, MeasureWriter, Run, Store};
use crate::engine::board::Puzzle;
use crate::engine::limit::{Limit, Stop};
use crate::engine::measure::{Measure, Needs};
use crate::engine::solver::{Finder, RuleSet};
use crate::error::{Error, Result};

/// Results are stored as they finish, so that none waits for a slow one, or is lost with it.
const PIPELINE: Pipeline = Pipeline { order: Order::Finished, window: 4096 };

/// What to measure.
///
/// ```
/// let mut request = ninefold::MeasureRequest::default();
/// request.measures = vec![ninefold::Measure::B];
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MeasureRequest {
    /// The measures. With none, and no run, the cheap ones.
    pub measures: Vec<Measure>,
    /// The puzzles. If it names a run, what they need of that run's rules is measured too.
    pub selection: Selection,
    /// How long each measure may take on one puzzle.
    pub timeout: Option<Duration>,
}

/// What a job measured.
///
/// ```
/// fn needs_found(summary: &ninefold::MeasureSummary) -> u64 {
///     summary.needs.map_or(0, |needs| needs.finished)
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MeasureSummary {
    /// How the measures went, if any were asked for.
    pub measures: Option<Measuring>,
    /// How the needs went, if they were asked for.
    pub needs: Option<Measuring>,
}

/// The puzzles that one part of a job worked on. Those measured earlier do not count.
///
/// ```
/// fn is_complete(summary: &ninefold::Measuring) -> bool {
///     summary.timeouts == 0
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Measuring {
    /// How many now have all that was asked for.
    pub finished: u64,
    /// How many ran out of time. The next job tries them again.
    pub timeouts: u64,
}

impl MeasureRequest {
    /// The measures that it asks for, each once.
    pub(crate) fn wanted(&self) -> Vec<Measure> {
        let is_wanted = |measure: &Measure| match self.measures[..] {
            [] => self.selection.run.is_none() && measure.is_cheap(),
            _ => self.measures.contains(measure),
        };
        Measure::ALL.into_iter().filter(is_wanted).collect()
    }
}

impl Database {
    /// Computes and stores what the selected puzzles lack. After a cancellation, what is finished is kept.
    ///
    #[doc = crate::example::with_database!()]
    /// let summary = database.measure(&ninefold::MeasureRequest::default(), &context)?;
    /// assert_eq!(summary.measures.unwrap().finished, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn measure(&self, request: &MeasureRequest, context: &Context) -> Result<MeasureSummary> {
        let store = Store::open(self.path(), Access::Write, context)?;
        let run = request.selection.run.as_deref().map(|name| store.run(name)).transpose()?;
        let listed = run.map(|run| Ok::<_, Error>((listed_rules(&run)?, run))).transpose()?;
        let filter = request.selection.resolve(&store, context)?;
        let job = Job { store: &store, filter, timeout: request.timeout, context };
        let wanted = request.wanted();
        let work = || {
            let mut summary = MeasureSummary::default();
            if !wanted.is_empty() {
                summary.measures = Some(job.measures(wanted.clone())?);
            }
            summary.needs =
                listed.as_ref().map(|(rules, run)| job.needs(run, rules)).transpose()?;
            Ok(summary)
        };
        work().map_err(|error: Error| error.having_kept(super::KEPT))
    }
}

fn listed_rules(run: &Run) -> Result<RuleSet> {
    let rules = RuleSet::from_keys(&run.rules).map_err(|why| Error::Database(why.to_string()))?;
    match rules.scale() {
        None => Ok(rules),
        Some(scale) => Err(Error::Request(format!(
            "the run `{}` rates on the scale {scale}, which cannot leave a rule out; \
             measure a run of listed rules, such as classic or patterns",
            run.name
        ))),
    }
}

struct Job<'a> {
    store: &'a Store,
    filter: Filter,
    timeout: Option<Duration>,
    context: &'a Context,
}

impl Job<'_> {
    fn measures(&self, wanted: Vec<Measure>) -> Result<Measuring> {
        let (left, timeout) =
            (self.store.count_missing_measures(&self.filter, &wanted)?, self.timeout);
        self.work(
            ("measuring", left),
            move |store, id| {
                Ok(Some(store.missing_measures(id, &wanted)?).filter(|m| !m.is_empty()))
            },
            |_, puzzle, missing, limit| {
                let (mut values, mut stop) = (Vec::new(), None);
                for measure in missing {
                    match measure.of(puzzle, limit.within(timeout)) {
                        Ok(value) => values.push((measure, value)),
                        Err(why) => stop = Some(why),
                    }
                }
                (values, stop)
            },
            |writer, id, values| writer.add_measures(id, &values),
        )
    }

    fn needs(&self, run: &Run, rules: &RuleSet) -> Result<Measuring> {
        let (left, timeout) = (self.store.count_missing_needs(&self.filter, run)?, self.timeout);
        let own_run = run.clone();
        self.work(
            ("needs", left),
            move |store, id| Ok(store.lacks_needs(&own_run, id)?.then_some(())),
            |finder, puzzle, (), limit| {
                let needs = Needs::of(&puzzle.grid, rules.rules(), finder, limit.within(timeout));
                let stop = needs.as_ref().err().copied();
                (needs, stop)
            },
            |writer, id, needs| match needs {
                Ok(Some(needs)) => writer.add_needs(run, id, &needs),
                Ok(None) => Err(Error::Database(format!(
                    "the run `{}` says that it deduced puzzle {id}, but its rules do not; \
                     `ninefold solve --redo` solves it again",
                    run.name
                ))),
                Err(_) => Ok(()),
            },
        )
    }

    /// Finds what each selected puzzle `lacks`, computes that on the workers, and keeps it.
    fn work<Task: Send + 'static, Found: Send>(
        &self,
        (name, left): (&str, u64),
        lacks: impl Fn(&Store, i64) -> Result<Option<Task>> + Send + 'static,
        compute: impl Fn(&mut Finder, &Puzzle, Task, Limit) -> (Found, Option<Stop>) + Sync,
        keep: impl Fn(&MeasureWriter, i64, Found) -> Result<()>,
    ) -> Result<Measuring> {
        let mut done = Measuring::default();
        if left == 0 {
            return Ok(done);
        }
        let (mut matches, reader) = (self.store.matches(&self.filter)?, self.store.reader()?);
        let feed = move |feeder: &mut Feeder<_>| {
            while let Some(page) = matches.next_page()? {
                for (id, puzzle) in page {
                    let Some(task) = lacks(&reader, id)? else { continue };
                    if feeder.feed((id, puzzle, task)).is_break() {
                        return Ok(());
                    }
                }
            }
            Ok(())
        };
        let stage = self.context.stage(name, Some(left));
        let mut writer = MeasureWriter::new(self.store)?;
        let ended = PIPELINE.run(
            self.context,
            feed,
            Finder::default,
            |finder, (id, puzzle, task), limit| (id, compute(finder, &puzzle, task, limit)),
            |results| {
                stage.advance(results.len() as u64);
                for (id, (found, stop)) in results {
                    keep(&writer, id, found)?;
                    done.finished += u64::from(stop.is_none());
                    done.timeouts += u64::from(stop == Some(Stop::Timeout));
                }
                writer.save_if_due().map(ControlFlow::Continue)
            },
        );
        super::keeping_work(ended, || writer.commit()).map(|()| done)
    }
}
