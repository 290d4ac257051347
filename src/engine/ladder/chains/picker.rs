//! Keeps the contenders that are wanted: the best of all, or the best for each effect.

use std::ops::Range;

use super::graph::{CELL, Graph, Group, Literal};
use super::priority::Priority;
use crate::engine::board::Candidates;
use crate::engine::rules::Rule;

/// Which contenders a search is after.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Want {
    /// The one that a step applies. What an earlier technique would have found may be passed over.
    #[default]
    Best,
    /// For each distinct set of eliminations, the best that makes it.
    Each,
}

/// A node of a forcing chain or a cycle, and the group that links it to the node before.
#[derive(Clone, Copy)]
pub struct PathNode {
    /// The statement.
    pub literal: Literal,
    /// `None` for an assumption. The first node of a cycle has the link that closes it.
    pub link: Option<Group>,
}

/// Where the proof of a contender is to be found.
#[derive(Clone)]
pub enum Shape {
    /// A path from the opposite of the conclusion, in [`Picker::path`].
    Chain(Range<usize>),
    /// A closed path in [`Picker::path`], and what it removes.
    Cycle(Range<usize>, Box<Candidates>),
    /// The net from the opposite of the conclusion.
    Contradiction,
    /// The nets from this candidate true and false.
    Double(usize),
    /// The nets from each member of this group true.
    Group(Group),
}

/// A chain that can be applied.
#[derive(Clone)]
pub struct Contender {
    /// Its place among the others.
    pub priority: Priority,
    /// The rule that it is credited to.
    pub rule: Rule,
    /// What it proves. A cycle has its removals instead.
    pub conclusion: Literal,
    /// Where its proof is.
    pub shape: Shape,
}

/// The contenders of one search.
#[derive(Default)]
pub struct Picker {
    want: Want,
    /// For each conclusion, or for all of them at 0, the priority to beat and the place in `contenders`.
    bars: Vec<(Priority, usize)>,
    contenders: Vec<Contender>,
    paths: Vec<PathNode>,
}

impl Picker {
    /// Forgets the last search. The next has at most `candidates` candidates.
    #[inline(always)]
    pub fn reset(&mut self, want: Want, candidates: usize) {
        self.want = want;
        self.contenders.clear();
        self.paths.clear();
        self.bars.clear();
        self.bars.resize(if want == Want::Best { 1 } else { 2 * candidates }, (Priority::LAST, 0));
    }

    /// Which contenders are wanted.
    #[inline(always)]
    pub fn want(&self) -> Want {
        self.want
    }

    /// The priority that any contender has to beat.
    #[inline(always)]
    pub fn bar(&self) -> Priority {
        if self.want == Want::Best { self.bars[0].0 } else { Priority::LAST }
    }

    /// The priority that a contender with this conclusion has to beat.
    #[inline(always)]
    pub fn bar_for(&self, conclusion: Literal) -> Priority {
        self.bars[self.slot(conclusion)].0
    }

    #[inline(always)]
    fn slot(&self, conclusion: Literal) -> usize {
        if self.want == Want::Best { 0 } else { conclusion.index() }
    }

    /// Keeps a contender if it beats its rival.
    #[inline(always)]
    pub fn offer(&mut self, contender: Contender) {
        if let (Want::Each, Shape::Cycle(_, removals)) = (self.want, &contender.shape) {
            match self.cycle_removing(removals) {
                Some(rival) if self.contenders[rival].priority < contender.priority => {}
                Some(rival) => self.contenders[rival] = contender,
                None => self.contenders.push(contender),
            }
            return;
        }
        let slot = self.slot(contender.conclusion);
        let (bar, place) = &mut self.bars[slot];
        if contender.priority >= *bar {
            return;
        }
        if std::mem::replace(bar, contender.priority) == Priority::LAST {
            *place = self.contenders.len();
            self.contenders.push(contender);
        } else {
            self.contenders[*place] = contender;
        }
    }

    /// The priority that a cycle with these removals has to beat.
    #[inline(always)]
    pub fn bar_for_cycle(&self, removals: &Candidates) -> Priority {
        match self.want {
            Want::Best => self.bar(),
            Want::Each => self
                .cycle_removing(removals)
                .map_or(Priority::LAST, |rival| self.contenders[rival].priority),
        }
    }

    #[inline(always)]
    fn cycle_removing(&self, removals: &Candidates) -> Option<usize> {
        self.contenders.iter().position(
            |contender| matches!(&contender.shape, Shape::Cycle(_, other) if **other == *removals),
        )
    }

    /// Stores a path for a [`Shape`].
    #[inline(always)]
    pub fn keep_path(&mut self, path: &[PathNode]) -> Range<usize> {
        self.paths.extend_from_slice(path);
        self.paths.len() - path.len()..self.paths.len()
    }

    /// A stored path.
    #[inline(always)]
    pub fn path(&self, range: &Range<usize>) -> &[PathNode] {
        &self.paths[range.clone()]
    }

    /// Puts the contenders in order. Of those with the same eliminations, only the first stays.
    #[inline(always)]
    pub fn finish<const W: usize>(&mut self, graph: &Graph<W>) {
        if self.contenders.len() < 2 {
            return;
        }
        self.contenders.sort_unstable_by_key(|contender| contender.priority);
        // Different conclusions can come to the same only if the eliminations lie in one cell.
        let mut taken = [[0_u64; 8]; 81];
        self.contenders.retain(|contender| {
            let Some((cell, digits)) = eliminations_in_one_cell(graph, contender) else {
                return true;
            };
            let (word, bit) = (&mut taken[cell][digits / 64], 1 << (digits % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        });
    }

    /// The contenders that were kept.
    #[inline(always)]
    pub fn contenders(&self) -> &[Contender] {
        &self.contenders
    }
}

/// A cell's number and the bits of the digits that a contender removes there, if it removes no others.
fn eliminations_in_one_cell<const W: usize>(
    graph: &Graph<W>,
    contender: &Contender,
) -> Option<(usize, usize)> {
    if let Shape::Cycle(_, removals) = &contender.shape {
        let cell = removals.cells().only()?;
        return Some((cell.index(), removals.digits_in(cell).bits().into()));
    }
    let id = contender.conclusion.id();
    let bit = |id: usize| 1 << graph.candidate(id).digit.index();
    let others = || graph.members(graph.groups(id)[CELL]).map(bit).sum::<usize>() - bit(id);
    Some((
        graph.candidate(id).cell.index(),
        if contender.conclusion.is_on() { others() } else { bit(id) },
    ))
}
