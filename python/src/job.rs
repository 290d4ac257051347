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
/// How long one puzzle may hold up Ctrl-C.
const BRIEF: Duration = Duration::from_millis(250);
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
    /// Takes a chunk of a query's rows, or is `None`.
    pub rows: Bound<'py, PyAny>,
}

/// Does one puzzle's work on the calling thread, since starting another takes longer than most puzzles
/// do. Only work that turns out long starts again, under the watch.
pub fn briefly<T: Send>(
    watch: &Bound<'_, PyAny>,
    timeout: Option<Duration>,
    work: impl Fn(Option<Duration>, &Context) -> Result<T, Error> + Sync,
) -> PyResult<T> {
    let first = timeout.map_or(BRIEF, |timeout| timeout.min(BRIEF));
    match watch.py().detach(|| work(Some(first), &Context::default())) {
        Err(Error::Unmet(_)) if Some(first) != timeout => {
            watch.extract::<Watch<'_>>()?.run(|context| work(timeout, context))
        }
        done => done.map_err(raise),
    }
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
    let (message, field) = (error.to_string(), error.field().map(str::to_owned));
    let exception = match error {
        Error::Request(_) => RequestError::new_err(message),
        Error::NotFound(_) => NotFoundError::new_err(message),
        Error::Input(_) => InputError::new_err(message),
        Error::Query(_) => QueryError::new_err(message),
        Error::Database(_) => DatabaseError::new_err(message),
        Error::Unmet(_) => UnmetError::new_err(message),
        Error::Io(cause) => return std::io::Error::new(cause.kind(), message).into(),
        _ => NinefoldError::new_err(message),
    };
    Python::attach(|py| exception.value(py).setattr("field", field)).err().unwrap_or(exception)
}

/// A request from keyword arguments, which come as a JSON object.
pub fn request<T: clap::Args + serde::de::DeserializeOwned>(keywords: &str) -> Result<T, Error> {
    let unreadable = |error| Error::Request(format!("an argument cannot be read: {error}"));
    ninefold::from_keywords(serde_json::from_str(keywords).map_err(unreadable)?)
}

/// A summary as JSON.
pub fn json(summary: impl serde::Serialize) -> Result<String, Error> {
    serde_json::to_string(&summary).map_err(|error| Error::Internal(error.to_string()))
}

/// What a job printed.
pub fn text(printed: Vec<u8>) -> Result<String, Error> {
    String::from_utf8(printed)
        .map_err(|_| Error::Request("this format is not text: name a file with `out`".into()))
}
