//! The puzzles that meet a [`Filter`]: in order of id, or in their collection's order.

use rusqlite::Row;

use super::Filter;
use super::filter::ratings_table;
use crate::adapters::store::Store;
use crate::engine::board::Puzzle;
use crate::engine::rating::{Rating, Tier};
use crate::error::Result;
use crate::selection::Selection;

/// How many puzzles one query fetches. Short queries let a writer's log be reused.
const PAGE: usize = 1024;

/// A puzzle that meets a [`Filter`].
#[derive(Clone, Debug)]
pub struct Match {
    /// `puzzles.id`.
    pub id: i64,
    /// Equal exactly for equivalent puzzles.
    pub class: i64,
    /// The tier and the effort, if it is rated on the filter's scale.
    pub grade: Option<(Tier, f64)>,
    /// Its place, if the filter names a collection.
    pub member: Option<Member>,
}

/// A puzzle's place in a collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// The hash of its Sudoku Exchange record.
    pub key: String,
    /// From 1.
    pub position: i64,
    /// The name of its level, if a plan chose it.
    pub level: Option<String>,
    /// Its date, or else its number.
    pub label: String,
}

/// The matches of one moment, read a page at a time on a connection of their own. They can go to
/// another thread, and hold no lock between pages, so the job may write meanwhile.
pub struct Matches {
    store: Store,
    /// Reads the puzzles at the places that a JSON array lists.
    select: String,
    /// A bit for each id, or for each position in a collection, that is still to come.
    places: Vec<u64>,
    /// No word of `places` before this one has a bit.
    word: usize,
}

impl Filter {
    /// The column that orders the matches.
    fn place(&self) -> &'static str {
        if self.collection.is_some() { "position" } else { "id" }
    }
}

impl Store {
    /// How many puzzles meet `filter`.
    pub fn match_count(&self, filter: &Filter) -> Result<u64> {
        let select = filter.select("count(*)");
        Ok(self.connection.query_row(&select, [], |row| row.get::<_, i64>(0))? as u64)
    }

    /// Visits the matches of one moment, for a job that only reads.
    pub fn each_match(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(Match) -> Result<()>,
    ) -> Result<()> {
        let in_order =
            |columns: &str| format!("{} ORDER BY {}", filter.select(columns), filter.place());
        if filter.collection.is_some() || filter.needs_ratings() {
            let member = filter.collection.as_ref().map(|_| ", key, position, level, label");
            let select = in_order(&format!("id, er, effort, class_id{}", member.unwrap_or("")));
            let read = |row: &Row| {
                let (id, grade) = read_grade(row)?;
                let member = member.map(|_| read_member(row)).transpose()?;
                Ok(Match { id, class: row.get(3)?, grade, member })
            };
            let mut select = self.connection.prepare(&select)?;
            return select.query_map([], read)?.try_for_each(|found| visit(found?));
        }
        // Reading the ratings alongside is quicker than searching for each.
        let ratings = ratings_table(filter.scale);
        let grades = format!("SELECT puzzle_id, er, effort FROM {ratings} ORDER BY puzzle_id");
        let mut grades = self.connection.prepare(&grades)?;
        let (mut grades, mut last) = (grades.query_map([], read_grade)?.fuse(), (0, None));
        let mut select = self.connection.prepare(&in_order("id, class_id"))?;
        for found in select.query_map([], |row| row.try_into())? {
            let (id, class) = found?;
            while last.0 < id
                && let Some(next) = grades.next()
            {
                last = next?;
            }
            visit(Match { id, class, grade: last.1.filter(|_| last.0 == id), member: None })?;
        }
        Ok(())
    }

    /// The puzzle with an id that is known to exist.
    pub fn stored_puzzle(&self, id: i64) -> Result<Puzzle> {
        let select = "SELECT grid, solution FROM puzzle_rows WHERE id = ?";
        let (grid, solution) =
            self.connection.prepare_cached(select)?.query_row([id], |row| row.try_into())?;
        Ok(Puzzle { grid, solution })
    }

    /// Finds the matches, to be read with their grids. They take a bit of memory for each stored puzzle.
    pub fn matches(&self, filter: &Filter) -> Result<Matches> {
        let (place, mut places) = (filter.place(), Vec::new());
        let mut statement = self.connection.prepare(&filter.select(place))?;
        for found in statement.query_map([], |row| row.get::<_, u32>(0))? {
            let found = found? as usize;
            places.resize(places.len().max(found / 64 + 1), 0);
            places[found / 64] |= 1 << (found % 64);
        }
        let all = Filter::from(Selection {
            collection: filter.collection.clone(),
            ..Selection::default()
        });
        let select = format!(
            "{} AND {place} IN (SELECT value FROM json_each(?)) ORDER BY {place}",
            all.select("id, grid, solution")
        );
        Ok(Matches { store: self.reader()?, select, places, word: 0 })
    }
}

/// The id and the grade in a row that starts with the id, ER and the effort.
fn read_grade(row: &Row) -> rusqlite::Result<(i64, Option<(Tier, f64)>)> {
    let tier = row.get::<_, Option<f64>>(1)?.map(|er| Rating::nearest(er).tier());
    Ok((row.get(0)?, tier.zip(row.get(2)?)))
}

fn read_member(row: &Row) -> rusqlite::Result<Member> {
    Ok(Member { key: row.get(4)?, position: row.get(5)?, level: row.get(6)?, label: row.get(7)? })
}

impl Matches {
    /// How many are still to come.
    pub fn count(&self) -> u64 {
        self.places.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The next puzzles with their ids, or `None` at the end.
    pub fn next_page(&mut self) -> Result<Option<Vec<(i64, Puzzle)>>> {
        let mut page = Vec::with_capacity(PAGE);
        while let Some(bits) = self.places.get_mut(self.word).filter(|_| page.len() < PAGE) {
            if *bits == 0 {
                self.word += 1;
            } else {
                page.push(64 * self.word + bits.trailing_zeros() as usize);
                *bits &= *bits - 1;
            }
        }
        if page.is_empty() {
            return Ok(None);
        }
        let mut statement = self.store.connection.prepare_cached(&self.select)?;
        let puzzles = statement.query_map([format!("{page:?}")], |row| {
            Ok((row.get(0)?, Puzzle { grid: row.get(1)?, solution: row.get(2)? }))
        })?;
        Ok(Some(puzzles.collect::<Result<_, _>>()?))
    }
}
