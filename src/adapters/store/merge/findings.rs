//! Merging the rows that hang on a puzzle or a record: measures, needs, selections, collections and
//! attempts.

use rusqlite::OptionalExtension;

use super::Merger;
use crate::adapters::store::Run;
use crate::engine::measure::Measure;
use crate::error::Result;

/// Follows one of their tables that has a `puzzle_id`, and adds `our_id`.
const TRANSLATED: &str = "CROSS JOIN puzzle_ids ON their_id = puzzle_id";

/// How many attempts one transaction takes.
const ATTEMPTS_AT_ONCE: i64 = 4096;

impl Merger<'_> {
    pub(super) fn copy_chosen(&self, theirs: &Run, ours: &Run) -> Result<()> {
        let insert = format!(
            "INSERT OR IGNORE INTO chosen_rows
             SELECT ?, our_id, 0 FROM theirs.chosen_rows {TRANSLATED} WHERE run_id = ?"
        );
        Ok(self.ours.connection.execute(&insert, [ours.id, theirs.id]).map(drop)?)
    }

    /// The same rules give the same rows, so those that we have already are simply left. `sufficient`
    /// comes last, since it marks a solve as measured.
    pub(super) fn copy_needs(&self, theirs: &Run, ours: &Run) -> Result<()> {
        let rule = &*format!("{}(rule_id)", self.our_rule);
        for (table, what) in
            [("need_rows", rule), ("family_need_rows", "family"), ("sufficient_rows", rule)]
        {
            let insert = format!(
                "INSERT OR IGNORE INTO {table} SELECT ?1, our_id, {what} FROM theirs.{table} {TRANSLATED}
                 WHERE run_id = ?2
                   AND EXISTS (SELECT 1 FROM main.solve_rows WHERE run_id = ?1 AND puzzle_id = our_id)"
            );
            self.ours.connection.execute(&insert, [ours.id, theirs.id])?;
        }
        Ok(())
    }

    pub(super) fn copy_measures(&self) -> Result<()> {
        let columns = Measure::ALL.map(Measure::column);
        let fill = columns.map(|name| format!("{name} = coalesce({name}, excluded.{name})"));
        let (list, fill) = (columns.join(", "), fill.join(", "));
        let upsert = format!(
            "INSERT INTO measure_rows (puzzle_id, known, {list})
             SELECT our_id, known, {list} FROM theirs.measure_rows {TRANSLATED} WHERE 1
             ON CONFLICT DO UPDATE SET known = known | excluded.known, {fill}"
        );
        Ok(self.ours.connection.execute(&upsert, []).map(drop)?)
    }

    /// Of two collections with one name, one is known to begin with the other.
    pub(super) fn copy_collections(&self) -> Result<()> {
        let transaction = self.ours.begin()?;
        self.ours.connection.execute_batch(&format!(
            "INSERT OR IGNORE INTO collection_rows (name, created_at)
             SELECT name, created_at FROM theirs.collection_rows ORDER BY id;
             INSERT OR IGNORE INTO member_rows (collection_id, position, puzzle_id, key, level, label)
             SELECT c.id, position, our_id, key, level, label
             FROM theirs.members {TRANSLATED} JOIN main.collection_rows AS c ON c.name = collection"
        ))?;
        transaction.commit()
    }

    /// Where we have judged a source by other rules, our attempts stand.
    pub(super) fn copy_attempts(&self) -> Result<()> {
        let connection = &self.ours.connection;
        let mut select = connection.prepare(
            "SELECT t.id, o.id FROM theirs.check_rows
             JOIN theirs.source_rows AS t ON t.id = source_id
             JOIN main.source_rows AS o USING (hash, options)",
        )?;
        let sources = select.query_map([], |row| row.try_into())?;
        for (theirs, ours) in sources.collect::<Result<Vec<(i64, i64)>, _>>()? {
            let check = "SELECT ?2, kind, field, rules FROM theirs.check_rows WHERE source_id = ?1";
            connection
                .execute(&format!("INSERT OR IGNORE INTO check_rows {check}"), [theirs, ours])?;
            let same = format!("{check} INTERSECT SELECT * FROM main.check_rows");
            if connection.prepare(&same)?.exists([theirs, ours])? {
                self.copy_attempts_of(theirs, ours)?;
            }
        }
        Ok(())
    }

    fn copy_attempts_of(&self, theirs: i64, ours: i64) -> Result<()> {
        let (connection, mut after) = (&self.ours.connection, 0);
        let next = "SELECT ordinal FROM theirs.attempt_rows WHERE source_id = ? AND ordinal > ?";
        let within = "source_id = ?1 AND ordinal >= ?3 AND ordinal < ?3 + ?4";
        while let Some::<i64>(first) =
            connection.query_row(next, [theirs, after], |row| row.get(0)).optional()?
        {
            self.ours.context.check()?;
            let transaction = self.ours.begin()?;
            for (table, columns, rule) in [
                (
                    "attempt_rows",
                    "verdict, wrong_cells, blank_cells, first_fault, guesses",
                    "needed_id",
                ),
                ("move_rows", "seq, \"row\", col, digit, verdict", "rule_id"),
            ] {
                let insert = format!(
                    "INSERT OR IGNORE INTO {table}
                     SELECT ?2, ordinal, {columns}, {}({rule}) FROM theirs.{table} WHERE {within}",
                    self.our_rule
                );
                connection.execute(&insert, [theirs, ours, first, ATTEMPTS_AT_ONCE])?;
            }
            transaction.commit()?;
            after = first + ATTEMPTS_AT_ONCE - 1;
        }
        Ok(())
    }
}
