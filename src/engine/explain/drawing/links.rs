//! The lines between candidates.

use super::notation::chain_of_ends;
use crate::engine::board::{Board, Candidate, Candidates, Cells, Digit, Digits, House, Houses};
use crate::engine::rules::shapes::{
    BentQuad, Blossom, Chain, Closure, ClusterPair, Forcing, Form, Medusa, Wing,
};
use crate::engine::rules::{Branch, Inference, Reason};

/// A line between two candidates. A strong link says that one is true, a weak one that one is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub from: Candidate,
    pub to: Candidate,
    pub is_strong: bool,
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
        Reason::StrongLinks(shape) => chain_links(&chain_of_ends(shape)),
        Reason::Chain(chain, _) => chain_links(chain),
        Reason::BentQuad(quad) => hinge_links(board, quad),
        Reason::ClusterPair(pair) => cluster_links(board, pair),
        Reason::Medusa(shape) => medusa_links(board, shape),
        Reason::Blossom(blossom) => stem_links(board, blossom),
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
        | Reason::Grave(_)
        | Reason::AvoidableRectangle(_)
        | Reason::FrankenFish(_)
        | Reason::SkLoop(_)
        | Reason::Exocet(_)
        | Reason::Tridagon(_)
        | Reason::Layouts(_) => Vec::new(),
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

/// From the first candidate of each term to that of the next.
fn chain_links(chain: &Chain) -> Vec<Link> {
    let closing = chain.terms().take((chain.closure == Closure::Ring).into());
    let stops = chain.terms().chain(closing).filter_map(|term| term.candidates().next());
    let pairs = stops.clone().zip(stops.skip(1)).enumerate();
    pairs.map(|(index, (from, to))| Link { from, to, is_strong: index % 2 == 0 }).collect()
}

/// From the hinge to the wings, on each digit that cannot stand twice.
fn hinge_links(board: &Board, quad: &BentQuad) -> Vec<Link> {
    let shared = board.marks(quad.hinge) - quad.z.into_iter().collect();
    let ends = board.select(shared, quad.wings);
    ends.iter().map(|to| weak(Candidate::new(quad.hinge, to.digit), to)).collect()
}

/// The links of both clusters, and one from the first color to each color of the other that it sees.
fn cluster_links(
    board: &Board,
    ClusterPair { clusters: [one, other], .. }: &ClusterPair,
) -> Vec<Link> {
    let mut links = strong_links(board, one.digit, one.houses | other.houses);
    for color in other.colors {
        let sight =
            one.colors[0].iter().find_map(|from| Some([from, (color & from.peers()).first()?]));
        let sight = sight.map(|cells| cells.map(|cell| Candidate::new(cell, one.digit)));
        links.extend(sight.map(|[from, to]| weak(from, to)));
    }
    links
}

/// The strong links between the colors, in houses and in cells.
fn medusa_links(board: &Board, shape: &Medusa) -> Vec<Link> {
    let [first, second]: &[Candidates; 2] = &shape.colors;
    let mut links: Vec<_> =
        first.digits().iter().flat_map(|digit| strong_links(board, digit, shape.houses)).collect();
    links.retain(|link| first.contains(link.from) || first.contains(link.to));
    for from in first.iter().filter(|from| board.marks(from.cell).len() == 2) {
        let others =
            second.digits_in(from.cell).iter().map(|digit| Candidate::new(from.cell, digit));
        links.extend(others.map(|to| Link { from, to, is_strong: true }));
    }
    links
}

/// From each candidate of the stem to its petal.
fn stem_links(board: &Board, blossom: &Blossom) -> Vec<Link> {
    let stem = Cells::of(blossom.stem);
    let to_petal = |&(digit, petal)| restricted_links(board, [stem, petal], Digits::of(digit));
    blossom.petals.iter().flat_map(to_petal).collect()
}
