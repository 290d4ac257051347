//! What searching for each rule costs and yields.

use std::time::Instant;

use crate::rules::Rule;

/// Reading the clock takes longer than finding a single, so only one solve in this many is timed.
const SAMPLE_EVERY: u64 = 16;

/// What the searches for one rule have cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// How many searches were made. Exact.
    pub tries: u64,
    /// How many of them found an inference. Exact.
    pub hits: u64,
    /// The time that they took, estimated from a sample.
    pub nanos: u64,
}

/// A [`Cost`] for each rule.
#[derive(Clone, Debug)]
pub struct Costs {
    by_rule: [Cost; Rule::COUNT],
    solves: u64,
    /// How many solves the current one stands for; 0 if it is not timed.
    weight: u64,
}

impl Default for Costs {
    fn default() -> Self {
        Self { by_rule: [Cost::default(); Rule::COUNT], solves: 0, weight: 0 }
    }
}

impl Costs {
    /// The rules that were tried, with their costs.
    pub fn iter(&self) -> impl Iterator<Item = (Rule, Cost)> + '_ {
        Rule::all().zip(self.by_rule).filter(|(_, cost)| cost.tries > 0)
    }

    /// Hands over the costs so far and starts again from zero.
    pub fn take(&mut self) -> Self {
        let taken = self.clone();
        self.by_rule.fill(Cost::default());
        taken
    }

    /// Decides whether the next solve is timed. The first few all are, so that small runs have times.
    pub fn begin_solve(&mut self) {
        self.solves += 1;
        self.weight = match self.solves {
            solves if solves <= SAMPLE_EVERY * SAMPLE_EVERY => 1,
            solves if solves.is_multiple_of(SAMPLE_EVERY) => SAMPLE_EVERY,
            _ => 0,
        };
    }

    /// Runs one search, and counts a try for each of the `rules` that it serves. They share its time.
    #[inline(always)]
    pub fn measure<T>(&mut self, rules: &[Rule], search: impl FnOnce() -> T) -> T {
        let started = (self.weight > 0).then(Instant::now);
        let found = search();
        let nanos = started.map_or(0, |started| {
            started.elapsed().as_nanos() as u64 * self.weight / rules.len() as u64
        });
        for rule in rules {
            let cost = &mut self.by_rule[rule.index()];
            cost.tries += 1;
            cost.nanos += nanos;
        }
        found
    }

    /// Counts a search that found an inference of `rule`.
    #[inline(always)]
    pub fn hit(&mut self, rule: Rule) {
        self.by_rule[rule.index()].hits += 1;
    }
}
