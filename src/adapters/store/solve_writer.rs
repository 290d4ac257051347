//! The batch writer. Every commit holds whole solves, with their steps, reasons, rollups and costs.

use rusqlite::{Connection, OptionalExtension};

use super::bulk::Rows;
use super::costs::CostTotals;
use super::kinds::KindIds;
use super::record::Worth;
use super::removal::{forget_needs, remove_solve};
use super::solve_rows::{self, Encoder, SolveRows, TABLES};
use super::transaction::{BatchWriter, Transaction};
use super::{Ending, Run, Store};
use crate::error::Result;

/// A table takes its rows once so many wait, so that they stay in the processor's cache.
const ROWS_AT_ONCE: usize = 1024;

/// Adds solves to one run, each puzzle at most once. Dropping it undoes what is not yet committed.
pub struct SolveWriter<'s> {
    transaction: Transaction<'s>,
    run: Run,
    kinds: KindIds,
    /// No puzzle above this had a solve when writing began.
    last_solved: i64,
    last_step: i64,
    /// `counter` goes at least this far.
    counted_to: i64,
    tables: [Rows; TABLES],
    costs: CostTotals,
}

impl<'s> SolveWriter<'s> {
    /// Starts writing to a run.
    pub fn new(store: &'s Store, run: &Run) -> Result<Self> {
        Ok(Self {
            transaction: store.begin()?,
            run: run.clone(),
            kinds: KindIds::load(&store.connection)?,
            last_solved: last_solved(&store.connection, run)?,
            last_step: last_step(&store.connection)?,
            counted_to: 0,
            tables: solve_rows::tables(run),
            costs: CostTotals::default(),
        })
    }

    /// What makes the rows that it takes.
    pub fn encoder(&self) -> Encoder {
        Encoder::new(self.kinds.clone())
    }

    /// Stores a solve, unless one that is worth as much is there. If it is finished, it also takes the
    /// place of one that waits to be redone.
    pub fn renew(&mut self, solve: &SolveRows) -> Result<()> {
        if solve.puzzle_id <= self.last_solved && !self.make_way(solve)? {
            return Ok(());
        }
        let (connection, steps) = (self.transaction.connection, solve.progress.stored_steps as i64);
        for (rows, part) in self.tables.iter_mut().zip(solve.parts()) {
            rows.append(&solve.values, part, self.last_step);
            if rows.len() >= ROWS_AT_ONCE {
                rows.flush_most(connection)?;
            }
        }
        self.costs.add(&solve.costs, 1);
        self.last_step += steps;
        if self.counted_to < steps {
            count_to(connection, steps)?;
            self.counted_to = steps;
        }
        Ok(())
    }

    /// Removes the puzzle's stored solve, unless that is to stay. Says whether the place is free.
    fn make_way(&mut self, solve: &SolveRows) -> Result<bool> {
        let (connection, key) = (self.transaction.connection, [self.run.id, solve.puzzle_id]);
        let unmark = "DELETE FROM stale_rows WHERE run_id = ? AND puzzle_id = ?";
        let was_stale = connection.prepare_cached(unmark)?.execute(key)? > 0;
        if was_stale && solve.worth.ending == Ending::Finished {
            forget_needs(connection, key)?;
        } else {
            match stored_worth(connection, &self.run, solve.puzzle_id)? {
                Some(worth) if worth >= solve.worth => return Ok(false),
                Some(_) => {}
                None => return Ok(true),
            }
        }
        // SQLite numbers new steps on from the highest, which may be one of those that go.
        let [steps, ..] = &mut self.tables;
        steps.flush(connection)?;
        remove_solve(connection, &self.run, solve.puzzle_id, &self.kinds.rules, &mut self.costs)?;
        self.last_step = last_step(connection)?;
        Ok(true)
    }
}

impl<'s> BatchWriter<'s> for SolveWriter<'s> {
    fn transaction(&mut self) -> &mut Transaction<'s> {
        &mut self.transaction
    }

    fn flush(&mut self) -> rusqlite::Result<()> {
        let connection = self.transaction.connection;
        self.tables.iter_mut().try_for_each(|rows| rows.flush(connection))?;
        self.kinds.save(connection)?;
        self.costs.flush(connection, self.run.id, &self.kinds.rules)
    }
}

/// The highest id of a step, or 0.
pub fn last_step(connection: &Connection) -> rusqlite::Result<i64> {
    let select = "SELECT coalesce(max(id), 0) FROM step_rows";
    connection.prepare_cached(select)?.query_row([], |row| row.get(0))
}

/// The highest id of a puzzle that the run has a solve of, or 0.
pub fn last_solved(connection: &Connection, run: &Run) -> rusqlite::Result<i64> {
    let select = "SELECT coalesce(max(puzzle_id), 0) FROM solve_rows WHERE run_id = ?";
    connection.query_row(select, [run.id], |row| row.get(0))
}

/// What the run's solve of a puzzle is worth, if it has one.
pub fn stored_worth(
    connection: &Connection,
    run: &Run,
    puzzle_id: i64,
) -> rusqlite::Result<Option<Worth>> {
    let select =
        format!("SELECT {} FROM solve_rows WHERE run_id = ? AND puzzle_id = ?", Worth::COLUMNS);
    connection.prepare_cached(&select)?.query_row([run.id, puzzle_id], Worth::read).optional()
}

/// Makes `counter` long enough for a solve with so many steps.
pub fn count_to(connection: &Connection, steps: i64) -> rusqlite::Result<()> {
    let insert = "WITH RECURSIVE numbers (n) AS (
          SELECT max(n) + 1 FROM counter UNION ALL SELECT n + 1 FROM numbers WHERE n < ?1)
        INSERT INTO counter SELECT n FROM numbers WHERE n <= ?1";
    connection.prepare_cached(insert)?.execute([steps]).map(drop)
}
