//! Conditions on stored puzzles, as SQL.

use std::ops::RangeInclusive;

use crate::adapters::store::{Run, Store};
use crate::engine::board::symmetry::Symmetry;
use crate::engine::rating::{Scale, Tier};
use crate::engine::rules::Rule;

/// Conditions on a puzzle, all of which must hold. A list is met by any member, or if it is empty.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The tiers.
    pub tiers: Vec<Tier>,
    /// The range of ER.
    pub rating: Option<RangeInclusive<f64>>,
    /// The scale of the tiers, the rating, and the columns of `ratings` in the condition.
    pub scale: Scale,
    /// The range of effort.
    pub effort: Option<RangeInclusive<f64>>,
    /// The range of the number of givens.
    pub clues: Option<RangeInclusive<f64>>,
    /// The symmetries. [`Symmetry::None`] is met only by a puzzle that has none.
    pub symmetries: Vec<Symmetry>,
    /// The ids of the sources.
    pub sources: Vec<i64>,
    /// The name of a collection, whose order the matches then have.
    pub collection: Option<String>,
    /// What a run must have used.
    pub rules: Option<RuleUse>,
    /// A user's SQL condition on the columns of `puzzles` and `ratings`.
    pub condition: Option<String>,
}

/// Conditions on a puzzle's solve in one run.
#[derive(Clone, Debug)]
pub struct RuleUse {
    /// The run.
    pub run: Run,
    /// The hardest rule is one of these, unless there are none.
    pub hardest: Vec<Rule>,
    /// One rule of each group is used outside failed branches.
    pub uses: Vec<Vec<Rule>>,
    /// One rule of each group is needed.
    pub needs: Vec<Vec<Rule>>,
}

/// Why a user's SQL is not a condition on puzzles.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConditionError(String);

impl Filter {
    /// Whether only rated puzzles can meet it, whatever its SQL condition.
    pub fn needs_ratings(&self) -> bool {
        !self.tiers.is_empty() || self.rating.is_some() || self.effort.is_some()
    }

    /// A `SELECT` of the matching ids, as the column `id`, or `None` if every puzzle matches. It has
    /// no parameters and no order, and runs in any SQLite: `puzzle_id IN (...)` embeds it.
    pub fn ids_sql(&self) -> Option<String> {
        let is_everything = self.terms().is_empty() && self.collection.is_none();
        (!is_everything).then(|| self.select("id"))
    }

    /// A `SELECT` of some columns of the matches.
    pub(super) fn select(&self, columns: &str) -> String {
        format!("SELECT {columns} FROM {} WHERE {}", self.tables(), self.conditions())
    }

    /// All conditions as one.
    pub(super) fn conditions(&self) -> String {
        let terms = self.terms();
        if terms.is_empty() { "1".into() } else { terms.join(" AND ") }
    }

    /// The tables go by their public names, which a user's condition may mention. SQLite reads the
    /// wide rows only if that condition needs them.
    pub(super) fn tables(&self) -> String {
        let puzzles = match &self.collection {
            None => "puzzle_rows AS puzzles".into(),
            Some(name) => format!(
                "(SELECT puzzle_id AS member_id, position, key, level, label FROM members \
                 WHERE collection = {}) AS members \
                 CROSS JOIN puzzle_rows AS puzzles ON puzzles.id = member_id",
                literal(name)
            ),
        };
        format!("{puzzles} {}", self.join_ratings())
    }

    /// The clause that adds `ratings`, on the filter's scale, to `puzzles`.
    pub fn join_ratings(&self) -> String {
        let ratings = ratings_table(self.scale);
        format!("LEFT JOIN {ratings} AS ratings ON ratings.puzzle_id = puzzles.id")
    }

    /// The conditions, cheapest first.
    fn terms(&self) -> Vec<String> {
        let ranges = [("er", &self.rating), ("effort", &self.effort), ("clues", &self.clues)];
        let mut terms: Vec<_> = (ranges.into_iter())
            .filter_map(|(column, range)| Some(within(column, range.as_ref()?)))
            .collect();
        terms.extend(any(&self.tiers, |tier| format!("tier = '{}'", tier.name())));
        terms.extend(any(&self.symmetries, |symmetry| match symmetry.bit() {
            0 => "symmetry = 0".into(),
            bit => format!("symmetry & {bit}"),
        }));
        if !self.sources.is_empty() {
            terms.push(is_from(&self.sources));
        }
        terms.extend(self.rules.iter().flat_map(RuleUse::terms));
        // The line break ends any comment.
        terms.extend(self.condition.as_ref().map(|condition| format!("({condition}\n)")));
        terms
    }
}

impl RuleUse {
    fn terms(&self) -> Vec<String> {
        let mut solve = vec![format!("run_id = {} AND puzzle_id = puzzles.id", self.run.id)];
        solve.extend(any(&self.hardest, |rule| format!("hardest_rule = '{rule}'")));
        for group in &self.uses {
            solve.extend(any(group, |rule| format!("instr(path_rules, '\"{rule}\"')")));
        }
        let mut terms =
            vec![format!("EXISTS (SELECT 1 FROM solve_rows WHERE {})", solve.join(" AND "))];
        let run = literal(&self.run.name);
        let needed = self.needs.iter().filter_map(|group| any(group, |r| format!("rule = '{r}'")));
        terms.extend(needed.map(|rule| {
            format!(
                "EXISTS (SELECT 1 FROM needs WHERE run = {run} AND puzzle_id = puzzles.id AND {rule})"
            )
        }));
        terms
    }
}

/// A table with the columns of `rating_rows`, for one scale.
pub(super) fn ratings_table(scale: Scale) -> String {
    if scale == Scale::default() {
        return "rating_rows".into();
    }
    format!("(SELECT * FROM scale_rating_rows WHERE scale = '{}')", scale.name())
}

/// The condition that one of these sources holds the puzzle.
pub(super) fn is_from(sources: &[i64]) -> String {
    let ids: Vec<_> = sources.iter().map(i64::to_string).collect();
    format!(
        "EXISTS (SELECT 1 FROM entries INDEXED BY entries_by_puzzle \
         WHERE entries.puzzle_id = puzzles.id AND +source_id IN ({}))",
        ids.join(", ")
    )
}

/// The condition that a column lies in a range.
fn within(column: &str, range: &RangeInclusive<f64>) -> String {
    match (range.start(), *range.end()) {
        (low, f64::INFINITY) => format!("{column} >= {low}"),
        (low, high) => format!("{column} BETWEEN {low} AND {high}"),
    }
}

fn any<T>(members: &[T], term: impl Fn(&T) -> String) -> Option<String> {
    let terms: Vec<_> = members.iter().map(term).collect();
    (!terms.is_empty()).then(|| format!("({})", terms.join(" OR ")))
}

fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

impl Store {
    /// Checks that a filter's condition, if it has one, is one SQL expression on its tables.
    pub fn check_condition(&self, filter: &Filter) -> Result<(), ConditionError> {
        let Some(condition) = &filter.condition else { return Ok(()) };
        // Only a whole expression is valid both bare and in brackets.
        for clause in [condition.to_owned(), format!("({condition}\n)")] {
            let select = format!("SELECT 1 FROM {} WHERE {clause}", filter.tables());
            let cause = match self.connection.prepare(&select) {
                Ok(statement) if statement.parameter_count() == 0 => continue,
                Ok(_) => "it cannot take parameters".to_owned(),
                Err(rusqlite::Error::SqlInputError { msg, .. }) => msg,
                Err(error) => error.to_string(),
            };
            return Err(ConditionError(cause));
        }
        Ok(())
    }
}
