//! The results that wait for their turn, or for the consumer.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::{BATCH, Order, Pipeline, Ticket, lock, unpoisoned};
use crate::Error;

/// What the workers and the consumer share.
pub struct Outbox<R> {
    pipeline: Pipeline,
    results: Mutex<Results<R>>,
    /// Wakes the consumer.
    due: Condvar,
}

struct Results<R> {
    /// Each with its places of the window. In input order, there is a gap for each that has yet to come.
    slots: VecDeque<Option<(usize, R)>>,
    /// How many the consumer has taken.
    taken: usize,
    /// How many stand before the first gap.
    ready: usize,
    /// Whether a worker has run out of items, so that waiting may bring no more.
    is_due: bool,
    has_failed: bool,
    is_closed: bool,
}

impl<R> Outbox<R> {
    /// An empty outbox.
    pub fn new(pipeline: Pipeline) -> Self {
        let results = Results {
            slots: VecDeque::new(),
            taken: 0,
            ready: 0,
            is_due: false,
            has_failed: false,
            is_closed: false,
        };
        Self { pipeline, results: Mutex::new(results), due: Condvar::new() }
    }

    /// Takes the result of an item.
    #[inline]
    pub fn put(&self, ticket: Ticket, result: R) {
        let results = &mut *lock(&self.results);
        let place = match self.pipeline.order {
            Order::Input => ticket.index - results.taken,
            Order::Finished => results.slots.len(),
        };
        while results.slots.len() <= place {
            results.slots.push_back(None);
        }
        results.slots[place] = Some((ticket.places, result));
        let before = results.ready;
        results.ready += results.slots.range(before..).take_while(|slot| slot.is_some()).count();
        if (before + 1..=results.ready).contains(&self.pipeline.enough()) {
            self.due.notify_one();
        }
    }

    /// Takes note that a worker has ended, and whether it ended well.
    pub fn report(&self, is_well: bool) {
        let mut results = lock(&self.results);
        results.has_failed |= !is_well;
        results.is_due = results.ready > 0 || results.has_failed;
        if results.is_due {
            self.due.notify_one();
        }
    }

    /// Takes note that no more results will come.
    pub fn close(&self) {
        lock(&self.results).is_closed = true;
        self.due.notify_one();
    }

    /// The next results, with their places of the window. It waits at most `patience` for them to gather,
    /// so there may be none. Gives `None` when all have been taken.
    pub fn take(&self, patience: Duration) -> Result<Option<(Vec<R>, usize)>, Error> {
        let is_gathering = |results: &mut Results<R>| {
            results.ready < self.pipeline.enough() && !results.is_due && !results.is_closed
        };
        let waited = self.due.wait_timeout_while(lock(&self.results), patience, is_gathering);
        let results = &mut *unpoisoned(waited).0;
        if results.has_failed {
            return Err(Error::internal("a worker failed"));
        }
        let count = results.ready.min(BATCH);
        let (mut batch, mut places) = (Vec::with_capacity(count), 0);
        for (own, result) in results.slots.drain(..count).flatten() {
            places += own;
            batch.push(result);
        }
        (results.taken, results.ready) = (results.taken + count, results.ready - count);
        results.is_due &= results.ready > 0;
        Ok((count > 0 || !results.is_closed).then_some((batch, places)))
    }
}
