//! Alternating chains: one search over strong and weak links, with the kinds of link as its parameter.
//!
//! A *term* says that a digit is in one of some cells. Of two terms in a *strong* link at least one is
//! true, and of two in a *weak* link at most one. Along `a = b - c = d`, a false `a` makes `b` true, `c`
//! false and `d` true. So one end is true, and whatever both ends exclude is false. If the ends also
//! exclude each other the chain is a ring, and that argument holds across each of its weak links.
//!
//! Chains are reported shortest first, by their number of strong links, which has no limit.

mod effect;
mod graph;
mod wave;

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use multiversion::multiversion;

use self::graph::{Graph, Kinds};
use self::wave::{Ends, Wave};
use super::reporter::Reporter;
use crate::engine::board::Board;
use crate::engine::rules::{Flow, Sink};

const ANY_LENGTH: RangeInclusive<usize> = 1..=usize::MAX;

/// X-chain: the places of one digit.
pub fn x_chain(board: &Board, sink: &mut Sink) -> Flow {
    search(board, Kinds::OneDigit, ANY_LENGTH, sink)
}

/// Alternating chain: single candidates, linked in houses and in cells.
pub fn alternating_chain(board: &Board, sink: &mut Sink) -> Flow {
    search(board, Kinds::Candidates, ANY_LENGTH, sink)
}

/// Grouped chain: a term may also be several places where a box and a line cross.
pub fn grouped_chain(board: &Board, sink: &mut Sink) -> Flow {
    search(board, Kinds::Groups, ANY_LENGTH, sink)
}

/// ALS-XY-wing: an [`als_chain`] of three sets.
pub fn als_xy_wing(board: &Board, sink: &mut Sink) -> Flow {
    search(board, Kinds::Sets, 3..=3, sink)
}

/// ALS chain. An almost locked set lacks only one of its digits, so any two are strongly linked.
pub fn als_chain(board: &Board, sink: &mut Sink) -> Flow {
    search(board, Kinds::Sets, ANY_LENGTH, sink)
}

/// A [`grouped_chain`] that may also pass through almost locked sets.
pub fn als_aic(board: &Board, sink: &mut Sink) -> Flow {
    search(board, Kinds::All, ANY_LENGTH, sink)
}

/// Reports a shortest chain between each two terms that exclude a candidate in common.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn search(board: &Board, kinds: Kinds, lengths: RangeInclusive<usize>, sink: &mut Sink) -> Flow {
    let graph = Graph::new(board, kinds);
    let mut waves = Vec::new();
    for first in (0..graph.len()).step_by(Wave::WIDTH) {
        waves.push(Wave::new(&graph, first));
    }
    let (mut reporter, mut found) = (Reporter::new(sink), Vec::new());
    for length in 1..=*lengths.end() {
        let mut is_moving = false;
        for wave in &mut waves {
            is_moving |= wave.advance(&graph);
            if lengths.contains(&length) {
                wave.settle(&mut found);
            }
        }
        if !is_moving {
            break;
        }
        // Rings first, and then the chains that remove most.
        found.sort_by_cached_key(|&Ends { start, end }| {
            let common = graph.excluded(start) & graph.excluded(end);
            (!graph.is_weak(start, end), Reverse(common.len()))
        });
        for ends in found.drain(..) {
            let chain = effect::close(&graph, waves[ends.start / Wave::WIDTH].trace(&graph, ends));
            reporter.report(effect::removals(&graph, &chain), || effect::reason(chain))?;
        }
    }
    Flow::Continue(())
}
