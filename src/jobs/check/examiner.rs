//! From what was written to its judgement, for one puzzle or for the records of a source.

use serde_json::{Map, Value};

use crate::adapters::input::{entry, last_grid};
use crate::adapters::store::Check;
use crate::engine::board::{Puzzle, PuzzleError};
use crate::engine::check::{Judge, Judgement, Verdict, judge_answer, read_moves};
use crate::engine::limit::{Limit, Stop};
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};

/// Judges an answer: a grid in any layout, or the last grid in free text.
///
/// # Errors
///
/// If `puzzle` is no grid, or has no solution. With several solutions it is [`Verdict::Unscored`].
///
/// ```
/// let puzzle = "4...1.......3.9.4..7...5..9....6..21..4.7.6..19..5....9..4...7..3.6.8.......3...6";
/// let judgement = ninefold::check_answer(puzzle, &puzzle.replacen('.', "5", 1))?;
/// assert_eq!((judgement.verdict, judgement.blank_cells), (ninefold::Verdict::Incomplete, Some(55)));
/// # Ok::<(), ninefold::Error>(())
/// ```
pub fn check_answer(puzzle: &str, answer: &str) -> Result<Judgement> {
    Ok(proper(puzzle)?.map_or(Verdict::Unscored.into(), |puzzle| of_answer(&puzzle, answer)))
}

/// Judges placements: text such as `r1c2=3 r4c5=6`, or a JSON list of `[row, col, digit]`.
///
/// # Errors
///
/// As [`check_answer`].
///
/// ```
/// let puzzle = "4...1.......3.9.4..7...5..9....6..21..4.7.6..19..5....9..4...7..3.6.8.......3...6";
/// let judgement = ninefold::check_moves(puzzle, "r1c2=5 r1c3=4", &"classic".parse()?)?;
/// assert_eq!(judgement.first_fault, Some(2));
/// assert_eq!(judgement.moves[1].verdict, ninefold::MoveVerdict::Illegal);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check_moves(puzzle: &str, moves: &str, rules: &RuleSet) -> Result<Judgement> {
    let Some(puzzle) = proper(puzzle)? else { return Ok(Verdict::Unscored.into()) };
    let judged = of_moves(&mut Judge::new(rules.clone()), &puzzle, moves, Limit::default());
    Ok(judged.expect("there is no limit to reach"))
}

/// The puzzle in a text, unless it has several solutions.
fn proper(text: &str) -> Result<Option<Puzzle>> {
    let refusal = |cause: String| Error::input(format!("not a puzzle: {cause}"));
    match Puzzle::new(entry(text).map_err(|fault| refusal(fault.message))?.grid) {
        Ok(puzzle) => Ok(Some(puzzle)),
        Err(PuzzleError::MultipleSolutions) => Ok(None),
        Err(PuzzleError::Solved) => Err(refusal("no cell is empty".into())),
        Err(cause) => Err(refusal(cause.to_string())),
    }
}

fn of_answer(puzzle: &Puzzle, text: &str) -> Judgement {
    let grid = text.parse().ok().or_else(|| last_grid(text));
    grid.map_or(Verdict::Unreadable.into(), |grid| judge_answer(puzzle, &grid))
}

fn of_moves(
    judge: &mut Judge,
    puzzle: &Puzzle,
    text: &str,
    limit: Limit,
) -> Result<Judgement, Stop> {
    read_moves(text)
        .map_or(Ok(Verdict::Unreadable.into()), |moves| judge.moves(puzzle, &moves, limit))
}

/// Judges the records of a source, as its [`Check`] says.
pub struct Examiner {
    field: String,
    /// Only moves need one.
    judge: Option<Judge>,
}

impl Examiner {
    /// An examiner for a check, whose rules are given resolved.
    pub fn new(check: &Check, rules: &RuleSet) -> Self {
        Self {
            field: check.field.clone(),
            judge: check.is_moves.then(|| Judge::new(rules.clone())),
        }
    }

    /// Judges a record by its `fields`, a JSON object.
    pub fn judge(
        &mut self,
        puzzle: &Puzzle,
        fields: &str,
        limit: Limit,
    ) -> Result<Judgement, Stop> {
        let fields = serde_json::from_str::<Map<String, Value>>(fields).unwrap_or_default();
        let text = match fields.into_iter().find(|(key, _)| key.eq_ignore_ascii_case(&self.field)) {
            Some((_, Value::String(text))) => text,
            Some((_, other)) => other.to_string(),
            None => String::new(),
        };
        match &mut self.judge {
            Some(judge) => of_moves(judge, puzzle, &text, limit),
            None => Ok(of_answer(puzzle, &text)),
        }
    }
}
