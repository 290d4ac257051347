//! The measures against plain versions of their definitions, and against published values.

use std::collections::HashSet;

use super::{Measure, Measured};
use crate::engine::board::{Board, Candidate, Cell, Grid, House, Puzzle, Solutions, solutions};
use crate::engine::limit::Limit;
use crate::engine::testing::{puzzles_in, sample_puzzles, shared_text};

/// The puzzle that the command's tests measure.
const HARD: &str =
    ".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6.";

fn value(measure: Measure, puzzle: &Puzzle) -> Measured {
    measure.of(puzzle, Limit::default()).unwrap()
}

fn number(measure: Measure, puzzle: &Puzzle) -> u32 {
    value(measure, puzzle).to_string().parse().unwrap()
}

fn singles(board: &Board) -> Vec<Candidate> {
    let is_alone = |&Candidate { cell, digit }: &Candidate| {
        let is_hidden = |house: House| (board.places(digit) & house.cells()).len() == 1;
        board.marks(cell).len() == 1 || cell.positions().iter().any(|&(house, _)| is_hidden(house))
    };
    board.all_candidates().iter().filter(is_alone).collect()
}

fn with(board: &Board, candidate: Candidate) -> Board {
    let mut next = board.clone();
    next.place(candidate);
    next
}

fn settled(mut board: Board) -> Board {
    while let Some(&single) = singles(&board).first().filter(|_| !board.is_broken()) {
        board.place(single);
    }
    board
}

/// Singles, and the removal of whatever is refuted, until neither applies.
fn closure(board: &Board, refutes: &dyn Fn(&Board) -> bool) -> Board {
    let mut board = settled(board.clone());
    while !board.is_broken() {
        let Some(wrong) = board.all_candidates().iter().find(|&one| refutes(&with(&board, one)))
        else {
            break;
        };
        board.remove(wrong);
        board = settled(board);
    }
    board
}

/// Whether some sequence of at most `spare` singles breaks the board.
fn breaks_within(board: &Board, spare: u32, seen: &mut HashSet<Grid>) -> bool {
    board.is_broken()
        || spare > 0
            && seen.insert(*board.grid())
            && singles(board).iter().any(|&one| breaks_within(&with(board, one), spare - 1, seen))
}

fn has_backdoor(board: &Board, solution: &Grid, size: u32) -> bool {
    let key = |cell| Candidate::new(cell, solution.get(cell).unwrap());
    let board = settled(board.clone());
    board.is_solved()
        || size > 0
            && (board.empty().iter())
                .any(|cell| has_backdoor(&with(&board, key(cell)), solution, size - 1))
}

/// Where each row, or each column, may go: 1,296 ways.
fn line_orders() -> Vec<[usize; 9]> {
    let threes = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let order = |n: usize| {
        let digit = |place: usize| n / 6_usize.pow(place as u32) % 6;
        std::array::from_fn(|line| {
            3 * threes[digit(3)][line / 3] + threes[digit(line / 3)][line % 3]
        })
    };
    (0..1296).map(order).collect()
}

fn moved(grid: &Grid, rows: &[usize; 9], columns: &[usize; 9], turn: usize, cell: usize) -> u8 {
    let (row, column) = (rows[cell / 9], columns[cell % 9]);
    grid.values()[[9 * row + column, 9 * column + row][turn]]
}

fn plain_automorphisms(grid: &Grid) -> u32 {
    let (orders, mut count) = (line_orders(), 0);
    for (rows, turn) in orders.iter().flat_map(|rows| [(rows, 0), (rows, 1)]) {
        for columns in &orders {
            let mut names = [0; 10];
            count += u32::from((0..81).all(|cell| {
                let (from, to) = (moved(grid, rows, columns, turn, cell), grid.values()[cell]);
                if names[usize::from(from)] == 0 && from != 0 && !names.contains(&to) {
                    names[usize::from(from)] = to;
                }
                (from == 0) == (to == 0) && names[usize::from(from)] == to
            }));
        }
    }
    count
}

#[test]
fn depth_and_expansion_are_those_of_the_plain_definitions() {
    for puzzle in sample_puzzles().iter().step_by(8) {
        let start = settled(Board::new(&puzzle.grid));
        assert_eq!(value(Measure::Expanded, puzzle), Measured::Grid(*start.grid()));
        let after_trials = closure(&start, &|board| settled(board.clone()).is_broken());
        let depth = u32::from(!start.is_solved()) + u32::from(!after_trials.is_solved());
        assert_eq!(number(Measure::TeDepth, puzzle), depth, "{}", puzzle.grid);
        assert_eq!(value(Measure::Bxb, puzzle) == Measured::Undefined, depth != 2);
    }
}

