//! Junior exocet: two cells of a band that must repeat the digits of two others.

use crate::engine::board::{Board, Cell, Cells, Digit, Digits, House, Houses};
use crate::engine::rules::shapes::Exocet;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// A band, or a stack read as one: three lines, and the nine that cross them.
#[derive(Clone, Copy)]
struct Chute {
    lines: [House; 3],
    /// The parallel lines outside it.
    others: Houses,
    crossing: fn(usize) -> House,
}

/// Junior exocet. Two base cells lie in one line of a box. Three cross lines leave their band: one
/// through the third cell of that line and box, and one through a target in each other box. A base
/// digit stands in all three. If two houses cover it outside the band, it stands inside in one of them.
/// There a digit that is true in the base has only the targets, provided that it cannot be in their
/// companions, the cells that see neither base cell. So the targets hold the two digits of the base.
pub fn junior_exocet(board: &Board, sink: &mut Sink) -> Flow {
    let kinds: [fn(usize) -> House; 2] = [House::row, House::column];
    for [line, crossing] in [kinds, [kinds[1], kinds[0]]] {
        let all: Houses = (0..9).map(line).collect();
        for first in [0, 3, 6] {
            for turn in 0..3 {
                let lines = [0, 1, 2].map(|offset| line(first + (turn + offset) % 3));
                let chute = Chute { lines, others: all - Houses::from_iter(lines), crossing };
                (0..9).try_for_each(|spared| chute.search(board, spared, sink))?;
            }
        }
    }
    Flow::Continue(())
}

impl Chute {
    /// Reports the exocets whose base is the first line's two cells that share a box with position `spared`.
    fn search(&self, board: &Board, spared: usize, sink: &mut Sink) -> Flow {
        let block = spared / 3;
        let base = [1, 2].map(|offset| self.cell(0, 3 * block + (spared + offset) % 3));
        let digits = board.marks(base[0]) | board.marks(base[1]);
        if !matches!(digits.len(), 3 | 4) || !Cells::from_iter(base).is_subset(board.empty()) {
            return Flow::Continue(());
        }
        // The positions in a box at which a line has a target, and the third line its companion.
        let targets_in = |block: usize, line: usize| {
            (3 * block..3 * block + 3).filter(move |&position| {
                let companion = self.cell(3 - line, position);
                let held = board.digit(companion).map_or(board.marks(companion), Digits::of);
                board.marks(self.cell(line, position)).intersects(digits)
                    && !held.intersects(digits)
            })
        };
        for [one, other] in [[1, 2], [2, 1]].map(|steps| steps.map(|step| (block + step) % 3)) {
            for first in targets_in(one, 1) {
                for second in targets_in(other, 2) {
                    let targets = Cells::of(self.cell(1, first)).with(self.cell(2, second));
                    let removals = board.select(Digits::ALL - digits, targets);
                    if removals.is_empty() {
                        continue;
                    }
                    let cross: Houses =
                        [spared, first, second].map(self.crossing).into_iter().collect();
                    let cover = |digit| Some((digit, self.cover(board, digit, cross)?));
                    if let Some(covers) = digits.iter().map(cover).collect() {
                        let places = board.select(digits, cross.cells()).cells();
                        let base = Cells::from_iter(base);
                        let shape = Exocet { base, targets, cross, places, covers };
                        sink(Finding::remove(removals, Reason::Exocet(Box::new(shape))))?;
                    }
                }
            }
        }
        Flow::Continue(())
    }

    fn cell(&self, line: usize, position: usize) -> Cell {
        self.lines[line].members()[position]
    }

    /// At most two houses that hold a digit wherever it is or may be in the cross lines, outside the
    /// chute. A box never does better than the cross line that runs through it.
    fn cover(&self, board: &Board, digit: Digit, cross: Houses) -> Option<Houses> {
        let outside = cross.cells() & self.others.cells();
        let placed = (outside - board.empty()).iter().filter(|&at| board.digit(at) == Some(digit));
        let holders = (outside & board.places(digit)) | placed.collect();
        let singly = cross.iter().map(Houses::of);
        let doubly = cross.iter().map(|line| cross.without(line));
        let covers = [Houses::EMPTY].into_iter().chain(singly).chain(doubly).map(|taken| {
            let rest = (holders - taken.cells()).iter();
            rest.fold(taken, |cover, cell| cover | (cell.houses() & self.others))
        });
        covers.min_by_key(|cover| cover.len()).filter(|cover| cover.len() <= 2)
    }
}
