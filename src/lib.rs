//! Solve Sudoku by human logic, one inference at a time, and rate it as Sudoku Explainer does.

mod batch;
mod board;
#[doc(hidden)]
pub mod cli;
mod costs;
mod explain;
mod export;
mod generate;
mod input;
mod limit;
mod rating;
mod report;
mod rules;
mod solver;
mod store;
mod terminal;
#[cfg(test)]
mod testing;

pub use board::{Board, Candidate, Cell, Digit, House, HouseKind, ParseError, PuzzleError};
pub use rating::{Rating, Ratings};
pub use rules::{Inference, Rule};
pub use solver::{Outcome, RuleSet, RuleSetError, Solve, Step};
