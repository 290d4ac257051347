//! Cycles and forcing chains (technique 21).

use super::bits::Bits;
use super::graph::{Graph, Group, Links, Literal, Scope};
use super::lanes::Lanes;
use super::picker::{Contender, PathNode, Picker, Shape, Want};
use super::priority::{MIXED_CHAIN, Priority, Rank, X_CHAIN};
use super::suspects::{has_x_chain, may_ring, y_cycle_cells};
use super::tree::Tree;
use crate::engine::board::{Candidates, Cells, Digit, Digits};
use crate::engine::hot::{apply, hot};
use crate::engine::ladder::Rating;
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
    cycle: (Rule::keyed("cycle"), MIXED_CHAIN),
    chain: Some((Rule::keyed("forcing-chain"), MIXED_CHAIN)),
};

/// The buffers of the three passes.
#[derive(Default)]
pub struct Loops<const W: usize> {
    /// Those of the X and the Y pass.
    lanes: Lanes<W>,
    /// For each digit, its places when it was last seen to have no chain.
    x_barren: Candidates,
    tree: Tree<W>,
    path: Vec<PathNode>,
}

/// Offers the cycles and chains of all three passes. Says whether it has started `full` with all links.
#[apply(hot)]
pub fn search<const W: usize>(
    loops: &mut Loops<W>,
    full: &mut Lanes<W>,
    graph: &Graph<W>,
    scope: Scope,
    picker: &mut Picker,
) -> bool {
    let Loops { lanes, x_barren, tree, path } = loops;
    for pass in [&X, &Y, &MIXED] {
        let reach = picker.bar().reach(pass.cycle.1);
        if reach == 0 {
            return false;
        }
        // What a cycle of three cells removes, a naked subset and claiming have removed before a step is sought.
        if pass.links == Links::BivalueCells && reach < 8 {
            continue;
        }
        let (lanes, active) = match pass.links {
            Links::Houses => (&mut *lanes, x_candidates(graph, scope, x_barren)),
            Links::BivalueCells => (&mut *lanes, graph.of_cells(y_cycle_cells(scope))),
            Links::All => (&mut *full, graph.of_digits(Digits::ALL)),
        };
        if active.is_empty() && pass.links != Links::All {
            continue;
        }
        // A cycle of n nodes gives whatever it removes a forcing chain of at most n + 2. So where the
        // lanes refute nothing, there is neither a chain nor a cycle.
        lanes.start(graph, pass.links, active);
        lanes.seek(graph, reach / 2 + 1);
        if !lanes.refuted().is_empty() {
            Search { graph, scope, pass, shortest: 2 * lanes.rounds(), lanes, tree, path, picker }
                .run();
        }
    }
    true
}

/// The candidates of the digits that have a chain of their own.
#[inline(always)]
fn x_candidates<const W: usize>(
    graph: &Graph<W>,
    scope: Scope,
    barren: &mut Candidates,
) -> Bits<W> {
    let mut all = Bits::EMPTY;
    for digit in Digit::all() {
        let (places, candidates) =
            (scope.board.places(digit) & scope.cells, graph.of_digits(Digits::of(digit)));
        if places != barren[digit] && has_x_chain(graph, candidates) {
            all |= candidates;
        } else {
            barren[digit] = places;
        }
    }
    all
}

