//! The jobs that need no database.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use super::{ColumnKind, Frame, Options};
use crate::adapters::drawing::walkthrough;
use crate::adapters::input::read_position;
use crate::adapters::output::Verdict;
use crate::engine::board::Board;
use crate::engine::explain::{StepChoice, Symbols, Walk, json};
use crate::engine::measure::{Measure, Measured};
use crate::engine::rating::Rating;
use crate::error::{Error, Result};
use crate::jobs::explain::walk;
use crate::jobs::hint::{Advice, Extent, HintRequest, hint};
use crate::jobs::rate::{RateRequest, rate_texts};
use crate::{Context, Table, Value};

/// A row for each text, in order. `None` stands for a missing value.
pub fn rate_many(texts: Vec<Option<String>>, options: Options, context: &Context) -> Result<Frame> {
    let request = options.make(|options| {
        Ok(RateRequest {
            scale: options.choice("scale")?.unwrap_or_default(),
            marks: options.flag("marks")?,
            effort: options.flag("effort")?,
            measures: options.words("measures", str::parse)?,
            timeout: options.timeout()?,
        })
    })?;
    let (text, real) = (ColumnKind::Text, ColumnKind::Real);
    let mut columns =
        vec![("puzzle", text), ("er", real), ("ep", real), ("ed", real), ("tier", text)];
    columns.extend(request.effort.then_some(("effort", real)));
    columns.extend(request.measures.iter().map(|&measure| match measure {
        Measure::Expanded | Measure::ExpandedClass | Measure::SolutionClass => {
            (measure.column(), text)
        }
        _ => (measure.column(), ColumnKind::Integer),
    }));
    columns.push(("error", text));
    let mut values = Vec::with_capacity(texts.len() * columns.len());
    rate_texts(texts.into_iter(), &request, context, |rated| {
        let ratings =
            if let Verdict::Rated(ratings) = rated.verdict { Some(ratings) } else { None };
        let number =
            |rating: Option<Rating>| rating.map_or(Value::Null, |it| Value::Real(it.into()));
        let puzzle = rated.grid.map_or(Value::Null, |grid| Value::Text(grid.to_string()));
        values.push(puzzle);
        values.extend(
            [ratings.map(|r| r.er), ratings.map(|r| r.ep), ratings.map(|r| r.ed)].map(number),
        );
        values.push(ratings.map_or(Value::Null, |ratings| ratings.er.tier().name().into()));
        values.extend(request.effort.then(|| rated.effort.map_or(Value::Null, Value::Real)));
        values.extend(request.measures.iter().map(|&measure| match rated.measured(measure) {
            Some(Measured::Number(number)) => Value::Integer(number.into()),
            Some(Measured::Grid(grid)) => Value::Text(grid.to_string()),
            Some(Measured::Undefined) | None => Value::Null,
        }));
        values.push(rated.error().map_or(Value::Null, Value::from));
    })?;
    let (columns, kinds) = columns.into_iter().map(|(name, kind)| (name.to_owned(), kind)).unzip();
    Ok(Frame { table: Table { columns, values }, kinds })
}

/// New puzzles, a line each.
pub fn generate(options: Options, context: &Context) -> Result<String> {
    let (request, printed) =
        (options.make(|options| options.generate(context))?, Printed::default());
    crate::jobs::generate::generate(&request, printed.clone(), context)?;
    printed.text()
}

/// The 81 cells of a puzzle in any layout.
pub fn read_puzzle(text: &str) -> Result<String> {
    Ok(board_of(text)?.0.to_string())
}

/// A picture of a puzzle.
pub fn puzzle_svg(text: &str) -> Result<String> {
    let (board, symbols) = board_of(text)?;
    Ok(walkthrough::position(&board, symbols).svg())
}

fn board_of(text: &str) -> Result<(Board, Symbols)> {
    let read = read_position(text).map_err(|fault| Error::Input(fault.message))?;
    Ok((read.board, Symbols::shown(read.symbols.into_iter().flatten())))
}

/// Steps that can be drawn: those of a solve, or the hints for a position.
pub struct Steps(Origin);

enum Origin {
    Walk(Box<Walk>),
    Advice(Advice),
}

impl Steps {
    /// Solves `puzzle`.
    pub fn solve(options: Options, context: &Context) -> Result<Self> {
        let (puzzle, rules, timeout): (String, _, _) = options.make(|options| {
            Ok((options.required("puzzle")?, options.rule_set()?, options.timeout()?))
        })?;
        let (board, symbols) = board_of(&puzzle)?;
        Ok(Self(Origin::Walk(walk(board, symbols, rules, timeout, context)?.into())))
    }

    /// Finds the hints for `position`.
    pub fn hint(options: Options, context: &Context) -> Result<Self> {
        let request = options.make(|options| {
            let extent = match (options.flag("all")?, options.flag("until_placed")?) {
                (true, true) => return Err(Error::Request("give `all` or `until_placed`".into())),
                (true, _) => Extent::All,
                (_, true) => Extent::UntilPlaced,
                _ => Extent::Next,
            };
            let (position, givens) = (options.required("position")?, options.one("givens")?);
            Ok(HintRequest { position, givens, rules: options.rule_set()?, extent })
        })?;
        // To the job, that is standard input.
        if request.position == "-" || request.givens.as_deref() == Some("-") {
            return Err(Error::Input("`-` is no puzzle".into()));
        }
        Ok(Self(Origin::Advice(hint(&request, context)?)))
    }

    /// What `explain` or `hint` prints as JSON.
    pub fn json(&self) -> Vec<u8> {
        match &self.0 {
            Origin::Walk(walk) => json::walk(walk, None, None),
            Origin::Advice(advice) => json::hints(&advice.mistakes, &advice.hints),
        }
    }

    /// The picture of the step with this index. A mistake has none.
    pub fn svg(&self, index: usize) -> Option<String> {
        let canvas = match &self.0 {
            Origin::Walk(walk) => walkthrough::step(
                walk,
                &walk.moment(StepChoice::Number(NonZeroUsize::MIN.checked_add(index)?))?,
            ),
            Origin::Advice(advice) => walkthrough::hint(advice.hints.get(index)?, advice.symbols),
        };
        Some(canvas.svg())
    }

    /// The page that steps through a solve.
    pub fn html(&self) -> Option<String> {
        let Origin::Walk(walk) = &self.0 else { return None };
        Some(walkthrough::page(walk, None, 1))
    }
}

/// What a job would have printed.
#[derive(Clone, Default)]
pub(super) struct Printed(Arc<Mutex<Vec<u8>>>);

impl Printed {
    pub(super) fn text(&self) -> Result<String> {
        let bytes = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        String::from_utf8(bytes)
            .map_err(|_| Error::Request("this format is not text: name a file with `out`".into()))
    }
}

impl Write for Printed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
