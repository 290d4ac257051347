//! What to draw for an inference: the candidates of its pattern, and the links between them.

use crate::engine::board::{Board, Candidate, Candidates, Cells, Digit, Digits, House, Houses};
use crate::engine::rules::shapes::{Forcing, Form, StrongLinks, Wing};
use crate::engine::rules::{Branch, Inference, Reason};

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
    let branches = inference.reason.branches();
    if !branches.is_empty() {
        let statements = || branches.iter().flatten().map(|node| node.statement);
        let with = |holds| -> Candidates {
            statements().filter(|claim| claim.holds == holds).map(|claim| claim.candidate).collect()
        };
        return on_and_off(with(true), with(false));
    }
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

fn on_and_off(on: Candidates, off: Candidates) -> Vec<(Candidate, Role)> {
    on.iter().map(|c| (c, Role::On)).chain(off.iter().map(|c| (c, Role::Off))).collect()
}

/// The links of a chain in order, or those of a pattern.
pub fn links(board: &Board, inference: &Inference) -> Vec<Link> {
    match &inference.reason {
        Reason::Forcing(Forcing { form: Form::Cycle, .. }, branches) => {
            let mut links = branch_links(branches);
            links.extend(branches.iter().filter_map(closing_link));
            links
        }
        Reason::Turbot { .. }
        | Reason::WWing(_)
        | Reason::RemotePair(_)
        | Reason::XyChain(_)
        | Reason::XyzChain(_)
        | Reason::Forcing(..) => branch_links(inference.reason.branches()),
        Reason::Wing(wing) => wing_links(board, wing),
        Reason::AlsPair(pair) => restricted_links(board, pair.sets, pair.restricted),
        Reason::LargeWing(wing) => {
            restricted_links(board, [wing.body, Cells::of(wing.pin)], wing.tied)
        }
        Reason::ColorTrap(cluster) | Reason::ColorWrap(cluster) => {
            strong_links(board, cluster.digit, cluster.houses)
        }
        Reason::EmptyRectangle(shape) => strong_links(board, shape.digit, shape.pattern().base),
        Reason::Fish(fish) if fish.base.len() == 2 => strong_links(board, fish.digit, fish.base),
        Reason::StrongLinks(chain) => end_links(chain),
        Reason::NakedSingle(_)
        | Reason::HiddenSingle(..)
        | Reason::FullHouse(..)
        | Reason::Guess(_)
        | Reason::Backtrack(_)
        | Reason::Intersection(_)
        | Reason::DirectIntersection(_)
        | Reason::NakedSubset(_)
        | Reason::HiddenSubset(_)
        | Reason::DirectSubset(_)
        | Reason::Fish(_)
        | Reason::FinnedFish(_)
        | Reason::SueDeCoq(_)
        | Reason::Aligned(_)
        | Reason::DeadlyLoop(_)
        | Reason::HiddenRectangle(_)
        | Reason::Grave(_) => Vec::new(),
    }
}

fn weak(from: Candidate, to: Candidate) -> Link {
    Link { from, to, is_strong: false }
}

/// From each statement's parents to it.
fn branch_links(branches: &[Branch]) -> Vec<Link> {
    let mut links = Vec::new();
    for branch in branches {
        for node in branch {
            let (to, is_strong) = (node.statement.candidate, node.statement.holds);
            let parents = node.parents.iter().map(|&parent| branch[parent].statement.candidate);
            links.extend(parents.map(|from| Link { from, to, is_strong }));
        }
    }
    links
}

/// From the last statement of a cycle to the first.
fn closing_link(cycle: &Branch) -> Option<Link> {
    let (last, first) = (cycle.last()?.statement, cycle.first()?.statement);
    Some(Link { from: last.candidate, to: first.candidate, is_strong: first.holds })
}

/// From the pivot to each pincer.
fn wing_links(board: &Board, wing: &Wing) -> Vec<Link> {
    let pincers = board.select(wing.digits.without(wing.z), wing.pincers);
    pincers.iter().map(|to| weak(Candidate::new(wing.pivot, to.digit), to)).collect()
}

/// From one set to the other, on each restricted digit.
fn restricted_links(board: &Board, sets: [Cells; 2], restricted: Digits) -> Vec<Link> {
    let between = |digit| {
        let within = |cells| Some(Candidate::new((board.places(digit) & cells).first()?, digit));
        Some(weak(within(sets[0])?, within(sets[1])?))
    };
    restricted.iter().filter_map(between).collect()
}

/// Between the places of a digit in each of `houses` that has two.
fn strong_links(board: &Board, digit: Digit, houses: Houses) -> Vec<Link> {
    let within = |house: House| {
        let places = board.select(Digits::of(digit), house.cells());
        match places.iter().collect::<Vec<_>>()[..] {
            [from, to] => Some(Link { from, to, is_strong: true }),
            _ => None,
        }
    };
    houses.iter().filter_map(within).collect()
}

/// From the first cell of each end to that of the next.
fn end_links(chain: &StrongLinks) -> Vec<Link> {
    let ends = chain.ends().chain(chain.ends().take(chain.is_ring().into()));
    let ends: Vec<_> =
        ends.filter_map(|end| Some(Candidate::new(end.first()?, chain.digit))).collect();
    let link = |(index, pair): (usize, &[Candidate])| Link {
        from: pair[0],
        to: pair[1],
        is_strong: index % 2 == 0,
    };
    ends.windows(2).enumerate().map(link).collect()
}
