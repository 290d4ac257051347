//! A breadth-first search from many terms at once, each in a bit lane of its own.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use super::graph::Graph;
use crate::engine::board::bitset::Set;
use crate::engine::rules::shapes::{Bond, Strong};

/// The first term of a chain and its last, by number.
#[derive(Clone, Copy)]
pub struct Ends {
    pub start: usize,
    pub end: usize,
}

/// What follows from each of some terms being false. Each list has an entry for every term.
pub struct Wave {
    /// The term of lane 0.
    first: usize,
    /// The starts that exclude some candidate which the term excludes too.
    partners: Vec<Lanes>,
    /// The starts from which the term has been found true.
    settled: Vec<Lanes>,
    /// For each number of strong links, the starts from which they newly make the term true.
    levels: Vec<Vec<Lanes>>,
}

impl Wave {
    /// How many starts a wave has.
    pub const WIDTH: usize = 64 * WORDS;

    /// The wave for the terms from `first` on.
    #[inline(always)]
    pub fn new(graph: &Graph, first: usize) -> Self {
        let mut excluders = [Lanes::NONE; 729];
        for start in first..graph.len().min(first + Self::WIDTH) {
            graph.each_excluded(start, |slot| excluders[slot].insert(start - first));
        }
        // A chain reads the same backwards, so it is sought from its earlier end only.
        let mut partners = vec![Lanes::NONE; graph.len()];
        for (end, partners) in partners.iter_mut().enumerate().skip(first) {
            graph.each_excluded(end, |slot| *partners |= excluders[slot]);
        }
        Self { first, partners, settled: vec![Lanes::NONE; graph.len()], levels: Vec::new() }
    }

    /// Follows one more weak and strong link. Says whether that made any term true.
    #[inline(always)]
    pub fn advance(&mut self, graph: &Graph) -> bool {
        let mut off = vec![Lanes::NONE; graph.len()];
        match self.levels.last() {
            Some(on) => {
                for (id, &lanes) in on.iter().enumerate().filter(|(_, lanes)| !lanes.is_empty()) {
                    graph.weak(id).iter().for_each(|&other| off[other as usize] |= lanes);
                }
            }
            None => {
                let starts = off[self.first..].iter_mut().take(Self::WIDTH);
                starts.enumerate().for_each(|(lane, lanes)| lanes.insert(lane));
            }
        }
        let mut on = vec![Lanes::NONE; graph.len()];
        for (_, members) in graph.bonds() {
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

    /// Lists the chains of the latest level whose ends exclude something, and seeks no longer ones.
    #[inline(always)]
    pub fn settle(&mut self, found: &mut Vec<Ends>) {
        for (end, &lanes) in self.levels.last().into_iter().flatten().enumerate() {
            self.settled[end] |= lanes;
            let useful = lanes & self.partners[end];
            if !useful.is_empty() {
                let starts = useful.iter().map(|lane| self.first + lane);
                found.extend(
                    starts.take_while(|&start| start <= end).map(|start| Ends { start, end }),
                );
            }
        }
    }

    /// The links of a chain of the latest level. Where there is a choice, the smaller sets.
    pub fn trace(&self, graph: &Graph, Ends { start, end }: Ends) -> Vec<Strong> {
        let (mut links, mut on) = (Vec::with_capacity(self.levels.len()), end as u32);
        for level in (0..self.levels.len()).rev() {
            // The true term that makes one false. The start needs none.
            let cause = |off: u32| match level.checked_sub(1) {
                None => (off as usize == start).then_some(off),
                Some(before) => graph.weak(off as usize).iter().copied().find(|&other| {
                    self.levels[before][other as usize].contains(start - self.first)
                }),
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

/// A bit for each start of a wave. The operations compile to one vector instruction each.
#[derive(Clone, Copy)]
struct Lanes([u64; WORDS]);

impl Lanes {
    const NONE: Self = Self([0; WORDS]);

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
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & !other.0[word]))
    }
}

impl BitOrAssign for Lanes {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
