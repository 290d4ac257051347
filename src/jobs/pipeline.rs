//! One feeder, workers on the job's pool, and one consumer, in bounded memory.
//!
//! Waking a thread costs about as much as solving an easy puzzle, so items gather for a moment before a
//! worker is started, and results before the consumer takes them. That is all the batching there is: a
//! worker takes one item at a time, so a slow item holds up no other. A worker never waits. It gives its
//! thread back to the pool when no item is left, so other work on the pool cannot lock the pipeline up.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Select, Sender, unbounded};
use rayon::ThreadPool;

use crate::context::TICK;
use crate::engine::limit::Limit;
use crate::{Context, Error};

/// How many results the consumer takes at a time.
const BATCH: usize = 512;
/// How long a small batch of items or results may grow.
const GATHER: Duration = Duration::from_millis(1);
/// How many bytes of bulky items fill the window.
const WINDOW_BYTES: usize = 8 << 20;
/// After this long a worker lets the pool's other jobs have a turn.
const TURN: Duration = Duration::from_millis(200);
/// How many items it takes between looks at the clock.
const ROUND: usize = 16;

/// The order in which the consumer gets results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// That of the items. Workers run at most the window ahead of a slow one.
    Input,
    /// As they are finished.
    Finished,
}

/// How a pipeline runs.
#[derive(Clone, Copy, Debug)]
pub struct Pipeline {
    /// The order of the results.
    pub order: Order,
    /// The most items that are fed and not yet consumed.
    pub window: usize,
}

/// Goes with an item, and then with its result.
#[derive(Clone, Copy)]
struct Ticket {
    index: usize,
    /// How many places of the window the item takes.
    places: usize,
}

/// The way in for items.
pub struct Feeder<T> {
    items: Sender<(Ticket, T)>,
    fed: usize,
    window: usize,
    room: usize,
    freed: Receiver<usize>,
}

impl<T> Feeder<T> {
    /// Hands over an item, waiting for room. Breaks when no more are wanted.
    pub fn feed(&mut self, item: T) -> ControlFlow<()> {
        self.feed_bulky(item, 0)
    }

    /// As [`Feeder::feed`], for an item that holds this many bytes and so may count as several.
    pub fn feed_bulky(&mut self, item: T, bytes: usize) -> ControlFlow<()> {
        let places = self.window.min(1 + bytes / WINDOW_BYTES.div_ceil(self.window));
        while self.room < places {
            let Ok(freed) = self.freed.recv() else { return ControlFlow::Break(()) };
            self.room += freed;
        }
        if self.items.send((Ticket { index: self.fed, places }, item)).is_err() {
            return ControlFlow::Break(());
        }
        self.room -= places;
        self.fed += 1;
        ControlFlow::Continue(())
    }
}

