//! Merging the solves of a run. Their rows go from file to file inside SQLite, with only their ids changed.

use std::ops::Range;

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
use crate::adapters::store::solve_rows::RATING_COLUMNS;
use crate::adapters::store::solve_writer::{count_to, last_solved, last_step, stored_worth};
use crate::adapters::store::{Run, reasons};
use crate::engine::costs::Cost;
use crate::engine::rules::Rule;
use crate::error::Result;

/// One transaction takes this many solves, or fewer once they have this many steps.
const SOLVES_AT_ONCE: u32 = 4096;
const STEPS_AT_ONCE: i64 = 1 << 19;

/// The solves that are being copied, as [`Stretch`]es.
const BATCH: &str = "CREATE TEMP TABLE IF NOT EXISTS batch (
    first_id INTEGER PRIMARY KEY, last_id, id_shift, first_step, last_step, shift)";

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
    costs: Vec<(Rule, Cost)>,
}

/// Solves whose puzzles and steps follow one another in both databases, so that each table needs one
/// search for them all. Their puzzle `id` is our `id + id_shift`, and their step `id` our `id + shift`.
struct Stretch {
    ids: Range<i64>,
    id_shift: i64,
    steps: Range<i64>,
    shift: i64,
}

impl Offer {
    fn read(row: &Row, rules: &RuleIds) -> Result<Self> {
        let (worth, step_base): (_, Option<i64>) = (Worth::read(row)?, row.get(2)?);
        let steps = if step_base.is_some() { row.get(3)? } else { 0 };
        let (their_id, our_id) = (row.get(4)?, row.get(5)?);
        let costs = costs::unpack(row.get_ref(6)?.as_bytes().unwrap_or_default(), rules)?;
        Ok(Self { their_id, our_id, worth, step_base, steps, costs })
    }
}

impl Merger<'_> {
    /// Copies the solves that we lack, or have in a poorer form, and counts them.
    pub(super) fn copy_solves(&self, theirs: &Run, ours: &Run) -> Result<u64> {
        let connection = &self.ours.connection;
        connection.execute_batch(BATCH)?;
        let (their_rules, mut kinds) =
            (RuleIds::load(&self.theirs.connection)?, KindIds::load(connection)?);
        let our_costs = translate_costs(connection, &their_rules, &kinds.rules)?;
        let last_solved = last_solved(connection, ours)?;
        let (mut after, mut added) = (0, 0);
        loop {
            self.ours.context.check()?;
            let transaction = self.ours.begin()?;
            let offers = offers(connection, theirs, after, &their_rules)?;
            let Some(last) = offers.last() else { return Ok(added) };
            let mut costs = CostTotals::default();
            let mut taken = Vec::with_capacity(offers.len());
            for offer in &offers {
                if offer.our_id <= last_solved {
                    if stored_worth(connection, ours, offer.our_id)? >= Some(offer.worth) {
                        continue;
                    }
                    remove_solve(connection, ours, offer.our_id, &kinds.rules, &mut costs)?;
                }
                costs.add(&offer.costs, 1);
                taken.push(offer);
            }
            fill_batch(connection, &taken)?;
            let steps = self.copy_steps(&mut kinds)?;
            if steps != taken.iter().map(|offer| offer.steps).sum::<i64>() {
                let (path, name) = (self.theirs.path().display(), &theirs.name);
                return Err(unreadable(format!(
                    "{path}: some steps of the run {name:?} are missing"
                )));
            }
            self.copy_rollups(theirs, ours, our_costs)?;
            costs.flush(connection, ours.id, &kinds.rules)?;
            transaction.commit()?;
            (after, added) = (last.their_id, added + taken.len() as u64);
            self.stage.advance(offers.len() as u64);
        }
    }

    /// Copies the batch's steps with their reasons, and counts the steps.
    fn copy_steps(&self, kinds: &mut KindIds) -> Result<i64> {
        let (connection, our_rule) = (&self.ours.connection, self.our_rule);
        let mut theirs: Vec<_> = load_kinds_of(connection, "theirs")?.into_iter().collect();
        theirs.sort_unstable_by_key(|&(id, _)| id);
        let ids: Vec<_> = theirs.into_iter().map(|(id, kind)| (id, Some(kinds.id(kind)))).collect();
        kinds.save(connection)?;
        let our_kind = translate(connection, "our_kind", &ids)?;
        // SQLite appends fastest if it numbers the rows itself. With none missing, that gives `id + shift`.
        let steps = format!(
            "INSERT OR FAIL INTO step_rows (kind_id, candidates) SELECT {our_kind}(kind_id), candidates
             FROM batch CROSS JOIN theirs.step_rows ON id BETWEEN first_step AND last_step"
        );
        let steps = connection.execute(&steps, [])?;
        let reasons = format!(
            "INSERT OR FAIL INTO reason_rows ({}) SELECT step_id + shift, {our_rule}(rule_id), {}
             FROM batch CROSS JOIN theirs.reason_rows ON step_id BETWEEN first_step AND last_step",
            reasons::ALL_COLUMNS,
            reasons::COLUMNS
        );
        connection.execute(&reasons, [])?;
        Ok(steps as i64)
    }

    fn copy_rollups(&self, theirs: &Run, ours: &Run, our_costs: &str) -> Result<()> {
        let (connection, our_rule) = (&self.ours.connection, self.our_rule);
        let from = |table| {
            format!(
                "FROM batch CROSS JOIN theirs.{table} ON puzzle_id BETWEEN first_id AND last_id"
            )
        };
        for (table, changed, translation, same) in
            [("solve_rows", "costs", our_costs, SOLVE), ("use_rows", "rule_id", our_rule, USE)]
        {
            let insert = format!(
                "INSERT OR FAIL INTO {table} (run_id, puzzle_id, step_base, {changed}, {same})
                 SELECT ?, puzzle_id + id_shift, step_base + shift, {translation}({changed}), {same}
                 {} WHERE run_id = ?",
                from(table)
            );
            connection.execute(&insert, [ours.id, theirs.id])?;
        }
        let Some(scale) = ours.scale else { return Ok(()) };
        // They may have the rating from another run, where this one timed out.
        let ratings = format!(
            "INSERT OR REPLACE INTO rating_rows (scale, puzzle_id, {RATING_COLUMNS})
             SELECT scale, puzzle_id + id_shift, {RATING_COLUMNS} {} WHERE scale = ? AND (
               SELECT steps FROM theirs.solve_rows AS s
               WHERE run_id = ? AND s.puzzle_id = rating_rows.puzzle_id) > 0",
            from("rating_rows")
        );
        connection.execute(&ratings, (scale.name(), theirs.id))?;
        Ok(())
    }
}

