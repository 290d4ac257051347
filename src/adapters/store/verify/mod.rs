//! Checking everything that is stored.

mod solve;

use std::ops::RangeInclusive;

use super::costs::{self, CostTotals};
use super::rule_ids::RuleIds;
use super::solve_reader::SolveReader;
use super::{PuzzleRow, Run, Store};
use crate::adapters::spares::Spares;
use crate::engine::board::Puzzle;
use crate::engine::solver::RuleSet;
use crate::error::Result;

/// How many problems are described.
const DESCRIBED: usize = 20;

/// One check takes between so many puzzles: enough to pay for its statements, and few enough to share
/// the work evenly.
const PUZZLES_AT_ONCE: [i64; 2] = [32, 4096];

/// Questions about whole tables. Each row of an answer describes a problem.
const QUESTIONS: &[&str] = &[
    "SELECT 'integrity check: ' || integrity_check FROM pragma_integrity_check
     WHERE integrity_check <> 'ok'",
    // The three largest tables are checked as each solve is read. Counts below show that they hold no more.
    "SELECT format('%s: %d rows refer to missing rows of %s', t.name, count(*), parent)
     FROM sqlite_schema AS t CROSS JOIN pragma_foreign_key_check(t.name)
     WHERE t.type = 'table' AND t.name NOT IN ('step_rows', 'reason_rows', 'use_rows')
     GROUP BY t.name, parent",
    "SELECT format('puzzle %d is filed as equivalent to puzzle %d', a.id, a.class_id)
     FROM puzzle_rows AS a LEFT JOIN puzzle_rows AS b ON b.id = a.class_id
     WHERE a.class_id <> a.id AND (b.canonical IS NOT a.canonical OR b.id > a.id)",
    "SELECT iif(first <> id, format('puzzle %d repeats puzzle %d', id, first),
       format('puzzle %d is filed apart from its equivalents', id))
     FROM (
       SELECT id, class_id, min(id) OVER (PARTITION BY grid) AS first,
         min(class_id) OVER (PARTITION BY canonical) AS class
       FROM puzzle_rows WHERE fingerprint >> 32 IN (
         SELECT fingerprint >> 32 FROM puzzle_rows GROUP BY 1 HAVING count(*) > 1))
     WHERE first <> id OR class <> class_id",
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
    "SELECT format('%d reasons belong to no step', stray) FROM (
       SELECT (SELECT count(*) FROM reason_rows) - count(*) AS stray
       FROM solve_rows CROSS JOIN reason_rows ON step_id BETWEEN step_base + 1 AND step_base + steps)
     WHERE stray > 0",
    "SELECT 'rule_uses does not add up to the steps of the solves'
     WHERE (SELECT total(max(uses, 1)) FROM use_rows) <> (SELECT total(steps) FROM solve_rows)",
    "SELECT format('source %d, record %d: its attempt is %s, but it is %s', source_id, ordinal, verdict,
       iif(verdict = 'unscored', 'not a faulty record', 'not a puzzle'))
     FROM attempt_rows AS a WHERE NOT iif(verdict = 'unscored',
       EXISTS (SELECT 1 FROM rejects WHERE source_id = a.source_id AND ordinal = a.ordinal),
       EXISTS (SELECT 1 FROM entries WHERE source_id = a.source_id AND ordinal = a.ordinal))",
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
    /// Attempts judged again.
    pub attempts: u64,
}

/// What is wrong with a database.
#[derive(Debug, Default)]
pub struct Problems {
    /// The first few, in words.
    pub first: Vec<String>,
    /// How many there are.
    pub count: u64,
}

/// A part of the work. Each has a transaction of its own, and holds of any state that a writer commits.
enum Check {
    Question(&'static str),
    Puzzles(RangeInclusive<i64>),
    /// Of the run with this id.
    Solves(i64, RangeInclusive<i64>),
    Costs(i64),
}

struct Verifier<'s> {
    store: &'s Store,
    problems: Problems,
    done: VerifySummary,
}

impl Problems {
    /// Notes one more.
    pub fn add(&mut self, problem: String) {
        self.count += 1;
        if self.first.len() < DESCRIBED {
            self.first.push(problem);
        }
    }
}

impl Store {
    /// Checks the whole database on all threads, and adds what is wrong to `problems`.
    pub fn verify(&self, problems: &mut Problems) -> Result<VerifySummary> {
        let (checks, opener) = (self.checks()?, self.opener()?);
        let stage = self.context.stage("verifying", Some(checks.len() as u64));
        let verify = |store: &Self, check: &Check| -> Result<_> {
            let _moment = store.connection.unchecked_transaction()?;
            let (problems, done) = Default::default();
            let mut verifier = Verifier { store, problems, done };
            let ended = verifier.run(check);
            stage.advance(1);
            Ok((verifier.problems, verifier.done, ended))
        };
        // Opening a connection takes longer than most checks of a small database.
        let results = if self.last_puzzle_id()? <= PUZZLES_AT_ONCE[0] {
            checks.iter().map(|check| verify(self, check)).collect()
        } else {
            let idle = Spares::default();
            self.context
                .map(&checks, |check| idle.lend(|| opener.open(), |it| verify(it, check)))?
        };
        let mut all = VerifySummary::default();
        for result in results {
            let (found, done, ended) = result?;
            problems.count += found.count - found.first.len() as u64;
            found.first.into_iter().for_each(|problem| problems.add(problem));
            ended?;
            all.puzzles += done.puzzles;
            all.solves += done.solves;
            all.steps += done.steps;
        }
        Ok(all)
    }

