//! The user's puzzles, for a search near them.

use crate::engine::board::Puzzle;
use crate::engine::generate::solution_class;

/// Puzzles to start from. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Starts {
    puzzles: Vec<Puzzle>,
    /// Those of their solutions, and of others to keep away from. Sorted.
    classes: Vec<u64>,
}

impl Starts {
    /// The most puzzles that a search is given.
    pub const MOST: usize = 100_000;

    /// Those of `all` that are fit to start from, if any is. The search gives none like any of `all`.
    pub fn new(mut all: Vec<Puzzle>, is_fit: impl Fn(&Puzzle) -> bool) -> Option<Self> {
        let mut classes: Vec<_> =
            all.iter().map(|puzzle| solution_class(&puzzle.solution)).collect();
        classes.sort_unstable();
        all.retain(is_fit);
        (!all.is_empty()).then_some(Self { puzzles: all, classes })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.puzzles.len()
    }

    /// A number that differs whenever the puzzles do.
    pub fn digest(&self) -> u64 {
        let values = self.puzzles.iter().flat_map(|puzzle| puzzle.grid.values().map(u64::from));
        let mix = |sum: u64, value: u64| fastrand::Rng::with_seed(sum).u64(..) ^ value;
        values.chain(self.classes.iter().copied()).fold(0, mix)
    }

    /// The start of the attempt with this number, and how many earlier attempts had it.
    pub(super) fn of_attempt(&self, number: u64) -> (Puzzle, u64) {
        let count = self.puzzles.len() as u64;
        (self.puzzles[(number % count) as usize], number / count)
    }

    /// Whether one of them has a solution of this class.
    pub(super) fn has_class(&self, class: u64) -> bool {
        self.classes.binary_search(&class).is_ok()
    }
}
