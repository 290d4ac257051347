//! Every rule is held to a plain, slow version of itself, and to the known solution.

mod extreme;
mod plain;
mod plain_advanced;
mod plain_alternating;
mod plain_basic;
mod plain_chains;
mod plain_exotic;
mod plain_patterns;
mod positions;

use std::collections::{BTreeMap, BTreeSet};

use super::shapes::Closure;
use super::{Branch, Cause, Effect, Finding, Flow, Reason, Rule, Search, Statement};
use crate::engine::board::{Board, Candidate, Candidates, Cells, Digits, Grid, Puzzle};
use crate::engine::explain::Hint;
use crate::engine::explain::example::example;
use crate::engine::limit::Limit;
use crate::engine::solver::{Outcome, Solver};
use crate::engine::testing::{puzzles_in, sample_puzzles, shared_text};
use plain::Effects;
use positions::{one_candidate_more, positions};

fn searchable() -> impl Iterator<Item = Rule> {
    Rule::all().filter(|rule| rule.entry().search.is_some())
}

fn findings(rule: Rule, board: &Board) -> Vec<Finding> {
    let mut all = Vec::new();
    let _ = rule.entry().search.unwrap().run(board, &mut |finding| {
        all.push(finding);
        Flow::Continue(())
    });
    all
}

fn touched(effect: &Effect) -> Vec<Candidate> {
    match effect {
        Effect::Place(candidate) => vec![*candidate],
        Effect::Remove(candidates) => candidates.iter().collect(),
    }
}

/// Checks a rule against its plain version, and gives its findings.
fn checked_findings(rule: Rule, board: &Board) -> Vec<Finding> {
    let found = findings(rule, board);
    if let Some(expected) = plain_chains::lengths(rule.key(), board) {
        // The first chain to remove a candidate must be a shortest one for it.
        let mut lengths = BTreeMap::new();
        for finding in &found {
            for candidate in touched(&finding.effect) {
                lengths.entry(candidate).or_insert(finding.reason.branches()[0].len() / 2);
            }
        }
        assert_eq!(lengths, expected, "{rule} in {board:?}");
        assert!(found.is_sorted_by_key(|finding| finding.reason.branches()[0].len()), "{board:?}");
    } else if let Some(expected) = plain_alternating::lengths(rule.key(), board) {
        assert_shortest(rule, &found, &expected, board);
    } else if let Some(expected) = all_removed(rule, board) {
        let removed: BTreeSet<_> = found.iter().flat_map(|each| touched(&each.effect)).collect();
        assert_eq!(removed, expected, "{rule} in {board:?}");
    } else {
        let effects: Effects = found.iter().map(|finding| touched(&finding.effect)).collect();
        assert_eq!(effects, plain::effects(rule.key(), board), "{rule} in {board:?}");
    }
    found
}

/// For a rule that does not report every instance, all that its instances remove.
fn all_removed(rule: Rule, board: &Board) -> Option<BTreeSet<Candidate>> {
    match rule.key() {
        "remote-pair" => Some(plain_chains::remote_pair(board)),
        "death-blossom" => Some(plain_advanced::death_blossom(board).into_iter().collect()),
        "sk-loop" => Some(plain_exotic::sk_loop(board).into_iter().collect()),
        "franken-fish" => Some(plain_advanced::franken_fish(board).into_iter().collect()),
        _ => None,
    }
}

/// Checks that alternating chains remove the `expected` candidates, each first with a shortest chain.
fn assert_shortest(
    rule: Rule,
    found: &[Finding],
    expected: &BTreeMap<Candidate, usize>,
    board: &Board,
) {
    let (mut lengths, mut in_rings) = (BTreeMap::new(), BTreeSet::new());
    for finding in found {
        let Reason::Chain(chain, _) = &finding.reason else { panic!("{rule} gives {finding:?}") };
        for candidate in touched(&finding.effect) {
            lengths.entry(candidate).or_insert(chain.links.len());
            if chain.closure == Closure::Ring && chain.sets().next().is_some() {
                in_rings.insert(candidate);
            }
        }
    }
    // A ring locks its sets, which an open chain shows only by passing one of them twice.
    let is_spared = |candidate: &Candidate, length: usize| {
        in_rings.contains(candidate)
            && expected.get(candidate).is_none_or(|&open| open == length + 1)
    };
    assert!(expected.keys().all(|target| lengths.contains_key(target)), "{rule} in {board:?}");
    for (candidate, &length) in &lengths {
        let is_shortest = expected.get(candidate) == Some(&length);
        assert!(is_shortest || is_spared(candidate, length), "{rule}, {candidate:?} in {board:?}");
    }
    assert!(
        found.is_sorted_by_key(|finding| finding.reason.pattern().length.map(|n| n.div_ceil(2)))
    );
}

