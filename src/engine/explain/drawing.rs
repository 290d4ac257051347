//! What to draw for an inference: the candidates of its pattern, and the links between them.

use super::proof::chains;
use crate::engine::board::{Board, Candidate, Candidates, Digits, House};
use crate::engine::rules::Inference;

/// The part that a candidate plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It belongs to the pattern.
    Pattern,
    /// It stands out in the pattern: a fin, an extra, the second color.
    Special,
    /// A chain shows it true.
    On,
    /// A chain shows it false.
    Off,
}

/// A line between two candidates. A strong link says that one is true, a weak one that one is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub from: Candidate,
    pub to: Candidate,
    pub is_strong: bool,
}

/// The candidates to mark. One that a chain shows both true and false comes twice.
pub fn marks(board: &Board, inference: &Inference) -> Vec<(Candidate, Role)> {
    let reason = &inference.reason;
    let statements = || reason.branches.iter().flatten().map(|node| node.statement);
    if !chains(inference).is_empty() {
        let with = |holds| -> Candidates {
            statements().filter(|claim| claim.holds == holds).map(|claim| claim.candidate).collect()
        };
        let (on, off) = (with(true), with(false));
        return on
            .iter()
            .map(|c| (c, Role::On))
            .chain(off.iter().map(|c| (c, Role::Off)))
            .collect();
    }
    let or_all = |digits: Digits| if digits.is_empty() { Digits::ALL } else { digits };
    let digits = or_all(reason.digits | reason.special_digits);
    let mut all = board.select(digits, reason.cells | reason.special_cells);
    all |= statements().map(|claim| claim.candidate).collect();
    let special = board.select(or_all(reason.special_digits), reason.special_cells);
    all.iter()
        .map(|c| (c, if special.contains(c) { Role::Special } else { Role::Pattern }))
        .collect()
}

/// The links of a chain in order, or those of a pattern.
pub fn links(board: &Board, inference: &Inference) -> Vec<Link> {
    let mut links = Vec::new();
    for branch in chains(inference) {
        for node in branch {
            let (to, is_strong) = (node.statement.candidate, node.statement.holds);
            let parents = node.parents.iter().map(|&parent| branch[parent].statement.candidate);
            links.extend(parents.map(|from| Link { from, to, is_strong }));
        }
    }
    match (inference.rule.key(), chains(inference)) {
        ("x-cycle" | "y-cycle" | "cycle", [branch]) => {
            links.extend(branch.last().zip(branch.first()).map(|(last, first)| Link {
                from: last.statement.candidate,
                to: first.statement.candidate,
                is_strong: first.statement.holds,
            }));
        }
        ("xy-wing" | "xyz-wing", _) => links.extend(wing_links(board, inference)),
        ("als-xz", _) => links.extend(restricted_links(board, inference)),
        ("simple-coloring" | "empty-rectangle" | "x-wing", _) => {
            links.extend(strong_links(board, inference));
        }
        _ => {}
    }
    links
}

fn weak(from: Candidate, to: Candidate) -> Link {
    Link { from, to, is_strong: false }
}

/// From the pivot to each pincer.
fn wing_links(board: &Board, inference: &Inference) -> Vec<Link> {
    let reason = &inference.reason;
    let pincers =
        board.select(reason.digits - reason.special_digits, reason.cells - reason.special_cells);
    let from_pivot =
        |to: Candidate| Some(weak(Candidate::new(reason.special_cells.first()?, to.digit), to));
    pincers.iter().filter_map(from_pivot).collect()
}

/// From one set to the other, on each restricted digit.
fn restricted_links(board: &Board, inference: &Inference) -> Vec<Link> {
    let reason = &inference.reason;
    let between = |digit| {
        let within = |cells| Some(Candidate::new((board.places(digit) & cells).first()?, digit));
        Some(weak(within(reason.cells)?, within(reason.special_cells)?))
    };
    reason.special_digits.iter().filter_map(between).collect()
}

/// Between the two places of the digit in each base house.
fn strong_links(board: &Board, inference: &Inference) -> Vec<Link> {
    let within = |house: House| {
        let places = board.select(inference.reason.digits, house.cells());
        match places.iter().collect::<Vec<_>>()[..] {
            [from, to] => Some(Link { from, to, is_strong: true }),
            _ => None,
        }
    };
    inference.reason.base.iter().filter_map(within).collect()
}
