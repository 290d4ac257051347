//! Explaining one solve in words, as data or as pictures, or many solves as JSON lines.

mod many;
pub(super) mod position;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Database;
use super::selection::Selection;
use crate::Context;
use crate::adapters::drawing::canvas::Fonts;
use crate::adapters::drawing::walkthrough;
use crate::adapters::input::ReadOptions;
use crate::adapters::output::{Output, choose_format, file_named};
use crate::adapters::store::{Access, Store};
use crate::engine::board::{Board, Grid};
use crate::engine::explain::text::Marks;
use crate::engine::explain::{Moment, StepChoice, Symbols, Unwalked, Walk, json, text};
use crate::engine::limit::Stop;
use crate::engine::prose::counted;
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};

/// The pixels of a PNG to each unit of its drawing, for print and dense screens.
const PNG_SCALE: f32 = 2.0;

/// What to explain, and how.
#[derive(Clone, Debug, Default)]
pub struct ExplainRequest {
    /// The puzzle, or with [`ExplainFormat::Jsonl`] the puzzles.
    pub subject: Subject,
    /// The rules.
    pub rules: RuleSet,
    /// A stored run whose rules are used instead.
    pub run: Option<String>,
    /// The only step to give. A page opens at it. A picture shows the hardest unless this names another.
    pub step: Option<StepChoice>,
    /// Without one, the ending of `out` chooses, and otherwise it is text.
    pub format: Option<ExplainFormat>,
    /// When text draws the pencil marks.
    pub marks: Marks,
    /// The time for each puzzle.
    pub timeout: Option<Duration>,
    /// The file to write, in place of the job's stream.
    pub out: Option<PathBuf>,
}

/// The puzzles to explain.
#[derive(Clone, Debug)]
pub enum Subject {
    /// A position in any layout, or `-` for standard input.
    Text(String),
    /// What these files, folders and archives hold.
    Files(Vec<PathBuf>, ReadOptions),
    /// A stored puzzle.
    Id(i64),
    /// Stored puzzles.
    Selection(Box<Selection>),
}

/// How an explanation is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExplainFormat {
    /// A sentence for each step.
    Text,
    /// One object.
    Json,
    /// That object for each of many puzzles, a line each.
    Jsonl,
    /// A page.
    Html,
    /// A picture of one step.
    Svg,
    /// The same in pixels.
    Png,
}

/// What was explained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExplainSummary {
    /// How many solves were written.
    pub explained: u64,
    /// How many items were faulty or took too long. The observer was told of each.
    pub faults: u64,
}

impl Default for Subject {
    fn default() -> Self {
        Self::Selection(Box::default())
    }
}

impl ExplainRequest {
    /// The format that it asks for.
    pub fn chosen_format(&self) -> Result<ExplainFormat> {
        use ExplainFormat::{Html, Json, Jsonl, Png, Svg, Text};
        let endings = [
            ("txt", Text),
            ("json", Json),
            ("jsonl", Jsonl),
            ("ndjson", Jsonl),
            ("html", Html),
            ("htm", Html),
            ("svg", Svg),
            ("png", Png),
        ];
        Ok(choose_format(self.format, self.out.as_deref(), &endings)?.unwrap_or(Text))
    }
}

impl Database {
    /// Writes an explanation to `request.out`, or else to `stream`. The database is opened only for a
    /// stored puzzle or run.
    pub(crate) fn explain(
        &self,
        request: &ExplainRequest,
        stream: impl Write + Send + 'static,
        context: &Context,
    ) -> Result<ExplainSummary> {
        let format = request.chosen_format()?;
        if format != ExplainFormat::Jsonl && matches!(request.subject, Subject::Selection(_)) {
            return Err(Error::Request(
                "name a puzzle, a file or an --id; a selection needs --format jsonl".into(),
            ));
        }
        let rules = match &request.run {
            Some(name) => self.rules_of_run(name, context)?,
            None => request.rules.clone(),
        };
        let inputs = request.subject.inputs(self.path());
        let mut output = Output::open(request.out.as_deref(), stream, &inputs, context)?;
        let explained = match format {
            ExplainFormat::Jsonl => many::explain(self, request, rules, &mut output, context),
            _ => self.explain_one(request, rules, format, &mut output, context),
        };
        let summary = explained.map_err(|error| match file_named(request.out.as_deref()) {
            Some(out) => error.having_kept(format!("{} was not written", out.display())),
            None => error,
        })?;
        output.commit()?;
        Ok(summary)
    }

    fn explain_one(
        &self,
        request: &ExplainRequest,
        rules: RuleSet,
        format: ExplainFormat,
        output: &mut Output,
        context: &Context,
    ) -> Result<ExplainSummary> {
        let (start, symbols, name) = self.one_position(&request.subject, context)?;
        let walk = walk(start, symbols, rules, request.timeout, context)?;
        let moment = request.step.map(|choice| chosen(&walk, choice)).transpose()?;
        match (format, moment) {
            (ExplainFormat::Text, None) => text::walk(output, &walk, request.marks)?,
            (ExplainFormat::Text, Some(moment)) => text::step(output, &moment, symbols)?,
            (ExplainFormat::Json | ExplainFormat::Jsonl, _) => {
                output.write_all(&json::walk(&walk, None, request.step))?;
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
            Error::NotFound(format!("{path}: no run is named `{name}`; `ninefold runs` lists them"))
        })?;
        RuleSet::from_keys(&keys).map_err(|why| Error::Database(why.to_string()))
    }

    fn stored_grid(&self, id: i64, context: &Context) -> Result<Grid> {
        let grid = Store::open(self.path(), Access::Read, context)?.puzzle_grid(id)?;
        let path = self.path().display();
        grid.ok_or_else(|| Error::NotFound(format!("{path}: no puzzle has id {id}")))
    }
}

impl Subject {
    /// The files that must not be written over.
    fn inputs(&self, database: &Path) -> Vec<PathBuf> {
        let own = match self {
            Self::Files(paths, _) => paths.clone(),
            Self::Text(text) if text == "-" => vec![text.into()],
            Self::Text(_) | Self::Id(_) | Self::Selection(_) => Vec::new(),
        };
        own.into_iter().chain([database.into()]).collect()
    }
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
