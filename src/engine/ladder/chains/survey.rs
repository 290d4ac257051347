//! What nets can gain from patterns, cycles and forcing chains, with no working copy and no proof.
//!
//! Each of those, but for a digit locked in three cells, is made of strong links and refutes what it
//! removes: both ends of any of its links make the target false. What the graph's own links give is
//! known from the lanes, so only the few links that a net has added have to be chained.
//!
//! Removing all such targets until none is left leads to the same statements in any order. They bound
//! the real net, so that has to be made only where the bounds leave room for a contender.

use super::bits::Bits;
use super::graph::{Graph, Group, Literal};
use super::lanes::Lanes;
use super::net::{Motion, Net, Spreader, Support};
use super::priority::UNBOUNDED;
use super::table::Table;
use crate::engine::board::Candidate;
use crate::engine::hot::{apply, hot};

/// The candidates that a net can make true at most, and those that it can make false.
pub type Bound<const W: usize> = (Bits<W>, Bits<W>);

/// The bounds of one graph's nets, and the buffers that finding them takes.
#[derive(Default)]
pub struct Survey<const W: usize> {
    /// Those of the graph that was surveyed last.
    candidates: Vec<Candidate>,
    /// For each of them assumed true, unless that can lead to a clash.
    bounds: Vec<Option<Bound<W>>>,
    net: Net<W>,
    chaining: Chaining<W>,
}

#[derive(Default)]
struct Chaining<const W: usize> {
    /// The two ends of each new strong link, and the ends of all those before it.
    links: Vec<([usize; 2], Bits<W>)>,
    /// For each end, what is false if it is true.
    falsified: Table<Bits<W>, W>,
}

impl<const W: usize> Survey<W> {
    /// The bound of a net, unless it can have a clash. A false candidate leads to no more than any of its
    /// rivals does when it is true.
    #[inline(always)]
    pub fn bound(&self, graph: &Graph<W>, assumption: Literal) -> Option<Bound<W>> {
        if assumption.is_on() {
            return self.bounds[assumption.id()];
        }
        let mut all = None;
        for rival in graph.weak(assumption.id()).iter() {
            if let Some((on, off)) = self.bounds[rival] {
                let all = all.get_or_insert((on, off));
                *all = (all.0 & on, all.1 & off);
            }
        }
        all
    }

    /// Whether a stalled net surely has no pattern, cycle or forcing chain.
    #[inline(always)]
    pub fn is_quiet(
        &mut self,
        graph: &Graph<W>,
        lanes: &Lanes<W>,
        spreader: &Spreader<W>,
        net: &Net<W>,
    ) -> bool {
        targets(&mut self.chaining, graph, lanes, spreader, net).is_empty()
    }
}

/// Finds the bounds, unless they are known. `lanes` have followed all the graph's links to their end.
#[apply(hot)]
pub fn find_bounds<const W: usize>(
    Survey { candidates, bounds, net, chaining }: &mut Survey<W>,
    graph: &Graph<W>,
    lanes: &Lanes<W>,
    spreader: &mut Spreader<W>,
) {
    if candidates == graph.candidates() {
        return;
    }
    // After a step, all that followed from an assumption still does, and need not be found again.
    let ids: Vec<_> = candidates.iter().map(|&candidate| graph.find(candidate)).collect();
    let mut earlier: Vec<_> =
        bounds.drain(..).zip(&ids).filter_map(|(bound, id)| id.and(Some(bound))).collect();
    if earlier.len() < graph.len() {
        earlier = vec![Some((Bits::EMPTY, Bits::EMPTY)); graph.len()];
    }
    let unproved = || Support { parents: Bits::EMPTY, chain: None, inference: None };
    for (id, earlier) in earlier.into_iter().enumerate() {
        let Some((_, off)) = earlier else {
            bounds.push(None);
            continue;
        };
        spreader.assume(graph, net, Literal::on(id), UNBOUNDED);
        spreader.deduce(graph, net, unproved(), off.iter().filter_map(|old| ids[old]));
        bounds.push(loop {
            spreader.propagate(graph, net, Motion::Dynamic);
            if net.clash.is_some() {
                break None;
            }
            let targets = targets(chaining, graph, lanes, spreader, net);
            if targets.is_empty() {
                break Some((net.on, net.off));
            }
            spreader.deduce(graph, net, unproved(), targets.iter());
        });
    }
    graph.candidates().clone_into(candidates);
}