    /// The longest come first.
    fn checks(&self) -> Result<Vec<Check>> {
        let (last, [fewest, most]) = (self.last_puzzle_id()?, PUZZLES_AT_ONCE);
        let parts = (self.puzzle_count()? as i64 / most).max(8 * self.context.threads() as i64);
        let size = (last / parts).max(fewest);
        let firsts = (1..=last).step_by(size as usize);
        let ranges = firsts.map(|first| first..=first.saturating_add(size - 1));
        let mut checks: Vec<_> = QUESTIONS.iter().copied().map(Check::Question).collect();
        checks.extend(ranges.clone().map(Check::Puzzles));
        for run in self.runs()? {
            checks.extend(ranges.clone().map(|puzzles| Check::Solves(run.id, puzzles)));
            checks.push(Check::Costs(run.id));
        }
        Ok(checks)
    }
}

impl Verifier<'_> {
    fn run(&mut self, check: &Check) -> Result<()> {
        let run = |id| self.store.runs().map(|runs| runs.into_iter().find(|run| run.id == id));
        match check {
            Check::Question(question) => self.ask(question),
            Check::Puzzles(ids) => self.check_puzzles(ids),
            Check::Solves(id, puzzles) => {
                run(*id)?.map_or(Ok(()), |run| self.check_solves(&run, puzzles))
            }
            Check::Costs(id) => run(*id)?.map_or(Ok(()), |run| self.check_costs(&run)),
        }
    }

    fn ask(&mut self, question: &str) -> Result<()> {
        for problem in self.store.connection.prepare(question)?.query_map([], |row| row.get(0))? {
            self.problems.add(problem?);
        }
        Ok(())
    }

    fn check_puzzles(&mut self, ids: &RangeInclusive<i64>) -> Result<()> {
        let columns = PuzzleRow::COLUMNS;
        let select = format!("SELECT {columns}, id FROM puzzle_rows WHERE id BETWEEN ? AND ?");
        let mut select = self.store.connection.prepare(&select)?;
        let mut rows = select.query([ids.start(), ids.end()])?;
        while let Some(row) = rows.next()? {
            self.store.context.check()?;
            if let Some(fault) = fault(PuzzleRow::read(row).ok().as_ref()) {
                self.problems.add(format!("puzzle {}: {fault}", row.get::<_, i64>(6)?));
            }
            self.done.puzzles += 1;
        }
        Ok(())
    }

    fn check_solves(&mut self, run: &Run, puzzles: &RangeInclusive<i64>) -> Result<()> {
        let Store { connection, context, .. } = self.store;
        let rules = RuleSet::from_keys(&run.rules).map_err(|cause| cause.to_string());
        SolveReader::new(connection, run)?.each(puzzles.clone(), |puzzle_id, solve| {
            let verdict = solve.map_err(|cause| cause.unspelled()).and_then(|(puzzle, record)| {
                self.done.steps += record.trace.as_ref().map_or(0, |_| record.tally.steps.into());
                solve::check(&puzzle, &record, rules.as_ref()?, context.limit(None))
            });
            if let Err(problem) = verdict {
                self.problems.add(format!("run {}, puzzle {puzzle_id}: {problem}", run.name));
            }
            self.done.solves += 1;
            context.check()
        })
    }

    fn check_costs(&mut self, run: &Run) -> Result<()> {
        let connection = &self.store.connection;
        let (ids, mut sums) = (RuleIds::load(connection)?, CostTotals::default());
        let mut select = connection.prepare("SELECT costs FROM solve_rows WHERE run_id = ?")?;
        let mut rows = select.query([run.id])?;
        while let Some(row) = rows.next()? {
            // A share that cannot be read is told with its solve.
            let share = costs::unpack(row.get_ref(0)?.as_bytes().unwrap_or_default(), &ids);
            sums.add(&share.unwrap_or_default(), 1);
        }
        let mut stored = CostTotals::default();
        let select = "SELECT rule_id, tries, hits, nanos FROM cost_rows WHERE run_id = ?";
        for row in connection.prepare(select)?.query_map([run.id], |row| row.try_into())? {
            let (id, tries, hits, nanos) = row?;
            stored.0[ids.rule(id)?.index()] = [tries, hits, nanos];
        }
        if stored != sums {
            self.problems
                .add(format!("run {}: rule_costs is not the sum over its solves", run.name));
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
