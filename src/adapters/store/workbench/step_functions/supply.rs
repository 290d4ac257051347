//! The solves that a query asks about. While it goes from puzzle to puzzle, the pool makes the next ones.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use super::solve::{Reader, StoredSolve};
use crate::Context;
use crate::adapters::spares::Spares;
use crate::adapters::store::{Opener, Store};
use crate::context::TICK;
use crate::engine::limit::Limit;
use crate::error::Result;

/// How many puzzles a worker takes at a time: about as many as were asked for in a row, within these.
const BATCH: RangeInclusive<i64> = 8..=64;
/// A puzzle that is passed over may be far harder than the others, so it undoes so many of those.
const SKIP_COST: i64 = 8;

/// Gives solves.
pub struct Supply {
    context: Context,
    readers: Arc<Readers>,
    /// Whether a sentence was ever asked for.
    wants_sentences: bool,
    /// The run and the puzzle that were last asked for.
    latest: (String, i64),
    /// How many came in a row, less the cost of those passed over.
    streak: i64,
    ready: VecDeque<StoredSolve>,
    ahead: VecDeque<Batch>,
}

/// A reader for each thread that needs one.
struct Readers {
    opener: Opener,
    idle: Spares<Reader>,
}

/// Solves that a worker is making. It gives none if anything fails, since they may never be asked for.
struct Batch {
    ids: RangeInclusive<i64>,
    solves: Receiver<Vec<StoredSolve>>,
    is_unwanted: Arc<AtomicBool>,
}

impl Supply {
    /// One that reads what `store` does.
    pub fn new(store: &Store) -> Result<Self> {
        Ok(Self {
            context: store.context.clone(),
            readers: Readers { opener: store.opener()?, idle: Spares::default() }.into(),
            wants_sentences: false,
            latest: Default::default(),
            streak: 0,
            ready: VecDeque::new(),
            ahead: VecDeque::new(),
        })
    }

    /// A solve, if its steps are stored. Fails if there is no such run.
    pub fn solve(&mut self, run: &str, id: i64) -> Result<Option<StoredSolve>> {
        if run == self.latest.0 && id > self.latest.1 {
            let skipped = id.saturating_sub(self.latest.1) - 1;
            let streak = (self.streak + 1).saturating_sub(skipped.saturating_mul(SKIP_COST));
            self.streak = streak.clamp(0, *BATCH.end());
        } else {
            (self.streak, self.ready, self.ahead) = Default::default();
        }
        self.latest = (run.into(), id);
        self.ahead.retain(|batch| *batch.ids.end() >= id);
        self.look_ahead()?;
        if let Some(batch) = self.ahead.front().filter(|batch| batch.ids.contains(&id)) {
            self.ready.extend(batch.wait(&self.context)?);
        }
        self.ready.drain(..self.ready.partition_point(|solve| solve.puzzle_id < id));
        if self.ready.front().is_some_and(|solve| solve.puzzle_id == id) {
            return Ok(self.ready.pop_front());
        }
        self.readers.with(|reader| match reader.read(run, id..=id)?.pop() {
            None => reader.store.run(run).map(|_| None),
            found => Ok(found),
        })
    }

    /// Gives a solve its sentences, unless it has them. Those that are made from now on come with theirs.
    #[inline]
    pub fn add_sentences(&mut self, solve: &mut StoredSolve) -> Result<()> {
        if solve.has_sentences() {
            return Ok(());
        }
        self.wants_sentences = true;
        self.readers.with(|reader| reader.add_sentences(solve, self.context.limit(None)))
    }

    /// Keeps a batch under way for each thread, beside the one that is being used.
    fn look_ahead(&mut self) -> Result<()> {
        if self.streak < *BATCH.start() {
            return Ok(());
        }
        let pool = self.context.pool()?;
        // A thread of the pool could wait for itself.
        while self.ahead.len() <= pool.current_num_threads()
            && pool.current_thread_index().is_none()
        {
            let after = self.ahead.back().map_or(self.latest.1, |batch| *batch.ids.end());
            let ids = after.saturating_add(1)..=after.saturating_add(self.streak);
            let ((sender, solves), is_unwanted) = (mpsc::channel(), Arc::<AtomicBool>::default());
            self.ahead.push_back(Batch {
                ids: ids.clone(),
                solves,
                is_unwanted: is_unwanted.clone(),
            });
            let (readers, run, tells) =
                (self.readers.clone(), self.latest.0.clone(), self.wants_sentences);
            let make = move || {
                let limit = Limit::new(None, &is_unwanted);
                readers.with(|reader| {
                    let mut solves = reader.read(&run, ids)?;
                    for solve in solves.iter_mut().filter(|_| tells) {
                        reader.add_sentences(solve, limit)?;
                    }
                    Ok(solves)
                })
            };
            pool.spawn(move || {
                if let Ok(Ok(solves)) = catch_unwind(AssertUnwindSafe(make)) {
                    let _ = sender.send(solves);
                }
            });
        }
        Ok(())
    }
}

impl Readers {
    fn with<T>(&self, work: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        self.idle.lend(|| self.opener.open().map(Reader::new), work)
    }
}

impl Batch {
    /// Its solves, the first time.
    fn wait(&self, context: &Context) -> Result<Vec<StoredSolve>> {
        loop {
            match self.solves.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => context.check()?,
                received => return Ok(received.unwrap_or_default()),
            }
        }
    }
}

impl Drop for Batch {
    /// Waits for the worker, so that no connection outlives the query.
    fn drop(&mut self) {
        self.is_unwanted.store(true, Ordering::Relaxed);
        let _ = self.solves.recv();
    }
}
