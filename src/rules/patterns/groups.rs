//! Groups of cells within a house, with the digits that they hold between them.

use arrayvec::ArrayVec;

use crate::board::{Board, Digits, House, Positions};

/// Some cells of a house and their candidates. The positions are the low half of one word and the
/// digits the high half, so that two groups join in one operation.
#[derive(Clone, Copy, Default)]
pub struct Group(u32);

/// Room for every group of a house.
pub type Groups = ArrayVec<Group, 512>;

impl Group {
    /// Where the cells are.
    #[inline(always)]
    pub fn positions(self) -> Positions {
        Positions::from_bits(self.0 as u16)
    }

    /// Every candidate of any of the cells.
    #[inline(always)]
    pub fn digits(self) -> Digits {
        Digits::from_bits((self.0 >> 16) as u16)
    }

    /// How many more digits than cells there are: 0 for a locked set, 1 for an almost locked one.
    #[inline(always)]
    pub fn freedom(self) -> isize {
        self.digits().len() as isize - self.positions().len() as isize
    }
}

/// Fills `groups` with every group of the empty cells at `positions`, and returns those that have a
/// cell.
#[inline(always)]
pub fn groups_of<'a>(
    board: &Board,
    house: House,
    positions: Positions,
    groups: &'a mut Groups,
) -> &'a [Group] {
    groups.clear();
    groups.push(Group::default());
    for position in positions {
        let marks = board.marks(house.members()[position]);
        if !marks.is_empty() {
            let (cell, count) = (u32::from(marks.bits()) << 16 | 1 << position, groups.len());
            for index in 0..count {
                groups.push(Group(groups[index].0 | cell));
            }
        }
    }
    &groups[1..]
}
