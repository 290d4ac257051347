//! Timing one puzzle.

use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// The most of a wait that may count as work. Asking for a thread's time is a system call, and two for
/// each puzzle would add a twentieth to an easy one.
const SLACK: Duration = Duration::from_micros(40);

/// Measures from its latest start, on the thread that started it.
pub struct Stopwatch {
    started: Instant,
    /// Taken no more than [`SLACK`] before the start.
    reading: Reading,
}

/// How long a thread had run at some moment.
struct Reading {
    thread: ThreadId,
    at: Instant,
    time: Option<Duration>,
}

impl Reading {
    fn now() -> Self {
        Self { thread: thread::current().id(), time: thread_time(), at: Instant::now() }
    }
}

impl Stopwatch {
    /// Starts now.
    pub fn start() -> Self {
        let reading = Reading::now();
        Self { started: reading.at, reading }
    }

    /// Starts again, perhaps on another thread.
    pub fn restart(&mut self) {
        self.started = Instant::now();
        if self.started - self.reading.at > SLACK || self.reading.thread != thread::current().id() {
            *self = Self::start();
        }
    }

    /// The time on the clock.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The time for which this thread has run. Workers share the cores with the writer, so by the clock
    /// the slowest puzzles would be those whose thread was made to wait.
    pub fn worked(&self) -> Duration {
        let elapsed = self.elapsed();
        let since = |start| Some(thread_time()?.saturating_sub(start).min(elapsed));
        self.reading.time.filter(|_| elapsed > SLACK).and_then(since).unwrap_or(elapsed)
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn thread_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn thread_time() -> Option<Duration> {
    None
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn waiting_does_not_count_as_work() {
        let stopwatch = Stopwatch::start();
        std::thread::sleep(Duration::from_millis(200));
        assert!(stopwatch.worked() < stopwatch.elapsed() / 2);
    }

    #[test]
    fn a_reading_of_another_thread_is_not_used() {
        let mut stopwatch = thread::spawn(Stopwatch::start).join().unwrap();
        stopwatch.reading.at += Duration::from_secs(3600);
        stopwatch.restart();
        assert_eq!(stopwatch.reading.thread, thread::current().id());
    }
}
