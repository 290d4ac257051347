//! Every step of every set is proved, and no step with a spoilt reason is.

use std::collections::BTreeMap;

use super::{Audit, Claim, Verdict};
use crate::engine::board::{Board, Cells, Puzzle};
use crate::engine::explain::example::example;
use crate::engine::limit::Limit;
use crate::engine::rules::{Effect, Inference, Pattern, Rule};
use crate::engine::solver::{RuleSet, Solver, find_next};
use crate::engine::testing::{puzzles_in, sample_puzzles, shared_text};

fn claims(puzzle: &Puzzle, solver: &mut Solver) -> Vec<Claim> {
    let steps = &solver.solve_puzzle(puzzle, Limit::default()).unwrap().steps;
    (steps.iter().map(|step| Claim {
        rule: step.inference.rule,
        depth: step.depth,
        on_path: step.on_path,
        effect: step.inference.effect.clone(),
        pattern: step.inference.pattern(),
    }))
    .collect()
}

fn net(board: &Board, rules: &RuleSet) -> Option<Inference> {
    Some(find_next(board, rules, Limit::default()).unwrap()?.0)
}

/// Proves each solve, and counts by rule the steps whose net had to be found again.
fn prove_all(puzzles: &[Puzzle], rules: &RuleSet) -> BTreeMap<&'static str, u32> {
    let (mut solver, mut replayed) = (Solver::new(rules.clone()), BTreeMap::new());
    for puzzle in puzzles {
        let mut audit = Audit::new(puzzle);
        for claim in claims(puzzle, &mut solver) {
            let verdict = audit.step(&claim, |board| {
                *replayed.entry(claim.rule.key()).or_default() += 1;
                net(board, rules)
            });
            assert_eq!(verdict, Ok(()), "{} {claim:?}\n{:#}", puzzle.grid, audit.position.board());
        }
        assert_eq!(audit.finish(), Ok(()));
    }
    replayed
}

fn prove_with_every_set(puzzles: &[Puzzle]) {
    for rules in RuleSet::named_sets().chain(["singles,what-if".parse().unwrap()]) {
        let replayed = prove_all(puzzles, &rules);
        let is_net =
            |key: &&str| ["what-if", "dynamic-chain", "dynamic-plus", "nested-chain"].contains(key);
        assert!(replayed.keys().all(is_net), "{}: {replayed:?}", rules.name());
    }
}

#[test]
fn every_step_but_a_net_is_proved_by_its_pattern_alone() {
    prove_with_every_set(&sample_puzzles());
}

#[test]
#[ignore = "reads ../shared"]
fn so_is_every_step_on_harder_puzzles() {
    prove_with_every_set(&puzzles_in(&shared_text("corpora/top95.txt")));
    let nested = puzzles_in(&shared_text("ratings/nested.tsv"));
    assert!(prove_all(&nested[..3], &"se".parse().unwrap()).contains_key("nested-chain"));
}

#[test]
#[ignore = "reads ../shared"]
fn so_are_the_patterns_of_the_hardest_puzzles() {
    let exotic = shared_text("ratings/exotic.tsv");
    let grids: Vec<_> = exotic.lines().filter_map(|line| line.split('\t').nth(1)).collect();
    let rules = "exotic patterns,classic,dynamic-chain".parse().unwrap();
    let replayed = prove_all(&puzzles_in(&grids.join("\n")), &rules);
    assert!(replayed.keys().all(|&key| key == "dynamic-chain"), "{replayed:?}");
}

#[test]
#[ignore = "reads ../shared"]
fn slow_so_is_every_step_on_the_corpora() {
    for name in ["corpora/top1465.txt", "ratings/random.tsv", "corpora/min17.txt"] {
        prove_with_every_set(&puzzles_in(&shared_text(name)));
    }
}

/// The verdict on a solve whose step at `index` is replaced.
fn verdict_with(puzzle: &Puzzle, claims: &[Claim], index: usize, spoilt: &Claim) -> Verdict {
    let mut audit = Audit::new(puzzle);
    claims[..index].iter().try_for_each(|claim| audit.step(claim, |_| None)).unwrap();
    audit.step(spoilt, |_| None)
}

#[test]
fn an_exotic_pattern_proves_its_effect_only_if_it_is_whole() {
    for rule in ["sk-loop", "junior-exocet", "tridagon"].map(Rule::keyed) {
        let example = example(rule).unwrap();
        let (puzzle, index) = (puzzles_in(example.puzzle)[0], example.seq - 1);
        let claims = claims(&puzzle, &mut Solver::new(example.rules.parse().unwrap()));
        let (claim, pattern) = (&claims[index], claims[index].pattern);
        assert_eq!(verdict_with(&puzzle, &claims, index, claim), Ok(()), "{rule}");
        let cells = pattern.cells.without((pattern.cells - pattern.special_cells).first().unwrap());
        let spoilt = Claim { pattern: Pattern { cells, ..pattern }, ..claim.clone() };
        assert!(verdict_with(&puzzle, &claims, index, &spoilt).is_err(), "{rule}");
    }
}

#[test]
fn a_true_effect_with_a_reason_that_does_not_imply_it_is_refused() {
    let mut solver = Solver::new("patterns".parse().unwrap());
    let (mut spoilt, mut refused) = (0, 0);
    for puzzle in sample_puzzles().iter().step_by(4) {
        let claims = claims(puzzle, &mut solver);
        for (index, claim) in claims.iter().enumerate().take_while(|(_, claim)| claim.depth == 0) {
            let (pattern, Effect::Remove(removed)) = (claim.pattern, &claim.effect) else {
                continue;
            };
            let with = |claim: Claim| verdict_with(puzzle, &claims, index, &claim);
            let cells = pattern.cells.without(pattern.cells.first().unwrap());
            let fewer = Pattern { cells, special_cells: pattern.special_cells & cells, ..pattern };
            let nothing = Pattern { cells: Cells::EMPTY, ..pattern };
            assert!(with(Claim { pattern: nothing, ..claim.clone() }).is_err());
            spoilt += 1;
            refused += u32::from(with(Claim { pattern: fewer, ..claim.clone() }).is_err());

            // A false candidate that has nothing to do with the pattern.
            let mut board = Board::new(&puzzle.grid);
            claims[..index].iter().for_each(|earlier| earlier.effect.apply(&mut board));
            let bystander = board.all_candidates().iter().find(|other| {
                let is_false = puzzle.solution.get(other.cell) != Some(other.digit);
                let is_near = other.cell.peers().with(other.cell).intersects(pattern.cells);
                is_false && !is_near
            });
            if let Some(bystander) = bystander.filter(|_| !claim.rule.entry().assumes_unique) {
                let effect = Effect::Remove(removed.iter().chain([bystander]).collect());
                let verdict = with(Claim { effect, ..claim.clone() });
                assert_eq!(verdict, Err("its reason does not imply its effect".into()));
            }
        }
    }
    // A few patterns, such as clusters of colors, have cells that one effect does not need.
    assert!(spoilt > 100 && refused * 100 > spoilt * 95, "{refused} of {spoilt}");
}
