//! Solve Sudoku by human logic, one inference at a time, and rate it as Sudoku Explainer does.
//!
//! Parse a [`Board`] and a [`RuleSet`], then [`solve`] or [`rate`] it, or go a [`step`] at a time.
//! The database, the report and the banks belong to the `ninefold` command.
//!
//! ```
//! let board = "4...1.......3.9.4..7...5..9....6..21..4.7.6..19..5....9..4...7..3.6.8.......3...6".parse()?;
//! for step in ninefold::solve(&board, &"classic".parse()?).steps {
//!     println!("{}: {:?}", step.inference.rule(), step.inference.placement());
//! }
//! println!("rated {}", ninefold::rate(&board)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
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

pub use api::{apply, find_next_step, rate, solve, step};
pub use board::{Board, Candidate, Cell, Digit, House, HouseKind, ParseError, PuzzleError};
pub use rating::{Rating, Ratings};
pub use rules::{Inference, Rule};
pub use solver::{Outcome, RuleSet, RuleSetError, Solve, Step};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
