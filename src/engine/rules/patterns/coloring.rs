//! Simple coloring: the two ways to fill a cluster of strong links on one digit.

use super::links::{Link, strong_links};
use crate::engine::board::{Board, Candidates, Cell, Cells, Digit, Digits, Houses};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::Cluster;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Simple coloring. The ends of a strong link take opposite colors, so
/// in a cluster of links all cells of one color hold the digit and none of the other.
///
/// - Trap: the digit leaves every uncolored cell that sees both colors.
/// - Wrap: a color with two cells in one house is the false one.
#[apply(hot)]
pub fn simple_coloring(board: &Board, digits: Digits, sink: &mut Sink) -> Flow {
    for digit in digits {
        for Colored { cluster, seen } in clusters(board, digit) {
            let Cluster { colors, houses, .. } = cluster;
            let mut report = |shape: fn(Cluster) -> Reason, targets, colors| {
                let reason = shape(Cluster { digit, colors, houses });
                sink(Finding::remove(Candidates::of_digit(digit, targets), reason))
            };
            for side in [0, 1] {
                if seen[side].intersects(colors[side]) {
                    report(Reason::ColorWrap, colors[side], [colors[1 - side], colors[side]])?;
                }
            }
            let trapped = (board.places(digit) & seen[0] & seen[1]) - colors[0] - colors[1];
            if !trapped.is_empty() {
                report(Reason::ColorTrap, trapped, colors)?;
            }
        }
    }
    Flow::Continue(())
}

/// A cluster, and the cells that each of its colors sees.
#[derive(Clone, Copy)]
pub struct Colored {
    /// The cluster.
    pub cluster: Cluster,
    /// For each color, the peers of any of its cells.
    pub seen: [Cells; 2],
}

impl Colored {
    /// The same with its colors in the other order.
    #[inline(always)]
    pub fn swapped(mut self) -> Self {
        self.cluster.colors.reverse();
        self.seen.reverse();
        self
    }
}

/// The clusters of strong links on a digit.
#[inline(always)]
pub fn clusters(board: &Board, digit: Digit) -> impl Iterator<Item = Colored> {
    let links = strong_links(board, digit, Houses::ALL);
    let mut uncolored = links.iter().fold(Cells::EMPTY, |all, link| all | link.cells());
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let (colors, houses) = color_from(uncolored.first()?, &links);
            uncolored -= colors[0] | colors[1];
            let seen =
                colors.map(|color| color.iter().fold(Cells::EMPTY, |all, c| all | c.peers()));
            Some(Colored { cluster: Cluster { digit, colors, houses }, seen })
        },
    )
}

/// The two colors of the cluster around `start`, and the houses whose links gave them.
#[inline(always)]
fn color_from(start: Cell, links: &[Link]) -> ([Cells; 2], Houses) {
    let (mut colors, mut houses) = ([Cells::of(start), Cells::EMPTY], Houses::EMPTY);
    let (mut newest, mut side) = (colors[0], 0);
    while !newest.is_empty() {
        let mut reached = Cells::EMPTY;
        for link in links.iter().filter(|link| link.cells().intersects(newest)) {
            reached |= link.cells();
            houses.insert(link.house);
        }
        newest = reached - colors[0] - colors[1];
        side = 1 - side;
        colors[side] |= newest;
    }
    (colors, houses)
}
