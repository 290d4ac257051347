//! Stored solves back into records, for `verify` and `merge`.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Row};

use super::error::unreadable;
use super::kinds::load_kinds;
use super::rule_ids::RuleIds;
use super::solve_writer::{SOLVE_COLUMNS, STEP_COLUMNS, USE_COLUMNS};
use super::trace::{Kind, Tally, Trace, Use};
use super::{Ending, PuzzleRow, Rated, Run, SolveRecord, StoreError, costs};
use crate::engine::rating::Ratings;

/// Reads the solves of one run.
pub struct SolveReader<'a> {
    connection: &'a Connection,
    run: &'a Run,
    kinds: HashMap<i64, Kind>,
    pub ids: RuleIds,
}

impl<'a> SolveReader<'a> {
    /// A reader for one of this database's runs.
    pub fn new(connection: &'a Connection, run: &'a Run) -> rusqlite::Result<Self> {
        Ok(Self {
            connection,
            run,
            kinds: load_kinds(connection)?,
            ids: RuleIds::load(connection)?,
        })
    }

    /// Visits the solves in order of puzzle, each with its puzzle or with why it cannot be read.
    pub fn each(
        &self,
        mut visit: impl FnMut(i64, Result<(PuzzleRow, SolveRecord), StoreError>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let select =
            format!("SELECT {SOLVE_COLUMNS} FROM solve_rows WHERE run_id = ? ORDER BY puzzle_id");
        let mut select = self.connection.prepare(&select)?;
        let mut rows = select.query([self.run.id])?;
        while let Some(row) = rows.next()? {
            let puzzle_id = row.get(0)?;
            visit(puzzle_id, self.puzzle(puzzle_id).and_then(|p| Ok((p, self.record(row)?))))?;
        }
        Ok(())
    }

    fn puzzle(&self, id: i64) -> Result<PuzzleRow, StoreError> {
        let select = format!("SELECT {} FROM puzzle_rows WHERE id = ?", PuzzleRow::COLUMNS);
        let puzzle = self.connection.prepare_cached(&select)?.query_row([id], PuzzleRow::read);
        puzzle.optional()?.ok_or_else(|| unreadable("the puzzle is missing"))
    }

    fn record(&self, row: &Row) -> Result<SolveRecord, StoreError> {
        let (puzzle_id, outcome): (i64, String) = (row.get(0)?, row.get(1)?);
        let ending = Ending::from_columns(&outcome, row.get(2)?);
        let tally = Tally {
            steps: row.get(5)?,
            path_steps: row.get(6)?,
            guesses: row.get(7)?,
            backtracks: row.get(8)?,
            guess_depth: row.get(9)?,
            uses: self.uses(puzzle_id)?,
        };
        let trace = match row.get(3)? {
            Some(step_base) => Some((self.trace(step_base, tally.steps)?, row.get(4)?)),
            None => None,
        };
        let is_rated = self.run.rated && ending == Ending::Finished;
        let record = SolveRecord {
            puzzle_id,
            ending,
            rating: row.get(11)?,
            rated: is_rated.then(|| self.rated(puzzle_id)).transpose()?,
            hardest_rule: row.get(10)?,
            micros: row.get(12)?,
            version: row.get::<_, String>(13)?.into(),
            tally,
            costs: costs::unpack(&row.get::<_, Vec<u8>>(15)?, &self.ids)?,
            trace,
        };
        if record.outcome() != outcome {
            return Err(unreadable(format!("the outcome {outcome:?} does not fit the solve")));
        }
        if record.tally.path_rules() != row.get::<_, String>(14)? {
            return Err(unreadable("solve_paths and rule_uses name different rules"));
        }
        Ok(record)
    }

    fn uses(&self, puzzle_id: i64) -> Result<Vec<Use>, StoreError> {
        let select =
            format!("SELECT {USE_COLUMNS} FROM use_rows WHERE run_id = ? AND puzzle_id = ?");
        let mut select = self.connection.prepare_cached(&select)?;
        let uses = select.query_and_then([self.run.id, puzzle_id], |row| {
            let mut by_tenth = [0; 10];
            for (count, column) in by_tenth.iter_mut().zip(3..) {
                *count = row.get(column)?;
            }
            let rule = self.ids.rule(row.get(0)?)?;
            Ok(Use { rule, uses: row.get(1)?, path_uses: row.get(2)?, by_tenth })
        })?;
        let mut uses = uses.collect::<Result<Vec<_>, StoreError>>()?;
        uses.sort_unstable_by_key(|used| used.rule.key());
        Ok(uses)
    }

    fn trace(&self, step_base: i64, steps: u32) -> Result<Trace, StoreError> {
        let select =
            format!("SELECT {STEP_COLUMNS} FROM step_rows WHERE id > ?1 AND id <= ?1 + ?2");
        let mut select = self.connection.prepare_cached(&select)?;
        let mut rows = select.query((step_base, steps))?;
        let mut trace = Trace::default();
        while let Some(row) = rows.next()? {
            let kind = self.kinds.get(&row.get(0)?).copied();
            let candidates = row.get_ref(1)?.as_str().unwrap_or_default();
            let length = candidates.len().try_into().ok();
            let (kind, length) =
                kind.zip(length).ok_or_else(|| unreadable("one of its steps cannot be read"))?;
            trace.steps.push(kind);
            trace.lengths.push(length);
            trace.candidates.push_str(candidates);
        }
        match trace.steps.len() {
            found if found == steps as usize => Ok(trace),
            found => Err(unreadable(format!("{found} steps are stored instead of {steps}"))),
        }
    }

    fn rated(&self, puzzle_id: i64) -> Result<Rated, StoreError> {
        let select =
            "SELECT er, ep, ed, tier, effort, version FROM rating_rows WHERE puzzle_id = ?";
        let mut select = self.connection.prepare_cached(select)?;
        let row = select.query_row([puzzle_id], |row| row.try_into()).optional()?;
        let (er, ep, ed, tier, effort, version): (_, _, _, String, _, String) =
            row.ok_or_else(|| unreadable("its row in ratings is missing"))?;
        let ratings = Ratings { er, ep, ed };
        if ratings.er.tier().name() != tier {
            return Err(unreadable(format!("the tier {tier:?} does not fit the rating {er}")));
        }
        Ok(Rated { ratings, effort, version: version.into() })
    }
}
