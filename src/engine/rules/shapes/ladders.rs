//! The strong links and large wings of the newer rating scales.

use crate::engine::board::{Cell, Cells, Digit, Digits, House, Houses};
use crate::engine::rules::{Pattern, Variant};

/// Strong links on one digit, each left at an end that shares a house with the next one's entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StrongLinks {
    /// The digit.
    pub digit: Digit,
    /// The links in order.
    pub links: Vec<StrongLink>,
    /// The house between each link and the next. A ring has one after its last link too.
    pub joints: Vec<House>,
}

/// The places of a digit in a house, split in two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StrongLink {
    /// The house.
    pub house: House,
    /// The end at which the chain enters, and the one at which it leaves.
    pub ends: [Cells; 2],
}

/// An almost locked set, and a cell with two of its digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LargeWing {
    /// The cells of the set.
    pub body: Cells,
    /// Their candidates.
    pub digits: Digits,
    /// The cell with two candidates.
    pub pin: Cell,
    /// Those of the two whose places in the body all see the pin.
    pub tied: Digits,
}

impl StrongLinks {
    /// Whether the last link meets the first.
    pub fn is_ring(&self) -> bool {
        self.joints.len() == self.links.len()
    }

    /// Each end in the order of the chain.
    pub fn ends(&self) -> impl Iterator<Item = Cells> {
        self.links.iter().flat_map(|link| link.ends)
    }

    /// The cells of the first end and the last.
    pub fn tips(&self) -> Cells {
        self.ends().take(1).chain(self.ends().last()).flatten().collect()
    }

    /// The projection. The tips of an open chain are special.
    pub fn pattern(&self) -> Pattern {
        let base: Houses = self.links.iter().map(|link| link.house).collect();
        Pattern {
            special_cells: if self.is_ring() { Cells::EMPTY } else { self.tips() },
            base,
            cover: self.joints.iter().copied().collect::<Houses>() - base,
            variant: self.is_ring().then_some(Variant::Loop),
            length: Some((self.links.len() + self.joints.len()) as u16),
            ..Pattern::of(Digits::of(self.digit), self.ends().flatten().collect())
        }
    }
}

impl LargeWing {
    /// The projection. The pin is special.
    pub fn pattern(&self) -> Pattern {
        let is_double = self.tied.has_several();
        Pattern {
            special_cells: Cells::of(self.pin),
            special_digits: self.tied,
            variant: Some(if is_double { Variant::DoublyLinked } else { Variant::SinglyLinked }),
            ..Pattern::of(self.digits, self.body.with(self.pin))
        }
    }
}
