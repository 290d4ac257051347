//! Two patterns that argue by counting, where trying every choice could take too long.

use super::marks_of;
use super::position::{Position, houses_of};
use super::truth::{Truth, cells, digits, houses, is_impossible};
use crate::engine::rules::{Effect, Pattern, Rule};

const SK_LOOP: Rule = Rule::keyed("sk-loop");
const EXOCET: Rule = Rule::keyed("junior-exocet");

/// For an SK loop or an exocet, whether each removed candidate would make the pattern impossible.
pub fn implies(
    position: &Position,
    rule: Rule,
    pattern: &Pattern,
    effect: &Effect,
) -> Option<bool> {
    let is_refuted = match rule {
        SK_LOOP => has_too_few_digits,
        EXOCET => has_no_base,
        _ => return None,
    };
    let (marks, places) = marks_of(effect);
    let is_false = |mark| {
        let mut denied = position.clone();
        denied.place(mark);
        is_refuted(position, &denied, pattern)
    };
    Some(!places && marks.into_iter().all(is_false))
}

/// Whether the digits, each used as often as it can be, are too few to fill the pattern's 16 cells or fewer.
fn has_too_few_digits(_: &Position, denied: &Position, pattern: &Pattern) -> bool {
    let empty: Vec<_> = cells(pattern).filter(|&cell| denied.digits[cell] == 0).collect();
    let room = |digit| {
        let holders = empty.iter().copied().filter(|&cell| denied.has((cell, digit)));
        most_apart(&holders.collect::<Vec<_>>())
    };
    empty.len() <= 16 && (1..=9).map(room).sum::<usize>() < empty.len()
}

/// The most of some cells of which no two share a house.
fn most_apart(cells: &[usize]) -> usize {
    let Some((&first, rest)) = cells.split_first() else { return 0 };
    let seen = houses_of(first);
    let apart = rest.iter().copied().filter(|cell| !seen.as_flattened().contains(cell));
    most_apart(rest).max(1 + most_apart(&apart.collect::<Vec<_>>()))
}

/// Whether the two cells outside the cross lines have no two digits for which those lines have room.
fn has_no_base(position: &Position, denied: &Position, pattern: &Pattern) -> bool {
    let (cross, all) = (houses(pattern.base), Vec::from_iter(cells(pattern)));
    let base = all.iter().filter(|cell| !cross.as_flattened().contains(cell));
    let [&one, &other] = base.collect::<Vec<_>>()[..] else { return false };
    let is_inside = |truth: &Truth| {
        let is_own =
            |&(cell, digit): &_| all.contains(&cell) && digits(pattern).any(|it| it == digit);
        !truth.is_empty() && truth.iter().all(is_own)
    };
    let fails = |first: u8, second: u8| {
        let mut truths = vec![vec![(one, first)], vec![(other, second)]];
        for line in &cross {
            truths.extend([first, second].map(|digit| position.in_house(*line, digit).collect()));
        }
        truths.retain(is_inside);
        is_impossible(denied.clone(), &truths)
    };
    position.in_cell(one).all(|(_, a)| position.in_cell(other).all(|(_, b)| fails(a, b)))
}
