//! Checking a net link by link, inner chains included.

use super::position::{Mark, Position, house, houses_of, mark};
use super::{marks_of, proof};
use crate::engine::rules::{Cause, Inference, Node};

/// A candidate, and whether it is claimed to be true.
type Statement = (Mark, bool);

/// Whether each link holds, and the branches between them prove the effect.
pub fn holds(position: &Position, net: &Inference) -> bool {
    let (marks, places) = marks_of(&net.effect);
    let branches = net.reason.branches();
    branches.iter().all(|branch| (1..branch.len()).all(|node| follows(position, branch, node)))
        && marks.into_iter().all(|mark| is_concluded(position, branches, (mark, places)))
}

fn statement(node: &Node) -> Statement {
    (mark(node.statement.candidate), node.statement.holds)
}

/// Whether a node follows from those before it.
fn follows(position: &Position, branch: &[Node], index: usize) -> bool {
    let is_known = |wanted: Statement| branch[..index].iter().any(|node| statement(node) == wanted);
    let (own @ (cell, digit), is_true) = statement(&branch[index]);
    let group: Vec<_> = match &branch[index].cause {
        Cause::Assumption => return false,
        Cause::Cell => position.in_cell(cell).collect(),
        Cause::House(within) if !house(within.index()).contains(&cell) => return false,
        Cause::House(within) => position.in_house(house(within.index()), digit).collect(),
        Cause::Rule(inner) => {
            let mut working = position.clone();
            let known = branch[..index].iter().map(statement);
            known.filter(|&(_, is_true)| !is_true).for_each(|(mark, _)| working.remove(mark));
            let (marks, places) = marks_of(&inner.effect);
            let is_its_effect =
                if places { marks[0].0 == cell && marks[0] != own } else { marks.contains(&own) };
            // A net leaves out the removals that an inner rule does not need, so its pattern may
            // have further candidates here.
            let is_proved = || {
                holds(&working, inner)
                    || proof::force(
                        &working,
                        proof::truths(&working, &inner.pattern(), (!0, !0)),
                        &inner.effect,
                    )
            };
            return !is_true && is_its_effect && is_proved();
        }
    };
    let mut rivals = group.into_iter().filter(|&rival| rival != own);
    if is_true {
        position.digits[cell] == 0 && rivals.all(|rival| is_known((rival, false)))
    } else {
        rivals.any(|rival| is_known((rival, true)))
    }
}

/// Whether the branches that reach `conclusion`, or a contradiction, cover every case in which it fails.
fn is_concluded(position: &Position, branches: &[Vec<Node>], conclusion: Statement) -> bool {
    let settles = |branch: &&Vec<Node>| {
        let all: Vec<_> = branch.iter().map(statement).collect();
        all.contains(&conclusion) || all.iter().any(|&(mark, holds)| all.contains(&(mark, !holds)))
    };
    let cases = branches.iter().filter(settles).map(|branch| statement(&branch[0]));
    let cases: Vec<_> = cases.chain([conclusion]).collect();
    let are_cases = |group: Vec<Mark>| group.iter().all(|&mark| cases.contains(&(mark, true)));
    cases.iter().any(|&(own @ (cell, digit), is_true)| {
        let in_house = |house| position.in_house(house, digit).collect::<Vec<_>>();
        cases.contains(&(own, !is_true))
            || position.has(own)
                && (are_cases(position.in_cell(cell).collect())
                    || houses_of(cell).map(in_house).into_iter().any(are_cases))
    })
}