/// Whether a rule is to be tried in the position with this number. Some have thousands of instances,
/// or a plain version that tries millions.
fn is_due(rule: Rule, index: usize) -> bool {
    let dear = ["what-if", "als-xy-wing", "als-chain", "als-aic", "franken-fish", "grouped-chain"];
    index.is_multiple_of(16) || !dear.contains(&rule.key())
}

fn assert_sound(rule: Rule, effect: &Effect, board: &Board, solution: &Grid) {
    let is_true = |candidate: Candidate| solution.get(candidate.cell) == Some(candidate.digit);
    let candidates = touched(effect);
    let places = matches!(effect, Effect::Place(_));
    assert!(!candidates.is_empty(), "{rule} changes nothing in {board:?}");
    for candidate in candidates {
        assert!(board.has(candidate) && is_true(candidate) == places, "{rule} in {board:?}");
    }
}

/// Checks that each link of a branch can be seen on the board.
fn assert_follows(branch: &Branch, board: &Board) {
    for (index, node) in branch.iter().enumerate() {
        let Statement { candidate, holds } = node.statement;
        assert!(board.has(candidate) && node.parents.iter().all(|&parent| parent < index));
        let options = match node.cause {
            Cause::Cell => board.select(Digits::ALL, Cells::of(candidate.cell)),
            Cause::House(house) => board.select(Digits::of(candidate.digit), house.cells()),
            Cause::Assumption | Cause::Rule(_) => continue,
        };
        let parents: Vec<_> = node.parents.iter().map(|&parent| branch[parent].statement).collect();
        let mut others = options.iter().filter(|&other| other != candidate);
        let is_parent = |candidate| parents.contains(&Statement { candidate, holds: !holds });
        let follows = if holds { others.all(is_parent) } else { others.any(is_parent) };
        assert!(options.contains(candidate) && follows, "{node:?} in {board:?}");
    }
}

#[test]
fn each_rule_agrees_with_its_plain_version() {
    assert_all_agree(positions(&sample_puzzles(), 1).iter().step_by(23));
}

#[test]
#[ignore = "takes up to a minute"]
fn slow_each_rule_agrees_with_its_plain_version_everywhere() {
    assert_all_agree(positions(&sample_puzzles(), 5).iter());
}

#[test]
fn a_chain_of_one_set_claims_nothing_for_the_other_digits_of_the_set() {
    // In the set r4c45, both 3 and 7 lie only in r4c5.
    let marks = "\
        .2.456....2..56.....3......1...567.........8.1...567..1..456..9...4....91..456...\
        ...456.8.1............5..8...3.......2...............9...456.........7.....456.8.\
        ......7..........9....5..8....4.....1...5....1...56....2.........3......1...56.8.\
        123..6....2...67..12....7..1........1.3...7.....4............8.....5............9\
        1...5...........8....4......2...............91...5.7..1.....7.......6.....3......\
        1.3.5........5.7..........91...5.78......6...1.3.5.78.1..4..7...2.4.....12.4..7..\
        1...5..89.2..5.7..1...5.78.1...567..1.345.7..1.3.5678...34567.9.2.4....9.2.4567..\
        .2..5..89..3...........6.......5.78....4..7......5.78....45.7.91.........2.45.7..\
        1...5.......4.....1...5.7..........91.3.5.7...2.........3.56..........8.....567..";
    let found = checked_findings(Rule::keyed("als-aic"), &marks.parse().unwrap());
    assert!(found.iter().any(|finding| finding.reason.pattern().length == Some(1)));
}

fn assert_all_agree<'a>(positions: impl Iterator<Item = &'a (Board, Grid)>) {
    let uses = |(index, (board, _)): (usize, &'a (Board, Grid))| {
        let rules =
            searchable().filter(move |&rule| rule.key() == "what-if" || is_due(rule, index));
        rules.map(move |rule| checked_findings(rule, board).len())
    };
    assert!(positions.enumerate().flat_map(uses).sum::<usize>() > 1000);
}

#[test]
fn each_rule_applies_in_its_example_and_not_in_the_near_misses() {
    // Singles find a way round one more candidate, so what-if has its near misses below.
    for rule in searchable().filter(|rule| rule.key() != "what-if") {
        let Hint { board, inference, .. } = example(rule).unwrap().hint;
        let target = touched(&inference.effect)[0];
        let is_same = |found: &Finding| {
            found.reason.pattern().cells == inference.pattern().cells
                && touched(&found.effect).contains(&target)
        };
        let still_applies = |board: &Board| checked_findings(rule, board).iter().any(is_same);
        assert!(still_applies(&board), "{rule}");
        let links = inference.reason.branches().iter().flatten();
        let cells: Cells =
            links.map(|node| node.statement.candidate.cell).chain(inference.cells()).collect();
        let mut changed = one_candidate_more(&board, cells | inference.pattern().base.cells());
        assert!(
            changed.any(|board| !still_applies(&board)),
            "nothing spoils the example of {rule}"
        );
    }
}

