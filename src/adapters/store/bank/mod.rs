//! Selecting stored puzzles, and keeping collections of them.

mod choice;
mod collections;
mod filter;
mod matches;
mod records;

pub use choice::{Bank, Quota};
pub use filter::{Filter, RuleUse};
pub use matches::{Match, Matches, Member};
