//! A set of hashes that takes the same memory however large it grows.

use rusqlite::Connection;

use crate::error::Result;

/// Hashes, in a private database that SQLite moves to a temporary file once it outgrows its cache.
pub struct Seen(Connection);

impl Seen {
    /// An empty set.
    pub fn new() -> Result<Self> {
        let connection = Connection::open("")?;
        connection.execute_batch(
            "PRAGMA journal_mode = OFF; PRAGMA cache_size = -4096;
             CREATE TABLE seen (hash INTEGER PRIMARY KEY); BEGIN",
        )?;
        Ok(Self(connection))
    }

    /// Adds a hash, and says whether it is new.
    pub fn insert(&mut self, hash: u64) -> Result<bool> {
        let mut insert = self.0.prepare_cached("INSERT OR IGNORE INTO seen VALUES (?)")?;
        Ok(insert.execute([hash.cast_signed()])? > 0)
    }
}
