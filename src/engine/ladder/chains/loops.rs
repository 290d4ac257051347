//! Cycles and forcing chains (technique 21).

use multiversion::multiversion;

use super::bits::Bits;
use super::graph::{Graph, Group, Links, Literal, Scope};
use super::lanes::Lanes;
use super::picker::{Contender, PathNode, Picker, Shape, Want};
use super::priority::{Priority, Rank, UNBOUNDED, X_CHAIN};
use super::tree::Tree;
use crate::engine::board::{Candidates, Cells, Digit, Digits};
use crate::engine::ladder::Rating;
use crate::engine::ladder::patterns::Changes;
use crate::engine::rules::{Flow, Rule};

/// One of the three passes. It sets the base rating, whichever links a contender turns out to use.
struct Pass {
    links: Links,
    rank: Rank,
    cycle: (Rule, Rating),
    chain: Option<(Rule, Rating)>,
}

/// One digit.
const X: Pass = Pass {
    links: Links::Houses,
    rank: Rank::X,
    cycle: (Rule::keyed("x-cycle"), Rating(65)),
    chain: Some((Rule::keyed("x-chain"), X_CHAIN)),
};

/// Two-candidate cells.
const Y: Pass = Pass {
    links: Links::BivalueCells,
    rank: Rank::Y,
    cycle: (Rule::keyed("y-cycle"), Rating(65)),
    chain: None,
};

/// Any link.
const MIXED: Pass = Pass {
    links: Links::All,
    rank: Rank::Mixed,
    cycle: (Rule::keyed("cycle"), Rating(70)),
    chain: Some((Rule::keyed("forcing-chain"), Rating(70))),
};

/// The buffers of the three passes.
#[derive(Default)]
pub struct Loops<const W: usize> {
    /// Those of the X and the Y pass.
    lanes: Lanes<W>,
    /// The candidates at the last X pass that refuted none. A digit that is still the same has no chain.
    x_barren: Candidates,
    tree: Tree,
    path: Vec<PathNode>,
}

/// Offers the cycles and chains of all three passes. `full` has just been started with all links.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn search<const W: usize>(
    loops: &mut Loops<W>,
    full: &mut Lanes<W>,
    graph: &Graph<W>,
    scope: Scope,
    picker: &mut Picker,
) {
    // A cycle of n nodes gives whatever it removes a forcing chain of at most n + 2. So where the
    // lanes refute nothing, there is neither a chain nor a cycle, and none with fewer links either.
    full.seek(graph, UNBOUNDED);
    if full.refuted().is_empty() {
        return;
    }
    let Loops { lanes, x_barren, tree, path } = loops;
    let candidates = scope.board.select(Digits::ALL, scope.cells);
    for pass in [&X, &Y, &MIXED] {
        let reach = picker.bar().reach(pass.cycle.1);
        if reach + 2 < 2 * full.rounds() {
            continue;
        }
        let lanes = if pass.links == Links::All {
            &mut *full
        } else {
            let is_x = pass.links == Links::Houses;
            let digits =
                if is_x { Changes::between(x_barren, &candidates).digits } else { Digits::ALL };
            lanes.start(graph, pass.links, graph.of_digits(digits));
            lanes.seek(graph, reach / 2 + 1);
            // The X pass comes first, so nothing has cut its search short.
            if is_x && lanes.refuted().is_empty() {
                *x_barren = candidates;
            }
            &mut *lanes
        };
        if !lanes.refuted().is_empty() {
            Search { graph, scope, pass, shortest: 2 * lanes.rounds(), lanes, tree, path, picker }
                .run();
        }
    }
}

/// A pass that is known to have a forcing chain.
struct Search<'a, const W: usize> {
    graph: &'a Graph<W>,
    scope: Scope<'a>,
    pass: &'a Pass,
    /// How many nodes the shortest has.
    shortest: usize,
    lanes: &'a mut Lanes<W>,
    tree: &'a mut Tree,
    path: &'a mut Vec<PathNode>,
    picker: &'a mut Picker,
}

/// The order of discovery within a pass: by start; its cycles, its chain from true, then from false.
#[inline(always)]
fn discovery(start: usize, ordinal: usize) -> usize {
    start << 16 | ordinal
}

const CHAIN_ORDINAL: usize = 0xfffe;

