//! Reasons for the steps of format 1, which stored none. No step changes.

use rusqlite::Connection;

use crate::adapters::store::bulk::{Mark, Rows, Values};
use crate::adapters::store::kinds::KindIds;
use crate::adapters::store::runs::load_runs;
use crate::adapters::store::solve_reader::SolveReader;
use crate::adapters::store::trace::Trace;
use crate::adapters::store::values::count;
use crate::adapters::store::{Run, SolveRecord, reasons};
use crate::engine::board::{Board, Puzzle};
use crate::engine::limit::Limit;
use crate::engine::rules::{Effect, Inference, Reason, Rule};
use crate::engine::solver::{RuleSet, Solver, Step, find_all};
use crate::error::Result;
use crate::{Context, Event};

/// How many solves are read before the threads work on them.
const PAGE: u32 = 256;

/// Gives each solve of `temp.bare_solves` its reasons. One that is damaged stays for `verify` to find.
pub fn add(connection: &Connection, context: &Context) -> Result<()> {
    let total =
        connection.query_row("SELECT count(*) FROM bare_solves", [], |row| count(row, 0))?;
    if total == 0 {
        return Ok(());
    }
    let stage = context.stage("adding reasons", Some(total));
    let mut kinds = KindIds::load(connection)?;
    let mut select = connection.prepare(&format!(
        "SELECT b.rowid, puzzle_id, step_base
         FROM bare_solves AS b CROSS JOIN solve_rows USING (run_id, puzzle_id)
         WHERE b.run_id = ? AND b.rowid > ? ORDER BY b.rowid LIMIT {PAGE}"
    ))?;
    for run in load_runs(connection)? {
        let mut reader = SolveReader::new(connection, &run)?;
        let rules = RuleSet::from_keys(&run.rules).ok();
        let mut after = 0;
        loop {
            let mut page = Vec::new();
            for row in select.query_map([run.id, after], |row| row.try_into())? {
                let (puzzle_id, step_base): (i64, i64);
                (after, puzzle_id, step_base) = row?;
                reader.each(puzzle_id..=puzzle_id, |_, solve| {
                    page.push((puzzle_id, step_base, solve.ok()));
                    Ok(())
                })?;
            }
            if page.is_empty() {
                break;
            }
            let traces = context.map(&page, |(.., solve)| {
                let (puzzle, record) = solve.as_ref()?;
                let (stored, _) = record.trace.as_ref().filter(|(t, sum)| t.digest() == *sum)?;
                with_reasons(puzzle, stored, rules.as_ref()?, context.limit(None))
            })?;
            for ((puzzle_id, step_base, solve), trace) in page.into_iter().zip(traces) {
                if let Some(((_, record), trace)) = solve.zip(trace) {
                    store(connection, (&run, step_base), &record, &trace, &mut kinds)?;
                } else {
                    let place = &format!("run {}, puzzle {puzzle_id}", run.name);
                    let message = "its steps do not follow from its rules; solve it again";
                    context.tell(Event::Warning { place, message });
                }
                stage.advance(1);
            }
        }
    }
    Ok(())
}

/// Solving again nearly always takes the same steps. Where the solver has come to prefer another
/// inference, each step is looked for among all that its position allows.
fn with_reasons(puzzle: &Puzzle, stored: &Trace, rules: &RuleSet, limit: Limit) -> Option<Trace> {
    let mut solver = Solver::new(rules.clone()).with_most_steps(stored.steps.len() + 1);
    let again = solver.solve_puzzle(puzzle, limit).ok().map(|solve| Trace::new(&solve.steps));
    again
        .filter(|trace| trace.takes_the_steps_of(stored))
        .or_else(|| Some(Trace::new(&replay(puzzle, stored, rules, limit)?)))
}

fn replay(puzzle: &Puzzle, stored: &Trace, rules: &RuleSet, limit: Limit) -> Option<Vec<Step>> {
    let (mut board, mut before_guesses, mut steps) = (Board::new(&puzzle.grid), vec![], vec![]);
    let mut effects = Vec::new();
    stored
        .decode(|_, _, claim| claim.map(|claim| effects.push(claim.effect.clone())).ok_or(()))
        .ok()?;
    for (effect, kind) in effects.into_iter().zip(&stored.steps) {
        let reason = match (kind.rule, &effect) {
            (Rule::GUESS, Effect::Place(guess)) => {
                before_guesses.push(board.clone());
                Reason::Guess(*guess)
            }
            (Rule::BACKTRACK, Effect::Remove(removed)) => {
                board = before_guesses.pop()?;
                Reason::Backtrack(removed.iter().next()?)
            }
            (rule, _) => {
                let alone = rules.scale().is_none().then(|| rule.key().parse().ok()).flatten();
                let all = find_all(&board, alone.as_ref().unwrap_or(rules), limit).ok()?;
                let mut all = all.into_iter().map(|(inference, _)| inference);
                all.find(|found| found.rule == rule && covers(&found.effect, &effect))?.reason
            }
        };
        effect.apply(&mut board);
        let inference = Inference { rule: kind.rule, effect, reason };
        steps.push(Step {
            inference,
            depth: kind.depth,
            on_path: kind.on_path,
            rating: kind.rating,
        });
    }
    Some(steps)
}

/// A pattern that removes more than a stored step did is a reason for that step too.
fn covers(found: &Effect, stored: &Effect) -> bool {
    match (found, stored) {
        (Effect::Remove(all), Effect::Remove(some)) => {
            some.iter().all(|removed| all.iter().any(|other| other == removed))
        }
        _ => found == stored,
    }
}

/// Puts `trace` in the place of the solve's steps, which follow `step_base`.
fn store(
    connection: &Connection,
    (run, step_base): (&Run, i64),
    record: &SolveRecord,
    trace: &Trace,
    kinds: &mut KindIds,
) -> Result<()> {
    let mut update = connection.prepare_cached("UPDATE step_rows SET kind_id = ? WHERE id = ?")?;
    for (&kind, id) in trace.steps.iter().zip(step_base + 1..) {
        update.execute([kinds.id(kind), id])?;
    }
    kinds.save(connection)?;
    let (mut values, mut rows) =
        (Values::default(), Rows::new("FAIL", "reason_rows", reasons::ALL_COLUMNS));
    reasons::write_all(trace, &kinds.rules, &mut values);
    rows.append(&values, Mark::default()..values.mark(), step_base);
    rows.flush(connection)?;
    let mut update = connection.prepare_cached(
        "UPDATE use_rows SET first_seq = ?, last_seq = ?
         WHERE run_id = ? AND puzzle_id = ? AND rule_id = ?",
    )?;
    for used in trace.tally().uses {
        let ([first, last], rule_id) = (used.span, kinds.rules.id(used.rule));
        update.execute((first, last, run.id, record.puzzle_id, rule_id))?;
    }
    let steps = trace.steps.iter().map(|step| (step.rule, step.rating, step.on_path));
    let values = (trace.digest(), record.find_bottleneck(steps), run.id, record.puzzle_id);
    let update =
        "UPDATE solve_rows SET digest = ?, bottleneck = ? WHERE run_id = ? AND puzzle_id = ?";
    connection.prepare_cached(update)?.execute(values)?;
    Ok(())
}
