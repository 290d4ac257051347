//! Naked and hidden subsets: as many digits as cells, within one house.

use super::choose::each_locked;
use super::screen;
use crate::engine::board::{Board, Digits, Houses, Positions};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::Subset;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Naked subset. If `N` cells of a house hold only `N` digits between them, they use those
/// digits up, so the house's other cells cannot have them. Cells in both a box and a line act on both.
pub fn naked<const N: usize>(board: &Board, sink: &mut Sink) -> Flow {
    naked_in::<N>(board, Houses::ALL, &mut |finding| {
        let Reason::NakedSubset(subset) = finding.reason else { return sink(finding) };
        let targets = |houses: Houses| board.select(subset.digits, houses.cells() - subset.cells);
        let shared = subset.cells.common_houses().iter();
        let houses: Houses =
            shared.filter(|&house| !targets(Houses::of(house)).is_empty()).collect();
        // It is met in each of those houses, and reported from the first.
        if houses.first() != subset.houses.first() {
            return Flow::Continue(());
        }
        sink(Finding::remove(targets(houses), Reason::NakedSubset(Subset { houses, ..subset })))
    })
}

/// Hidden subset. If `N` digits have only `N` places between them in a house, they fill
/// those cells, so no other digit can go there.
pub fn hidden<const N: usize>(board: &Board, sink: &mut Sink) -> Flow {
    hidden_in::<N>(board, Houses::ALL, sink)
}

/// [`naked`], in some houses only, and acting on one house at a time as Sudoku Explainer does.
#[apply(hot)]
pub fn naked_in<const N: usize>(board: &Board, houses: Houses, sink: &mut Sink) -> Flow {
    for house in screen::naked::<N>(board, houses) {
        let mut marks = [0; 9];
        for (marks, &cell) in marks.iter_mut().zip(house.members()) {
            *marks = board.marks(cell).bits();
        }
        each_locked(&marks, N, |positions, digits| {
            let digits = Digits::from_bits(digits);
            if digits.iter().all(|digit| board.spots(house, digit).is_subset(positions)) {
                return Flow::Continue(());
            }
            let cells = house.cells_at(positions);
            let reason = Reason::NakedSubset(Subset { digits, cells, houses: Houses::of(house) });
            sink(Finding::remove(board.select(digits, house.cells() - cells), reason))
        })?;
    }
    Flow::Continue(())
}

/// [`hidden`], in some houses only.
#[apply(hot)]
pub fn hidden_in<const N: usize>(board: &Board, houses: Houses, sink: &mut Sink) -> Flow {
    for house in screen::hidden::<N>(board, houses) {
        let spots = board.house_spots(house);
        each_locked(&spots, N, |digits, positions| {
            let (digits, positions) =
                (Digits::from_bits(digits.bits()), Positions::from_bits(positions));
            if positions
                .iter()
                .all(|position| board.marks(house.members()[position]).is_subset(digits))
            {
                return Flow::Continue(());
            }
            let cells = house.cells_at(positions);
            let reason = Reason::HiddenSubset(Subset { digits, cells, houses: Houses::of(house) });
            sink(Finding::remove(board.select(Digits::ALL - digits, cells), reason))
        })?;
    }
    Flow::Continue(())
}
