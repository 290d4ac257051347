//! The loop and its guessing, on proper puzzles and on others.

use super::{Outcome, Solve};
use crate::engine::board::{Board, Cell, Digit, Grid, Solutions, solutions};
use crate::engine::rules::Rule;
use crate::engine::testing::sample_puzzles;

const SETS: [&str; 6] = ["singles", "classic", "extended", "patterns", "singles,what-if", "se"];

/// Checks that the steps on the path lead to the final board, and that depths follow the guesses.
fn check_trace(start: &Board, solve: &Solve) {
    let (mut board, mut depth) = (start.clone(), 0);
    for step in &solve.steps {
        match step.inference.rule {
            Rule::GUESS => depth += 1,
            Rule::BACKTRACK => depth -= 1,
            _ => {}
        }
        assert_eq!(step.depth, depth);
        if step.on_path {
            assert!(
                step.inference
                    .placement()
                    .into_iter()
                    .chain(step.inference.removals())
                    .all(|open| board.has(open))
            );
            step.inference.effect.apply(&mut board);
        }
    }
    assert_eq!(board, solve.board);
}

#[test]
fn outside_failed_branches_no_step_contradicts_the_solution() {
    let mut failed_steps = 0;
    for rules in SETS.map(|set| set.parse().unwrap()) {
        for puzzle in sample_puzzles() {
            let start = Board::new(&puzzle.grid);
            let solve = crate::solve(&start, &rules);
            check_trace(&start, &solve);
            assert_eq!(*solve.board.grid(), puzzle.solution);
            assert_eq!(
                solve.outcome == Outcome::Guessed,
                solve.steps.iter().any(|step| step.depth > 0)
            );
            for step in solve.steps.iter().filter(|step| step.on_path) {
                let is_true = |candidate: crate::Candidate| {
                    puzzle.solution.get(candidate.cell) == Some(candidate.digit)
                };
                assert!(
                    step.inference.placement().is_none_or(is_true)
                        && !step.inference.removals().any(is_true)
                );
            }
            failed_steps += solve.steps.iter().filter(|step| !step.on_path).count();
        }
    }
    assert!(failed_steps > 0);
}

#[test]
fn a_spoilt_puzzle_is_solved_if_it_can_be_and_else_ends_in_a_contradiction() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut inconsistent = 0;
    for (puzzle, set) in sample_puzzles().into_iter().zip(SETS.iter().cycle()) {
        let mut grid = puzzle.grid;
        let given =
            Cell::all().filter(|&cell| grid.get(cell).is_some()).nth(random.usize(..17)).unwrap();
        grid.set(given, Digit::new(random.u8(..10)).filter(|_| random.bool()));
        let start = Board::new(&grid);
        let solve = crate::solve(&start, &set.parse().unwrap());
        check_trace(&start, &solve);
        assert_eq!(solve.board.is_solved(), solutions(&grid) != Solutions::None, "{set} {grid}");
        assert_eq!(solve.board.contradiction().is_some(), solve.outcome == Outcome::Inconsistent);
        assert_eq!(
            crate::rate(&start).err(),
            crate::engine::board::Puzzle::new(grid).err(),
            "{grid}"
        );
        inconsistent += usize::from(solve.outcome == Outcome::Inconsistent);
    }
    assert!(inconsistent > 50);
}

#[test]
fn the_empty_grid_is_filled_by_guessing() {
    for set in SETS {
        let solve = crate::solve(&Board::new(&Grid::EMPTY), &set.parse().unwrap());
        assert!(solve.outcome == Outcome::Guessed && solve.board.is_solved(), "{set}");
    }
}

#[test]
fn a_board_survives_being_printed_as_pencil_marks() {
    let rules = "classic".parse().unwrap();
    for puzzle in sample_puzzles() {
        let mut board = Board::new(&puzzle.grid);
        while crate::step(&mut board, &rules).is_some() {}
        assert_eq!(format!("{board:#}").parse(), Ok(board));
    }
}
