//! Storing sources with their puzzles, entries and rejects. Each distinct puzzle is stored once.

use std::collections::HashSet;
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension};

use super::bulk::{Rows, Values};
use super::puzzle_index::PuzzleIndex;
use super::sources::NOW;
use super::transaction::{BatchWriter, Transaction};
use super::{Novelty, Part, PuzzleRow, SourceKey, Store};
use crate::error::Result;

const ENTRIES_AT_ONCE: usize = 512;

/// Where a record stands in its source.
#[derive(Clone, Debug)]
pub struct Place {
    /// Counts the source's records from 1, faulty ones included.
    pub ordinal: u64,
    /// The file's name within an archive.
    pub member: Option<Arc<str>>,
    /// The line, from 1. `None` for a whole file.
    pub line: Option<u64>,
}

/// Adds sources and what was read from them. Dropping it undoes what is not yet committed.
pub struct SourceWriter<'s> {
    transaction: Transaction<'s>,
    connection: &'s Connection,
    last_id: i64,
    index: PuzzleIndex<'s>,
    puzzles: Rows,
    entries: Rows,
    /// The class hashes of `puzzles`, which a query cannot see yet.
    waiting_classes: HashSet<i64>,
}

impl<'s> SourceWriter<'s> {
    /// Starts writing.
    pub fn new(store: &'s Store) -> Result<Self> {
        // SQLite numbers them on from the highest. Given ids, it would journal the index of fingerprints
        // anew for each statement.
        let puzzle_columns = format!("class_id, {}", PuzzleRow::COLUMNS);
        let entry_columns = "source_id, ordinal, member, line, puzzle_id, fields";
        Ok(Self {
            transaction: store.begin()?,
            connection: &store.connection,
            last_id: store.last_puzzle_id()?,
            index: PuzzleIndex::new(&store.connection)?,
            puzzles: Rows::new("FAIL", "puzzle_rows", &puzzle_columns),
            entries: Rows::new("IGNORE", "entries", entry_columns),
            waiting_classes: HashSet::new(),
        })
    }

    /// The id of a source that is about to be read. It takes the place of an earlier attempt on the
    /// same content that gave no puzzle, such as one that lacked `--column`.
    pub fn open_source(&mut self, path: &str, key: &SourceKey) -> Result<i64> {
        self.flush()?;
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
    ) -> Result<i64> {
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
        &mut self,
        source_id: i64,
        place: &Place,
        puzzle: &PuzzleRow,
        fields: Option<&str>,
    ) -> Result<Novelty> {
        let (puzzle_id, novelty) = self.add_puzzle(puzzle)?;
        let (ordinal, member, line) = columns(place);
        (self.entries.integer(source_id).integer(ordinal))
            .or_null(member, Values::text)
            .or_null(line, Values::integer)
            .integer(puzzle_id)
            .text(fields.unwrap_or("{}"));
        if self.entries.len() >= ENTRIES_AT_ONCE || self.entries.text_bytes() >= 1 << 20 {
            self.flush()?;
        }
        Ok(novelty)
    }

    /// Stores a puzzle unless it is there, and gives its id.
    pub(super) fn add_puzzle(&mut self, row: &PuzzleRow) -> rusqlite::Result<(i64, Novelty)> {
        if self.waiting_classes.contains(&row.class_hash()) || self.index.will_scan() {
            self.flush()?;
        }
        let class = self.index.find_class(row)?;
        if class.is_some()
            && let Some(id) = self.find(row)?
        {
            return Ok((id, Novelty::Repeat));
        }
        self.last_id += 1;
        self.index.add(self.last_id, row.fingerprint);
        self.waiting_classes.insert(row.class_hash());
        (self.puzzles.integer(class.unwrap_or(self.last_id)))
            .grid(&row.puzzle.grid)
            .grid(&row.puzzle.solution)
            .grid(&row.canonical)
            .integer(row.clues)
            .integer(row.symmetry)
            .integer(row.fingerprint);
        Ok((self.last_id, if class.is_some() { Novelty::Equivalent } else { Novelty::New }))
    }

    fn find(&mut self, row: &PuzzleRow) -> rusqlite::Result<Option<i64>> {
        if self.index.will_scan() {
            self.flush()?;
        }
        self.index.find(row)
    }

    /// Stores a faulty line, unless it is there.
    pub fn add_reject(
        &self,
        source_id: i64,
        place: &Place,
        reason: &str,
        message: &str,
        text: &str,
        fields: Option<&str>,
    ) -> Result<()> {
        let ((ordinal, member, line), fields) = (columns(place), fields.unwrap_or("{}"));
        let mut insert = self.connection.prepare_cached(INSERT_REJECT)?;
        insert.execute((source_id, ordinal, member, line, reason, message, text, fields))?;
        Ok(())
    }

    /// Notes progress, and marks the source complete once its finished parts cover it.
    pub fn advance(&self, source_id: i64, part: Part) -> Result<()> {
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

    /// Whether committing would do nothing but migrate the file.
    pub fn would_only_migrate(&self) -> bool {
        self.transaction.would_only_migrate()
    }
}

impl<'s> BatchWriter<'s> for SourceWriter<'s> {
    fn transaction(&mut self) -> &mut Transaction<'s> {
        &mut self.transaction
    }

    fn flush(&mut self) -> rusqlite::Result<()> {
        self.waiting_classes.clear();
        self.puzzles.flush(self.connection)?;
        self.entries.flush(self.connection)
    }
}

const INSERT_REJECT: &str =
    "INSERT OR IGNORE INTO rejects (source_id, ordinal, member, line, reason, message, text, fields)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)";

fn columns(place: &Place) -> (i64, Option<&str>, Option<i64>) {
    (place.ordinal as i64, place.member.as_deref(), place.line.map(|line| line as i64))
}
