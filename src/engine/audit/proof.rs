//! Proving an effect from a pattern, by one argument for nearly every rule.
//!
//! A pattern gives *truths*: sets of candidates of which one must be true. A cell of the pattern is one, if
//! it has only the pattern's digits. So are the places of one of those digits in a base house, if they all
//! lie in the pattern. The effect is proved if, once it is denied, no choice of a candidate from each truth
//! is free of clashes. Nothing else on the board is looked at.

use super::position::{Mark, Position, house, houses_of};
use super::truth::{Truth, cells, digits, houses, is_impossible};
use super::{Claim, Verdict, deadly, marks_of, require};
use crate::engine::board::{Digits, Grid};
use crate::engine::rules::{Effect, Pattern, Rule, Variant};

const NAKED_SINGLE: Rule = Rule::keyed("naked-single");
const HIDDEN_SINGLE: Rule = Rule::keyed("hidden-single");
const FULL_HOUSE: Rule = Rule::keyed("full-house");

/// The rules whose names state a size: of their digits and cells, or of their base and cover.
const SUBSETS: [(&str, usize); 3] = [("-pair", 2), ("-triple", 3), ("-quad", 4)];
const FISH: [(&str, usize); 3] = [("x-wing", 2), ("swordfish", 3), ("jellyfish", 4)];

/// For a single, whether it is the one that it claims to be. They are most of the steps, and need no search.
pub fn single(position: &Position, claim: &Claim, placed: Mark) -> Option<bool> {
    let (cell, digit) = placed;
    let pattern = &claim.pattern;
    let base = || {
        let base = pattern.base.first().map(|base| house(base.index()));
        base.filter(|base| base.contains(&cell))
    };
    let is_single = match claim.rule {
        NAKED_SINGLE => position.is_alone(placed),
        HIDDEN_SINGLE => base()
            .is_some_and(|base| base.iter().all(|&at| position.has((at, digit)) == (at == cell))),
        FULL_HOUSE => {
            base().is_some_and(|base| base.iter().all(|&at| at == cell || position.digits[at] > 0))
        }
        _ => return None,
    };
    let is_its_own = (pattern.cells.bits(), pattern.digits.bits()) == (1 << cell, 1 << (digit - 1));
    Some(is_single && is_its_own && matches!(claim.effect, Effect::Place(_)))
}

/// Fails unless the pattern is on the board, and has the size that its rule's name states. With the
/// `givens`, a solved cell may be part of it.
pub fn check_presence(
    position: &Position,
    rule: Rule,
    pattern: &Pattern,
    givens: Option<&Grid>,
) -> Verdict {
    let is_there = |(cell, digit): Mark| {
        let is_solved = givens.is_some_and(|givens| givens.values()[cell] == 0);
        position.has((cell, digit)) || is_solved && position.digits[cell] == digit
    };
    let is_present = cells(pattern).all(|cell| (1..=9).any(|digit| is_there((cell, digit))))
        && digits(pattern).all(|digit| cells(pattern).any(|cell| is_there((cell, digit))))
        && pattern.base.iter().all(|base| base.cells().intersects(pattern.cells));
    require(is_present && !pattern.cells.is_empty(), "its pattern is not on the board")?;
    let stated = |sizes: &[(&str, usize)]| {
        sizes.iter().find(|(ending, _)| rule.key().ends_with(ending)).map(|&(_, size)| size)
    };
    let is_subset = rule.key().contains("naked-") || rule.key().contains("hidden-");
    let has_its_size = match (stated(&SUBSETS).filter(|_| is_subset), stated(&FISH)) {
        (Some(size), _) => [pattern.digits.len(), pattern.cells.len()] == [size; 2],
        (_, Some(size)) => [pattern.base.len(), pattern.cover.len()] == [size; 2],
        _ => true,
    };
    require(has_its_size, "its pattern has the wrong size")
}

/// Whether the pattern implies the effect. With the `givens`, it may count on there being one solution.
pub fn implies(
    position: &Position,
    pattern: &Pattern,
    effect: &Effect,
    givens: Option<&Grid>,
) -> bool {
    let mut truths = truths(position, pattern, (pattern.cells.bits(), pattern.digits.bits()));
    if let Some(givens) = givens {
        let escapes = deadly::escapes(position, pattern, givens);
        // After a wrong guess there may be no way out, and then anything follows.
        if escapes.iter().any(Vec::is_empty) {
            return true;
        }
        truths.extend(escapes);
        // The subset that an escape joins is recorded only as its house.
        for base in houses(pattern.base) {
            truths.extend(base.map(|cell| position.in_cell(cell).collect()));
            truths.extend((1..=9).map(|digit| position.in_house(base, digit).collect()));
        }
    }
    force(position, truths, effect)
}

/// Whether the truths leave no choice but the effect.
pub fn force(position: &Position, mut truths: Vec<Truth>, effect: &Effect) -> bool {
    let (marks, places) = marks_of(effect);
    if places {
        // A pattern may place a digit by leaving it a single.
        let (cell, digit) = marks[0];
        truths.extend(houses_of(cell).map(|own| position.in_house(own, digit).collect()));
        truths.push(position.in_cell(cell).collect());
    }
    truths.retain(|truth| !truth.is_empty());
    marks.into_iter().all(|mark| {
        let mut denied = position.clone();
        if places {
            denied.remove(mark)
        } else {
            denied.place(mark)
        }
        is_impossible(denied, &truths)
    })
}

/// The candidates of each cell of the pattern, and the places of its digits in each base house: those
/// sets of them that keep within some cells and digits, which are given as bits from 0.
pub fn truths(
    position: &Position,
    pattern: &Pattern,
    (in_cells, in_digits): (u128, u16),
) -> Vec<Truth> {
    // A forcing chain does not record the houses of its links.
    let is_forcing = pattern.length.is_some()
        && (pattern.base.is_empty() || pattern.variant == Some(Variant::Region));
    let bases = if is_forcing { !0 } else { pattern.base.bits() };
    let mut truths = Vec::with_capacity(16);
    for cell in cells(pattern).filter(|&cell| position.digits_in(cell) & !in_digits == 0) {
        truths.push(position.in_cell(cell).collect());
    }
    for base in (0..27).filter(|index| bases >> index & 1 == 1).map(house) {
        let outside =
            |cell: usize| if in_cells >> cell & 1 == 1 { 0 } else { position.digits_in(cell) };
        let all = base.into_iter().fold(0, |all, cell| all | position.digits_in(cell));
        let only_inside = base.into_iter().fold(all, |left, cell| left & !outside(cell));
        for digit in pattern.digits & Digits::from_bits(only_inside) {
            truths.push(position.in_house(base, digit.get()).collect());
        }
    }
    truths
}
