//! Sources, and how far each has been read.

use rusqlite::OptionalExtension;

use super::Store;
use crate::error::Result;

/// The time as the database writes it.
pub(super) const NOW: &str = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')";

/// What makes two sources the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceKey {
    /// The hash of the content.
    pub hash: String,
    /// The flags that it is read with.
    pub options: String,
}

/// How far one shard of a source has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// The first ordinal, and the distance to the next.
    pub shard: (u32, u32),
    /// The shard's records up to this ordinal are stored.
    pub read_to: u64,
    /// Whether the end was reached.
    pub finished: bool,
}

/// What a database holds of a source.
#[derive(Clone, Copy, Debug)]
pub struct SourceState {
    /// The progress of the shard that was asked about.
    pub part: Part,
    /// Whether any puzzle was read.
    pub has_entries: bool,
    /// Whether any line was faulty.
    pub has_rejects: bool,
}

impl Store {
    /// The key under which a check has stored all of this content, if no current source has the key
    /// itself. It differs only by the column that the check set aside.
    pub fn checked_key(&self, key: &SourceKey) -> Result<Option<SourceKey>> {
        let mut select = self.connection.prepare_cached(
            "SELECT options FROM source_rows
             WHERE hash = ?1 AND complete AND instr(options, ltrim(?2 || ' --aside ')) = 1
               AND NOT EXISTS (
                 SELECT 1 FROM source_rows WHERE hash = ?1 AND options = ?2 AND superseded_by IS NULL)",
        )?;
        let options = select.query_row((&key.hash, &key.options), |row| row.get(0)).optional()?;
        Ok(options.map(|options| SourceKey { hash: key.hash.clone(), options }))
    }

    /// What is stored of one shard of a source, if the source is known.
    pub fn source_state(&self, key: &SourceKey, shard: (u32, u32)) -> Result<Option<SourceState>> {
        let mut select = self.connection.prepare_cached(
            "SELECT coalesce(read_to, 0), complete OR finished IS 1,
               EXISTS (SELECT 1 FROM entries WHERE source_id = s.id),
               EXISTS (SELECT 1 FROM rejects WHERE source_id = s.id)
             FROM source_rows AS s
             LEFT JOIN part_rows ON source_id = s.id AND shard = ?3 AND shards = ?4
             WHERE hash = ?1 AND options = ?2",
        )?;
        let state = select.query_row((&key.hash, &key.options, shard.0, shard.1), |row| {
            let part = Part { shard, read_to: row.get::<_, i64>(0)? as u64, finished: row.get(1)? };
            Ok(SourceState { part, has_entries: row.get(2)?, has_rejects: row.get(3)? })
        });
        Ok(state.optional()?)
    }
}
