//! One solve, ready to store. Workers make these, so that the writer has only to write.

use std::borrow::Cow;
use std::time::Duration;

use super::trace::{Tally, Trace};
use crate::engine::costs::{Cost, Costs};
use crate::engine::rating::{Rating, Ratings};
use crate::engine::rules::Rule;
use crate::engine::solver::Solve;

const VERSION: Cow<str> = Cow::Borrowed(env!("CARGO_PKG_VERSION"));

/// What a run keeps of each solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Record {
    /// Every step
    All,
    /// Only the counts, in `solves` and `rule_uses`
    None,
}

/// How a solve ended. A later one in this order is worth more, and replaces an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// The solver failed.
    Error,
    /// The time ran out.
    Timeout {
        /// How much there was.
        allowed_micros: i64,
    },
    /// The grid was filled.
    Finished,
}

/// A row of `rating_rows`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rated {
    pub(super) ratings: Ratings,
    pub(super) effort: f64,
    pub(super) version: Cow<'static, str>,
}

/// Everything stored for one run and puzzle.
#[derive(Clone, Debug, PartialEq)]
pub struct SolveRecord {
    /// The puzzle.
    pub puzzle_id: i64,
    /// How it ended.
    pub ending: Ending,
    /// The highest rating reached.
    pub rating: Option<Rating>,
    /// What goes into `ratings`.
    pub rated: Option<Rated>,
    pub(super) hardest_rule: Option<Rule>,
    pub(super) micros: i64,
    pub(super) version: Cow<'static, str>,
    pub(super) tally: Tally,
    pub(super) costs: Vec<(Rule, Cost)>,
    /// The steps, if they are kept, and their digest.
    pub(super) trace: Option<(Trace, i32)>,
}

impl Ending {
    /// A timeout after `allowed`.
    pub fn timeout(allowed: Duration) -> Self {
        Self::Timeout { allowed_micros: micros(allowed) }
    }

    /// The ending that the columns `outcome` and `allowed_micros` stand for.
    pub(super) fn from_columns(outcome: &str, allowed_micros: Option<i64>) -> Self {
        match outcome {
            "deduced" | "guessed" => Self::Finished,
            "timeout" => Self::Timeout { allowed_micros: allowed_micros.unwrap_or(0) },
            _ => Self::Error,
        }
    }
}

impl Rated {
    /// As this release rated it.
    pub fn new(ratings: Ratings, effort: f64) -> Self {
        Self { ratings, effort, version: VERSION }
    }
}

impl SolveRecord {
    /// A solve that has nothing to show.
    pub fn unfinished(puzzle_id: i64, ending: Ending, time: Duration) -> Self {
        Self {
            puzzle_id,
            ending,
            rating: None,
            rated: None,
            hardest_rule: None,
            micros: micros(time),
            version: VERSION,
            tally: Tally::default(),
            costs: Vec::new(),
            trace: None,
        }
    }

    /// A solve by `rules` that filled the grid.
    pub fn finished(
        puzzle_id: i64,
        solve: &Solve,
        rules: &[Rule],
        (time, costs): (Duration, &Costs),
        record: Record,
    ) -> Self {
        let trace = Trace::new(&solve.steps);
        Self {
            rating: solve.rating(),
            hardest_rule: solve.hardest_rule(rules),
            tally: trace.tally(),
            costs: costs.iter().collect(),
            trace: (record == Record::All).then(|| {
                let digest = trace.digest();
                (trace, digest)
            }),
            ..Self::unfinished(puzzle_id, Ending::Finished, time)
        }
    }

    /// About how many bytes it adds to the file.
    pub fn stored_size(&self) -> u64 {
        let steps = self.trace.as_ref().map(|(t, _)| 12 * t.steps.len() + t.candidates.len());
        let rollups = 80 + 45 * self.tally.uses.len() + 6 * self.costs.len();
        (rollups + self.rated.as_ref().map_or(0, |_| 60) + steps.unwrap_or(0)) as u64
    }

    /// The value of `solves.outcome`.
    pub(super) fn outcome(&self) -> &'static str {
        match self.ending {
            Ending::Error => "error",
            Ending::Timeout { .. } => "timeout",
            Ending::Finished if self.tally.guesses > 0 => "guessed",
            Ending::Finished => "deduced",
        }
    }
}

/// Rounded up, so that no solve takes no time.
pub(super) fn micros(time: Duration) -> i64 {
    time.as_nanos().div_ceil(1000).try_into().unwrap_or(i64::MAX)
}
