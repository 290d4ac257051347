//! BUG+1: one candidate away from a bivalue universal grave.

use crate::engine::board::{Board, Candidate, Digit, Digits, House};
use crate::engine::rules::shapes::{Escape, Grave};
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// BUG+1. Suppose that, but for one extra candidate, every empty
/// cell has two candidates and every digit has two places in each house that lacks it. A solution
/// without the extra would give a second, with each cell's other candidate. So the extra is true.
pub fn bug(board: &Board, sink: &mut Sink) -> Flow {
    let roof = board.empty() - board.cells_with(2);
    let Some(cell) = roof.only().filter(|&cell| board.marks(cell).len() == 3) else {
        return Flow::Continue(());
    };
    let held = board.marks(cell);
    let Some(extra) =
        held.iter().find(|&digit| is_grave_without(board, Candidate::new(cell, digit)))
    else {
        return Flow::Continue(());
    };
    let extras = Digits::of(extra);
    let reason = Reason::Grave(Grave { roof, extras, escape: Escape::OneCell });
    sink(Finding::remove(board.select(held - extras, roof), reason))
}

fn is_grave_without(board: &Board, extra: Candidate) -> bool {
    House::all().all(|house| {
        Digit::all().all(|digit| {
            let has_extra = digit == extra.digit && house.cells().contains(extra.cell);
            let count = board.spots(house, digit).len();
            if has_extra { count == 3 } else { count == 0 || count == 2 }
        })
    })
}
