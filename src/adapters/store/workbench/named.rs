//! The queries of `reports/`, embedded in the binary.

use super::text;

/// A query that is run by its name.
#[derive(Clone, Copy, Debug)]
pub struct NamedQuery {
    /// The name of its file, without `.sql`.
    pub name: &'static str,
    /// The content of its file.
    pub sql: &'static str,
}

macro_rules! embed {
    ($($name:literal,)*) => {
        &[$(NamedQuery {
            name: $name,
            sql: include_str!(concat!("../../../../reports/", $name, ".sql")),
        }),*]
    };
}

impl NamedQuery {
    /// Every named query, in alphabetical order.
    pub const ALL: &[Self] = embed![
        "accuracy-by-rating",
        "accuracy-by-rule",
        "bottleneck-rules",
        "chain-lengths",
        "coverage",
        "dropped",
        "equivalents",
        "family-needs",
        "first-faults",
        "guess-depth",
        "hardest",
        "hardest-puzzles",
        "leak-counts",
        "leaks",
        "pattern-digits",
        "pattern-houses",
        "publisher-difficulty",
        "rating-bounds",
        "rating-by-clues-and-effort",
        "rating-by-measure",
        "rating-distribution",
        "reject-reasons",
        "rule-cost",
        "rule-frequency",
        "rule-needs",
        "rule-phases",
        "rules-together",
        "run-comparison",
        "run-differences",
        "run-summary",
        "scale-differences",
        "slowest",
        "solve-path",
        "source-comparison",
        "source-copies",
        "source-overlap",
        "source-summary",
        "tiers",
        "timing",
        "uses-without",
    ];

    /// The query of this name, in any letter case and with `_` for `-`.
    pub fn find(name: &str) -> Option<Self> {
        let name = name.replace('_', "-");
        Self::ALL.iter().copied().find(|query| query.name.eq_ignore_ascii_case(&name))
    }

    /// Whether a text was meant as the name of a query: one word that is not a statement by itself.
    pub fn could_be_named(text: &str) -> bool {
        let statements = ["ANALYZE", "BEGIN", "COMMIT", "END", "REINDEX", "ROLLBACK", "VACUUM"];
        !text.is_empty()
            && text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
            && !statements.iter().any(|statement| statement.eq_ignore_ascii_case(text))
    }

    /// What its first line says that it is for.
    pub fn purpose(self) -> &'static str {
        self.sql.lines().next().unwrap_or_default().trim_start_matches(['-', ' '])
    }

    /// Its parameters, each with its default. An empty one stands for all.
    pub fn parameters(self) -> Vec<(&'static str, &'static str)> {
        let run = self.narrows_by_run().then_some(("run", ""));
        let source = self.narrows_by_source().then_some(("source", ""));
        text::defaults(self.sql).into_iter().chain(run).chain(source).collect()
    }
}
