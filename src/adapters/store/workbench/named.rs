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
        "coverage",
        "equivalents",
        "guess-depth",
        "hardest",
        "publisher-difficulty",
        "rating-by-clues-and-effort",
        "rating-distribution",
        "reject-reasons",
        "rule-cost",
        "rule-frequency",
        "rule-phases",
        "rules-together",
        "run-differences",
        "run-summary",
        "slowest",
        "solve-path",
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

    /// Its parameters, each with its default.
    pub fn parameters(self) -> Vec<(&'static str, &'static str)> {
        text::defaults(self.sql)
    }
}
