use super::players::dice;
use super::refute::MOST_ROUNDS;
use super::*;
use crate::engine::board::disguise::Disguise;
use crate::engine::board::{Board, Candidate, Cell};
use crate::engine::testing::sample_puzzles;

/// The other candidates of the cell, and the digit's other places in its box, row and column.
fn competitors(board: &Board, Candidate { cell, digit }: Candidate) -> [Vec<Candidate>; 4] {
    let [in_box, in_row, in_column] = cell.positions().map(|(house, _)| {
        let places = (board.places(digit) & house.cells()).without(cell);
        places.iter().map(|cell| Candidate::new(cell, digit)).collect()
    });
    let in_cell = board.marks(cell).without(digit).iter().map(|digit| Candidate::new(cell, digit));
    [in_cell.collect(), in_box, in_row, in_column]
}

fn rounds_to_refute(mut board: Board, wrong: Candidate) -> u8 {
    let mut singles = vec![wrong];
    for round in 1..=MOST_ROUNDS {
        for &single in &singles {
            if !board.has(single) {
                return round;
            }
            board.place(single);
        }
        if board.is_broken() {
            return round;
        }
        let is_single = |&single: &Candidate| competitors(&board, single).iter().any(Vec::is_empty);
        singles = board.all_candidates().iter().filter(is_single).collect();
    }
    MOST_ROUNDS + 1
}

/// The cells to fill when there is no single, and the rounds that they take.
fn plain_soonest(board: &Board, truths: &[Candidate]) -> (Vec<Candidate>, u8) {
    let mut rounds = [[0; 9]; 81];
    for wrong in board.all_candidates().iter().filter(|candidate| !truths.contains(candidate)) {
        rounds[wrong.cell.index()][wrong.digit.index()] = rounds_to_refute(board.clone(), wrong);
    }
    let ways = truths.iter().flat_map(|&truth| competitors(board, truth).map(|way| (truth, way)));
    let costs = ways.map(|(truth, way)| {
        let each = way.iter().map(|wrong| rounds[wrong.cell.index()][wrong.digit.index()]);
        let standing = each.clone().filter(|&rounds| rounds > MOST_ROUNDS).count();
        let all = competitors(board, truth).map(|way| way.len());
        ((each.max().unwrap(), standing, all[0], all.iter().sum::<usize>()), truth)
    });
    let least = costs.clone().map(|(cost, _)| cost).min().unwrap();
    let mut nearest: Vec<_> = costs.filter(|&(cost, _)| cost == least).map(|way| way.1).collect();
    nearest.dedup();
    (nearest, least.0)
}

/// One player's steps, on an ordinary board.
fn plain_player(puzzle: &Puzzle, player: usize) -> Vec<Offer> {
    let (mut board, mut offers) = (Board::new(&puzzle.grid), Vec::new());
    while !board.is_solved() {
        let truth = |cell: Cell| Candidate::new(cell, puzzle.solution.get(cell).unwrap());
        let truths: Vec<_> = board.empty().iter().map(truth).collect();
        let mut kinds = [const { Vec::new() }; 3];
        for &truth in &truths {
            let is_last =
                truth.cell.houses().iter().any(|h| (h.cells() & board.empty()).len() == 1);
            let [naked, block, row, column] = competitors(&board, truth).map(|way| way.is_empty());
            if let Some(kind) = [is_last || block, row || column, naked].iter().position(|&is| is) {
                kinds[kind].push(truth);
            }
        }
        let empty = truths.len() as u8;
        let (chosen, rounds) = match kinds.iter().find(|kind| !kind.is_empty()) {
            Some(kind) => (vec![kind[kind.len() * usize::from(dice(empty)[player]) / 256]], 0),
            None => plain_soonest(&board, &truths),
        };
        let [boxes, lines, naked] = kinds.map(|kind| kind.len() as u8);
        offers.push(Offer { empty, boxes, lines, naked, rounds });
        chosen.into_iter().for_each(|truth| board.place(truth));
    }
    offers
}

#[test]
fn each_simulated_player_steps_as_a_plain_one_does() {
    let mut longest = 0;
    for (index, puzzle) in sample_puzzles().iter().enumerate().step_by(5) {
        let mut offers = Vec::new();
        simulate(puzzle, |offer| offers.push(offer));
        let player = index % PLAYERS;
        let own: Vec<_> = offers.into_iter().skip(player).step_by(PLAYERS).collect();
        assert_eq!(own, plain_player(puzzle, player), "{}", puzzle.grid);
        longest = own.iter().fold(longest, |longest, offer| longest.max(offer.rounds));
    }
    assert!(longest >= 5, "the sample must reach long refutations");
}

#[test]
fn the_integer_logarithm_is_right_to_two_decimals() {
    for total in (0..40).map(|power| 1.7_f64.powi(power) as u64) {
        let exact = (1.0 + total as f64 / f64::from(COST_UNIT) / PLAYERS as f64).log2();
        assert!((score(total) - exact).abs() < 0.0051, "{total}");
    }
}

#[test]
fn effort_falls_as_clues_are_added() {
    let Puzzle { grid, solution } = sample_puzzles()[0];
    let with_first = |count: usize| {
        let mut grid = grid;
        Cell::all().take(count).for_each(|cell| grid.set(cell, solution.get(cell)));
        grid.set(Cell::at(80), None);
        effort(&Puzzle { grid, solution })
    };
    let scores = [20, 40, 60, 81].map(with_first);
    assert!(scores.is_sorted_by(|a, b| a > b) && scores[3] > 0.0, "{scores:?}");
}

#[test]
fn equivalent_puzzles_get_nearly_the_same_effort() {
    let pair = [
        "....59.2.5.1.7.....8.6......6.2.....4..79.1..1.5....6...9....1.3....4..9.5..2.8..",
        ".7...285...1...2......75..6.8..6...3..49.1.8.2..8...9.9..6..7...3...9.....2......",
    ];
    let disguised = sample_puzzles().into_iter().map(|puzzle| {
        [puzzle, Puzzle::new(Disguise::new(1, &puzzle.grid).grid(&puzzle.grid)).unwrap()]
    });
    let pair = pair.map(|text| Puzzle::new(text.parse().unwrap()).unwrap());
    for [one, other] in disguised.chain([pair]) {
        assert!((effort(&one) - effort(&other)).abs() < 0.15, "{}", one.grid);
    }
}

#[test]
fn a_quotient_is_that_of_whole_numbers() {
    for dividend in (0..=81).map(|empty| empty * COST_UNIT * UNIT) {
        for divisor in 1..10_000 {
            assert_eq!(quotient(dividend, divisor), dividend / divisor, "{dividend} / {divisor}");
        }
    }
}
