//! What a search reports, and how it hands that over.

use std::ops::ControlFlow;

use super::{Effect, Inference, Reason, Rule};
use crate::engine::board::{Candidate, Candidates};

/// An inference as a search reports it. The catalogue adds the rule's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What changes.
    pub effect: Effect,
    /// Why.
    pub reason: Reason,
}

/// Whether a search goes on.
pub type Flow = ControlFlow<()>;

/// Takes each finding of a search, and breaks to end the search.
pub type Sink<'a> = dyn FnMut(Finding) -> Flow + 'a;

impl Finding {
    /// Places a digit.
    #[inline(always)]
    pub fn place(candidate: Candidate, reason: Reason) -> Self {
        Self { effect: Effect::Place(candidate), reason }
    }

    /// Removes candidates, of which there must be at least one.
    #[inline(always)]
    pub fn remove(candidates: Candidates, reason: Reason) -> Self {
        debug_assert!(!candidates.is_empty());
        Self { effect: Effect::Remove(candidates), reason }
    }

    /// Credits the finding to a rule.
    #[inline(always)]
    pub fn by(self, rule: Rule) -> Inference {
        Inference { rule, effect: self.effect, reason: self.reason }
    }
}
