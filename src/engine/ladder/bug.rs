//! The bivalue universal grave.
//!
//! A grid in which every empty cell has two candidates, and every digit none or two places in every
//! house, has no solution or several. So in a puzzle with one solution, one of the extra candidates that
//! keep the grid from being such a grave is true.

use super::{Edition, RatedSink, Rating, shared_houses};
use crate::engine::board::{Board, Candidate, Candidates, Cells, Digit, Digits, House, Houses};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::basic::each_choice;
use crate::engine::rules::shapes::{Escape, Grave};
use crate::engine::rules::{Finding, Flow, Reason};

/// Reports the hints of the grave, if there is one, the one to apply first.
#[apply(hot)]
pub fn search(board: &Board, edition: Edition, sink: &mut RatedSink) -> Flow {
    let marked = board.empty() - board.cells_with(2);
    // Every type removes from the marked cells, of which there are then two at most, or from a cell
    // that sees them all.
    if marked.is_empty() || marked.common_peers().is_empty() {
        return Flow::Continue(());
    }
    let Some(extras) = extras(board, marked, edition) else { return Flow::Continue(()) };
    let digits: Digits = extras.iter().map(|extra| extra.digit).collect();
    let mut report = |rating: usize, removals: Candidates, escape| {
        if removals.is_empty() {
            return Flow::Continue(());
        }
        let reason = Reason::Grave(Grave { roof: marked, extras: digits, escape });
        sink(Finding::remove(removals, reason), Rating(rating as u8))
    };
    if !marked.has_several() {
        return report(56, board.select(Digits::ALL - digits, marked), Escape::OneCell);
    }
    if !digits.has_several() {
        report(57, board.select(digits, marked.common_peers()), Escape::OneDigit)?;
    }
    let shared =
        marked.iter().fold(Digits::ALL - digits, |common, cell| common & board.marks(cell));
    if let (2, Some(digit), Some(house)) =
        (marked.len(), shared.only(), shared_houses(marked).next())
    {
        let removals = board
            .select(Digits::ALL - shared, marked)
            .iter()
            .filter(|&other| !extras.contains(other))
            .collect();
        report(57, removals, Escape::Locked { digit, house })?;
    }
    let houses = shared_houses(marked).filter(|_| digits.has_several());
    let mut subsets: Vec<_> =
        houses.flat_map(|house| (2..=6).map(move |size| (house, size))).collect();
    if edition == Edition::Mended {
        subsets.sort_by_key(|&(_, size)| size);
    }
    for (house, size) in subsets {
        let marks = house.members().map(|cell| board.marks(cell).bits());
        let unmarked = (0..9)
            .filter(|&position| (board.empty() - marked).contains(house.members()[position]))
            .collect();
        each_choice(&marks, unmarked, size - 1, size, |positions, held| {
            let (held, cells) = (Digits::from_bits(held), house.cells_at(positions));
            if held.len() != size || !digits.is_subset(held) {
                return Flow::Continue(());
            }
            let escape = Escape::NakedSubset { digits: held, cells, houses: Houses::of(house) };
            report(56 + size, board.select(held, house.cells() - cells - marked), escape)
        })?;
    }
    Flow::Continue(())
}

/// The candidates without which the grid is a grave. Like the reference, this finds only those that
/// some house singles out, and in the mended edition the others of the same digit, if no other is amiss.
fn extras(board: &Board, marked: Cells, edition: Edition) -> Option<Candidates> {
    let slots = || House::all().flat_map(|house| Digit::all().map(move |digit| (house, digit)));
    let (mut extras, mut all_suspects) = (Candidates::EMPTY, Candidates::EMPTY);
    for (house, digit) in
        slots().filter(|&(house, digit)| !matches!(board.spots(house, digit).len(), 0 | 2))
    {
        let suspects = board.places(digit) & house.cells() & marked;
        if !suspects.has_several() {
            extras.insert(Candidate::new(suspects.first()?, digit));
        }
        all_suspects[digit] |= suspects;
    }
    let amiss = Digit::all().filter(|&digit| !all_suspects[digit].is_empty());
    if edition == Edition::Mended && amiss.count() == 1 && !extras.is_empty() {
        extras = all_suspects;
    }
    let places_left = |(house, digit): (House, Digit)| {
        ((board.places(digit) - extras[digit]) & house.cells()).len()
    };
    let is_grave =
        marked.iter().all(|cell| (board.marks(cell) - extras.digits_in(cell)).len() == 2)
            && slots().all(|slot| matches!(places_left(slot), 0 | 2));
    is_grave.then_some(extras)
}
