//! The puzzles that a run still has to solve.

use std::time::Duration;

use super::bank::Filter;
use super::record::micros;
use super::values::count;
use super::{Record, Run, Store};
use crate::engine::board::Puzzle;
use crate::error::Result;

/// Whether the solve `s` is as good as a run with `?2` (steps wanted) and `?3` (time) could make it.
const SETTLED: &str = "CASE s.outcome
    WHEN 'error' THEN 0
    WHEN 'timeout' THEN s.allowed_micros >= ?3
    ELSE s.step_base IS NOT NULL OR NOT ?2 END
  AND NOT EXISTS (SELECT 1 FROM stale_rows WHERE run_id = ?1 AND puzzle_id = s.puzzle_id)";

/// The ids in the latest selection of the run `?1`.
const CHOSEN: &str = "SELECT puzzle_id FROM chosen_rows WHERE run_id = ?1 AND latest";

/// What a run is asked for this time, which decides the solves to be made again.
#[derive(Clone, Copy, Debug)]
pub struct Ambition {
    /// With `All`, solves that lack their steps are made again.
    pub record: Record,
    /// Timeouts that had less are tried again.
    pub timeout: Option<Duration>,
}

/// The puzzles that a run is to work on this time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Every stored puzzle.
    All,
    /// Those of its latest selection.
    Chosen,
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
    extent: Extent,
    run_id: i64,
    wants_steps: bool,
    allowed_micros: i64,
}

impl Extent {
    /// A `SELECT` of the ids, as `puzzle_id`.
    fn ids(self) -> &'static str {
        match self {
            Self::All => "SELECT id AS puzzle_id FROM puzzle_rows",
            Self::Chosen => CHOSEN,
        }
    }
}

impl Store {
    /// Notes which puzzles a run is to work on. They count as its own from now on, beside any others.
    pub fn choose(&self, run: &Run, filter: &Filter) -> Result<Extent> {
        let Some(ids) = filter.ids_sql() else {
            self.cover_everything(run)?;
            return Ok(Extent::All);
        };
        let earlier = "UPDATE chosen_rows SET latest = 0 WHERE run_id = ? AND latest";
        self.connection.execute(earlier, [run.id])?;
        let insert = format!("INSERT OR REPLACE INTO chosen_rows SELECT ?, id, 1 FROM ({ids})");
        self.connection.execute(&insert, [run.id])?;
        Ok(Extent::Chosen)
    }

    /// Makes a run cover every puzzle, present and future.
    pub(super) fn cover_everything(&self, run: &Run) -> Result<()> {
        let whole = "UPDATE run_rows SET selective = 0 WHERE id = ? AND selective";
        self.connection.execute(whole, [run.id])?;
        self.connection.execute("DELETE FROM chosen_rows WHERE run_id = ?", [run.id])?;
        Ok(())
    }

    /// Makes a run's solves pending again. Each stands until its successor is ready.
    pub fn mark_stale(&self, run: &Run, extent: Extent) -> Result<()> {
        let insert = format!(
            "INSERT OR IGNORE INTO stale_rows
             SELECT run_id, puzzle_id FROM ({}) CROSS JOIN solve_rows USING (puzzle_id)
             WHERE run_id = ?1",
            extent.ids()
        );
        Ok(self.connection.execute(&insert, [run.id]).map(drop)?)
    }

    /// Starts reading what a run has left to solve.
    pub fn pending(&self, run: &Run, extent: Extent, ambition: Ambition) -> Result<Pending> {
        Ok(Pending {
            store: self.reader()?,
            extent,
            run_id: run.id,
            wants_steps: ambition.record == Record::All,
            allowed_micros: ambition.timeout.map_or(i64::MAX, micros),
        })
    }
}

impl Pending {
    /// How many there are.
    pub fn count(&self) -> Result<u64> {
        let chosen = match self.extent {
            Extent::All => String::new(),
            Extent::Chosen => format!("AND puzzle_id IN ({CHOSEN})"),
        };
        let select = format!(
            "SELECT max(0, (SELECT count(*) FROM ({})) - count(*))
             FROM solve_rows AS s WHERE run_id = ?1 {chosen} AND {SETTLED}",
            self.extent.ids()
        );
        let values = (self.run_id, self.wants_steps, self.allowed_micros);
        Ok(self.store.connection.query_row(&select, values, |row| count(row, 0))?)
    }

    /// The next `count` with ids above `after`, in order. Empty at the end.
    pub fn after(&self, after: i64, count: u32) -> Result<Vec<PendingPuzzle>> {
        let puzzles = match self.extent {
            Extent::All => "(SELECT id AS puzzle_id, grid, solution FROM puzzle_rows)".into(),
            Extent::Chosen => format!(
                "(SELECT puzzle_id, grid, solution FROM ({CHOSEN})
                  CROSS JOIN puzzle_rows ON id = puzzle_id)"
            ),
        };
        let mut select = self.store.connection.prepare_cached(&format!(
            "SELECT * FROM {puzzles} AS p
             WHERE puzzle_id > ?4 AND NOT EXISTS (
               SELECT 1 FROM solve_rows AS s
               WHERE run_id = ?1 AND puzzle_id = p.puzzle_id AND {SETTLED})
             ORDER BY puzzle_id LIMIT {count}"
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
