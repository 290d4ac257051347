//! How the attempts fared, by the tier of their puzzles.

use serde::Serialize;

use crate::adapters::store::VerdictCount;
use crate::adapters::store::workbench::wilson;
use crate::engine::check::Verdict;
use crate::engine::rating::Tier;
use crate::jobs::ImportSummary;

/// What a check found. The counts cover all the records of its files, also those judged earlier.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheckSummary {
    /// The import.
    pub import: ImportSummary,
    /// How many records were judged this time.
    pub judged: u64,
    /// Each tier that has attempts, easiest first, and then `unrated` if a rating timed out.
    pub tiers: Vec<Accuracy>,
    /// All tiers together.
    pub all: Accuracy,
    /// Records whose puzzle has several solutions. They score nothing.
    pub several_solutions: u64,
    /// Records with no puzzle, or with one that has no solution. They score nothing.
    pub faulty: u64,
}

/// The verdicts of some attempts.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The tier of their puzzles, or `unrated` or `all`.
    pub tier: &'static str,
    /// How many there are.
    pub attempts: u64,
    /// Those that are right.
    pub right: u64,
    /// The share that is right, from 0 to 1, if there are any.
    pub accuracy: Option<f64>,
    /// The lower end of its 95% interval.
    pub accuracy_low: Option<f64>,
    /// The upper end.
    pub accuracy_high: Option<f64>,
    /// Those with a wrong digit.
    pub wrong: u64,
    /// Those with blanks, but no wrong digit.
    pub incomplete: u64,
    /// Those that change a given.
    pub changed_given: u64,
    /// Those in which nothing could be read.
    pub unreadable: u64,
}

impl CheckSummary {
    pub(super) fn new(import: ImportSummary, judged: u64, counts: &[VerdictCount]) -> Self {
        let (unscored, scored): (Vec<_>, Vec<_>) =
            counts.iter().partition(|count| count.verdict == Verdict::Unscored.name());
        let of_tier = |tier: Option<&'static str>| {
            let own = scored.iter().copied().filter(|count| count.tier.as_deref() == tier);
            Accuracy::of(tier.unwrap_or("unrated"), &own.collect::<Vec<_>>())
        };
        let tiers = Tier::ALL.map(|tier| Some(tier.name())).into_iter().chain([None]);
        let apart = |has_several_solutions: bool| {
            let own =
                unscored.iter().filter(|it| it.has_several_solutions == has_several_solutions);
            own.map(|count| count.attempts).sum()
        };
        Self {
            import,
            judged,
            tiers: tiers.map(of_tier).filter(|tier| tier.attempts > 0).collect(),
            all: Accuracy::of("all", &scored),
            several_solutions: apart(true),
            faulty: apart(false),
        }
    }
}

impl Accuracy {
    fn of(tier: &'static str, counts: &[&VerdictCount]) -> Self {
        let with = |verdict: Verdict| -> u64 {
            counts.iter().filter(|it| it.verdict == verdict.name()).map(|it| it.attempts).sum()
        };
        let (attempts, right) = (counts.iter().map(|it| it.attempts).sum(), with(Verdict::Right));
        let interval = wilson(right as f64, attempts as f64);
        Self {
            tier,
            attempts,
            right,
            accuracy: interval.map(|_| right as f64 / attempts as f64),
            accuracy_low: interval.map(|[low, _]| low),
            accuracy_high: interval.map(|[_, high]| high),
            wrong: with(Verdict::Wrong),
            incomplete: with(Verdict::Incomplete),
            changed_given: with(Verdict::ChangedGiven),
            unreadable: with(Verdict::Unreadable),
        }
    }
}
