//! Collections: named choices of puzzles, each in an order.

use super::Member;
use crate::adapters::store::sources::NOW;
use crate::adapters::store::{BatchWriter, PuzzleRow, SourceWriter, Store};
use crate::engine::board::{Grid, Puzzle};
use crate::error::Result;

/// A collection in brief.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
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

/// A member of a collection with its puzzle.
#[derive(Clone, Debug)]
pub struct Membership {
    /// Its place.
    pub member: Member,
    /// `puzzles.id`.
    pub id: i64,
    /// The givens and the solution.
    pub puzzle: Puzzle,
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
    pub fn members(&self, collection: &str) -> Result<Vec<Membership>> {
        let mut select = self.connection.prepare(
            "SELECT key, position, level, label, p.id, grid, solution FROM collection_rows AS c
             JOIN member_rows ON collection_id = c.id JOIN puzzle_rows AS p ON p.id = puzzle_id
             WHERE name = ? ORDER BY position",
        )?;
        let members = select.query_map([collection], |row| {
            let (key, position, level, label, id, grid, solution) = row.try_into()?;
            let member = Member { key, position, level, label };
            Ok(Membership { member, id, puzzle: Puzzle { grid, solution } })
        })?;
        Ok(members.collect::<Result<_, _>>()?)
    }

    /// Visits the [`Match::class`](super::Match::class) of every member of any collection.
    pub fn each_used_class(&self, mut visit: impl FnMut(i64)) -> Result<()> {
        let select = "SELECT class_id FROM member_rows JOIN puzzle_rows ON id = puzzle_id";
        let mut select = self.connection.prepare(select)?;
        Ok(select.query_map([], |row| row.get(0))?.try_for_each(|class| class.map(&mut visit))?)
    }

    /// Visits the solution of every member of any collection.
    pub fn each_held_solution(&self, mut visit: impl FnMut(&Grid)) -> Result<()> {
        let select =
            "SELECT solution FROM puzzle_rows WHERE id IN (SELECT puzzle_id FROM member_rows)";
        let mut select = self.connection.prepare(select)?;
        Ok(select
            .query_map([], |row| row.get(0))?
            .try_for_each(|grid| grid.map(|grid| visit(&grid)))?)
    }

    /// Puts the puzzles with these ids at their positions in a collection, which is made if need be,
    /// in the place of any that are there: all of them, or none.
    pub fn put_members(&self, collection: &str, members: &[(i64, Member)]) -> Result<()> {
        let transaction = self.begin()?;
        self.write_members(collection, members)?;
        transaction.commit()
    }

    /// Makes these the only members of a collection, and stores the puzzles that are new: all of it,
    /// or nothing. Gives their ids.
    pub fn replace_collection(
        &self,
        collection: &str,
        puzzles: &[PuzzleRow],
        members: Vec<Member>,
    ) -> Result<Vec<i64>> {
        let mut writer = SourceWriter::new(self)?;
        let ids =
            puzzles.iter().map(|row| Ok(writer.add_puzzle(row)?.0)).collect::<Result<Vec<_>>>()?;
        self.connection.execute(
            "DELETE FROM member_rows
             WHERE collection_id = (SELECT id FROM collection_rows WHERE name = ?)",
            [collection],
        )?;
        self.write_members(collection, &ids.iter().copied().zip(members).collect::<Vec<_>>())?;
        writer.commit().map(|()| ids)
    }

    fn write_members(&self, collection: &str, members: &[(i64, Member)]) -> Result<()> {
        let make =
            format!("INSERT OR IGNORE INTO collection_rows (name, created_at) VALUES (?, {NOW})");
        self.connection.execute(&make, [collection])?;
        let find = "SELECT id FROM collection_rows WHERE name = ?";
        let id: i64 = self.connection.query_row(find, [collection], |row| row.get(0))?;
        let mut insert = self.connection.prepare(
            "INSERT OR REPLACE INTO member_rows (collection_id, position, puzzle_id, key, level, label)
             VALUES (?, ?, ?, ?, ?, ?)",
        )?;
        for (puzzle_id, Member { key, position, level, label }) in members {
            self.context.check()?;
            insert.execute((id, position, puzzle_id, key, level, label))?;
        }
        Ok(())
    }

    /// Gives a collection a name that none has.
    pub fn rename_collection(&self, old: &str, new: &str) -> Result<()> {
        let transaction = self.begin()?;
        self.connection
            .execute("UPDATE collection_rows SET name = ? WHERE name = ?", [new, old])?;
        transaction.commit()
    }

    /// Deletes a collection. The puzzles stay.
    pub fn delete_collection(&self, name: &str) -> Result<()> {
        let transaction = self.begin()?;
        self.connection.execute(
            "DELETE FROM member_rows
             WHERE collection_id = (SELECT id FROM collection_rows WHERE name = ?)",
            [name],
        )?;
        self.connection.execute("DELETE FROM collection_rows WHERE name = ?", [name])?;
        transaction.commit()
    }
}
