//! Runs: making, listing, emptying and deleting them.

use super::sources::NOW;
use super::{SolveWriter, Store, StoreError, Tick, format};
use crate::Error;
use crate::engine::prose::near_matches;
use crate::engine::rating::Tier;
use crate::engine::solver::RuleSet;

/// How many solves one transaction deletes.
const SOLVES_AT_ONCE: u64 = 1024;

/// A named list of rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub(super) id: i64,
    /// The name.
    pub name: String,
    /// The keys, separated by commas.
    pub rules: String,
    /// Whether it fills `ratings`.
    pub rated: bool,
    /// When it began.
    pub started_at: String,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Puzzles solved with no guess.
    pub deduced: u64,
    /// Puzzles solved with guesses.
    pub guessed: u64,
    /// Puzzles whose time ran out.
    pub timeouts: u64,
    /// Puzzles on which the solver failed.
    pub errors: u64,
    /// Rows in `steps`.
    pub stored_steps: u64,
}

impl Run {
    /// Fails unless the run has these keys.
    pub(super) fn expect_rules(&self, keys: &str) -> Result<(), StoreError> {
        if self.rules == keys {
            return Ok(());
        }
        Err(Error::Input(format!(
            "the run {:?} exists with other rules ({}), not {keys}; a name stands for one list of rules",
            self.name, self.rules
        )))
    }
}

impl Store {
    /// Every run, oldest first.
    pub fn runs(&self) -> Result<Vec<Run>, StoreError> {
        let select = "SELECT id, name, rules, rated, started_at FROM run_rows ORDER BY id";
        let mut select = self.connection.prepare(select)?;
        let runs = select.query_map([], |row| {
            let (id, name, rules, rated, started_at) = row.try_into()?;
            Ok(Run { id, name, rules, rated, started_at })
        })?;
        Ok(runs.collect::<Result<_, _>>()?)
    }

    /// The run with this name. If there is none, the error suggests one.
    pub fn run(&self, name: &str) -> Result<Run, Error> {
        let mut runs = self.runs()?;
        if let Some(found) = runs.iter().position(|run| run.name == name) {
            return Ok(runs.swap_remove(found));
        }
        let advice = match near_matches(name, runs.iter().map(|run| run.name.as_str())).first() {
            Some(near) => format!("did you mean {near:?}?"),
            None => "`ninefold runs` lists them".into(),
        };
        Err(Error::NotFound(format!("there is no run `{name}`; {advice}")))
    }

    /// The run with this name, which is made if need be. Fails if it has other rules.
    pub fn open_run(&self, name: &str, rules: &RuleSet) -> Result<Run, StoreError> {
        self.add_run((name, &rules.keys(), rules.is_se(), None))
    }

    /// Takes the name, the keys, whether it rates, and when it began unless that is now.
    pub(super) fn add_run(&self, row: (&str, &str, bool, Option<&str>)) -> Result<Run, StoreError> {
        let insert = format!(
            "INSERT OR IGNORE INTO run_rows (name, rules, rated, started_at)
             VALUES (?, ?, ?, coalesce(?, {NOW}))"
        );
        self.connection.execute(&insert, row)?;
        let (name, keys, ..) = row;
        let run = self.runs()?.into_iter().find(|run| run.name == name);
        let run = run.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        run.expect_rules(keys)?;
        Ok(run)
    }

    /// How many puzzles there are.
    pub fn puzzle_count(&self) -> Result<u64, StoreError> {
        let count = "SELECT count(*) FROM puzzle_rows";
        Ok(self.connection.query_row(count, [], |row| row.get::<_, i64>(0))? as u64)
    }

    /// The highest id of a puzzle, or 0. Deleting a source leaves gaps below it.
    pub fn last_puzzle_id(&self) -> Result<i64, StoreError> {
        let last = "SELECT coalesce(max(id), 0) FROM puzzle_rows";
        Ok(self.connection.query_row(last, [], |row| row.get(0))?)
    }

    /// Counts a run's solves.
    pub fn progress(&self, run: &Run) -> Result<Progress, StoreError> {
        let select = "SELECT count(*) FILTER (WHERE outcome = 'deduced'),
              count(*) FILTER (WHERE outcome = 'guessed'),
              count(*) FILTER (WHERE outcome = 'timeout'),
              count(*) FILTER (WHERE outcome = 'error'),
              coalesce(sum(steps) FILTER (WHERE step_base IS NOT NULL), 0)
            FROM solve_rows WHERE run_id = ?";
        Ok(self.connection.query_row(select, [run.id], |row| {
            let count = |column| row.get::<_, i64>(column).map(|count| count as u64);
            Ok(Progress {
                deduced: count(0)?,
                guessed: count(1)?,
                timeouts: count(2)?,
                errors: count(3)?,
                stored_steps: count(4)?,
            })
        })?)
    }

    /// How many rated puzzles each tier has, easiest first.
    pub fn tier_counts(&self) -> Result<Vec<(Tier, u64)>, StoreError> {
        let mut select =
            self.connection.prepare("SELECT count(*) FROM rating_rows WHERE tier = ?")?;
        let count = |tier: Tier| {
            Ok((tier, select.query_row([tier.name()], |row| row.get::<_, i64>(0))? as u64))
        };
        Tier::ALL.into_iter().map(count).collect()
    }

    /// Deletes a run's solves in short transactions, which need little room on a full disk.
    pub fn clear_run(&self, run: &Run, tick: Tick) -> anyhow::Result<()> {
        let mut writer = SolveWriter::new(self, run)?;
        let mut last =
            (self.connection).prepare("SELECT max(puzzle_id) FROM solve_rows WHERE run_id = ?")?;
        let mut removed = 0_u64;
        while let Some(puzzle_id) = last.query_row([run.id], |row| row.get(0))? {
            writer.remove(puzzle_id)?;
            tick()?;
            removed += 1;
            if removed.is_multiple_of(SOLVES_AT_ONCE) {
                writer.commit()?;
                writer = SolveWriter::new(self, run)?;
            }
        }
        Ok(writer.commit()?)
    }

    /// Deletes a run, and gives the file's unused pages back to the system.
    pub fn delete_run(&self, run: &Run, tick: Tick) -> anyhow::Result<()> {
        self.clear_run(run, tick)?;
        self.connection.execute("DELETE FROM run_rows WHERE id = ?", [run.id])?;
        let mut vacuum = self.connection.prepare("PRAGMA incremental_vacuum(256)")?;
        for _ in (0..format::pragma(&self.connection, "freelist_count")?).step_by(256) {
            vacuum.query_map([], |_| Ok(()))?.try_for_each(|page| page)?;
        }
        Ok(())
    }
}
