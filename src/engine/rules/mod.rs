//! The catalogue of rules. A rule reads a board and reports inferences; it changes nothing.

pub mod basic;
mod catalogue;
mod chains;
mod inference;
mod patterns;
mod rule;
#[cfg(test)]
mod tests;

pub use inference::{
    Branch, Cause, Effect, Finding, Flow, Inference, Node, Reason, Sink, Statement, first_finding,
};
pub use rule::Rule;
