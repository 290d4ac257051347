//! Checking everything that is stored.

mod solve;

use super::costs::CostTotals;
use super::puzzle_index::PuzzleIndex;
use super::solve_reader::SolveReader;
use super::{PuzzleRow, Run, SolveRecord, Store};
use crate::context::Stage;
use crate::engine::audit::Verdict;
use crate::engine::board::Puzzle;
use crate::error::Result;

/// How many puzzles are read before the threads check them.
const PUZZLES_AT_ONCE: usize = 4096;
/// The same for solves, in steps.
const STEPS_AT_ONCE: u32 = 1 << 16;

/// Questions about whole tables. Each row of an answer describes a problem.
const QUESTIONS: &[&str] = &[
    "SELECT 'integrity check: ' || integrity_check FROM pragma_integrity_check
     WHERE integrity_check <> 'ok'",
    "SELECT format('%s: %d rows refer to missing rows of %s', \"table\", count(*), parent)
     FROM pragma_foreign_key_check GROUP BY \"table\", parent",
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
    "SELECT format('puzzle %d has a rating, but no finished solve with %s', puzzle_id, scale)
     FROM rating_rows AS g WHERE NOT EXISTS (
       SELECT 1 FROM run_rows AS r CROSS JOIN solve_rows AS s
       WHERE r.scale = g.scale AND s.run_id = r.id AND s.puzzle_id = g.puzzle_id AND steps > 0)",
];

/// How much was checked.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct VerifySummary {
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
    stage: Stage<'a>,
    done: VerifySummary,
}

/// A puzzle's id and its solve, or why that is wrong already.
type Read = (i64, Result<(Puzzle, SolveRecord)>);

impl Store {
    /// Checks the whole database, as it is at one moment, and describes each problem to `problem`.
    pub fn verify(&self, problem: &mut dyn FnMut(String)) -> Result<VerifySummary> {
        let _snapshot = self.connection.unchecked_transaction()?;
        let stage = self.context.stage("verifying", None);
        let mut verifier = Verifier { store: self, problem, stage, done: Default::default() };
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
    fn ask(&mut self, question: &str) -> Result<()> {
        for problem in self.store.connection.prepare(question)?.query_map([], |row| row.get(0))? {
            (self.problem)(problem?);
        }
        Ok(())
    }

    fn check_puzzles(&mut self) -> Result<()> {
        let connection = &self.store.connection;
        let mut index = PuzzleIndex::new(connection)?;
        let select = format!("SELECT {}, id, class_id FROM puzzle_rows", PuzzleRow::COLUMNS);
        let mut select = connection.prepare(&select)?;
        let mut rows = select.query_map([], |row| {
            Ok((row.get::<_, i64>(6)?, row.get::<_, i64>(7)?, PuzzleRow::read(row).ok()))
        })?;
        loop {
            let page = rows.by_ref().take(PUZZLES_AT_ONCE).collect::<Result<Vec<_>, _>>()?;
            if page.is_empty() {
                return Ok(());
            }
            let faults = self.store.context.map(&page, |(.., row)| fault(row.as_ref()))?;
            for ((id, class_id, row), fault) in page.into_iter().zip(faults) {
                if let Some(fault) = fault {
                    (self.problem)(format!("puzzle {id}: {fault}"));
                } else if let Some(row) = row {
                    if let Some(first) = index.find(&row)?.filter(|&first| first != id) {
                        (self.problem)(format!("puzzle {id} repeats puzzle {first}"));
                    } else if index.find_class(&row)? != Some(class_id) {
                        (self.problem)(format!("puzzle {id} is filed apart from its equivalents"));
                    }
                }
                self.done.puzzles += 1;
                self.stage.tick()?;
            }
        }
    }

    fn check_run(&mut self, run: &Run) -> Result<()> {
        let connection = &self.store.connection;
        let reader = SolveReader::new(connection, run)?;
        let (mut costs, mut page, mut steps) = (CostTotals::default(), Vec::new(), 0);
        reader.each(|puzzle_id, solve| -> Result<()> {
            let solve = solve.map(|(row, record)| (row.puzzle, record));
            steps += solve.as_ref().map_or(1, |(_, record)| record.tally.steps.max(1));
            solve.iter().for_each(|(_, record)| costs.add(&record.costs, 1));
            page.push((puzzle_id, solve));
            if steps >= STEPS_AT_ONCE {
                steps = 0;
                self.check_solves(run, &std::mem::take(&mut page))?;
            }
            Ok(())
        })?;
        self.check_solves(run, &page)?;
        let mut select = connection
            .prepare("SELECT rule_id, tries, hits, nanos FROM cost_rows WHERE run_id = ?")?;
        let mut stored = CostTotals::default();
        for row in select.query_map([run.id], |row| row.try_into())? {
            let (id, tries, hits, nanos) = row?;
            stored.0[reader.ids.rule(id)?.index()] = [tries, hits, nanos];
        }
        if stored != costs {
            (self.problem)(format!("run {}: rule_costs is not the sum over its solves", run.name));
        }
        Ok(())
    }

    fn check_solves(&mut self, run: &Run, page: &[Read]) -> Result<()> {
        let context = &self.store.context;
        let verdicts = context.map(page, |(_, solve)| -> Verdict {
            let (puzzle, record) = solve.as_ref().map_err(ToString::to_string)?;
            solve::check(puzzle, record, run, context.limit(None))
        })?;
        for ((puzzle_id, solve), verdict) in page.iter().zip(verdicts) {
            if let Ok((_, SolveRecord { trace: Some(_), tally, .. })) = solve {
                self.done.steps += u64::from(tally.steps);
            }
            self.stage.tick()?;
            if let Err(problem) = verdict {
                (self.problem)(format!("run {}, puzzle {puzzle_id}: {problem}", run.name));
            }
            self.done.solves += 1;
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
