//! Starting a new database as a copy of the first input. SQLite then moves whole records, which takes
//! a third of the time of inserting their columns.

use std::fs;
use std::path::Path;

use rusqlite::Connection;

use super::MergeSummary;
use crate::adapters::store::connect::uri;
use crate::adapters::store::lock::{COPY, WriteLock, remove_copy, sibling};
use crate::adapters::store::values::count;
use crate::adapters::store::{Store, migration};
use crate::error::Result;

/// A copy cannot be resumed, so it must take no more than a few seconds.
const MOST_BYTES: u64 = 2 << 30;

const SCHEMA: &str = "SELECT group_concat(line, ';' ORDER BY line) FROM (
    SELECT sql AS line FROM sqlite_schema UNION ALL SELECT json_array(tbl, idx, stat) FROM sqlite_stat1)";

/// Whether merging would neither leave rows out, renumber sources, nor refuse. With `?1`, another input
/// follows, which may hold other shards.
const IS_TIDY: &str = "SELECT NOT EXISTS (SELECT 1 FROM stale_rows)
    AND (SELECT count(*) = coalesce(max(id), 0) AND NOT (?1 AND total(NOT complete)) FROM source_rows)
    AND (SELECT count(*) FROM step_rows) = (SELECT total(steps) FROM solve_rows WHERE step_base NOT NULL)";

impl Store {
    /// Copies this database to `target` and counts what it holds, if there is none yet and merging would
    /// give the same rows. `later` are the other inputs.
    pub fn start_merge(&self, later: &[Store], target: &Path) -> Result<Option<MergeSummary>> {
        // SQLite would take a log that was left behind for the copy's.
        let is_absent = || {
            ["", "-wal", "-journal"]
                .iter()
                .all(|end| sibling(target, end).symlink_metadata().is_err())
        };
        if !is_absent() || self.size()? > MOST_BYTES || !self.is_as_merged(later)? {
            return Ok(None);
        }
        let _lock = WriteLock::acquire(target, &self.context)?;
        let _stage = self.context.stage("copying", None);
        let solves = "SELECT count(*) FROM solve_rows";
        let solves = self.connection.query_row(solves, [], |row| count(row, 0))?;
        let summary = MergeSummary { puzzles: self.puzzle_count()?, solves, incomplete_sources: 0 };
        // Whatever fails here is told by the merge.
        let copy = sibling(target, COPY);
        let is_copied = is_absent()
            && self.connection.execute("VACUUM INTO ?", [uri(&copy, "mode=rwc")?]).is_ok()
            && fs::rename(&copy, target).is_ok();
        remove_copy(target);
        self.context.check()?;
        Ok(is_copied.then_some(summary))
    }

    fn is_as_merged(&self, later: &[Store]) -> Result<bool> {
        let model = Connection::open_in_memory()?;
        migration::create(&model)?;
        let schema = |of: &Connection| of.query_row(SCHEMA, [], |row| row.get::<_, String>(0)).ok();
        Ok(schema(&self.connection) == schema(&model)
            && self.connection.query_row(IS_TIDY, [!later.is_empty()], |row| row.get(0))?
            && self.is_numbered_as_read()?)
    }

    /// Whether the puzzles count from 1 in the order of their first entries.
    fn is_numbered_as_read(&self) -> Result<bool> {
        let select = "SELECT puzzle_id FROM entries ORDER BY source_id, ordinal";
        let mut highest = 0;
        for id in self.connection.prepare(select)?.query_map([], |row| count(row, 0))? {
            match id? {
                id if id > highest + 1 => return Ok(false),
                id => highest = highest.max(id),
            }
        }
        Ok(highest == self.puzzle_count()?)
    }
}
