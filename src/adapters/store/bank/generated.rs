//! Generated puzzles as a source that grows, and can be taken up again.
//!
//! The source's `options` are its recipe and its first path, which together fix the whole series of
//! puzzles. Its one part's `read_to` is the next attempt. Until it is complete, its hash is that of
//! the request; then it is that of a file with a puzzle on each line, as for any other source.

use rusqlite::OptionalExtension;
use sha2::{Digest, Sha256};

use crate::adapters::store::trace::checksum;
use crate::adapters::store::{Novelty, Part, Place, PuzzleRow, SourceKey, SourceWriter, Store};
use crate::engine::board::Puzzle;
use crate::error::Result;

/// What a generated source is made from.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The path that the source gets.
    pub path: String,
    /// All else that decides its puzzles, in any words.
    pub wishes: String,
    /// How many puzzles are asked for this time.
    pub count: u64,
}

/// Adds to a generated source. Dropping it undoes what is not yet committed.
pub struct GeneratedWriter<'s> {
    store: &'s Store,
    sources: SourceWriter<'s>,
    recipe: Recipe,
    /// The source's id, once this writer has added to it.
    id: Option<i64>,
    held: Held,
}

/// What a generated source holds.
#[derive(Default)]
pub struct Held {
    id: Option<i64>,
    content: Sha256,
    /// How many puzzles.
    pub puzzles: u64,
    /// The first attempt whose result it lacks.
    pub next_attempt: u64,
}

impl Recipe {
    fn options(&self) -> String {
        format!("generated {} {}", hex::encode(&Sha256::digest(&self.wishes)[..16]), self.path)
    }

    fn unfinished(&self) -> SourceKey {
        let options = self.options();
        let hash = hex::encode(Sha256::digest(format!("{options} {}", self.count)));
        SourceKey { hash, options }
    }
}

impl PuzzleRow {
    /// A hash that is equal for equivalent puzzles.
    pub fn class(&self) -> u64 {
        checksum(0, self.canonical.values())
    }
}

impl Held {
    fn add(&mut self, puzzle: &Puzzle) {
        self.content.update(puzzle.grid.to_ascii());
        self.content.update("\n");
        self.puzzles += 1;
    }
}

impl Store {
    /// The path of a source that was begun with the same wishes and count, and never finished.
    pub fn unfinished_path(&self, wishes: &str, count: u64) -> Result<Option<String>> {
        let recipe = |path: &str| Recipe { path: path.into(), wishes: wishes.into(), count };
        let select = "SELECT substr(options, length(?1) + 1), hash FROM source_rows
                      WHERE NOT complete AND instr(options, ?1) = 1 ORDER BY id";
        let mut select = self.connection.prepare(select)?;
        for source in select.query_map([recipe("").options()], |row| row.try_into())? {
            let (path, hash): (String, String) = source?;
            if recipe(&path).unfinished().hash == hash {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    /// The id of a recipe's source. If merging has brought several, it is the one that got furthest.
    pub fn generated_source(&self, recipe: &Recipe) -> Result<Option<i64>> {
        let select = "SELECT id FROM source_rows JOIN part_rows ON source_id = id
                      WHERE options = ? ORDER BY read_to DESC, id";
        Ok(self.connection.query_row(select, [recipe.options()], |row| row.get(0)).optional()?)
    }

    /// Visits the puzzles that were made from a recipe, in order.
    pub fn replay(
        &self,
        recipe: &Recipe,
        mut visit: impl FnMut(&Puzzle, &PuzzleRow) -> Result<()>,
    ) -> Result<Held> {
        let Some(id) = self.generated_source(recipe)? else { return Ok(Held::default()) };
        let reached = "SELECT max(read_to) FROM part_rows WHERE source_id = ?";
        let next_attempt = self.connection.query_row(reached, [id], |row| row.get::<_, i64>(0))?;
        let mut held = Held { id: Some(id), next_attempt: next_attempt as u64, ..Held::default() };
        let mut select = self.connection.prepare(&format!(
            "SELECT {} FROM entries CROSS JOIN puzzle_rows ON id = puzzle_id
             WHERE source_id = ? ORDER BY ordinal",
            PuzzleRow::COLUMNS
        ))?;
        for row in select.query_map([id], PuzzleRow::read)? {
            let row = row?;
            visit(&row.puzzle, &row)?;
            held.add(&row.puzzle);
        }
        Ok(held)
    }
}

impl<'s> GeneratedWriter<'s> {
    /// Goes on from what [`Store::replay`] found. No source is made until there is a puzzle.
    pub fn new(store: &'s Store, recipe: Recipe, held: Held) -> Result<Self> {
        Ok(Self { store, sources: SourceWriter::new(store)?, recipe, id: None, held })
    }

    /// Stores the next puzzle.
    pub fn add(&mut self, row: &PuzzleRow) -> Result<Novelty> {
        let id = self.id.map_or_else(|| self.open(), Ok)?;
        self.id = Some(id);
        self.held.add(&row.puzzle);
        let line = self.held.puzzles;
        let place = Place { ordinal: line, member: None, line: Some(line) };
        self.sources.add_entry(id, &place, row, None)
    }

    fn open(&mut self) -> Result<i64> {
        let key = self.recipe.unfinished();
        let Some(id) = self.held.id else {
            return self.sources.open_source(&self.recipe.path, &key);
        };
        let connection = &self.store.connection;
        connection.execute("UPDATE source_rows SET complete = 0 WHERE id = ?", [id])?;
        connection.execute("UPDATE part_rows SET finished = 0 WHERE source_id = ?", [id])?;
        self.set_hash(id, &key.hash).map(|()| id)
    }

    fn set_hash(&self, id: i64, hash: &str) -> Result<()> {
        let update = "UPDATE OR IGNORE source_rows SET hash = ? WHERE id = ?";
        Ok(self.store.connection.execute(update, (hash, id)).map(drop)?)
    }

    /// Notes that every earlier attempt is stored, and commits if enough time has passed.
    pub fn reach(&mut self, next_attempt: u64) -> Result<()> {
        self.held.next_attempt = next_attempt;
        if let Some(id) = self.id {
            self.sources
                .advance(id, Part { shard: (1, 1), read_to: next_attempt, finished: false })?;
        }
        self.sources.save_if_due()
    }

    /// Commits, and leaves the source to be taken up again.
    pub fn suspend(self) -> Result<()> {
        self.sources.commit()
    }

    /// Commits, and marks the source complete. If the same puzzles are a source already, as an
    /// earlier release or an import stored them, that one stays alone.
    pub fn complete(self) -> Result<()> {
        let Some(id) = self.id.or(self.held.id) else { return Ok(()) };
        let hash = hex::encode(self.held.content.clone().finalize());
        let part = Part { shard: (1, 1), read_to: self.held.next_attempt, finished: true };
        self.sources.advance(id, part)?;
        self.set_hash(id, &hash)?;
        self.sources.commit()?;
        let connection = &self.store.connection;
        let twin =
            "SELECT 1 FROM source_rows WHERE hash = ? AND id <> ? AND complete AND options = ''";
        if connection.prepare(twin)?.exists((&hash, id))? {
            let transaction = self.store.begin()?;
            connection.execute("DELETE FROM entries WHERE source_id = ?", [id])?;
            connection.execute("DELETE FROM part_rows WHERE source_id = ?", [id])?;
            connection.execute("DELETE FROM source_rows WHERE id = ?", [id])?;
            transaction.commit()?;
        }
        Ok(())
    }
}
