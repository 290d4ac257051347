//! What follows along static links from every candidate at once, one assumption to a bit lane.
//!
//! Bit `z` of `off(s)` says that assuming `z` true makes `s` false. Links work in both directions,
//! so it says as well that assuming `s` true makes `z` false. Lanes give distances but no paths:
//! they tell the ordered searches where to look.

use super::bits::Bits;
use super::graph::{GROUPS, Graph, Group, Links, Literal, SLOTS};
use super::table::{Table, boxed};

/// In which lanes a group has a true member.
#[derive(Clone, Copy, Default)]
struct Tally<const W: usize> {
    once: Bits<W>,
    twice: Bits<W>,
}

/// The tallies of all groups.
struct Tallies<const W: usize>([Tally<W>; SLOTS]);

impl<const W: usize> Default for Tallies<W> {
    fn default() -> Self {
        Self([Tally::default(); SLOTS])
    }
}

/// The lanes in which each candidate is false after a round, and those in which it is true.
#[derive(Default)]
struct Round<const W: usize> {
    /// With an empty row for "none".
    off: Table<Bits<W>, W>,
    /// Only the linked candidates' rows are set.
    on: Table<Bits<W>, W>,
}

/// A breadth-first search from every candidate. Each round follows a weak link and then a strong one.
#[derive(Default)]
pub struct Lanes<const W: usize> {
    links: Links,
    /// The candidates with a strong link: only they can be in the middle of a chain.
    linked: Bits<W>,
    /// The same, as a list.
    linked_ids: Vec<u16>,
    /// The candidates whose rows of `off` are set, unless all are.
    rows: Vec<u16>,
    tallies: Tallies<W>,
    on: Table<Bits<W>, W>,
    /// The first `rounds` count.
    history: Vec<Box<Round<W>>>,
    rounds: usize,
    closed: bool,
    /// The assumptions that are refuted after no round, after one, and so on up to the next to be taken.
    refuted: Vec<Bits<W>>,
}

/// The lanes in which one of a candidate's groups has another member true. `on` are its own.
#[inline(always)]
fn falsified<const W: usize>(
    tallies: &[Tally<W>; SLOTS],
    groups: &[Group],
    on: Bits<W>,
) -> Bits<W> {
    let mut seen = Tally::default();
    for group in groups {
        seen.once |= tallies[group.index()].once;
        seen.twice |= tallies[group.index()].twice;
    }
    seen.twice | (seen.once - on)
}

impl<const W: usize> Lanes<W> {
    /// Assumes each candidate true in its own lane. Only the `active` candidates are followed: all of
    /// them, or with fewer links those of some digits or cells.
    #[inline(always)]
    pub fn start(&mut self, graph: &Graph<W>, links: Links, active: Bits<W>) {
        (self.links, self.rounds, self.closed) = (links, 0, false);
        self.refuted.clear();
        self.refuted.resize(2, Bits::EMPTY);
        let fresh = |group: Group| Tally { once: graph.set(group), twice: Bits::EMPTY };
        self.rows.clear();
        if links == Links::All {
            self.tallies.0[..GROUPS]
                .iter_mut()
                .enumerate()
                .for_each(|(group, tally)| *tally = fresh(Group::at(group)));
            (0..graph.len()).for_each(|id| self.on[id] = Bits::of(id));
        } else {
            for id in active.iter() {
                graph
                    .groups(id)
                    .into_iter()
                    .for_each(|group| self.tallies.0[group.index()] = fresh(group));
                self.on[id] = Bits::of(id);
                self.rows.push(id as u16);
            }
        }
        self.linked = graph.linked(links) & active;
        self.linked_ids.clear();
        self.linked_ids.extend(self.linked.iter().map(|id| id as u16));
    }

    /// Takes one more round, unless nothing more can follow. Says whether it did.
    #[inline(always)]
    pub fn advance(&mut self, graph: &Graph<W>) -> bool {
        if self.closed {
            return false;
        }
        // A copy of the loops for each kind of link lets the compiler unroll them.
        match self.links {
            Links::Houses => self.round(graph, Links::Houses),
            Links::BivalueCells => self.round(graph, Links::BivalueCells),
            Links::All => self.round(graph, Links::All),
        }
        true
    }

