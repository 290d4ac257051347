//! The direct forms of pointing and hidden subsets. Each places the single that its pattern would
//! leave, and removes nothing.

use super::patterns::Changes;
use crate::engine::board::{Board, Candidate, Digit, Digits, House, Houses, Positions};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::basic::{each_locked, intersections, screen};
use crate::engine::rules::shapes::Subset;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Direct pointing. A box points along a line, which leaves the digit one place in
/// another box.
pub fn pointing(board: &Board, _: Changes, sink: &mut Sink) -> Flow {
    intersections::each_pointing(board, |lock| {
        let line = lock.cover.cells();
        // The pointing box has no place off the line, so it need not be left out.
        for position in [0, 3, 6] {
            let places = board.places(lock.digit) & lock.cover.members()[position].block().cells();
            if let Some(cell) = (places - line).only().filter(|_| places.has_several()) {
                let reason = Reason::DirectIntersection(lock.shape(board));
                sink(Finding::place(Candidate::new(cell, lock.digit), reason))?;
            }
        }
        Flow::Continue(())
    })
}

/// Direct hidden subset. `N` digits fill `N` cells of a house, which leaves another digit one
/// place there.
#[apply(hot)]
pub fn hidden_subset<const N: usize>(board: &Board, changes: Changes, sink: &mut Sink) -> Flow {
    // In a house with only one more empty cell, that cell is a naked single.
    let least = if board.cells_with(1).is_empty() { N + 1 } else { N };
    for house in screen::hidden::<N>(board, changes.houses() & board.houses_with_more_than(least)) {
        each_locked(&board.house_spots(house), N, |digits, positions| {
            let (digits, positions) =
                (Digits::from_bits(digits.bits()), Positions::from_bits(positions));
            let Some(single) = (Digits::ALL - digits)
                .iter()
                .find_map(|digit| left_over(board, house, digit, positions))
            else {
                return Flow::Continue(());
            };
            let (cells, houses) = (house.cells_at(positions), Houses::of(house));
            let reason = Reason::DirectSubset(Subset { digits, cells, houses });
            sink(Finding::place(single, reason))
        })?;
    }
    Flow::Continue(())
}

#[inline(always)]
fn left_over(board: &Board, house: House, digit: Digit, taken: Positions) -> Option<Candidate> {
    let spots = board.spots(house, digit);
    let position = (spots - taken).only().filter(|_| spots.has_several())?;
    Some(Candidate::new(house.members()[position], digit))
}
