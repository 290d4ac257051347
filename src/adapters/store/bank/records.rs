//! Looking up what a selection names.

use std::path::Path;

use super::filter::ratings_table;
use crate::adapters::store::puzzle_index::PuzzleIndex;
use crate::adapters::store::{PuzzleRow, Run, Store};
use crate::engine::board::Puzzle;
use crate::engine::rating::Scale;
use crate::error::Result;

/// Finds stored puzzles by their grids. Keep one for many searches.
pub struct Lookup<'s>(PuzzleIndex<'s>);

impl Lookup<'_> {
    /// The [`Match::class`](super::Match::class) of the stored puzzles equivalent to this one.
    pub fn class_of(&mut self, puzzle: Puzzle) -> Result<Option<i64>> {
        Ok(self.0.find_class(&PuzzleRow::new(puzzle))?)
    }

    /// The id of a puzzle that is stored.
    pub fn id_of(&mut self, row: &PuzzleRow) -> Result<i64> {
        Ok(self.0.find(row)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }
}

impl Store {
    /// Starts searching the puzzles that are stored now.
    pub fn lookup(&self) -> Result<Lookup<'_>> {
        Ok(Lookup(PuzzleIndex::new(&self.connection)?))
    }

    /// How many puzzles are rated on a scale.
    pub fn rated_count(&self, scale: Scale) -> Result<u64> {
        let count = format!("SELECT count(*) FROM {}", ratings_table(scale));
        Ok(self.connection.query_row(&count, [], |row| row.get::<_, i64>(0))?.unsigned_abs())
    }

    /// Whether the needs of any of a run's solves are measured.
    pub fn has_needs(&self, run: &Run) -> Result<bool> {
        let select = "SELECT 1 FROM sufficient_rows WHERE run_id = ?";
        Ok(self.connection.prepare(select)?.exists([run.id])?)
    }

    /// The ids of the sources that have `name` as their path, or else id, or else end of path.
    /// Only its id reaches a superseded source.
    pub fn sources_named(&self, name: &str) -> Result<Vec<i64>> {
        let mut statement = self
            .connection
            .prepare("SELECT id, iif(superseded_by IS NULL, path, NULL) FROM sources")?;
        let sources = statement.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let sources: Vec<(i64, Option<String>)> = sources.collect::<Result<_, _>>()?;
        let closeness = |(id, path): &(i64, Option<String>)| {
            let path = path.as_deref();
            let is_ending =
                !name.is_empty() && path.is_some_and(|path| Path::new(path).ends_with(name));
            [is_ending, id.to_string() == name, path == Some(name)].iter().rposition(|&is| is)
        };
        let best = sources.iter().filter_map(closeness).max();
        let named = sources.iter().filter(|source| best.is_some() && closeness(source) == best);
        Ok(named.map(|&(id, _)| id).collect())
    }
}