    #[inline(always)]
    fn round(&mut self, graph: &Graph<W>, links: Links) {
        if self.history.len() == self.rounds {
            self.history.push(boxed());
        }
        let Round { off, on: on_now } = &mut *self.history[self.rounds];
        let (on, tallies) = (&mut self.on, &mut self.tallies.0);
        if links == Links::All && self.rounds == 0 {
            (0..graph.len()).for_each(|id| off[id] = graph.weak(id));
        } else if links == Links::All {
            for id in 0..graph.len() {
                off[id] = falsified(tallies, &graph.groups(id)[links.weak()], on[id]);
            }
        } else {
            for id in self.rows.iter().map(|&id| usize::from(id)) {
                off[id] = falsified(tallies, &graph.groups(id)[links.weak()], on[id]);
            }
        }
        off[graph.len()] = Bits::EMPTY;
        // An assumption that has made a rival true is refuted by the next round.
        let (mut progress, mut doomed) = (Bits::EMPTY, self.refuted[self.rounds + 1]);
        for id in self.linked_ids.iter().map(|&id| usize::from(id)) {
            let forced = graph.partners(id)[links.strong()]
                .iter()
                .fold(Bits::EMPTY, |any, &other| any | off[other]);
            let (fresh, all) = (forced - on[id], forced | on[id]);
            (on[id], on_now[id]) = (all, all);
            progress |= fresh;
            for group in &graph.groups(id)[links.weak()] {
                let tally = &mut tallies[group.index()];
                tally.twice |= tally.once & fresh;
                tally.once |= fresh;
            }
            doomed |= fresh & graph.rivals(id, links);
        }
        self.refuted.push(doomed);
        (self.rounds, self.closed) = (self.rounds + 1, progress.is_empty());
    }

    /// Takes rounds until a candidate is refuted, or `rounds` have been taken.
    #[inline(always)]
    pub fn seek(&mut self, graph: &Graph<W>, rounds: usize) {
        while self.refuted().is_empty() && self.rounds < rounds && self.advance(graph) {}
    }

    /// How many rounds have been taken.
    #[inline(always)]
    pub fn rounds(&self) -> usize {
        self.rounds
    }

    /// The candidates that have made themselves false, by a chain of at most `2 * rounds()` nodes.
    #[inline(always)]
    pub fn refuted(&self) -> Bits<W> {
        self.refuted_in(self.rounds)
    }

    /// The candidates that will be refuted after one more round.
    #[inline(always)]
    pub fn doomed(&self) -> Bits<W> {
        self.refuted_in(self.rounds + 1)
    }

    /// The candidates that are refuted in so many rounds, as far as those that have been taken show.
    #[inline(always)]
    pub fn refuted_in(&self, rounds: usize) -> Bits<W> {
        self.refuted[rounds.min(self.rounds + 1)]
    }

    /// In how many rounds `from` being true makes `to` true, if it does.
    #[inline(always)]
    pub fn distance(&self, from: usize, to: usize) -> Option<usize> {
        if from == to {
            Some(0)
        } else {
            (1..=self.rounds).find(|&round| self.on(round, to).has(from))
        }
    }

    /// The links that are followed.
    #[inline(always)]
    pub fn links(&self) -> Links {
        self.links
    }

    /// The candidates with a strong link.
    #[inline(always)]
    pub fn linked(&self) -> Bits<W> {
        self.linked
    }

    /// The lanes in which a linked candidate is true after a round, counted from 1.
    #[inline(always)]
    pub fn on(&self, round: usize, id: usize) -> &Bits<W> {
        &self.after(round).on[id]
    }

    /// The lanes in which a candidate is false after a round, counted from 1.
    #[inline(always)]
    pub fn off(&self, round: usize, id: usize) -> &Bits<W> {
        &self.after(round).off[id]
    }

    /// The lanes in which a statement holds after a round.
    #[inline(always)]
    pub fn implying(&self, round: usize, literal: Literal) -> &Bits<W> {
        if literal.is_on() { self.on(round, literal.id()) } else { self.off(round, literal.id()) }
    }

    /// A round that has not been taken stands for the last, which is right once nothing more follows.
    #[inline(always)]
    fn after(&self, round: usize) -> &Round<W> {
        &self.history[round.min(self.rounds) - 1]
    }
}
