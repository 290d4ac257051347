//! The search for new puzzles, on the job's threads.
//!
//! The work is cut into numbered attempts, each a pure function of the seed and its number. Their
//! results are taken in order, so the puzzles do not depend on the number of threads, and a search
//! can go on from any attempt.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use crate::engine::board::Puzzle;
use crate::engine::generate::{Attempt, Judge, Miss, Target, attempt};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rating::Rating;
use crate::error::Result;
use crate::jobs::{Feeder, Order, Pipeline};
use crate::spelling::field;
use crate::{Context, Event};

const PIPELINE: Pipeline = Pipeline { order: Order::Input, window: 4096 };
/// One climb may give hundreds of puzzles.
const CLIMBS: Pipeline = Pipeline { window: 256, ..PIPELINE };
/// How long to wait for the next puzzle, unless the request says.
const PATIENCE: Duration = Duration::from_secs(30);
/// The same for a climb that has come within [`IN_SIGHT`] tenths of its rating. Each rise starts it anew.
const CLIMBING_PATIENCE: Duration = Duration::from_secs(600);
const IN_SIGHT: u8 = 10;
/// A search is hopeless once it has found nothing, and this many attempts ended far from the target.
const FAR_MISSES: u32 = 50;
/// Results are looked for many times a second. In a longer gap than this the process was held up,
/// as by Ctrl-Z, and did not search.
const LONGEST_GAP: Duration = Duration::from_millis(500);

/// An endless series of puzzles.
pub struct Search {
    /// What they are like.
    pub target: Target,
    /// The same seed gives the same puzzles.
    pub seed: u64,
    /// How long to wait for the next one. Without this, a hopeless search also ends early.
    pub timeout: Option<Duration>,
}

/// Takes the puzzles of a [`Search`].
pub trait Sink {
    /// What the threads make of a puzzle for it.
    type Found: From<Puzzle> + Send;

    /// Takes the next puzzle, unless it has one like it. Says whether it did.
    fn offer(&mut self, found: Self::Found) -> Result<bool>;

    /// Called several times a second: every attempt before this one has been offered.
    fn pause(&mut self, _next_attempt: u64) -> Result<()> {
        Ok(())
    }
}

/// Why a search gave up. It prints as the end of a sentence that says how many were found.
#[derive(Debug)]
pub struct Shortfall {
    /// How long it waited, unless it saw no hope sooner.
    waited: Option<Duration>,
    /// What stood in the way of the nearest miss.
    cause: Option<String>,
}

/// How the search has gone since its latest puzzle.
struct Drought {
    /// How long it has searched, up to `counted_at`.
    length: Duration,
    counted_at: Instant,
    nearest: Option<Miss>,
    far_misses: u32,
}

