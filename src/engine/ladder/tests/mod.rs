//! The fast searches against plain ones, and the proofs against the grid.

mod plain_chains;
mod plain_patterns;
mod proofs;

use super::{Procedure, Rating, Scale, Want};
use crate::engine::board::{Board, Candidate, Cells, Digits, Puzzle};
use crate::engine::limit::Limit;
use crate::engine::rating::Rater;
use crate::engine::rules::{Effect, Flow, Inference, Rule};
use crate::engine::solver::{Solver, Step, find_next};
use crate::engine::testing::{puzzles_in, sample_puzzles};

/// Each step of a puzzle's solve, with the board before it.
fn walk(solver: &mut Solver, puzzle: &Puzzle) -> Vec<(Board, Step)> {
    let mut board = Board::new(&puzzle.grid);
    let solve = solver.solve_puzzle(puzzle, Limit::default()).unwrap();
    let pair = |step: &Step| {
        let before = board.clone();
        step.inference.effect.apply(&mut board);
        (before, step.clone())
    };
    solve.steps.iter().map(pair).collect()
}

fn solver() -> Solver {
    Solver::new("se".parse().unwrap())
}

/// A seeded choice of the positions where the sample needs a step rated `tenths` or more.
fn positions_needing(tenths: u8, count: usize) -> Vec<Board> {
    let mut solver = solver();
    let steps = sample_puzzles().into_iter().flat_map(|puzzle| walk(&mut solver, &puzzle));
    let mut boards: Vec<_> = steps
        .filter(|(_, step)| step.rating.unwrap().0 >= tenths)
        .map(|(board, _)| board)
        .collect();
    fastrand::Rng::with_seed(9).shuffle(&mut boards);
    assert!(boards.len() >= count, "{} positions", boards.len());
    boards.truncate(count);
    boards
}

/// What a fresh procedure finds with the technique that has this rule.
fn hints(key: &str, board: &Board, want: Want) -> Vec<(Inference, Rating)> {
    let mut rungs = Scale::ALL.into_iter().flat_map(Scale::ladder);
    let (place, _) = rungs.find(|(_, rung)| rung.rules().contains(&Rule::keyed(key))).unwrap();
    let mut found = Vec::new();
    let report = |inference, rating| {
        found.push((inference, rating));
        if want == Want::Best { Flow::Break(()) } else { Flow::Continue(()) }
    };
    Procedure::default().search(place, board, want, Limit::default(), report).unwrap();
    found
}

/// The puzzles in the last table of the specification, with their ratings.
fn specified() -> Vec<(Puzzle, &'static str)> {
    let rows = include_str!("../../../../docs/contributing/se-rating.md")
        .lines()
        .filter_map(|line| line.strip_prefix("| `"));
    rows.filter_map(|row| Some((*puzzles_in(row).first()?, row.split(" | ").nth(1)?))).collect()
}

#[test]
fn the_cases_of_the_specification_get_their_ratings() {
    let cases = specified();
    assert_eq!(cases.len(), 11);
    for (puzzle, expected) in cases {
        let ratings = Rater::default().rate(&Board::new(&puzzle.grid), Limit::default()).unwrap();
        assert_eq!(ratings.to_string(), expected, "{}", puzzle.grid);
    }
}

#[test]
fn the_raters_shortcuts_keep_the_ratings_of_the_steps() {
    for scale in [Scale::Se, Scale::Sukaku] {
        let (mut solver, mut rater) = (Solver::new(scale.into()), Rater::new(scale));
        for puzzle @ Puzzle { grid, .. } in sample_puzzles() {
            let board = Board::new(&grid);
            let solve = solver.solve_puzzle(&puzzle, Limit::default()).unwrap();
            assert_eq!(rater.rate(&board, Limit::default()).ok(), solve.ratings(), "{grid}");
        }
    }
}

