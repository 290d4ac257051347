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
    let (bivalue, trivalue) = (board.cells_with(2), board.cells_with(3));
    for start in bivalue {
        let pair = board.marks(start);
        let holders = pair.iter().fold(Cells::ALL, |cells, digit| cells & board.places(digit));
        let plain = (holders & bivalue).len();
        // With three extra cells or more, each holds the same one extra digit.
        let open = if plain == 1 { holders & trivalue } else { holders.without(start) };
        let houses = [start.houses(), Houses::EMPTY];
        let path =
            Path { last: start, cells: Cells::of(start), houses, open, tally: Digits::EMPTY };
        if path.can_close() {
            walk_on(&Walk { board, pair, start, holders, bivalue, plain }, path, None, &mut hints);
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

/// What stays the same throughout the depth-first search from one two-candidate cell.
struct Walk<'a> {
    board: &'a Board,
    pair: Digits,
    start: Cell,
    holders: Cells,
    bivalue: Cells,
    /// How many cells hold just the pair.
    plain: usize,
}

#[derive(Clone, Copy)]
struct Path {
    last: Cell,
    cells: Cells,
    /// The houses of the cells with the last cell's parity, and of the others.
    houses: [Houses; 2],
    /// The cells that could still join.
    open: Cells,
    /// The extra digits of every cell looked at, entered or not. That hides some valid loops, as it
    /// does in the reference.
    tally: Digits,
}

impl Path {
    /// A loop has two cells in each box, column and row that it touches.
    #[inline(always)]
    fn least_size(&self) -> usize {
        let count = |kind: Houses| ((self.houses[0] | self.houses[1]) & kind).len();
        2 * count(Houses::BOXES).max(count(Houses::COLUMNS)).max(count(Houses::ROWS))
    }

    /// Whether each house with one cell of the path has a cell that could be its second.
    #[inline(always)]
    fn can_close(&self) -> bool {
        let [same, other] = self.houses;
        ((same | other) - (same & other)).iter().all(|house| house.cells().intersects(self.open))
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn walk_on(
    walk: &Walk,
    mut path: Path,
    arrived_by: Option<House>,
    hints: &mut Vec<(Finding, Rating)>,
) {
    let [same, other] = path.houses;
    // Once every house has two cells or none, no cell can join.
    if same == other {
        let leads_home = |&(house, _): &(House, usize)| {
            Some(house) != arrived_by && house.cells().contains(walk.start)
        };
        if path.last.positions().iter().any(leads_home) {
            walk.close(path.cells, hints);
        }
        return;
    }
    for (house, _) in
        path.last.positions().into_iter().filter(|&(house, _)| Some(house) != arrived_by)
    {
        for next in (walk.holders - path.cells) & house.cells() {
            path.tally |= walk.board.marks(next) - walk.pair;
            // Two cells of one parity in a house can never be part of a loop.
            if !path.open.contains(next) || other.intersects(next.houses()) {
                continue;
            }
            let cells = path.cells.with(next);
            let mut onward =
                Path { last: next, cells, houses: [other | next.houses(), same], ..path };
            onward.open -= (same & next.houses()).cells();
            if path.tally.has_several() {
                let allowed = (path.cells - walk.bivalue).len().max(2);
                let extra = (cells - walk.bivalue).len();
                if extra > allowed || onward.least_size() > walk.plain + allowed {
                    continue;
                }
                if extra == allowed {
                    onward.open &= walk.bivalue;
                }
            }
            if onward.can_close() {
                walk_on(walk, onward, Some(house), hints);
            }
        }
    }
}

impl Walk<'_> {
    fn close(&self, cells: Cells, hints: &mut Vec<(Finding, Rating)>) {
        if hints
            .iter()
            .any(|(hint, _)| hint.reason.cells == cells && hint.reason.digits == self.pair)
        {
            return;
        }
        let extra_cells = cells - self.bivalue;
        let extras =
            extra_cells.iter().fold(Digits::EMPTY, |all, cell| all | self.board.marks(cell))
                - self.pair;
        Loop { board: self.board, pair: self.pair, cells, extra_cells, extras, hints }.find_hints();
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
