//! Merging the solves of a run. Their rows go from file to file inside SQLite, with only their ids changed.

use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, Row};

use super::Merger;
use crate::adapters::store::bulk::Rows;
use crate::adapters::store::costs::{self, CostTotals};
use crate::adapters::store::error::unreadable;
use crate::adapters::store::kinds::{KindIds, load_kinds_of};
use crate::adapters::store::record::Worth;
use crate::adapters::store::removal::remove_solve;
use crate::adapters::store::rule_ids::RuleIds;
use crate::adapters::store::solve_writer::{
    RATING_COLUMNS, count_to, last_solved, last_step, stored_worth,
};
use crate::adapters::store::{Run, reasons};
use crate::error::Result;

/// One transaction takes this many solves, or fewer once they have this many steps.
const SOLVES_AT_ONCE: u32 = 4096;
const STEPS_AT_ONCE: i64 = 1 << 19;

/// The solves that are being copied. Their step `id` becomes our `id + shift`.
const BATCH: &str = "CREATE TEMP TABLE IF NOT EXISTS batch (
    their_id INTEGER PRIMARY KEY, our_id, first_step, last_step, shift, our_costs)";

/// The columns that are the same in every database.
const SOLVE: &str = "outcome, allowed_micros, digest, steps, path_steps, guesses, backtracks, \
    guess_depth, hardest_rule, bottleneck, rating, micros, version, path_rules";
const USE: &str = "uses, path_uses, early_tenths, late_tenths, first_seq, last_seq";

/// One of their solves.
struct Offer {
    their_id: i64,
    our_id: i64,
    worth: Worth,
    step_base: Option<i64>,
    /// How many steps are stored.
    steps: i64,
    costs: Vec<u8>,
}

impl Offer {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (worth, step_base): (_, Option<i64>) = (Worth::read(row)?, row.get(2)?);
        let steps = if step_base.is_some() { row.get(3)? } else { 0 };
        let (their_id, our_id) = (row.get(4)?, row.get(5)?);
        Ok(Self { their_id, our_id, worth, step_base, steps, costs: row.get(6)? })
    }
}

impl Merger<'_> {
    /// Copies the solves that we lack, or have in a poorer form, and counts them.
    pub(super) fn copy_solves(&self, theirs: &Run, ours: &Run) -> Result<u64> {
        let connection = &self.ours.connection;
        connection.execute_batch(BATCH)?;
        let their_rules = RuleIds::load(&self.theirs.connection)?;
        let last_solved = last_solved(connection, ours)?;
        let (mut after, mut added) = (0, 0);
        loop {
            self.ours.context.check()?;
            let transaction = self.ours.begin()?;
            let offers = offers(connection, theirs, after)?;
            let Some(last) = offers.last() else { return Ok(added) };
            let (mut kinds, mut costs) = (KindIds::load(connection)?, CostTotals::default());
            let mut taken = Vec::with_capacity(offers.len());
            for offer in &offers {
                if offer.our_id <= last_solved {
                    if stored_worth(connection, ours, offer.our_id)? >= Some(offer.worth) {
                        continue;
                    }
                    remove_solve(connection, ours, offer.our_id, &kinds.rules, &mut costs)?;
                }
                taken.push(offer);
            }
            fill_batch(connection, &taken, [&their_rules, &kinds.rules], &mut costs)?;
            let steps = copy_steps(connection, &mut kinds)?;
            if steps != taken.iter().map(|offer| offer.steps).sum::<i64>() {
                let (path, name) = (self.theirs.path().display(), &theirs.name);
                return Err(unreadable(format!(
                    "{path}: some steps of the run {name:?} are missing"
                )));
            }
            copy_rollups(connection, theirs, ours)?;
            costs.flush(connection, ours.id, &kinds.rules)?;
            transaction.commit()?;
            (after, added) = (last.their_id, added + taken.len() as u64);
            self.stage.advance(offers.len() as u64);
        }
    }
}

/// The next of their solves, in order of puzzle.
fn offers(connection: &Connection, run: &Run, after: i64) -> Result<Vec<Offer>> {
    let mut select = connection.prepare(&format!(
        "SELECT {}, steps, their_id, our_id, costs
         FROM theirs.solve_rows CROSS JOIN puzzle_ids ON their_id = puzzle_id
         WHERE run_id = (SELECT id FROM theirs.run_rows WHERE (id, name, rules) = (?, ?, ?))
           AND puzzle_id > ?
         ORDER BY puzzle_id LIMIT {SOLVES_AT_ONCE}",
        Worth::COLUMNS
    ))?;
    let (mut offers, mut steps) = (Vec::new(), 0);
    let mut rows = select.query((run.id, &run.name, &run.rules, after))?;
    while steps < STEPS_AT_ONCE
        && let Some(row) = rows.next()?
    {
        let offer = Offer::read(row)?;
        steps += offer.steps;
        offers.push(offer);
    }
    Ok(offers)
}

