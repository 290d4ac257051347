//! Sources, their entries and rejects, and how far each has been read.

use rusqlite::OptionalExtension;

use super::{Novelty, PuzzleRow, Store, StoreError, Transaction};
use crate::input::{Fault, Place};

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
    /// What is stored of one shard of a source, if the source is known.
    pub fn source_state(
        &self,
        key: &SourceKey,
        shard: (u32, u32),
    ) -> Result<Option<SourceState>, StoreError> {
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

impl Transaction<'_> {
    /// The id of a source that is about to be read. It takes the place of an earlier attempt on the
    /// same content that gave no puzzle, such as one that lacked `--column`.
    pub fn open_source(&self, path: &str, key: &SourceKey) -> Result<i64, StoreError> {
        let fruitless: Option<i64> = (self.connection)
            .prepare_cached(
                "SELECT id FROM source_rows AS s
                 WHERE hash = ?1 AND complete
                   AND NOT EXISTS (SELECT 1 FROM entries WHERE source_id = s.id)
                   AND NOT EXISTS (SELECT 1 FROM source_rows WHERE hash = ?1 AND options = ?2 AND id <> s.id)",
            )?
            .query_row((&key.hash, &key.options), |row| row.get(0))
            .optional()?;
        if let Some(id) = fruitless {
            self.connection.execute("DELETE FROM rejects WHERE source_id = ?", [id])?;
            self.connection.execute("DELETE FROM part_rows WHERE source_id = ?", [id])?;
            let reuse = "UPDATE source_rows SET options = ?, complete = 0 WHERE id = ?";
            self.connection.execute(reuse, (&key.options, id))?;
        }
        self.add_source(path, key, None)
    }

    /// Stores a source unless it is there, and gives its id.
    pub(super) fn add_source(
        &self,
        path: &str,
        key: &SourceKey,
        imported_at: Option<&str>,
    ) -> Result<i64, StoreError> {
        let insert = format!(
            "INSERT OR IGNORE INTO source_rows (path, hash, options, complete, imported_at)
             VALUES (?, ?, ?, 0, coalesce(?, {NOW}))"
        );
        let values = (path, &key.hash, &key.options, imported_at);
        self.connection.prepare_cached(&insert)?.execute(values)?;
        let select = "SELECT id FROM source_rows WHERE hash = ? AND options = ?";
        let mut select = self.connection.prepare_cached(select)?;
        Ok(select.query_row((&key.hash, &key.options), |row| row.get(0))?)
    }

    /// Stores a puzzle and the place where it was read, unless they are there.
    pub fn add_entry(
        &self,
        source_id: i64,
        place: &Place,
        puzzle: &PuzzleRow,
        fields: Option<&str>,
    ) -> Result<Novelty, StoreError> {
        let (puzzle_id, novelty) = self.add_puzzle(puzzle)?;
        let mut insert = self.connection.prepare_cached(
            "INSERT OR IGNORE INTO entries (source_id, ordinal, member, line, puzzle_id, fields)
             VALUES (?, ?, ?, ?, ?, ?)",
        )?;
        let (ordinal, member, line) = columns(place);
        insert.execute((source_id, ordinal, member, line, puzzle_id, fields.unwrap_or("{}")))?;
        Ok(novelty)
    }

    /// Stores a faulty line, unless it is there.
    pub fn add_reject(
        &self,
        source_id: i64,
        place: &Place,
        fault: &Fault,
    ) -> Result<(), StoreError> {
        let (ordinal, member, line) = columns(place);
        let Fault { reason, message, text } = fault;
        let mut insert = self.connection.prepare_cached(INSERT_REJECT)?;
        insert.execute((source_id, ordinal, member, line, reason, message, text))?;
        Ok(())
    }

    /// Notes progress, and marks the source complete once its finished parts cover it.
    pub fn advance(&self, source_id: i64, part: Part) -> Result<(), StoreError> {
        let (shard, shards) = part.shard;
        let mut upsert = self.connection.prepare_cached(
            "INSERT INTO part_rows (source_id, shard, shards, read_to, finished) VALUES (?, ?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET
               read_to = max(read_to, excluded.read_to), finished = max(finished, excluded.finished)",
        )?;
        upsert.execute((source_id, shard, shards, part.read_to as i64, part.finished))?;
        let mut complete = self.connection.prepare_cached(
            "UPDATE source_rows SET complete = 1 WHERE id = ?1
             AND ?2 = (SELECT sum(finished) FROM part_rows WHERE source_id = ?1 AND shards = ?2)",
        )?;
        complete.execute((source_id, shards))?;
        Ok(())
    }
}

pub(super) const INSERT_REJECT: &str =
    "INSERT OR IGNORE INTO rejects (source_id, ordinal, member, line, reason, message, text)
     VALUES (?, ?, ?, ?, ?, ?, ?)";

fn columns(place: &Place) -> (i64, Option<&str>, Option<i64>) {
    (place.ordinal as i64, place.member.as_deref(), place.line.map(|line| line as i64))
}
