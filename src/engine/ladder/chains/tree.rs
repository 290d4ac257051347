//! The ordered breadth-first search behind forcing chains and cycles.

use super::graph::{Graph, Group, Links, Literal};
use super::lanes::Lanes;
use super::picker::PathNode;
use crate::engine::rules::Flow;

/// A true candidate, reached from an earlier one by a weak link and then a strong link.
#[derive(Clone, Copy)]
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

/// Flags on a candidate: it is in the tree; its partners have yet to be added; the caller is told
/// whenever it is made false.
const REACHED: u8 = 1;
const UNEXPANDED: u8 = 2;
const WATCHED: u8 = 4;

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
pub struct Tree {
    links: Links,
    assumption: Literal,
    forks: Vec<Fork>,
    initial_flags: Vec<u8>,
    flags: Vec<u8>,
}

impl Tree {
    /// Gets ready for searches on one graph. `linked` are the candidates that have a strong link.
    #[inline(always)]
    pub fn prepare<const W: usize>(
        &mut self,
        graph: &Graph<W>,
        links: Links,
        linked: impl Iterator<Item = usize>,
    ) {
        self.links = links;
        self.initial_flags.clear();
        self.initial_flags.resize(graph.len(), 0);
        self.initial_flags.push(REACHED);
        linked.for_each(|id| self.initial_flags[id] = UNEXPANDED);
    }

    /// Searches from `assumption` towards `goal` for up to `rounds` rounds, and reports each time that
    /// the goal is reached, if it is false, or else that one of its partners is made false.
    ///
    /// Candidates from which the lanes show no way to the goal in time are not followed. They are no
    /// ancestors of those that have a way, so the paths are those of the full search.
    #[inline(always)]
    pub fn grow<const W: usize>(
        &mut self,
        graph: &Graph<W>,
        lanes: &Lanes<W>,
        (assumption, goal): (Literal, Literal),
        rounds: usize,
        mut report: impl FnMut(&Self, Sighting) -> Flow,
    ) -> Flow {
        self.assumption = assumption;
        self.forks.clear();
        self.flags.clone_from(&self.initial_flags);
        let watched = if goal.is_on() { graph.partners(goal.id()) } else { [goal.id(); 4] };
        watched[self.links.strong()].iter().for_each(|&id| self.flags[id] |= WATCHED);
        let start = assumption.id();
        if assumption.is_on() {
            self.flags[start] |= REACHED;
            let unused = Group::default();
            self.forks.push(Fork {
                id: start as u16,
                between: 0,
                weak: unused,
                strong: unused,
                parent: ROOT,
            });
        } else {
            self.expand(graph, start, ROOT, Group::default());
        }
        let mut next = 0;
        for round in 1..=rounds {
            let newest = next..self.forks.len();
            if newest.is_empty() {
                break;
            }
            next = newest.end;
            let in_time = lanes.implying(rounds + 1 - round, goal);
            for from in newest {
                let source = usize::from(self.forks[from].id);
                if !in_time.has(source) {
                    continue;
                }
                for &weak in &graph.groups(source)[self.links.weak()] {
                    for id in graph.members(weak) {
                        let flags = if id == source { 0 } else { self.flags[id] };
                        if flags & WATCHED != 0 {
                            report(self, Sighting { round, id, from: from as u16, weak })?;
                        }
                        if flags & UNEXPANDED != 0 {
                            self.expand(graph, id, from as u16, weak);
                        }
                    }
                }
            }
        }
        Flow::Continue(())
    }

    #[inline(always)]
    fn expand<const W: usize>(
        &mut self,
        graph: &Graph<W>,
        between: usize,
        parent: u16,
        weak: Group,
    ) {
        self.flags[between] &= !UNEXPANDED;
        let (partners, groups) = (graph.partners(between), graph.groups(between));
        for kind in self.links.strong() {
            let id = partners[kind];
            if self.flags[id] & REACHED == 0 {
                self.flags[id] |= REACHED;
                self.forks.push(Fork {
                    id: id as u16,
                    between: between as u16,
                    weak,
                    strong: groups[kind],
                    parent,
                });
            }
        }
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
