//! Subsets of every size at once: a house must match its nine cells with the nine digits.

use super::bands::Bands;
use crate::engine::board::{Candidate, Digit, Digits, House};

/// Removes each candidate that fits no matching of one of its houses. Gives the number removed, or
/// `None` if a house has no matching.
pub fn remove_unmatched(bands: &mut Bands) -> Option<usize> {
    let mut removed = 0;
    for house in House::all() {
        let marks = house.members().map(|cell| bands.marks(cell));
        let owners = matching(&marks)?;
        // A cell can take another's digit only if a chain of such moves frees a use for its own.
        let mut reach = owners.map(|owner| marks[owner]);
        for via in Digit::all() {
            let onward = reach[via.index()];
            reach.iter_mut().filter(|from| from.contains(via)).for_each(|from| *from |= onward);
        }
        for (own, owner) in Digit::all().zip(owners) {
            for digit in marks[owner].iter().filter(|digit| !reach[digit.index()].contains(own)) {
                bands.remove(Candidate::new(house.members()[owner], digit));
                removed += 1;
            }
        }
    }
    Some(removed)
}

/// For each digit, the position that gets it in some matching.
fn matching(marks: &[Digits; 9]) -> Option<[usize; 9]> {
    let mut owners = [None; 9];
    (0..9)
        .all(|position| augment(position, marks, &mut owners, &mut { Digits::EMPTY }))
        .then(|| owners.map(Option::unwrap_or_default))
}

/// Finds a digit for `position`, moving others on to new digits where need be.
fn augment(
    position: usize,
    marks: &[Digits; 9],
    owners: &mut [Option<usize>; 9],
    tried: &mut Digits,
) -> bool {
    while let Some(digit) = (marks[position] - *tried).first() {
        tried.insert(digit);
        if owners[digit.index()].is_none_or(|owner| augment(owner, marks, owners, tried)) {
            owners[digit.index()] = Some(position);
            return true;
        }
    }
    false
}
