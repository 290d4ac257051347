//! What a long job runs with: its threads, its cancellation and its observer.

use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::engine::limit::Limit;
use crate::error::{Error, Result};

/// How often a thread with nothing to do looks whether it should stop.
pub const TICK: Duration = Duration::from_millis(50);

/// The threads, the cancellation and the observer of a job. The default uses all cores and tells nobody.
///
/// Clones share the cancellation, so keep one to stop a job from another thread. Each job starts threads
/// of its own: jobs never wait for each other, and the failure of one leaves its context as it was.
///
/// ```
/// use ninefold::{Context, Event};
///
/// let context = Context::default().with_threads(2).with_observer(|event| {
///     if let Event::Fault { place, message, .. } = event {
///         eprintln!("{place}: {message}");
///     }
/// });
/// context.clone().cancel();
/// assert!(context.is_cancelled());
/// ```
#[derive(Clone, Default)]
pub struct Context {
    threads: Option<NonZeroUsize>,
    cancelled: Arc<AtomicBool>,
    observer: Option<Arc<Observer>>,
}

type Observer = dyn Fn(Event<'_>) + Send + Sync;

/// What a job tells its observer, from any of its threads.
///
/// ```
/// use ninefold::Event;
///
/// let context = ninefold::Context::default().with_observer(|event| match event {
///     Event::Started { stage, .. } => println!("{stage}"),
///     Event::Notice(message) => println!("{message}"),
///     _ => {}
/// });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A stage of the work begins. Stages follow each other.
    Started {
        /// What is being done, such as `importing`.
        stage: &'a str,
        /// How many items it has, if that is known.
        total: Option<u64>,
    },
    /// This many more items of the stage are done.
    Advanced(u64),
    /// The stage is over, finished or not.
    Ended,
    /// One item is faulty, and the rest goes on.
    Fault {
        /// Where it is, such as `book.zip:easy.txt:12`.
        place: &'a str,
        /// Its kind, such as `format` or `no-solution`.
        reason: &'a str,
        /// Its cause in words.
        message: &'a str,
    },
    /// One item is doubtful, or was passed over.
    Warning {
        /// Where it is.
        place: &'a str,
        /// What is doubtful.
        message: &'a str,
    },
    /// Something that a person would want to know now, such as that the job waits for a lock.
    Notice(&'a str),
}

impl Context {
    /// Works on this many threads, or with 0 on all cores.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// Tells `observer` of progress and faults.
    #[must_use]
    pub fn with_observer(self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// Asks the jobs that run with this context to keep what is finished, and to end with
    /// [`Error::Interrupted`]. It cannot be undone.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`Context::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// How many threads work on puzzles.
    pub(crate) fn threads(&self) -> usize {
        self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// Fails once the job is cancelled.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// The limit for one puzzle: `timeout` from now, or the cancellation.
    pub(crate) fn limit(&self, timeout: Option<Duration>) -> Limit<'_> {
        Limit::new(timeout, &self.cancelled)
    }

    /// Tells the observer.
    pub(crate) fn tell(&self, event: Event) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }

    /// Tells the observer an [`Event::Notice`].
    pub(crate) fn notice(&self, message: impl Display) {
        self.tell(Event::Notice(&message.to_string()));
    }

    /// Begins a stage, which lasts until it is dropped.
    pub(crate) fn stage(&self, name: &str, total: Option<u64>) -> Stage<'_> {
        self.tell(Event::Started { stage: name, total });
        Stage(self)
    }

    /// `apply` of each item, in order, computed on the job's threads. For what fits in memory.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        apply: impl Fn(&T) -> R + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let work = || -> Vec<_> {
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&index| index < items.len() && !self.is_cancelled())
                .map(|index| (index, apply(&items[index])))
                .collect()
        };
        let mut results = thread::scope(|scope| {
            let others: Vec<_> =
                (1..self.threads().min(items.len())).map(|_| scope.spawn(work)).collect();
            let mut results = work();
            for other in others {
                results.extend(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
            }
            results
        });
        self.check()?;
        results.sort_unstable_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// Runs what may block for ever, such as reading a terminal or opening a FIFO, on a thread that is
    /// left behind if the job is cancelled first.
    pub(crate) fn wait_for<T: Send + 'static>(
        &self,
        blocking: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || sender.send(blocking()).ok())?;
        loop {
            match receiver.recv_timeout(TICK) {
                Ok(value) => return Ok(value),
                Err(RecvTimeoutError::Timeout) => self.check()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Internal("a thread failed".into()));
                }
            }
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Context");
        fields.field("threads", &self.threads).field("cancelled", &self.cancelled);
        fields.finish_non_exhaustive()
    }
}

/// One stage of a job, as its observer sees it.
pub struct Stage<'c>(&'c Context);

impl Stage<'_> {
    /// Counts items as done.
    pub fn advance(&self, items: u64) {
        self.0.tell(Event::Advanced(items));
    }

    /// Counts one item, and fails if the job is cancelled.
    pub fn tick(&self) -> Result<()> {
        self.advance(1);
        self.0.check()
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.0.tell(Event::Ended);
    }
}
