//! All that a chain proves.

use super::graph::Graph;
use crate::engine::board::{Candidate, Candidates, Cells, Digit, Digits};
use crate::engine::rules::chains::Path;
use crate::engine::rules::shapes::{Bond, Chain, Closure, Strong, Term};
use crate::engine::rules::{Branch, Reason};

/// The chain of some links: a ring if it can be.
pub fn close(graph: &Graph, links: Vec<Strong>) -> Chain {
    let (first, last) = (links[0], links[links.len() - 1]);
    let (start, end) = (first.ends[0], last.ends[1]);
    let excluded = graph.excluded_by(start);
    let closure = if links.len() > 1 && end.cells.is_subset(excluded[end.digit]) {
        Closure::Ring
    } else {
        // The argument runs from one end set to the other, so it needs two links.
        let shared =
            if links.len() > 1 { spare_digits(first) & spare_digits(last) } else { Digits::EMPTY };
        let is_useful = |&digit: &_| {
            let [one, other] = [first, last].map(|link| in_set(graph, link, digit));
            !(graph.excluded_by(one) & graph.excluded_by(other)).is_empty()
        };
        Closure::Open { also: shared.iter().filter(is_useful).collect() }
    };
    Chain { links, closure }
}

/// The candidates that a chain shows to be false.
pub fn removals(graph: &Graph, chain: &Chain) -> Candidates {
    let mut removals = Candidates::EMPTY;
    let mut either = |one, other| removals |= graph.excluded_by(one) & graph.excluded_by(other);
    let (links, [start, end]) = (&chain.links, chain.ends());
    either(start, end);
    match chain.closure {
        Closure::Open { also } => {
            for digit in also {
                either(
                    in_set(graph, links[0], digit),
                    in_set(graph, links[links.len() - 1], digit),
                );
            }
        }
        Closure::Ring => {
            links.windows(2).for_each(|pair| either(pair[0].ends[1], pair[1].ends[0]));
            // Each set lacks one of its two linked digits, and so holds all the others.
            for &link in links {
                let held = spare_digits(link).iter().map(|digit| in_set(graph, link, digit));
                held.for_each(|term| either(term, term));
            }
        }
    }
    removals
}

/// The digits of a link's set that are not its ends.
fn spare_digits(Strong { ends, bond }: Strong) -> Digits {
    match bond {
        Bond::Set { digits, .. } => digits.without(ends[0].digit).without(ends[1].digit),
        Bond::House(_) => Digits::EMPTY,
    }
}

/// The term for one of the [`spare_digits`].
fn in_set(graph: &Graph, link: Strong, digit: Digit) -> Term {
    let cells = match link.bond {
        Bond::Set { cells, .. } => cells,
        Bond::House(_) => Cells::EMPTY,
    };
    Term { digit, cells: cells & graph.board.places(digit) }
}

/// The chain as a reason.
pub fn reason(chain: Chain) -> Reason {
    let branch = branch(&chain);
    Reason::Chain(chain, branch)
}

/// The chain candidate by candidate, unless it has a group or a set.
fn branch(chain: &Chain) -> Option<Branch> {
    let mut path: Option<Path> = None;
    for &Strong { ends: [off, on], bond } in &chain.links {
        let (from, to) = (off.cells.only()?, on.cells.only()?);
        let lost = match path {
            None => Path::unless(from, off.digit),
            Some(path) => path.so_excludes(Candidate::new(from, off.digit)),
        };
        path = Some(match bond {
            Bond::House(house) => lost.so_in(house, to),
            Bond::Set { cells, .. } => cells.only().map(|_| lost.so_is(on.digit))?,
        });
    }
    path.map(Path::end)
}
