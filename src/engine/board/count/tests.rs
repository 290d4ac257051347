use super::*;
use crate::engine::board::{Cell, Digit, Digits};
use crate::engine::testing::sample_puzzles;

/// Plain backtracking in the cell with the fewest digits, adding to `found` up to two solutions.
fn plain(grid: &mut Grid, allowed: &[Digits; 81], found: &mut Vec<Grid>) {
    let marks = |cell: Cell| {
        allowed[cell.index()] - cell.peers().iter().filter_map(|peer| grid.get(peer)).collect()
    };
    let empty = Cell::all().filter(|&cell| grid.get(cell).is_none());
    let Some((cell, digits)) = empty.map(|cell| (cell, marks(cell))).min_by_key(|(_, d)| d.len())
    else {
        return found.push(*grid);
    };
    for digit in digits {
        if found.len() < 2 {
            grid.set(cell, Some(digit));
            plain(grid, allowed, found);
        }
    }
    grid.set(cell, None);
}

fn plain_solutions(mut grid: Grid, allowed: &[Digits; 81]) -> Solutions {
    let mut grids = Vec::new();
    if grid.conflict().is_none() {
        plain(&mut grid, allowed, &mut grids);
    }
    match grids[..] {
        [] => Solutions::None,
        [solution] => Solutions::One(solution),
        _ => Solutions::Several,
    }
}

#[test]
fn both_searches_agree_with_plain_backtracking() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut outcomes = [0; 3];
    for puzzle in sample_puzzles() {
        let mut grid = puzzle.grid;
        for _ in 0..3 {
            let cell = Cell::at(random.usize(..81));
            grid.set(cell, [None, puzzle.solution.get(cell), Digit::new(1)][random.usize(..3)]);
            let expected = plain_solutions(grid, &[Digits::ALL; 81]);
            assert_eq!(solutions(&grid), expected, "{grid}");
            assert_eq!(expected, Found::by_careful_search(&Bands::of_grid(&grid)).into(), "{grid}");
            outcomes[match expected {
                Solutions::None => 0,
                Solutions::One(_) => 1,
                Solutions::Several => 2,
            }] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn pencil_marks_narrow_the_count() {
    let mut random = fastrand::Rng::with_seed(2);
    for puzzle in sample_puzzles().iter().step_by(3) {
        let mut grid = puzzle.grid;
        (0..4).for_each(|_| grid.set(Cell::at(random.usize(..81)), None));
        let mut allowed = [Digits::ALL; 81];
        (0..20).for_each(|_| allowed[random.usize(..81)].remove(Digit::at(random.usize(..9))));
        let board = Board::with_marks(&grid, &allowed);
        assert_eq!(solutions_from(&board), plain_solutions(grid, &allowed), "{board:?}");
    }
}

#[test]
fn a_full_grid_is_its_own_solution_unless_a_digit_is_wrong() {
    let solution = sample_puzzles()[0].solution;
    assert_eq!(solutions(&solution), Solutions::One(solution));
    for (cell, digit) in Cell::all().flat_map(|cell| Digit::all().map(move |digit| (cell, digit))) {
        let mut grid = solution;
        grid.set(cell, Some(digit));
        assert_eq!(solutions(&grid) == Solutions::None, grid != solution, "{grid}");
    }
}

#[test]
fn a_clue_is_needed_exactly_if_its_loss_allows_another_solution() {
    for puzzle in sample_puzzles().iter().step_by(10) {
        for cell in Cell::all() {
            let mut grid = puzzle.grid;
            grid.set(cell, None);
            let clue = Candidate::new(cell, puzzle.solution.get(cell).unwrap());
            assert_eq!(is_solvable_without(&grid, clue), solutions(&grid) == Solutions::Several);
        }
    }
}

#[test]
fn sparse_grids_that_defeat_backtracking_are_settled() {
    assert_eq!(solutions(&Grid::EMPTY), Solutions::Several);
    // Found by climbing towards the slowest input. Without subsets each takes thousands of guesses.
    for text in [
        "56..98.......2.7..2............1.89..........3..........5....8.....7..5........63",
        "1.4........8..5.......2..83......6......6......3........6...45.4..2..1...1.6.....",
        "..3...6......4......5............2.....3..45.16.........42........51...8....3....",
    ] {
        let grid: Grid = text.parse().unwrap();
        assert_eq!((grid.conflict(), solutions(&grid)), (None, Solutions::None));
    }
}

#[test]
fn random_solutions_are_valid_and_differ() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut grids: Vec<_> =
        (0..100).filter_map(|_| random_solution(&Grid::EMPTY, &mut random)).collect();
    assert!(grids.iter().all(|grid| grid.clues() == 81 && grid.conflict().is_none()));
    grids.sort();
    grids.dedup();
    assert!(grids.len() > 90);
}
