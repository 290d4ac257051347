//! A selection as SQL.

use std::ops::{Deref, RangeInclusive};

use crate::adapters::store::{Run, Store};
use crate::engine::rating::{Scale, Tier};
use crate::engine::rules::Rule;
use crate::selection::Selection;

/// A selection, with what its names stand for in one database.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The conditions, on the scale that is in use. Its fields can be read as the filter's own.
    pub selection: Selection,
    /// The ids of the sources.
    pub source_ids: Vec<i64>,
    /// The run that the conditions on rules look in.
    pub solved_by: Option<Run>,
    /// The ids of the sources that are not superseded, if what only the others hold is left out.
    pub latest: Option<Vec<i64>>,
}

/// For a selection that names no source, run or rule.
impl From<Selection> for Filter {
    fn from(selection: Selection) -> Self {
        Self { selection, ..Self::default() }
    }
}

impl Deref for Filter {
    type Target = Selection;

    fn deref(&self) -> &Selection {
        &self.selection
    }
}

/// Why a user's SQL is not a condition on puzzles.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConditionError(String);

impl Filter {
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
        if !self.source_ids.is_empty() {
            terms.push(is_from(&self.source_ids));
        }
        // A member of a collection may be in no source at all.
        terms.extend(self.latest.as_ref().map(|ids| {
            let is_loose =
                "NOT EXISTS (SELECT 1 FROM entries WHERE entries.puzzle_id = puzzles.id)";
            format!("({} OR {is_loose})", is_from(ids))
        }));
        terms.extend(self.solved_by.iter().flat_map(|run| self.terms_on(run)));
        // The line break ends any comment.
        terms.extend(self.condition.as_ref().map(|condition| format!("({condition}\n)")));
        terms
    }

    /// The conditions on the puzzle's solve in a run.
    fn terms_on(&self, run: &Run) -> Vec<String> {
        let is_hardest = |rule: &Rule| format!("hardest_rule = '{rule}'");
        let is_used = |&rule: &Rule| match rule {
            // A guess that failed is on no path, though the backtrack from it is.
            Rule::GUESS => "guesses > 0".into(),
            _ => format!("instr(path_rules, '\"{rule}\"')"),
        };
        let mut solve = vec![format!("run_id = {} AND puzzle_id = puzzles.id", run.id)];
        solve.extend(self.hardest.iter().filter_map(|group| any(group, is_hardest)));
        solve.extend(self.uses.iter().filter_map(|group| any(group, is_used)));
        if let Some(set) = &self.solvable {
            let is_within = any(set.rules(), is_hardest).unwrap_or("0".into());
            solve.push(format!("outcome = 'deduced' AND (hardest_rule IS NULL OR {is_within})"));
        }
        let mut terms =
            vec![format!("EXISTS (SELECT 1 FROM solve_rows WHERE {})", solve.join(" AND "))];
        let run = literal(&run.name);
        let needed = self.needs.iter().filter_map(|group| any(group, |r| format!("rule = '{r}'")));
        terms.extend(needed.map(|rule| {
            format!(
                "EXISTS (SELECT 1 FROM needs WHERE run = {run} AND puzzle_id = puzzles.id AND {rule})"
            )
        }));
        terms
    }
}

/// The rows of `rating_rows` on one scale.
pub(super) fn ratings_table(scale: Scale) -> String {
    format!("(SELECT * FROM rating_rows WHERE scale = '{}')", scale.name())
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
    /// How many of a filter's puzzles each tier has, easiest first.
    pub fn tier_counts(&self, filter: &Filter) -> rusqlite::Result<Vec<(Tier, u64)>> {
        let counts =
            Tier::ALL.map(|tier| format!("count(*) FILTER (WHERE tier = '{}')", tier.name()));
        let chosen = filter.ids_sql().map(|ids| format!("WHERE puzzle_id IN ({ids})"));
        let (counts, ratings) = (counts.join(", "), ratings_table(filter.scale));
        let select = format!("SELECT {counts} FROM {ratings} {}", chosen.unwrap_or_default());
        self.connection.query_row(&select, [], |row| {
            let count = |column| row.get(column).map(i64::unsigned_abs);
            (0..).zip(Tier::ALL).map(|(column, tier)| Ok((tier, count(column)?))).collect()
        })
    }

    /// How many puzzles a filter might select, if they had a rating.
    pub fn unrated_count(&self, filter: &Filter) -> crate::error::Result<u64> {
        self.count_within_reach(filter, "er IS NULL".into())
    }

    /// How many puzzles a filter might select, if their needs in a run were measured.
    pub fn unmeasured_count(&self, filter: &Filter, run: &Run) -> crate::error::Result<u64> {
        let own = format!("run_id = {} AND puzzle_id = puzzles.id", run.id);
        let condition = format!(
            "EXISTS (SELECT 1 FROM solve_rows WHERE {own} AND outcome = 'deduced')
             AND NOT EXISTS (SELECT 1 FROM sufficient_rows WHERE {own})"
        );
        self.count_within_reach(filter, condition)
    }

    /// How many puzzles of a filter's sources, collection, clues and symmetries meet a condition.
    fn count_within_reach(&self, filter: &Filter, condition: String) -> crate::error::Result<u64> {
        let Selection { collection, clues, symmetries, scale, .. } = filter.selection.clone();
        let names_none = filter.source_ids.is_empty() && collection.is_none();
        let (latest, condition) = (self.current_sources()?.filter(|_| names_none), Some(condition));
        let selection =
            Selection { collection, clues, symmetries, scale, condition, ..Selection::default() };
        self.match_count(&Filter {
            source_ids: filter.source_ids.clone(),
            latest,
            ..selection.into()
        })
    }

    /// Whether any puzzle is rated on a scale.
    pub fn has_ratings(&self, scale: Scale) -> rusqlite::Result<bool> {
        self.connection.prepare(&format!("SELECT 1 FROM {}", ratings_table(scale)))?.exists([])
    }

    /// Whether some puzzle lacks a rating on the default scale, while another scale is in use.
    pub fn scales_compete(&self) -> crate::error::Result<bool> {
        for other in Scale::ALL.into_iter().filter(|&scale| scale != Scale::default()) {
            if self.has_ratings(other)? {
                return Ok(self.rated_count(Scale::default())? < self.puzzle_count()?);
            }
        }
        Ok(false)
    }

    /// The scale that has rated the most puzzles of these sources and this collection, as far as
    /// they are given. Of equals it is the first, which is the default.
    pub fn usual_scale(
        &self,
        sources: &[i64],
        collection: Option<&str>,
    ) -> crate::error::Result<Scale> {
        if !self.scales_compete()? {
            return Ok(Scale::default());
        }
        let (collection, rating) = (collection.map(String::from), Some(0.0..=f64::INFINITY));
        let selection = Selection { collection, rating, ..Selection::default() };
        let mut rated = Filter { source_ids: sources.into(), ..selection.into() };
        let mut best = (0, Scale::default());
        for scale in Scale::ALL {
            rated.selection.scale = scale;
            let count = self.match_count(&rated)?;
            if count > best.0 {
                best = (count, scale);
            }
        }
        Ok(best.1)
    }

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
