//! Stored solves back into records.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Row};

use super::error::unreadable;
use super::kinds::load_kinds;
use super::rule_ids::RuleIds;
use super::solve_writer::{RATING_COLUMNS, SOLVE_COLUMNS, STEP_COLUMNS, USE_COLUMNS};
use super::tally::{Tally, Use};
use super::trace::{Kind, Trace};
use super::{Ending, PuzzleRow, Rated, Run, SolveRecord, costs, reasons};
use crate::engine::rating::{Ratings, Scale};
use crate::error::{Error, Result};

/// Reads the solves of one run. A writer may add kinds of steps, so read within one transaction.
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
        mut visit: impl FnMut(i64, Result<(PuzzleRow, SolveRecord)>) -> Result<()>,
    ) -> Result<()> {
        let select =
            format!("SELECT {SOLVE_COLUMNS} FROM solve_rows WHERE run_id = ? ORDER BY puzzle_id");
        let mut select = self.connection.prepare(&select)?;
        let mut rows = select.query([self.run.id])?;
        while let Some(row) = rows.next()? {
            match self.solve(row) {
                Err(stop @ Error::Interrupted(_)) => return Err(stop),
                solve => visit(row.get(0)?, solve)?,
            }
        }
        Ok(())
    }

    /// One puzzle's solve, if the run has one.
    pub fn one(&self, puzzle_id: i64) -> Result<Option<(PuzzleRow, SolveRecord)>> {
        let select =
            format!("SELECT {SOLVE_COLUMNS} FROM solve_rows WHERE run_id = ? AND puzzle_id = ?");
        let mut select = self.connection.prepare_cached(&select)?;
        select.query_and_then([self.run.id, puzzle_id], |row| self.solve(row))?.next().transpose()
    }

    fn solve(&self, row: &Row) -> Result<(PuzzleRow, SolveRecord)> {
        let select = format!("SELECT {} FROM puzzle_rows WHERE id = ?", PuzzleRow::COLUMNS);
        let mut select = self.connection.prepare_cached(&select)?;
        let puzzle = select.query_row([row.get::<_, i64>(0)?], PuzzleRow::read).optional()?;
        Ok((puzzle.ok_or_else(|| unreadable("the puzzle is missing"))?, self.record(row)?))
    }

    fn record(&self, row: &Row) -> Result<SolveRecord> {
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
        let scale = self.run.scale.filter(|_| ending == Ending::Finished);
        let record = SolveRecord {
            puzzle_id,
            ending,
            rating: row.get(11)?,
            rated: scale.map(|scale| self.rated(scale, puzzle_id)).transpose()?,
            hardest_rule: row.get(10)?,
            bottleneck: row.get(16)?,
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

    fn uses(&self, puzzle_id: i64) -> Result<Vec<Use>> {
        let select =
            format!("SELECT {USE_COLUMNS} FROM use_rows WHERE run_id = ? AND puzzle_id = ?");
        let mut select = self.connection.prepare_cached(&select)?;
        let uses = select.query_and_then([self.run.id, puzzle_id], |row| {
            let by_tenth = Use::unpack_tenths([row.get(3)?, row.get(4)?]);
            let span = [row.get(5)?, row.get(6)?];
            let rule = self.ids.rule(row.get(0)?)?;
            Ok(Use { rule, uses: row.get(1)?, path_uses: row.get(2)?, by_tenth, span })
        })?;
        let mut uses = uses.collect::<Result<Vec<_>>>()?;
        uses.sort_unstable_by_key(|used| used.rule.key());
        Ok(uses)
    }

    fn trace(&self, step_base: i64, steps: u32) -> Result<Trace> {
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
        let found = trace.steps.len();
        if found != steps as usize {
            return Err(unreadable(format!("{found} steps are stored instead of {steps}")));
        }
        self.add_patterns(&mut trace, step_base)?;
        Ok(trace)
    }

    fn add_patterns(&self, trace: &mut Trace, step_base: i64) -> Result<()> {
        let mut select = self.connection.prepare_cached(&format!(
            "SELECT {}, step_id - ?1, rule_id FROM reason_rows
             WHERE step_id > ?1 AND step_id <= ?1 + ?2",
            reasons::COLUMNS
        ))?;
        let mut rows = select.query((step_base, trace.steps.len() as i64))?;
        while let Some(row) = rows.next()? {
            let (seq, rule_id): (u32, i64) = (row.get(4)?, row.get(5)?);
            let kind = trace.steps[seq as usize - 1];
            let form = Some(kind.form).filter(|_| self.ids.id(kind.rule) == rule_id);
            let Some((form, mut pattern)) = form.zip(reasons::read(row)) else {
                return Err(unreadable(format!("the reason of step {seq} cannot be read")));
            };
            pattern.variant = form.variant;
            trace.patterns.push((seq, pattern));
        }
        Ok(())
    }

    fn rated(&self, scale: Scale, puzzle_id: i64) -> Result<Rated> {
        let select =
            format!("SELECT {RATING_COLUMNS} FROM rating_rows WHERE scale = ? AND puzzle_id = ?");
        let mut select = self.connection.prepare_cached(&select)?;
        let row = select.query_row((scale.name(), puzzle_id), |row| row.try_into()).optional()?;
        let (er, ep, ed, tier, effort, version): (_, _, _, String, _, String) =
            row.ok_or_else(|| unreadable("its row in ratings is missing"))?;
        let ratings = Ratings { er, ep, ed };
        if ratings.er.tier().name() != tier {
            return Err(unreadable(format!("the tier {tier:?} does not fit the rating {er}")));
        }
        Ok(Rated { ratings, effort, version: version.into() })
    }
}
