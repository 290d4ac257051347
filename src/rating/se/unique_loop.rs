//! Unique rectangles and loops.
//!
//! If the cells of a loop held only the digits a and b, those could be swapped to give a second
//! solution. So in a puzzle with one solution, one of the loop's extra candidates is true.
//!
//! In a reason, `digits` are a and b, `cells` the loop, `special_cells` and `special_digits` the extras,
//! and `base` the house of types 3 and 4. Type 3 lists its subset's candidates as one branch of
//! assumptions: true ones for a naked subset, false ones for a hidden one.

use arrayvec::ArrayVec;
use multiversion::multiversion;

use super::shared_houses;
use crate::board::{Board, Candidates, Cell, Cells, Digit, Digits, House, Houses, Positions};
use crate::rating::Rating;
use crate::rules::basic::each_choice;
use crate::rules::{Cause, Finding, Flow, Node, Reason, Statement};

/// Reports the hints of all loops, the one to apply first.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn search(board: &Board, sink: &mut dyn FnMut(Finding, Rating) -> Flow) -> Flow {
    let mut hints = Vec::new();
    let bivalue = board.cells_with(2);
    for start in bivalue {
        let pair = board.marks(start);
        let holders = pair.iter().fold(Cells::ALL, |cells, digit| cells & board.places(digit));
        // A loop has a second cell in each house of the first.
        if start.positions().iter().all(|(house, _)| (holders & house.cells()).has_several()) {
            let mut walk = Walk { board, pair, start, holders, bivalue, hints: &mut hints };
            let path = Path {
                cells: Cells::of(start),
                houses: [start.houses(), Houses::EMPTY],
                tally: Digits::EMPTY,
            };
            walk.from(start, None, path);
        }
    }
    // In floating point a type 3 on six cells falls just short of 4.7 and of 4.9.
    hints.sort_by_key(|(finding, rating): &(Finding, Rating)| {
        let rounds_down = finding.reason.variant == 3
            && finding.reason.cells.len() == 6
            && matches!(rating.0, 47 | 49);
        (*rating, !rounds_down, finding.reason.variant)
    });
    hints.into_iter().try_for_each(|(finding, rating)| sink(finding, rating))
}

/// The depth-first search from one two-candidate cell.
struct Walk<'a> {
    board: &'a Board,
    pair: Digits,
    start: Cell,
    holders: Cells,
    bivalue: Cells,
    hints: &'a mut Vec<(Finding, Rating)>,
}

#[derive(Clone, Copy)]
struct Path {
    cells: Cells,
    /// The houses of the cells with the last cell's parity, and of the others.
    houses: [Houses; 2],
    /// The extra digits of every cell looked at, entered or not. That hides some valid loops, as it
    /// does in the reference.
    tally: Digits,
}

impl Walk<'_> {
    fn from(&mut self, cell: Cell, arrived_by: Option<House>, mut path: Path) {
        let [same, other] = path.houses;
        for (house, _) in
            cell.positions().into_iter().filter(|&(house, _)| Some(house) != arrived_by)
        {
            for next in (self.holders - path.cells.without(self.start)) & house.cells() {
                if next == self.start {
                    if same == other {
                        self.close(path.cells);
                    }
                    continue;
                }
                path.tally |= self.board.marks(next) - self.pair;
                let may_enter = self.bivalue.contains(next)
                    || !(path.cells - self.bivalue).has_several()
                    || !path.tally.has_several();
                // Two cells of one parity in a house can never be part of a loop.
                if may_enter && !other.intersects(next.houses()) {
                    let onward = Path {
                        cells: path.cells.with(next),
                        houses: [other | next.houses(), same],
                        ..path
                    };
                    self.from(next, Some(house), onward);
                }
            }
        }
    }

    fn close(&mut self, cells: Cells) {
        if self
            .hints
            .iter()
            .any(|(hint, _)| hint.reason.cells == cells && hint.reason.digits == self.pair)
        {
            return;
        }
        let extra_cells = cells - self.bivalue;
        let extras =
            extra_cells.iter().fold(Digits::EMPTY, |all, cell| all | self.board.marks(cell))
                - self.pair;
        let mut found = Loop {
            board: self.board,
            pair: self.pair,
            cells,
            extra_cells,
            extras,
            hints: self.hints,
        };
        found.find_hints();
    }
}

/// A closed loop.
struct Loop<'a> {
    board: &'a Board,
    pair: Digits,
    cells: Cells,
    extra_cells: Cells,
    extras: Digits,
    hints: &'a mut Vec<(Finding, Rating)>,
}

impl Loop<'_> {
    fn find_hints(&mut self) {
        let (board, count) = (self.board, self.extra_cells.len());
        if count == 1 {
            return self.add(1, 0, board.select(self.pair, self.extra_cells), Reason::default());
        }
        if self.extras.len() == 1 {
            self.add(
                2,
                0,
                board.select(self.extras, self.extra_cells.common_peers()),
                Reason::default(),
            );
        }
        if count != 2 {
            return;
        }
        let houses: ArrayVec<_, 3> = shared_houses(self.extra_cells).collect();
        for size in (self.extras.len()..=4)
            .filter(|_| self.extras.has_several())
            .collect::<ArrayVec<_, 3>>()
        {
            for &house in &houses {
                self.naked_subsets(house, size);
                self.hidden_subsets(house, size);
            }
        }
        // Type 4. One of the two cells is the locked digit, so the other digit would complete the swap.
        let locked_in =
            |digit: Digit| houses.iter().find(|&&house| board.spots(house, digit).len() == 2);
        if let Some((locked, &house)) =
            self.pair.iter().find_map(|digit| Some((digit, locked_in(digit)?)))
        {
            let reason = Reason { base: Houses::of(house), ..Reason::default() };
            self.add(4, 0, board.select(self.pair.without(locked), self.extra_cells), reason);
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
                self.add_subset(
                    size - 1,
                    removals,
                    house,
                    board.select(digits, cells),
                    |candidate| Statement { candidate, holds: true },
                );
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
                    self.add_subset(
                        size - 2,
                        removals,
                        house,
                        board.select(digits, cells),
                        |candidate| Statement { candidate, holds: false },
                    );
                }
                Flow::Continue(())
            },
        );
    }

    fn add_subset(
        &mut self,
        bonus: usize,
        removals: Candidates,
        house: House,
        subset: Candidates,
        state: fn(crate::board::Candidate) -> Statement,
    ) {
        if !removals.is_empty() {
            let node = |candidate| Node {
                statement: state(candidate),
                parents: Vec::new(),
                cause: Cause::Assumption,
            };
            let branches = vec![subset.iter().map(node).collect()];
            self.add(
                3,
                bonus,
                removals,
                Reason { base: Houses::of(house), branches, ..Reason::default() },
            );
        }
    }

    fn add(&mut self, variant: u8, bonus: usize, removals: Candidates, rest: Reason) {
        if removals.is_empty() {
            return;
        }
        let base = match self.cells.len() {
            4 => 45,
            6 => 46,
            8 => 47,
            _ => 50,
        };
        let (special_cells, special_digits) = (self.extra_cells, self.extras);
        let reason = Reason {
            digits: self.pair,
            cells: self.cells,
            special_cells,
            special_digits,
            variant,
            ..rest
        };
        self.hints.push((Finding::remove(removals, reason), Rating(base + bonus as u8)));
    }
}
