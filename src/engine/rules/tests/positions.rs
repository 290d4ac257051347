//! Positions to try the rules in.

use crate::engine::board::{Board, Candidate, Cell, Cells, Digits, Grid, Puzzle};
use crate::engine::limit::Limit;
use crate::engine::solver::Solver;

/// The positions in which `patterns` needs more than a single, each with its solution. Every other one
/// loses some false candidates at random, which brings out shapes that solves seldom reach.
pub fn positions(puzzles: &[Puzzle], seed: u64) -> Vec<(Board, Grid)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut solver = Solver::new("patterns".parse().unwrap());
    let mut all = Vec::new();
    for puzzle in puzzles {
        let mut board = Board::new(&puzzle.grid);
        let solve = solver.solve_puzzle(puzzle, Limit::default()).unwrap();
        for step in solve.steps.iter().filter(|step| step.on_path) {
            if step.inference.rule.entry().family != "singles" {
                let share = if random.bool() { 0.0 } else { random.f64() * 0.4 };
                let is_dropped = |candidate: &Candidate| {
                    puzzle.solution.get(candidate.cell) != Some(candidate.digit)
                        && random.f64() < share
                };
                let mut thinned = board.clone();
                thinned.remove_all(&board.all_candidates().iter().filter(is_dropped).collect());
                all.push((thinned, puzzle.solution));
            }
            step.inference.effect.apply(&mut board);
        }
    }
    all
}

/// The positions that differ from `board` by one more candidate in one of `cells`, or by a digit there
/// being taken back.
pub fn one_candidate_more(board: &Board, cells: Cells) -> impl Iterator<Item = Board> {
    let marks: [Digits; 81] = std::array::from_fn(|index| board.marks(Cell::at(index)));
    let changes = cells.iter().flat_map(|cell| Digits::ALL.iter().map(move |digit| (cell, digit)));
    changes.filter_map(move |(cell, digit)| {
        let (mut grid, mut marks) = (*board.grid(), marks);
        // A placed digit that is in the way becomes its cell's only candidate.
        for other in cell.peers().with(cell) {
            if let Some(placed) = grid.get(other).filter(|&placed| placed == digit || other == cell)
            {
                grid.set(other, None);
                marks[other.index()].insert(placed);
            }
        }
        marks[cell.index()].insert(digit);
        Some(Board::with_marks(&grid, &marks).with_givens(board.givens()))
            .filter(|changed| changed != board)
    })
}
