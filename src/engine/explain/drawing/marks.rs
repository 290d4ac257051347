//! The candidates to highlight.

use crate::engine::board::{Board, Candidate, Candidates, Cells, Digits};
use crate::engine::rules::shapes::{Chain, Term};
use crate::engine::rules::{Inference, Reason};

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
    /// It has the first color of a second cluster.
    #[serde(rename = "color-a")]
    ColorA,
    /// It has the other color of that cluster.
    #[serde(rename = "color-b")]
    ColorB,
}

/// The candidates to mark. One that a chain shows both true and false comes twice.
pub fn marks(board: &Board, inference: &Inference) -> Vec<(Candidate, Role)> {
    match &inference.reason {
        Reason::Chain(chain, _) => chain_marks(board, chain),
        Reason::Medusa(shape) => {
            by_role(shape.colors.into_iter().zip([Role::Pattern, Role::Special]))
        }
        Reason::ClusterPair(pair) => {
            let colors = pair.clusters.iter().flat_map(|cluster| {
                cluster.colors.map(|color| Candidates::of_digit(cluster.digit, color))
            });
            by_role(colors.zip([Role::Pattern, Role::Special, Role::ColorA, Role::ColorB]))
        }
        reason if reason.branches().is_empty() => pattern_marks(board, inference),
        reason => {
            let with = |holds| -> Candidates {
                let claims = reason.branches().iter().flatten().map(|node| node.statement);
                claims.filter(|claim| claim.holds == holds).map(|claim| claim.candidate).collect()
            };
            by_role([(with(true), Role::On), (with(false), Role::Off)])
        }
    }
}

fn by_role(parts: impl IntoIterator<Item = (Candidates, Role)>) -> Vec<(Candidate, Role)> {
    let mut marks = Vec::new();
    for (candidates, role) in parts {
        marks.extend(candidates.iter().map(|candidate| (candidate, role)));
    }
    marks
}

/// The terms, and then the other candidates of the sets.
fn chain_marks(board: &Board, chain: &Chain) -> Vec<(Candidate, Role)> {
    let [off, on]: [Candidates; 2] =
        [0, 1].map(|end| chain.terms().skip(end).step_by(2).flat_map(Term::candidates).collect());
    let rest = board.select(Digits::ALL, chain.sets().flatten().collect::<Cells>()) - on - off;
    by_role([(on, Role::On), (off, Role::Off), (rest, Role::Pattern)])
}

fn pattern_marks(board: &Board, inference: &Inference) -> Vec<(Candidate, Role)> {
    let pattern = inference.pattern();
    let or_all = |digits: Digits| if digits.is_empty() { Digits::ALL } else { digits };
    let mut all = board.select(or_all(pattern.digits), pattern.cells);
    if let Reason::DeadlyLoop(shape) = &inference.reason
        && let Some((digits, cells)) = shape.escape.subset()
    {
        all |= board.select(digits, cells);
    }
    let special = board.select(or_all(pattern.special_digits), pattern.special_cells);
    all.iter()
        .map(|c| (c, if special.contains(c) { Role::Special } else { Role::Pattern }))
        .collect()
}
