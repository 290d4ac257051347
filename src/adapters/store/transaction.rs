//! Long work as a series of short transactions.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::Store;
use crate::error::Result;

/// The first commits come quickly, so that readers soon see rows. Later ones come seldom enough to
/// cost little, and often enough for a kill to lose little.
const FIRST_INTERVAL: Duration = Duration::from_millis(50);
const LONGEST_INTERVAL: Duration = Duration::from_millis(250);

/// With less room than this, commits come so often that the log stays at a few megabytes.
const SHORT_OF_ROOM: u64 = 256 << 20;
const INTERVAL_WHEN_SHORT: Duration = Duration::from_millis(20);
const LOG_PAGES_WHEN_SHORT: i64 = 64;

/// An open write transaction. Dropping it undoes everything since the last commit.
///
/// Cancellation does not stop its statements, so that finished work can be committed. Keep them short.
pub struct Transaction<'s> {
    pub(super) connection: &'s Connection,
    is_writing: &'s AtomicBool,
    began: Instant,
    interval: Duration,
    longest: Duration,
}

impl Store {
    /// Starts writing.
    pub(super) fn begin(&self) -> Result<Transaction<'_>> {
        self.is_writing.store(true, Ordering::Relaxed);
        let mut transaction = Transaction {
            connection: &self.connection,
            is_writing: &self.is_writing,
            began: Instant::now(),
            interval: FIRST_INTERVAL,
            longest: LONGEST_INTERVAL,
        };
        if self.room()?.is_some_and(|room| room < SHORT_OF_ROOM) {
            self.connection.pragma_update(None, "wal_autocheckpoint", LOG_PAGES_WHEN_SHORT)?;
            (transaction.interval, transaction.longest) =
                (INTERVAL_WHEN_SHORT, INTERVAL_WHEN_SHORT);
        }
        self.connection.execute_batch("BEGIN IMMEDIATE")?;
        Ok(transaction)
    }
}

impl Transaction<'_> {
    /// Whether it is time to [`Transaction::save`].
    pub fn is_due(&self) -> bool {
        self.began.elapsed() >= self.interval
    }

    /// Commits what is written so far, and goes on.
    pub fn save(&mut self) -> Result<()> {
        self.connection.execute_batch("COMMIT; BEGIN IMMEDIATE")?;
        self.began = Instant::now();
        self.interval = self.longest.min(self.interval * 2);
        Ok(())
    }

    /// Commits and ends.
    pub fn commit(self) -> Result<()> {
        Ok(self.connection.execute_batch("COMMIT")?)
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if !self.connection.is_autocommit() {
            let _ = self.connection.execute_batch("ROLLBACK");
        }
        self.is_writing.store(false, Ordering::Relaxed);
    }
}
