//! Explaining one solve in words, as data or as pictures, or many solves as JSON lines.

mod many;
pub(super) mod position;
mod request;

use std::io::Write;
use std::time::Duration;

use request::Subject;
pub use request::{ExplainFormat, ExplainRequest};

use super::Database;
use crate::Context;
use crate::adapters::drawing::canvas::Fonts;
use crate::adapters::drawing::walkthrough;
use crate::adapters::output::{Output, file_named, key};
use crate::adapters::store::{Access, Store};
use crate::engine::board::{Board, Cells, Grid};
use crate::engine::explain::{Moment, StepChoice, Symbols, Unwalked, Walk, json, text};
use crate::engine::limit::Stop;
use crate::engine::prose::counted;
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};
use crate::spelling::{command, field};
use crate::value::rules_without;

/// The pixels of a PNG to each unit of its drawing, for print and dense screens.
const PNG_SCALE: f32 = 2.0;

/// What was explained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct ExplainSummary {
    /// How many solves were written.
    pub explained: u64,
    /// How many items were faulty or took too long. The observer was told of each.
    pub faults: u64,
}

impl Database {
    /// Writes an explanation to `request.out`, or else to `stream`. The database is opened only for a
    /// stored puzzle or run.
    ///
    #[doc = crate::example::with_database!()]
    /// let mut request = ninefold::ExplainRequest::default();
    /// (request.id, request.out) = (Some(2), Some(folder.path().join("solve.html")));
    /// assert_eq!(database.explain(&request, std::io::sink(), &context)?.explained, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(
        &self,
        request: &ExplainRequest,
        stream: impl Write + Send,
        context: &Context,
    ) -> Result<ExplainSummary> {
        let (subject, format) = (request.subject()?, request.chosen_format()?);
        if format != ExplainFormat::Jsonl && matches!(subject, Subject::Selection(_)) {
            let (id, jsonl) = (field("id"), field("format").is("jsonl"));
            let cause = format!("name a puzzle, a file or an {id}; a selection needs {jsonl}");
            return Err(Error::request(cause));
        }
        let rules = match (&request.selection.run, &request.rules) {
            (None, rules) => rules_without(&rules.clone().unwrap_or_default(), &request.without)?,
            (Some(name), None) if request.without.is_empty() => self.rules_of_run(name, context)?,
            (Some(_), _) => {
                let [run, rules, without] = ["run", "rules", "without"].map(field);
                let cause = format!("{run} gives the rules, so it takes no {rules} or {without}");
                return Err(Error::request(cause));
            }
        };
        let (out, inputs) = (request.out.as_deref(), subject.inputs(self.path()));
        self.spare_imported(out, context)?;
        let explained = Output::fill(out, stream, &inputs, context, |output| match format {
            ExplainFormat::Jsonl => many::explain(self, &subject, request, rules, output, context),
            _ => self.explain_one(&subject, request, rules, output, context),
        });
        explained.map_err(|error| match file_named(out) {
            Some(out) => error.having_kept(format!("{} was not written", out.display())),
            None => error,
        })
    }

    fn explain_one(
        &self,
        subject: &Subject,
        request: &ExplainRequest,
        rules: RuleSet,
        output: &mut Output,
        context: &Context,
    ) -> Result<ExplainSummary> {
        let (start, symbols, name) = self.one_position(subject, context)?;
        let format = request.chosen_format()?;
        let walk = walk(start, symbols, rules, request.timeout, context)?;
        let moment = request.step.map(|choice| chosen(&walk, choice)).transpose()?;
        match (format, moment) {
            (ExplainFormat::Text, None) => text::walk(output, &walk, request.marks)?,
            (ExplainFormat::Text, Some(moment)) => text::step(output, &moment, symbols)?,
            (ExplainFormat::Json | ExplainFormat::Jsonl, _) => {
                output.write_all(&json_line(&walk, None, request.step))?;
            }
            (ExplainFormat::Html, moment) => {
                let opening = moment.map_or(1, |moment| moment.seq);
                output.write_all(walkthrough::page(&walk, name.as_deref(), opening).as_bytes())?;
            }
            (ExplainFormat::Svg | ExplainFormat::Png, moment) => {
                let picture = match moment.or_else(|| walk.moment(StepChoice::Hardest)) {
                    Some(moment) => walkthrough::step(&walk, &moment),
                    None => walkthrough::position(&walk.start, symbols),
                };
                let fonts = || Fonts::embedded().covering(&String::from_iter(symbols.0));
                output.write_all(&match format {
                    ExplainFormat::Png => picture.png(&fonts(), PNG_SCALE)?,
                    _ => picture.svg().into_bytes(),
                })?;
            }
        }
        context.check()?;
        Ok(ExplainSummary { explained: 1, faults: 0 })
    }

    /// The board, its symbols, and its name unless its cells are all that is known of it.
    fn one_position(
        &self,
        subject: &Subject,
        context: &Context,
    ) -> Result<(Board, Symbols, Option<String>)> {
        let (read, name) = match subject {
            Subject::Text(text) => (position::from_text(text, "not a puzzle", context)?, None),
            Subject::Files(paths, options) => {
                let (read, place) = position::from_files(paths, options, context)?;
                (read, Some(place))
            }
            Subject::Id(id) => {
                let board = Board::new(&self.stored_grid(*id, context)?);
                return Ok((board, Symbols::DIGITS, Some(format!("Puzzle {id}"))));
            }
            Subject::Selection(_) => return Err(Error::Internal("a selection is many".into())),
        };
        Ok((position::board(&read), position::symbols(&read), name))
    }

    fn rules_of_run(&self, name: &str, context: &Context) -> Result<RuleSet> {
        let keys = Store::open(self.path(), Access::Read, context)?.run_rules(name)?;
        let keys = keys.ok_or_else(|| {
            let path = self.path().display();
            let runs = command("runs");
            Error::NotFound(format!("{path}: no run is named `{name}`; {runs} lists them"))
        })?;
        RuleSet::from_keys(&keys).map_err(|why| Error::Database(why.to_string()))
    }

    fn stored_grid(&self, id: i64, context: &Context) -> Result<Grid> {
        let grid = Store::open(self.path(), Access::Read, context)?.puzzle_grid(id)?;
        let path = self.path().display();
        grid.ok_or_else(|| Error::NotFound(format!("{path}: no puzzle has id {id}")))
    }
}

