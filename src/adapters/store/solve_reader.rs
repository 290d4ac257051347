//! Stored solves back into records.

use std::ops::RangeInclusive;

use rusqlite::{Connection, Row, Statement};

use super::error::unreadable;
use super::pack::PackedSteps;
use super::rule_ids::RuleIds;
use super::solve_rows::{STEP_COLUMNS, USE_COLUMNS};
use super::tally::{Tally, Use};
use super::trace::Trace;
use super::{Ending, Rated, Run, SolveRecord, costs, reasons};
use crate::engine::board::Puzzle;
use crate::engine::rating::Ratings;
use crate::engine::rules::Pattern;
use crate::error::{Error, Result};

const SOLVES: &str =
    "SELECT s.puzzle_id, outcome, allowed_micros, step_base, digest, steps, path_steps,
      guesses, backtracks, guess_depth, hardest_rule, rating, micros, s.version, path_rules, costs,
      bottleneck, grid, solution, er, ep, ed, tier, effort, g.version
    FROM solve_rows AS s LEFT JOIN puzzle_rows ON id = s.puzzle_id
    LEFT JOIN rating_rows AS g ON scale = ? AND g.puzzle_id = s.puzzle_id
    WHERE run_id = ? AND s.puzzle_id BETWEEN ? AND ? ORDER BY s.puzzle_id";

/// Reads the solves of one run. A writer may add kinds of steps, so read within one transaction.
pub struct SolveReader<'a> {
    connection: &'a Connection,
    run: &'a Run,
    ids: RuleIds,
    steps: PackedSteps<'a>,
    uses: Statement<'a>,
    patterns: Statement<'a>,
}

impl<'a> SolveReader<'a> {
    /// A reader for one of this database's runs.
    pub fn new(connection: &'a Connection, run: &'a Run) -> rusqlite::Result<Self> {
        let uses = format!("SELECT {USE_COLUMNS} FROM use_rows WHERE run_id = ? AND puzzle_id = ?");
        let patterns = format!(
            "SELECT {}, step_id - ?1, rule_id FROM reason_rows
             WHERE step_id > ?1 AND step_id <= ?1 + ?2",
            reasons::COLUMNS
        );
        Ok(Self {
            connection,
            run,
            ids: RuleIds::load(connection)?,
            steps: PackedSteps::new(connection, STEP_COLUMNS)?,
            uses: connection.prepare(&uses)?,
            patterns: connection.prepare(&patterns)?,
        })
    }

    /// Visits the solves of some puzzles in order, each with its puzzle or with why it cannot be read.
    pub fn each(
        &mut self,
        puzzles: RangeInclusive<i64>,
        mut visit: impl FnMut(i64, Result<(Puzzle, SolveRecord)>) -> Result<()>,
    ) -> Result<()> {
        let mut select = self.connection.prepare_cached(SOLVES)?;
        let scale = self.run.scale.map(|scale| scale.name());
        let mut rows = select.query((scale, self.run.id, puzzles.start(), puzzles.end()))?;
        while let Some(row) = rows.next()? {
            match puzzle(row).and_then(|puzzle| Ok((puzzle, self.record(row)?))) {
                Err(stop @ Error::Interrupted(_)) => return Err(stop),
                solve => visit(row.get(0)?, solve)?,
            }
        }
        Ok(())
    }

