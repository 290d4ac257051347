//! W-wing: two like cells, bridged by a strong link.

use super::links::{Link, strong_links};
use crate::engine::board::{Board, Candidates, Cell, Cells, Digit, Houses};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::chains::Path;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// W-wing. Two cells {x,z} each see one of the two places of x in a house.
/// If both were x the house would have no place for it, so one is z, and z leaves
/// every cell that sees both.
#[apply(hot)]
pub fn w_wing(board: &Board, sink: &mut Sink) -> Flow {
    let mut pairs = board.cells_with(2).iter();
    while let Some(first) = pairs.next() {
        let held = board.marks(first);
        let alike = held.iter().fold(pairs.rest(), |cells, digit| cells & board.places(digit));
        for second in alike {
            for (z, x) in held.iter().flat_map(|z| held.without(z).first().map(|x| (z, x))) {
                let targets = board.places(z) & first.peers() & second.peers();
                if targets.is_empty() {
                    continue;
                }
                for link in strong_links(board, x, Houses::ALL) {
                    if let Some(link) = bridging(link, [first, second]) {
                        sink(finding([first, second], link, [x, z], targets))?;
                    }
                }
            }
        }
    }
    Flow::Continue(())
}

/// The link, turned so that each end sees its wing.
#[inline(always)]
fn bridging(link: Link, wings: [Cell; 2]) -> Option<Link> {
    let fits = |ends: &[Cell; 2]| wings[0].sees(ends[0]) && wings[1].sees(ends[1]);
    let ends = link.both_ways().into_iter().find(fits)?;
    (!wings.iter().any(|wing| ends.contains(wing))).then_some(Link { ends, ..link })
}

fn finding(wings: [Cell; 2], link: Link, [x, z]: [Digit; 2], targets: Cells) -> Finding {
    let path = Path::unless(wings[0], z)
        .so_is(x)
        .so_not(link.ends[0])
        .so_in(link.house, link.ends[1])
        .so_not(wings[1])
        .so_is(z);
    Finding::remove(Candidates::of_digit(z, targets), Reason::WWing(path.end()))
}
