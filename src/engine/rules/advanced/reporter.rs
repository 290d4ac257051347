//! Reporting for the rules whose instances are too many to list.

use crate::engine::board::Candidates;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Passes an instance on unless an earlier one removes all that it does.
pub struct Reporter<'a, 'b> {
    sink: &'a mut Sink<'b>,
    effects: Vec<Candidates>,
}

impl<'a, 'b> Reporter<'a, 'b> {
    /// A reporter that has reported nothing.
    pub fn new(sink: &'a mut Sink<'b>) -> Self {
        Self { sink, effects: Vec::new() }
    }

    /// Reports an instance, if it is new.
    pub fn report(&mut self, removals: Candidates, reason: impl FnOnce() -> Reason) -> Flow {
        if removals.is_empty() || self.effects.iter().any(|&old| (removals - old).is_empty()) {
            return Flow::Continue(());
        }
        (self.sink)(Finding::remove(removals, reason()))?;
        self.effects.push(removals);
        Flow::Continue(())
    }
}
