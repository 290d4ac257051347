//! The patterns that every rule set shares, `se` included. Each search reports its findings in the
//! order that Sudoku Explainer meets them, which the exact rating depends on.

mod choose;
pub mod fish;
pub mod intersections;
pub mod screen;
pub mod singles;
pub mod subsets;
pub mod wings;

pub use choose::{each_choice, each_locked};
