//! A breadth-first search from many assumptions at once, each in a bit lane of its own.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use super::graph::{Graph, slot};
use crate::engine::board::Candidate;
use crate::engine::board::bitset::Set;
use crate::engine::rules::shapes::{Bond, Strong};

/// What follows from each of some assumptions. Each list has an entry for every term.
pub struct Wave {
    /// The assumptions that make the term false outright.
    seeds: Vec<Lanes>,
    /// Those for which the term being true completes a chain.
    goals: Vec<Lanes>,
    /// Those from which the term has been found true.
    settled: Vec<Lanes>,
    /// For each number of strong links, those from which they newly make the term true.
    levels: Vec<Vec<Lanes>>,
    /// Those that make the term false before the next strong link.
    off: Vec<Lanes>,
}

impl Wave {
    /// How many assumptions a wave can have.
    pub const WIDTH: usize = 64 * WORDS;

    /// Assumes that each of `targets` is true, and seeks a term that excludes it.
    #[inline(always)]
    pub fn against(graph: &Graph, targets: &[Candidate]) -> Self {
        let mut lanes = [Lanes::NONE; 729];
        for (lane, &target) in targets.iter().enumerate() {
            lanes[slot(target)].insert(lane);
        }
        let mut seeds = vec![Lanes::NONE; graph.len()];
        for (id, seed) in seeds.iter_mut().enumerate() {
            graph.each_excluded(id, |slot| *seed |= lanes[slot]);
        }
        Self::new(seeds.clone(), seeds)
    }

    /// Assumes that each of `starts` is false, and seeks one of `ends` that excludes a candidate which
    /// the start excludes too.
    #[inline(always)]
    pub fn between(graph: &Graph, starts: &[usize], ends: &[usize]) -> Self {
        let (mut seeds, mut excluders) = (vec![Lanes::NONE; graph.len()], [Lanes::NONE; 729]);
        for (lane, &start) in starts.iter().enumerate() {
            seeds[start].insert(lane);
            graph.each_excluded(start, |slot| excluders[slot].insert(lane));
        }
        let mut goals = vec![Lanes::NONE; graph.len()];
        for &end in ends {
            graph.each_excluded(end, |slot| goals[end] |= excluders[slot]);
        }
        Self::new(seeds, goals)
    }

    #[inline(always)]
    fn new(seeds: Vec<Lanes>, goals: Vec<Lanes>) -> Self {
        let settled = vec![Lanes::NONE; seeds.len()];
        Self { off: seeds.clone(), seeds, goals, settled, levels: Vec::new() }
    }

    /// Follows one more weak and strong link. Says whether that made any term true.
    #[inline(always)]
    pub fn advance(&mut self, graph: &Graph) -> bool {
        if let Some(on) = self.levels.last() {
            for (id, off) in self.off.iter_mut().enumerate() {
                let mut lanes = Lanes::NONE;
                for &other in graph.weak(id) {
                    lanes |= on[other as usize];
                }
                *off = lanes;
            }
        }
        let (off, mut on) = (&self.off[..], vec![Lanes::NONE; graph.len()]);
        for (_, members) in graph.bonds() {
            if let &[one, other] = members {
                on[one as usize] |= off[other as usize];
                on[other as usize] |= off[one as usize];
                continue;
            }
            // A term is true wherever another term of the bond is false.
            let (mut once, mut twice) = (Lanes::NONE, Lanes::NONE);
            for &id in members {
                twice |= once & off[id as usize];
                once |= off[id as usize];
            }
            for &id in members {
                on[id as usize] |= twice | (once - off[id as usize]);
            }
        }
        let mut any = Lanes::NONE;
        for (lanes, &settled) in on.iter_mut().zip(&self.settled) {
            *lanes = *lanes - settled;
            any |= *lanes;
        }
        self.levels.push(on);
        !any.is_empty()
    }

    /// Visits the last term and the lane of each chain that the latest level completes. No longer
    /// chain is then sought to any term of that level.
    #[inline(always)]
    pub fn settle(&mut self, mut visit: impl FnMut(usize, usize)) {
        let Some(on) = self.levels.last() else { return };
        for (end, ((&lanes, &goals), settled)) in
            on.iter().zip(&self.goals).zip(&mut self.settled).enumerate()
        {
            *settled |= lanes;
            if !(lanes & goals).is_empty() {
                (lanes & goals).iter().for_each(|lane| visit(end, lane));
            }
        }
    }

    /// The links of a chain of the latest level. Where there is a choice, the smaller sets.
    pub fn trace(&self, graph: &Graph, end: usize, lane: usize) -> Vec<Strong> {
        let (mut links, mut on) = (Vec::with_capacity(self.levels.len()), end as u32);
        for level in (0..self.levels.len()).rev() {
            // The true term that makes one false. The first needs none.
            let cause = |off: u32| match level.checked_sub(1) {
                None => self.seeds[off as usize].contains(lane).then_some(off),
                Some(before) => graph
                    .weak(off as usize)
                    .iter()
                    .copied()
                    .find(|&other| self.levels[before][other as usize].contains(lane)),
            };
            let ways = graph.bonds().filter(|(_, members)| members.contains(&on)).filter_map(
                |(&bond, members)| {
                    let mut others = members.iter().filter(|&&off| off != on);
                    others.find_map(|&off| Some((bond, off, cause(off)?)))
                },
            );
            let size = |&(bond, off, _): &(Bond, u32, u32)| match bond {
                Bond::House(_) => graph.term(off as usize).cells.len(),
                Bond::Set { cells, .. } => 2 * cells.len() - 1,
            };
            let (bond, off, earlier) =
                ways.min_by_key(size).expect("a true term has a false partner");
            links.push(Strong { ends: [off, on].map(|id| graph.term(id as usize)), bond });
            on = earlier;
        }
        links.reverse();
        links
    }
}

const WORDS: usize = 4;

/// A bit for each assumption of a wave. The operations compile to one vector instruction each.
#[derive(Clone, Copy)]
struct Lanes([u64; WORDS]);

impl Lanes {
    const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..WORDS {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    #[inline(always)]
    fn contains(&self, lane: usize) -> bool {
        self.0[lane / 64] & 1 << (lane % 64) != 0
    }

    fn iter(self) -> impl Iterator<Item = usize> {
        let of_word = |(word, bits)| {
            Set::<usize, u64>::from_bits(bits).iter().map(move |bit| 64 * word + bit)
        };
        self.0.into_iter().enumerate().flat_map(of_word)
    }
}

impl BitAnd for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

impl BitOrAssign for Lanes {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
