//! Stored steps, read as ranges of `step_rows`. The views `steps` and `effects` look up each row.

use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::{Row, Statement, Transaction};

use crate::adapters::store::Store;
use crate::adapters::store::error::unreadable;
use crate::adapters::store::kinds::load_kinds;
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
    select: Statement<'a>,
    /// By id. Ids count up from 1.
    kinds: Vec<Option<Kind>>,
    _moment: Transaction<'a>,
}

impl<'a> StepReader<'a> {
    pub fn new(store: &'a Store, detail: Detail) -> Result<Self> {
        let _moment = store.connection.unchecked_transaction()?;
        let by_id = load_kinds(&store.connection)?;
        let last = by_id.keys().copied().max().unwrap_or(0).min(1 << 20);
        let kinds = (0..=last).map(|id| by_id.get(&id).copied()).collect();
        store.connection.create_aggregate_function("pack", -1, FunctionFlags::SQLITE_UTF8, Pack)?;
        let columns = if detail == Detail::Marks { "kind_id, candidates" } else { "kind_id" };
        let select = format!("SELECT pack({columns}) FROM step_rows WHERE id > ? AND id <= ?");
        Ok(Self { select: store.connection.prepare(&select)?, kinds, _moment })
    }

    /// Appends the `count` steps that follow the row `base`.
    pub fn read(&mut self, base: i64, count: u32, steps: &mut Steps) -> Result<()> {
        let (range, before) = ((base, base.saturating_add(count.into())), steps.kinds.len());
        let unpack = |row: &Row| Ok(unpack(row.get_ref(0)?.as_blob()?, &self.kinds, steps));
        match self.select.query_row(range, unpack)? {
            Some(()) if steps.kinds.len() - before == count as usize => Ok(()),
            _ => Err(unreadable(format!(
                "some stored steps cannot be read; {} finds them",
                command("verify")
            ))),
        }
    }
}

/// Makes one blob of a solve's rows, since SQLite takes as long to hand over a row as to find it. For each
/// it has four bytes of `kind_id`, four for the length of `candidates`, and those.
struct Pack;

impl Aggregate<Vec<u8>, Vec<u8>> for Pack {
    fn init(&self, _: &mut Context) -> rusqlite::Result<Vec<u8>> {
        Ok(Vec::with_capacity(1000))
    }

    fn step(&self, row: &mut Context, packed: &mut Vec<u8>) -> rusqlite::Result<()> {
        let kind = row.get_raw(0).as_i64().map_or(0, |id| id as u32);
        let candidates = (row.len() > 1).then(|| row.get_raw(1).as_bytes().ok());
        let candidates = candidates.flatten().unwrap_or_default();
        packed.extend_from_slice(&kind.to_le_bytes());
        packed.extend_from_slice(&(candidates.len() as u32).to_le_bytes());
        packed.extend_from_slice(candidates);
        Ok(())
    }

    fn finalize(&self, _: &mut Context, packed: Option<Vec<u8>>) -> rusqlite::Result<Vec<u8>> {
        Ok(packed.unwrap_or_default())
    }
}

/// Appends what [`Pack`] made, unless it has a kind or a candidate that there is not.
fn unpack(mut packed: &[u8], kinds: &[Option<Kind>], steps: &mut Steps) -> Option<()> {
    while let Some((&id, rest)) = packed.split_first_chunk() {
        let (&length, rest) = rest.split_first_chunk()?;
        let candidates;
        (candidates, packed) = rest.split_at(u32::from_le_bytes(length) as usize);
        let (marks, _) = candidates.as_chunks::<3>();
        steps.kinds.push(((*kinds.get(u32::from_le_bytes(id) as usize)?)?, marks.len()));
        for mark in marks {
            let mark = mark.map(|number| number.wrapping_sub(b'0'));
            steps.marks.push(mark.iter().all(|number| (1..=9).contains(number)).then_some(mark)?);
        }
    }
    Some(())
}

impl Store {
    /// Visits every solve that has steps, by run and puzzle, about `rows` steps or marks at a time.
    pub fn each_solves(
        &self,
        detail: Detail,
        rows: usize,
        mut visit: impl FnMut(Solves) -> Result<()>,
    ) -> Result<()> {
        let mut reader = StepReader::new(self, detail)?;
        let mut select = self.connection.prepare(
            "SELECT puzzle_id, step_base, steps FROM solve_rows
             WHERE run_id = ? AND step_base IS NOT NULL ORDER BY puzzle_id",
        )?;
        let mut runs = self.runs()?;
        runs.sort_by(|a, b| a.name.cmp(&b.name));
        for run in runs {
            let fresh =
                || Solves { run: run.name.clone(), puzzles: Vec::new(), steps: Steps::default() };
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
