//! Plain versions of the chain rules.

use std::collections::{BTreeMap, BTreeSet};

use super::plain::{Found, holding, open, sized};
use crate::engine::board::{Board, Candidate, Cell, Cells, Digit, Digits, House};

/// For `xy-chain` and `xyz-chain`, each candidate that the rule removes, with the fewest cells needed.
pub fn lengths(key: &str, board: &Board) -> Option<BTreeMap<Candidate, usize>> {
    let may_hold_three = match key {
        "xy-chain" => |_: Candidate| Cells::EMPTY,
        "xyz-chain" => |target: Candidate| target.cell.peers(),
        _ => return None,
    };
    let shortest = |target: Candidate| {
        let ends = holding(board, target.digit, sized(board, target.cell.peers(), |n| n == 2));
        let from = |start| chain_length(board, target.digit, start, ends, may_hold_three(target));
        Some((target, ends.iter().filter_map(from).min()?))
    };
    Some(open(board, Digits::ALL, Cells::ALL).into_iter().filter_map(shortest).collect())
}

fn chain_length(
    board: &Board,
    z: Digit,
    start: Cell,
    ends: Cells,
    relaxed: Cells,
) -> Option<usize> {
    let marks = |cell| match board.marks(cell) {
        three if three.len() == 3 && relaxed.contains(cell) => three.without(z),
        other => other,
    };
    let mut reached = BTreeSet::from([(start, marks(start).without(z).first()?)]);
    for length in 2.. {
        let before = reached.clone();
        for &(cell, digit) in &before {
            for next in cell.peers() {
                if marks(next).len() == 2 && marks(next).contains(digit) {
                    reached.insert((next, marks(next).without(digit).first()?));
                }
            }
        }
        let ends = if relaxed.is_empty() { ends.without(start) } else { ends };
        if ends.iter().any(|end| reached.contains(&(end, z))) {
            return Some(length);
        } else if reached == before {
            break;
        }
    }
    None
}

/// Everything that some chain of like pairs removes.
pub fn remote_pair(board: &Board) -> BTreeSet<Candidate> {
    let mut removed = BTreeSet::new();
    let mut routes: Vec<_> = sized(board, Cells::ALL, |n| n == 2).iter().map(|c| vec![c]).collect();
    while let Some(route) = routes.pop() {
        let (first, last) = (route[0], route[route.len() - 1]);
        let (pair, used) = (board.marks(first), route.iter().copied().collect::<Cells>());
        if route.len() >= 4 && route.len() % 2 == 0 {
            removed.extend(open(board, pair, (first.peers() & last.peers()) - used));
        }
        let onward = (last.peers() - used).iter().filter(|&cell| board.marks(cell) == pair);
        routes.extend(onward.map(|next| [&route[..], &[next]].concat()));
    }
    removed
}

pub fn what_if(board: &Board) -> Found {
    let all = open(board, Digits::ALL, Cells::ALL).into_iter();
    all.filter(|&assumed| singles_refute(board, assumed)).map(|assumed| vec![assumed]).collect()
}

/// Keeps a filled cell as a cell with one mark, and narrows the marks until nothing changes.
fn singles_refute(board: &Board, assumed: Candidate) -> bool {
    let mut marks: Vec<_> =
        Cell::all().map(|cell| board.digit(cell).map_or(board.marks(cell), Digits::of)).collect();
    marks[assumed.cell.index()] = Digits::of(assumed.digit);
    loop {
        let before = marks.clone();
        for cell in Cell::all().filter(|cell| before[cell.index()].len() == 1) {
            cell.peers().iter().for_each(|peer| marks[peer.index()] -= before[cell.index()]);
        }
        for (house, digit) in House::all().flat_map(|house| Digit::all().map(move |d| (house, d))) {
            let mut places = house.members().iter().filter(|c| marks[c.index()].contains(digit));
            match (places.next(), places.next()) {
                (None, _) => return true,
                (Some(only), None) => marks[only.index()] = Digits::of(digit),
                _ => {}
            }
        }
        if marks.contains(&Digits::EMPTY) || marks == before {
            return marks.contains(&Digits::EMPTY);
        }
    }
}
