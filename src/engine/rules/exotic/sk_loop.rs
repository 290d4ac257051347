//! SK loop: a ring of eight pairs of cells with as many digits to share as it has cells.

use crate::engine::board::{Board, Candidates, Cell, Cells, Digit, Digits, House};
use crate::engine::rules::advanced::Reporter;
use crate::engine::rules::shapes::{SkLink, SkLoop};
use crate::engine::rules::{Flow, Reason, Sink};

/// A loop with more filled cells than this is one of the short chains that other rules name.
const MOST_FILLED: usize = 4;

/// Some of the eight pairs, or some of the eight links. Link `n` joins pair `n` to the next.
type Ring = u8;

/// For each set of pairs, the fewest links that touch them all.
static FEWEST_LINKS: [u8; 256] = {
    let mut fewest = [8; 256];
    let mut both = 0;
    while both < 256 * 256 {
        let (pairs, links) = (both / 256, (both % 256) as Ring);
        if touches(links, pairs as Ring) && links.count_ones() < fewest[pairs] as u32 {
            fewest[pairs] = links.count_ones() as u8;
        }
        both += 1;
    }
    fewest
};

const fn touches(links: Ring, pairs: Ring) -> bool {
    pairs & !(links | links.rotate_left(1)) == 0
}

/// The empty cells among the two that share a box and a line with a corner, and their candidates.
#[derive(Clone, Copy)]
struct Pair {
    cells: Cells,
    digits: Digits,
}

/// SK loop. Two rows and two columns cross in four boxes. In each box the row has two more cells, and so
/// has the column. These eight pairs form a ring, linked by a line and a box in turn. Give each link some
/// digits, so that every candidate of a pair belongs to one of its two links. A link's house has room
/// for each of them once. So if they number no more than the empty cells, each is used in the ring, and
/// leaves the rest of the house.
pub fn sk_loop(board: &Board, sink: &mut Sink) -> Flow {
    let pairs_at: [[Pair; 2]; 81] = std::array::from_fn(|index| {
        let corner = Cell::at(index);
        [corner.row_house(), corner.column_house()].map(|line| {
            let cells = (line.cells() & corner.block().cells() & board.empty()).without(corner);
            let digits = cells.iter().fold(Digits::EMPTY, |all, cell| all | board.marks(cell));
            Pair { cells, digits }
        })
    });
    let is_corner = |cell: &Cell| pairs_at[cell.index()].iter().all(|pair| !pair.cells.is_empty());
    let corners: Cells = Cell::all().filter(is_corner).collect();
    let mut reporter = Reporter::new(sink);
    for a in corners {
        let later = |line: House| {
            let beyond = (corners & line.cells()) - a.block().cells();
            beyond.iter().filter(move |&cell| cell > a)
        };
        for b in later(a.row_house()) {
            for d in later(a.column_house()) {
                let c = Cell::at(d.index() + b.index() - a.index());
                if corners.contains(c) {
                    let [[a0, a1], [b0, b1], [c0, c1], [d0, d1]] =
                        [a, b, c, d].map(|corner| pairs_at[corner.index()]);
                    let pairs = [a0, b0, b1, c1, c0, d0, d1, a1];
                    report(board, [a, b, c, d], &pairs, &mut reporter)?;
                }
            }
        }
    }
    Flow::Continue(())
}

/// Reports the loop of these pairs, if they make one. The corners run clockwise from the top left.
fn report(board: &Board, corners: [Cell; 4], pairs: &[Pair; 8], reporter: &mut Reporter) -> Flow {
    let cells = pairs.iter().fold(Cells::EMPTY, |cells, pair| cells | pair.cells);
    if cells.len() < 16 - MOST_FILLED {
        return Flow::Continue(());
    }
    let holders: [Ring; 9] = std::array::from_fn(|digit| {
        let bit = |pair: &Pair| Ring::from(pair.digits.contains(Digit::at(digit)));
        pairs.iter().rev().fold(0, |ring, pair| ring << 1 | bit(pair))
    });
    let fewest = |pairs: Ring| u32::from(FEWEST_LINKS[usize::from(pairs)]);
    if holders.into_iter().map(fewest).sum::<u32>() != cells.len() as u32 {
        return Flow::Continue(());
    }
    // A digit may have several ways to take its links, and each way has its own removals.
    let ways = holders.map(|pairs| {
        let is_way = |&links: &Ring| touches(links, pairs) && links.count_ones() == fewest(pairs);
        (0..=Ring::MAX).filter(is_way).collect::<Vec<_>>()
    });
    let [a, b, c, d] = corners;
    let lines = [a.row_house(), b.column_house(), c.row_house(), d.column_house()];
    let boxes = [b, c, d, a].map(Cell::block);
    for turn in 0..ways.iter().map(Vec::len).max().unwrap_or(0) {
        let links: [SkLink; 8] = std::array::from_fn(|link| {
            let takes = |digit: &Digit| {
                let ways = &ways[digit.index()];
                ways[turn % ways.len()] >> link & 1 == 1
            };
            let house = [lines, boxes][link % 2][link / 2];
            SkLink { pair: pairs[link].cells, house, digits: Digit::all().filter(takes).collect() }
        });
        let mut removals = Candidates::EMPTY;
        for link in &links {
            removals |= board.select(link.digits, link.house.cells() - cells);
        }
        reporter.report(removals, || Reason::SkLoop(Box::new(SkLoop { links })))?;
    }
    Flow::Continue(())
}
