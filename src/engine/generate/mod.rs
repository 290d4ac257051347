//! Making new puzzles, and telling whether a puzzle is as wished.

mod bounds;
mod demand;
mod judge;
mod mask;
mod miss;
mod orbits;
mod search;
mod shape;
mod solution_class;
mod target;

pub use judge::Judge;
pub use mask::Mask;
pub use miss::Miss;
pub use search::{Attempt, attempt};
pub use solution_class::solution_class;
pub use target::{Impossible, Target, Wishes};
