//! What a rule finds: an effect on the board, and the reason for it.

use std::ops::ControlFlow;

use super::Rule;
use crate::engine::board::{
    Board, Candidate, Candidates, Cell, Cells, Digit, Digits, House, Houses,
};

/// One use of a rule: what it changes and why. Finding it changes nothing; [`crate::apply`] does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inference {
    pub(crate) rule: Rule,
    pub(crate) effect: Effect,
    pub(crate) reason: Reason,
}

/// What an inference changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Fill a cell. The digit's removal from the cell's peers is implied.
    Place(Candidate),
    /// Remove one or more candidates.
    Remove(Candidates),
}

/// The pattern behind an inference. Each rule's doc comment says how it uses the fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reason {
    /// The digits that the pattern is about.
    pub digits: Digits,
    /// The cells that make up the pattern.
    pub cells: Cells,
    /// The houses that the pattern lies in.
    pub base: Houses,
    /// The houses that it acts on, where those differ.
    pub cover: Houses,
    /// Cells with a part of their own: a pivot, fins, the extra cells of a rectangle.
    pub special_cells: Cells,
    /// Digits with a part of their own: the one a wing removes, the extras of a rectangle.
    pub special_digits: Digits,
    /// The numbered type of a rule that has several, or 0.
    pub variant: u8,
    /// For a chain, what follows from each assumption. Empty for other rules.
    pub branches: Vec<Branch>,
}

/// What follows from one assumption. The assumption comes first, and each node after its parents.
pub type Branch = Vec<Node>;

/// A claim that a candidate is true or false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Statement {
    /// The candidate.
    pub candidate: Candidate,
    /// Whether it is claimed to be true.
    pub holds: bool,
}

/// A statement in a chain, and why it follows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// What follows.
    pub statement: Statement,
    /// The earlier nodes of the branch that it follows from.
    pub parents: Vec<usize>,
    /// How it follows.
    pub cause: Cause,
}

/// How a [`Node`] follows from its parents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It is assumed.
    Assumption,
    /// The cell holds exactly one digit.
    Cell,
    /// The house holds the digit exactly once.
    House(House),
    /// A rule applies once the parents' candidates are gone.
    Rule(Box<Inference>),
}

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

/// The first finding of a search.
#[inline(always)]
pub fn first_finding(search: impl FnOnce(&mut Sink) -> Flow) -> Option<Finding> {
    let mut first = None;
    let _ = search(&mut |finding| {
        first = Some(finding);
        Flow::Break(())
    });
    first
}

impl Effect {
    /// Makes the change. Candidates that are already gone are passed over.
    #[inline(always)]
    pub fn apply(&self, board: &mut Board) {
        match self {
            Self::Place(candidate) if board.has(*candidate) => board.place(*candidate),
            Self::Place(_) => {}
            Self::Remove(candidates) => board.remove_all(candidates),
        }
    }
}

impl Inference {
    /// The rule that found it.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The digit that it places, if any.
    pub fn placement(&self) -> Option<Candidate> {
        match self.effect {
            Effect::Place(candidate) => Some(candidate),
            Effect::Remove(_) => None,
        }
    }

    /// The candidates that its own logic removes, by cell and then by digit.
    pub fn removals(&self) -> impl Iterator<Item = Candidate> + '_ {
        match &self.effect {
            Effect::Place(_) => Candidates::EMPTY.iter(),
            Effect::Remove(candidates) => candidates.iter(),
        }
    }

    /// The digits of its pattern.
    pub fn digits(&self) -> impl Iterator<Item = Digit> + use<> {
        (self.reason.digits | self.reason.special_digits).iter()
    }

    /// The houses of its pattern.
    pub fn houses(&self) -> impl Iterator<Item = House> + use<> {
        (self.reason.base | self.reason.cover).iter()
    }

    /// The cells of its pattern, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (self.reason.cells | self.reason.special_cells).iter()
    }
}
