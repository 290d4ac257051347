//! Measuring the stored puzzles, and what they need of a run's rules.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::selection::Selection;
use super::{Database, Feeder, Order, Pipeline};
use crate::Context;
use crate::adapters::store::bank::Filter;
use crate::adapters::store::{Access, BatchWriter, MeasureWriter, Run, Store};
use crate::engine::board::Puzzle;
use crate::engine::limit::{Limit, Stop};
use crate::engine::measure::{Measure, Needs};
use crate::engine::solver::{Finder, RuleSet};
use crate::error::{Error, Result};
use crate::value::{Loose, loose, parse_with, seconds};

/// Results are stored as they finish, so that none waits for a slow one, or is lost with it.
const PIPELINE: Pipeline = Pipeline { order: Order::Finished, window: 4096 };

/// What to measure.
#[derive(clap::Args, Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MeasureRequest {
    /// Any of te-depth, b, bxb, backdoor, minimal, automorphisms, expanded, expanded-class and
    /// solution-class. By default all but b, bxb and backdoor, or with a run none
    #[arg(value_name = "NAME,...", value_delimiter = ',')]
    #[serde(deserialize_with = "loose")]
    pub measures: Vec<Measure>,
    /// Give up on a measure of a puzzle after this many seconds, such as 10 or 0.5
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    #[serde(deserialize_with = "loose")]
    pub timeout: Option<Duration>,
    /// The puzzles. If it names a run, what they need of that run's rules is measured too.
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: Selection,
}

impl Loose for Measure {
    fn read(value: &serde_json::Value) -> Result<Self, String> {
        parse_with(value, str::parse)
    }

    fn read_item(value: &serde_json::Value) -> Result<Vec<Self>, String> {
        parse_with(value, |text| text.split(',').map(str::parse).collect())
    }
}

/// What a job measured.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MeasureSummary {
    /// How the measures went, if any were asked for.
    pub measures: Option<Measuring>,
    /// How the needs went, if they were asked for.
    pub needs: Option<Measuring>,
}

/// The puzzles that one part of a job worked on. Those measured earlier do not count.
#[derive(Clone, Copy, Debug, Default, Serialize)]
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
    pub fn measure(&self, request: &MeasureRequest, context: &Context) -> Result<MeasureSummary> {
        if request.measures.contains(&Measure::Canonical) {
            return Err(Error::request("canonical needs no measuring: the view `puzzles` has it"));
        }
        let store = Store::open(self.path(), Access::Write, context)?;
        let run = request.selection.run.as_deref().map(|name| store.run(name)).transpose()?;
        let listed = run.map(|run| Ok::<_, Error>((listed_rules(&run)?, run))).transpose()?;
        let filter = request.selection.resolve_among(&[], &store, context)?;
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
    let rules = RuleSet::from_keys(&run.rules).map_err(Error::database)?;
    match rules.scale() {
        None => Ok(rules),
        Some(scale) => Err(Error::request(format!(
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
                Ok(None) => Err(Error::database(format!(
                    "the run `{}` says that it deduced puzzle {id}, but its rules do not; \
                     {} solves it again",
                    run.name,
                    run.command().switch("redo")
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
