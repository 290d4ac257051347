//! Chains and nets that start from assumptions.

use crate::engine::board::{Cells, Digits, House, Houses};
use crate::engine::rules::{Pattern, Variant};

/// What is known of a chain or a net even when its links are not kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forcing {
    /// How it argues.
    pub form: Form,
    /// The digits that it is about.
    pub digits: Digits,
    /// The cells that it is about.
    pub cells: Cells,
    /// How many links it has, inner chains apart.
    pub length: u16,
}

/// How a chain or a net reaches its conclusion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An assumption leads to its opposite.
    Chain,
    /// A closed chain holds in either direction.
    Cycle,
    /// An assumption makes a candidate both true and false.
    Contradiction,
    /// A candidate leads to it whether it is true or false.
    Double,
    /// Each candidate of a cell leads to it.
    Cell,
    /// Each place of a digit in this house leads to it.
    Region(House),
}

impl Forcing {
    /// The projection.
    pub fn pattern(&self) -> Pattern {
        let (variant, base) = match self.form {
            Form::Chain => (None, Houses::EMPTY),
            Form::Cycle => (Some(Variant::Loop), Houses::EMPTY),
            Form::Contradiction => (Some(Variant::Contradiction), Houses::EMPTY),
            Form::Double => (Some(Variant::Double), Houses::EMPTY),
            Form::Cell => (Some(Variant::Cell), Houses::EMPTY),
            Form::Region(house) => (Some(Variant::Region), Houses::of(house)),
        };
        Pattern { base, variant, length: Some(self.length), ..Pattern::of(self.digits, self.cells) }
    }
}
