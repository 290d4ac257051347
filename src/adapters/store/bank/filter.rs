//! Finding the puzzles that meet some conditions, in one pass over narrow rows.

use std::ops::RangeInclusive;

use rusqlite::types::Value;

use crate::adapters::store::{Run, Store, StoreError};
use crate::engine::board::symmetry::Symmetry;
use crate::engine::rating::{Rating, Tier};
use crate::engine::rules::Rule;

/// The tables go by their public names, which a user's condition may mention. SQLite reads the wide
/// rows only if that condition needs them.
const TABLES: &str =
    "puzzle_rows AS puzzles LEFT JOIN rating_rows AS ratings ON ratings.puzzle_id = puzzles.id";

/// Conditions on a puzzle, all of which must hold. A list is met by any member, or if it is empty.
#[derive(Debug, Default)]
pub struct Filter {
    /// The tiers.
    pub tiers: Vec<Tier>,
    /// The range of ER.
    pub rating: Option<RangeInclusive<f64>>,
    /// The range of effort.
    pub effort: Option<RangeInclusive<f64>>,
    /// The range of the number of givens.
    pub clues: Option<RangeInclusive<f64>>,
    /// The symmetries. [`Symmetry::None`] is met only by a puzzle that has none.
    pub symmetries: Vec<Symmetry>,
    /// The ids of the sources.
    pub sources: Vec<i64>,
    /// What a run must have used.
    pub rules: Option<RuleUse>,
    /// A user's SQL condition on the columns of `puzzles` and `ratings`.
    pub condition: Option<String>,
}

/// Conditions on a puzzle's solve in one run.
#[derive(Debug)]
pub struct RuleUse {
    /// The run.
    pub run: Run,
    /// The hardest rule is one of these, unless there are none.
    pub hardest: Vec<Rule>,
    /// One rule of each group is used outside failed branches.
    pub uses: Vec<Vec<Rule>>,
}

/// A puzzle that meets a [`Filter`].
#[derive(Clone, Copy, Debug)]
pub struct Match {
    /// `puzzles.id`.
    pub id: i64,
    /// Equal exactly for equivalent puzzles.
    pub class: i64,
    /// The tier and the effort, if it is rated.
    pub grade: Option<(Tier, f64)>,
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

    /// The conditions in SQL, cheapest first, and the values of their parameters.
    fn to_sql(&self) -> (String, Vec<Value>) {
        let (mut terms, mut values) = (vec!["1".to_owned()], Vec::new());
        for (column, range) in
            [("er", &self.rating), ("effort", &self.effort), ("clues", &self.clues)]
        {
            if let Some(range) = range {
                terms.push(format!("{column} BETWEEN ? AND ?"));
                values.extend([Value::Real(*range.start()), Value::Real(*range.end())]);
            }
        }
        terms.push(any(&self.tiers, |tier| format!("tier = '{}'", tier.name())));
        terms.push(any(&self.symmetries, |symmetry| match symmetry.bit() {
            0 => "symmetry = 0".into(),
            bit => format!("symmetry & {bit}"),
        }));
        if !self.sources.is_empty() {
            let ids: Vec<_> = self.sources.iter().map(i64::to_string).collect();
            terms.push(format!(
                "EXISTS (SELECT 1 FROM entries INDEXED BY entries_by_puzzle
                         WHERE entries.puzzle_id = puzzles.id AND +source_id IN ({}))",
                ids.join(", ")
            ));
        }
        terms.extend(self.rules.as_ref().map(RuleUse::to_sql));
        // The line break ends any comment.
        terms.extend(self.condition.as_ref().map(|condition| format!("({condition}\n)")));
        (terms.join(" AND "), values)
    }
}

impl RuleUse {
    fn to_sql(&self) -> String {
        let mut terms = vec![any(&self.hardest, |rule| format!("hardest_rule = '{rule}'"))];
        for group in &self.uses {
            terms.push(any(group, |rule| format!("instr(path_rules, '\"{rule}\"')")));
        }
        let (run, terms) = (self.run.id, terms.join(" AND "));
        format!("puzzles.id IN (SELECT puzzle_id FROM solve_rows WHERE run_id = {run} AND {terms})")
    }
}

fn any<T>(members: &[T], term: impl Fn(&T) -> String) -> String {
    let terms: Vec<_> = members.iter().map(term).collect();
    if terms.is_empty() { "1".into() } else { format!("({})", terms.join(" OR ")) }
}

impl Store {
    /// Checks that `condition` is one SQL expression on the columns of `puzzles` and `ratings`.
    pub fn check_condition(&self, condition: &str) -> Result<(), ConditionError> {
        // Only a whole expression is valid both bare and in brackets.
        for clause in [condition.to_owned(), format!("({condition}\n)")] {
            let cause =
                match self.connection.prepare(&format!("SELECT 1 FROM {TABLES} WHERE {clause}")) {
                    Ok(statement) if statement.parameter_count() == 0 => continue,
                    Ok(_) => "it cannot take parameters".to_owned(),
                    Err(rusqlite::Error::SqlInputError { msg, .. }) => msg,
                    Err(error) => error.to_string(),
                };
            return Err(ConditionError(cause));
        }
        Ok(())
    }

    /// Visits the puzzles that meet `filter`, in order of id.
    pub fn each_match(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(Match) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let (conditions, values) = filter.to_sql();
        let sql =
            format!("SELECT id, class_id, er, effort FROM {TABLES} WHERE {conditions} ORDER BY id");
        let read = |row: &rusqlite::Row| {
            let tier = row.get::<_, Option<f64>>(2)?.map(|er| Rating::nearest(er).tier());
            Ok(Match { id: row.get(0)?, class: row.get(1)?, grade: tier.zip(row.get(3)?) })
        };
        let mut statement = self.connection.prepare(&sql).map_err(StoreError::from)?;
        let matches = statement.query_map(rusqlite::params_from_iter(values), read);
        for found in matches.map_err(StoreError::from)? {
            visit(found.map_err(StoreError::from)?)?;
        }
        Ok(())
    }
}
