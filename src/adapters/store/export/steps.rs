//! Stored steps, read as ranges of `step_rows`. The views `steps` and `effects` look up each row.

use rusqlite::{Statement, Transaction};

use crate::adapters::store::Store;
use crate::adapters::store::error::unreadable;
use crate::adapters::store::kinds::load_kinds;
use crate::adapters::store::trace::Kind;
use crate::error::Result;

/// The steps of one solve, or of several.
#[derive(Debug, Default)]
pub struct Steps {
    /// What each is, and how many of `marks` it has.
    pub kinds: Vec<(Kind, usize)>,
    /// Their candidates, one step's after another's: a row, a column and a digit, each from 1.
    pub marks: Vec<[u8; 3]>,
}

/// Some solves of one run, in order of puzzle.
#[derive(Debug, Default)]
pub struct Solves {
    /// The run's name.
    pub run: String,
    /// Each puzzle's id, and how many of the steps it has.
    pub puzzles: Vec<(i64, usize)>,
    /// The steps of them all.
    pub steps: Steps,
}

/// Reads steps, all as of the moment when it was made.
pub struct StepReader<'a> {
    select: Statement<'a>,
    /// By id. Ids count up from 1.
    kinds: Vec<Option<Kind>>,
    _moment: Transaction<'a>,
}

impl<'a> StepReader<'a> {
    pub fn new(store: &'a Store) -> Result<Self> {
        let _moment = store.connection.unchecked_transaction()?;
        let by_id = load_kinds(&store.connection)?;
        let last = by_id.keys().copied().max().unwrap_or(0).min(1 << 20);
        let kinds = (0..=last).map(|id| by_id.get(&id).copied()).collect();
        let select = "SELECT kind_id, candidates FROM step_rows WHERE id > ? AND id <= ?";
        Ok(Self { select: store.connection.prepare(select)?, kinds, _moment })
    }

    /// Appends the `count` steps that follow the row `base`.
    pub fn read(&mut self, base: i64, count: u32, steps: &mut Steps) -> Result<()> {
        let damaged =
            || unreadable("some stored steps cannot be read; `ninefold verify` finds them");
        let (first_step, first_mark) = (steps.kinds.len(), steps.marks.len());
        let mut rows = self.select.query((base, base.saturating_add(count.into())))?;
        while let Some(row) = rows.next()? {
            let id = row.get_ref_unwrap(0).as_i64().map_or(0, |id| id as usize);
            let kind = self.kinds.get(id).copied().flatten().ok_or_else(damaged)?;
            let (marks, _) = row.get_ref_unwrap(1).as_bytes().unwrap_or_default().as_chunks();
            steps.kinds.push((kind, marks.len()));
            steps.marks.extend_from_slice(marks);
        }
        let numbers = steps.marks[first_mark..].as_flattened_mut();
        numbers.iter_mut().for_each(|number| *number = number.wrapping_sub(b'0'));
        let is_sound = numbers.iter().all(|number| (1..=9).contains(number))
            && steps.kinds.len() - first_step == count as usize;
        if is_sound { Ok(()) } else { Err(damaged()) }
    }
}

impl Store {
    /// Visits every solve that has steps, in the order of `effects`, about `marks` marks at a time.
    pub fn each_solves(
        &self,
        marks: usize,
        mut visit: impl FnMut(Solves) -> Result<()>,
    ) -> Result<()> {
        let mut reader = StepReader::new(self)?;
        let mut select = self.connection.prepare(
            "SELECT puzzle_id, step_base, steps FROM solve_rows
             WHERE run_id = ? AND step_base IS NOT NULL ORDER BY puzzle_id",
        )?;
        let mut runs = self.runs()?;
        runs.sort_by(|a, b| a.name.cmp(&b.name));
        for run in runs {
            let fresh = || Solves { run: run.name.clone(), ..Solves::default() };
            let (mut rows, mut solves) = (select.query([run.id])?, fresh());
            while let Some(row) = rows.next()? {
                let (puzzle, base, count): (i64, i64, u32) = row.try_into()?;
                reader.read(base, count, &mut solves.steps)?;
                solves.puzzles.push((puzzle, count as usize));
                if solves.steps.marks.len() >= marks {
                    visit(std::mem::replace(&mut solves, fresh()))?;
                }
            }
            if !solves.steps.marks.is_empty() {
                visit(solves)?;
            }
        }
        Ok(())
    }
}
