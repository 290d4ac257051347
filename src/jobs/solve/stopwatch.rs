//! Timing one puzzle.

use std::time::{Duration, Instant};

/// Measures from its start, on the thread that made it.
#[derive(Clone, Copy)]
pub struct Stopwatch {
    clock: Instant,
    thread: Option<Duration>,
}

impl Stopwatch {
    /// Starts now.
    pub fn start() -> Self {
        Self { thread: thread_time(), clock: Instant::now() }
    }

    /// The time on the clock.
    pub fn elapsed(self) -> Duration {
        self.clock.elapsed()
    }

    /// The time for which this thread has run. Workers share the cores with the writer, so by the clock
    /// the slowest puzzles would be those whose thread was made to wait.
    pub fn worked(self) -> Duration {
        let elapsed = self.elapsed();
        self.thread
            .zip(thread_time())
            .map_or(elapsed, |(start, now)| now.saturating_sub(start).min(elapsed))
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
}
