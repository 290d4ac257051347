//! The puzzles that a run still has to solve.

use std::time::Duration;

use super::record::micros;
use super::{Record, Run, Store, StoreError};
use crate::engine::board::Puzzle;

/// Whether the solve `s` is as good as a run with `?2` (steps wanted) and `?3` (time) could make it.
const SETTLED: &str = "CASE s.outcome
    WHEN 'error' THEN 0
    WHEN 'timeout' THEN s.allowed_micros >= ?3
    ELSE s.step_base IS NOT NULL OR NOT ?2 END";

/// What a run is asked for this time, which decides the solves to be made again.
#[derive(Clone, Copy, Debug)]
pub struct Ambition {
    /// With `All`, solves that lack their steps are made again.
    pub record: Record,
    /// Timeouts that had less are tried again.
    pub timeout: Option<Duration>,
}

/// A puzzle to solve.
#[derive(Clone, Copy, Debug)]
pub struct PendingPuzzle {
    /// Its id.
    pub id: i64,
    /// `None` if its row does not hold two grids.
    pub puzzle: Option<Puzzle>,
}

/// Reads the pending puzzles of a run, on a connection of its own.
pub struct Pending {
    store: Store,
    run_id: i64,
    wants_steps: bool,
    allowed_micros: i64,
}

impl Store {
    /// Starts reading what a run has left to solve.
    pub fn pending(&self, run: &Run, ambition: Ambition) -> Result<Pending, StoreError> {
        Ok(Pending {
            store: self.reader()?,
            run_id: run.id,
            wants_steps: ambition.record == Record::All,
            allowed_micros: ambition.timeout.map_or(i64::MAX, micros),
        })
    }
}

impl Pending {
    /// How many there are.
    pub fn count(&self) -> Result<u64, StoreError> {
        let select = format!(
            "SELECT coalesce((SELECT max(id) FROM puzzle_rows), 0) - count(*)
             FROM solve_rows AS s WHERE run_id = ?1 AND {SETTLED}"
        );
        let values = (self.run_id, self.wants_steps, self.allowed_micros);
        Ok(self.store.connection.query_row(&select, values, |row| row.get::<_, i64>(0))?.max(0)
            as u64)
    }

    /// The next `count` with ids above `after`, in order. Empty at the end.
    pub fn after(&self, after: i64, count: u32) -> Result<Vec<PendingPuzzle>, StoreError> {
        let mut select = self.store.connection.prepare_cached(&format!(
            "SELECT id, grid, solution FROM puzzle_rows AS p
             WHERE id > ?4 AND NOT EXISTS (
               SELECT 1 FROM solve_rows AS s WHERE run_id = ?1 AND puzzle_id = p.id AND {SETTLED})
             ORDER BY id LIMIT {count}"
        ))?;
        let values = (self.run_id, self.wants_steps, self.allowed_micros, after);
        let puzzles = select.query_map(values, |row| {
            let grids = row.get(1).ok().zip(row.get(2).ok());
            let puzzle = grids.map(|(grid, solution)| Puzzle { grid, solution });
            Ok(PendingPuzzle { id: row.get(0)?, puzzle })
        })?;
        Ok(puzzles.collect::<Result<_, _>>()?)
    }
}
