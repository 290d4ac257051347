//! Quick tests that rule out most searches before they start. Each may pass where there is nothing to
//! find, but never fails where there is something.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use wide::u32x4;

use super::bits::Bits;
use super::graph::{Graph, Links, Scope};
use super::lanes::Lanes;
use crate::engine::board::lanes::{Count, to_cells, to_lanes};
use crate::engine::board::{Board, Cell, Cells, Digit, Digits};
use crate::engine::hot::{apply, hot};

/// Whether a chain on one digit, whose candidates these are, refutes any of them.
#[inline(always)]
pub fn has_x_chain<const W: usize>(graph: &Graph<W>, candidates: Bits<W>) -> bool {
    // Each candidate with a strong link, and what else is false if it is.
    let mut rows = ArrayVec::<(usize, Bits<W>), 54>::new();
    for id in (graph.linked(Links::Houses) & candidates).iter() {
        let partners = graph.partners(id);
        let implied = |all, &partner: &usize| all | (graph.weak(partner) & candidates);
        rows.push((id, partners[Links::Houses.strong()].iter().fold(Bits::EMPTY, implied)));
    }
    for place in 0..rows.len() {
        let (between, onward) = rows[place];
        for (_, implied) in &mut rows {
            *implied |= onward.only_if(implied.has(between));
        }
    }
    !rows
        .iter()
        .fold(Bits::EMPTY, |all, &(id, implied)| all | (implied & graph.weak(id)))
        .is_empty()
}

/// Whether two candidates can be on a ring of at most so many strong links: two partners of the one
/// have short ways to the other.
#[apply(hot)]
pub fn may_ring<const W: usize>(
    graph: &Graph<W>,
    lanes: &Lanes<W>,
    [one, other]: [usize; 2],
    most: usize,
) -> bool {
    let partners = |id: usize| {
        let partners = graph.partners(id);
        partners[lanes.links().weak()].iter().fold(Bits::EMPTY, |all, &id| all | Bits::of(id))
    };
    let (goals, mut unseen) = (partners(one), lanes.linked() - Bits::of(one));
    let (mut newest, mut missing, mut length) = (Bits::of(other), 2_usize, 2);
    while !newest.is_empty() && length <= most {
        missing = missing.saturating_sub((newest & goals).len());
        if missing == 0 {
            return true;
        }
        unseen = unseen - newest;
        newest = newest.iter().fold(Bits::EMPTY, |all, id| all | partners(id)) & unseen;
        length += missing;
    }
    false
}

/// The cells that can be on a cycle of two-candidate cells that removes something: each of their digits
/// is in another such cell that they see. Those are two cells, or the one makes a naked pair with work to do.
#[inline(always)]
pub fn y_cycle_cells(Scope { board, cells, .. }: Scope) -> Cells {
    let mut core = board.cells_with(2) & cells;
    loop {
        let before = core;
        for cell in before {
            let marks = board.marks(cell).bits();
            let [low, high] = [marks.trailing_zeros(), marks.ilog2()]
                .map(|digit| board.places(Digit::at(digit as usize % 9)) & cell.peers());
            let (holders, partners) = (low | high, (low | high) & core);
            let is_linked = low.intersects(core) & high.intersects(core);
            let partner = Cell::at(partners.bits().trailing_zeros() as usize % 81);
            let has_use = partners.has_several() | holders.intersects(partner.peers());
            core -= select_unpredictable(is_linked & has_use, Cells::EMPTY, Cells::of(cell));
        }
        if core == before {
            let mut places = Digit::all().map(|digit| board.places(digit));
            let has_target = places.any(|places| places.intersects((core & places).seen_by().1));
            return if has_target { core } else { Cells::EMPTY };
        }
    }
}

/// Those of `digits` that have a place from which the digit's hidden singles lead to a contradiction.
#[apply(hot)]
pub fn nishio_digits(board: &Board, digits: Digits) -> Digits {
    let mut found = Digits::EMPTY;
    for digit in digits {
        let (places, mut untried) = (to_lanes(board.places(digit)), board.places(digit));
        while let Some(cell) = untried.first() {
            let Some(placed) = singles_from(places, to_lanes(board.places(digit) - cell.peers()))
            else {
                found.insert(digit);
                break;
            };
            // Whatever followed leads to no more than this did.
            untried -= placed.with(cell);
        }
    }
    found
}

/// The hidden singles that follow once only `left` of a digit's `places` are left, unless a house runs out.
#[inline(always)]
fn singles_from(places: u32x4, mut left: u32x4) -> Option<Cells> {
    let needed = Count::by_house(places);
    loop {
        let [block, row, column] = Count::by_house(left);
        let singles = left & !(block.twice & row.twice & column.twice);
        let taken = Count::by_house(singles);
        let lost = (needed[0].once ^ block.once)
            | (needed[1].once ^ row.once)
            | (needed[2].once ^ column.once);
        if lost | taken[0].twice | taken[1].twice | taken[2].twice != u32x4::ZERO {
            return None;
        }
        let next = singles | (left & !(taken[0].once | taken[1].once | taken[2].once));
        if next == left {
            return Some(to_cells(singles));
        }
        left = next;
    }
}
