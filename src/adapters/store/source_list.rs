//! The stored sources as a user sees them.

use super::Store;
use super::values::count;
use crate::error::Result;

/// A row of `sources`, with what was read from it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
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
    #[serde(rename = "complete")]
    pub is_complete: bool,
    /// When its import began, in UTC, as ISO 8601.
    pub imported_at: String,
    /// The id of the next version of its file, unless it is the latest.
    pub superseded_by: Option<i64>,
}

impl Store {
    /// Every source, oldest first.
    pub fn source_summaries(&self) -> Result<Vec<SourceSummary>> {
        let mut select = self.connection.prepare(
            "SELECT id, path, (SELECT count(*) FROM entries WHERE source_id = id),
               (SELECT count(*) FROM rejects WHERE source_id = id), complete, imported_at,
               superseded_by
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
                superseded_by: row.get(6)?,
            })
        })?;
        Ok(sources.collect::<Result<_, _>>()?)
    }

    /// Changes a source's `path`, and with it that of its earlier versions. A superseded source that
    /// gets a name of its own is no longer a version of its file.
    pub fn rename_source(&self, source: &SourceSummary, name: &str) -> Result<()> {
        let transaction = self.begin()?;
        if source.superseded_by.is_some() {
            self.leave_versions(source.id)?;
        }
        let rename = "WITH RECURSIVE versions (id) AS (
              SELECT ?2 UNION SELECT s.id FROM source_rows AS s JOIN versions AS v ON superseded_by = v.id)
            UPDATE source_rows SET path = ?1, location = NULL WHERE id IN versions";
        self.connection.execute(rename, (name, source.id))?;
        transaction.commit()?;
        self.scrub("source_rows")?;
        self.shrink()
    }
}
