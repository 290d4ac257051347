//! Choosing the puzzles of a narrowing, and what a report looks up about them.

use std::sync::Arc;

use super::ids::Ids;
use super::{Narrowing, joined, ratings_on};
use crate::adapters::store::workbench::{Workbench, did_you_mean, text};
use crate::engine::rating::Scale;
use crate::error::{Error, Result};
use crate::table::Table;

impl Workbench {
    /// Leaves out of `narrowing` the puzzles whose ids are not in the result of `choice`.
    pub fn keep(&self, narrowing: &Narrowing, choice: String) -> Result<Narrowing> {
        let mut select = self.connection().prepare(&choice)?;
        let is_kept = |id: i64| narrowing.ids.as_ref().is_none_or(|ids| ids.contains(id));
        let mut ids = Ids::default();
        for id in select.query_map([], |row| row.get(0))? {
            ids.extend(Some(id?).filter(|&id| is_kept(id)));
        }
        let mut narrowed = narrowing.clone();
        if narrowing.ids.as_ref().is_none_or(|before| before.count() > ids.count()) {
            narrowed.choices.push(choice);
            narrowed.ids = Some(Arc::new(ids));
        }
        Ok(narrowed)
    }

    /// The ids of the sources that a name stands for. Fails if there are none.
    pub fn sources_named(&self, name: &str) -> Result<Vec<i64>> {
        let ids = self.store.sources_named(name)?;
        if ids.is_empty() {
            let advice = did_you_mean(name, &self.names("SELECT path FROM sources", [])?);
            let cause =
                format!("there is no source {name}.{advice} `ninefold sources` lists them.");
            return Err(Error::NotFound(cause));
        }
        Ok(ids)
    }

    /// Keeps to these sources and their puzzles.
    pub fn keep_sources(&self, narrowing: &Narrowing, sources: Vec<i64>) -> Result<Narrowing> {
        let choice =
            format!("SELECT puzzle_id FROM entries WHERE source_id IN ({})", joined(&sources));
        Ok(Narrowing { sources, ..self.keep(narrowing, choice)? })
    }

    /// Keeps to the puzzles that a run has tried.
    pub fn keep_tried(&self, narrowing: &Narrowing, run: &str) -> Result<Narrowing> {
        self.keep(
            narrowing,
            format!("SELECT puzzle_id FROM solves WHERE run = {}", text::literal(run)),
        )
    }

    /// How many puzzles a narrowing has.
    pub fn count_puzzles(&self, narrowing: &Narrowing) -> Result<u64> {
        narrowing.ids.as_ref().map_or_else(|| self.store.puzzle_count(), |ids| Ok(ids.count()))
    }

    /// How many of them a run has tried.
    pub fn count_tried(&self, narrowing: &Narrowing, run: &str) -> Result<u64> {
        self.count(narrowing, &format!("solves WHERE run = {}", text::literal(run)))
    }

    /// How many of them are rated on its scale.
    pub fn count_rated(&self, narrowing: &Narrowing) -> Result<u64> {
        self.count(narrowing, &format!("rating_rows WHERE scale = '{}'", narrowing.scale))
    }

    /// Counts the chosen puzzles among some rows, which end in a condition.
    fn count(&self, narrowing: &Narrowing, rows: &str) -> Result<u64> {
        let chosen = self.quick_choice(narrowing)?("puzzle_id");
        let sql = format!("SELECT count(*) FROM {rows} AND {chosen}");
        Ok(self.connection().query_row(&sql, [], |row| row.get::<_, i64>(0))? as u64)
    }

    /// The scales on which some puzzle is rated.
    pub fn scales_used(&self) -> Result<Vec<Scale>> {
        let mut used = Vec::new();
        for scale in Scale::ALL {
            if self.connection().prepare(&ratings_on(scale))?.exists([])? {
                used.push(scale);
            }
        }
        Ok(used)
    }

    /// How many microseconds a run with these rules took to solve a puzzle, if one has tried it.
    /// One that did not finish counts as endless.
    pub fn time_to_solve(&self, rules: &str, puzzle: i64) -> Result<Option<i64>> {
        let sql = "SELECT min(iif(steps > 0, micros, ?3)) FROM runs JOIN solves ON run = name \
                   WHERE rules = ?1 AND puzzle_id = ?2";
        Ok(self.connection().query_row(sql, (rules, puzzle, i64::MAX), |row| row.get(0))?)
    }

    /// The `source_id`, `member` and `line` at which the narrowing's sources first have a puzzle.
    pub fn origin(&self, narrowing: &Narrowing, puzzle: i64) -> Result<Table> {
        let sql = format!(
            "SELECT source_id, member, line FROM entries WHERE puzzle_id = {puzzle} \
             ORDER BY source_id, ordinal LIMIT 1"
        );
        self.table(&self.shadowed(&sql, narrowing, &self.quick_choice(narrowing)?)?)
    }
}
