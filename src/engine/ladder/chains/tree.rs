//! The ordered breadth-first search behind forcing chains and cycles.

use std::ops::Range;

use super::bits::Bits;
use super::graph::{Graph, Group, Links, Literal};
use super::lanes::Lanes;
use super::picker::PathNode;
use super::table::Table;
use crate::engine::rules::Flow;

/// A true candidate, reached from an earlier one by a weak link and then a strong link.
#[derive(Clone, Copy, Default)]
struct Fork {
    id: u16,
    /// The false candidate between the two, and the groups that link it to each.
    between: u16,
    weak: Group,
    strong: Group,
    /// The earlier one's place in the tree, or [`ROOT`].
    parent: u16,
}

const ROOT: u16 = u16::MAX;

/// A candidate has at most 28 rivals, and each of those four partners.
const MOST_FORKS: usize = 28 * 4;

/// A watched candidate was made false.
#[derive(Clone, Copy)]
pub struct Sighting {
    /// The round, counted from 1.
    pub round: usize,
    /// The watched candidate.
    pub id: usize,
    from: u16,
    weak: Group,
}

/// The first derivation of each true candidate from one assumption.
#[derive(Default)]
pub struct Tree<const W: usize> {
    assumption: Literal,
    forks: Table<Fork, W>,
    len: usize,
    /// For each candidate, whether the search has yet to come to it.
    unmet: Table<bool, W>,
    /// The forks that each of the `listed` candidates leads to, in order. The trees of a pass share them.
    onward: Vec<Fork>,
    /// How many of those count.
    used: usize,
    /// Where each candidate's begin and end.
    spans: Table<(u16, u16), W>,
    listed: Bits<W>,
}

impl<const W: usize> Tree<W> {
    /// Takes note that the next search is on another graph, or has other links.
    #[inline(always)]
    pub fn forget_links(&mut self) {
        (self.used, self.listed) = (0, Bits::EMPTY);
    }

    /// Searches from `assumption` towards `goal` for up to `rounds` rounds, and reports each time that
    /// the goal is reached, if it is false, or else that one of its partners is made false.
    ///
    /// Candidates from which the lanes show no way to the goal in time are left out. They are no
    /// ancestors of those that have a way, so the paths are those of the full search.
    #[inline(always)]
    pub fn grow(
        &mut self,
        graph: &Graph<W>,
        lanes: &Lanes<W>,
        (assumption, goal): (Literal, Literal),
        rounds: usize,
        mut report: impl FnMut(&Self, Sighting) -> Flow,
    ) -> Flow {
        let (links, start) = (lanes.links(), assumption.id());
        (self.assumption, self.len, self.unmet) = (assumption, 0, Table::filled(true));
        self.unmet[graph.len()] = false;
        let watched = if goal.is_on() { graph.partners(goal.id()) } else { [goal.id(); 4] };
        let watched =
            watched[links.strong()].iter().fold(Bits::EMPTY, |all, &id| all | Bits::of(id));
        let seed =
            Fork { id: start as u16, between: start as u16, parent: ROOT, ..Fork::default() };
        if assumption.is_on() {
            self.add(seed, &Bits::of(start));
        } else {
            for fork in forks(graph, links, seed) {
                self.add(fork, lanes.implying(rounds, goal));
            }
        }
        let mut next = 0;
        for round in 1..=rounds {
            let newest = next..self.len;
            if newest.is_empty() {
                break;
            }
            next = newest.end;
            for from in newest {
                let (source, from) = (usize::from(self.forks[from].id), from as u16);
                let sighted = graph.rivals(source, links) & watched;
                if !sighted.is_empty() {
                    for &weak in &graph.groups(source)[links.weak()] {
                        for id in (sighted & graph.set(weak)).iter() {
                            report(self, Sighting { round, id, from, weak })?;
                        }
                    }
                }
                if round < rounds {
                    let in_time = lanes.implying(rounds - round, goal);
                    for place in self.list(graph, lanes, source) {
                        self.add(Fork { parent: from, ..self.onward[place] }, in_time);
                    }
                }
            }
        }
        Flow::Continue(())
    }

    /// Where the forks that a true candidate leads to are in `onward`.
    #[inline(always)]
    fn list(&mut self, graph: &Graph<W>, lanes: &Lanes<W>, source: usize) -> Range<usize> {
        if !self.listed.has(source) {
            let (links, first) = (lanes.links(), self.used);
            self.onward.resize(self.onward.len().max(first + MOST_FORKS), Fork::default());
            let mut left = lanes.linked() - Bits::of(source);
            for &weak in &graph.groups(source)[links.weak()] {
                for between in (left & graph.set(weak)).iter() {
                    let stem = Fork { between: between as u16, weak, ..Fork::default() };
                    for fork in forks(graph, links, stem) {
                        self.onward[self.used] = fork;
                        self.used += usize::from(usize::from(fork.id) != graph.len());
                    }
                }
                left = left - graph.set(weak);
            }
            self.spans[source] = (first as u16, self.used as u16);
            self.listed.insert(source);
        }
        self.spans[source].0.into()..self.spans[source].1.into()
    }

    /// Adds a fork if it is new and `in_time`. Written without a branch, as that is a toss-up.
    #[inline(always)]
    fn add(&mut self, fork: Fork, in_time: &Bits<W>) {
        let id = fork.id.into();
        self.forks[self.len] = fork;
        self.len += usize::from(std::mem::take(&mut self.unmet[id]) & in_time.has(id));
    }

    /// Whether the sighted candidate is already false on the path that leads to it.
    #[inline(always)]
    pub fn doubles_back(&self, sighting: Sighting) -> bool {
        let mut fork = self.forks[usize::from(sighting.from)];
        while fork.parent != ROOT {
            if usize::from(fork.between) == sighting.id {
                return true;
            }
            fork = self.forks[usize::from(fork.parent)];
        }
        false
    }

    /// Writes the path from the assumption to a sighting.
    #[inline(always)]
    pub fn trace(&self, sighting: Sighting, path: &mut Vec<PathNode>) {
        path.clear();
        path.push(PathNode { literal: Literal::off(sighting.id), link: Some(sighting.weak) });
        let mut place = sighting.from;
        while place != ROOT {
            let fork = self.forks[usize::from(place)];
            path.push(PathNode { literal: Literal::on(fork.id.into()), link: Some(fork.strong) });
            if fork.parent != ROOT || !self.assumption.is_on() {
                path.push(PathNode {
                    literal: Literal::off(fork.between.into()),
                    link: Some(fork.weak),
                });
            }
            place = fork.parent;
        }
        path.reverse();
        path[0].link = None;
    }
}

/// A fork like `stem` for each group of its false candidate. Without a partner there, it leads to "none".
#[inline(always)]
fn forks<const W: usize>(graph: &Graph<W>, links: Links, stem: Fork) -> impl Iterator<Item = Fork> {
    let (partners, groups) =
        (graph.partners(stem.between.into()), graph.groups(stem.between.into()));
    links.strong().map(move |kind| Fork { id: partners[kind] as u16, strong: groups[kind], ..stem })
}
