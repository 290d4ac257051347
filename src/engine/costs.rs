//! What searching for each rule costs and yields.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::engine::rules::Rule;

/// Reading the clock takes longer than finding a single. So a rule's first searches are all timed, which
/// covers the rare and dear rules, and after that one in `SAMPLE_EVERY` stands for the rest.
const ALWAYS_TIMED: u64 = 1024;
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
    /// For each rule, its tries since the start. [`Costs::take`] leaves these.
    searches: [u64; Rule::COUNT],
}

impl Default for Costs {
    fn default() -> Self {
        Self { by_rule: [Cost::default(); Rule::COUNT], searches: [0; Rule::COUNT] }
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

    /// Runs one search, and counts a try for each of the `rules` that it serves. They share its time.
    #[inline(always)]
    pub fn measure<T>(&mut self, rules: &[Rule], search: impl FnOnce() -> T) -> T {
        let searches = &mut self.searches[rules[0].index()];
        *searches += 1;
        let weight = match *searches {
            ..=ALWAYS_TIMED => 1,
            searches => SAMPLE_EVERY * u64::from(searches.is_multiple_of(SAMPLE_EVERY)),
        };
        let started = (weight > 0).then(Instant::now);
        let found = search();
        let nanos = started.map_or(0, |started| net_nanos(started) * weight / rules.len() as u64);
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

/// The time since `started`, less what reading the clock takes, which would swamp the quickest rules.
fn net_nanos(started: Instant) -> u64 {
    static CLOCK: LazyLock<Duration> =
        LazyLock::new(|| (0..64).map(|_| Instant::now().elapsed()).min().unwrap_or_default());
    (started.elapsed().saturating_sub(*CLOCK).as_nanos() as u64).max(1)
}
