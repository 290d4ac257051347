//! The stored sources as a user sees them.

use super::Store;
use super::values::count;
use crate::error::Result;

/// A row of `sources`, with what was read from it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceSummary {
    /// Its number.
    pub id: i64,
    /// The path that it was read from, or the name that it was given since.
    pub path: String,
    /// Its rows in `entries`. A puzzle that it has twice counts twice.
    pub entries: u64,
    /// Its faulty lines.
    pub rejects: u64,
    /// Whether every record is stored, those of other shards included.
    pub is_complete: bool,
    /// When its import began, in UTC, as ISO 8601.
    pub imported_at: String,
}

impl Store {
    /// Every source, oldest first.
    pub fn source_summaries(&self) -> Result<Vec<SourceSummary>> {
        let mut select = self.connection.prepare(
            "SELECT id, path, (SELECT count(*) FROM entries WHERE source_id = id),
               (SELECT count(*) FROM rejects WHERE source_id = id), complete, imported_at
             FROM source_rows ORDER BY id",
        )?;
        let sources = select.query_map([], |row| {
            Ok(SourceSummary {
                id: row.get(0)?,
                path: row.get(1)?,
                entries: count(row, 2)?,
                rejects: count(row, 3)?,
                is_complete: row.get(4)?,
                imported_at: row.get(5)?,
            })
        })?;
        Ok(sources.collect::<Result<_, _>>()?)
    }

    /// Changes a source's `path`. It is known by its content, so nothing else changes.
    pub fn rename_source(&self, id: i64, name: &str) -> Result<()> {
        let rename = "UPDATE source_rows SET path = ? WHERE id = ?";
        Ok(self.connection.execute(rename, (name, id)).map(drop)?)
    }
}