/// Gives each solve its place among our steps, and adds up their costs.
fn fill_batch(
    connection: &Connection,
    taken: &[&Offer],
    [their_rules, our_rules]: [&RuleIds; 2],
    totals: &mut CostTotals,
) -> Result<()> {
    connection.execute("DELETE FROM batch", [])?;
    let columns = "their_id, our_id, first_step, last_step, shift, our_costs";
    let (mut batch, mut packed) = (Rows::new("FAIL", "batch", columns), Vec::new());
    let mut our_base = last_step(connection)?;
    for offer in taken {
        let costs = costs::unpack(&offer.costs, their_rules)?;
        totals.add(&costs, 1);
        costs::pack(&costs, our_rules, &mut packed);
        let base = offer.step_base.unwrap_or(0);
        (batch.integer(offer.their_id).integer(offer.our_id))
            .integer(base + 1)
            .integer(base + offer.steps)
            .integer(our_base - base)
            .blob(&packed);
        our_base += offer.steps;
    }
    count_to(connection, taken.iter().map(|offer| offer.steps).max().unwrap_or(0))?;
    Ok(batch.flush(connection)?)
}

/// Copies the batch's steps with their reasons, and counts the steps.
fn copy_steps(connection: &Connection, kinds: &mut KindIds) -> Result<i64> {
    let mut theirs: Vec<_> = load_kinds_of(connection, "theirs")?.into_iter().collect();
    theirs.sort_unstable_by_key(|&(id, _)| id);
    let ids = theirs.into_iter().map(|(id, kind)| Ok((id, kinds.id(kind, connection)?)));
    let ids = ids.collect::<Result<Vec<_>>>()?;
    let kind = if ids.iter().all(|(theirs, ours)| theirs == ours) {
        "kind_id"
    } else {
        translate(connection, "our_kind", &ids)?;
        "our_kind(kind_id)"
    };
    // SQLite appends fastest if it numbers the rows itself. With none missing, that gives `id + shift`.
    let steps = format!(
        "INSERT OR FAIL INTO step_rows (kind_id, candidates) SELECT {kind}, candidates
         FROM batch CROSS JOIN theirs.step_rows ON id BETWEEN first_step AND last_step"
    );
    let steps = connection.execute(&steps, [])?;
    let reasons = format!(
        "INSERT OR FAIL INTO reason_rows ({}) SELECT step_id + shift, our_rule(rule_id), {}
         FROM batch CROSS JOIN theirs.reason_rows ON step_id BETWEEN first_step AND last_step",
        reasons::ALL_COLUMNS,
        reasons::COLUMNS
    );
    connection.execute(&reasons, [])?;
    Ok(steps as i64)
}

fn copy_rollups(connection: &Connection, theirs: &Run, ours: &Run) -> Result<()> {
    let from = |table| format!("FROM batch CROSS JOIN theirs.{table} ON puzzle_id = their_id");
    let solves = format!(
        "INSERT OR FAIL INTO solve_rows (run_id, puzzle_id, step_base, costs, {SOLVE})
         SELECT ?1, our_id, step_base + shift, our_costs, {SOLVE} {} WHERE run_id = ?2",
        from("solve_rows")
    );
    connection.execute(&solves, [ours.id, theirs.id])?;
    let uses = format!(
        "INSERT OR FAIL INTO use_rows (run_id, puzzle_id, rule_id, {USE})
         SELECT ?1, our_id, our_rule(rule_id), {USE} {} WHERE run_id = ?2",
        from("use_rows")
    );
    connection.execute(&uses, [ours.id, theirs.id])?;
    let Some(scale) = ours.scale else { return Ok(()) };
    // They may have the rating from another run, where this one timed out.
    let ratings = format!(
        "INSERT OR REPLACE INTO rating_rows (scale, puzzle_id, {RATING_COLUMNS})
         SELECT scale, our_id, {RATING_COLUMNS} {} WHERE scale = ?
           AND (SELECT steps FROM theirs.solve_rows WHERE run_id = ? AND puzzle_id = their_id) > 0",
        from("rating_rows")
    );
    connection.execute(&ratings, (scale.name(), theirs.id))?;
    Ok(())
}

/// Defines the SQL function `name`, which gives our id for one of theirs. Such ids count up from 1.
pub fn translate(connection: &Connection, name: &str, ids: &[(i64, i64)]) -> Result<()> {
    let highest = ids.iter().map(|&(theirs, _)| theirs).max().unwrap_or(0);
    let mut table = vec![None; highest.clamp(0, 1 << 20) as usize + 1];
    for &(theirs, ours) in ids {
        table.get_mut(theirs as usize).into_iter().for_each(|slot| *slot = Some(ours));
    }
    let ours = move |theirs: i64| *table.get(theirs as usize)?;
    Ok(connection.create_scalar_function(name, 1, FunctionFlags::SQLITE_UTF8, move |call| {
        Ok(call.get_raw(0).as_i64().ok().and_then(&ours))
    })?)
}
