//! XY-chains and XYZ-chains: breadth-first searches through cells with two candidates.

use arrayvec::ArrayVec;

use super::path::through_cells;
use crate::engine::board::{Board, Candidate, Candidates, Cell, Cells, Digit};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::{Branch, Finding, Flow, Reason, Sink};

/// XY-chain. Cells with two candidates, each seeing the next. If the first is not z
/// it takes its other digit, which the next then cannot, and so on until the last is z. One of the
/// ends is z, so z leaves every cell that sees both.
///
/// Reports a shortest chain, then a shortest that removes something else, and so on.
pub fn xy_chain(board: &Board, sink: &mut Sink) -> Flow {
    each_chain(board, shortest_xy, Reason::XyChain, sink)
}

/// XYZ-chain. As [`xy_chain`], against one target. Assuming the target true takes z from its peers, so
/// those may join the chain with z as a third candidate. The chain may end in the cell where it began.
pub fn xyz_chain(board: &Board, sink: &mut Sink) -> Flow {
    each_chain(board, shortest_xyz, Reason::XyzChain, sink)
}

/// A chain by the digit that each cell takes if the first is not `z`.
struct Chain {
    z: Digit,
    taken: ArrayVec<Candidate, { 2 * 81 }>,
    targets: Cells,
}

fn each_chain(
    board: &Board,
    shortest: fn(&Board, &Candidates) -> Option<Chain>,
    shape: fn(Branch) -> Reason,
    sink: &mut Sink,
) -> Flow {
    let mut open = *board.all_candidates();
    while let Some(Chain { z, taken, targets }) = shortest(board, &open) {
        open[z] -= targets;
        let reason = shape(through_cells(z, &taken));
        sink(Finding::remove(Candidates::of_digit(z, targets), reason))?;
    }
    Flow::Continue(())
}

/// The shortest XY-chain that removes an `open` candidate; of those, the one that removes most.
#[apply(hot)]
fn shortest_xy(board: &Board, open: &Candidates) -> Option<Chain> {
    let pairs = board.cells_with(2);
    let mut best: Option<Chain> = None;
    let mut search = Search::new(board);
    for z in Digit::all() {
        // A chain reads the same backwards, so it is sought from its earlier end only.
        let mut starts = (pairs & board.places(z)).iter();
        while let Some(start) = starts.next() {
            let in_view = open[z] & start.peers();
            let ends = starts.rest().iter().filter(|end| end.peers().intersects(in_view)).collect();
            let longest = best.as_ref().map_or(usize::MAX, |chain| chain.taken.len());
            let Some((length, ends)) = search.run(z, start, [pairs, Cells::EMPTY], ends, longest)
            else {
                continue;
            };
            for end in ends {
                let targets = board.places(z) & start.peers() & end.peers();
                let is_better =
                    |old: &Chain| length < old.taken.len() || targets.len() > old.targets.len();
                if best.as_ref().is_none_or(is_better) {
                    best = Some(search.chain_to(Candidate::new(end, z), targets));
                }
            }
        }
    }
    best
}

/// The shortest XYZ-chain against an `open` candidate.
#[apply(hot)]
fn shortest_xyz(board: &Board, open: &Candidates) -> Option<Chain> {
    let (pairs, triples) = (board.cells_with(2), board.cells_with(3));
    let mut best: Option<Chain> = None;
    let mut search = Search::new(board);
    for z in Digit::all() {
        for target in open[z] {
            let in_view = board.places(z) & target.peers();
            let mut starts = (pairs & in_view).iter();
            while let Some(start) = starts.next() {
                let longest = best.as_ref().map_or(usize::MAX, |chain| chain.taken.len() - 1);
                let ends = starts.rest().with(start);
                let found = search.run(z, start, [pairs, triples & in_view], ends, longest);
                if let Some(end) = found.and_then(|(_, ends)| ends.first()) {
                    best = Some(search.chain_to(Candidate::new(end, z), Cells::of(target)));
                }
            }
        }
    }
    best
}

/// One breadth-first search, kept so that its chains can be traced back.
struct Search<'a> {
    board: &'a Board,
    /// Each digit that a cell was found to take, with the index of the entry that it follows from.
    queue: ArrayVec<(Candidate, u8), { 2 * 81 }>,
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn new(board: &'a Board) -> Self {
        Self { board, queue: ArrayVec::new() }
    }

    /// Follows `start` not being `z` through `pairs`, and through `triples` as if they had no z. Gives
    /// the fewest cells, up to `longest`, with which any of `ends` becomes z, and those ends.
    #[inline(always)]
    fn run(
        &mut self,
        z: Digit,
        start: Cell,
        [pairs, triples]: [Cells; 2],
        ends: Cells,
        longest: usize,
    ) -> Option<(usize, Cells)> {
        if ends.is_empty() {
            return None;
        }
        // By digit, the cells that have not yet lost it.
        let mut holding = [pairs | triples; 9];
        holding[z.index()] -= triples.with(start);
        self.queue.clear();
        self.queue.push((Candidate::new(start, self.board.marks(start).without(z).first()?), 0));
        let (mut next, mut length) = (0, 1);
        while next < self.queue.len() && length < longest {
            let mut reached = Cells::EMPTY;
            let level = next..self.queue.len();
            next = level.end;
            for parent in level {
                let Candidate { cell, digit } = self.queue[parent].0;
                let losers = holding[digit.index()] & self.board.places(digit) & cell.peers();
                holding[digit.index()] -= losers;
                for loser in losers {
                    let left = self.board.marks(loser).without(digit);
                    let taken = left.without(z).first().unwrap_or(z);
                    self.queue.push((Candidate::new(loser, taken), parent as u8));
                }
                reached |= if digit == z { Cells::EMPTY } else { losers & ends };
            }
            length += 1;
            if !reached.is_empty() {
                return Some((length, reached));
            }
        }
        None
    }

    /// The chain of the latest run that ends in `end`.
    fn chain_to(&self, end: Candidate, targets: Cells) -> Chain {
        let last = self.queue.iter().position(|&(taken, _)| taken == end);
        let earlier = |&index: &usize| (index > 0).then(|| usize::from(self.queue[index].1));
        let mut taken: ArrayVec<_, _> =
            std::iter::successors(last, earlier).map(|index| self.queue[index].0).collect();
        taken.reverse();
        Chain { z: end.digit, taken, targets }
    }
}
