//! The library's functions.

use crate::engine::board::{Board, PuzzleError};
use crate::engine::explain::{Hint, Symbols};
use crate::engine::limit::Limit;
use crate::engine::rating::{Rater, Ratings, Scale, Unrated};
use crate::engine::rules::Inference;
use crate::engine::solver::{RuleSet, Solve, Solver, find_next};

/// The first inference of the first rule that has one. It changes nothing and never guesses.
///
/// A board that is full or shows a contradiction has none. Rules that assume a unique solution are
/// passed over if the filled cells allow several.
///
/// ```
/// use ninefold::{Board, find_next_step};
///
/// let board: Board = format!("12345678{:73}", "").parse()?;
/// let inference = find_next_step(&board, &"singles".parse()?).unwrap();
/// assert_eq!(inference.rule().key(), "naked-single");
/// assert_eq!(inference.placement().unwrap().cell.to_string(), "r1c9");
/// assert_eq!(find_next_step(&board, &"x-wing".parse()?), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn find_next_step(board: &Board, rules: &RuleSet) -> Option<Inference> {
    let found = find_next(board, rules, Limit::default()).expect("there is no limit to reach");
    found.map(|(inference, _)| inference)
}

/// Makes the change that an inference describes. Placing a digit removes it from the cell's peers.
///
/// Candidates that the board no longer has are passed over, so applying twice is as applying once.
///
/// ```
/// use ninefold::{Board, apply, find_next_step};
///
/// let mut board: Board = format!("12345678{:73}", "").parse()?;
/// let inference = find_next_step(&board, &"singles".parse()?).unwrap();
/// apply(&mut board, &inference);
/// assert!(board.to_string().starts_with("123456789."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn apply(board: &mut Board, inference: &Inference) {
    inference.effect.apply(board);
}

/// Finds the next inference, applies it and returns it.
///
/// ```
/// use ninefold::{Board, step};
///
/// let mut board: Board = "....7.......258.46.9.6....27..9....1...4.172..3...64..3.....6.5..4.........1.....".parse()?;
/// let singles = "singles".parse()?;
/// while step(&mut board, &singles).is_some() {}
/// assert!(board.is_solved());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn step(board: &mut Board, rules: &RuleSet) -> Option<Inference> {
    find_next_step(board, rules).inspect(|inference| apply(board, inference))
}

/// The argument of an inference in words, on the board that it was found on.
pub fn sentence(board: &Board, inference: &Inference) -> String {
    Hint::new(board, (inference.clone(), None)).sentence(Symbols::DIGITS)
}

/// The minlex form of a board's filled cells, which is equal exactly for equivalent puzzles.
/// Cells that contradict each other have none.
pub fn canonical(board: &Board) -> Option<Board> {
    let is_sound = Board::new(board.grid()).contradiction().is_none();
    is_sound.then(|| Board::new(&crate::engine::board::canonical(board.grid())))
}

/// Solves a board, guessing only when no rule applies.
///
/// Returns the steps that lead to the solution, or those that lead up to an inconsistency. Of several
/// solutions it finds one.
///
/// ```
/// use ninefold::{Outcome, solve};
///
/// let classic = "classic".parse()?;
/// let puzzle = "4...1.......3.9.4..7...5..9....6..21..4.7.6..19..5....9..4...7..3.6.8.......3...6";
/// assert_eq!(
///     solve(&puzzle.parse()?, &classic).board.to_string(),
///     "459716382612389745873245169387964521524173698196852437965421873731698254248537916",
/// );
///
/// let spoilt = solve(&puzzle.replacen('.', "2", 1).parse()?, &classic);
/// assert_eq!(spoilt.outcome, Outcome::Inconsistent);
/// assert!(!spoilt.steps.is_empty() && !spoilt.board.is_solved());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(board: &Board, rules: &RuleSet) -> Solve {
    let mut solver = Solver::new(rules.clone()).with_proofs();
    solver.solve(board, Limit::default()).expect("there is no limit to reach");
    solver.into_last()
}

/// ER, EP and ED, exactly as Sudoku Explainer gives them. The hardest known puzzles take seconds.
///
/// # Errors
///
/// If the board is full, or does not have exactly one solution.
///
/// ```
/// use ninefold::{PuzzleError, rate};
///
/// let puzzle = ".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6.";
/// assert_eq!(rate(&puzzle.parse()?)?.to_string(), "7.6/2.0/2.0");
/// assert_eq!(rate(&".".repeat(81).parse()?), Err(PuzzleError::MultipleSolutions));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rate(board: &Board) -> Result<Ratings, PuzzleError> {
    rate_on(board, Scale::Se)
}

/// As [`rate`], on any scale.
///
/// # Errors
///
/// If the board is full, or does not have exactly one solution.
///
/// ```
/// use ninefold::{Scale, rate_on};
///
/// let puzzle = "....7.......258.46.9.6....27..9....1...4.172..3...64..3.....6.5..4.........1.....";
/// assert!(rate_on(&puzzle.parse()?, Scale::Sukaku)?.er.tenths() <= 23);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rate_on(board: &Board, scale: Scale) -> Result<Ratings, PuzzleError> {
    Rater::new(scale).rate(board, Limit::default()).map_err(|unrated| match unrated {
        Unrated::Improper(error) => error,
        Unrated::Unfinished(_) => unreachable!("there is no limit to reach"),
    })
}
