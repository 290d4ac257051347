//! Checking everything that is stored. Nothing here calls a rule or the solver.

mod replay;
mod solve;

use super::costs::CostTotals;
use super::solve_reader::SolveReader;
use super::{PuzzleRow, Run, Store, StoreError, Tick};
use crate::Context;
use crate::engine::board::Puzzle;
use crate::engine::rules::Rule;

/// Questions about whole tables. Each row of an answer describes a problem.
const QUESTIONS: &[&str] = &[
    "SELECT 'integrity check: ' || integrity_check FROM pragma_integrity_check
     WHERE integrity_check <> 'ok'",
    "SELECT format('%s: %d rows refer to missing rows of %s', \"table\", count(*), parent)
     FROM pragma_foreign_key_check GROUP BY \"table\", parent",
    "SELECT 'the ids of the puzzles have gaps'
     WHERE (SELECT count(*) <> max(id) OR min(id) <> 1 FROM puzzle_rows)",
    "SELECT format('puzzle %d has no entry', id) FROM puzzle_rows
     WHERE NOT EXISTS (SELECT 1 FROM entries WHERE puzzle_id = id)",
    "SELECT format('puzzle %d repeats puzzle %d', b.id, a.id)
     FROM puzzle_rows AS a JOIN puzzle_rows AS b USING (fingerprint)
     WHERE a.id < b.id AND a.grid = b.grid",
    "SELECT format('puzzle %d is filed as equivalent to puzzle %d', a.id, a.class_id)
     FROM puzzle_rows AS a LEFT JOIN puzzle_rows AS b ON b.id = a.class_id
     WHERE b.canonical IS NOT a.canonical OR b.id > a.id",
    "SELECT format('source %d, record %d: its fields are not a JSON object', source_id, ordinal)
     FROM entries WHERE NOT json_valid(fields) OR fields NOT LIKE '{%'",
    "SELECT format('source %d has %d records instead of %d', id, stored, expected) FROM (
       SELECT id, (SELECT max(read_to) FROM part_rows WHERE source_id = id) AS expected,
         (SELECT count(*) FROM entries WHERE source_id = id)
           + (SELECT count(*) FROM rejects WHERE source_id = id) AS stored
       FROM source_rows WHERE complete)
     WHERE stored IS NOT expected",
    "SELECT format('%d steps are stored, but the solves have %d', stored, expected) FROM (
       SELECT (SELECT count(*) FROM step_rows) AS stored, total(steps) AS expected
       FROM solve_rows WHERE step_base IS NOT NULL)
     WHERE stored <> expected",
    "SELECT 'the table counter lacks numbers'
     FROM (SELECT count(*) AS size, min(n) AS low, max(n) AS high FROM counter)
     WHERE low IS NOT 1 OR high <> size OR size < 729
       OR size < (SELECT max(steps) FROM solve_rows WHERE step_base IS NOT NULL)",
    "SELECT format('puzzle %d has a rating, but no finished solve with se', puzzle_id)
     FROM rating_rows AS g WHERE NOT EXISTS (
       SELECT 1 FROM run_rows AS r JOIN solve_rows AS s ON s.run_id = r.id
       WHERE rated AND s.puzzle_id = g.puzzle_id AND steps > 0)",
];

/// How much was checked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Verified {
    /// Puzzles.
    pub puzzles: u64,
    /// Solves.
    pub solves: u64,
    /// Steps replayed.
    pub steps: u64,
}

struct Verifier<'a> {
    store: &'a Store,
    problem: &'a mut dyn FnMut(String),
    tick: Tick<'a>,
    context: &'a Context,
    done: Verified,
}