#[test]
fn no_instance_of_any_rule_contradicts_the_solution() {
    assert_all_sound(&positions(&sample_puzzles(), 2));
}

#[test]
#[ignore = "reads ../shared"]
fn no_instance_contradicts_the_solution_in_the_corpora() {
    for (name, every) in [("top95.txt", 2), ("top1465.txt", 30), ("min17.txt", 100)] {
        let puzzles = puzzles_in(&shared_text(&format!("corpora/{name}")));
        assert_all_sound(&positions(&puzzles.into_iter().step_by(every).collect::<Vec<_>>(), 3));
    }
}

fn assert_all_sound(positions: &[(Board, Grid)]) {
    for (index, (board, solution)) in positions.iter().enumerate() {
        for rule in searchable().filter(|&rule| is_due(rule, index)) {
            for Finding { effect, reason } in findings(rule, board) {
                assert_sound(rule, &effect, board, solution);
                if let Reason::Chain(chain, _) = &reason {
                    plain_alternating::assert_linked(chain, board);
                }
                // An XYZ-chain's links hold only once its target is assumed.
                if rule.key() != "xyz-chain" {
                    reason.branches().iter().for_each(|branch| assert_follows(branch, board));
                }
            }
        }
    }
}

#[test]
fn a_search_of_what_has_changed_finds_what_a_whole_one_does() {
    let positions = positions(&sample_puzzles()[200..], 6);
    let is_local = |rule: &Rule| !matches!(rule.entry().search, Some(Search::Whole(_)));
    for rule in searchable().filter(is_local) {
        let (search, mut barren) = (rule.entry().search.unwrap(), Candidates::EMPTY);
        for (board, _) in &positions {
            let first = |barren: &mut Candidates| {
                let mut first = None;
                let _ = search.run_since(board, barren, &mut |finding| {
                    first = Some(finding);
                    Flow::Break(())
                });
                first
            };
            assert_eq!(
                first(&mut barren),
                first(&mut { Candidates::EMPTY }),
                "{rule} in {board:?}"
            );
        }
    }
}

#[test]
fn what_if_spares_the_false_candidates_that_singles_do_not_refute() {
    let (rule, board) =
        (Rule::keyed("what-if"), example(Rule::keyed("nishio")).unwrap().hint.board);
    let false_candidates = board.all_candidates().iter().count() - board.empty().len();
    assert!((1..false_candidates).contains(&checked_findings(rule, &board).len()));
}

#[test]
fn a_what_if_ends_in_a_clash() {
    for (board, _) in positions(&sample_puzzles(), 4).iter().step_by(100) {
        for finding in findings(Rule::keyed("what-if"), board) {
            let branch = &finding.reason.branches()[0];
            let last = branch.last().unwrap().statement;
            assert_eq!(touched(&finding.effect), [branch[0].statement.candidate]);
            assert!(branch.iter().any(|node| node.statement == Statement { holds: false, ..last }));
        }
    }
}

/// How many puzzles the rules finish without a guess. Every step on the way is checked.
fn deduced(rules: &str, puzzles: &[Puzzle]) -> usize {
    let mut solver = Solver::new(rules.parse().unwrap());
    let is_deduced = |puzzle: &&Puzzle| {
        let mut board = Board::new(&puzzle.grid);
        let solve = solver.solve_puzzle(puzzle, Limit::default()).unwrap();
        for step in solve.steps.iter().filter(|step| step.on_path) {
            assert_sound(step.inference.rule, &step.inference.effect, &board, &puzzle.solution);
            step.inference.effect.apply(&mut board);
        }
        assert_eq!(*board.grid(), puzzle.solution);
        solve.outcome == Outcome::Deduced
    };
    puzzles.iter().filter(is_deduced).count()
}

#[test]
#[ignore = "reads ../shared"]
fn the_manual_gives_the_true_coverage_of_the_corpora() {
    let corpora = ["min17.txt", "top95.txt", "top1465.txt"]
        .map(|name| puzzles_in(&shared_text(&format!("corpora/{name}"))));
    for rules in
        ["singles", "classic", "extended", "patterns", "advanced", "extreme", "singles,what-if"]
    {
        let counts = corpora.each_ref().map(|puzzles| deduced(rules, puzzles) as u64);
        let row =
            format!("| `{rules}` | {} |", counts.map(crate::engine::prose::grouped).join(" | "));
        assert!(
            include_str!("../../../../docs/rules.md").contains(&row),
            "docs/rules.md lacks {row}"
        );
    }
}
