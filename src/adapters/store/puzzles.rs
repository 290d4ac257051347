//! A puzzle's row.

use rusqlite::Row;

use super::trace::checksum;
use crate::engine::board::symmetry::Symmetries;
use crate::engine::board::{Grid, Puzzle, canonical};

/// The part of a fingerprint that comes from the grid, not from its canonical form.
pub(super) const GRID_BITS: i64 = u32::MAX as i64;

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

    /// The part of the fingerprint that equivalent puzzles share.
    pub(super) fn class_hash(&self) -> i64 {
        self.fingerprint & !GRID_BITS
    }
}
