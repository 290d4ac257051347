//! Chains and rings of two, three or four strong links on one digit, whose ends may be groups.
//!
//! A link's house holds the digit at one of its two ends. Ends that share a house, their joint, cannot
//! both hold it. So if a chain's first tip lacks the digit its last has it, and a cell that sees both
//! loses it. In a ring, any joint can be taken for the tips.

mod hints;
mod splits;

use arrayvec::ArrayVec;

use self::hints::{Order, hint};
use super::RatedSink;
use super::patterns::Changes;
use crate::engine::board::bitset::Set;
use crate::engine::board::{Board, Cells, Digit, House, Houses};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::{Finding, Flow};

/// Each line gives at most one link, and each box two.
const MOST_ENDS: usize = 2 * (18 + 2 * 9);

/// One end of a link. Link `n` has the ends `2n` and `2n + 1`.
#[derive(Clone, Copy)]
struct End {
    /// The link's house.
    house: House,
    /// The cells of both ends.
    link: Cells,
    cells: Cells,
    /// The houses that hold all its cells.
    within: Houses,
    /// The digit's other places that see all its cells.
    seen_by: Cells,
    /// The ends that share a joint with it.
    onward: Ends,
}

type Ends = Set<usize, u128>;

/// The links of one digit, by house: boxes, rows, columns.
struct Links {
    digit: Digit,
    places: Cells,
    ends: ArrayVec<End, MOST_ENDS>,
}

/// Reports the chains and rings of `N` links, the one to apply first.
#[apply(hot)]
pub fn search<const N: usize>(board: &Board, changes: Changes, sink: &mut RatedSink) -> Flow {
    let mut found = Vec::new();
    for digit in changes.digits.iter().filter(|&digit| board.places(digit).len() > 2 * N) {
        let mut links = Links { digit, places: board.places(digit), ends: ArrayVec::new() };
        links.list(board);
        for (tip, end) in links.ends.iter().enumerate() {
            let (targets, used) = (end.seen_by - end.link, end.link);
            if !targets.is_empty() & !links.ends[tip ^ 1].onward.is_empty() {
                extend(&links, &mut [tip; N], 1, (targets, used), &mut found);
            }
        }
    }
    // A ring is met from each joint.
    found.sort_by_key(|(order, _)| *order);
    found.dedup_by_key(|(order, _)| *order);
    found.into_iter().try_for_each(|(order, finding)| sink(finding, order.rating))
}

impl Links {
    #[inline(always)]
    fn list(&mut self, board: &Board) {
        // For each house, the ends that lie in it and belong to links of other houses.
        let mut entries = [Ends::EMPTY; 27];
        for house in (0..27).map(|index| House::at([0, 18, 9][index / 9] + index % 9)) {
            let spots = board.spots(house, self.digit);
            for first in splits::first_ends(house, spots) {
                for positions in [first, spots - first] {
                    let mut end = End {
                        house,
                        link: self.places & house.cells(),
                        cells: Cells::EMPTY,
                        within: Houses::ALL,
                        seen_by: self.places,
                        onward: Ends::EMPTY,
                    };
                    for cell in positions.iter().map(|position| house.members()[position]) {
                        end.cells.insert(cell);
                        end.within &= cell.houses();
                        end.seen_by &= cell.peers();
                    }
                    for joint in end.within.without(house) {
                        entries[joint.index()].insert(self.ends.len());
                    }
                    self.ends.push(end);
                }
            }
        }
        for end in &mut self.ends {
            let joints = end.within.without(end.house).iter();
            end.onward = joints.fold(Ends::EMPTY, |all, joint| all | entries[joint.index()]);
        }
    }
}

/// Completes in every way a chain whose first `length` links are entered at the ends in `chain`. They
/// take up the `used` places, and only the `targets` can still lose the digit between the tips.
#[apply(hot)]
fn extend<const N: usize>(
    links: &Links,
    chain: &mut [usize; N],
    length: usize,
    (targets, used): (Cells, Cells),
    found: &mut Vec<(Order, Finding)>,
) {
    let is_last = length + 1 == N;
    // A chain reads the same from either tip, so it is taken from the earlier.
    let allowed = Ends::from_bits(u128::MAX << if is_last { chain[0] } else { 0 });
    for entry in links.ends[chain[length - 1] ^ 1].onward & allowed {
        let far = &links.ends[entry ^ 1];
        let targets = targets - far.link;
        let is_vain = if is_last {
            !targets.intersects(far.seen_by)
        } else {
            targets.is_empty() | far.onward.is_empty()
        };
        if is_vain | used.intersects(far.link) {
            continue;
        }
        chain[length] = entry;
        if is_last {
            found.extend(hint(links, chain));
        } else {
            extend(links, chain, length + 1, (targets, used | far.link), found);
        }
    }
}
