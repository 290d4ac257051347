//! Collections: named choices of puzzles, each in an order.

use super::Member;
use crate::adapters::store::Store;
use crate::adapters::store::sources::NOW;
use crate::engine::board::Puzzle;
use crate::error::Result;

/// A collection in brief.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Collection {
    /// Its name.
    pub name: String,
    /// How many puzzles it has.
    pub members: i64,
    /// How many levels they have.
    pub levels: i64,
    /// When it was made, in UTC, as ISO 8601.
    pub created_at: String,
}

/// A puzzle to put at the end of a collection.
pub struct Addition<'a> {
    /// `puzzles.id`.
    pub puzzle_id: i64,
    /// The hash of its Sudoku Exchange record.
    pub key: String,
    /// The name of its level.
    pub level: Option<&'a str>,
    /// Its label, unless that is its position.
    pub label: Option<String>,
}

impl Store {
    /// The names of the collections, oldest first.
    pub fn collection_names(&self) -> Result<Vec<String>> {
        let mut select = self.connection.prepare("SELECT name FROM collection_rows ORDER BY id")?;
        let names = select.query_map([], |row| row.get(0))?;
        Ok(names.collect::<Result<_, _>>()?)
    }

    /// The collections, oldest first.
    pub fn collections(&self) -> Result<Vec<Collection>> {
        let mut select = self.connection.prepare(
            "SELECT name, count(position), count(DISTINCT level), created_at
             FROM collection_rows LEFT JOIN member_rows ON collection_id = id GROUP BY id ORDER BY id",
        )?;
        let collections = select.query_map([], |row| {
            let (name, members, levels, created_at) = row.try_into()?;
            Ok(Collection { name, members, levels, created_at })
        })?;
        Ok(collections.collect::<Result<_, _>>()?)
    }

    /// The members of a collection in order, with their puzzles. One that does not exist has none.
    pub fn members(&self, collection: &str) -> Result<Vec<(Member, Puzzle)>> {
        let mut select = self.connection.prepare(
            "SELECT key, position, level, label, grid, solution FROM collection_rows AS c
             JOIN member_rows ON collection_id = c.id JOIN puzzle_rows AS p ON p.id = puzzle_id
             WHERE name = ? ORDER BY position",
        )?;
        let members = select.query_map([collection], |row| {
            let (key, position, level, label, grid, solution) = row.try_into()?;
            Ok((Member { key, position, level, label }, Puzzle { grid, solution }))
        })?;
        Ok(members.collect::<Result<_, _>>()?)
    }

    /// Visits the [`Match::class`](super::Match::class) of every member of any collection.
    pub fn each_used_class(&self, mut visit: impl FnMut(i64)) -> Result<()> {
        let select = "SELECT class_id FROM member_rows JOIN puzzle_rows ON id = puzzle_id";
        let mut select = self.connection.prepare(select)?;
        Ok(select.query_map([], |row| row.get(0))?.try_for_each(|class| class.map(&mut visit))?)
    }

    /// Appends to a collection, which is made if need be: all of the puzzles, or none.
    pub fn append_members<'a>(
        &self,
        collection: &str,
        additions: impl Iterator<Item = Result<Addition<'a>>>,
    ) -> Result<()> {
        let (transaction, connection) = (self.begin()?, &self.connection);
        let make =
            format!("INSERT OR IGNORE INTO collection_rows (name, created_at) VALUES (?, {NOW})");
        connection.execute(&make, [collection])?;
        let (id, last): (i64, i64) = connection.query_row(
            "SELECT id, coalesce((SELECT max(position) FROM member_rows WHERE collection_id = id), 0)
             FROM collection_rows WHERE name = ?",
            [collection],
            |row| row.try_into(),
        )?;
        let mut insert = connection.prepare(
            "INSERT INTO member_rows (collection_id, position, puzzle_id, key, level, label)
             VALUES (?, ?, ?, ?, ?, ?)",
        )?;
        for (position, addition) in (last + 1..).zip(additions) {
            self.context.check()?;
            let Addition { puzzle_id, key, level, label } = addition?;
            let label = label.unwrap_or_else(|| position.to_string());
            insert.execute((id, position, puzzle_id, key, level, label))?;
        }
        transaction.commit()
    }

    /// Gives a collection a name that none has.
    pub fn rename_collection(&self, old: &str, new: &str) -> Result<()> {
        let transaction = self.begin()?;
        self.connection
            .execute("UPDATE collection_rows SET name = ? WHERE name = ?", [new, old])?;
        transaction.commit()
    }

    /// Deletes a collection, and gives how many members it had. The puzzles stay.
    pub fn delete_collection(&self, name: &str) -> Result<u64> {
        let transaction = self.begin()?;
        let members = self.connection.execute(
            "DELETE FROM member_rows
             WHERE collection_id = (SELECT id FROM collection_rows WHERE name = ?)",
            [name],
        )?;
        self.connection.execute("DELETE FROM collection_rows WHERE name = ?", [name])?;
        transaction.commit().map(|()| members as u64)
    }
}
