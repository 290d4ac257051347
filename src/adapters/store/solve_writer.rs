//! The batch writer. Every commit holds whole solves, with their steps, rollups and costs.

use rusqlite::OptionalExtension;

use super::bulk::Rows;
use super::costs::{self, CostTotals};
use super::kinds::KindIds;
use super::rule_ids::RuleIds;
use super::trace::Trace;
use super::transaction::Transaction;
use super::{Ending, Rated, Run, SolveRecord, Store, StoreError};
use crate::engine::rules::Rule;

/// Steps are flushed this many at a time, so that their buffer stays in the processor's cache.
const STEPS_AT_ONCE: usize = 2048;

pub(super) const SOLVE_COLUMNS: &str = "puzzle_id, outcome, allowed_micros, step_base, digest, \
    steps, path_steps, guesses, backtracks, guess_depth, hardest_rule, rating, micros, version, \
    path_rules, costs";
pub(super) const STEP_COLUMNS: &str = "kind_id, candidates";
pub(super) const USE_COLUMNS: &str = "rule_id, uses, path_uses, tenth_1, tenth_2, tenth_3, \
    tenth_4, tenth_5, tenth_6, tenth_7, tenth_8, tenth_9, tenth_10";

/// Adds solves to one run, or takes them away. Dropping it undoes what is not yet committed.
pub struct SolveWriter<'s> {
    transaction: Transaction<'s>,
    run_id: i64,
    ids: RuleIds,
    kinds: KindIds,
    /// No puzzle above this had a solve when writing began.
    last_solved: i64,
    last_step: i64,
    /// How far `counter` goes.
    counted_to: i64,
    solves: Rows,
    steps: Rows,
    uses: Rows,
    costs: CostTotals,
    packed: Vec<u8>,
}

impl<'s> SolveWriter<'s> {
    /// Starts writing to a run.
    pub fn new(store: &'s Store, run: &Run) -> Result<Self, StoreError> {
        let transaction = store.begin()?;
        let (last_solved, last_step, counted_to) = store.connection.query_row(
            "SELECT coalesce((SELECT max(puzzle_id) FROM solve_rows WHERE run_id = ?), 0),
               coalesce((SELECT max(id) FROM step_rows), 0), (SELECT max(n) FROM counter)",
            [run.id],
            |row| row.try_into(),
        )?;
        Ok(Self {
            transaction,
            run_id: run.id,
            ids: RuleIds::load(&store.connection)?,
            kinds: KindIds::load(&store.connection)?,
            last_solved,
            last_step,
            counted_to,
            solves: Rows::new("FAIL", "solve_rows", &format!("run_id, {SOLVE_COLUMNS}")),
            steps: Rows::new("FAIL", "step_rows", STEP_COLUMNS),
            uses: Rows::new("FAIL", "use_rows", &format!("run_id, puzzle_id, {USE_COLUMNS}")),
            costs: CostTotals::default(),
            packed: Vec::new(),
        })
    }

    /// Stores a solve, unless one that is worth as much is there, and says whether it did.
    /// A writer may be given each puzzle only once.
    pub fn add(&mut self, record: &SolveRecord) -> Result<bool, StoreError> {
        if record.puzzle_id <= self.last_solved {
            match self.stored_worth(record.puzzle_id)? {
                Some(worth) if worth >= (record.ending, record.trace.is_some()) => {
                    return Ok(false);
                }
                Some(_) => self.remove(record.puzzle_id)?,
                None => {}
            }
        }
        let step_base =
            record.trace.as_ref().map(|(trace, _)| self.add_steps(trace)).transpose()?;
        self.add_solve(record, step_base);
        self.add_uses(record);
        self.costs.add(&record.costs, &self.ids, 1);
        if let Some(rated) = &record.rated {
            self.add_rating(record.puzzle_id, rated)?;
        }
        if self.uses.len() >= STEPS_AT_ONCE {
            self.flush()?;
        }
        Ok(true)
    }

