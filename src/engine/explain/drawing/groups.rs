//! The cells that act as one.

use super::notation::chain_of_ends;
use crate::engine::board::{Board, Cells, Digits};
use crate::engine::rules::shapes::{Bond, Chain};
use crate::engine::rules::{Inference, Reason};

/// Cells that a pattern takes together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    /// What they are.
    pub kind: GroupKind,
    /// The cells.
    pub cells: Cells,
    /// The digit of a group node, or all the candidates of a set.
    pub digits: Digits,
}

/// What makes cells act as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GroupKind {
    /// They are one node of a chain: a digit is in one of them, or in none.
    Group,
    /// They are an almost locked set.
    Als,
}

/// The group nodes and the almost locked sets of an inference, in its own order.
pub fn groups(board: &Board, inference: &Inference) -> Vec<Group> {
    let set = |cells: Cells| Group {
        kind: GroupKind::Als,
        cells,
        digits: board.select(Digits::ALL, cells).digits(),
    };
    match &inference.reason {
        Reason::Chain(chain, _) => chain_groups(chain),
        Reason::StrongLinks(shape) => chain_groups(&chain_of_ends(shape)),
        Reason::AlsPair(pair) => pair.sets.map(set).into(),
        Reason::LargeWing(wing) => vec![set(wing.body)],
        Reason::Blossom(blossom) => blossom.petals.iter().map(|&(_, petal)| set(petal)).collect(),
        _ => Vec::new(),
    }
}

fn chain_groups(chain: &Chain) -> Vec<Group> {
    let mut groups = Vec::new();
    for link in &chain.links {
        match link.bond {
            Bond::Set { cells, digits } => {
                groups.push(Group { kind: GroupKind::Als, cells, digits })
            }
            Bond::House(_) => groups.extend(link.ends.map(|term| Group {
                kind: GroupKind::Group,
                cells: term.cells,
                digits: Digits::of(term.digit),
            })),
        }
    }
    groups.retain(|group| group.cells.has_several());
    groups
}
