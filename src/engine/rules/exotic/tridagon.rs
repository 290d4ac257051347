//! Tridagon: twelve cells in four boxes that three digits cannot fill.

use crate::engine::board::{Board, Cells, Digits, House};
use crate::engine::rules::shapes::Tridagon;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// The ways to take a cell from each row and column of the first box. The first three, which run down
/// to the right, are the even permutations from rows to columns.
const DIAGONALS: [u128; 6] =
    [0o004_002_001, 0o001_004_002, 0o002_001_004, 0o001_002_004, 0o002_004_001, 0o004_001_002];

/// Three cells of a box, on different rows and columns.
#[derive(Clone, Copy)]
struct Triple {
    cells: Cells,
    is_odd: bool,
}

/// Tridagon. Suppose that three digits fill a diagonal in each of four boxes at the corners of a
/// rectangle. Two boxes side by side differ in every row, so their digits come in the same cyclic order
/// from the top. Two above each other have the same order from the left. An odd diagonal is one whose
/// two orders are opposite, so round the four boxes there must be an even number of those. If there is
/// not, and only one of the cells has another candidate, that cell has none of the three digits.
pub fn tridagon(board: &Board, sink: &mut Sink) -> Flow {
    let sets = (0..=Digits::ALL.bits()).map(Digits::from_bits);
    for digits in sets.filter(|digits| digits.len() == 3) {
        let confined = board.empty() - board.select(Digits::ALL - digits, Cells::ALL).cells();
        if confined.len() >= 11 {
            with_digits(board, digits, confined, sink)?;
        }
    }
    Flow::Continue(())
}

/// Reports the tridagons of three digits, which are all that the `confined` cells have.
fn with_digits(board: &Board, digits: Digits, confined: Cells, sink: &mut Sink) -> Flow {
    let open = board.select(digits, Cells::ALL).cells();
    let triples = |block: usize| {
        let corner = House::block(block).members()[0].index();
        let all = DIAGONALS.into_iter().enumerate().map(move |(index, cells)| Triple {
            cells: Cells::from_bits(cells << corner),
            is_odd: index >= 3,
        });
        all.filter(|it| it.cells.is_subset(open) && !(it.cells - confined).has_several())
    };
    let two_of_three = [[0, 1], [0, 2], [1, 2]];
    for [top, bottom] in two_of_three {
        for [left, right] in two_of_three {
            let across = |band: usize| {
                triples(3 * band + left)
                    .flat_map(move |one| triples(3 * band + right).map(move |other| [one, other]))
            };
            for [a, b] in across(top) {
                for [c, d] in across(bottom) {
                    let (mut cells, mut odd) = (Cells::EMPTY, Cells::EMPTY);
                    for triple in [a, b, c, d] {
                        cells |= triple.cells;
                        odd |= if triple.is_odd { triple.cells } else { Cells::EMPTY };
                    }
                    if let (3 | 9, Some(guardian)) = (odd.len(), (cells - confined).only()) {
                        let reason = Reason::Tridagon(Tridagon { digits, cells, odd, guardian });
                        sink(Finding::remove(board.select(digits, Cells::of(guardian)), reason))?;
                    }
                }
            }
        }
    }
    Flow::Continue(())
}
