//! Selecting stored puzzles, and keeping collections of them.

mod collections;
mod filter;
mod generated;
mod matches;
mod records;
mod seen;

pub use collections::{Addition, Collection};
pub use filter::{Filter, RuleUse};
pub use generated::{GeneratedWriter, Recipe};
pub use matches::{Match, Matches, Member};
pub use seen::Seen;