    fn record(&mut self, row: &Row) -> Result<SolveRecord> {
        let (puzzle_id, outcome) = (row.get(0)?, text(row, 1)?);
        let ending = Ending::from_columns(outcome, row.get(2)?);
        let step_base = row.get(3)?;
        let tally = Tally {
            steps: row.get(5)?,
            path_steps: row.get(6)?,
            guesses: row.get(7)?,
            backtracks: row.get(8)?,
            guess_depth: row.get(9)?,
            uses: self.uses(puzzle_id, step_base)?,
        };
        let trace = match step_base {
            Some(step_base) => Some((self.trace(step_base, tally.steps)?, row.get(4)?)),
            None => None,
        };
        let is_rated = self.run.scale.is_some() && ending == Ending::Finished;
        let record = SolveRecord {
            puzzle_id,
            ending,
            rating: row.get(11)?,
            rated: is_rated.then(|| rated(row)).transpose()?,
            hardest_rule: row.get(10)?,
            bottleneck: row.get(16)?,
            micros: row.get(12)?,
            version: row.get::<_, String>(13)?.into(),
            path_rules: row.get(14)?,
            tally,
            costs: costs::unpack(row.get_ref(15)?.as_bytes().unwrap_or_default(), &self.ids)?,
            trace,
        };
        if record.outcome() != outcome {
            return Err(unreadable(format!("the outcome {outcome:?} does not fit the solve")));
        }
        if record.tally.path_rules() != record.path_rules {
            return Err(unreadable("solve_paths and rule_uses name different rules"));
        }
        Ok(record)
    }

    fn uses(&mut self, puzzle_id: i64, step_base: Option<i64>) -> Result<Vec<Use>> {
        let uses = self.uses.query_and_then([self.run.id, puzzle_id], |row| {
            if row.get::<_, Option<i64>>(7)? != step_base {
                return Err(unreadable("rule_uses and solves lead to different steps"));
            }
            let by_tenth = Use::unpack_tenths([row.get(3)?, row.get(4)?]);
            let (rule, span) = (self.ids.rule(row.get(0)?)?, [row.get(5)?, row.get(6)?]);
            Ok(Use { rule, uses: row.get(1)?, path_uses: row.get(2)?, by_tenth, span })
        })?;
        let mut uses = uses.collect::<Result<Vec<_>>>()?;
        uses.sort_unstable_by_key(|used| used.rule.key());
        Ok(uses)
    }

    fn trace(&mut self, step_base: i64, count: u32) -> Result<Trace> {
        let room = count.min(1 << 10) as usize;
        let (mut steps, mut lengths) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let mut candidates = Vec::with_capacity(4 * room);
        let read = self.steps.each(step_base, count, |kind, own| {
            lengths.push(own.len().try_into().ok()?);
            steps.push(kind);
            candidates.extend_from_slice(own);
            Some(())
        })?;
        let candidates =
            read.and(String::from_utf8(candidates).ok()).filter(|text| text.is_ascii());
        let candidates = candidates.ok_or_else(|| unreadable("one of its steps cannot be read"))?;
        if steps.len() != count as usize {
            return Err(unreadable(format!("{} steps are stored instead of {count}", steps.len())));
        }
        let mut trace = Trace { steps, lengths, candidates, patterns: Vec::new() };
        let mut rows = self.patterns.query((step_base, count))?;
        while let Some(row) = rows.next()? {
            let (seq, rule_id): (u32, i64) = (row.get(4)?, row.get(5)?);
            let kind = trace.steps[seq as usize - 1];
            let Some(pattern) = reasons::read(row).filter(|_| self.ids.id(kind.rule) == rule_id)
            else {
                return Err(unreadable(format!("the reason of step {seq} cannot be read")));
            };
            trace.patterns.push((seq, Pattern { variant: kind.form.variant, ..pattern }));
        }
        Ok(trace)
    }
}

fn text<'r>(row: &'r Row, column: usize) -> rusqlite::Result<&'r str> {
    Ok(row.get_ref(column)?.as_str()?)
}

fn puzzle(row: &Row) -> Result<Puzzle> {
    match (row.get(17)?, row.get(18)?) {
        (Some(grid), Some(solution)) => Ok(Puzzle { grid, solution }),
        _ => Err(unreadable("the puzzle is missing")),
    }
}

fn rated(row: &Row) -> Result<Rated> {
    let er =
        row.get::<_, Option<_>>(19)?.ok_or_else(|| unreadable("its row in ratings is missing"))?;
    let (ratings, tier) = (Ratings { er, ep: row.get(20)?, ed: row.get(21)? }, text(row, 22)?);
    if ratings.er.tier().name() != tier {
        return Err(unreadable(format!("the tier {tier:?} does not fit the rating {er}")));
    }
    Ok(Rated { ratings, effort: row.get(23)?, version: row.get::<_, String>(24)?.into() })
}
