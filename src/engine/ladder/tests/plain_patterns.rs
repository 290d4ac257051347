//! Aligned exclusion and the walk for unique loops, as the specification words them.

use super::{hints, positions_needing};
use crate::engine::board::{Board, Candidate, Candidates, Cell, Cells, Digit, Digits, House};
use crate::engine::ladder::Want;
use crate::engine::rules::Effect;

fn exclusions(board: &Board, chosen: &[Cell]) -> Option<Candidates> {
    let is_excluder = |cell: &Cell| (2..=chosen.len()).contains(&board.marks(*cell).len());
    let excluders: Vec<_> = chosen
        .iter()
        .copied()
        .collect::<Cells>()
        .common_peers()
        .iter()
        .filter(is_excluder)
        .collect();
    if excluders.len() < 2 {
        return None;
    }
    let mut assignments: Vec<Vec<Candidate>> = vec![Vec::new()];
    for &cell in chosen {
        let extend = |start: &Vec<Candidate>| {
            let fits = |digit: &Digit| {
                start.iter().all(|other| other.digit != *digit || !other.cell.sees(cell))
            };
            let digits: Vec<_> = board.candidates(cell).filter(fits).collect();
            digits
                .into_iter()
                .map(|digit| [&start[..], &[Candidate::new(cell, digit)]].concat())
                .collect::<Vec<_>>()
        };
        assignments = assignments.iter().flat_map(extend).collect();
    }
    assignments.retain(|assignment| {
        let used: Digits = assignment.iter().map(|candidate| candidate.digit).collect();
        excluders.iter().all(|&excluder| !board.marks(excluder).is_subset(used))
    });
    let all = board.select(Digits::ALL, chosen.iter().copied().collect());
    let unused: Candidates = all
        .iter()
        .filter(|candidate| !assignments.iter().flatten().any(|used| used == candidate))
        .collect();
    (!unused.is_empty()).then_some(unused)
}

fn pairs(board: &Board) -> Vec<[Cell; 2]> {
    let earlier = |later: Cell| {
        board.empty().iter().take_while(move |&cell| cell < later).map(move |cell| [cell, later])
    };
    board.empty().iter().flat_map(earlier).collect()
}

#[test]
fn aligned_exclusion_agrees_with_trying_every_assignment() {
    let mut found = [0; 2];
    for board in positions_needing(56, 120) {
        let first =
            |key| hints(key, &board, Want::Best).pop().map(|(inference, _)| inference.effect);
        let pair = pairs(&board).iter().find_map(|pair| exclusions(&board, pair));
        let triple = pairs(&board).iter().find_map(|&[one, two]| {
            let is_third = |&cell: &Cell| {
                cell != one && cell != two && matches!(board.marks(cell).len(), 2 | 3)
            };
            one.peers()
                .iter()
                .chain(two.peers())
                .filter(is_third)
                .find_map(|third| exclusions(&board, &[one, two, third]))
        });
        assert_eq!(first("aligned-pair"), pair.map(Effect::Remove), "{board:?}");
        assert_eq!(first("aligned-triple"), triple.map(Effect::Remove), "{board:?}");
        found = [found[0] + usize::from(pair.is_some()), found[1] + usize::from(triple.is_some())];
    }
    assert!(found[0] > 0 && found[1] > 0, "{found:?}");
}

fn walk(
    board: &Board,
    path: &mut Vec<Cell>,
    arrived_by: Option<House>,
    mut tally: Digits,
    loops: &mut Vec<Cells>,
) {
    let (pair, last) = (board.marks(path[0]), path[path.len() - 1]);
    let extras = path.iter().filter(|&&cell| board.marks(cell) != pair).count();
    for (house, _) in last.positions().into_iter().filter(|&(house, _)| Some(house) != arrived_by) {
        for &next in house.members() {
            if next == path[0] && path.len() >= 4 && is_loop(path) {
                loops.push(path.iter().copied().collect());
            } else if !path.contains(&next) && pair.is_subset(board.marks(next)) {
                tally |= board.marks(next) - pair;
                if board.marks(next) == pair || extras < 2 || tally.len() == 1 {
                    path.push(next);
                    walk(board, path, Some(house), tally, loops);
                    path.pop();
                }
            }
        }
    }
}

fn is_loop(path: &[Cell]) -> bool {
    let count = |house: House, parity: usize| {
        path.iter().skip(parity).step_by(2).filter(|&&cell| house.cells().contains(cell)).count()
    };
    House::all().all(|house| count(house, 0) == count(house, 1) && count(house, 0) <= 1)
}

#[test]
fn unique_loops_are_those_that_the_plain_walk_meets() {
    let mut compared = 0;
    for board in positions_needing(45, 600) {
        let mut loops = Vec::new();
        for start in board.cells_with(2) {
            walk(&board, &mut vec![start], None, Digits::EMPTY, &mut loops);
        }
        let found: Vec<_> = hints("unique-loop", &board, Want::Each)
            .into_iter()
            .map(|(hint, _)| hint.pattern().cells)
            .collect();
        assert!(found.iter().all(|cells| loops.contains(cells)), "{board:?}");
        // A loop with one extra cell always has a hint.
        for cells in loops.iter().filter(|&&cells| (cells - board.cells_with(2)).len() == 1) {
            assert!(found.contains(cells), "{board:?}");
            compared += 1;
        }
    }
    assert!(compared > 0);
}