    /// Deletes a stored solve with all that belongs to it. The puzzle keeps its rating only if
    /// another run has rated it too.
    pub(super) fn remove(&mut self, puzzle_id: i64) -> Result<(), StoreError> {
        let connection = self.transaction.connection;
        let key = [self.run_id, puzzle_id];
        let (step_base, steps, costs): (Option<i64>, i64, Vec<u8>) = connection
            .prepare_cached(
                "SELECT step_base, steps, costs FROM solve_rows WHERE run_id = ? AND puzzle_id = ?",
            )?
            .query_row(key, |row| row.try_into())?;
        self.costs.add(&costs::unpack(&costs, &self.ids)?, &self.ids, -1);
        connection
            .prepare_cached("DELETE FROM step_rows WHERE id > ?1 AND id <= ?1 + ?2")?
            .execute((step_base, steps))?;
        for delete in [
            "DELETE FROM use_rows WHERE run_id = ? AND puzzle_id = ?",
            "DELETE FROM solve_rows WHERE run_id = ? AND puzzle_id = ?",
            "DELETE FROM rating_rows WHERE puzzle_id = ?2 AND NOT EXISTS (
               SELECT 1 FROM run_rows AS r JOIN solve_rows ON run_id = r.id
               WHERE r.id <> ?1 AND rated AND puzzle_id = ?2 AND steps > 0)",
        ] {
            connection.prepare_cached(delete)?.execute(key)?;
        }
        Ok(())
    }

    /// Commits if enough time has passed.
    pub fn save_if_due(&mut self) -> Result<(), StoreError> {
        if self.transaction.is_due() {
            self.flush()?;
            self.transaction.save()?;
        }
        Ok(())
    }

    /// Commits and ends.
    pub fn commit(mut self) -> Result<(), StoreError> {
        self.flush()?;
        self.transaction.commit()
    }

    /// How the stored solve ended, and whether it has its steps.
    fn stored_worth(&self, puzzle_id: i64) -> rusqlite::Result<Option<(Ending, bool)>> {
        let mut select = self.transaction.connection.prepare_cached(
            "SELECT outcome, allowed_micros, step_base IS NOT NULL FROM solve_rows
             WHERE run_id = ? AND puzzle_id = ?",
        )?;
        let worth = select.query_row([self.run_id, puzzle_id], |row| {
            Ok((Ending::from_columns(&row.get::<_, String>(0)?, row.get(1)?), row.get(2)?))
        });
        worth.optional()
    }

    /// Gives the solve's `step_base`. SQLite numbers new rows on from the highest.
    fn add_steps(&mut self, trace: &Trace) -> rusqlite::Result<i64> {
        let connection = self.transaction.connection;
        for (step, candidates) in trace.iter() {
            self.steps.integer(self.kinds.id(step, connection)?).text(candidates);
        }
        if self.steps.len() >= STEPS_AT_ONCE {
            self.steps.flush(connection)?;
        }
        let steps = trace.steps.len() as i64;
        while self.counted_to < steps {
            self.counted_to += 1;
            connection
                .prepare_cached("INSERT INTO counter VALUES (?)")?
                .execute([self.counted_to])?;
        }
        self.last_step += steps;
        Ok(self.last_step - steps)
    }

    fn add_solve(&mut self, record: &SolveRecord, step_base: Option<i64>) {
        let allowed_micros = match record.ending {
            Ending::Timeout { allowed_micros } => Some(allowed_micros),
            Ending::Error | Ending::Finished => None,
        };
        let tally = &record.tally;
        costs::pack(&record.costs, &self.ids, &mut self.packed);
        (self.solves.integer(self.run_id))
            .integer(record.puzzle_id)
            .text(record.outcome())
            .or_null(allowed_micros, Rows::integer)
            .or_null(step_base, Rows::integer)
            .or_null(record.trace.as_ref().map(|&(_, digest)| digest), Rows::integer)
            .integer(tally.steps)
            .integer(tally.path_steps)
            .integer(tally.guesses)
            .integer(tally.backtracks)
            .integer(tally.guess_depth)
            .or_null(record.hardest_rule.map(Rule::key), Rows::text)
            .or_null(record.rating.map(f64::from), Rows::real)
            .integer(record.micros)
            .text(&record.version)
            .text(&tally.path_rules())
            .blob(&self.packed);
    }

    fn add_uses(&mut self, record: &SolveRecord) {
        let mut uses: Vec<_> = record.tally.uses.iter().collect();
        uses.sort_unstable_by_key(|used| self.ids.id(used.rule));
        for used in uses {
            self.uses.integer(self.run_id).integer(record.puzzle_id);
            self.uses.integer(self.ids.id(used.rule)).integer(used.uses).integer(used.path_uses);
            for count in used.by_tenth {
                self.uses.integer(count);
            }
        }
    }

    fn add_rating(&self, puzzle_id: i64, rated: &Rated) -> rusqlite::Result<()> {
        let mut insert = self.transaction.connection.prepare_cached(
            "INSERT OR REPLACE INTO rating_rows (puzzle_id, er, ep, ed, tier, effort, version)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
        )?;
        let Rated { ratings, effort, version } = rated;
        let [er, ep, ed] = [ratings.er, ratings.ep, ratings.ed].map(f64::from);
        let tier = ratings.er.tier().name();
        insert.execute((puzzle_id, er, ep, ed, tier, effort, version.as_ref())).map(drop)
    }

    fn flush(&mut self) -> rusqlite::Result<()> {
        let connection = self.transaction.connection;
        for rows in [&mut self.steps, &mut self.solves, &mut self.uses] {
            rows.flush(connection)?;
        }
        let mut add = connection.prepare_cached(
            "INSERT INTO cost_rows (run_id, rule_id, tries, hits, nanos) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT DO UPDATE SET tries = tries + ?3, hits = hits + ?4, nanos = nanos + ?5",
        )?;
        for (rule_id, [tries, hits, nanos]) in std::mem::take(&mut self.costs).0 {
            add.execute([self.run_id, rule_id, tries, hits, nanos])?;
        }
        connection.prepare_cached("DELETE FROM cost_rows WHERE tries = 0")?.execute([]).map(drop)
    }
}