/// A walk as a line of JSON, with the key of its givens.
fn json_line(walk: &Walk, id: Option<i64>, only: Option<StepChoice>) -> Vec<u8> {
    let mut givens = *walk.start.grid();
    (Cells::ALL - walk.start.givens()).iter().for_each(|cell| givens.set(cell, None));
    json::walk(walk, Some(json::Identity { id, key: key(&givens) }), only)
}

/// Solves one position for an explanation, until the job is cancelled.
pub fn walk(
    start: Board,
    symbols: Symbols,
    rules: RuleSet,
    timeout: Option<Duration>,
    context: &Context,
) -> Result<Walk> {
    // Counting solutions heeds no limit, so the job does not wait for it.
    let own = context.clone();
    Ok(context.wait_for(move || Walk::new(start, symbols, rules, own.limit(timeout)))??)
}

fn chosen(walk: &Walk, choice: StepChoice) -> Result<Moment<'_>> {
    walk.moment(choice).ok_or_else(|| {
        let steps = counted(walk.solve.steps.len() as u64, "step");
        Error::NotFound(match choice {
            StepChoice::Number(seq) => format!("there is no step {seq}: the solve has {steps}"),
            StepChoice::Hardest => format!("there is no hardest step: the solve has {steps}"),
        })
    })
}

impl From<Unwalked> for Error {
    fn from(cause: Unwalked) -> Self {
        match cause {
            Unwalked::Stopped(Stop::Interrupted) => Self::interrupted(),
            _ => Self::Unmet(cause.to_string()),
        }
    }
}
