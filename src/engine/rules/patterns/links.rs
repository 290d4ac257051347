//! Strong links: a digit with exactly two places in a house, one of which must hold it.

use arrayvec::ArrayVec;

use crate::engine::board::{Board, Cell, Cells, Digit, House, Houses};

/// The two places of a digit in a house.
#[derive(Clone, Copy)]
pub struct Link {
    /// The house.
    pub house: House,
    /// The places.
    pub ends: [Cell; 2],
    /// The houses of either end.
    pub touched: Houses,
}

impl Link {
    /// Both ends.
    #[inline(always)]
    pub fn cells(self) -> Cells {
        Cells::of(self.ends[0]).with(self.ends[1])
    }

    /// The ends in both orders.
    #[inline(always)]
    pub fn both_ways(self) -> [[Cell; 2]; 2] {
        [self.ends, [self.ends[1], self.ends[0]]]
    }
}

/// The strong links on `digit` in `houses`. Two cells that are linked both in a line and in a box
/// come once, for the line.
#[inline(always)]
pub fn strong_links(board: &Board, digit: Digit, houses: Houses) -> ArrayVec<Link, 27> {
    let mut linked = 0;
    for index in 0..27 {
        linked |= u32::from(board.spots(House::at(index), digit).len() == 2) << index;
    }
    let linked = Houses::from_bits(linked) & houses;
    let mut links = ArrayVec::new();
    for house in linked {
        let spots = board.spots(house, digit).bits();
        let [first, last] = [spots.trailing_zeros(), spots.ilog2()];
        let ends = [house.members()[first as usize], house.members()[last as usize]];
        let lines = (ends[0].houses() & ends[1].houses()) - Houses::BOXES;
        if lines.contains(house) || !lines.intersects(linked) {
            links.push(Link { house, ends, touched: ends[0].houses() | ends[1].houses() });
        }
    }
    links
}