impl Pipeline {
    /// Runs until the items are used up, `consume` breaks or fails, or the job is cancelled.
    ///
    /// - `feed` runs on a thread of its own, which is left behind if it is still waiting for input
    ///   when the pipeline stops. If it fails, the items fed so far are finished first.
    /// - Workers call `apply` for each item, with one of as many `state`s as there are threads. The limit
    ///   is reached when the pipeline stops, so a result that it cut short may still be consumed.
    /// - `consume` runs on the calling thread. While no result comes it gets an empty batch now and
    ///   then, so that it can flush or commit.
    pub fn run<T: Send + 'static, R: Send, S: Send, E: From<Error> + Send + 'static>(
        self,
        context: &Context,
        feed: impl FnOnce(&mut Feeder<T>) -> Result<(), E> + Send + 'static,
        state: impl Fn() -> S + Sync,
        apply: impl Fn(&mut S, T, Limit) -> R + Sync,
        mut consume: impl FnMut(Vec<R>) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let (item_sender, items) = unbounded();
        let (freed_sender, freed) = unbounded();
        let (result_sender, results) = unbounded();
        let (window, pool) = (self.window, context.pool()?);
        let mut feeder = Feeder { items: item_sender, fed: 0, window, room: window, freed };
        let feeding = thread::Builder::new().spawn(move || feed(&mut feeder)).map_err(Error::Io)?;
        let stopped = AtomicBool::new(false);
        let flow = thread::scope(|scope| {
            let _stop = Stopper(&stopped);
            let (state, apply, limit) = (&state, &apply, Limit::new(None, &stopped));
            let is_fed = || feeding.is_finished();
            let work = move |own: &mut S, (ticket, item)| {
                // After a panic the consumer would wait for that result for ever.
                let result = catch_unwind(AssertUnwindSafe(|| apply(own, item, limit)));
                let _ = result_sender.send((ticket, result.ok()));
            };
            let dispatch = move || self.dispatch(pool, &items, is_fed, limit, state, work);
            thread::Builder::new().spawn_scoped(scope, dispatch).map_err(Error::Io)?;
            self.drain(results, freed_sender, |batch| {
                stopped.store(context.is_cancelled(), Ordering::Relaxed);
                consume(batch)
            })
        })?;
        context.check()?;
        if flow.is_break() {
            return Ok(());
        }
        feeding.join().unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// So many items or results are worth waking a thread for.
    fn enough(self) -> usize {
        self.window.min(BATCH) / 4
    }

    /// Starts workers whenever items wait and threads are free, until the feed ends or the limit is reached.
    fn dispatch<T: Send, S: Send>(
        self,
        pool: &ThreadPool,
        items: &Receiver<T>,
        is_fed: impl Fn() -> bool,
        limit: Limit,
        state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, T) + Sync,
    ) {
        // A worker borrows a seat, and with it the state that the last one there has left.
        let (vacate, seats) = unbounded();
        (0..pool.current_num_threads()).for_each(|_| vacate.send(None).expect("it is received"));
        let worker = &|seat: Option<S>| {
            let (mut own, started) = (seat.unwrap_or_else(&state), Instant::now());
            while limit.check().is_ok() && started.elapsed() < TURN && !items.is_empty() {
                for item in items.try_iter().take(ROUND).take_while(|_| limit.check().is_ok()) {
                    work(&mut own, item);
                }
            }
            let _ = vacate.send(Some(own));
        };
        let mut arrival = Select::new();
        arrival.recv(items);
        pool.in_place_scope(|scope| {
            while limit.check().is_ok() && !(is_fed() && items.is_empty()) {
                if arrival.ready_timeout(TICK).is_err() {
                    continue;
                }
                let Ok(seat) = seats.recv_timeout(TICK) else { continue };
                if items.len() < self.enough() && !is_fed() {
                    thread::sleep(GATHER);
                }
                for seat in [seat].into_iter().chain(seats.try_iter()).take(items.len().max(1)) {
                    scope.spawn(move |_| worker(seat));
                }
            }
        });
    }

    fn drain<R, E: From<Error>>(
        self,
        results: Receiver<(Ticket, Option<R>)>,
        freed: Sender<usize>,
        mut consume: impl FnMut(Vec<R>) -> Result<ControlFlow<()>, E>,
    ) -> Result<ControlFlow<()>, E> {
        let mut early = Reorder { next: 0, slots: VecDeque::new() };
        loop {
            let first = match results.recv_timeout(TICK) {
                Err(RecvTimeoutError::Disconnected) => return Ok(ControlFlow::Continue(())),
                received => received.ok(),
            };
            if results.len() < self.enough() {
                thread::sleep(GATHER);
            }
            let mut ready = Vec::with_capacity(BATCH);
            for (ticket, result) in first.into_iter().chain(results.try_iter()).take(BATCH) {
                let result = result.ok_or_else(|| Error::internal("a worker failed"))?;
                match self.order {
                    Order::Input => early.put(ticket.index, (ticket.places, result), &mut ready),
                    Order::Finished => ready.push((ticket.places, result)),
                }
            }
            let places = ready.iter().map(|(places, _)| places).sum();
            if consume(ready.into_iter().map(|(_, result)| result).collect())?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            let _ = freed.send(places);
        }
    }
}

