//! A plain version of the alternating chains: one breadth-first search for each target.

use std::collections::BTreeMap;

use super::plain::{almost_locked_sets, digits_of, excludes, holding, open, sized};
use crate::engine::board::{Board, Candidate, Cells, Digit, Digits, House, Houses};
use crate::engine::rules::shapes::{Bond, Chain, Closure, Strong, Term};

/// For one of the six rules, each candidate that an open chain removes, with the fewest strong links.
pub fn lengths(key: &str, board: &Board) -> Option<BTreeMap<Candidate, usize>> {
    let largest = match key {
        "x-chain" | "als-xy-wing" | "als-chain" => 0,
        "alternating-chain" | "grouped-chain" => 1,
        "als-aic" => 8,
        _ => return None,
    };
    let only_sets = matches!(key, "als-xy-wing" | "als-chain");
    let mut links = set_links(board, if only_sets { 8 } else { largest });
    if !only_sets {
        let is_grouped = matches!(key, "grouped-chain" | "als-aic");
        let fits = |ends: &[Term; 2]| is_grouped || ends.iter().all(|term| term.cells.len() == 1);
        links.extend(house_links(board).into_iter().filter(fits));
    }
    let mut terms = Vec::new();
    let mut number = |term| {
        terms.iter().position(|&known| known == term).unwrap_or_else(|| {
            terms.push(term);
            terms.len() - 1
        })
    };
    let links: Vec<_> = links.into_iter().map(|ends| ends.map(&mut number)).collect();
    let in_cells = !only_sets && key != "x-chain";
    let weak_from = |one: Term, may_differ: bool| -> Vec<usize> {
        let is_linked =
            |other: Term| (may_differ || one.digit == other.digit) && is_weak(one, other);
        (0..terms.len()).filter(|&other| is_linked(terms[other])).collect()
    };
    let weak: Vec<_> = terms.iter().map(|&term| weak_from(term, in_cells)).collect();
    let shortest = |target: Candidate| {
        let ends = weak_from(target.into(), !only_sets);
        let mut off: Vec<_> = (0..terms.len()).map(|id| ends.contains(&id)).collect();
        for length in 1.. {
            let mut on = vec![false; terms.len()];
            links.iter().for_each(|&[from, to]| on[to] |= off[from]);
            if ends.iter().any(|&end| on[end]) && (key != "als-xy-wing" || length == 3) {
                return Some((target, length));
            }
            let mut next =
                if key == "als-xy-wing" { vec![false; terms.len()] } else { off.clone() };
            (0..terms.len())
                .filter(|&id| on[id])
                .flat_map(|id| &weak[id])
                .for_each(|&id| next[id] = true);
            if if key == "als-xy-wing" { length == 3 } else { next == off } {
                break;
            }
            off = next;
        }
        None
    };
    Some(open(board, Digits::ALL, Cells::ALL).into_iter().filter_map(shortest).collect())
}

fn is_weak(one: Term, other: Term) -> bool {
    one.candidates().all(|a| other.candidates().all(|b| excludes(a, b)))
}

/// Each two digits of each almost locked set of up to `largest` cells.
fn set_links(board: &Board, largest: usize) -> Vec<[Term; 2]> {
    let mut links = Vec::new();
    for set in almost_locked_sets(board).into_iter().filter(|set| set.len() <= largest) {
        let (digits, term) =
            (digits_of(board, set), |digit| Term { digit, cells: holding(board, digit, set) });
        links.extend(
            digits.iter().flat_map(|a| digits.without(a).iter().map(move |b| [term(a), term(b)])),
        );
    }
    links
}

/// Each way to split a digit's places in a house into two cells, or into all that it has in one
/// crossing of a box and a line, and a rest that lies in another.
fn house_links(board: &Board) -> Vec<[Term; 2]> {
    let mut links = Vec::new();
    for (house, digit) in House::all().flat_map(|house| Digit::all().map(move |d| (house, d))) {
        let places = holding(board, digit, sized(board, house.cells(), |count| count > 0));
        let crossing =
            if Houses::BOXES.contains(house) { Houses::ALL - Houses::BOXES } else { Houses::BOXES };
        let parts: Vec<_> = match places.len() {
            2 => places.iter().map(Cells::of).collect(),
            _ => crossing
                .iter()
                .map(|other| places & other.cells())
                .filter(|part| part.len() > 1)
                .collect(),
        };
        for (part, rest) in parts.into_iter().map(|part| (part, places - part)) {
            if !rest.is_empty() && rest.common_houses().intersects(crossing) {
                let [a, b] = [part, rest].map(|cells| Term { digit, cells });
                links.extend([[a, b], [b, a]]);
            }
        }
    }
    links
}

/// Checks that each link of a chain can be seen on the board.
pub fn assert_linked(chain: &Chain, board: &Board) {
    for &Strong { ends: [off, on], bond } in &chain.links {
        let is_strong = match bond {
            Bond::House(house) => {
                off.digit == on.digit
                    && off.cells | on.cells == holding(board, on.digit, house.cells())
            }
            Bond::Set { cells, digits } => {
                digits == digits_of(board, cells)
                    && digits.len() == cells.len() + 1
                    && !cells.common_houses().is_empty()
                    && off.digit != on.digit
                    && [off, on].iter().all(|term| term.cells == holding(board, term.digit, cells))
            }
        };
        assert!(is_strong, "{chain:?} in {board:?}");
    }
    let [start, end] = chain.ends();
    assert!(chain.links.windows(2).all(|pair| is_weak(pair[0].ends[1], pair[1].ends[0])));
    assert!(chain.closure != Closure::Ring || is_weak(start, end), "{chain:?} in {board:?}");
}
