//! Almost locked sets.

use wide::u16x16;

use super::groups::{Group, Groups};
use crate::engine::board::{Board, Cells, Digit, Digits, House, HouseKind, Positions};

/// Some cells of a house with one digit more than cells. Losing any digit locks the others in.
#[derive(Clone, Copy)]
pub struct Als {
    /// The house.
    pub house: House,
    group: Group,
    /// Its digits that have [`Als::watchers`]. No other can link it to anything.
    pub watched: Digits,
}

/// Visits each almost locked set once, house by house.
#[inline(always)]
pub fn each_als(board: &Board, mut visit: impl FnMut(Als)) {
    let mut groups = Groups::new();
    for house in House::all() {
        let (spots, locked) = (board.house_spots::<16>(house), locked_digits(board, house));
        let is_als = |group: Group| group.freedom() == 1;
        for &group in groups.select(board, house, Positions::ALL, is_als) {
            if is_home(house, group.positions()) {
                let outside = u16x16::new(spots) & u16x16::splat(!group.positions().bits());
                let elsewhere =
                    Digits::from_bits(!outside.simd_eq(u16x16::ZERO).to_bitmask() as u16 & 0x1ff);
                visit(Als { house, group, watched: group.digits() & (elsewhere | locked) });
            }
        }
    }
}

/// The digits whose places in a house all see one outside it.
#[inline(always)]
fn locked_digits(board: &Board, house: House) -> Digits {
    let mut locked = Digits::EMPTY;
    for digit in Digit::all() {
        let spots = board.spots(house, digit);
        if (1..=3).contains(&spots.len()) {
            let peers = |position: usize| house.members()[position].peers();
            let watchers = spots.iter().fold(board.places(digit), |cells, at| cells & peers(at));
            locked |= Digits::from_bits(u16::from(!watchers.is_empty()) << digit.index());
        }
    }
    locked
}

/// Whether cells count for this house. Those that a box and a line share count for the box.
#[inline(always)]
fn is_home(house: House, positions: Positions) -> bool {
    let within = |third| positions.is_subset(Positions::from_bits(third));
    house.kind() == HouseKind::Box || ![0o007, 0o070, 0o700].into_iter().any(within)
}

impl Als {
    /// The cells.
    #[inline(always)]
    pub fn cells(self) -> Cells {
        self.house.cells_at(self.group.positions())
    }

    /// The candidates of all the cells.
    #[inline(always)]
    pub fn digits(self) -> Digits {
        self.group.digits()
    }

    /// The positions of a digit in the set.
    #[inline(always)]
    pub fn spots(self, board: &Board, digit: Digit) -> Positions {
        board.spots(self.house, digit) & self.group.positions()
    }

    /// The candidates of `digit` that see all its places in the set.
    #[inline(always)]
    pub fn watchers(self, board: &Board, digit: Digit) -> Cells {
        let peers = |position: usize| self.house.members()[position].peers();
        self.spots(board, digit)
            .iter()
            .fold(board.places(digit), |cells, position| cells & peers(position))
    }
}
