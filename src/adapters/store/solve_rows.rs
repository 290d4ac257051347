//! A solve as the values of its rows. Workers make these, so that the writer has only to insert them.

use std::ops::Range;

use super::bulk::{Mark, Rows, Values};
use super::kinds::KindIds;
use super::record::Worth;
use super::{Ending, Progress, Rated, Run, SolveRecord, costs, reasons};
use crate::engine::costs::Cost;
use crate::engine::rules::Rule;

const SOLVE_COLUMNS: &str = "puzzle_id, outcome, allowed_micros, step_base, digest, \
    steps, path_steps, guesses, backtracks, guess_depth, hardest_rule, rating, micros, version, \
    path_rules, costs, bottleneck";
pub(super) const STEP_COLUMNS: &str = "kind_id, candidates";
pub(super) const USE_COLUMNS: &str =
    "rule_id, uses, path_uses, early_tenths, late_tenths, first_seq, last_seq, step_base";
pub(super) const RATING_COLUMNS: &str = "er, ep, ed, tier, effort, version";

/// Room for more values than this is not used again, or in time every solve would have the longest one's.
const MOST_REUSED: usize = 1024;

/// How many tables a solve has rows in.
pub(super) const TABLES: usize = 5;

/// Those tables, in the order of [`SolveRows::parts`]. The steps come first.
pub(super) fn tables(run: &Run) -> [Rows; TABLES] {
    let of_run = |table, columns: &str| {
        Rows::new("FAIL", table, columns).with_constant("run_id", &run.id.to_string())
    };
    let scale = run.scale.map_or("NULL".into(), |scale| format!("'{scale}'"));
    [
        Rows::new("FAIL", "step_rows", STEP_COLUMNS),
        Rows::new("FAIL", "reason_rows", reasons::ALL_COLUMNS),
        of_run("solve_rows", SOLVE_COLUMNS),
        of_run("use_rows", &format!("puzzle_id, {USE_COLUMNS}")),
        Rows::new("REPLACE", "rating_rows", &format!("puzzle_id, {RATING_COLUMNS}"))
            .with_constant("scale", &scale),
    ]
}

/// The rows of one solve.
pub struct SolveRows {
    /// The puzzle.
    pub puzzle_id: i64,
    /// What it adds to a run's counts.
    pub progress: Progress,
    pub(super) worth: Worth,
    pub(super) costs: Vec<(Rule, Cost)>,
    pub(super) values: Values,
    ends: [Mark; TABLES],
}

impl SolveRows {
    /// Which of the values are for each of the [`tables`].
    pub(super) fn parts(&self) -> impl Iterator<Item = Range<Mark>> {
        self.ends
            .iter()
            .scan(Mark::default(), |start, &end| Some(std::mem::replace(start, end)..end))
    }
}

/// Makes [`SolveRows`] for one writer. Each thread has a clone.
#[derive(Clone)]
pub struct Encoder {
    kinds: KindIds,
    values: Values,
    packed: Vec<u8>,
}

impl Encoder {
    pub(super) fn new(kinds: KindIds) -> Self {
        Self { kinds, values: Values::default(), packed: Vec::new() }
    }

    /// The rows of a solve, in the room of some that are `spent`.
    pub fn encode(&mut self, record: SolveRecord, spent: Option<SolveRows>) -> SolveRows {
        self.values.clear();
        let parts: [fn(&mut Self, &SolveRecord); TABLES] =
            [Self::add_steps, Self::add_reasons, Self::add_solve, Self::add_uses, Self::add_rating];
        let ends = parts.map(|add| {
            add(self, &record);
            self.values.mark()
        });
        let spent = spent.map(|spent| spent.values).filter(|it| it.capacity() <= MOST_REUSED);
        let mut values = spent.unwrap_or_default();
        values.clear();
        values.append(&self.values, Mark::default()..self.values.mark(), 0);
        let (progress, worth) = (Progress::of(&record), record.worth());
        SolveRows {
            puzzle_id: record.puzzle_id,
            progress,
            worth,
            costs: record.costs,
            values,
            ends,
        }
    }

    fn add_steps(&mut self, record: &SolveRecord) {
        let Some((trace, _)) = &record.trace else { return };
        let kinds = trace.steps.iter().map(|&step| self.kinds.id(step));
        self.values.numbered_texts(&trace.candidates, kinds.zip(trace.lengths.iter().copied()));
    }

    fn add_reasons(&mut self, record: &SolveRecord) {
        let Some((trace, _)) = &record.trace else { return };
        reasons::write_all(trace, &self.kinds.rules, &mut self.values);
    }

    fn add_solve(&mut self, record: &SolveRecord) {
        let allowed_micros = match record.ending {
            Ending::Timeout { allowed_micros } => Some(allowed_micros),
            Ending::Error | Ending::Finished => None,
        };
        let tally = &record.tally;
        costs::pack(&record.costs, &self.kinds.rules, &mut self.packed);
        (self.values.integer(record.puzzle_id))
            .text(record.outcome())
            .or_null(allowed_micros, Values::integer)
            .or_null(step_before(record), Values::step)
            .or_null(record.trace.as_ref().map(|&(_, digest)| digest), Values::integer)
            .integer(tally.steps)
            .integer(tally.path_steps)
            .integer(tally.guesses)
            .integer(tally.backtracks)
            .integer(tally.guess_depth)
            .or_null(record.hardest_rule.map(Rule::key), Values::text)
            .or_null(record.rating.map(f64::from), Values::real)
            .integer(record.micros)
            .text(&record.version)
            .text(&record.path_rules)
            .blob(&self.packed)
            .or_null(record.bottleneck, Values::integer);
    }

    /// In the order of the table's key, so that each row is appended.
    fn add_uses(&mut self, record: &SolveRecord) {
        let ids = &self.kinds.rules;
        let mut uses: Vec<_> = record.tally.uses.iter().collect();
        uses.sort_unstable_by_key(|used| ids.id(used.rule));
        for used in uses {
            let ([early, late], [first, last]) = (used.packed_tenths(), used.span);
            self.values.integer(record.puzzle_id).integer(ids.id(used.rule));
            self.values.integer(used.uses).integer(used.path_uses).integer(early).integer(late);
            self.values.integer(first).integer(last).or_null(step_before(record), Values::step);
        }
    }

    fn add_rating(&mut self, record: &SolveRecord) {
        let Some(Rated { ratings, effort, version }) = &record.rated else { return };
        self.values.integer(record.puzzle_id);
        for rating in [ratings.er, ratings.ep, ratings.ed] {
            self.values.real(rating.into());
        }
        self.values.text(ratings.er.tier().name()).real(*effort).text(version);
    }
}

/// The `seq` whose id is `step_base`, if the steps are stored.
fn step_before(record: &SolveRecord) -> Option<u32> {
    record.trace.is_some().then_some(0)
}