/// Some of the candidates that patterns and chains remove from a stalled net, if there are any.
#[apply(hot)]
fn targets<const W: usize>(
    Chaining { links, falsified }: &mut Chaining<W>,
    graph: &Graph<W>,
    lanes: &Lanes<W>,
    spreader: &Spreader<W>,
    net: &Net<W>,
) -> Bits<W> {
    let (decided, [pairs, triples]) = (net.on | net.off, spreader.shrunk());
    let (mut targets, mut ends) = (lanes.refuted(), Bits::EMPTY);
    links.clear();
    for group in pairs.iter().map(Group::at) {
        let left = graph.set(group) - decided;
        let mut members = left.iter();
        let [one, other] = [(); 2].map(|()| members.next().unwrap_or(graph.len()));
        for end in [one, other] {
            falsified[end] = *lanes.off(lanes.rounds(), end);
        }
        targets |= falsified[one] & falsified[other];
        links.push(([one, other], ends));
        ends |= left;
    }
    for group in triples.iter().map(Group::at) {
        let mut left = (graph.set(group) - decided).iter();
        let mut next = || graph.weak(left.next().unwrap_or(graph.len()));
        targets |= next() & next() & next();
    }
    if !(targets - decided).is_empty() {
        return targets - decided;
    }
    // Links are added one by one, so a chain shows at the last of its own. Being false is mutual, so the
    // ends that lead into a link are those that its own end makes false.
    while let Some(([one, other], waiting)) = links.pop() {
        let both = [falsified[one], falsified[other]];
        targets |= both[0] & both[1];
        for end in ((both[0] | both[1]) & waiting).iter() {
            falsified[end] |= both[usize::from(both[0].has(end))];
        }
    }
    targets - decided
}

#[cfg(test)]
mod tests {
    use super::super::Chains;
    use super::super::graph::{Links, Scope};
    use super::*;
    use crate::engine::board::{Board, Candidates, Digits, House};
    use crate::engine::ladder::Rating;
    use crate::engine::limit::Limit;
    use crate::engine::rules::Flow;
    use crate::engine::rules::basic::intersections::{claiming, pointing};
    use crate::engine::solver::Solver;

    /// Where singles, locked digits and forcing chains lead on a board, unless they break it.
    fn closure(mut board: Board, chains: &mut Chains) -> Option<Board> {
        while !board.is_broken() {
            let is_single = |&Candidate { cell, digit }: &Candidate| {
                let is_hidden = |house: House| board.spots(house, digit).len() == 1;
                board.marks(cell).len() == 1 || cell.houses().iter().any(is_hidden)
            };
            let single = board.all_candidates().iter().find(is_single);
            if let Some(single) = single {
                board.place(single);
                continue;
            }
            let before = board.clone();
            board.remove_all(&chains.refuted(&before, Rating(79)));
            for locked in [pointing, claiming] {
                let _ = locked(&before, &mut |finding| {
                    finding.effect.apply(&mut board);
                    Flow::Continue(())
                });
            }
            if board == before {
                return Some(board);
            }
        }
        None
    }

    #[test]
    fn a_bound_is_where_plain_steps_lead_from_the_assumption() {
        let puzzle =
            "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..";
        let (mut board, mut solver) = (puzzle.parse().unwrap(), Solver::new("se".parse().unwrap()));
        let (mut survey, mut graph) = (Box::<Survey<4>>::default(), Box::<Graph<4>>::default());
        let (mut lanes, mut spreader) = (Lanes::default(), Box::<Spreader<4>>::default());
        let (mut chains, mut outcomes) = (Chains::default(), [0; 2]);
        for step in &solver.solve(&board, Limit::default()).unwrap().steps {
            if step.rating > Some(Rating(100)) {
                graph.build(Scope { board: &board, cells: board.empty(), digits: Digits::ALL });
                lanes.start(&graph, Links::All, graph.of_digits(Digits::ALL));
                while lanes.advance(&graph) {}
                spreader.forget_graph();
                spreader.prepare(&graph, Links::All);
                find_bounds(&mut survey, &graph, &lanes, &mut spreader);
                for (&candidate, bound) in graph.candidates().iter().zip(&survey.bounds) {
                    let mut assumed = board.clone();
                    assumed.place(candidate);
                    let open = bound.map(|(on, off)| -> Candidates {
                        let all = graph.of_digits(Digits::ALL);
                        (all - on - off).iter().map(|id| graph.candidate(id)).collect()
                    });
                    let plain = closure(assumed, &mut chains);
                    assert!(open == plain.map(|end| *end.all_candidates()), "{candidate:?}");
                    outcomes[usize::from(open.is_some())] += 1;
                }
            }
            step.inference.effect.apply(&mut board);
        }
        assert!(outcomes[0] > 5 && outcomes[1] > 500, "{outcomes:?}");
    }
}
