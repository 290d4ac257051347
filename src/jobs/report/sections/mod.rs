//! The report's sections. Each makes a chart and some findings of the rows of named queries.

mod agreement;
mod attempts;
mod copies;
mod cost;
mod coverage;
mod frequency;
mod guessing;
mod needs;
mod patterns;
mod phases;
mod ratings;
mod relations;
mod runs;
mod scales;
mod section;
mod timing;
mod together;

pub use coverage::greatest_gain;
pub use section::{Section, Worked};

use super::facts::Facts;

/// What a section is about.
pub struct Topic {
    /// Its heading.
    pub heading: &'static str,
    /// The name of its chart's files, and its anchor.
    pub name: &'static str,
    /// The queries that it reads.
    pub queries: &'static [&'static str],
    /// Makes it.
    pub make: fn(&Facts) -> Section,
}

/// A topic that is named after its first query.
const fn topic(
    heading: &'static str,
    queries: &'static [&str],
    make: fn(&Facts) -> Section,
) -> Topic {
    Topic { heading, name: queries[0], queries, make }
}

/// The sections in order.
pub const TOPICS: &[Topic] = &[
    topic("Accuracy against rating", &["accuracy-by-rating"], attempts::by_rating),
    topic("Accuracy against the hardest rule", &["accuracy-by-rule"], attempts::by_rule),
    topic("Where attempts first went wrong", &["first-faults"], attempts::first_faults),
    topic(
        "Copies, overlap and faulty records",
        &["source-copies", "leak-counts", "reject-reasons"],
        copies::section,
    ),
    topic("Rule frequency", &["rule-frequency"], frequency::section),
    topic("Coverage", &["coverage"], coverage::section),
    topic("Runs compared", &["run-comparison"], runs::section),
    topic("Guess depth", &["guess-depth"], guessing::section),
    topic("Timing", &["timing", "slowest"], timing::section),
    topic("Cost against yield", &["rule-cost"], cost::section),
    topic(
        "Ratings and tiers",
        &["rating-distribution", "tiers", "rating-bounds"],
        ratings::section,
    ),
    topic(
        "Rating against clues and effort",
        &["rating-by-clues-and-effort"],
        relations::clues_and_effort,
    ),
    Topic {
        heading: "The sources' own labels and times",
        name: "agreement",
        queries: &[],
        make: agreement::section,
    },
    topic("Rules that occur together", &["rules-together"], together::section),
    topic("Where rules fire", &["rule-phases"], phases::section),
    topic("The digits of patterns", &["pattern-digits"], patterns::digits),
    topic("The houses of patterns", &["pattern-houses"], patterns::houses),
    topic("Chain lengths", &["chain-lengths"], patterns::lengths),
    topic("What puzzles need", &["rule-needs", "family-needs"], needs::section),
    topic("Rating against the measures", &["rating-by-measure"], relations::measures),
    topic("Scales compared", &["scale-differences"], scales::section),
];

/// The names of the tables that sections work out themselves.
pub const WORKED: [&str; 2] = agreement::TABLES;
