//! Making new puzzles.
//!
//! The work is cut into numbered attempts, each a pure function of the seed and its number. Their
//! results are taken in order, so the puzzles do not depend on the number of threads.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::Context;
use crate::engine::board::symmetry::Symmetry;
use crate::engine::board::{Grid, canonical};
use crate::engine::generate::{Judge, Target, attempt};
use crate::engine::limit::Limit;
use crate::jobs::{Feeder, Order, Pipeline};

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
    pub fn run(
        &self,
        context: &Context,
        mut take: impl FnMut(&[Grid]) -> anyhow::Result<()>,
    ) -> anyhow::Result<u64> {
        let (mut classes, mut latest) = (HashSet::new(), Instant::now());
        let apply = |(): &mut (), number: u64, limit: Limit| {
            let mut judge = Judge::new(&self.target, limit);
            let grid = attempt(self.symmetry, &mut judge, self.random(number)).ok()??;
            Some((grid, class(&grid)))
        };
        let consume = |batch: Vec<Option<(Grid, u64)>>| {
            let wanted = usize::try_from(self.count - classes.len() as u64).unwrap_or(usize::MAX);
            let fresh = batch.into_iter().flatten().filter(|&(_, class)| classes.insert(class));
            let grids: Vec<_> = fresh.map(|(grid, _)| grid).take(wanted).collect();
            let taken = take(&grids);
            if !grids.is_empty() {
                latest = Instant::now();
            }
            let is_done = grids.len() == wanted || latest.elapsed() > self.patience;
            taken.map(|()| if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let feed = |feeder: &mut Feeder<u64>| {
            let _ = (0..).try_for_each(|attempt| feeder.feed(attempt));
            Ok(())
        };
        PIPELINE.run(context, feed, || (), apply, consume)?;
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