impl Search {
    /// Offers puzzles, from the attempt with this number, until the sink has taken `count`.
    pub fn run<S: Sink>(
        &self,
        count: u64,
        first_attempt: u64,
        sink: &mut S,
        stage: &str,
        context: &Context,
    ) -> Result<Option<Shortfall>> {
        if count == 0 {
            return Ok(None);
        }
        let stage = context.stage(stage, Some(count));
        let (mut taken, mut next_attempt, mut drought) = (0, first_attempt, Drought::new());
        let mut gave_up = None;
        let (best_rating, mut told) = (AtomicU8::new(0), 0);
        let apply = |(): &mut (), number, limit: Limit| self.attempt(number, limit, &best_rating);
        let consume = |batch: Vec<Result<Result<Vec<S::Found>, _>, Stop>>| {
            let (before, mut is_over) = (taken, false);
            let best = best_rating.load(Ordering::Relaxed);
            if std::mem::replace(&mut told, best) < best {
                context.tell(Event::Status(&format!("best so far: ER {}", Rating(best))));
                if self.timeout.is_none() {
                    drought.length = Duration::ZERO;
                }
            }
            let is_climbing = self
                .target
                .far_rating()
                .is_some_and(|wanted| best + IN_SIGHT >= wanted.start().tenths());
            for result in batch {
                // An attempt that was cut short has to be made again, so none after it counts.
                let Ok(result) = result else {
                    is_over = true;
                    break;
                };
                let mut found =
                    result.map_err(|miss| drought.note(miss)).unwrap_or_default().into_iter();
                while let Some(found) = (taken < count).then(|| found.next()).flatten() {
                    taken += u64::from(sink.offer(found)?);
                }
                // One with puzzles left over is made again too, and the sink turns away those that it has.
                next_attempt += u64::from(found.next().is_none());
                if taken == 0 && self.timeout.is_none() && !is_climbing && drought.is_hopeless() {
                    gave_up = Some(None);
                }
                is_over = taken == count || gave_up.is_some();
                if is_over {
                    break;
                }
            }
            sink.pause(next_attempt)?;
            stage.advance(taken - before);
            let patience =
                self.timeout.unwrap_or(if is_climbing { CLIMBING_PATIENCE } else { PATIENCE });
            if taken > before {
                drought = Drought::new();
            } else if drought.length_at(Instant::now()) > patience {
                gave_up = Some(Some(patience));
                is_over = true;
            }
            Result::<_>::Ok(if is_over {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        };
        let feed = move |feeder: &mut Feeder<u64>| {
            let _ = (first_attempt..).try_for_each(|attempt| feeder.feed(attempt));
            Ok(())
        };
        let pipeline = if self.target.is_climbed_to() { CLIMBS } else { PIPELINE };
        pipeline.run(context, feed, || (), apply, consume)?;
        let mut judge = Judge::new(&self.target, context.limit(Some(PATIENCE)));
        let mut cause = || drought.nearest.map(|miss| miss.cause(&mut judge));
        Ok(gave_up.map(|waited| Shortfall { waited, cause: cause() }))
    }

    fn attempt<T: From<Puzzle>>(
        &self,
        number: u64,
        limit: Limit,
        best_rating: &AtomicU8,
    ) -> Result<Result<Vec<T>, Miss>, Stop> {
        // Both numbers are scrambled, so that nearby seeds and attempts have nothing in common.
        let random = fastrand::Rng::with_seed(scramble(scramble(self.seed) ^ number));
        Ok(match attempt(&mut Judge::new(&self.target, limit), number, random, best_rating)? {
            Attempt::Found(puzzles) => Ok(puzzles.into_iter().map(T::from).collect()),
            Attempt::Missed(miss) => Err(miss),
        })
    }
}

/// A number that has nothing in common with those that nearby ones give.
pub fn scramble(number: u64) -> u64 {
    fastrand::Rng::with_seed(number).u64(..)
}

/// A seed of its own for each named part of a job.
pub fn seed_for(name: &str, seed: u64) -> u64 {
    Sha256::digest(name).iter().fold(seed, |seed, &byte| scramble(seed ^ u64::from(byte)))
}

impl Drought {
    fn new() -> Self {
        Self { length: Duration::ZERO, counted_at: Instant::now(), nearest: None, far_misses: 0 }
    }

    fn length_at(&mut self, now: Instant) -> Duration {
        self.length += (now - std::mem::replace(&mut self.counted_at, now)).min(LONGEST_GAP);
        self.length
    }

    fn note(&mut self, miss: Miss) {
        self.far_misses += u32::from(miss.is_far());
        self.nearest = self.nearest.into_iter().chain([miss]).min_by_key(|miss| miss.distance());
    }

    fn is_hopeless(&self) -> bool {
        self.far_misses >= FAR_MISSES && self.nearest.is_some_and(Miss::is_far)
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.waited {
            Some(waited) => write!(f, "and no more in {} s. ", waited.as_secs_f64())?,
            None => write!(f, "and {FAR_MISSES} searches came nowhere near. ")?,
        }
        if let Some(cause) = &self.cause {
            write!(f, "{cause}. ")?;
        }
        write!(
            f,
            "The request may be impossible: widen it, or allow more time with {}",
            field("timeout")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_in_which_the_process_is_suspended_uses_up_no_patience() {
        let mut drought = Drought::new();
        let start = drought.counted_at;
        let lengths = [50, 100, 3_600_000, 3_600_050]
            .map(|millis| drought.length_at(start + Duration::from_millis(millis)).as_millis());
        assert_eq!(lengths, [50, 100, 600, 650]);
    }
}
