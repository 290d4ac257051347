//! A SQLite file for an app: one table, and nothing of ours.

use std::io::{self, Write};

use rusqlite::{Connection, params_from_iter};
use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::table::Value;

const SCHEMA: &str = "CREATE TABLE puzzles (
  key TEXT NOT NULL,
  position INTEGER PRIMARY KEY,
  level TEXT,
  label TEXT NOT NULL,
  puzzle TEXT NOT NULL,
  solution TEXT NOT NULL,
  clues INTEGER NOT NULL,
  er REAL,
  effort REAL
)";

/// The file, while it grows in the temporary folder. All of it is one transaction.
pub struct AppFile {
    connection: Connection,
    file: NamedTempFile,
}

impl AppFile {
    /// An empty table, in a file whose header has this id.
    pub fn new(application_id: i32) -> Result<Self> {
        let file = NamedTempFile::new().map_err(failed)?;
        let connection = Connection::open(file.path()).map_err(failed)?;
        let start = format!(
            "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;
             BEGIN; PRAGMA application_id = {application_id}; {SCHEMA}"
        );
        connection.execute_batch(&start).map_err(failed)?;
        Ok(Self { connection, file })
    }

    /// Adds a row, with a value for each column.
    pub fn add(&self, row: &[Value]) -> Result<()> {
        let insert = "INSERT INTO puzzles VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let mut insert = self.connection.prepare_cached(insert).map_err(failed)?;
        insert.execute(params_from_iter(row)).map(drop).map_err(failed)
    }

    /// Copies the finished file to `out`.
    pub fn finish(mut self, out: &mut impl Write) -> Result<()> {
        self.connection.execute_batch("COMMIT").map_err(failed)?;
        drop(self.connection);
        Ok(io::copy(&mut self.file, out).map(drop)?)
    }
}

fn failed(cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    let doing = format!("cannot build the file in {}", std::env::temp_dir().display());
    Error::io(doing, io::Error::other(cause))
}
