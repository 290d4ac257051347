//! The batch writer. Every commit holds whole solves, with their steps, reasons, rollups and costs.

use rusqlite::OptionalExtension;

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

const LAST_STEP: &str = "SELECT coalesce(max(id), 0) FROM step_rows";

pub(super) const SOLVE_COLUMNS: &str = "puzzle_id, outcome, allowed_micros, step_base, digest, \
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
    /// How far `counter` goes.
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
        let ends = format!(
            "SELECT coalesce((SELECT max(puzzle_id) FROM solve_rows WHERE run_id = ?), 0),
               ({LAST_STEP}), (SELECT max(n) FROM counter)"
        );
        let (last_solved, last_step, counted_to) =
            store.connection.query_row(&ends, [run.id], |row| row.try_into())?;
        let of_run = |table, columns: &str| {
            Rows::new("FAIL", table, columns).with_constant("run_id", &run.id.to_string())
        };
        let scale = run.scale.map_or("NULL".into(), |scale| format!("'{scale}'"));
        Ok(Self {
            transaction,
            run: run.clone(),
            kinds: KindIds::load(&store.connection)?,
            last_solved,
            last_step,
            counted_to,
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

    /// Stores a solve that was just made. As [`SolveWriter::add`], but if it is finished it also takes
    /// the place of one that waits to be redone.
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
        self.add(record).map(drop)
    }

    /// Stores a solve, unless one that is worth as much is there, and says whether it did.
    pub fn add(&mut self, record: &SolveRecord) -> Result<bool> {
        if record.puzzle_id <= self.last_solved {
            match self.stored_worth(record.puzzle_id)? {
                Some(worth) if worth >= record.worth() => return Ok(false),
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
        Ok(true)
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
        self.last_step = connection.prepare_cached(LAST_STEP)?.query_row([], |row| row.get(0))?;
        Ok(())
    }

    fn stored_worth(&self, puzzle_id: i64) -> rusqlite::Result<Option<Worth>> {
        let mut select = self.transaction.connection.prepare_cached(
            "SELECT outcome, allowed_micros, step_base IS NOT NULL FROM solve_rows
             WHERE run_id = ? AND puzzle_id = ?",
        )?;
        let worth = select.query_row([self.run.id, puzzle_id], |row| {
            let ending = Ending::from_columns(&row.get::<_, String>(0)?, row.get(1)?);
            Ok(Worth { ending, has_steps: row.get(2)? })
        });
        worth.optional()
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
        while self.counted_to < steps {
            self.counted_to += 1;
            connection
                .prepare_cached("INSERT INTO counter VALUES (?)")?
                .execute([self.counted_to])?;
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
            .text(&tally.path_rules())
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
        self.costs.add(&record.costs, &self.kinds.rules, 1);
    }

    fn flush(&mut self) -> rusqlite::Result<()> {
        let Self { solves, steps, reasons, uses, ratings, .. } = self;
        for rows in [steps, reasons, solves, uses, ratings] {
            rows.flush(self.transaction.connection)?;
        }
        self.costs.flush(self.transaction.connection, self.run.id)
    }
}
