//! The selection behind `pick` and `export`.

mod choice;
mod filter;
mod records;

pub use choice::{Bank, Quota};
pub use filter::{Filter, Match, RuleUse};
