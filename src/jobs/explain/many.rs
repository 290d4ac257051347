//! Many solves as JSON lines: made on all threads, and written in order.

use std::io::Write;
use std::ops::ControlFlow;

use super::{ExplainRequest, ExplainSummary, Subject, json_line, position};
use crate::adapters::input::{Fault, Item, Place, Position, ReadOptions, Sink, Source};
use crate::adapters::output::Output;
use crate::adapters::store::bank::Matches;
use crate::adapters::store::{Access, Store};
use crate::engine::board::{Board, Grid};
use crate::engine::explain::{Symbols, Unwalked, Walker};
use crate::engine::limit::{Limit, Stop};
use crate::engine::prose::counted;
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};
use crate::jobs::{self, Database, Feeder, Order, Pipeline};
use crate::{Context, Event};

/// How far each thread may run ahead of a slow puzzle. A line takes some 100 kB, so this bounds memory.
const AHEAD: usize = 48;

/// Where the puzzles come from.
enum Supply {
    Stored(Box<Matches>),
    One(Task),
    Files(Vec<Source>, ReadOptions),
}

struct Task {
    /// Where it stands, for a fault.
    place: String,
    id: Option<i64>,
    start: Result<Box<(Board, Symbols)>, Fault>,
}

/// A line, or where and why there is none.
type Done = Result<Vec<u8>, (String, Failure)>;

enum Failure {
    Unread(Fault),
    Unwalked(Unwalked),
}

pub(super) fn explain(
    database: &Database,
    subject: &Subject,
    request: &ExplainRequest,
    rules: RuleSet,
    output: &mut Output,
    context: &Context,
) -> Result<ExplainSummary> {
    let supply = Supply::of(database, subject, context)?;
    let total = if let Supply::Stored(matches) = &supply { Some(matches.count()) } else { None };
    let (stage, observer) = (context.stage("explaining", total), context.clone());
    let mut summary = ExplainSummary::default();
    let explain = |walker: &mut Walker, Task { place, id, start }: Task, limit: Limit| -> Done {
        let walk = start.map_err(Failure::Unread).and_then(|start| {
            walker.walk(start.0, start.1, limit.within(request.timeout)).map_err(Failure::Unwalked)
        });
        walk.map(|walk| json_line(&walk, id, request.step)).map_err(|why| (place, why))
    };
    let write = |batch: Vec<Done>| {
        for done in batch {
            match done {
                Ok(line) => {
                    output.write_all(&line)?;
                    summary.explained += 1;
                }
                Err((place, failure)) => {
                    failure.tell(&place, context)?;
                    summary.faults += 1;
                }
            }
            stage.advance(1);
        }
        output.flush()?;
        Ok::<_, Error>(ControlFlow::Continue(()))
    };
    let pipeline = Pipeline { order: Order::Input, window: AHEAD * context.threads() };
    let feed = move |feeder: &mut _| supply.feed(feeder, &observer);
    let ended = pipeline.run(context, feed, || Walker::new(rules.clone()), explain, write);
    let kept = counted(summary.explained, "whole line");
    ended.map(|()| summary).map_err(|error| error.having_kept(format!("The output has {kept}")))
}

impl Supply {
    fn of(database: &Database, subject: &Subject, context: &Context) -> Result<Self> {
        let files = |paths: &[_], options| {
            Ok(Self::Files(jobs::input_sources(paths, Some(database.path()), context)?, options))
        };
        match subject {
            Subject::Text(text) if text == "-" => files(&[text.into()], ReadOptions::default()),
            Subject::Text(text) => {
                let start = Ok(start(&position::from_text(text, "not a puzzle", context)?));
                Ok(Self::One(Task { place: "the puzzle".into(), id: None, start }))
            }
            Subject::Files(paths, options) => files(paths, options.clone()),
            Subject::Id(id) => {
                Ok(Self::One(Task::stored(*id, &database.stored_grid(*id, context)?)))
            }
            Subject::Selection(selection) => {
                let store = Store::open(database.path(), Access::Read, context)?;
                let matches = store.matches(&selection.resolve(&store, context)?)?;
                if matches.count() == 0 {
                    return Err(Error::Unmet("no puzzle matches".into()));
                }
                Ok(Self::Stored(matches.into()))
            }
        }
    }

    fn feed(self, feeder: &mut Feeder<Task>, context: &Context) -> Result<()> {
        match self {
            Self::One(task) => drop(feeder.feed(task)),
            Self::Stored(mut matches) => {
                while let Some(page) = matches.next_page()? {
                    let mut tasks = page.iter().map(|(id, puzzle)| Task::stored(*id, &puzzle.grid));
                    if tasks.try_for_each(|task| feeder.feed(task)).is_break() {
                        break;
                    }
                }
            }
            Self::Files(sources, options) => {
                let _ = sources.iter().try_for_each(|source| {
                    source.read(&options, &mut Reading { source: source.name(), feeder, context })
                });
            }
        }
        Ok(())
    }
}

impl Task {
    fn stored(id: i64, grid: &Grid) -> Self {
        let start = Ok(Box::new((Board::new(grid), Symbols::DIGITS)));
        Self { place: format!("puzzle {id}"), id: Some(id), start }
    }
}

fn start(read: &Position) -> Box<(Board, Symbols)> {
    Box::new((position::board(read), position::symbols(read)))
}

impl Failure {
    /// Tells the observer, unless the cause is that the job is over.
    fn tell(&self, place: &str, context: &Context) -> Result<()> {
        let (reason, message) = match self {
            Self::Unread(fault) => (fault.reason, fault.message.clone()),
            Self::Unwalked(Unwalked::Stopped(Stop::Interrupted)) => {
                return Err(Error::interrupted());
            }
            Self::Unwalked(cause @ Unwalked::Stopped(_)) => ("timeout", cause.to_string()),
            Self::Unwalked(cause @ Unwalked::TooLong(_)) => ("too-long", cause.to_string()),
        };
        context.tell(Event::Fault { place, reason, message: &message });
        Ok(())
    }
}

/// Feeds the items of one source.
struct Reading<'a> {
    source: &'a str,
    feeder: &'a mut Feeder<Task>,
    context: &'a Context,
}

impl Sink for Reading<'_> {
    fn item(&mut self, Item { place, content }: Item) -> ControlFlow<()> {
        let start = content.map(|entry| start(&Position::of(&entry)));
        self.feeder.feed(Task { place: place.label(self.source), id: None, start })
    }

    fn skipped(&mut self, place: Place, message: String) -> ControlFlow<()> {
        place.warn(self.context, self.source, &message);
        self.idle()
    }

    fn idle(&mut self) -> ControlFlow<()> {
        if self.context.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