/// A pass that is known to have a forcing chain.
struct Search<'a, const W: usize> {
    graph: &'a Graph<W>,
    scope: Scope<'a>,
    pass: &'a Pass,
    /// How many nodes the shortest has.
    shortest: usize,
    lanes: &'a mut Lanes<W>,
    tree: &'a mut Tree<W>,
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
        self.tree.forget_links();
        while self.picker.want() == Want::Each && self.lanes.advance(self.graph) {}
        if let Some((rule, base)) = self.pass.chain {
            for assumption in self.chain_starts() {
                self.chain(assumption, rule, base);
            }
        }
        let base = self.pass.cycle.1;
        let mut rounds = self.picker.bar().reach(base) / 2;
        while self.lanes.rounds() < rounds && self.lanes.advance(self.graph) {}
        let (mut anchors, mut anchored) = (Bits::EMPTY, usize::MAX);
        for start in self.lanes.linked().iter() {
            // Among cycles of one length the earliest start wins, so later ones have to be shorter.
            let own = |rounds: usize| {
                Priority::new(base, 2 * rounds, self.pass.rank, discovery(start, 0))
            };
            let most = rounds - usize::from(rounds > 0 && own(rounds) >= self.picker.bar());
            if most < anchored {
                (anchors, anchored) = (self.anchors(most), most);
            }
            if anchors.is_empty() {
                return;
            }
            if self.may_cycle(start, anchors, most) {
                self.cycles(start, most);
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
        let refuted = self.lanes.refuted();
        // In the order of discovery, so that the first chain bars the others.
        (refuted | partners).iter().flat_map(move |id| {
            let starts = [(refuted, Literal::on(id)), (partners, Literal::off(id))];
            starts.into_iter().filter(move |(set, _)| set.has(id)).map(|(_, start)| start)
        })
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
        let priority = |nodes| Priority::new(base, nodes, self.pass.rank, order);
        let bar = self.picker.bar_for(conclusion);
        if priority(self.shortest) >= bar {
            return;
        }
        let rounds = self.rounds_to_refute(assumption);
        let priority = priority(2 * (rounds + usize::from(!assumption.is_on())));
        let is_long = self.picker.want() == Want::Best && priority.complexity() > self.shortest;
        if rounds == 0 || is_long || priority >= bar {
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
            debug_assert_eq!(priority.complexity(), self.path.len());
            let shape = Shape::Chain(self.picker.keep_path(self.path));
            self.picker.offer(Contender { priority, rule, conclusion, shape });
        }
    }

    /// A cycle that removes a candidate has a true node and a false one that both see it. These are the
    /// candidates that can be the true one, in a cycle of at most `rounds` rounds.
    ///
    /// The lanes cannot tell a cycle from a way that turns back along strong links. So in the X and the Y
    /// pass, the two nodes must be weakly linked and no more, or else be on a ring of strong links.
    #[inline(always)]
    fn anchors(&self, rounds: usize) -> Bits<W> {
        let (graph, lanes, mut anchors) = (self.graph, &*self.lanes, Bits::EMPTY);
        // The way from the false node to the true one refutes the target, so it cannot be short.
        let back = (rounds + 2).saturating_sub(self.shortest / 2);
        if rounds < 2 || back == 0 {
            return anchors;
        }
        let mut near = Bits::EMPTY;
        for target in lanes.doomed().iter() {
            near |= graph.rivals(target, Links::Houses);
        }
        near &= lanes.linked();
        for on in near.iter() {
            let targets = graph.rivals(on, Links::Houses) & lanes.doomed();
            for off in (*lanes.off(back, on) & graph.of_same_digit(on) & near).iter() {
                if (targets & graph.weak(off)).is_empty() || !self.closes(on, off, rounds) {
                    continue;
                }
                if self.pass.links == Links::All
                    || (graph.weak(on).has(off) && !graph.partners(on).contains(&off))
                    || (may_ring(graph, lanes, [on, off], 2 * rounds)
                        && may_ring(graph, lanes, [off, on], 2 * rounds))
                {
                    anchors.insert(on);
                    break;
                }
            }
        }
        anchors
    }

    /// Whether `on` being true makes `off` false, and that makes `on` true, in at most `rounds` rounds.
    #[inline(always)]
    fn closes(&self, on: usize, off: usize, rounds: usize) -> bool {
        let lanes = &*self.lanes;
        let there =
            (1..lanes.rounds()).take_while(|&round| !lanes.off(round, on).has(off)).count() + 1;
        let mut closes = false;
        self.each_partner(off, |partner| {
            closes |=
                partner == on || (there < rounds && lanes.on(rounds - there, on).has(partner));
        });
        closes
    }

    /// Whether `start` can be on a cycle of at most `rounds` rounds with one of the `anchors`.
    #[inline(always)]
    fn may_cycle(&self, start: usize, anchors: Bits<W>, rounds: usize) -> bool {
        let lanes = &*self.lanes;
        (*lanes.on(rounds - 1, start) & anchors).iter().any(|anchor| {
            let ways = lanes.distance(start, anchor).zip(lanes.distance(anchor, start));
            ways.is_some_and(|(there, back)| there + back <= rounds)
        })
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
