//! Storing each distinct puzzle once.

use rusqlite::types::{Assign, ToSql};
use rusqlite::{OptionalExtension, Row};

use super::trace::checksum;
use super::{StoreError, Transaction};
use crate::board::symmetry::Symmetries;
use crate::board::{Grid, Puzzle, canonical};

/// The part of a fingerprint that comes from the grid, not from its canonical form.
const GRID_BITS: i64 = u32::MAX as i64;

/// A puzzle with all that is stored beside it. Making one is the slow part of an import.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleRow {
    pub(super) puzzle: Puzzle,
    pub(super) canonical: Grid,
    pub(super) clues: u8,
    pub(super) symmetry: u8,
    pub(super) fingerprint: i64,
}

/// How a puzzle relates to those stored before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// It is like no other.
    New,
    /// It is another in disguise, and is stored too.
    Equivalent,
    /// The same grid is stored already.
    Repeat,
}

impl PuzzleRow {
    /// The columns of `puzzle_rows` that [`PuzzleRow::read`] takes, in order.
    pub(super) const COLUMNS: &str = "grid, solution, canonical, clues, symmetry, fingerprint";

    /// Works out the canonical form and the rest.
    pub fn new(puzzle: Puzzle) -> Self {
        let canonical = canonical(&puzzle.grid);
        let hash = |grid: &Grid| checksum(0, grid.values()) as i64;
        Self {
            puzzle,
            canonical,
            clues: puzzle.grid.clues() as u8,
            symmetry: Symmetries::of(&puzzle.grid).bits(),
            fingerprint: hash(&canonical) & !GRID_BITS | hash(&puzzle.grid) & GRID_BITS,
        }
    }

    pub(super) fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            puzzle: Puzzle { grid: row.get(0)?, solution: row.get(1)? },
            canonical: row.get(2)?,
            clues: row.get(3)?,
            symmetry: row.get(4)?,
            fingerprint: row.get(5)?,
        })
    }
}

impl Transaction<'_> {
    /// Stores a puzzle unless it is there, and gives its id.
    pub(super) fn add_puzzle(&self, row: &PuzzleRow) -> Result<(i64, Novelty), StoreError> {
        let class = class_of(self.connection, row)?;
        if class.is_some()
            && let Some(id) = self.puzzle_id(row)?
        {
            return Ok((id, Novelty::Repeat));
        }
        let mut last = self.connection.prepare_cached("SELECT max(id) FROM puzzle_rows")?;
        let id = last.query_row([], |row| row.get::<_, Option<i64>>(0))?.unwrap_or(0) + 1;
        let mut insert = self.connection.prepare_cached(
            "INSERT INTO puzzle_rows (id, clues, symmetry, class_id, fingerprint, grid, solution, canonical)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        let PuzzleRow { puzzle, canonical, clues, symmetry, fingerprint } = row;
        let class_id = class.unwrap_or(id);
        let Puzzle { grid, solution } = puzzle;
        insert.execute((id, clues, symmetry, class_id, fingerprint, grid, solution, canonical))?;
        Ok((id, if class.is_some() { Novelty::Equivalent } else { Novelty::New }))
    }

    /// The id of a stored puzzle.
    pub(super) fn puzzle_id(&self, row: &PuzzleRow) -> rusqlite::Result<Option<i64>> {
        self.connection
            .prepare_cached("SELECT id FROM puzzle_rows WHERE fingerprint = ? AND grid = ?")?
            .query_row((row.fingerprint, row.puzzle.grid), |row| row.get(0))
            .optional()
    }
}

/// The `class_id` of the stored puzzles that are equivalent to this one.
pub(super) fn class_of(
    connection: &rusqlite::Connection,
    row: &PuzzleRow,
) -> rusqlite::Result<Option<i64>> {
    let (lowest, highest) = (row.fingerprint & !GRID_BITS, row.fingerprint | GRID_BITS);
    connection
        .prepare_cached(
            "SELECT class_id FROM puzzle_rows INDEXED BY puzzles_by_fingerprint
             WHERE fingerprint BETWEEN ? AND ? AND canonical = ?",
        )?
        .query_row((lowest, highest, row.canonical), |row| row.get(0))
        .optional()
}

impl ToSql for Grid {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        std::str::from_utf8(&self.to_ascii()).expect("a grid prints as ASCII").to_sql(assign)
    }
}
