//! Cycles and forcing chains (technique 21).

use multiversion::multiversion;

use super::bits::Bits;
use super::graph::{Graph, Group, Links, Literal, Scope};
use super::lanes::Lanes;
use super::picker::{Hint, PathNode, Picker, Shape, Want};
use super::priority::{Priority, Rank, X_CHAIN};
use super::tree::Tree;
use crate::board::{Candidates, Cells, Digit};
use crate::rating::Rating;
use crate::rules::{Flow, Rule};

/// One of the three passes. It sets the base rating, whichever links a hint turns out to use.
pub struct Pass {
    links: Links,
    rank: Rank,
    cycle: (Rule, Rating),
    chain: Option<(Rule, Rating)>,
}

/// One digit.
pub const X: Pass = Pass {
    links: Links::Houses,
    rank: Rank::X,
    cycle: (Rule::keyed("x-cycle"), Rating(65)),
    chain: Some((Rule::keyed("x-chain"), X_CHAIN)),
};

/// Two-candidate cells.
pub const Y: Pass = Pass {
    links: Links::BivalueCells,
    rank: Rank::Y,
    cycle: (Rule::keyed("y-cycle"), Rating(65)),
    chain: None,
};

/// Any link.
pub const MIXED: Pass = Pass {
    links: Links::All,
    rank: Rank::Mixed,
    cycle: (Rule::keyed("cycle"), Rating(70)),
    chain: Some((Rule::keyed("forcing-chain"), Rating(70))),
};

/// The buffers of a pass.
#[derive(Default)]
pub struct Loops<const W: usize> {
    /// Left as the last pass had them.
    pub lanes: Lanes<W>,
    tree: Tree,
    path: Vec<PathNode>,
}

/// Offers the cycles and chains of one pass.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn search<const W: usize>(
    loops: &mut Loops<W>,
    graph: &Graph<W>,
    scope: Scope,
    pass: &Pass,
    picker: &mut Picker,
) {
    let reach = picker.bar().reach(pass.cycle.1);
    if reach < 4 {
        return;
    }
    // A cycle of n nodes gives whatever it removes a forcing chain of at most n + 2. So where the
    // lanes refute nothing, there is neither a chain nor a cycle.
    let lanes = &mut loops.lanes;
    lanes.start(graph, pass.links);
    while lanes.refuted().is_empty() && 2 * lanes.rounds() <= reach && lanes.advance(graph) {}
    if lanes.refuted().is_empty() {
        return;
    }
    let shortest = 2 * lanes.rounds();
    while picker.want() == Want::Each && lanes.advance(graph) {}
    loops.tree.prepare(graph, pass.links, lanes.linked());
    if let Some(kind) = pass.chain {
        loops.chains(graph, pass, kind, shortest, picker);
    }
    loops.cycles(graph, scope, pass, shortest - 2, picker);
}

/// The order of discovery within a pass: by start; its cycles, its chain from true, then from false.
#[inline(always)]
fn discovery(start: usize, ordinal: usize) -> usize {
    start << 16 | ordinal
}

const CHAIN_ORDINAL: usize = 0xfffe;

impl<const W: usize> Loops<W> {
    #[inline(always)]
    fn chains(
        &mut self,
        graph: &Graph<W>,
        pass: &Pass,
        kind: (Rule, Rating),
        shortest: usize,
        picker: &mut Picker,
    ) {
        let (rule, base) = kind;
        // A chain from a false candidate starts with a partner that a chain no longer refutes.
        let mut partners = Bits::<W>::EMPTY;
        for id in self.lanes.refuted().iter() {
            let linked = graph.partners(id);
            linked[pass.links.strong()]
                .iter()
                .filter(|&&id| id != graph.len())
                .for_each(|&id| partners.insert(id));
        }
        let starts =
            self.lanes.refuted().iter().map(Literal::on).chain(partners.iter().map(Literal::off));
        for assumption in starts {
            let (start, conclusion) = (assumption.id(), assumption.opposite());
            let order = discovery(start, CHAIN_ORDINAL + usize::from(!assumption.is_on()));
            let bar = picker.bar_for(conclusion);
            if Priority::new(base, shortest, pass.rank, order) >= bar {
                continue;
            }
            let watched = if assumption.is_on() { [start; 4] } else { graph.partners(start) };
            let (watched, rounds) = (&watched[pass.links.strong()], bar.reach(base) / 2);
            let found = self.tree.grow(graph, assumption, watched, rounds, |tree, sighting| {
                tree.trace(sighting, &mut self.path);
                if !assumption.is_on() {
                    let link = strong_link(graph, pass.links, sighting.id, start);
                    self.path.push(PathNode { literal: conclusion, link });
                }
                Flow::Break(())
            });
            if found.is_break() {
                let priority = Priority::new(base, self.path.len(), pass.rank, order);
                let shape = Shape::Chain(picker.keep_path(&self.path));
                picker.offer(Hint { priority, rule, conclusion, shape });
            }
        }
    }

