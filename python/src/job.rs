//! Running a job while Python goes on: its other threads, its signals and its progress bar.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use ninefold::{Context, Error, Event};
use pyo3::prelude::*;

pyo3::import_exception!(ninefold._errors, DatabaseError);
pyo3::import_exception!(ninefold._errors, InputError);
pyo3::import_exception!(ninefold._errors, NinefoldError);
pyo3::import_exception!(ninefold._errors, NotFoundError);
pyo3::import_exception!(ninefold._errors, QueryError);
pyo3::import_exception!(ninefold._errors, RequestError);
pyo3::import_exception!(ninefold._errors, UnmetError);

/// How often the calling thread looks for a signal, and shows progress.
const TICK: Duration = Duration::from_millis(50);
/// How many faults and warnings of one call are passed on.
const MOST_MESSAGES: usize = 20;

/// The package's `Watch`: how many threads a call has, and who hears of its progress.
#[derive(FromPyObject)]
pub struct Watch<'py> {
    threads: usize,
    /// Takes the stage, the items done and their total, or is `None`.
    progress: Bound<'py, PyAny>,
    /// Takes a message, or is `None`.
    warn: Bound<'py, PyAny>,
}

/// What a job has said.
#[derive(Default)]
struct News {
    stage: Option<(String, u64, Option<u64>)>,
    /// The last state of the stages that ended since Python was told.
    ended: Vec<(String, u64, Option<u64>)>,
    messages: Vec<String>,
    complaints: usize,
}

impl Watch<'_> {
    /// Runs `job` on a thread of its own, without the GIL. An exception from a signal handler or from the
    /// progress function cancels it, and is raised once it has kept its work.
    pub fn run<T: Send>(
        &self,
        job: impl FnOnce(&Context) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (py, news) = (self.warn.py(), Arc::new(Mutex::new(News::default())));
        let heard = news.clone();
        let context = &Context::default().with_threads(self.threads).with_observer(move |event| {
            heard.lock().unwrap_or_else(PoisonError::into_inner).hear(event);
        });
        std::thread::scope(|scope| {
            let (working, mut ended) = mpsc::channel::<()>();
            let worker = scope.spawn(move || {
                let _working = working;
                job(context)
            });
            let mut raised = Ok(());
            loop {
                let waiting = &mut ended;
                let is_done =
                    py.detach(move || waiting.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout));
                raised =
                    raised.and_then(|()| py.check_signals()).and_then(|()| self.pass_on(&news));
                if raised.is_err() {
                    context.cancel();
                }
                if is_done {
                    let result =
                        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                    return raised.and(result.map_err(raise));
                }
            }
        })
    }

    fn pass_on(&self, news: &Mutex<News>) -> PyResult<()> {
        let mut news = news.lock().unwrap_or_else(PoisonError::into_inner);
        let (messages, mut stages) =
            (std::mem::take(&mut news.messages), std::mem::take(&mut news.ended));
        stages.extend(news.stage.clone());
        drop(news);
        for message in messages.into_iter().filter(|_| !self.warn.is_none()) {
            self.warn.call1((message,))?;
        }
        for stage in stages.into_iter().filter(|_| !self.progress.is_none()) {
            self.progress.call1(stage)?;
        }
        Ok(())
    }
}

impl News {
    fn hear(&mut self, event: Event<'_>) {
        match event {
            Event::Started { stage, total } => self.stage = Some((stage.into(), 0, total)),
            Event::Advanced(items) => self.stage.iter_mut().for_each(|(_, done, _)| *done += items),
            Event::Ended => self.ended.extend(self.stage.take()),
            Event::Fault { place, message, .. } | Event::Warning { place, message } => {
                self.complaints += 1;
                if self.complaints <= MOST_MESSAGES {
                    self.messages.push(format!("{place}: {message}"));
                }
            }
            Event::Notice(message) => self.messages.push(message.into()),
            _ => {}
        }
    }
}

/// The exception for an error.
pub fn raise(error: Error) -> PyErr {
    match error {
        Error::Request(message) => RequestError::new_err(message),
        Error::NotFound(message) => NotFoundError::new_err(message),
        Error::Input(message) => InputError::new_err(message),
        Error::Query(message) => QueryError::new_err(message),
        Error::Database(message) => DatabaseError::new_err(message),
        Error::Unmet(message) => UnmetError::new_err(message),
        Error::Io(error) => error.into(),
        other => NinefoldError::new_err(other.to_string()),
    }
}
