//! Folding the log into the file on a thread of its own, so that a long writer only writes.

use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use super::Store;
use super::connect::connect;
use crate::error::Result;

/// SQLite starts its log anew only if all of it is folded in when a transaction begins. So the writer
/// waits after one commit in so many, and the log holds no more than those.
const COMMITS_IN_LOG: u32 = 4;

/// Takes over a connection's checkpoints, until it is dropped.
pub struct Checkpointer<'s> {
    store: &'s Store,
    /// Sending blocks until the thread is idle. `true` asks for a checkpoint.
    work: Option<(SyncSender<bool>, JoinHandle<()>)>,
    commits: u32,
    /// The connection's own setting of `wal_autocheckpoint`.
    own_pages: i64,
}

impl<'s> Checkpointer<'s> {
    pub fn start(store: &'s Store) -> Result<Self> {
        let connection = connect(store.path(), "mode=rw", &store.context)?;
        let (sender, requests) = mpsc::sync_channel(0);
        let thread = thread::Builder::new().spawn(move || {
            for _ in requests.into_iter().filter(|&is_wanted| is_wanted) {
                // What fails here is tried again, and told, when the store closes.
                let _ = connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()));
            }
        })?;
        let own_pages = super::header::pragma(&store.connection, "wal_autocheckpoint")?;
        store.connection.pragma_update(None, "wal_autocheckpoint", 0)?;
        Ok(Self { store, work: Some((sender, thread)), commits: 0, own_pages })
    }

    /// To be called after each commit, before the next transaction begins.
    pub fn follow_commit(&mut self) {
        let Some((sender, _)) = &self.work else { return };
        self.commits += 1;
        if self.commits.is_multiple_of(COMMITS_IN_LOG) {
            let _ = sender.send(true).and(sender.send(false));
        } else {
            let _ = sender.try_send(true);
        }
    }
}

impl Drop for Checkpointer<'_> {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.work.take() {
            drop(sender);
            let _ = thread.join();
        }
        let _ = self.store.connection.pragma_update(None, "wal_autocheckpoint", self.own_pages);
    }
}
