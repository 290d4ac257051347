//! What a long job runs with: its threads, its cancellation and its observer.

use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::engine::limit::Limit;
use crate::error::{Error, Result};
use crate::spelling::Spelling;

/// How often a thread with nothing to do looks whether it should stop.
pub const TICK: Duration = Duration::from_millis(50);

/// The threads, the cancellation and the observer of a job. The default uses all cores and tells nobody.
///
/// Clones share the cancellation, so keep one to stop a job from another thread. They also share the
/// threads, which start when a job first needs them. The failure of a job leaves its context as it was.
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
    pool: Arc<OnceLock<ThreadPool>>,
    spelling: Spelling,
    cancelled: Arc<AtomicBool>,
    observer: Option<Arc<Observer>>,
}

type Observer = dyn Fn(Event<'_>) + Send + Sync;

/// What a job tells its observer, from any of its threads.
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
    /// How the stage is going, such as the best result so far. It replaces the one before.
    Status(&'a str),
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
        Self { threads: NonZeroUsize::new(threads), pool: Arc::default(), ..self }
    }

    /// Names options and suggested jobs in this way, in what it tells the observer.
    #[must_use]
    pub fn with_spelling(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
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

    /// The job's threads. Parallel iterators run inside its `install`, never on rayon's global pool.
    pub(crate) fn pool(&self) -> Result<&ThreadPool> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.threads()).build();
        let pool =
            pool.map_err(|why| Error::io("cannot start a thread", std::io::Error::other(why)))?;
        Ok(self.pool.get_or_init(|| pool))
    }

    /// Whether the job is the command's, and not another program's.
    pub(crate) fn is_command(&self) -> bool {
        matches!(self.spelling, Spelling::Flags(_))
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
        let Some(observer) = &self.observer else { return };
        match event {
            Event::Fault { place, reason, message } => {
                observer(Event::Fault { place, reason, message: &self.spell(message) });
            }
            Event::Warning { place, message } => {
                observer(Event::Warning { place, message: &self.spell(message) });
            }
            Event::Notice(message) => observer(Event::Notice(&self.spell(message))),
            _ => observer(event),
        }
    }

    /// A message with its fields and commands as the job's caller writes them.
    pub(crate) fn spell(&self, message: impl Display) -> String {
        self.spelling.spell(message)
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
        let results: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
        self.each(items.len(), &|index| {
            let result = apply(&items[index]);
            *results[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
        })?;
        Ok(results.into_iter().filter_map(|result| result.into_inner().ok()?).collect())
    }

    /// Visits each index below `count`, or fails. As `dyn`, rayon's loop is compiled once for all jobs.
    fn each(&self, count: usize, visit: &(dyn Fn(usize) + Sync)) -> Result<()> {
        let visit = |index| self.check().map(|()| visit(index));
        if count < 2 {
            (0..count).try_for_each(visit)?;
        } else {
            // One puzzle may take a thousand times as long as the next.
            self.pool()?
                .install(|| (0..count).into_par_iter().with_max_len(1).try_for_each(visit))?;
        }
        self.check()
    }

    /// Runs what may block for ever, such as reading a terminal or opening a FIFO, on a thread that is
    /// left behind if the job is cancelled first.
    pub(crate) fn wait_for<T: Send + 'static>(
        &self,
        blocking: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = mpsc::channel();
        let send: Box<dyn FnOnce() + Send> = Box::new(move || _ = sender.send(blocking()));
        thread::Builder::new().spawn(send)?;
        loop {
            match receiver.recv_timeout(TICK) {
                Ok(value) => return Ok(value),
                Err(RecvTimeoutError::Timeout) => self.check()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::internal("a thread failed"));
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
