//! The few colored candidates that decide a coloring's removals.

use super::Link;
use crate::engine::board::{Board, Candidate, Candidates};
use crate::engine::rules::shapes::{Cluster, Verdict};
use crate::engine::rules::{Inference, Reason};

/// Why colors remove something.
pub enum Decision {
    /// Each removal, with a candidate of each case that rules it out.
    Traps(Vec<(Candidate, [Candidate; 2])>),
    /// Two candidates of the false case that exclude each other.
    Clash([Candidate; 2]),
    /// Each candidate of a cell, with one of the false case that rules it out.
    Emptied(Vec<[Candidate; 2]>),
}

impl Decision {
    /// That of a coloring or a medusa. A wrap of two clusters has none: their own links decide it.
    pub fn of(board: &Board, inference: &Inference) -> Option<Self> {
        let color = |cluster: &Cluster, nth: usize| {
            Candidates::of_digit(cluster.digit, cluster.colors[nth])
        };
        let traps = |[first, second]: [Candidates; 2]| {
            let trap = |it| Some((it, [rival(it, &first)?, rival(it, &second)?]));
            Some(Self::Traps(inference.removals().filter_map(trap).collect()))
        };
        let clash = |color: Candidates| {
            color.iter().find_map(|one| Some(Self::Clash([one, rival(one, &color)?])))
        };
        match &inference.reason {
            Reason::ColorTrap(cluster) => traps([0, 1].map(|nth| color(cluster, nth))),
            Reason::ColorWrap(cluster) => clash(color(cluster, 1)),
            Reason::ClusterPair(pair) if pair.verdict == Verdict::Trap => {
                traps(pair.clusters.map(|cluster| color(&cluster, 1)))
            }
            Reason::Medusa(shape) => match (shape.verdict, shape.emptied) {
                (Verdict::Trap, _) => traps(shape.colors),
                (Verdict::Wrap, None) => clash(shape.colors[1]),
                (Verdict::Wrap, Some(cell)) => {
                    let own = board.candidates(cell).map(|digit| Candidate::new(cell, digit));
                    let pairs = own.filter_map(|it| Some([it, rival(it, &shape.colors[1])?]));
                    Some(Self::Emptied(pairs.collect()))
                }
            },
            _ => None,
        }
    }

    /// A weak link to each candidate that is ruled out, from each that rules it out.
    pub(super) fn links(self) -> Vec<Link> {
        let pairs = match self {
            Self::Traps(traps) => {
                traps.into_iter().flat_map(|(to, rivals)| rivals.map(|from| [to, from])).collect()
            }
            Self::Clash(pair) => vec![pair],
            Self::Emptied(pairs) => pairs,
        };
        pairs.into_iter().map(|[to, from]| Link { from, to, is_strong: false }).collect()
    }
}

/// The nearest of `others` that cannot be true together with `candidate`.
fn rival(Candidate { cell, digit }: Candidate, others: &Candidates) -> Option<Candidate> {
    let excludes = |other: &Candidate| match other.digit == digit {
        true => other.cell.sees(cell),
        false => other.cell == cell,
    };
    others.iter().filter(excludes).min_by_key(|other| {
        other.cell.row().abs_diff(cell.row()) + other.cell.column().abs_diff(cell.column())
    })
}
