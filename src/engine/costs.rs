//! What searching for each rule costs and yields.

use std::time::{Duration, Instant};

use crate::engine::rules::Rule;

/// Reading the clock takes longer than finding a single. So a rule is timed about once for this many
/// nanoseconds of its searching, and its other searches count as long as its recent ones. The dear
/// rules, whose searches differ most, are always timed.
const NANOS_A_SAMPLE: u32 = 16_000;
/// The weight of a new sample in a rule's usual time is one in this many.
const MEMORY: u32 = 8;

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
    by_rule: [(Cost, Pace); Rule::COUNT],
}

/// What is known of how long a rule's searches take. [`Costs::take`] leaves it.
#[derive(Clone, Copy, Debug, Default)]
struct Pace {
    /// A moving average of the samples, or 0 before the first.
    usual_nanos: u32,
    /// How many searches go untimed before the next sample.
    untimed: u32,
}

impl Default for Costs {
    fn default() -> Self {
        Self { by_rule: [Default::default(); Rule::COUNT] }
    }
}

impl Costs {
    /// Hands over the rules that were tried, with their costs, and starts again from zero.
    ///
    /// The searches were part of `time`. The clock also runs while a thread waits for a core, so
    /// costs that add up to more are scaled down, far enough for each to be rounded up to microseconds.
    pub fn take(&mut self, time: Duration) -> Vec<(Rule, Cost)> {
        let tried = Rule::all().zip(&mut self.by_rule).filter(|(_, (cost, _))| cost.tries > 0);
        let mut costs = Vec::with_capacity(16);
        costs.extend(tried.map(|(rule, (cost, _))| (rule, std::mem::take(cost))));
        let total: u128 = costs.iter().map(|(_, cost)| u128::from(cost.nanos)).sum();
        let most = time.as_nanos().saturating_sub(1000 * costs.len() as u128);
        if total > most {
            for (_, cost) in &mut costs {
                cost.nanos = (u128::from(cost.nanos) * most / total) as u64;
            }
        }
        costs
    }

    /// Runs one search, and counts a try for each of the `rules` that it serves. They share its time.
    #[inline(always)]
    pub fn measure<T>(&mut self, rules: &[Rule], search: impl FnOnce() -> T) -> T {
        let pace = &mut self.by_rule[rules[0].index()].1;
        // The gap between two readings is what the clock itself takes, which would swamp a quick rule.
        let started = (pace.untimed == 0).then(|| [Instant::now(), Instant::now()]);
        let found = search();
        let nanos = match started {
            Some([before, started]) => {
                pace.sample(started.elapsed().saturating_sub(started - before))
            }
            None => {
                pace.untimed -= 1;
                pace.usual_nanos.into()
            }
        };
        for rule in rules {
            let cost = &mut self.by_rule[rule.index()].0;
            cost.tries += 1;
            cost.nanos += nanos.div_ceil(rules.len() as u64);
        }
        found
    }

    /// Counts a search that found an inference of `rule`.
    #[inline(always)]
    pub fn hit(&mut self, rule: Rule) {
        self.by_rule[rule.index()].0.hits += 1;
    }
}

impl Pace {
    /// Takes a sample, and gives it in nanoseconds.
    fn sample(&mut self, time: Duration) -> u64 {
        let nanos = (time.as_nanos() as u64).max(1);
        // A longer one may have been a wait for a core. It counts for itself, but not for others.
        let bounded = nanos.min((MEMORY * NANOS_A_SAMPLE).into()) as u32;
        self.usual_nanos = match self.usual_nanos {
            0 => bounded,
            usual => (usual * (MEMORY - 1) + bounded + MEMORY / 2) / MEMORY,
        };
        self.untimed = NANOS_A_SAMPLE / self.usual_nanos.max(100);
        nanos
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_during_a_search_never_makes_the_costs_exceed_the_solve() {
        let mut costs = Costs::default();
        costs.measure(&[Rule::GUESS], || std::thread::sleep(Duration::from_millis(2)));
        (0..500).for_each(|_| costs.measure(&[Rule::BACKTRACK], || ()));
        let taken = costs.take(Duration::from_micros(30));
        assert_eq!(taken.iter().map(|(_, cost)| cost.tries).sum::<u64>(), 501);
        assert!(taken.iter().map(|(_, cost)| cost.nanos.div_ceil(1000)).sum::<u64>() <= 30);
        assert!(costs.take(Duration::ZERO).is_empty());
    }
}
