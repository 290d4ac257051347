//! Truths, which are what a pattern is read as, and the search that refutes a position with them.

use super::position::{Mark, Nine, Position, house};
use crate::engine::board::Houses;
use crate::engine::rules::Pattern;

/// Candidates of which at least one is true.
pub type Truth = Vec<Mark>;

/// How many choices one proof may try. Only a large net comes near it, and is then replayed instead.
const MOST_CHOICES: u32 = 20_000;

/// Whether every choice of a candidate from each truth has a clash. False too if the choices run out.
/// A truth that the position has met asks for nothing more.
pub fn is_impossible(position: Position, truths: &[Truth]) -> bool {
    always_clashes(position, truths, &mut { MOST_CHOICES })
}

fn always_clashes(mut position: Position, truths: &[Truth], choices: &mut u32) -> bool {
    let is_open =
        |truth: &&Truth| truth.iter().all(|&(cell, digit)| position.digits[cell] != digit);
    let left = |truth: &&Truth| truth.iter().filter(|&&mark| position.has(mark)).count();
    let Some(tightest) = truths.iter().filter(is_open).min_by_key(left) else { return false };
    for &mark in tightest {
        if position.has(mark) {
            let Some(fewer) = choices.checked_sub(1) else { return false };
            *choices = fewer;
            let mut chosen = position.clone();
            chosen.place(mark);
            if !always_clashes(chosen, truths, choices) {
                return false;
            }
            position.remove(mark);
        }
    }
    true
}

/// The cells of a pattern.
pub fn cells(pattern: &Pattern) -> impl Iterator<Item = usize> + use<> {
    pattern.cells.iter().map(|cell| cell.index())
}

/// Its digits.
pub fn digits(pattern: &Pattern) -> impl Iterator<Item = u8> + use<> {
    pattern.digits.iter().map(|digit| digit.get())
}

/// The cells of each of some houses.
pub fn houses(houses: Houses) -> Vec<Nine> {
    houses.iter().map(|each| house(each.index())).collect()
}
