//! The items that wait for a worker, and the back-pressure on their feeder.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};

use super::{GATHER, Pipeline, Ticket, lock, unpoisoned};
use crate::engine::limit::Limit;

/// How many bytes of bulky items fill the window.
const WINDOW_BYTES: usize = 8 << 20;
/// The most items that wait. More would keep no worker busier, and would fall out of the cache.
const WAITING: usize = 2048;

/// What the feeder, the dispatcher and the workers share.
pub struct Inbox<T> {
    pipeline: Pipeline,
    threads: usize,
    queue: Mutex<Queue<T>>,
    is_stopped: AtomicBool,
    /// Wakes the dispatcher.
    work: Condvar,
    /// Wakes the feeder.
    room: Condvar,
}

struct Queue<T> {
    items: VecDeque<(Ticket, T)>,
    /// The free places of the window.
    room: usize,
    /// While the feeder waits, the room that it waits for.
    wanted: Option<usize>,
    workers: usize,
    is_fed: bool,
}

/// The way in for items.
pub struct Feeder<T> {
    inbox: Arc<Inbox<T>>,
    fed: usize,
}

impl<T> Feeder<T> {
    pub(super) fn new(inbox: &Arc<Inbox<T>>) -> Self {
        Self { inbox: Arc::clone(inbox), fed: 0 }
    }

    /// Hands over an item, waiting for room. Breaks when no more are wanted.
    #[inline]
    pub fn feed(&mut self, item: T) -> ControlFlow<()> {
        self.feed_bulky(item, 0)
    }

    /// As [`Feeder::feed`], for an item that holds this many bytes and so may count as several.
    #[inline]
    pub fn feed_bulky(&mut self, item: T, bytes: usize) -> ControlFlow<()> {
        let inbox = &*self.inbox;
        let (window, enough) = (inbox.pipeline.window, inbox.pipeline.enough());
        let places = window.min(1 + bytes / WINDOW_BYTES.div_ceil(window));
        let mut queue = lock(&inbox.queue);
        if queue.room < places || queue.items.len() >= WAITING {
            queue.wanted = Some(places.max(enough));
            inbox.admit(&mut queue);
            let must_wait = |queue: &mut Queue<T>| queue.wanted.is_some() && !inbox.is_stopped();
            queue = unpoisoned(inbox.room.wait_while(queue, must_wait));
        }
        if inbox.is_stopped() {
            return ControlFlow::Break(());
        }
        queue.items.push_back((Ticket { index: self.fed, places }, item));
        queue.room -= places;
        self.fed += 1;
        if queue.workers < inbox.threads && [1, enough].contains(&queue.items.len()) {
            inbox.work.notify_one();
        }
        ControlFlow::Continue(())
    }
}

impl<T> Drop for Feeder<T> {
    fn drop(&mut self) {
        lock(&self.inbox.queue).is_fed = true;
        self.inbox.work.notify_one();
    }
}

impl<T> Inbox<T> {
    /// An empty inbox, for at most so many workers.
    pub fn new(pipeline: Pipeline, threads: usize) -> Self {
        let (items, room) = (VecDeque::new(), pipeline.window);
        Self {
            pipeline,
            threads,
            queue: Mutex::new(Queue { items, room, wanted: None, workers: 0, is_fed: false }),
            is_stopped: AtomicBool::new(false),
            work: Condvar::new(),
            room: Condvar::new(),
        }
    }

    /// Waits until workers are needed, and says how many. Each must [`Inbox::leave`]. Gives `None` once no
    /// item will be handed out any more.
    pub fn hire(&self) -> Option<usize> {
        let is_over =
            |queue: &Queue<T>| self.is_stopped() || (queue.is_fed && queue.items.is_empty());
        let needed = |queue: &Queue<T>| queue.items.len().min(self.threads - queue.workers);
        let is_idle = |queue: &mut Queue<T>| !is_over(queue) && needed(queue) == 0;
        let is_gathering = |queue: &mut Queue<T>| {
            queue.items.len() < self.pipeline.enough() && !queue.is_fed && !self.is_stopped()
        };
        let queue = unpoisoned(self.work.wait_while(lock(&self.queue), is_idle));
        let (mut queue, _) = unpoisoned(self.work.wait_timeout_while(queue, GATHER, is_gathering));
        let hired = needed(&queue);
        queue.workers += hired;
        (!is_over(&queue)).then_some(hired)
    }

    /// The next item, unless there is none or the work is stopped.
    #[inline]
    pub fn next(&self) -> Option<(Ticket, T)> {
        if self.is_stopped() {
            return None;
        }
        let mut queue = lock(&self.queue);
        self.admit(&mut queue);
        queue.items.pop_front()
    }

    /// Takes note that a worker has given its thread back.
    pub fn leave(&self) {
        let mut queue = lock(&self.queue);
        queue.workers -= 1;
        if queue.is_fed || !queue.items.is_empty() {
            self.work.notify_one();
        }
    }

    /// Gives back the places of items whose results were consumed.
    pub fn free(&self, places: usize) {
        let mut queue = lock(&self.queue);
        queue.room += places;
        self.admit(&mut queue);
    }

    /// Makes the feeder break, and the workers end.
    pub fn stop(&self) {
        // Under the lock, so that nobody begins to wait between looking at it and the wake-up.
        let _queue = lock(&self.queue);
        self.is_stopped.store(true, Ordering::Relaxed);
        self.work.notify_one();
        self.room.notify_one();
    }

    /// A limit that [`Inbox::stop`] reaches.
    pub fn limit(&self) -> Limit<'_> {
        Limit::new(None, &self.is_stopped)
    }

    fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    /// Lets a waiting feeder go on, once it can feed a good many.
    #[inline]
    fn admit(&self, queue: &mut Queue<T>) {
        let is_short = queue.items.len() <= WAITING / 2;
        if queue.wanted.take_if(|wanted| is_short && *wanted <= queue.room).is_some() {
            self.room.notify_one();
        }
    }
}