impl<const W: usize> Search<'_, W> {
    #[inline(always)]
    fn run(mut self) {
        while self.picker.want() == Want::Each && self.lanes.advance(self.graph) {}
        self.tree.prepare(self.graph, self.pass.links, self.lanes.linked().iter());
        if let Some((rule, base)) = self.pass.chain {
            for assumption in self.chain_starts() {
                self.chain(assumption, rule, base);
            }
        }
        let base = self.pass.cycle.1;
        let reach = self.picker.bar().reach(base);
        while 2 * self.lanes.rounds() <= reach && self.lanes.advance(self.graph) {}
        let mut rounds = reach / 2;
        for start in self.lanes.linked().iter() {
            let least = Priority::new(base, self.shortest - 2, self.pass.rank, discovery(start, 0));
            if rounds >= 2 && least < self.picker.bar() && self.may_cycle(start, rounds) {
                self.cycles(start, rounds);
                rounds = self.picker.bar().reach(base) / 2;
            }
        }
    }

    /// A chain from a false candidate starts with a partner, which a chain no longer refutes.
    #[inline(always)]
    fn chain_starts(&self) -> impl Iterator<Item = Literal> + use<W> {
        let mut partners = Bits::<W>::EMPTY;
        for id in self.lanes.refuted().iter() {
            self.each_partner(id, |partner| partners.insert(partner));
        }
        self.lanes.refuted().iter().map(Literal::on).chain(partners.iter().map(Literal::off))
    }

    #[inline(always)]
    fn each_partner(&self, id: usize, visit: impl FnMut(usize)) {
        let partners = self.graph.partners(id);
        partners[self.pass.links.strong()]
            .iter()
            .copied()
            .filter(|&id| id != self.graph.len())
            .for_each(visit);
    }

    /// How many rounds the tree needs to reach the opposite of `assumption`, or 0 if it cannot.
    #[inline(always)]
    fn rounds_to_refute(&self, assumption: Literal) -> usize {
        let mut rounds = 1..=self.lanes.rounds();
        let start = assumption.id();
        if assumption.is_on() {
            return rounds.find(|&round| self.lanes.off(round, start).has(start)).unwrap_or(0);
        }
        // A partner is made true, and has to make a partner false.
        let mut partners = Bits::<W>::EMPTY;
        self.each_partner(start, |partner| partners.insert(partner));
        rounds.find(|&round| !(*self.lanes.on(round, start) & partners).is_empty()).unwrap_or(0)
    }

    #[inline(always)]
    fn chain(&mut self, assumption: Literal, rule: Rule, base: Rating) {
        let (graph, links, start, conclusion) =
            (self.graph, self.pass.links, assumption.id(), assumption.opposite());
        let order = discovery(start, CHAIN_ORDINAL + usize::from(!assumption.is_on()));
        let bar = self.picker.bar_for(conclusion);
        if Priority::new(base, self.shortest, self.pass.rank, order) >= bar {
            return;
        }
        let rounds = self.rounds_to_refute(assumption);
        if rounds == 0 {
            return;
        }
        let found = self.tree.grow(
            graph,
            self.lanes,
            (assumption, conclusion),
            rounds,
            #[inline(always)]
            |tree, sighting| {
                tree.trace(sighting, self.path);
                if !assumption.is_on() {
                    let link = strong_link(graph, links, sighting.id, start);
                    self.path.push(PathNode { literal: conclusion, link });
                }
                Flow::Break(())
            },
        );
        if found.is_break() {
            let priority = Priority::new(base, self.path.len(), self.pass.rank, order);
            let shape = Shape::Chain(self.picker.keep_path(self.path));
            self.picker.offer(Contender { priority, rule, conclusion, shape });
        }
    }

    /// Whether `start` can be on a cycle of at most `rounds` rounds that removes something.
    #[inline(always)]
    fn may_cycle(&self, start: usize, rounds: usize) -> bool {
        let lanes = &*self.lanes;
        // A cycle has two states, and a candidate that it removes leads to both.
        let suspects = *lanes.on(rounds, start) & *lanes.off(rounds, start) & lanes.refuted();
        if suspects.is_empty() {
            return false;
        }
        // Its last true node is one round from the start, and must not be reached too soon.
        let too_soon = (self.shortest / 2).saturating_sub(3);
        let mut closes = false;
        for id in ((*lanes.on(1, start) & lanes.linked()) - Bits::of(start)).iter() {
            let is_early = too_soon > 0 && lanes.on(too_soon, id).has(start);
            closes |= lanes.on(rounds - 1, id).has(start) & !is_early;
        }
        if !closes {
            return false;
        }
        // Its true nodes imply each other, and its false nodes are their partners.
        let (mut see_true, mut see_false) = (Bits::EMPTY, Bits::EMPTY);
        for id in (*lanes.on(rounds - 1, start) & lanes.linked()).iter() {
            if lanes.on(rounds - 1, id).has(start) {
                see_true |= self.graph.peers(id);
                self.each_partner(id, |partner| see_false |= self.graph.peers(partner));
            }
        }
        !(suspects & see_true & see_false).is_empty()
    }

    #[inline(always)]
    fn cycles(&mut self, start: usize, rounds: usize) {
        let (graph, &Pass { links, rank, cycle: (rule, base), .. }) = (self.graph, self.pass);
        let mut ordinal = 0;
        let ends = (Literal::on(start), Literal::on(start));
        let _ = self.tree.grow(
            graph,
            self.lanes,
            ends,
            rounds,
            #[inline(always)]
            |tree, sighting| {
                if 2 * sighting.round < (self.shortest - 2).max(4) || tree.doubles_back(sighting) {
                    return Flow::Continue(());
                }
                ordinal += 1;
                tree.trace(sighting, self.path);
                let priority =
                    Priority::new(base, self.path.len(), rank, discovery(start, ordinal));
                let removals = cycle_removals(graph, self.scope, self.path);
                if !removals.is_empty() && priority < self.picker.bar_for_cycle(&removals) {
                    self.path[0].link = strong_link(graph, links, sighting.id, start);
                    let shape = Shape::Cycle(self.picker.keep_path(self.path), Box::new(removals));
                    self.picker.offer(Contender {
                        priority,
                        rule,
                        conclusion: Literal::default(),
                        shape,
                    });
                }
                if priority >= self.picker.bar() { Flow::Break(()) } else { Flow::Continue(()) }
            },
        );
    }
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
