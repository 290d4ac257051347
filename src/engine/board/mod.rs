//! Cells, digits, houses, candidate bitboards, solution counting and symmetry.

pub mod bitset;
mod candidate;
pub mod canonical;
mod cell;
pub mod count;
mod digit;
pub mod disguise;
mod grid;
mod house;
pub mod lanes;
mod position;
mod puzzle;
pub mod symmetry;
mod text;
pub mod words;

pub use candidate::{Candidate, Candidates};
pub use canonical::canonical;
pub use cell::{Cell, Cells};
pub use count::{Solutions, solutions, solutions_from};
pub use digit::{Digit, Digits};
pub use grid::Grid;
pub use house::{House, HouseKind, Houses, Positions};
pub use position::{Board, Contradiction};
pub use puzzle::{Puzzle, PuzzleError};
pub use text::ParseError;
