//! One feeder, workers on the job's pool, and one consumer, in bounded memory.
//!
//! Waking a thread costs about as much as solving an easy puzzle, so items gather for a moment before a
//! worker is started, and results before the consumer takes them. That is all the batching there is: a
//! worker takes one item at a time, so a slow item holds up no other. A worker never waits. It gives its
//! thread back to the pool when no item is left, so other work on the pool cannot lock the pipeline up.

mod inbox;
mod outbox;

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

pub use self::inbox::Feeder;
use self::inbox::Inbox;
use self::outbox::Outbox;
use crate::adapters::spares::Spares;
use crate::context::TICK;
use crate::engine::limit::Limit;
use crate::{Context, Error};

/// How many results the consumer takes at a time.
const BATCH: usize = 512;
/// How long a small batch of items may grow, and at first one of results.
const GATHER: Duration = Duration::from_millis(1);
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
        let (inbox, outbox) = (Arc::new(Inbox::new(self, context.threads())), Outbox::new(self));
        let mut feeder = Feeder::new(&inbox);
        let feed: Box<dyn FnOnce() -> Result<(), E> + Send> = Box::new(move || feed(&mut feeder));
        let (pool, mut flow) = (context.pool()?, Ok(ControlFlow::Continue(())));
        let feeding = thread::Builder::new().spawn(feed).map_err(Error::Io)?;
        let states = Spares::default();
        let turn = |own: &mut S| {
            take_turn(&inbox, &outbox, |item| apply(own, item, inbox.limit()));
            Ok(())
        };
        let work = || states.lend(|| Ok(state()), turn);
        let worker = || {
            // After a panic the consumer would wait for that result for ever.
            outbox.report(matches!(catch_unwind(AssertUnwindSafe(work)), Ok(Ok(()))));
            inbox.leave();
        };
        let dispatcher = || {
            dispatch(pool, &|| inbox.hire(), &worker);
            outbox.close();
        };
        beside(&dispatcher, &mut || flow = drain(&inbox, &outbox, context, &mut consume))
            .inspect_err(|_| inbox.stop())?;
        let flow = flow?;
        context.check()?;
        if flow.is_break() {
            return Ok(());
        }
        feeding.join().unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// So many items or results are worth waking a thread for.
    fn enough(self) -> usize {
        self.window.div_ceil(4).min(BATCH)
    }
}

/// Runs `other` on a thread of its own while this one runs `own`. Threads are much code, so here and in
/// [`dispatch`] the closures are `dyn`, which spares a copy of it for each job.
fn beside(other: &(dyn Fn() + Sync), own: &mut dyn FnMut()) -> Result<(), Error> {
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, other).map_err(Error::Io)?;
        own();
        Ok(())
    })
}

/// Starts as many workers as `hire` asks for, until it asks no more and they have ended.
fn dispatch(pool: &ThreadPool, hire: &dyn Fn() -> Option<usize>, worker: &(dyn Fn() + Sync)) {
    pool.in_place_scope(|scope| {
        while let Some(workers) = hire() {
            (0..workers).for_each(|_| scope.spawn(|_| worker()));
        }
    });
}

/// Works on items until none is left, or the pool's other jobs are due a turn.
fn take_turn<T, R>(inbox: &Inbox<T>, outbox: &Outbox<R>, mut apply: impl FnMut(T) -> R) {
    let (started, mut count) = (Instant::now(), 0);
    while let Some((ticket, item)) = inbox.next() {
        outbox.put(ticket, apply(item));
        count += 1;
        if count % ROUND == 0 && started.elapsed() > TURN {
            return;
        }
    }
}

/// Hands results to `consume` until there are no more, or it breaks or fails.
fn drain<T, R, E: From<Error>>(
    inbox: &Inbox<T>,
    outbox: &Outbox<R>,
    context: &Context,
    mut consume: impl FnMut(Vec<R>) -> Result<ControlFlow<()>, E>,
) -> Result<ControlFlow<()>, E> {
    let (_stop, started) = (Stopper(inbox), Instant::now());
    // A consumer that stops at its first result should get it soon, and that of a long job be woken seldom.
    while let Some((batch, places)) = outbox.take((started.elapsed() / 32).clamp(GATHER, TICK))? {
        if context.is_cancelled() {
            inbox.stop();
        }
        if consume(batch)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        inbox.free(places);
    }
    Ok(ControlFlow::Continue(()))
}

/// No caller's code runs under these locks, so a panic cannot leave one half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    unpoisoned(mutex.lock())
}

fn unpoisoned<G>(locked: Result<G, PoisonError<G>>) -> G {
    locked.unwrap_or_else(PoisonError::into_inner)
}

/// Stops the feeder and the workers, however the consumer ends.
struct Stopper<'a, T>(&'a Inbox<T>);

impl<T> Drop for Stopper<'_, T> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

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

    #[test]
    fn a_worker_that_panics_fails_the_run() {
        let worker = |(): &mut (), number, _: Limit| assert_ne!(number, 40);
        let pipeline = Pipeline { order: Order::Input, window: 8 };
        let consume = |_| Ok(ControlFlow::Continue(()));
        let ended = pipeline.run(&two_threads(), count_up(usize::MAX), || (), worker, consume);
        assert!(ended.unwrap_err().to_string().contains("a worker failed"));
    }

    #[test]
    fn bulky_items_and_the_smallest_window_get_through() {
        for window in [1, 2, 5, 4096] {
            let feed = |feeder: &mut Feeder<usize>| {
                let _ = (0..60).try_for_each(|number| feeder.feed_bulky(number, number << 18));
                Ok::<_, Error>(())
            };
            let mut results = Vec::new();
            let consume = |batch: Vec<usize>| {
                results.extend(batch);
                Ok(ControlFlow::Continue(()))
            };
            Pipeline { order: Order::Input, window }
                .run(&two_threads(), feed, || (), |(), number, _| number, consume)
                .unwrap();
            assert!(results.into_iter().eq(0..60), "{window}");
        }
    }
}
