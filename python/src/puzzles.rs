//! What needs no database, and so is done in the caller's process.

use std::sync::Mutex;
use std::time::Duration;

use ninefold::{
    Candidate, Error, Outcome, Position, RateRequest, RuleSet, SolveRequest, TextRater, ValueRef,
    Walkthrough,
};
use pyo3::prelude::*;

use crate::job::{Watch, briefly, json, raise, request, text};
use crate::table::{Packer, Shape};

/// How to rate, read once for many calls.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Rating {
    request: RateRequest,
    /// Those that no thread is using. Making one costs more than rating an easy puzzle.
    raters: Mutex<Vec<TextRater>>,
}

#[pymethods]
impl Rating {
    #[new]
    fn new(keywords: &str) -> PyResult<Self> {
        Ok(Self { request: request(keywords).map_err(raise)?, raters: Mutex::default() })
    }
}

#[pyfunction]
pub fn rate(
    text: &str,
    rating: &Rating,
    watch: &Bound<'_, PyAny>,
) -> PyResult<(f64, f64, f64, &'static str)> {
    let RateRequest { scale, marks, timeout, .. } = rating.request;
    let ratings = briefly(watch, timeout, |timeout, context| {
        // It never waits: a forked process may find the lock taken for ever.
        let spare = rating.raters.try_lock().ok().and_then(|mut raters| raters.pop());
        let mut rater = spare.unwrap_or_else(|| TextRater::new(scale, marks));
        let ratings = rater.rate(text, timeout, context);
        if let Ok(mut raters) = rating.raters.try_lock() {
            raters.push(rater);
        }
        ratings
    })?;
    Ok((ratings.er.into(), ratings.ep.into(), ratings.ed.into(), ratings.er.tier().name()))
}

#[pyfunction]
pub fn rate_many(
    texts: Vec<String>,
    rating: &Rating,
    watch: Watch<'_>,
) -> PyResult<(Shape, Vec<Vec<u8>>)> {
    watch.run(|context| {
        let (mut packer, mut chunks) = (Packer::new(&rating.request.columns()), Vec::new());
        ninefold::rate_many(texts, &rating.request, context, |row| {
            chunks.extend(packer.push(row.iter().map(ValueRef::from)));
        })?;
        let (shape, last) = packer.finish();
        chunks.extend(last);
        Ok((shape, chunks))
    })
}

/// How to solve, read once for many calls.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Solving {
    rules: RuleSet,
    timeout: Option<Duration>,
}

#[pymethods]
impl Solving {
    #[new]
    fn new(keywords: &str) -> PyResult<Self> {
        let request: SolveRequest = request(keywords).map_err(raise)?;
        Ok(Self { rules: request.rule_set().map_err(raise)?, timeout: request.timeout })
    }
}

#[pyfunction]
pub fn solve(text: &str, solving: &Solving, watch: &Bound<'_, PyAny>) -> PyResult<Walk> {
    let start = position(text)?;
    let walk = |timeout, context: &_| start.walk(&solving.rules, timeout, context);
    Ok(Walk { walk: briefly(watch, solving.timeout, walk)?, start })
}

/// A solve, whose words and pictures are made on demand.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Walk {
    start: Position,
    walk: Walkthrough,
}

type Marks = Vec<(u8, u8, u8)>;
/// As the package's `Facts`.
type Facts = (&'static str, Marks, Marks, Option<f64>, u32, bool);

#[pymethods]
impl Walk {
    /// The puzzle, the outcome, the number of solutions, and the solution.
    fn ending(&self) -> (String, &'static str, &'static str, Option<String>) {
        let solve = self.walk.solve();
        let outcome = match solve.outcome {
            Outcome::Deduced => "deduced",
            Outcome::Guessed => "guessed",
            _ => "inconsistent",
        };
        let solutions = ["none", "one", "several"][usize::from(self.walk.solutions())];
        let solution = solve.board.is_solved().then(|| solve.board.to_string());
        (self.start.to_string(), outcome, solutions, solution)
    }

    fn facts(&self) -> Vec<Facts> {
        let mark = |Candidate { cell, digit, .. }| (cell.row(), cell.column(), digit.get());
        let steps = self.walk.solve().steps.iter().map(|step| {
            let inference = &step.inference;
            let placed = inference.placement().into_iter().map(mark).collect();
            let removed = inference.removals().map(mark).collect();
            let rating = step.rating.map(f64::from);
            (inference.rule().key(), placed, removed, rating, step.depth.into(), step.on_path)
        });
        steps.collect()
    }

    fn sentences(&self) -> Vec<String> {
        self.walk.sentences().collect()
    }

    fn json(&self) -> Vec<u8> {
        self.walk.json()
    }

    fn svg(&self, index: usize) -> Option<String> {
        self.walk.svg(index)
    }

    fn html(&self) -> String {
        self.walk.html()
    }
}

#[pyfunction]
pub fn hint(keywords: &str, watch: Watch<'_>) -> PyResult<Advice> {
    watch.run(|context| ninefold::hint(&request(keywords)?, context)).map(Advice)
}

/// The hints for a position.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Advice(ninefold::Advice);

#[pymethods]
impl Advice {
    /// The standing and the shortfall, as JSON.
    fn ending(&self) -> PyResult<String> {
        json((self.0.standing, &self.0.shortfall)).map_err(raise)
    }

    fn json(&self) -> Vec<u8> {
        self.0.json()
    }

    fn svg(&self, index: usize) -> Option<String> {
        self.0.svg(index)
    }
}

#[pyfunction]
pub fn check(
    puzzle: &str,
    answer: Option<&str>,
    moves: Option<&str>,
    solving: &Solving,
) -> PyResult<String> {
    let judgement = match (answer, moves) {
        (_, Some(_)) if answer.is_some() => Err(Error::Request("give `answer` or `moves`".into())),
        (_, Some(moves)) => ninefold::check_moves(puzzle, moves, &solving.rules),
        // A model may give no answer at all.
        (answer, None) => ninefold::check_answer(puzzle, answer.unwrap_or_default()),
    };
    judgement.and_then(json).map_err(raise)
}

#[pyfunction]
pub fn generate(keywords: &str, watch: Watch<'_>) -> PyResult<String> {
    watch.run(|context| {
        let mut lines = Vec::new();
        ninefold::generate(&request(keywords)?, &mut lines, context)?;
        text(lines)
    })
}

fn position(text: &str) -> PyResult<Position> {
    text.parse().map_err(raise)
}

#[pyfunction]
pub fn read_puzzle(text: &str) -> PyResult<String> {
    Ok(position(text)?.to_string())
}

#[pyfunction]
pub fn puzzle_cells(text: &str) -> PyResult<String> {
    Ok(position(text)?.board().to_string())
}

#[pyfunction]
pub fn puzzle_canonical(text: &str) -> PyResult<String> {
    let broken =
        || raise(Error::Input("cells that contradict each other have no minlex form".into()));
    Ok(ninefold::canonical(position(text)?.board()).ok_or_else(broken)?.to_string())
}

#[pyfunction]
pub fn puzzle_svg(text: &str) -> PyResult<String> {
    Ok(position(text)?.svg())
}
