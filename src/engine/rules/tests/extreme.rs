//! The rules that `extreme` adds, which ordinary positions seldom have.

use fastrand::Rng;

use super::{assert_follows, assert_sound, checked_findings, deduced, touched};
use crate::engine::board::disguise::Disguise;
use crate::engine::board::{Board, Candidate, Cell, Digit, Digits, Grid, Puzzle};
use crate::engine::explain::example::example;
use crate::engine::limit::Limit;
use crate::engine::rules::{Inference, Rule};
use crate::engine::solver::{Finder, find_all};
use crate::engine::testing::{puzzles_in, shared_text};

const PATTERNS: [Rule; 3] =
    [Rule::keyed("sk-loop"), Rule::keyed("junior-exocet"), Rule::keyed("tridagon")];

fn moved(Candidate { cell, digit }: Candidate, disguise: &Disguise) -> Candidate {
    let [row, column, digit] = disguise.mark([cell.row(), cell.column(), digit.get()]);
    Candidate::new(Cell::new(row, column).unwrap(), Digit::new(digit).unwrap())
}

/// Checks that a rule makes these removals in many equivalent forms of a position.
fn assert_found_in_disguise(rule: Rule, board: &Board, removals: &[Candidate]) {
    for seed in 0..12 {
        let (disguise, mut marks) = (Disguise::new(seed, board.grid()), [Digits::EMPTY; 81]);
        for candidate in board.all_candidates().iter().map(|each| moved(each, &disguise)) {
            marks[candidate.cell.index()].insert(candidate.digit);
        }
        let board = Board::with_marks(&disguise.grid(board.grid()), &marks);
        let found = checked_findings(rule, &board);
        let removed: Vec<_> = found.iter().flat_map(|each| touched(&each.effect)).collect();
        let is_removed = |&wanted: &Candidate| removed.contains(&moved(wanted, &disguise));
        assert!(removals.iter().all(is_removed), "{rule} in {board:#}");
    }
}

/// Checks the patterns while random false candidates leave a position, and then true digits fill it.
fn assert_sound_as_it_thins(mut board: Board, solution: &Grid, random: &mut Rng) {
    while board.empty().len() > 30 {
        for rule in PATTERNS {
            for finding in checked_findings(rule, &board) {
                assert_sound(rule, &finding.effect, &board, solution);
            }
        }
        for _ in 0..8 {
            let Some(any) = random.choice(Vec::from_iter(board.all_candidates().iter())) else {
                return;
            };
            if solution.get(any.cell) == Some(any.digit) {
                board.place(any)
            } else {
                board.remove(any)
            }
        }
    }
}

#[test]
fn a_pattern_is_found_in_any_form_and_stays_sound_as_its_position_thins() {
    for rule in PATTERNS {
        let example = example(rule).unwrap();
        let board = example.hint.board;
        assert_found_in_disguise(rule, &board, &touched(&example.hint.inference.effect));
        let solution = Puzzle::new(*board.grid()).unwrap().solution;
        assert_sound_as_it_thins(board, &solution, &mut Rng::with_seed(1));
    }
}

#[test]
fn a_list_has_the_chains_of_the_scales_each_kind_by_itself() {
    for key in ["cell-chain", "region-chain", "dynamic-chain"] {
        let (rule, board) = (Rule::keyed(key), example(Rule::keyed(key)).unwrap().hint.board);
        let all = |rules: &str| -> Vec<Inference> {
            let found = find_all(&board, &rules.parse().unwrap(), Limit::default()).unwrap();
            found.into_iter().map(|(inference, _)| inference).collect()
        };
        let (listed, solution) = (all(key), Puzzle::new(*board.grid()).unwrap().solution);
        for inference in &listed {
            assert!(inference.rule == rule && !inference.reason.branches().is_empty());
            assert_sound(rule, &inference.effect, &board, &solution);
            inference.reason.branches().iter().for_each(|branch| assert_follows(branch, &board));
        }
        for rated in all("se").iter().filter(|inference| inference.rule == rule) {
            assert!(listed.iter().any(|own| own.effect == rated.effect), "{rated:?}");
        }
        assert_eq!(Finder::default().first_of(&[rule], &board).unwrap().effect, listed[0].effect);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_patterns_give_the_removals_that_another_solver_found() {
    let removal = |text: &str| {
        let [_, row, _, column, _, digit] = text.as_bytes().try_into().unwrap();
        let cell = Cell::new(row - b'0', column - b'0').unwrap();
        Candidate::new(cell, Digit::new(digit - b'0').unwrap())
    };
    for line in shared_text("ratings/exotic.tsv").lines().skip(1) {
        let [key, _, marks, removes] = Vec::from_iter(line.split('\t')).try_into().unwrap();
        let removals: Vec<_> = removes.split(',').map(removal).collect();
        assert_found_in_disguise(Rule::keyed(key), &marks.parse().unwrap(), &removals);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn slow_no_rule_contradicts_the_solution_of_the_hardest_puzzles() {
    let mut random = Rng::with_seed(2);
    for name in ["corpora/hardest375.txt", "corpora/eleven200.txt"] {
        let puzzles = puzzles_in(&shared_text(name));
        assert!(deduced("extreme", &puzzles) < puzzles.len());
        for puzzle in puzzles.iter().step_by(5) {
            assert_sound_as_it_thins(Board::new(&puzzle.grid), &puzzle.solution, &mut random);
        }
    }
}