#[test]
fn chains_in_bulk_begin_to_refute_at_the_rating_of_the_best_chain() {
    let (mut procedure, mut chains) = (Procedure::default(), 0);
    for board in positions_needing(65, 300) {
        let best = hints("forcing-chain", &board, Want::Best).pop();
        let solution = Puzzle::new(*board.grid()).unwrap().solution;
        let is_chain = best.as_ref().is_some_and(|(hint, _)| hint.rule.key() == "forcing-chain");
        chains += usize::from(is_chain);
        for ceiling in (69..=80).map(Rating) {
            let refuted = procedure.refuted(&board, ceiling);
            let has_step = best.as_ref().is_some_and(|&(_, rating)| rating <= ceiling);
            assert!(has_step || refuted.is_empty(), "{board:?}");
            assert!(!(has_step && is_chain && refuted.is_empty()), "{board:?}");
            assert!(refuted.iter().all(|c| solution.get(c.cell) != Some(c.digit)), "{board:?}");
        }
    }
    assert!(chains >= 50, "{chains}");
}

#[test]
fn singles_in_bulk_never_rate_a_puzzle_that_has_no_solution() {
    let mut rater = Rater::default();
    for Puzzle { grid, solution } in sample_puzzles().into_iter().step_by(8) {
        let board = Board::new(&grid);
        for wrong in board.all_candidates().iter().filter(|c| solution.get(c.cell) != Some(c.digit))
        {
            let mut spoilt = board.clone();
            spoilt.place(wrong);
            assert!(rater.rate(&spoilt, Limit::default()).is_err(), "{grid} with {wrong:?}");
        }
    }
}

#[test]
fn no_strong_links_or_large_wing_removes_a_digit_of_the_solution() {
    let boards = positions_needing(54, 300);
    for rule in Scale::Sukaku.rules().into_iter().filter(|&rule| Scale::Se.floor(rule).is_none()) {
        let mut count = 0;
        for board in &boards {
            let solution = Puzzle::new(*board.grid()).unwrap().solution;
            for (hint, _) in hints(rule.key(), board, Want::Each) {
                assert!(
                    hint.removals().all(|c| board.has(c) && solution.get(c.cell) != Some(c.digit)),
                    "{hint:?}"
                );
                count += 1;
            }
        }
        assert!(count > 0, "{rule}");
    }
}

#[test]
fn cell_chains_in_bulk_refute_only_what_a_step_within_the_rating_does() {
    let (mut procedure, mut refuting) = (Procedure::default(), 0);
    for board in positions_needing(80, 60) {
        let hints = hints("cell-chain", &board, Want::Each);
        for ceiling in (83..=90).map(Rating) {
            let mut left = board.clone();
            for (hint, _) in hints.iter().filter(|&&(_, rating)| rating <= ceiling) {
                // A placement stands for the hint that removes the rest of its cell.
                left.remove_all(&match hint.effect {
                    Effect::Remove(removals) => removals,
                    Effect::Place(Candidate { cell, digit }) => {
                        board.select(Digits::ALL.without(digit), Cells::of(cell))
                    }
                });
            }
            let refuted = procedure.refuted(&board, ceiling);
            assert!(refuted.iter().all(|candidate| !left.has(candidate)), "{board:?}");
            refuting += usize::from(!refuted.is_empty());
        }
    }
    assert!(refuting > 100, "{refuting}");
}

#[test]
fn what_a_solver_remembers_changes_no_step() {
    let (mut solver, se) = (solver(), "se".parse().unwrap());
    for puzzle in sample_puzzles() {
        for (board, step) in
            walk(&mut solver, &puzzle).into_iter().filter(|(_, step)| step.rating.unwrap().0 > 15)
        {
            let (fresh, rating) = find_next(&board, &se, Limit::default()).unwrap().unwrap();
            assert_eq!(
                (fresh.rule, fresh.effect, rating),
                (step.inference.rule, step.inference.effect, step.rating)
            );
        }
    }
}

#[test]
fn bounded_searches_find_the_first_of_all_hints() {
    for board in positions_needing(65, 80) {
        for key in ["cycle", "nishio", "cell-chain", "dynamic-chain"] {
            assert_eq!(
                hints(key, &board, Want::Best).first(),
                hints(key, &board, Want::Each).first(),
                "{board:?}"
            );
        }
    }
}
