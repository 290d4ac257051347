//! Generated puzzles as a source that grows, and can be taken up again.
//!
//! The source's `options` are `generated`, a hash of what was wished, and its first path. Until it is
//! complete, its hash is that of the request; then it is that of a file with a puzzle on each line, as
//! for any other source.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use crate::adapters::store::{
    BatchWriter, Novelty, Part, Place, PuzzleRow, SourceKey, SourceWriter, Store,
};
use crate::engine::board::{Grid, Puzzle};
use crate::error::Result;

/// What a generated source is made from.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The path that the source gets.
    pub path: String,
    /// All else that decides its puzzles, in words that stay the same from release to release.
    pub wishes: String,
    /// How many puzzles are asked for this time.
    pub count: u64,
}

/// A generated source.
#[derive(Clone, Debug)]
pub struct Generated {
    /// `sources.id`.
    pub id: i64,
    /// How many puzzles it has.
    pub puzzles: u64,
    options: String,
    next_attempt: u64,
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
    /// Whether a source was last made from this.
    pub fn made(&self, source: &Generated) -> bool {
        self.options() == source.options
    }

    fn options(&self) -> String {
        format!("generated {} {}", hex::encode(&Sha256::digest(&self.wishes)[..16]), self.path)
    }

    fn unfinished(&self) -> SourceKey {
        let options = self.options();
        let hash = hex::encode(Sha256::digest(format!("{options} {}", self.count)));
        SourceKey { hash, options }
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

    /// The generated sources by their first paths. Of several, the one that got furthest is first.
    pub fn generated_sources(&self) -> Result<HashMap<String, Vec<Generated>>> {
        let mut select = self.connection.prepare(
            "SELECT id, options, next_attempt, read_to FROM source_rows JOIN part_rows ON source_id = id
             WHERE next_attempt IS NOT NULL ORDER BY next_attempt DESC, id",
        )?;
        let mut sources: HashMap<_, Vec<_>> = HashMap::new();
        for source in select.query_map([], |row| row.try_into())? {
            let (id, options, next_attempt, puzzles): (_, String, i64, i64) = source?;
            let path = options.splitn(3, ' ').last().unwrap_or_default().to_owned();
            let (puzzles, next_attempt) = (puzzles as u64, next_attempt as u64);
            sources.entry(path).or_default().push(Generated { id, puzzles, options, next_attempt });
        }
        Ok(sources)
    }

    /// One of a generated source's puzzles, counted from 1.
    pub fn generated_puzzle(&self, source: &Generated, ordinal: u64) -> Result<Puzzle> {
        let select = "SELECT grid, solution FROM entries JOIN puzzle_rows ON id = puzzle_id
                      WHERE source_id = ? AND ordinal = ?";
        let mut select = self.connection.prepare_cached(select)?;
        let (grid, solution): (Grid, Grid) =
            select.query_row([source.id, ordinal as i64], |row| row.try_into())?;
        Ok(Puzzle { grid, solution })
    }

    /// Visits a source's puzzles in order, with their ids.
    pub fn replay(
        &self,
        source: Option<&Generated>,
        mut visit: impl FnMut(i64, &Puzzle) -> Result<()>,
    ) -> Result<Held> {
        let Some(&Generated { id, next_attempt, .. }) = source else { return Ok(Held::default()) };
        let mut held = Held { id: Some(id), next_attempt, ..Held::default() };
        let mut select = self.connection.prepare_cached(
            "SELECT id, grid, solution FROM entries CROSS JOIN puzzle_rows ON id = puzzle_id
             WHERE source_id = ? ORDER BY ordinal",
        )?;
        for row in select.query_map([id], |row| row.try_into())? {
            let (id, grid, solution) = row?;
            let puzzle = Puzzle { grid, solution };
            visit(id, &puzzle)?;
            held.add(&puzzle);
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
        let update = "UPDATE OR IGNORE source_rows SET hash = ?, options = ? WHERE id = ?";
        Ok(self.store.connection.execute(update, (hash, self.recipe.options(), id)).map(drop)?)
    }

    /// Notes that every earlier attempt is stored, and commits if enough time has passed.
    pub fn reach(&mut self, next_attempt: u64) -> Result<()> {
        self.held.next_attempt = next_attempt;
        self.id.map_or(Ok(()), |id| self.advance(id, false))?;
        self.sources.save_if_due()
    }

    fn advance(&self, id: i64, finished: bool) -> Result<()> {
        let update = "UPDATE source_rows SET next_attempt = ? WHERE id = ?";
        let next_attempt = self.held.next_attempt as i64;
        self.store.connection.prepare_cached(update)?.execute([next_attempt, id])?;
        self.sources.advance(id, Part { shard: (1, 1), read_to: self.held.puzzles, finished })
    }

    /// Commits, and leaves the source to be taken up again.
    pub fn suspend(self) -> Result<()> {
        self.id.map_or(Ok(()), |id| self.advance(id, false))?;
        self.sources.commit()
    }

    /// Commits, and marks the source complete. Gives the source, unless it has no puzzle.
    pub fn complete(self) -> Result<Option<Generated>> {
        let Some(id) = self.id.or(self.held.id) else { return Ok(None) };
        self.advance(id, true)?;
        self.set_hash(id, &hex::encode(self.held.content.clone().finalize()))?;
        self.sources.commit()?;
        let Held { puzzles, next_attempt, .. } = self.held;
        Ok(Some(Generated { id, puzzles, options: self.recipe.options(), next_attempt }))
    }
}

impl From<Puzzle> for PuzzleRow {
    fn from(puzzle: Puzzle) -> Self {
        Self::new(puzzle)
    }
}

impl PuzzleRow {
    /// The givens and the solution.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }
}
