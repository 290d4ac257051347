//! Wings of four to seven cells.
//!
//! A body of `N` cells in one house holds `N + 1` digits, so it takes all of them but one. A pin holds
//! only x and z, and x is tied: the pin sees every x of the body. Either the pin is z, or it is x and
//! the body takes z. If z is tied too, the pin and the body take all `N + 1` digits between them.

use std::cmp::Reverse;

use super::patterns::Changes;
use super::{RatedSink, Rating};
use crate::engine::board::{Board, Candidates, Cell, Cells, Digits, House, Positions};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::basic::each_choice;
use crate::engine::rules::shapes::LargeWing;
use crate::engine::rules::{Finding, Flow, Reason};

/// The lowest hint is applied. The fields count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Order {
    rating: Rating,
    removed: Reverse<usize>,
    is_single: bool,
    largest_cell: Reverse<usize>,
    candidates_as_text: Reverse<usize>,
    /// Reversed bits order sets by their first cell, then their second, and so on.
    body: Reverse<u128>,
    pin: Cell,
}

/// Reports the wings whose body has `N` cells, the one to apply first.
#[apply(hot)]
pub fn search<const N: usize>(board: &Board, changes: Changes, sink: &mut RatedSink) -> Flow {
    let (bivalue, mut found) = (board.cells_with(2), Vec::new());
    for house in board.houses_with_more_than(N - 1) {
        let is_changed = house.cells().intersects(changes.cells);
        let pins = if is_changed { bivalue } else { bivalue & changes.cells };
        each_body::<N>(board, house, pins, &mut found);
    }
    // A body in both a box and a line is met twice.
    found.sort_by_key(|(order, _)| *order);
    found.dedup_by_key(|(order, _)| *order);
    found.into_iter().try_for_each(|(order, finding)| sink(finding, order.rating))
}

#[inline(always)]
fn each_body<const N: usize>(
    board: &Board,
    house: House,
    pins: Cells,
    found: &mut Vec<(Order, Finding)>,
) {
    let marks = house.members().map(|cell| board.marks(cell).bits());
    let missing = Digits::from_bits(marks.iter().fold(0, |all, marks| all | marks));
    let pins = within(board, pins, Digits::ALL - missing);
    if pins.is_empty() {
        return;
    }
    let eligible = (0..9).map(|position| u16::from(marks[position].count_ones() > 1) << position);
    let _ = each_choice(
        &marks,
        Positions::from_bits(eligible.sum()),
        N,
        N + 1,
        #[inline(always)]
        |positions, digits| {
            let digits = Digits::from_bits(digits);
            if digits.len() == N + 1 {
                let body = house.cells_at(positions);
                try_pins(board, body, digits, within(board, pins - body, missing - digits), found);
            }
            Flow::Continue(())
        },
    );
}

/// Those of `cells` that hold none of the `foreign` digits.
#[inline(always)]
fn within(board: &Board, cells: Cells, foreign: Digits) -> Cells {
    foreign.iter().fold(cells, |cells, digit| cells - board.places(digit))
}

#[inline(always)]
fn try_pins(
    board: &Board,
    body: Cells,
    digits: Digits,
    pins: Cells,
    found: &mut Vec<(Order, Finding)>,
) {
    for pin in pins {
        let (held, unseen) = (board.marks(pin), body - pin.peers());
        let tied: Digits =
            held.iter().filter(|&digit| !board.places(digit).intersects(unseen)).collect();
        if tied.is_empty() {
            continue;
        }
        let losing = if tied == held { digits } else { held - tied };
        let targets = |digit| {
            let places = board.places(digit);
            places & (places & body.with(pin)).common_peers()
        };
        if losing.iter().any(|digit| !targets(digit).is_empty()) {
            let mut removals = Candidates::EMPTY;
            losing.iter().for_each(|digit| removals[digit] = targets(digit));
            found.push(hint(board, LargeWing { body, digits, pin, tied }, removals));
        }
    }
}

fn hint(board: &Board, mut wing: LargeWing, removals: Candidates) -> (Order, Finding) {
    // Where only one of the pin's digits is removed, it is enough that the other is tied.
    let removed: Digits = removals.iter().map(|target| target.digit).collect();
    if !removed.has_several() {
        wing.tied -= removed;
    }
    let sizes = || wing.body.iter().map(|cell| board.marks(cell).len());
    let (largest, total) = (sizes().max().unwrap_or(0), sizes().sum::<usize>());
    let tenths = match (wing.body.len(), largest) {
        (3, 3) => 56,
        (3, _) => 55,
        (4, 3) => 64,
        (4, 5) => 62,
        (4, _) => 63,
        (5, _) => 66,
        _ => 75,
    };
    let order = Order {
        rating: Rating(tenths),
        removed: Reverse(removals.iter().count()),
        is_single: !wing.tied.has_several(),
        largest_cell: Reverse(largest),
        // The reference compares the totals as text, in which 6 to 9 are above all others.
        candidates_as_text: Reverse(if total < 10 { 10 * total } else { total }),
        body: Reverse(wing.body.bits().reverse_bits()),
        pin: wing.pin,
    };
    (order, Finding::remove(removals, Reason::LargeWing(wing)))
}
