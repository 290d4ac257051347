//! Making new puzzles.
//!
//! The work is cut into numbered attempts, each a pure function of the seed and its number. Their
//! results are taken in order, so the puzzles do not depend on the number of threads.

mod judge;
mod minimal;
mod search;
mod target;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::batch::{Feeder, Order, Pipeline, interrupt};
use crate::board::symmetry::Symmetry;
use crate::board::{Grid, canonical};
use crate::limit::Limit;
use judge::Judge;
pub use target::{Target, Wishes};

const PIPELINE: Pipeline = Pipeline { order: Order::Input, window: 4096 };

/// What to make.
pub struct Request {
    /// How many puzzles.
    pub count: u64,
    /// The same seed gives the same puzzles.
    pub seed: u64,
    /// The symmetry of their givens.
    pub symmetry: Symmetry,
    /// How hard they are.
    pub target: Target,
    /// How long to wait for the next puzzle before giving up.
    pub patience: Duration,
}

impl Request {
    /// Makes minimal puzzles, no two equivalent, and hands them over in batches, empty ones included.
    /// Gives the number made, which falls short only if patience ran out.
    pub fn run(&self, mut take: impl FnMut(&[Grid]) -> anyhow::Result<()>) -> anyhow::Result<u64> {
        // A `Limit` wants a flag that outlives everything.
        let is_over: &'static AtomicBool = Box::leak(Box::default());
        let (mut classes, mut latest) = (HashSet::new(), Instant::now());
        let worker = || {
            let mut judge = Judge::new(&self.target, Limit::new(None, is_over));
            move |attempt: u64| {
                let grid =
                    search::attempt(self.symmetry, &mut judge, self.random(attempt)).ok()??;
                Some((grid, class(&grid)))
            }
        };
        let consume = |batch: Vec<Option<(Grid, u64)>>| {
            let wanted = usize::try_from(self.count - classes.len() as u64).unwrap_or(usize::MAX);
            let fresh = batch.into_iter().flatten().filter(|&(_, class)| classes.insert(class));
            let grids: Vec<_> = fresh.map(|(grid, _)| grid).take(wanted).collect();
            let taken = take(&grids).and_then(|()| Ok(interrupt::check()?));
            if !grids.is_empty() {
                latest = Instant::now();
            }
            let is_done = grids.len() == wanted || latest.elapsed() > self.patience;
            is_over.store(is_done || taken.is_err(), Ordering::Relaxed);
            taken.map(|()| if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let feed = |feeder: &mut Feeder<u64>| {
            let _ = (0..).try_for_each(|attempt| feeder.feed(attempt));
            Ok(())
        };
        PIPELINE.run(feed, worker, consume)?;
        Ok(classes.len() as u64)
    }

    /// Both numbers are scrambled, so that nearby seeds and attempts have nothing in common.
    fn random(&self, attempt: u64) -> fastrand::Rng {
        let scramble = |number: u64| fastrand::Rng::with_seed(number).u64(..);
        fastrand::Rng::with_seed(scramble(scramble(self.seed) ^ attempt))
    }
}

/// Equal for equivalent puzzles. A chance collision would only cost a puzzle.
fn class(grid: &Grid) -> u64 {
    let mut hasher = DefaultHasher::new();
    canonical(grid).hash(&mut hasher);
    hasher.finish()
}
