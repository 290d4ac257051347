//! The cells that act as one.

use super::notation::chain_of_ends;
use crate::engine::board::{Board, Cells, Digits};
use crate::engine::rules::shapes::{Bond, Chain, Closure};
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
    /// The digits by which a set is linked to its neighbors.
    pub linking: Digits,
    /// The digits that a set may keep from cells which see them all.
    pub held: Digits,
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
    let set = |cells: Cells, linking: Digits| {
        let digits = board.select(Digits::ALL, cells).digits();
        Group { kind: GroupKind::Als, cells, digits, linking, held: digits - linking }
    };
    match &inference.reason {
        Reason::Chain(chain, _) => chain_groups(chain),
        Reason::StrongLinks(shape) => chain_groups(&chain_of_ends(shape)),
        Reason::AlsPair(pair) => pair.sets.map(|cells| set(cells, pair.restricted)).into(),
        Reason::LargeWing(wing) => vec![set(wing.body, wing.tied)],
        Reason::Blossom(blossom) => {
            blossom.petals.iter().map(|&(digit, petal)| set(petal, Digits::of(digit))).collect()
        }
        _ => Vec::new(),
    }
}

fn chain_groups(chain: &Chain) -> Vec<Group> {
    let mut groups = Vec::new();
    for (index, link) in chain.links.iter().enumerate() {
        match link.bond {
            Bond::Set { cells, digits } => {
                let own: Digits = link.ends.iter().map(|term| term.digit).collect();
                let is_loose = [index == 0, index + 1 == chain.links.len()];
                let loose = link.ends.iter().zip(is_loose).filter(|&(_, is_loose)| is_loose);
                let loose: Digits = loose.map(|(term, _)| term.digit).collect();
                let (linking, held) = match chain.closure {
                    Closure::Ring => (own, digits - own),
                    Closure::Open { .. } if loose.is_empty() => (own, loose),
                    Closure::Open { also } => (own - loose, loose | also),
                };
                groups.push(Group { kind: GroupKind::Als, cells, digits, linking, held })
            }
            Bond::House(_) => groups.extend(link.ends.map(|term| Group {
                kind: GroupKind::Group,
                cells: term.cells,
                digits: Digits::of(term.digit),
                linking: Digits::EMPTY,
                held: Digits::EMPTY,
            })),
        }
    }
    groups.retain(|group| group.cells.has_several());
    groups
}
