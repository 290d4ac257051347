//! The ordered breadth-first search behind forcing chains and cycles.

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
    /// The candidates in the tree.
    reached: Bits<W>,
}

impl<const W: usize> Tree<W> {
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
        (self.assumption, self.len, self.reached) = (assumption, 0, Bits::of(graph.len()));
        let watched = if goal.is_on() { graph.partners(goal.id()) } else { [goal.id(); 4] };
        let watched =
            watched[links.strong()].iter().fold(Bits::EMPTY, |all, &id| all | Bits::of(id));
        // The false candidates whose partners have yet to be added.
        let mut unexpanded = lanes.linked();
        let seed = Fork { id: start as u16, parent: ROOT, ..Fork::default() };
        if assumption.is_on() {
            self.add(seed, true);
        } else {
            let in_time = *lanes.implying(rounds, goal);
            self.expand(graph, links, Fork { between: start as u16, ..seed }, in_time);
            unexpanded = unexpanded - Bits::of(start);
        }
        let mut next = 0;
        for round in 1..=rounds {
            let newest = next..self.len;
            if newest.is_empty() {
                break;
            }
            next = newest.end;
            let mut in_time = Bits::EMPTY;
            if round < rounds {
                in_time = *lanes.implying(rounds - round, goal);
            } else {
                unexpanded = Bits::EMPTY;
            }
            for from in newest {
                let (source, from) = (usize::from(self.forks[from].id), from as u16);
                for &weak in &graph.groups(source)[links.weak()] {
                    let falsified = graph.set(weak) - Bits::of(source);
                    for id in (falsified & watched).iter() {
                        report(self, Sighting { round, id, from, weak })?;
                    }
                    for between in (falsified & unexpanded).iter() {
                        let stem = Fork { between: between as u16, weak, parent: from, ..seed };
                        self.expand(graph, links, stem, in_time);
                    }
                    unexpanded = unexpanded - falsified;
                }
            }
        }
        Flow::Continue(())
    }

    /// Adds a fork like `stem` for each new partner of its false candidate that is `in_time`.
    #[inline(always)]
    fn expand(&mut self, graph: &Graph<W>, links: Links, stem: Fork, in_time: Bits<W>) {
        let between = stem.between.into();
        let (partners, groups) = (graph.partners(between), graph.groups(between));
        for kind in links.strong() {
            let id = partners[kind];
            let is_new = in_time.has(id) & !self.reached.has(id);
            self.add(Fork { id: id as u16, strong: groups[kind], ..stem }, is_new);
        }
    }

    /// Written without a branch, as it is a toss-up whether a fork is new.
    #[inline(always)]
    fn add(&mut self, fork: Fork, is_new: bool) {
        self.forks[self.len] = fork;
        self.len += usize::from(is_new);
        self.reached.insert(fork.id.into());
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
