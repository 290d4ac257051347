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

use self::graph::{Graph, Kinds};
use self::wave::Wave;
use super::reporter::Reporter;
use crate::engine::board::{Board, Candidate, Digit, Digits};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::{Flow, Sink};

const ANY_LENGTH: RangeInclusive<usize> = 1..=usize::MAX;

/// X-chain: the places of one digit.
pub fn x_chain(board: &Board, digits: Digits, sink: &mut Sink) -> Flow {
    search(board, Kinds::OneDigit(digits), ANY_LENGTH, sink)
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
#[apply(hot)]
fn search(board: &Board, kinds: Kinds, lengths: RangeInclusive<usize>, sink: &mut Sink) -> Flow {
    let graph = Graph::new(board, kinds);
    // A solve wants only the first chain. Candidates are fewer than terms, so it is quicker to learn
    // from them where that chain ends, if there is one, than to start from every term.
    let Some((shortest, ends)) = shortest_ends(&graph, &lengths) else { return Flow::Continue(()) };
    let mut reporter = Reporter::new(sink);
    report_between(&graph, &ends, &(*lengths.start()..=shortest), &mut reporter)?;
    report_between(&graph, &Vec::from_iter(0..graph.len()), &lengths, &mut reporter)
}

/// The fewest strong links with which a chain removes anything, and the ends of such chains in order.
#[inline(always)]
fn shortest_ends(graph: &Graph, lengths: &RangeInclusive<usize>) -> Option<(usize, Vec<usize>)> {
    let (mut targets, mut waves, mut ends) =
        (Vec::with_capacity(Wave::WIDTH), Vec::new(), Vec::new());
    for digit in Digit::all() {
        targets.extend(graph.board.places(digit).iter().map(|cell| Candidate::new(cell, digit)));
    }
    for batch in targets.chunks(Wave::WIDTH) {
        waves.push(Wave::against(graph, batch));
    }
    for length in 1..=*lengths.end() {
        let is_moving = spread(graph, &mut waves, lengths, length, |end, _| ends.push(end));
        if !ends.is_empty() || !is_moving {
            ends.sort_unstable();
            ends.dedup();
            return is_moving.then_some((length, ends));
        }
    }
    None
}

/// Reports a shortest chain between each two of `terms`, if it removes anything.
#[apply(hot)]
fn report_between(
    graph: &Graph,
    terms: &[usize],
    lengths: &RangeInclusive<usize>,
    reporter: &mut Reporter,
) -> Flow {
    let (mut waves, mut found) = (Vec::new(), Vec::new());
    for starts in terms.chunks(Wave::WIDTH) {
        waves.push(Wave::between(graph, starts, terms));
    }
    for length in 1..=*lengths.end() {
        // A chain reads the same backwards, so it is taken from its earlier end only.
        let note = |end, lane: usize| found.extend((terms[lane] <= end).then_some((end, lane)));
        if !spread(graph, &mut waves, lengths, length, note) {
            break;
        }
        // Rings first, and then the chains that remove most.
        found.sort_by_cached_key(|&(end, lane)| {
            let [first, last] = [terms[lane], end].map(|id| graph.excluded_by(graph.term(id)));
            (!graph.is_weak(terms[lane], end), Reverse((first & last).len()))
        });
        for (end, lane) in found.drain(..) {
            let links = waves[lane / Wave::WIDTH].trace(graph, end, lane % Wave::WIDTH);
            let chain = effect::close(graph, links);
            reporter.report(effect::removals(graph, &chain), || effect::reason(chain))?;
        }
    }
    Flow::Continue(())
}

/// Takes the waves to `length` strong links, and says whether any moved. If that is one of `lengths`,
/// visits the last term of each chain that is complete, and its lane among those of all the waves.
#[inline(always)]
fn spread(
    graph: &Graph,
    waves: &mut [Wave],
    lengths: &RangeInclusive<usize>,
    length: usize,
    mut visit: impl FnMut(usize, usize),
) -> bool {
    let mut is_moving = false;
    for (index, wave) in waves.iter_mut().enumerate() {
        is_moving |= wave.advance(graph);
        if lengths.contains(&length) {
            wave.settle(|end, lane| visit(end, index * Wave::WIDTH + lane));
        }
    }
    is_moving
}
