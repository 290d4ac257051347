//! Finding a puzzle, or its equivalents, among those stored.
//!
//! An index of hashes is written in random order, so each commit would rewrite all of it. Ours is led
//! by the block of ids instead, and an import writes only to its last block. In return a search has
//! to ask every block, or those that a filter in memory cannot rule out.

use rusqlite::{Connection, OptionalExtension, Result};

use super::puzzles::{GRID_BITS, PuzzleRow};

/// A block has the ids that are equal but for this many bits. The schema says so too.
const BLOCK_BITS: u32 = 17;

/// Building the filter costs about as much as this many searches without it.
const WORTH_A_FILTER: u32 = 4096;

/// The filter has this many words, 32 MiB, for every [`BLOCKS_A_SIZE`] blocks.
const WORDS: usize = 1 << 22;
const BLOCKS_A_SIZE: i64 = 128;
/// For the first block alone, where it spares 97 searches in 100.
const FIRST_WORDS: usize = 1 << 20;

/// Odd numbers that each spread a class hash to one word of the filter.
const SPREADS: [u64; 4] =
    [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb, 0xd6e8_feb8_6659_fd93];

/// Searches the stored puzzles. Keep one for many searches.
pub struct PuzzleIndex<'c> {
    connection: &'c Connection,
    last_block: i64,
    searches: u32,
    /// 64 Bloom filters side by side: bit `b` of every word belongs to the blocks `b`, `b + 64` and
    /// so on. Empty until it is worth building.
    filter: Vec<u64>,
}

impl<'c> PuzzleIndex<'c> {
    /// An index of the puzzles that are stored now.
    pub(super) fn new(connection: &'c Connection) -> Result<Self> {
        let mut last = connection.prepare_cached("SELECT coalesce(max(id), 0) FROM puzzle_rows")?;
        let last_block = last.query_row([], |row| row.get::<_, i64>(0))? >> BLOCK_BITS;
        Ok(Self { connection, last_block, searches: 0, filter: Vec::new() })
    }

    /// The puzzle's id, if it is stored.
    pub(super) fn find(&mut self, row: &PuzzleRow) -> Result<Option<i64>> {
        self.first(row, |connection, block| {
            let sql = "SELECT id FROM puzzle_rows INDEXED BY puzzles_by_fingerprint
                       WHERE id >> 17 = ? AND fingerprint = ? AND grid = ?";
            let values = (block, row.fingerprint, row.puzzle.grid);
            connection.prepare_cached(sql)?.query_row(values, |row| row.get(0)).optional()
        })
    }

    /// The `class_id` of the stored puzzles that are equivalent to this one.
    pub(super) fn find_class(&mut self, row: &PuzzleRow) -> Result<Option<i64>> {
        self.first(row, |connection, block| {
            let values = (block, row.class_hash(), row.fingerprint | GRID_BITS, row.canonical);
            connection.prepare_cached(EQUIVALENTS)?.query_row(values, |row| row.get(0)).optional()
        })
    }

    /// The ids of all stored puzzles that are equivalent to this one, ascending.
    pub(super) fn equivalents(&mut self, row: &PuzzleRow) -> Result<Vec<i64>> {
        let mut ids = Vec::new();
        self.first(row, |connection, block| {
            let values = (block, row.class_hash(), row.fingerprint | GRID_BITS, row.canonical);
            for id in connection.prepare_cached(EQUIVALENTS)?.query_map(values, |row| row.get(1))? {
                ids.push(id?);
            }
            Ok(None)
        })?;
        ids.sort_unstable();
        Ok(ids)
    }

    /// Notes a puzzle that is being stored.
    pub(super) fn add(&mut self, id: i64, fingerprint: i64) {
        self.last_block = self.last_block.max(id >> BLOCK_BITS);
        if !self.filter.is_empty() {
            for word in self.words(fingerprint) {
                self.filter[word] |= 1 << ((id >> BLOCK_BITS) % 64);
            }
        }
    }

    /// Whether the next search will read the whole index, which must then hold all that was added.
    pub(super) fn will_scan(&self) -> bool {
        self.searches >= WORTH_A_FILTER && self.filter.len() != self.size()
    }

    fn size(&self) -> usize {
        match self.last_block {
            0 => FIRST_WORDS,
            last => WORDS * (1 + last / BLOCKS_A_SIZE) as usize,
        }
    }

    fn first(
        &mut self,
        row: &PuzzleRow,
        mut search: impl FnMut(&Connection, i64) -> Result<Option<i64>>,
    ) -> Result<Option<i64>> {
        if self.will_scan() {
            self.build_filter()?;
        }
        self.searches = self.searches.saturating_add(1);
        let words = self.words(row.fingerprint).map(|word| self.filter.get(word).unwrap_or(&!0));
        let possible = words.into_iter().fold(!0, |possible, word| possible & word);
        if possible == 0 {
            return Ok(None);
        }
        (0..=self.last_block)
            .filter(|block| possible >> (block % 64) & 1 == 1)
            .find_map(|block| search(self.connection, block).transpose())
            .transpose()
    }

    fn build_filter(&mut self) -> Result<()> {
        self.filter = Vec::new();
        self.filter = vec![0; self.size()];
        let all = "SELECT id, fingerprint FROM puzzle_rows INDEXED BY puzzles_by_fingerprint";
        let mut select = self.connection.prepare(all)?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            self.add(row.get(0)?, row.get(1)?);
        }
        Ok(())
    }

    fn words(&self, fingerprint: i64) -> [usize; 4] {
        let class = (fingerprint & !GRID_BITS) as u64 >> 32;
        let length = self.filter.len() as u64;
        SPREADS.map(|spread| (((class.wrapping_mul(spread) >> 32) * length) >> 32) as usize)
    }
}

const EQUIVALENTS: &str = "SELECT class_id, id FROM puzzle_rows INDEXED BY puzzles_by_fingerprint
     WHERE id >> 17 = ? AND fingerprint BETWEEN ? AND ? AND canonical = ?";

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::sample_puzzles;

    #[test]
    fn puzzles_are_found_in_any_block_with_and_without_the_filter() {
        let connection = Connection::open_in_memory().unwrap();
        connection.pragma_update(None, "foreign_keys", false).unwrap();
        super::super::migration::create(&connection).unwrap();
        let rows: Vec<_> = sample_puzzles()[..140].iter().copied().map(PuzzleRow::new).collect();
        let (stored, absent) = rows.split_at(130);
        // The last id of each block, past the 64 that have a bit each.
        let id = |at: usize| ((at as i64 + 1) << BLOCK_BITS) - 1;
        for (at, row) in stored.iter().enumerate() {
            let insert = "INSERT INTO puzzle_rows VALUES (?1, 0, 0, ?1, ?2, ?3, ?3, ?4)";
            connection
                .execute(insert, (id(at), row.fingerprint, row.puzzle.grid, row.canonical))
                .unwrap();
        }
        let mut index = PuzzleIndex::new(&connection).unwrap();
        for searches in [0, WORTH_A_FILTER] {
            index.searches = searches;
            for (at, row) in stored.iter().enumerate() {
                assert_eq!(index.find(row).unwrap(), Some(id(at)));
                assert_eq!(index.equivalents(row).unwrap(), [id(at)]);
            }
            assert!(absent.iter().all(|row| index.find_class(row).unwrap().is_none()));
            assert_eq!(index.filter.is_empty(), searches == 0);
        }
    }
}
