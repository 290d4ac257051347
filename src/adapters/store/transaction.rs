//! Long work as a series of short transactions.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::Store;
use super::checkpoint::Checkpointer;
use super::migration::LATEST;
use crate::error::Result;

/// The first commits come quickly, so that readers soon see rows. Later ones come seldom enough to
/// cost little, and often enough for a kill to lose little.
const FIRST_INTERVAL: Duration = Duration::from_millis(50);
const LONGEST_INTERVAL: Duration = Duration::from_millis(250);

/// With less room than this, commits come so often that the log stays at a few megabytes.
const SHORT_OF_ROOM: u64 = 256 << 20;
const INTERVAL_WHEN_SHORT: Duration = Duration::from_millis(20);
const LOG_PAGES_WHEN_SHORT: i64 = 64;

/// With more room than this, the log may hold several commits.
const ROOMY: u64 = 1 << 30;

/// An open write transaction. Dropping it undoes everything since the last commit.
///
/// Cancellation does not stop its statements, so that finished work can be committed. Keep them short.
pub struct Transaction<'s> {
    pub(super) connection: &'s Connection,
    store: &'s Store,
    began: Instant,
    interval: Duration,
    longest: Duration,
    checkpointer: Option<Checkpointer<'s>>,
}

/// What gathers rows, and writes them in one [`Transaction`] after another.
pub trait BatchWriter<'s>: Sized {
    /// The open one.
    fn transaction(&mut self) -> &mut Transaction<'s>;

    /// Inserts the rows that wait.
    fn flush(&mut self) -> rusqlite::Result<()>;

    /// Commits if enough time has passed.
    fn save_if_due(&mut self) -> Result<()> {
        if self.transaction().is_due() {
            self.flush()?;
            self.transaction().save()?;
        }
        Ok(())
    }

    /// Commits and ends.
    fn commit(mut self) -> Result<()> {
        self.flush()?;
        self.transaction().store.commit()
    }
}

impl Store {
    /// Starts writing.
    pub(super) fn begin(&self) -> Result<Transaction<'_>> {
        self.keep_lone_statements()?;
        self.is_writing.store(true, Ordering::Relaxed);
        let mut transaction = Transaction {
            connection: &self.connection,
            store: self,
            began: Instant::now(),
            interval: FIRST_INTERVAL,
            longest: LONGEST_INTERVAL,
            checkpointer: None,
        };
        if self.room()?.is_some_and(|room| room < SHORT_OF_ROOM) {
            self.connection.pragma_update(None, "wal_autocheckpoint", LOG_PAGES_WHEN_SHORT)?;
            (transaction.interval, transaction.longest) =
                (INTERVAL_WHEN_SHORT, INTERVAL_WHEN_SHORT);
        }
        let is_migrating = self.migration.get().is_some();
        self.connection.execute_batch(if is_migrating {
            "SAVEPOINT work"
        } else {
            "BEGIN IMMEDIATE"
        })?;
        Ok(transaction)
    }

    /// Commits the migration, if opening has made one, and says whether it did.
    pub fn commit_migration(&self) -> Result<bool> {
        if self.migration.get().is_none() {
            return Ok(false);
        }
        self.commit()?;
        if self.is_writing.load(Ordering::Relaxed) {
            self.connection.execute_batch("BEGIN IMMEDIATE")?;
        }
        Ok(true)
    }

    /// A statement outside any [`Transaction`] commits itself, unless a migration is open.
    pub(super) fn keep_lone_statements(&self) -> Result<()> {
        if self.migration.get().is_some_and(|changes| changes != self.connection.total_changes()) {
            self.commit_migration()?;
        }
        Ok(())
    }

    fn commit(&self) -> Result<()> {
        self.connection.execute_batch("COMMIT")?;
        if self.migration.take().is_some() {
            self.context.notice(format!("migrated {} to format {LATEST}", self.path().display()));
        }
        Ok(())
    }
}

impl Transaction<'_> {
    /// Whether it is time to [`Transaction::save`].
    fn is_due(&self) -> bool {
        self.began.elapsed() >= self.interval && !self.would_only_migrate()
    }

    /// Whether the file's migration is all that a commit would store.
    pub fn would_only_migrate(&self) -> bool {
        self.store.migration.get() == Some(self.connection.total_changes())
    }

    /// Commits what is written so far, and goes on.
    fn save(&mut self) -> Result<()> {
        let is_roomy = self.store.room()?.is_none_or(|room| room > ROOMY);
        if is_roomy != self.checkpointer.is_some() {
            self.checkpointer = is_roomy.then(|| Checkpointer::start(self.store)).transpose()?;
        }
        self.store.commit()?;
        self.checkpointer.iter_mut().for_each(Checkpointer::follow_commit);
        self.connection.execute_batch("BEGIN IMMEDIATE")?;
        self.began = Instant::now();
        self.interval = self.longest.min(self.interval * 2);
        Ok(())
    }

    /// Commits and ends.
    pub fn commit(self) -> Result<()> {
        self.store.commit()
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if self.store.migration.get().is_some() {
            let _ = self.connection.execute_batch("ROLLBACK TO work; RELEASE work");
            self.store.migration.set(Some(self.connection.total_changes()));
        } else if !self.connection.is_autocommit() {
            let _ = self.connection.execute_batch("ROLLBACK");
        }
        self.store.is_writing.store(false, Ordering::Relaxed);
    }
}
