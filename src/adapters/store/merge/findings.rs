//! Merging the rows that hang on a puzzle: measures, needs, selections and collections.

use rusqlite::params_from_iter;
use rusqlite::types::Value;

use super::Merger;
use crate::adapters::store::{PuzzleRow, Run};
use crate::engine::measure::Measure;
use crate::error::Result;

impl Merger<'_> {
    pub(super) fn copy_chosen(&mut self, theirs: &Run, ours: &Run) -> Result<()> {
        self.copy(
            &format!("SELECT puzzle_id FROM chosen_rows WHERE run_id = {}", theirs.id),
            &format!("INSERT OR IGNORE INTO chosen_rows VALUES ({}, ?1, 0)", ours.id),
        )
    }

    /// The same rules give the same rows, so those that we have already are simply left. `sufficient`
    /// comes last, since it marks a solve as measured.
    pub(super) fn copy_needs(&mut self, theirs: &Run, ours: &Run) -> Result<()> {
        let rule = (
            "(SELECT key FROM rule_rows WHERE id = rule_id)",
            "(SELECT id FROM rule_rows WHERE key = ?2)",
        );
        for (table, (read, write)) in
            [("need_rows", rule), ("family_need_rows", ("family", "?2")), ("sufficient_rows", rule)]
        {
            self.copy(
                &format!("SELECT puzzle_id, {read} FROM {table} WHERE run_id = {}", theirs.id),
                &format!("INSERT OR IGNORE INTO {table} VALUES ({}, ?1, {write})", ours.id),
            )?;
        }
        Ok(())
    }

    pub(super) fn copy_measures(&mut self) -> Result<()> {
        let columns = Measure::ALL.map(Measure::column);
        let fill = columns.map(|name| format!("{name} = coalesce({name}, excluded.{name})"));
        let (list, values) = (columns.join(", "), columns.map(|_| "?").join(", "));
        self.copy(
            &format!("SELECT puzzle_id, known, {list} FROM measure_rows"),
            &format!(
                "INSERT INTO measure_rows (puzzle_id, known, {list}) VALUES (?, ?, {values})
                 ON CONFLICT DO UPDATE SET known = known | excluded.known, {}",
                fill.join(", ")
            ),
        )
    }

    /// Of two collections with one name, one is known to begin with the other.
    pub(super) fn copy_collections(&mut self) -> Result<()> {
        let select = "SELECT id, name, created_at FROM collection_rows ORDER BY id";
        let mut select = self.theirs.connection.prepare(select)?;
        for collection in select.query_map([], |row| row.try_into())? {
            let (their_id, name, created_at): (i64, String, String) = collection?;
            let our_id: i64 = self.ours.connection.query_one(
                "INSERT INTO collection_rows (name, created_at) VALUES (?, ?)
                 ON CONFLICT DO UPDATE SET name = name RETURNING id",
                (name, created_at),
                |row| row.get(0),
            )?;
            let columns = "puzzle_id, position, key, level, label";
            self.copy(
                &format!("SELECT {columns} FROM member_rows WHERE collection_id = {their_id}"),
                &format!(
                    "INSERT OR IGNORE INTO member_rows (collection_id, {columns})
                     VALUES ({our_id}, ?, ?, ?, ?, ?)"
                ),
            )?;
        }
        Ok(())
    }

    /// Runs `insert` on our side for each of their rows of `select`, whose first column, `puzzle_id`,
    /// is translated. A commit never comes between neighbouring rows of one puzzle.
    fn copy(&mut self, select: &str, insert: &str) -> Result<()> {
        let (ours, theirs) = (self.ours, self.theirs);
        let puzzle = format!("SELECT {} FROM puzzle_rows WHERE id = ?", PuzzleRow::COLUMNS);
        let mut puzzle = theirs.connection.prepare(&puzzle)?;
        let mut select = theirs.connection.prepare(select)?;
        let mut insert = ours.connection.prepare(insert)?;
        let width = select.column_count();
        let mut transaction = ours.begin()?;
        let (mut rows, mut their_id, mut our_id) = (select.query([])?, 0, 0);
        while let Some(row) = rows.next()? {
            let next: i64 = row.get(0)?;
            if next != their_id {
                if transaction.is_due() {
                    transaction.save()?;
                }
                their_id = next;
                our_id = self.our_id(&puzzle.query_row([their_id], PuzzleRow::read)?)?;
            }
            let rest = (1..width).map(|column| row.get(column));
            let values = [Ok(Value::Integer(our_id))].into_iter().chain(rest);
            insert.execute(params_from_iter(values.collect::<Result<Vec<_>, _>>()?))?;
            self.stage.tick()?;
        }
        transaction.commit()
    }
}
