//! 3D Medusa: coloring across digits.

use arrayvec::ArrayVec;

use crate::engine::board::{Board, Candidate, Candidates, Cells, Digit, Houses};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::{Medusa, Verdict};
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// 3D Medusa. The two candidates of a cell, and the two places of a digit in a house, take opposite
/// colors. In a cluster of such links all candidates of one color are true, and none of the other.
///
/// - Wrap: a color is false if it stands twice in a cell, or on one digit twice in a house, or rules out
///   every candidate of an uncolored cell.
/// - Trap: an uncolored candidate is false if each color rules it out, in its cell or from a peer.
#[apply(hot)]
pub fn medusa(board: &Board, sink: &mut Sink) -> Flow {
    let mut uncolored = *board.all_candidates();
    let mut members = ArrayVec::new();
    for digit in Digit::all() {
        while let Some(cell) = uncolored[digit].first() {
            let houses =
                color_from(board, Candidate::new(cell, digit), &mut uncolored, &mut members);
            // One link alone is no more than locked candidates.
            if members.len() > 2 {
                report(board, &members, houses, sink)?;
            }
        }
    }
    Flow::Continue(())
}

/// The candidates of a cluster, each with its color: 0 or 1.
type Members = ArrayVec<(Candidate, u8), 729>;

/// Moves the cluster of `start` from `uncolored` to `members`, and gives the houses of its links.
#[inline(always)]
fn color_from(
    board: &Board,
    start: Candidate,
    uncolored: &mut Candidates,
    members: &mut Members,
) -> Houses {
    let (mut houses, mut next) = (Houses::EMPTY, 0);
    members.clear();
    members.push((start, 0));
    uncolored[start.digit].remove(start.cell);
    while let Some(&(Candidate { cell, digit }, color)) = members.get(next) {
        next += 1;
        let mut reach = |other: Candidate| {
            if uncolored.contains(other) {
                uncolored[other.digit].remove(other.cell);
                members.push((other, 1 - color));
            }
        };
        if let Some(other) = board.marks(cell).without(digit).only() {
            reach(Candidate::new(cell, other));
        }
        for (house, position) in cell.positions() {
            if let Some(other) = board.spots(house, digit).without(position).only() {
                houses.insert(house);
                reach(Candidate::new(house.members()[other], digit));
            }
        }
    }
    houses
}

#[inline(always)]
fn report(board: &Board, members: &Members, houses: Houses, sink: &mut Sink) -> Flow {
    let (mut colors, mut excluded) = ([Candidates::EMPTY; 2], [Candidates::EMPTY; 2]);
    for &(Candidate { cell, digit }, color) in members {
        let (colored, excluded) =
            (&mut colors[usize::from(color)], &mut excluded[usize::from(color)]);
        colored[digit].insert(cell);
        excluded[digit] |= cell.peers();
        board.marks(cell).without(digit).iter().for_each(|other| excluded[other].insert(cell));
    }
    let (all, colored): (_, Cells) =
        (*board.all_candidates(), colors[0].cells() | colors[1].cells());
    let mut report = |removals, colors, verdict, emptied| {
        let shape = Medusa { colors, houses, verdict, emptied };
        sink(Finding::remove(removals, Reason::Medusa(Box::new(shape))))
    };
    for (side, color) in colors.into_iter().enumerate() {
        let clashes = !(color & excluded[side]).is_empty();
        let emptied = (board.empty() - colored - (all - excluded[side]).cells()).first();
        if clashes || emptied.is_some() {
            report(color, [colors[1 - side], color], Verdict::Wrap, emptied.filter(|_| !clashes))?;
        }
    }
    let trapped = (all & excluded[0] & excluded[1]) - colors[0] - colors[1];
    if trapped.is_empty() {
        Flow::Continue(())
    } else {
        report(trapped, colors, Verdict::Trap, None)
    }
}
