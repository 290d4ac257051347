//! Choosing the puzzles of a narrowing, and what a report looks up about them.

use std::sync::Arc;

use super::ids::Ids;
use super::{Narrowing, Reader, joined};
use crate::adapters::store::workbench::{Parameter, Workbench, did_you_mean, text};
use crate::engine::rating::Scale;
use crate::engine::rules::Rule;
use crate::error::{Error, Result};
use crate::spelling::command;
use crate::table::{Table, Value};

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
                format!("there is no source {name}.{advice} {} lists them.", command("sources"));
            return Err(Error::not_found(cause));
        }
        Ok(ids)
    }

    /// Keeps to these sources and their puzzles.
    pub fn keep_sources(&self, narrowing: &Narrowing, sources: Vec<i64>) -> Result<Narrowing> {
        let choice =
            format!("SELECT puzzle_id FROM entries WHERE source_id IN ({})", joined(&sources));
        Ok(Narrowing { sources, ..self.keep(narrowing, choice)? })
    }

    /// Leaves out the superseded sources, and the puzzles that only they hold.
    pub fn keep_current(&self, narrowing: &Narrowing) -> Result<Narrowing> {
        let old = self.table("SELECT id FROM sources WHERE superseded_by IS NOT NULL")?;
        let superseded: Vec<_> = old.rows().map(|row| row.count("id") as i64).collect();
        if superseded.is_empty() {
            return Ok(narrowing.clone());
        }
        let held = |is| {
            format!("SELECT puzzle_id FROM entries WHERE source_id {is} ({})", joined(&superseded))
        };
        let choice = format!(
            "SELECT id FROM puzzles WHERE id NOT IN ({} EXCEPT {})",
            held("IN"),
            held("NOT IN")
        );
        Ok(Narrowing { superseded, ..self.keep(narrowing, choice)? })
    }

    /// How many puzzles a narrowing has.
    pub fn count_puzzles(&self, narrowing: &Narrowing) -> Result<u64> {
        narrowing.ids.as_ref().map_or_else(|| self.store.puzzle_count(), |ids| Ok(ids.count()))
    }

    /// How many of them a run has tried.
    pub fn count_tried(&self, narrowing: &Narrowing, run: &str) -> Result<u64> {
        self.count(narrowing, &format!("solves WHERE run = {}", text::literal(run)))
    }

    /// How many of them are rated on a scale.
    pub fn count_rated(&self, narrowing: &Narrowing, scale: Scale) -> Result<u64> {
        self.count(narrowing, &format!("scale_ratings WHERE scale = '{scale}'"))
    }

    /// Counts the chosen puzzles among some rows, which end in a condition.
    fn count(&self, narrowing: &Narrowing, rows: &str) -> Result<u64> {
        let chosen = self.chosen("puzzle_id", narrowing, Reader::ThisConnection)?;
        let sql = format!("SELECT count(*) FROM {rows} AND {chosen}");
        Ok(self.connection().query_row(&sql, [], |row| row.get::<_, i64>(0))? as u64)
    }

    /// How many microseconds a run with these rules took to solve a puzzle, if one has tried it.
    /// One that did not finish counts as endless.
    pub fn time_to_solve(&self, rules: &str, puzzle: i64) -> Result<Option<i64>> {
        let sql = "SELECT min(iif(steps > 0, micros, ?3)) FROM runs JOIN solves ON run = name \
                   WHERE rules = ?1 AND puzzle_id = ?2";
        Ok(self.connection().query_row(sql, (rules, puzzle, i64::MAX), |row| row.get(0))?)
    }

    /// The rules that a solve uses outside failed branches.
    pub fn path_rules(&self, run: &str, puzzle: i64) -> Result<Vec<Rule>> {
        let sql = "SELECT rule FROM rule_uses WHERE run = ? AND puzzle_id = ? AND path_uses > 0";
        Ok(self.names(sql, (run, puzzle))?.iter().filter_map(|key| Rule::from_key(key)).collect())
    }

    /// The `source_id`, `member` and `line` at which the narrowing's sources first have a puzzle.
    pub fn origin(&self, narrowing: &Narrowing, puzzle: i64) -> Result<Table> {
        let sql = "SELECT source_id, member, line FROM entries WHERE puzzle_id = :puzzle \
                   ORDER BY source_id, ordinal LIMIT 1";
        self.table_within(sql, &narrowing.with([("puzzle", puzzle.into())]))
    }

    /// For each source its `source_id` and `hash`, whether it `is_generated`, the `options` that it was
    /// read with, and the `kind`, `field` and `rules` of its check.
    pub fn fingerprints(&self, narrowing: &Narrowing) -> Result<Table> {
        let sql = "SELECT id AS source_id, sources.hash, sources.path GLOB 'generated-*[0-9]' AS is_generated, \
                   options, kind, field, rules FROM sources JOIN source_rows USING (id) \
                   LEFT JOIN check_rows ON source_id = id ORDER BY id";
        self.table_within(sql, narrowing)
    }

    /// Each `run` with each `version` of ninefold that solved for it.
    pub fn versions(&self, narrowing: &Narrowing) -> Result<Table> {
        self.table_within("SELECT DISTINCT run, version FROM solves", narrowing)
    }

    /// The `key` and `value` of the fields of a source's first entries.
    pub fn first_fields(&self, narrowing: &Narrowing, source: i64) -> Result<Table> {
        let sql = "SELECT key, substr(value, 1, 100) AS value \
                   FROM (SELECT fields FROM entries WHERE source_id = :source ORDER BY ordinal LIMIT 300), \
                   json_each(fields) WHERE value <> ''";
        self.table_within(sql, &narrowing.with([("source", source.into())]))
    }

    /// The `value` of a field in a source's rated entries, with `line`, `puzzle_id`, `er` and `effort`.
    /// It takes one puzzle in `stride`, scattered so that no rhythm of the file shows.
    pub fn field_values(
        &self,
        narrowing: &Narrowing,
        source: i64,
        key: &str,
        stride: u64,
    ) -> Result<Table> {
        let sql = "SELECT line, puzzle_id, er, effort, substr(value, 1, 100) AS value \
                   FROM entries CROSS JOIN ratings USING (puzzle_id) CROSS JOIN json_each(fields) \
                   WHERE source_id = :source AND key = :key AND value <> '' \
                   AND puzzle_id * 387413 % 1000003 * :stride < 1000003 ORDER BY ordinal";
        let values =
            [("source", source.into()), ("key", key.into()), ("stride", (stride as i64).into())];
        self.table_within(sql, &narrowing.with(values))
    }

    /// The names of the fields of the records that were checked.
    pub fn attempt_fields(&self, narrowing: &Narrowing) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT key FROM attempts JOIN entries USING (source_id, ordinal), json_each(fields)";
        Ok(self.table_within(sql, narrowing)?.rows().map(|row| row.text("key").into()).collect())
    }
}

impl Narrowing {
    /// The same with more parameters.
    pub fn with<'n>(&self, values: impl IntoIterator<Item = (&'n str, Value)>) -> Self {
        let mut narrowing = self.clone();
        narrowing
            .parameters
            .extend(values.into_iter().map(|(name, value)| Parameter::new(name, value)));
        narrowing
    }
}
