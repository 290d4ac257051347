//! Death blossom: a cell, and an almost locked set for each of its candidates.

use super::reporter::Reporter;
use crate::engine::board::{Board, Candidate, Candidates, Cell, Cells, Digit, Digits};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::patterns::each_als;
use crate::engine::rules::shapes::Blossom;
use crate::engine::rules::{Flow, Reason, Sink};

/// An almost locked set.
struct Petal {
    cells: Cells,
    digits: Digits,
    /// The candidates that see all the set's places for their digit.
    watchers: Candidates,
}

/// Death blossom. Each candidate of a stem cell sees all the places of its digit in some almost locked
/// set, a petal. Whichever is true, that petal is locked. So a digit that is in every petal and not in
/// the stem leaves each cell that sees all its places in them. Petals may overlap.
#[apply(hot)]
pub fn death_blossom(board: &Board, sink: &mut Sink) -> Flow {
    let mut petals = Vec::with_capacity(256);
    // By cell and digit, the watchers of the sets that the candidate would lock.
    let mut reach = vec![[Candidates::EMPTY; 9]; 81];
    each_als(
        board,
        #[inline(always)]
        |set| {
            if !set.watched.has_several() {
                return;
            }
            let mut watchers = Candidates::EMPTY;
            for digit in set.watched {
                watchers[digit] = set.watchers(board, digit);
            }
            for digit in set.watched {
                for cell in watchers[digit] {
                    reach[cell.index()][digit.index()] |= watchers;
                }
            }
            petals.push(Petal { cells: set.cells(), digits: set.digits(), watchers });
        },
    );
    let mut reporter = Reporter::new(sink);
    for stem in board.empty() - board.cells_with(1) {
        let mut targets = board.select(Digits::ALL - board.marks(stem), Cells::ALL);
        for digit in board.marks(stem) {
            targets = targets & reach[stem.index()][digit.index()];
        }
        for target in targets.iter() {
            report(board, &petals, stem, target, &mut reporter)?;
        }
    }
    Flow::Continue(())
}

/// Reports the blossom with the smallest petals that removes `target`.
fn report(
    board: &Board,
    petals: &[Petal],
    stem: Cell,
    target: Candidate,
    reporter: &mut Reporter,
) -> Flow {
    let smallest = |digit: Digit| {
        let fits = |petal: &&Petal| {
            petal.watchers[digit].contains(stem) && petal.watchers.contains(target)
        };
        Some((digit, petals.iter().filter(fits).min_by_key(|petal| petal.cells.len())?))
    };
    let mut shape = Blossom { stem, petals: Vec::new(), digits: Digits::EMPTY };
    let mut removals = board.select(Digits::ALL - board.marks(stem), Cells::ALL);
    for (digit, petal) in board.marks(stem).iter().filter_map(smallest) {
        shape.petals.push((digit, petal.cells));
        shape.digits |= petal.digits;
        removals = removals & petal.watchers;
    }
    reporter.report(removals, || Reason::Blossom(shape))
}
