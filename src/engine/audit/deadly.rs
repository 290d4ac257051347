//! The truths that follow from a puzzle having one solution.

use super::position::{Mark, Position, all_houses};
use super::truth::{Truth, cells, digits};
use crate::engine::board::Grid;
use crate::engine::rules::Pattern;

/// The ways out of each arrangement in the pattern that would allow a second solution.
pub fn escapes(position: &Position, pattern: &Pattern, givens: &Grid) -> Vec<Truth> {
    let mut escapes = from_swaps(position, pattern, givens);
    let crowded: Vec<_> = (0..81).filter(|&cell| position.in_cell(cell).count() > 2).collect();
    if crowded.iter().all(|&cell| pattern.special_cells.bits() >> cell & 1 == 1) {
        from_graves(position.clone(), &crowded, &mut Vec::new(), &mut escapes);
    }
    escapes
}

/// If each house has two of some cells or none, and none is a given, two digits that filled them could
/// be swapped. So one of the cells has another digit.
fn from_swaps(position: &Position, pattern: &Pattern, givens: &Grid) -> Vec<Truth> {
    let members: Vec<_> = cells(pattern).collect();
    let is_paired =
        |house: [usize; 9]| [0, 2].contains(&house.iter().filter(|c| members.contains(c)).count());
    if !all_houses().all(is_paired) || members.iter().any(|&cell| givens.values()[cell] > 0) {
        return Vec::new();
    }
    let pairs =
        digits(pattern).flat_map(|a| digits(pattern).filter(move |&b| a < b).map(move |b| [a, b]));
    let fits = |pair: &[u8; 2]| {
        members.iter().all(|&cell| [0, pair[0], pair[1]].contains(&position.digits[cell]))
    };
    let others = |pair: [u8; 2]| {
        let marks = members.iter().flat_map(|&cell| position.in_cell(cell));
        marks.filter(|(_, digit)| !pair.contains(digit)).collect()
    };
    pairs.filter(fits).map(others).collect()
}

/// A position with two candidates in each cell, and each twice in its houses, has no solution or several.
/// So of the `extras` whose removal would leave one, one is true. Tries each pair in each crowded cell.
fn from_graves(position: Position, crowded: &[usize], extras: &mut Truth, found: &mut Vec<Truth>) {
    let could_be_twice = |house: [usize; 9], digit: u8| {
        let (mut settled, mut open) = (0, 0);
        for (cell, _) in position.in_house(house, digit) {
            *(if crowded.contains(&cell) { &mut open } else { &mut settled }) += 1;
        }
        settled == 0 || settled <= 2 && settled + open >= 2
    };
    if !all_houses().all(|house| (1..=9).all(|digit| could_be_twice(house, digit))) {
        return;
    }
    let Some((&cell, rest)) = crowded.split_first() else {
        if (0..81).all(|cell| position.digits[cell] > 0 || position.in_cell(cell).count() == 2) {
            found.push(extras.clone());
        }
        return;
    };
    let marks: Vec<Mark> = position.in_cell(cell).collect();
    for (index, first) in marks.iter().enumerate() {
        for second in &marks[index + 1..] {
            let (mut kept, before) = (position.clone(), extras.len());
            extras.extend(marks.iter().filter(|&mark| mark != first && mark != second));
            extras[before..].iter().for_each(|&extra| kept.remove(extra));
            from_graves(kept, rest, extras, found);
            extras.truncate(before);
        }
    }
}