    #[inline(always)]
    fn cycles(
        &mut self,
        graph: &Graph<W>,
        scope: Scope,
        pass: &Pass,
        shortest: usize,
        picker: &mut Picker,
    ) {
        let (rule, base) = pass.cycle;
        let reach = picker.bar().reach(base);
        while 2 * self.lanes.rounds() <= reach && self.lanes.advance(graph) {}
        let round = self.lanes.rounds().min(reach / 2).max(1);
        for start in self.lanes.linked() {
            let partners = graph.partners(start);
            let partners = &partners[pass.links.strong()];
            // A cycle has two states, and a candidate that it removes leads to both.
            let suspects =
                self.lanes.on(start) & *self.lanes.off(round, start) & self.lanes.refuted();
            if suspects.is_empty()
                || Priority::new(base, shortest.max(4), pass.rank, discovery(start, 0))
                    >= picker.bar()
                || !returns(&self.lanes, graph, pass.links, start, partners)
            {
                continue;
            }
            let mut ordinal = 0;
            let rounds = picker.bar().reach(base) / 2;
            let _ =
                self.tree.grow(graph, Literal::on(start), partners, rounds, |tree, sighting| {
                    if 2 * sighting.round < shortest.max(4) || tree.doubles_back(sighting) {
                        return Flow::Continue(());
                    }
                    ordinal += 1;
                    tree.trace(sighting, &mut self.path);
                    let priority =
                        Priority::new(base, self.path.len(), pass.rank, discovery(start, ordinal));
                    let removals = cycle_removals(graph, scope, &self.path);
                    if !removals.is_empty() && priority < picker.bar_for_cycle(&removals) {
                        self.path[0].link = strong_link(graph, pass.links, sighting.id, start);
                        let shape = Shape::Cycle(picker.keep_path(&self.path), Box::new(removals));
                        picker.offer(Hint {
                            priority,
                            rule,
                            conclusion: Literal::default(),
                            shape,
                        });
                    }
                    if priority >= picker.bar() { Flow::Break(()) } else { Flow::Continue(()) }
                });
        }
    }
}

/// Whether assuming `start` makes one of its partners false by some other way than directly.
#[inline(always)]
fn returns<const W: usize>(
    lanes: &Lanes<W>,
    graph: &Graph<W>,
    links: Links,
    start: usize,
    partners: &[usize],
) -> bool {
    let mut partners = partners.iter().filter(|&&partner| partner != graph.len());
    partners.any(|&partner| {
        graph.groups(partner)[links.weak()].iter().any(|&group| lanes.reaches(graph, start, group))
    })
}

/// The first group in which `from` being false makes `to` true.
#[inline(always)]
fn strong_link<const W: usize>(
    graph: &Graph<W>,
    links: Links,
    from: usize,
    to: usize,
) -> Option<Group> {
    links
        .strong()
        .find(|&kind| graph.partners(from)[kind] == to)
        .map(|kind| graph.groups(from)[kind])
}

/// A digit leaves each cell outside the cycle that sees both a true and a false node of that digit.
#[inline(always)]
fn cycle_removals<const W: usize>(
    graph: &Graph<W>,
    scope: Scope,
    cycle: &[PathNode],
) -> Candidates {
    let mut seen = [Candidates::EMPTY; 2];
    let mut inside = Cells::EMPTY;
    for node in cycle {
        let candidate = graph.candidate(node.literal.id());
        seen[usize::from(node.literal.is_on())][candidate.digit] |= candidate.cell.peers();
        inside.insert(candidate.cell);
    }
    let [mut removals, other] = seen;
    for digit in Digit::all() {
        removals[digit] &= (other[digit] & scope.board.places(digit)) - inside;
    }
    removals
}
