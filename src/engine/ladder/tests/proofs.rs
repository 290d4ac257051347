//! Every link of every chain, inner chains included, checked on the grid.

use super::{solver, specified, walk};
use crate::engine::board::{Board, Candidate, Candidates, Cells, Digits};
use crate::engine::rules::{Branch, Cause, Inference, Node, Variant};
use crate::engine::testing::sample_puzzles;

/// The other candidates of the group that a node names.
fn rivals(board: &Board, node: &Node) -> Vec<Candidate> {
    let Candidate { cell, digit } = node.statement.candidate;
    let group = match node.cause {
        Cause::House(house) => board.select(Digits::of(digit), house.cells()),
        _ => board.select(Digits::ALL, Cells::of(cell)),
    };
    group.iter().filter(|&other| other != node.statement.candidate).collect()
}

/// Checks a branch, and counts the inner chains in it.
fn check_branch(board: &Board, branch: &Branch) -> usize {
    let mut inner_chains = 0;
    for (place, node) in branch.iter().enumerate() {
        assert_eq!(node.cause == Cause::Assumption, place == 0);
        assert!(node.parents.iter().all(|&parent| parent < place));
        let parents = |holds: bool| {
            let statements = node.parents.iter().map(|&parent| branch[parent].statement);
            statements
                .filter(|parent| parent.holds == holds)
                .map(|parent| parent.candidate)
                .collect::<Candidates>()
        };
        match &node.cause {
            Cause::Assumption => {}
            Cause::Rule(inner) => {
                let Candidate { cell, digit } = node.statement.candidate;
                let displaced = inner
                    .placement()
                    .is_some_and(|placed| placed.cell == cell && placed.digit != digit);
                assert!(
                    displaced
                        || inner.removals().any(|removed| removed == node.statement.candidate)
                );
                let mut working = board.clone();
                working.remove_all(&parents(false));
                inner_chains +=
                    usize::from(!inner.reason.branches().is_empty()) + check(&working, inner);
            }
            _ if node.statement.holds => {
                assert!(rivals(board, node).iter().all(|&rival| parents(false).contains(rival)))
            }
            _ => assert!(rivals(board, node).iter().any(|&rival| parents(true).contains(rival))),
        }
    }
    inner_chains
}

fn check(board: &Board, inference: &Inference) -> usize {
    let branches = inference.reason.branches();
    let last = |branch: &Branch| branch[branch.len() - 1].statement;
    match inference.pattern().variant {
        Some(Variant::Contradiction) => assert!(branches[0].iter().any(|node| {
            node.statement.candidate == last(&branches[0]).candidate
                && node.statement != last(&branches[0])
        })),
        Some(Variant::Double | Variant::Cell | Variant::Region) => assert!(
            branches.len() >= 2 && branches.iter().all(|branch| last(branch) == last(&branches[0]))
        ),
        _ => {}
    }
    branches.iter().map(|branch| check_branch(board, branch)).sum()
}

#[test]
fn a_chain_has_the_same_pattern_with_its_links_and_without() {
    let (mut brief, mut full) = (solver(), solver().with_proofs());
    for puzzle in specified().into_iter().map(|(puzzle, _)| puzzle) {
        for ((_, brief), (_, full)) in
            walk(&mut brief, &puzzle).into_iter().zip(walk(&mut full, &puzzle))
        {
            let pattern = brief.inference.pattern();
            assert_eq!(pattern, full.inference.pattern());
            let Some(length) = pattern.length else { continue };
            let nodes = || full.inference.reason.branches().iter().flatten();
            let closing = usize::from(pattern.variant == Some(Variant::Loop));
            assert_eq!(
                usize::from(length),
                nodes().map(|n| n.parents.len()).sum::<usize>() + closing
            );
            assert_eq!(pattern.cells, nodes().map(|node| node.statement.candidate.cell).collect());
        }
    }
}

#[test]
fn every_link_of_a_proof_holds_on_the_grid() {
    let mut solver = solver().with_proofs();
    let (mut chains, mut inner_chains) = (0, 0);
    for puzzle in
        sample_puzzles().into_iter().chain(specified().into_iter().map(|(puzzle, _)| puzzle))
    {
        for (board, step) in walk(&mut solver, &puzzle) {
            if step.rating.unwrap().0 >= 65 && step.inference.rule.key() != "aligned-triple" {
                assert!(!step.inference.reason.branches().is_empty());
                inner_chains += check(&board, &step.inference);
                chains += 1;
            }
        }
    }
    assert!(chains > 500 && inner_chains > 0, "{chains} chains, {inner_chains} inner");
}
