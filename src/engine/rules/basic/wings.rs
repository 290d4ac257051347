//! XY-wing and XYZ-wing.

use crate::engine::board::{Board, Cells, Digits};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::Wing;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// XY-wing. A pivot {x,y} sees pincers {x,z} and {y,z}. Whichever digit the pivot
/// takes, one pincer becomes z, so z leaves every cell that sees both pincers.
pub fn xy_wing(board: &Board, sink: &mut Sink) -> Flow {
    wings(board, board.cells_with(2), sink)
}

/// XYZ-wing. As [`xy_wing`] with a pivot {x,y,z}. The pivot may be the z, so targets see it too.
pub fn xyz_wing(board: &Board, sink: &mut Sink) -> Flow {
    wings(board, board.cells_with(3), sink)
}

/// The wings whose pivot has `SIZE` candidates, on a board that had none before some cells `changed`.
#[apply(hot)]
pub fn wings_in<const SIZE: usize>(board: &Board, changed: Cells, sink: &mut Sink) -> Flow {
    // Past a few pincers, nearly every cell sees one.
    let near = match changed & board.cells_with(2) {
        pincers if pincers.len() <= 4 => changed | pincers.seen_by().0,
        _ => Cells::ALL,
    };
    wings(board, board.cells_with(SIZE) & near, sink)
}

#[apply(hot)]
fn wings(board: &Board, pivots: Cells, sink: &mut Sink) -> Flow {
    let pairs = board.cells_with(2);
    for pivot in pivots {
        let held = board.marks(pivot);
        let mut pincers = (pairs & pivot.peers() & holding_all_but_one(board, held)).iter();
        while let Some(first) = pincers.next() {
            for second in pincers.rest() {
                let digits = board.marks(first) | board.marks(second);
                let z = board.marks(first) & board.marks(second);
                if digits.len() != 3 || held | z != digits {
                    continue;
                }
                let cells = Cells::of(pivot).with(first).with(second);
                let holders = if held == digits { cells } else { cells.without(pivot) };
                let removals = board.select(z, holders.common_peers());
                if let Some(z) = z.first().filter(|_| !removals.is_empty()) {
                    let reason =
                        Reason::Wing(Wing { pivot, pincers: cells.without(pivot), digits, z });
                    sink(Finding::remove(removals, reason))?;
                }
            }
        }
    }
    Flow::Continue(())
}

/// The cells that hold all of two or three digits but one.
#[inline(always)]
fn holding_all_but_one(board: &Board, digits: Digits) -> Cells {
    let (mut all, mut all_but_one) = (Cells::ALL, Cells::EMPTY);
    for digit in digits {
        all_but_one = (all_but_one & board.places(digit)) | (all - board.places(digit));
        all &= board.places(digit);
    }
    all_but_one
}