/// Stops the workers, however the consumer ends.
struct Stopper<'a>(&'a AtomicBool);

impl Drop for Stopper<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Holds results that came before their turn.
struct Reorder<R> {
    next: usize,
    slots: VecDeque<Option<R>>,
}

impl<R> Reorder<R> {
    /// Takes a result, and moves those whose turn has come to `ready`.
    fn put(&mut self, index: usize, result: R, ready: &mut Vec<R>) {
        let place = index - self.next;
        if place >= self.slots.len() {
            self.slots.resize_with(place + 1, || None);
        }
        self.slots[place] = Some(result);
        while let Some(result) = self.slots.front_mut().and_then(Option::take) {
            self.slots.pop_front();
            self.next += 1;
            ready.push(result);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    fn two_threads() -> Context {
        Context::default().with_threads(2)
    }

    fn count_up(to: usize) -> impl FnOnce(&mut Feeder<usize>) -> Result<(), Error> {
        move |feeder| {
            let _ = (0..to).try_for_each(|number| feeder.feed(number));
            Ok(())
        }
    }

    #[test]
    fn results_come_in_input_order_and_workers_stay_within_the_window() {
        let (consumed, mut results) = (AtomicUsize::new(0), Vec::new());
        let worker = {
            |(): &mut (), number: usize, _: Limit| {
                thread::sleep(Duration::from_micros(number as u64 % 7 * 20));
                (number, number - consumed.load(Ordering::SeqCst))
            }
        };
        let consume = |batch: Vec<_>| {
            consumed.fetch_add(batch.len(), Ordering::SeqCst);
            results.extend(batch);
            Ok(ControlFlow::Continue(()))
        };
        Pipeline { order: Order::Input, window: 16 }
            .run(&two_threads(), count_up(500), || (), worker, consume)
            .unwrap();
        assert!(results.iter().map(|&(number, _)| number).eq(0..500));
        assert!(results.iter().all(|&(_, lead)| lead < 16));
    }

    #[test]
    fn a_slow_item_holds_up_no_other() {
        let consumed = AtomicUsize::new(0);
        let worker = {
            |(): &mut (), number, _: Limit| {
                while number == 0 && consumed.load(Ordering::SeqCst) < 99 {
                    thread::sleep(GATHER);
                }
            }
        };
        let consume = |batch: Vec<()>| {
            consumed.fetch_add(batch.len(), Ordering::SeqCst);
            Ok(ControlFlow::Continue(()))
        };
        Pipeline { order: Order::Finished, window: 8 }
            .run(&two_threads(), count_up(100), || (), worker, consume)
            .unwrap();
        assert_eq!(consumed.into_inner(), 100);
    }

    #[test]
    fn the_consumer_can_use_the_pool_that_the_workers_fill() {
        let (context, mut sum) = (Context::default().with_threads(1), 0);
        let consume = |batch: Vec<usize>| {
            sum += context.map(&batch, |number| 2 * number)?.iter().sum::<usize>();
            Ok(ControlFlow::Continue(()))
        };
        Pipeline { order: Order::Input, window: 64 }
            .run(&context, count_up(1000), || (), |(), number, _| number, consume)
            .unwrap();
        assert_eq!(sum, 999 * 1000);
    }

    #[test]
    fn the_consumer_can_stop_an_endless_feed() {
        let mut results = Vec::new();
        let consume = |batch: Vec<usize>| {
            results.extend(batch);
            Ok(if results.len() < 50 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        let pipeline = Pipeline { order: Order::Input, window: 8 };
        pipeline
            .run(&two_threads(), count_up(usize::MAX), || (), |(), number, _| number, consume)
            .unwrap();
        assert!((50..58).contains(&results.len()));
    }
}
