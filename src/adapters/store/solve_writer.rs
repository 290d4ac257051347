//! The batch writer. Every commit holds whole solves, with their steps, reasons, rollups and costs.

use rusqlite::{Connection, OptionalExtension};

use super::bulk::Rows;
use super::costs::{self, CostTotals};
use super::kinds::KindIds;
use super::record::Worth;
use super::removal::{forget_needs, remove_solve};
use super::trace::Trace;
use super::transaction::Transaction;
use super::{Ending, Rated, Run, SolveRecord, Store, reasons};
use crate::engine::rules::Rule;
use crate::error::Result;

/// Steps are flushed this many at a time, so that their buffer stays in the processor's cache.
const STEPS_AT_ONCE: usize = 2048;

const SOLVE_COLUMNS: &str = "puzzle_id, outcome, allowed_micros, step_base, digest, \
    steps, path_steps, guesses, backtracks, guess_depth, hardest_rule, rating, micros, version, \
    path_rules, costs, bottleneck";
pub(super) const STEP_COLUMNS: &str = "kind_id, candidates";
pub(super) const USE_COLUMNS: &str =
    "rule_id, uses, path_uses, early_tenths, late_tenths, first_seq, last_seq";
pub(super) const RATING_COLUMNS: &str = "er, ep, ed, tier, effort, version";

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
    solves: Rows,
    steps: Rows,
    reasons: Rows,
    uses: Rows,
    ratings: Rows,
    costs: CostTotals,
    packed: Vec<u8>,
}

impl<'s> SolveWriter<'s> {
    /// Starts writing to a run.
    pub fn new(store: &'s Store, run: &Run) -> Result<Self> {
        let transaction = store.begin()?;
        let of_run = |table, columns: &str| {
            Rows::new("FAIL", table, columns).with_constant("run_id", &run.id.to_string())
        };
        let scale = run.scale.map_or("NULL".into(), |scale| format!("'{scale}'"));
        Ok(Self {
            transaction,
            run: run.clone(),
            kinds: KindIds::load(&store.connection)?,
            last_solved: last_solved(&store.connection, run)?,
            last_step: last_step(&store.connection)?,
            counted_to: 0,
            solves: of_run("solve_rows", SOLVE_COLUMNS),
            steps: Rows::new("FAIL", "step_rows", STEP_COLUMNS),
            reasons: Rows::new("FAIL", "reason_rows", reasons::ALL_COLUMNS),
            uses: of_run("use_rows", &format!("puzzle_id, {USE_COLUMNS}")),
            ratings: Rows::new("REPLACE", "rating_rows", &format!("puzzle_id, {RATING_COLUMNS}"))
                .with_constant("scale", &scale),
            costs: CostTotals::default(),
            packed: Vec::new(),
        })
    }

    /// Stores a solve, unless one that is worth as much is there. If it is finished, it also takes the
    /// place of one that waits to be redone.
    pub fn renew(&mut self, record: &SolveRecord) -> Result<()> {
        let (connection, key) = (self.transaction.connection, [self.run.id, record.puzzle_id]);
        let unmark = "DELETE FROM stale_rows WHERE run_id = ? AND puzzle_id = ?";
        if record.puzzle_id <= self.last_solved
            && connection.prepare_cached(unmark)?.execute(key)? > 0
            && record.ending == Ending::Finished
        {
            forget_needs(connection, key)?;
            self.remove(record.puzzle_id)?;
        }
        if record.puzzle_id <= self.last_solved {
            match stored_worth(connection, &self.run, record.puzzle_id)? {
                Some(worth) if worth >= record.worth() => return Ok(()),
                Some(_) => self.remove(record.puzzle_id)?,
                None => {}
            }
        }
        let step_base = match &record.trace {
            Some((trace, _)) => Some(self.add_steps(trace)?),
            None => None,
        };
        self.add_solve(record, step_base);
        self.add_rollups(record);
        if self.uses.len() >= STEPS_AT_ONCE {
            self.flush()?;
        }
        Ok(())
    }

    /// Commits if enough time has passed.
    pub fn save_if_due(&mut self) -> Result<()> {
        if self.transaction.is_due() {
            self.flush()?;
            self.transaction.save()?;
        }
        Ok(())
    }

    /// Commits and ends.
    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        self.transaction.commit()
    }

    /// SQLite numbers new steps on from the highest, which may be one of those that go.
    fn remove(&mut self, puzzle_id: i64) -> Result<()> {
        let connection = self.transaction.connection;
        self.steps.flush(connection)?;
        remove_solve(connection, &self.run, puzzle_id, &self.kinds.rules, &mut self.costs)?;
        self.last_step = last_step(connection)?;
        Ok(())
    }

    /// Gives the solve's `step_base`.
    fn add_steps(&mut self, trace: &Trace) -> rusqlite::Result<i64> {
        let (connection, step_base) = (self.transaction.connection, self.last_step);
        for (step, candidates) in trace.iter() {
            self.steps.integer(self.kinds.id(step, connection)?).digits(candidates);
        }
        reasons::write_all(trace, step_base, &self.kinds.rules, &mut self.reasons);
        if self.steps.len() >= STEPS_AT_ONCE {
            self.steps.flush(connection)?;
            self.reasons.flush(connection)?;
        }
        let steps = trace.steps.len() as i64;
        if self.counted_to < steps {
            count_to(connection, steps)?;
            self.counted_to = steps;
        }
        self.last_step += steps;
        Ok(step_base)
    }

    fn add_solve(&mut self, record: &SolveRecord, step_base: Option<i64>) {
        let allowed_micros = match record.ending {
            Ending::Timeout { allowed_micros } => Some(allowed_micros),
            Ending::Error | Ending::Finished => None,
        };
        let tally = &record.tally;
        costs::pack(&record.costs, &self.kinds.rules, &mut self.packed);
        (self.solves.integer(record.puzzle_id))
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
            .text(&record.path_rules)
            .blob(&self.packed)
            .or_null(record.bottleneck, Rows::integer);
    }

    fn add_rollups(&mut self, record: &SolveRecord) {
        let mut uses: Vec<_> = record.tally.uses.iter().collect();
        uses.sort_unstable_by_key(|used| self.kinds.rules.id(used.rule));
        for used in uses {
            self.uses.integer(record.puzzle_id).integer(self.kinds.rules.id(used.rule));
            let ([early, late], [first, last]) = (used.packed_tenths(), used.span);
            self.uses.integer(used.uses).integer(used.path_uses).integer(early).integer(late);
            self.uses.integer(first).integer(last);
        }
        if let Some(Rated { ratings, effort, version }) = &record.rated {
            self.ratings.integer(record.puzzle_id);
            for rating in [ratings.er, ratings.ep, ratings.ed] {
                self.ratings.real(rating.into());
            }
            self.ratings.text(ratings.er.tier().name()).real(*effort).text(version);
        }
        self.costs.add(&record.costs, 1);
    }

    fn flush(&mut self) -> rusqlite::Result<()> {
        let Self { solves, steps, reasons, uses, ratings, .. } = self;
        for rows in [steps, reasons, solves, uses, ratings] {
            rows.flush(self.transaction.connection)?;
        }
        self.costs.flush(self.transaction.connection, self.run.id, &self.kinds.rules)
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
