//! The report's sections. Each makes a chart and some findings of the rows of named queries.

mod cost;
mod coverage;
mod frequency;
mod guessing;
mod needs;
mod patterns;
mod phases;
mod ratings;
mod relations;
mod scales;
mod section;
mod timing;
mod together;

pub use coverage::greatest_gain;
pub use section::Section;

use super::facts::Facts;

/// What a section is about.
pub struct Topic {
    /// Its heading.
    pub heading: &'static str,
    /// The queries that it reads. The first gives its name to the chart.
    pub queries: &'static [&'static str],
    /// Makes it.
    pub make: fn(&Facts) -> Section,
}

const fn topic(
    heading: &'static str,
    queries: &'static [&str],
    make: fn(&Facts) -> Section,
) -> Topic {
    Topic { heading, queries, make }
}

/// The sections in order.
pub const TOPICS: [Topic; 15] = [
    topic("Rule frequency", &["rule-frequency"], frequency::section),
    topic("Coverage", &["coverage"], coverage::section),
    topic("Guess depth", &["guess-depth"], guessing::section),
    topic("Timing", &["timing", "slowest"], timing::section),
    topic("Cost against yield", &["rule-cost"], cost::section),
    topic("Ratings and tiers", &["rating-distribution", "tiers"], ratings::section),
    topic(
        "Rating against clues and effort",
        &["rating-by-clues-and-effort"],
        relations::clues_and_effort,
    ),
    topic("Rules that occur together", &["rules-together"], together::section),
    topic("Where rules fire", &["rule-phases"], phases::section),
    topic("The digits of patterns", &["pattern-digits"], patterns::digits),
    topic("The houses of patterns", &["pattern-houses"], patterns::houses),
    topic("Chain lengths", &["chain-lengths"], patterns::lengths),
    topic("What puzzles need", &["rule-needs", "family-needs"], needs::section),
    topic("Rating against the measures", &["rating-by-measure"], relations::measures),
    topic("Scales compared", &["scale-differences"], scales::section),
];

impl Topic {
    /// The name of its chart's files, and its anchor.
    pub fn name(&self) -> &'static str {
        self.queries[0]
    }
}
