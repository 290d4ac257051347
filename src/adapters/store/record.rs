//! All that is stored of one solve.

use std::borrow::Cow;
use std::time::Duration;

use rusqlite::Row;

use super::tally::Tally;
use super::trace::Trace;
use crate::engine::costs::Cost;
use crate::engine::rating::{Rating, Ratings};
use crate::engine::rules::Rule;
use crate::engine::solver::{Solve, Step};

const VERSION: Cow<str> = Cow::Borrowed(env!("CARGO_PKG_VERSION"));

/// What a run keeps of each solve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Record {
    /// Every step.
    #[default]
    All,
    /// Only the counts, in `solves` and `rule_uses`.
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

/// Of two solves of one puzzle, the later in this order is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Worth {
    pub ending: Ending,
    pub has_steps: bool,
}

/// A puzzle's ratings on one scale.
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
    /// What goes into `scale_ratings`.
    pub rated: Option<Rated>,
    pub(super) hardest_rule: Option<Rule>,
    /// The `seq` of `bottlenecks`.
    pub(super) bottleneck: Option<u32>,
    pub(super) micros: i64,
    pub(super) version: Cow<'static, str>,
    pub(super) tally: Tally,
    /// As [`Tally::path_rules`] gives it.
    pub(super) path_rules: String,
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

impl Worth {
    /// The columns of `solve_rows` that [`Worth::read`] takes, in order.
    pub(super) const COLUMNS: &str = "outcome, allowed_micros, step_base";

    pub(super) fn read(row: &Row) -> rusqlite::Result<Self> {
        let ending = Ending::from_columns(row.get_ref(0)?.as_str()?, row.get(1)?);
        Ok(Self { ending, has_steps: row.get::<_, Option<i64>>(2)?.is_some() })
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
            bottleneck: None,
            micros: micros(time),
            version: VERSION,
            tally: Tally::default(),
            path_rules: "[]".into(),
            costs: Vec::new(),
            trace: None,
        }
    }

    /// A solve by `rules` that filled the grid.
    pub fn finished(
        puzzle_id: i64,
        solve: &Solve,
        rules: &[Rule],
        (time, costs): (Duration, Vec<(Rule, Cost)>),
        record: Record,
    ) -> Self {
        let steps = solve.steps.iter().map(|Step { inference, depth, on_path, .. }| {
            (inference.rule, *depth, *on_path, inference.placement().is_some())
        });
        let tally = Tally::of(steps);
        let mut finished = Self {
            rating: solve.rating(),
            hardest_rule: solve.hardest_rule(rules),
            path_rules: tally.path_rules(),
            tally,
            costs,
            ..Self::unfinished(puzzle_id, Ending::Finished, time)
        };
        let steps = solve.steps.iter().map(|step| (step.inference.rule, step.rating, step.on_path));
        finished.bottleneck = finished.find_bottleneck(steps);
        if record == Record::All {
            let trace = Trace::new(&solve.steps);
            let digest = trace.digest();
            finished.trace = Some((trace, digest));
        } else {
            finished.tally.uses.iter_mut().for_each(|used| used.span = [0; 2]);
        }
        finished
    }

    /// The `seq` of the first step on the path with the solve's hardest rule and its rating. Each step
    /// is its rule, its rating and whether it is on the path.
    pub(super) fn find_bottleneck(
        &self,
        mut steps: impl Iterator<Item = (Rule, Option<Rating>, bool)>,
    ) -> Option<u32> {
        let hardest = (self.hardest_rule?, self.rating, true);
        steps.position(|step| step == hardest).map(|index| index as u32 + 1)
    }

    /// About how many bytes it adds to the file.
    pub fn stored_size(&self) -> u64 {
        let rules = self.tally.uses.len();
        let steps = self.trace.as_ref().map_or(0, |(trace, _)| {
            12 * trace.steps.len() + trace.candidates.len() + 28 * trace.patterns.len()
        });
        let rollups = 85 + 40 * rules + 6 * self.costs.len();
        (rollups + self.rated.as_ref().map_or(0, |_| 60) + steps) as u64
    }

    pub(super) fn worth(&self) -> Worth {
        Worth { ending: self.ending, has_steps: self.trace.is_some() }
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
