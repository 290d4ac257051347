//! The shapes of the set `advanced`, chains and rectangles apart.

use super::patterns::Cluster;
use crate::engine::board::{Candidates, Cell, Cells, Digit, Digits, Houses};
use crate::engine::rules::{Pattern, Variant};

/// Four cells with four digits, of which at most one can stand twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BentQuad {
    /// The cell that sees the others.
    pub hinge: Cell,
    /// The other three.
    pub wings: Cells,
    /// The four digits.
    pub digits: Digits,
    /// The digit whose places do not all see each other.
    pub z: Option<Digit>,
}

/// Two clusters of one digit. The first color of the first sees the first color of the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClusterPair {
    /// The clusters.
    pub clusters: [Cluster; 2],
    /// A trap, or a wrap if that color sees the second color too.
    pub verdict: Verdict,
}

/// What colors show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// One of two colors is true, and some candidates are false either way.
    Trap,
    /// One color is false.
    Wrap,
}

/// The two ways to fill a cluster of strong links on any digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Medusa {
    /// The candidates that are true either way. In a wrap, the second color is the false one.
    pub colors: [Candidates; 2],
    /// The houses of the links that are not within a cell.
    pub houses: Houses,
    /// What they show.
    pub verdict: Verdict,
    /// The cell that the false color would empty, unless that color clashes with itself.
    pub emptied: Option<Cell>,
}

/// A cell, each of whose candidates would lock an almost locked set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blossom {
    /// The cell.
    pub stem: Cell,
    /// Each of its candidates, with the set that loses that digit.
    pub petals: Vec<(Digit, Cells)>,
    /// The candidates of all the sets.
    pub digits: Digits,
}

/// The ways to put a digit once in each house that lacks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layouts {
    /// The digit.
    pub digit: Digit,
    /// The places that some layout uses.
    pub used: Cells,
    /// The other places.
    pub unused: Cells,
    /// How many layouts there are.
    pub count: u32,
}

impl Verdict {
    fn variant(self) -> Variant {
        match self {
            Self::Trap => Variant::Trap,
            Self::Wrap => Variant::Wrap,
        }
    }
}

impl BentQuad {
    /// The projection. The hinge is special.
    pub fn pattern(&self) -> Pattern {
        Pattern {
            special_cells: Cells::of(self.hinge),
            special_digits: self.z.into_iter().collect(),
            variant: self.z.is_none().then_some(Variant::Loop),
            ..Pattern::of(self.digits, self.wings.with(self.hinge))
        }
    }
}

impl ClusterPair {
    /// The projection. The second color of each cluster is special.
    pub fn pattern(&self) -> Pattern {
        let [one, other] = self.clusters.map(|cluster| cluster.pattern(self.verdict.variant()));
        Pattern {
            cells: one.cells | other.cells,
            special_cells: one.special_cells | other.special_cells,
            base: one.base | other.base,
            ..one
        }
    }
}

impl Medusa {
    /// The projection. The cells of the second color are special.
    pub fn pattern(&self) -> Pattern {
        let [first, second] = &self.colors;
        let cells = first.cells() | second.cells() | self.emptied.into_iter().collect();
        Pattern {
            special_cells: second.cells(),
            base: self.houses,
            variant: Some(self.verdict.variant()),
            ..Pattern::of(first.digits() | second.digits(), cells)
        }
    }
}

impl Blossom {
    /// The projection. The stem is special.
    pub fn pattern(&self) -> Pattern {
        let cells: Cells = self.petals.iter().flat_map(|&(_, petal)| petal).collect();
        let special_cells = Cells::of(self.stem);
        Pattern { special_cells, ..Pattern::of(self.digits, cells | special_cells) }
    }
}

impl Layouts {
    /// The projection. The unused places are special, and the houses that lack the digit its base.
    pub fn pattern(&self) -> Pattern {
        let cells = self.used | self.unused;
        Pattern {
            special_cells: self.unused,
            base: cells.iter().fold(Houses::EMPTY, |houses, cell| houses | cell.houses()),
            ..Pattern::of(Digits::of(self.digit), cells)
        }
    }
}