#[test]
fn b_is_the_least_length_that_solves() {
    let mut seen = HashSet::new();
    for puzzle in sample_puzzles().iter().take(260).step_by(9).chain(&puzzles_in(HARD)) {
        let solves = |length: u32| {
            let refutes =
                |board: &Board| length > 0 && breaks_within(board, length - 1, &mut HashSet::new());
            closure(&Board::new(&puzzle.grid), &refutes).is_solved()
        };
        let b = number(Measure::B, puzzle);
        assert!(solves(b) && (b == 0 || !solves(b - 1)), "{}", puzzle.grid);
        seen.insert(b);
    }
    assert!(seen.len() >= 4, "{seen:?}");
}

#[test]
fn backdoor_and_minimal_agree_with_brute_force() {
    for puzzle in sample_puzzles().iter().step_by(12).chain(&puzzles_in(HARD)) {
        let opens = |&size: &u32| has_backdoor(&Board::new(&puzzle.grid), &puzzle.solution, size);
        assert_eq!(Some(number(Measure::Backdoor, puzzle)), (0..).find(opens));
        let is_needed = |cell: Cell| {
            let mut rest = puzzle.grid;
            rest.set(cell, None);
            rest == puzzle.grid || solutions(&rest) == Solutions::Several
        };
        assert_eq!(number(Measure::Minimal, puzzle), u32::from(Cell::all().all(is_needed)));
        let (mut fuller, blank) = (*puzzle, puzzle.grid.blanks().first().unwrap());
        fuller.grid.set(blank, puzzle.solution.get(blank));
        assert_eq!(number(Measure::Minimal, &fuller), 0);
    }
}

#[test]
fn automorphisms_agree_with_brute_force() {
    // Each row is the first, shifted, which makes the grid about as symmetric as one can be.
    let shifted = |cell: usize| (cell / 9 % 3 * 3 + cell / 27 + cell % 9) as u8 % 9 + 1;
    let blanking = |is_blank: fn(usize, u8) -> bool| {
        let value = |cell| if is_blank(cell, shifted(cell)) { 0 } else { shifted(cell) };
        Puzzle::new(Grid::from_values(std::array::from_fn(value))).unwrap()
    };
    let puzzles =
        [blanking(|_, digit| digit == 9), blanking(|cell, _| cell < 9), sample_puzzles()[0]];
    let counts = puzzles.map(|puzzle| number(Measure::Automorphisms, &puzzle));
    assert_eq!(counts, puzzles.map(|puzzle| plain_automorphisms(&puzzle.grid)));
    assert!(counts[0] > 1 && counts[1] > 1 && counts[2] == 1, "{counts:?}");
}

#[test]
fn equivalent_puzzles_get_equal_values() {
    let (orders, mut random) = (line_orders(), fastrand::Rng::with_seed(1));
    for puzzle in sample_puzzles().iter().step_by(10) {
        let [rows, columns] = [(); 2].map(|()| orders[random.usize(..orders.len())]);
        let (turn, mut names) = (random.usize(..2), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
        random.shuffle(&mut names[1..]);
        let renamed = |cell| names[usize::from(moved(&puzzle.grid, &rows, &columns, turn, cell))];
        let disguised = Puzzle::new(Grid::from_values(std::array::from_fn(renamed))).unwrap();
        for measure in Measure::ALL.into_iter().filter(|&measure| measure != Measure::Expanded) {
            assert_eq!(value(measure, puzzle), value(measure, &disguised), "{measure}");
        }
    }
}

/// Checks the puzzles of a file whose published value is at most `most`.
fn check_published(name: &str, measure: Measure, most: u32) {
    let text = shared_text(&format!("ratings/{name}.tsv"));
    let published = text.lines().filter_map(|line| line.split('\t').nth(1)?.parse().ok());
    let cases: Vec<(_, u32)> = puzzles_in(&text).into_iter().zip(published).collect();
    assert!(cases.len() > 50 && cases.len() + 1 == text.lines().count());
    for (puzzle, published) in cases.iter().filter(|&&(_, published)| published <= most) {
        assert_eq!(number(measure, puzzle), *published, "{}", puzzle.grid);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_published_values_are_matched() {
    check_published("depths", Measure::TeDepth, u32::MAX);
    check_published("braids", Measure::B, u32::MAX);
    check_published("bxb", Measure::Bxb, 3);
}

#[test]
#[ignore = "reads ../shared, and takes a minute"]
fn slow_so_are_the_highest() {
    check_published("bxb", Measure::Bxb, u32::MAX);
}
