//! The candidates to highlight.

use crate::engine::board::{Board, Candidate, Candidates, Cells, Digits};
use crate::engine::rules::shapes::{Chain, SkLoop, Term};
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
        Reason::SkLoop(shape) => loop_marks(board, shape),
        Reason::Exocet(shape) => {
            let parts = [shape.places - shape.chute(), shape.base | shape.targets];
            let parts = parts.map(|cells| board.select(shape.digits(), cells));
            by_role(parts.into_iter().zip([Role::Pattern, Role::Special]))
        }
        Reason::Tridagon(shape) => by_role([
            (board.select(shape.digits, shape.cells.without(shape.guardian)), Role::Pattern),
            (board.select(Digits::ALL - shape.digits, shape.cells), Role::Special),
        ]),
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

/// The digits of the links in lines, and then of those in boxes.
fn loop_marks(board: &Board, shape: &SkLoop) -> Vec<(Candidate, Role)> {
    let (cells, mut linked) = (shape.pattern().cells, [Candidates::EMPTY; 2]);
    for (index, link) in shape.links.iter().enumerate() {
        linked[index % 2] |= board.select(link.digits, link.house.cells() & cells);
    }
    by_role([(linked[0], Role::Pattern), (linked[1] - linked[0], Role::Special)])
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
