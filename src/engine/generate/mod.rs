//! Making new puzzles, and telling whether a puzzle is as wished.

mod bounds;
mod climb;
mod demand;
mod judge;
mod mask;
mod misfit;
mod miss;
mod orbits;
mod preset;
mod search;
mod shape;
mod solution_class;
mod target;
mod wishes;

pub use climb::Starts;
pub use judge::Judge;
pub use mask::Mask;
pub use misfit::{Grade, Misfit};
pub use miss::Miss;
pub use preset::Preset;
pub use search::{Attempt, attempt};
pub use solution_class::solution_class;
pub use target::{Impossible, Target};
pub use wishes::Wishes;
