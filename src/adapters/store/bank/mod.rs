//! Selecting stored puzzles, and keeping collections of them.

mod collections;
mod filter;
mod generated;
mod matches;
mod records;
mod seen;
mod stock;

pub use collections::{Collection, Membership};
pub use filter::Filter;
pub use generated::{Generated, GeneratedWriter, Recipe};
pub use matches::{Match, Matches, Member};
pub use seen::Seen;
pub use stock::Stocked;
