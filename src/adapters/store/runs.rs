//! Runs: making them, and how far each has come.

use rusqlite::Connection;

use super::sources::NOW;
use super::values::count;
use super::{Ending, SolveRecord, Store};
use crate::engine::prose::near_matches;
use crate::engine::rating::Scale;
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};
use crate::spelling::{Command, command};

/// A named list of rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub(super) id: i64,
    /// The name.
    pub name: String,
    /// The keys, separated by commas.
    pub rules: String,
    /// The scale that it rates on, if any.
    pub scale: Option<Scale>,
    /// Whether it covers only the puzzles that were selected for it.
    pub(super) is_selective: bool,
    /// When it began.
    pub started_at: String,
}

impl Run {
    /// The command that solves with it, for a message.
    pub(crate) fn command(&self) -> Command {
        let rules = self.scale.map_or_else(|| set_name(&self.rules), |scale| scale.name().into());
        let solve = command("solve").with("rules", &rules);
        if rules == self.name { solve } else { solve.with("name", &self.name) }
    }
}

/// The name of the set with these keys, or else the keys.
pub fn set_name(keys: &str) -> String {
    let set = RuleSet::named_sets().find(|set| set.keys() == keys);
    set.map_or_else(|| keys.into(), |set| set.name().into())
}

/// Counts of solves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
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

impl Progress {
    /// The solves that filled their grid.
    pub(crate) fn finished(&self) -> u64 {
        self.deduced + self.guessed
    }

    /// All the solves.
    pub(crate) fn attempts(&self) -> u64 {
        self.finished() + self.timeouts + self.errors
    }

    /// The counts of one solve.
    pub(super) fn of(record: &SolveRecord) -> Self {
        let stored_steps = record.trace.as_ref().map_or(0, |_| record.tally.steps.into());
        let mut one = Self { stored_steps, ..Self::default() };
        *match record.ending {
            Ending::Error => &mut one.errors,
            Ending::Timeout { .. } => &mut one.timeouts,
            Ending::Finished if record.tally.guesses > 0 => &mut one.guessed,
            Ending::Finished => &mut one.deduced,
        } = 1;
        one
    }

    /// Counts more.
    pub(crate) fn add(&mut self, more: &Self) {
        self.deduced += more.deduced;
        self.guessed += more.guessed;
        self.timeouts += more.timeouts;
        self.errors += more.errors;
        self.stored_steps += more.stored_steps;
    }
}

impl Run {
    /// A run that is not stored yet.
    pub fn new(name: &str, rules: &RuleSet) -> Self {
        let (name, scale, started_at) = (name.into(), rules.scale(), String::new());
        Self { id: 0, name, rules: rules.keys(), scale, is_selective: true, started_at }
    }

    /// Fails unless the run has the rules of `other`.
    pub(super) fn expect_rules_of(&self, other: &Self) -> Result<()> {
        if (&self.rules, self.scale) == (&other.rules, other.scale) {
            return Ok(());
        }
        Err(Error::input(format_args!(
            "the run {:?} exists with other rules ({}), not {}; a name stands for one list of rules",
            self.name, self.rules, other.rules
        )))
    }
}

/// Every run, oldest first.
pub(super) fn load_runs(connection: &Connection) -> Result<Vec<Run>> {
    let select = "SELECT id, name, rules, scale, selective, started_at FROM run_rows ORDER BY id";
    let mut select = connection.prepare_cached(select)?;
    let runs = select.query_map([], |row| {
        let (id, name, rules, scale, is_selective, started_at) = row.try_into()?;
        Ok(Run { id, name, rules, scale, is_selective, started_at })
    })?;
    Ok(runs.collect::<Result<_, _>>()?)
}

impl Store {
    /// Every run, oldest first.
    pub fn runs(&self) -> Result<Vec<Run>> {
        load_runs(&self.connection)
    }

    /// The run with this name. If there is none, the error suggests one.
    pub fn run(&self, name: &str) -> Result<Run> {
        let mut runs = self.runs()?;
        if let Some(found) = runs.iter().position(|run| run.name == name) {
            return Ok(runs.swap_remove(found));
        }
        let advice = match near_matches(name, runs.iter().map(|run| run.name.as_str())).first() {
            Some(near) => format!("did you mean {near:?}?"),
            None => format!("{} lists them", command("runs")),
        };
        Err(Error::not_found(format_args!("there is no run `{name}`; {advice}")))
    }

    /// This database's run with the name of `like`, which fails if it has other rules. If need be it is
    /// made, and covers no puzzle until [`Store::choose`] gives it some.
    pub fn open_run(&self, like: &Run) -> Result<Run> {
        let transaction = self.begin()?;
        let insert = format!(
            "INSERT OR IGNORE INTO run_rows (name, rules, scale, selective, started_at)
             VALUES (?, ?, ?, 1, coalesce(nullif(?, ''), {NOW}))"
        );
        let row = (&like.name, &like.rules, like.scale.map(Scale::name), &like.started_at);
        self.connection.execute(&insert, row)?;
        let run = self.run(&like.name)?;
        run.expect_rules_of(like)?;
        transaction.commit()?;
        Ok(run)
    }

    /// How many puzzles there are.
    pub fn puzzle_count(&self) -> Result<u64> {
        Ok(self
            .connection
            .query_row("SELECT count(*) FROM puzzle_rows", [], |row| count(row, 0))?)
    }

    /// The highest id of a puzzle, or 0. Deleting a source leaves gaps below it.
    pub fn last_puzzle_id(&self) -> Result<i64> {
        let last = "SELECT coalesce(max(id), 0) FROM puzzle_rows";
        Ok(self.connection.query_row(last, [], |row| row.get(0))?)
    }

    /// How many puzzles were selected for a run, unless it covers them all.
    pub fn chosen_count(&self, run: &Run) -> Result<Option<u64>> {
        let select = "SELECT count(*) FROM chosen_rows WHERE run_id = ?";
        let chosen = || self.connection.query_row(select, [run.id], |row| count(row, 0));
        Ok(run.is_selective.then(chosen).transpose()?)
    }

    /// Counts a run's solves.
    pub fn progress(&self, run: &Run) -> Result<Progress> {
        let select = "SELECT count(*) FILTER (WHERE outcome = 'deduced'),
              count(*) FILTER (WHERE outcome = 'guessed'),
              count(*) FILTER (WHERE outcome = 'timeout'),
              count(*) FILTER (WHERE outcome = 'error'),
              coalesce(sum(steps) FILTER (WHERE step_base IS NOT NULL), 0)
            FROM solve_rows WHERE run_id = ?";
        Ok(self.connection.query_row(select, [run.id], |row| {
            Ok(Progress {
                deduced: count(row, 0)?,
                guessed: count(row, 1)?,
                timeouts: count(row, 2)?,
                errors: count(row, 3)?,
                stored_steps: count(row, 4)?,
            })
        })?)
    }
}
