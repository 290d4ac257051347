//! The catalogue of rules. A rule reads a board and reports inferences; it changes nothing.
//!
//! A search gives its [`Reason`] in one of the [`shapes`]. Sentences and drawings match on the shape.
//! All else reads the [`Pattern`] that every shape projects to.

mod advanced;
pub mod basic;
mod catalogue;
mod chains;
mod changes;
mod exotic;
mod finding;
mod inference;
mod pattern;
mod patterns;
mod projection;
mod rule;
mod search;
pub mod shapes;
#[cfg(test)]
mod tests;

pub use changes::Changes;
pub use finding::{Finding, Flow, Sink};
pub use inference::{Branch, Cause, Effect, Inference, Node, Reason, Statement};
pub use pattern::{CellRole, HouseRole, Pattern, Variant};
pub use rule::Rule;
pub use search::Search;