/// The next of their solves, in order of puzzle.
fn offers(connection: &Connection, run: &Run, after: i64, rules: &RuleIds) -> Result<Vec<Offer>> {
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
        let offer = Offer::read(row, rules)?;
        steps += offer.steps;
        offers.push(offer);
    }
    Ok(offers)
}

/// Gives each solve its place among our steps.
fn fill_batch(connection: &Connection, taken: &[&Offer]) -> Result<()> {
    let (mut stretches, mut our_base) = (Vec::<Stretch>::new(), last_step(connection)?);
    for offer in taken {
        let (id, base) = (offer.their_id, offer.step_base.unwrap_or(0));
        let next = Stretch {
            ids: id..id + 1,
            id_shift: offer.our_id - id,
            steps: base + 1..base + 1 + offer.steps,
            shift: our_base - base,
        };
        our_base += offer.steps;
        match stretches.last_mut() {
            // With one shift, the steps go on where the last ones ended.
            Some(last)
                if (last.ids.end, last.id_shift, last.shift) == (id, next.id_shift, next.shift) =>
            {
                (last.ids.end, last.steps.end) = (next.ids.end, next.steps.end);
            }
            _ => stretches.push(next),
        }
    }
    connection.execute("DELETE FROM batch", [])?;
    let columns = "first_id, last_id, id_shift, first_step, last_step, shift";
    let mut batch = Rows::new("FAIL", "batch", columns);
    for Stretch { ids, id_shift, steps, shift } in stretches {
        batch.integer(ids.start).integer(ids.end - 1).integer(id_shift);
        batch.integer(steps.start).integer(steps.end - 1).integer(shift);
    }
    count_to(connection, taken.iter().map(|offer| offer.steps).max().unwrap_or(0))?;
    Ok(batch.flush(connection)?)
}

/// As [`translate`], for the rules in `solve_rows.costs`.
fn translate_costs(
    connection: &Connection,
    theirs: &RuleIds,
    ours: &RuleIds,
) -> Result<&'static str> {
    if theirs == ours {
        return Ok("");
    }
    let (theirs, ours) = (theirs.clone(), ours.clone());
    connection.create_scalar_function("our_costs", 1, FunctionFlags::SQLITE_UTF8, move |call| {
        // They were read without a fault as an offer.
        let costs = costs::unpack(call.get_raw(0).as_bytes().unwrap_or_default(), &theirs);
        let mut packed = Vec::new();
        costs::pack(&costs.unwrap_or_default(), &ours, &mut packed);
        Ok(packed)
    })?;
    Ok("our_costs")
}

/// Defines the SQL function `name`, which gives our id for one of theirs. Such ids count up from 1.
/// Gives what to write before the brackets, which is nothing if the ids are the same.
pub fn translate<'n>(
    connection: &Connection,
    name: &'n str,
    ids: &[(i64, Option<i64>)],
) -> Result<&'n str> {
    if ids.iter().all(|&(theirs, ours)| Some(theirs) == ours) {
        return Ok("");
    }
    let highest = ids.iter().map(|&(theirs, _)| theirs).max().unwrap_or(0);
    let mut table = vec![None; highest.clamp(0, 1 << 20) as usize + 1];
    for &(theirs, ours) in ids {
        table.get_mut(theirs as usize).into_iter().for_each(|slot| *slot = ours);
    }
    let ours = move |theirs: i64| *table.get(theirs as usize)?;
    connection.create_scalar_function(name, 1, FunctionFlags::SQLITE_UTF8, move |call| {
        Ok(call.get_raw(0).as_i64().ok().and_then(&ours))
    })?;
    Ok(name)
}
