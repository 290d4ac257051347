//! Making new puzzles.

mod judge;
mod minimal;
mod search;
mod target;

pub use judge::Judge;
pub use search::attempt;
pub use target::{Target, Wishes};
