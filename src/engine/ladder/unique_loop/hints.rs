//! The four types of hint that a unique loop can give.

use arrayvec::ArrayVec;

use crate::engine::board::{
    Board, Candidates, Cell, Cells, Digit, Digits, House, Houses, Positions,
};
use crate::engine::ladder::{Edition, Rating, shared_houses};
use crate::engine::rules::basic::each_choice;
use crate::engine::rules::shapes::{DeadlyLoop, Escape};
use crate::engine::rules::{Finding, Flow, Reason};

/// A closed loop.
pub struct Loop<'a> {
    /// The board that it is on.
    pub board: &'a Board,
    /// How thoroughly it is looked at.
    pub edition: Edition,
    /// The two digits that could be swapped.
    pub pair: Digits,
    /// All its cells.
    pub cells: Cells,
    /// Those with further candidates.
    pub extra_cells: Cells,
    /// The further digits.
    pub extras: Digits,
    /// Where its hints go.
    pub hints: &'a mut Vec<(Finding, Rating)>,
}

impl Loop<'_> {
    /// Adds the loop's hints, type by type.
    pub fn find_hints(&mut self) {
        let (board, count) = (self.board, self.extra_cells.len());
        if count == 1 {
            return self.add(0, board.select(self.pair, self.extra_cells), Escape::OneCell);
        }
        if self.extras.len() == 1 {
            self.add(
                0,
                board.select(self.extras, self.extra_cells.common_peers()),
                Escape::OneDigit,
            );
        }
        if count != 2 {
            return;
        }
        let houses: ArrayVec<_, 3> = shared_houses(self.extra_cells).collect();
        let extras = self.extras.len();
        let smallest_hidden =
            if self.edition == Edition::Mended && extras < 7 { 2 } else { extras };
        for size in (smallest_hidden..=4).filter(|_| extras > 1) {
            for &house in &houses {
                if size >= extras {
                    self.naked_subsets(house, size);
                }
                self.hidden_subsets(house, size);
            }
        }
        // Type 4. One of the two cells is the locked digit, so the other digit would complete the swap.
        let locked_in =
            |digit: Digit| houses.iter().find(|&&house| board.spots(house, digit).len() == 2);
        if let Some((locked, &house)) =
            self.pair.iter().find_map(|digit| Some((digit, locked_in(digit)?)))
        {
            let escape = Escape::Locked { digit: locked, house };
            self.add(0, board.select(self.pair.without(locked), self.extra_cells), escape);
        }
    }

    /// Type 3. The two extra cells act as one cell that holds the extras.
    fn naked_subsets(&mut self, house: House, size: usize) {
        let board = self.board;
        if !board.houses_with_more_than(2 * size - 1).contains(house) {
            return;
        }
        let in_both =
            self.extra_cells.iter().fold(self.extras, |common, cell| common & board.marks(cell));
        let marks = house.members().map(|cell| (board.marks(cell) | in_both).bits());
        let is_other =
            |cell: Cell| board.marks(cell).has_several() && !self.extra_cells.contains(cell);
        let others = (0..9).filter(|&position| is_other(house.members()[position])).collect();
        let _ = each_choice(&marks, others, size - 1, size, |positions, digits| {
            let (digits, cells) = (Digits::from_bits(digits), house.cells_at(positions));
            if digits.len() == size && self.extras.is_subset(digits) {
                let removals = board.select(digits, house.cells() - cells - self.extra_cells);
                let houses = Houses::of(house);
                self.add(size - 1, removals, Escape::NakedSubset { digits, cells, houses });
            }
            Flow::Continue(())
        });
    }

    /// Type 3. At most one of the two extra cells holds a or b, so they act as one place.
    fn hidden_subsets(&mut self, house: House, size: usize) {
        let board = self.board;
        if !board.houses_with_more_than(2 * size).contains(house) {
            return;
        }
        let twins: Positions = (0..9)
            .filter(|&position| self.extra_cells.contains(house.members()[position]))
            .collect();
        let of_pair =
            self.pair.iter().fold(Positions::EMPTY, |all, digit| all | board.spots(house, digit))
                - twins;
        let spots = board.house_spots(house).map(|spots| spots | of_pair.bits());
        let others = (Digits::ALL - self.pair - self.extras)
            .iter()
            .filter(|&digit| !board.spots(house, digit).is_empty());
        let _ = each_choice(
            &spots,
            others.map(Digit::index).collect(),
            size - 2,
            size - 1,
            |more, positions| {
                let (digits, cells) = (
                    self.pair | Digits::from_bits(more.bits()),
                    house.cells_at(of_pair | Positions::from_bits(positions)),
                );
                if cells.len() == size - 1 {
                    let removals = board.select(Digits::ALL - digits, cells);
                    self.add(size - 2, removals, Escape::HiddenSubset { digits, cells, house });
                }
                Flow::Continue(())
            },
        );
    }

    fn add(&mut self, bonus: usize, removals: Candidates, escape: Escape) {
        if removals.is_empty() {
            return;
        }
        let base = match self.cells.len() {
            4 => 45,
            6 => 46,
            8 => 47,
            _ => 50,
        };
        let Self { pair, cells, extra_cells: roof, extras, .. } = *self;
        let reason = Reason::DeadlyLoop(DeadlyLoop { pair, cells, roof, extras, escape });
        self.hints.push((Finding::remove(removals, reason), Rating(base + bonus as u8)));
    }
}
