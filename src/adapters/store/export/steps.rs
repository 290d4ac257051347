//! Stored steps, read as ranges of `step_rows`. The views `steps` and `effects` look up each row.

use rusqlite::Transaction;

use crate::adapters::arrange::Arrange;
use crate::adapters::store::Store;
use crate::adapters::store::error::unreadable;
use crate::adapters::store::pack::PackedSteps;
use crate::adapters::store::trace::Kind;
use crate::error::Result;
use crate::spelling::command;

/// The steps of one solve, or of several.
#[derive(Debug, Default)]
pub struct Steps {
    /// What each is, and how many of `marks` it has.
    pub kinds: Vec<(Kind, usize)>,
    /// Their candidates, one step's after another's: a row, a column and a digit, each from 1.
    pub marks: Vec<[u8; 3]>,
}

/// Some solves of one run, in order of puzzle.
#[derive(Debug)]
pub struct Solves {
    /// The run's name.
    pub run: String,
    /// Each puzzle's id, and how many of the steps it has.
    pub puzzles: Vec<(i64, usize)>,
    /// The steps of them all.
    pub steps: Steps,
}

/// How much of a step is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only what it is.
    Kind,
    /// Its candidates too.
    Marks,
}

/// Reads steps, all as of the moment when it was made.
pub struct StepReader<'a> {
    rows: PackedSteps<'a>,
    _moment: Transaction<'a>,
}

impl<'a> StepReader<'a> {
    pub fn new(store: &'a Store, detail: Detail) -> Result<Self> {
        let _moment = store.connection.unchecked_transaction()?;
        let columns = if detail == Detail::Marks { "kind_id, candidates" } else { "kind_id" };
        Ok(Self { rows: PackedSteps::new(&store.connection, columns)?, _moment })
    }

    /// Appends the `count` steps that follow the row `base`.
    pub fn read(&mut self, base: i64, count: u32, steps: &mut Steps) -> Result<()> {
        let (before, first_mark) = (steps.kinds.len(), steps.marks.len());
        let append = |kind, candidates: &[u8]| {
            let (marks, _) = candidates.as_chunks::<3>();
            steps.kinds.push((kind, marks.len()));
            match *marks {
                [only] => steps.marks.push(only),
                _ => steps.marks.extend_from_slice(marks),
            }
            Some(())
        };
        let read = self.rows.each(base, count, append)?;
        let mut are_digits = true;
        for number in steps.marks[first_mark..].as_flattened_mut() {
            *number = number.wrapping_sub(b'0');
            are_digits &= (1..=9).contains(number);
        }
        match read {
            Some(()) if are_digits && steps.kinds.len() - before == count as usize => Ok(()),
            _ => Err(unreadable(format!(
                "some stored steps cannot be read; {} finds them",
                command("verify")
            ))),
        }
    }
}

impl Store {
    /// Visits every solve that has steps, by run and puzzle, about `rows` steps or marks at a time.
    /// They are read into the room that `spare` gives.
    pub fn each_solves(
        &self,
        detail: Detail,
        rows: usize,
        spare: impl Fn() -> Steps,
        mut visit: impl FnMut(Solves) -> Result<()>,
    ) -> Result<()> {
        let mut reader = StepReader::new(self, detail)?;
        let mut select = self.connection.prepare(
            "SELECT puzzle_id, step_base, steps FROM solve_rows
             WHERE run_id = ? AND step_base IS NOT NULL ORDER BY puzzle_id",
        )?;
        let mut runs = self.runs()?;
        runs.arrange_by(|a, b| a.name.cmp(&b.name));
        for run in runs {
            let fresh = || {
                let mut steps = spare();
                steps.kinds.clear();
                steps.marks.clear();
                Solves { run: run.name.clone(), puzzles: Vec::new(), steps }
            };
            let (mut found, mut solves) = (select.query([run.id])?, fresh());
            while let Some(row) = found.next()? {
                let (puzzle, base, count): (i64, i64, u32) = row.try_into()?;
                reader.read(base, count, &mut solves.steps)?;
                solves.puzzles.push((puzzle, count as usize));
                if solves.steps.kinds.len().max(solves.steps.marks.len()) >= rows {
                    visit(std::mem::replace(&mut solves, fresh()))?;
                }
            }
            if !solves.steps.kinds.is_empty() {
                visit(solves)?;
            }
        }
        Ok(())
    }
}
