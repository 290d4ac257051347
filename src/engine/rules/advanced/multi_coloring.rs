//! Multi-coloring: two clusters of strong links on one digit.

use arrayvec::ArrayVec;

use crate::engine::board::{Board, Candidates, Cells, Digits};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::patterns::{Colored, clusters};
use crate::engine::rules::shapes::{ClusterPair, Verdict};
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Multi-coloring. Each of two clusters has one true color, as in simple coloring.
///
/// - Trap: a color of one sees a color of the other, so one of their opposites is true. The digit
///   leaves every cell that sees both of those.
/// - Wrap: a color of one sees both colors of the other, so it is false.
#[apply(hot)]
pub fn multi_coloring(board: &Board, digits: Digits, sink: &mut Sink) -> Flow {
    for digit in digits {
        let all: ArrayVec<Colored, 27> = clusters(board, digit).collect();
        for (first, &one) in all.iter().enumerate() {
            for (second, &other) in all.iter().enumerate().filter(|&(second, _)| second != first) {
                for one in [one, one.swapped()] {
                    let sees = other.cluster.colors.map(|color| one.seen[0].intersects(color));
                    let mut report = |other: Colored, verdict, targets: Cells| {
                        let shape = ClusterPair { clusters: [one.cluster, other.cluster], verdict };
                        let reason = Reason::ClusterPair(Box::new(shape));
                        sink(Finding::remove(Candidates::of_digit(digit, targets), reason))
                    };
                    if sees == [true, true] {
                        report(other, Verdict::Wrap, one.cluster.colors[0])?;
                    }
                    // A trap reads the same from either cluster.
                    for (other, is_seen) in [other, other.swapped()].into_iter().zip(sees) {
                        let trapped = board.places(digit) & one.seen[1] & other.seen[1];
                        if is_seen && first < second && !trapped.is_empty() {
                            report(other, Verdict::Trap, trapped)?;
                        }
                    }
                }
            }
        }
    }
    Flow::Continue(())
}
