//! When long work must give up: at a deadline, or when asked to.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// When the work on one puzzle must give up. The default never does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limit<'a> {
    deadline: Option<Instant>,
    interrupt: Option<&'a AtomicBool>,
}

/// Why work gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The deadline passed.
    Timeout,
    /// A solver took more steps than it was allowed.
    TooLong,
    /// The interrupt flag was raised.
    Interrupted,
}

impl<'a> Limit<'a> {
    /// Gives up once `timeout` has passed from now.
    pub fn after(timeout: Option<Duration>) -> Self {
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        Self { deadline, interrupt: None }
    }

    /// As [`Limit::after`], and also gives up once `interrupt` is raised.
    pub fn new(timeout: Option<Duration>, interrupt: &'a AtomicBool) -> Self {
        Self { interrupt: Some(interrupt), ..Self::after(timeout) }
    }

    /// The same interrupt, with a deadline `timeout` from now.
    pub fn within(self, timeout: Option<Duration>) -> Self {
        Self { interrupt: self.interrupt, ..Self::after(timeout) }
    }

    /// Fails if the work must give up now.
    #[inline]
    pub fn check(&self) -> Result<(), Stop> {
        if self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Err(Stop::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Timeout)
        } else {
            Ok(())
        }
    }
}