impl Store {
    /// Checks the whole database, as it is at one moment. Describes each problem to `problem`, and
    /// calls `tick` for each puzzle and solve.
    pub fn verify(
        &self,
        problem: &mut dyn FnMut(String),
        tick: Tick,
        context: &Context,
    ) -> anyhow::Result<Verified> {
        let _snapshot = self.connection.unchecked_transaction()?;
        let mut verifier =
            Verifier { store: self, problem, tick, context, done: Verified::default() };
        for question in QUESTIONS {
            verifier.ask(question)?;
        }
        verifier.check_puzzles()?;
        for run in self.runs()? {
            verifier.check_run(&run)?;
        }
        Ok(verifier.done)
    }
}

impl Verifier<'_> {
    fn ask(&mut self, question: &str) -> Result<(), StoreError> {
        for problem in self.store.connection.prepare(question)?.query_map([], |row| row.get(0))? {
            (self.problem)(problem?);
        }
        Ok(())
    }

    fn check_puzzles(&mut self) -> anyhow::Result<()> {
        let connection = &self.store.connection;
        let select = format!("SELECT {}, id, class_id FROM puzzle_rows", PuzzleRow::COLUMNS);
        let mut select = connection.prepare(&select)?;
        let mut rows = select.query_map([], |row| {
            Ok((row.get::<_, i64>(6)?, row.get::<_, i64>(7)?, PuzzleRow::read(row).ok()))
        })?;
        loop {
            let page = rows.by_ref().take(4096).collect::<Result<Vec<_>, _>>()?;
            if page.is_empty() {
                return Ok(());
            }
            let faults: Vec<_> = self.context.map(&page, |(.., row)| fault(row.as_ref()))?;
            for ((id, class_id, row), fault) in page.into_iter().zip(faults) {
                if let Some(fault) = fault {
                    (self.problem)(format!("puzzle {id}: {fault}"));
                } else if let Some(row) = row
                    && row.find_class(connection)? != Some(class_id)
                {
                    (self.problem)(format!("puzzle {id} is filed apart from its equivalents"));
                }
                self.done.puzzles += 1;
                (self.tick)()?;
            }
        }
    }

    fn check_run(&mut self, run: &Run) -> anyhow::Result<()> {
        let connection = &self.store.connection;
        let rules: Vec<_> = run.rules.split(',').filter_map(Rule::from_key).collect();
        let reader = SolveReader::new(connection, run)?;
        let mut costs = CostTotals::default();
        reader.each(|puzzle_id, solve| {
            let checked = solve.map_err(anyhow::Error::from).and_then(|(row, record)| {
                costs.add(&record.costs, &reader.ids, 1);
                self.done.steps += record.trace.as_ref().map_or(0, |_| record.tally.steps.into());
                solve::check(&row.puzzle, &record, &rules)
            });
            if let Err(problem) = checked {
                (self.problem)(format!("run {}, puzzle {puzzle_id}: {problem:#}", run.name));
            }
            self.done.solves += 1;
            (self.tick)()?;
            Ok(())
        })?;
        let mut select = connection
            .prepare("SELECT rule_id, tries, hits, nanos FROM cost_rows WHERE run_id = ?")?;
        let stored = select
            .query_map([run.id], |row| Ok((row.get(0)?, [row.get(1)?, row.get(2)?, row.get(3)?])))?
            .collect::<Result<_, _>>();
        if stored.map(CostTotals).ok() != Some(costs) {
            (self.problem)(format!("run {}: rule_costs is not the sum over its solves", run.name));
        }
        Ok(())
    }
}

/// What is wrong with a row of `puzzles`, found by importing its grid afresh.
fn fault(stored: Option<&PuzzleRow>) -> Option<String> {
    let Some(stored) = stored else { return Some("its row cannot be read".into()) };
    match Puzzle::new(stored.puzzle.grid).map(PuzzleRow::new) {
        Err(error) => Some(error.to_string()),
        Ok(fresh) if fresh.puzzle != stored.puzzle => Some("the solution is wrong".into()),
        Ok(fresh) if fresh.canonical != stored.canonical => {
            Some("the canonical form is wrong".into())
        }
        Ok(fresh) if fresh != *stored => Some("its clues, symmetry or hash are wrong".into()),
        Ok(_) => None,
    }
}
