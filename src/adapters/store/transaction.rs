//! Long work as a series of short transactions.

use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::{Store, StoreError};

/// The first commits come quickly, so that readers soon see rows. Later ones come seldom enough to
/// cost little, and often enough for a kill to lose little.
const FIRST_INTERVAL: Duration = Duration::from_millis(50);
const LONGEST_INTERVAL: Duration = Duration::from_millis(250);

/// With less room than this, commits come so often that the log stays at a few megabytes.
const SHORT_OF_ROOM: u64 = 256 << 20;
const INTERVAL_WHEN_SHORT: Duration = Duration::from_millis(20);
const LOG_PAGES_WHEN_SHORT: i64 = 64;

/// An open write transaction. Dropping it undoes everything since the last commit.
pub struct Transaction<'s> {
    pub(super) connection: &'s Connection,
    began: Instant,
    interval: Duration,
    longest: Duration,
}

impl Store {
    /// Starts writing.
    pub(super) fn begin(&self) -> Result<Transaction<'_>, StoreError> {
        let connection = &self.connection;
        let mut longest = LONGEST_INTERVAL;
        if self.room()?.is_some_and(|room| room < SHORT_OF_ROOM) {
            connection.pragma_update(None, "wal_autocheckpoint", LOG_PAGES_WHEN_SHORT)?;
            longest = INTERVAL_WHEN_SHORT;
        }
        connection.execute_batch("BEGIN IMMEDIATE")?;
        let interval = FIRST_INTERVAL.min(longest);
        Ok(Transaction { connection, began: Instant::now(), interval, longest })
    }
}

impl Transaction<'_> {
    /// Whether it is time to [`Transaction::save`].
    pub fn is_due(&self) -> bool {
        self.began.elapsed() >= self.interval
    }

    /// Commits what is written so far, and goes on.
    pub fn save(&mut self) -> Result<(), StoreError> {
        self.connection.execute_batch("COMMIT; BEGIN IMMEDIATE")?;
        self.began = Instant::now();
        self.interval = self.longest.min(self.interval * 2);
        Ok(())
    }

    /// Commits and ends.
    pub fn commit(self) -> Result<(), StoreError> {
        Ok(self.connection.execute_batch("COMMIT")?)
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if !self.connection.is_autocommit() {
            let _ = self.connection.execute_batch("ROLLBACK");
        }
    }
}
