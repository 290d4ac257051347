//! Single facts that commands ask of a database.

use rusqlite::OptionalExtension;

use super::Store;
use crate::engine::board::Grid;
use crate::error::Result;

impl Store {
    /// The givens of the puzzle with this id.
    pub fn puzzle_grid(&self, id: i64) -> Result<Option<Grid>> {
        let sql = "SELECT grid FROM puzzles WHERE id = ?";
        Ok(self.connection.query_row(sql, [id], |row| row.get(0)).optional()?)
    }

    /// The keys of the run with this name, separated by commas.
    pub fn run_rules(&self, name: &str) -> Result<Option<String>> {
        let sql = "SELECT rules FROM runs WHERE name = ?";
        Ok(self.connection.query_row(sql, [name], |row| row.get(0)).optional()?)
    }
}
