//! The shapes of the three patterns of the hardest puzzles.

use crate::engine::board::{Cell, Cells, Digit, Digits, House, Houses};
use crate::engine::rules::Pattern;

/// A ring of eight pairs of cells, whose links have as many digits as the pairs have empty cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SkLoop {
    /// The links in order: a line, a box, a line and so on.
    pub links: [SkLink; 8],
}

/// A pair of an SK loop, and what links it to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SkLink {
    /// The pair's empty cells.
    pub pair: Cells,
    /// The house that it shares with the next.
    pub house: House,
    /// The digits that the two pairs use up in that house.
    pub digits: Digits,
}

/// Two base cells whose digits must stand again in two targets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exocet {
    /// The base cells.
    pub base: Cells,
    /// The targets.
    pub targets: Cells,
    /// The three lines that cross their band or stack.
    pub cross: Houses,
    /// The cells of those lines that have a base digit as a candidate.
    pub places: Cells,
    /// Each base digit, with the houses that hold it in the cross lines outside the band or stack.
    pub covers: Vec<(Digit, Houses)>,
}

/// A diagonal in each of four boxes, which three digits cannot fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tridagon {
    /// The three digits.
    pub digits: Digits,
    /// The twelve cells.
    pub cells: Cells,
    /// Those on the one or three diagonals that run down to the left.
    pub odd: Cells,
    /// The only one with another candidate.
    pub guardian: Cell,
}

impl SkLoop {
    /// The projection. The links' houses are the cover.
    pub fn pattern(&self) -> Pattern {
        let mut pattern = Pattern::default();
        for link in &self.links {
            pattern.digits |= link.digits;
            pattern.cells |= link.pair;
            pattern.cover.insert(link.house);
        }
        pattern
    }
}

impl Exocet {
    /// The base digits.
    pub fn digits(&self) -> Digits {
        self.covers.iter().map(|&(digit, _)| digit).collect()
    }

    /// The cells of the band or the stack.
    pub fn chute(&self) -> Cells {
        let own = (self.base | self.targets).iter();
        own.map(Cell::block).collect::<Houses>().cells()
    }

    /// The projection. The base cells and the targets are special, and the cross lines are the base.
    pub fn pattern(&self) -> Pattern {
        let cover = self.covers.iter().fold(Houses::EMPTY, |all, &(_, cover)| all | cover);
        Pattern {
            special_cells: self.base | self.targets,
            base: self.cross.iter().filter(|line| line.cells().intersects(self.places)).collect(),
            cover: cover - self.cross,
            ..Pattern::of(self.digits(), self.base | self.places)
        }
    }
}

impl Tridagon {
    /// The projection. The guardian is special.
    pub fn pattern(&self) -> Pattern {
        Pattern { special_cells: Cells::of(self.guardian), ..Pattern::of(self.digits, self.cells) }
    }
}
