//! Groups of cells within a house, with the digits that they hold between them.

use crate::engine::board::{Board, Digits, House, Positions};

/// Some cells of a house and their candidates. The positions are the low half of one word and the
/// digits the high half, so that two groups join in one operation.
#[derive(Clone, Copy)]
pub struct Group(u32);

/// Room for every group of a house.
pub struct Groups([Group; 512]);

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

impl Groups {
    /// Empty room.
    #[inline(always)]
    pub fn new() -> Self {
        Self([Group(0); 512])
    }

    /// The groups of one or more empty cells at `positions` that pass a test.
    #[inline(always)]
    pub fn select(
        &mut self,
        board: &Board,
        house: House,
        positions: Positions,
        is_wanted: impl Fn(Group) -> bool,
    ) -> &[Group] {
        // Each cell doubles the list, which starts as the group of no cells.
        let mut count = 1;
        for position in positions {
            let marks = board.marks(house.members()[position]);
            if !marks.is_empty() {
                let cell = u32::from(marks.bits()) << 16 | 1 << position;
                let (without, with) = self.0.split_at_mut(count);
                with.iter_mut().zip(without).for_each(|(new, old)| *new = Group(old.0 | cell));
                count *= 2;
            }
        }
        let mut end = 1;
        for index in 1..count {
            let group = self.0[index];
            self.0[end] = group;
            end += usize::from(is_wanted(group));
        }
        &self.0[1..end]
    }
}
