//! The stored puzzles that a plan may take.

use rusqlite::Row;

use crate::adapters::store::Store;
use crate::engine::board::Puzzle;
use crate::engine::generate::Grade;
use crate::engine::rating::{Rating, Scale};
use crate::error::Result;

const RATED: &str = "puzzle_rows LEFT JOIN rating_rows ON scale = ?1 AND puzzle_id = id";

/// What is known of a stored puzzle without reading its grid.
#[derive(Clone, Copy, Debug)]
pub struct Stocked {
    /// `puzzles.id`.
    pub id: i64,
    /// How many givens it has.
    pub clues: u8,
    /// The bit of each symmetry that they have.
    pub symmetries: u8,
    /// On the scale that was asked for.
    pub grade: Grade,
}

impl Store {
    /// The puzzles that none of these sources has, in order of id. As in a selection, one that only
    /// superseded sources have is left out.
    pub fn stock(&self, scale: Scale, skipped_sources: &[i64]) -> Result<Vec<Stocked>> {
        let mut select = self.connection.prepare(&format!(
            "SELECT er, effort, id, clues, symmetry FROM {RATED} WHERE id NOT IN
               (SELECT puzzle_id FROM entries WHERE source_id IN (SELECT value FROM json_each(?2)))
               AND id NOT IN (
                 SELECT old.puzzle_id FROM entries AS old
                 WHERE old.source_id IN (SELECT id FROM source_rows WHERE superseded_by IS NOT NULL)
                   AND NOT EXISTS (
                     SELECT 1 FROM entries AS e CROSS JOIN source_rows AS s ON s.id = e.source_id
                     WHERE e.puzzle_id = old.puzzle_id AND s.superseded_by IS NULL))"
        ))?;
        let stock = select.query_map((scale.name(), format!("{skipped_sources:?}")), |row| {
            let (id, clues, symmetries) = (row.get(2)?, row.get(3)?, row.get(4)?);
            Ok(Stocked { id, clues, symmetries, grade: grade(row)? })
        })?;
        Ok(stock.collect::<Result<_, _>>()?)
    }

    /// The puzzle with an id that is known to exist, and what is stored of its grade.
    pub fn graded_puzzle(&self, id: i64, scale: Scale) -> Result<(Puzzle, Grade)> {
        let select = format!("SELECT er, effort, grid, solution FROM {RATED} WHERE id = ?2");
        Ok(self.connection.prepare_cached(&select)?.query_row((scale.name(), id), |row| {
            Ok((Puzzle { grid: row.get(2)?, solution: row.get(3)? }, grade(row)?))
        })?)
    }

    /// Gives rated puzzles these efforts, as an export had them.
    pub fn restore_efforts(&self, efforts: &[(i64, f64)]) -> Result<()> {
        let transaction = self.begin()?;
        let update = "UPDATE rating_rows SET effort = ?3 WHERE scale = ?1 AND puzzle_id = ?2";
        for (id, effort) in efforts {
            self.connection.prepare_cached(update)?.execute((Scale::Se.name(), id, effort))?;
        }
        transaction.commit()
    }
}

fn grade(row: &Row) -> rusqlite::Result<Grade> {
    Ok(Grade { er: row.get::<_, Option<f64>>(0)?.map(Rating::nearest), effort: row.get(1)? })
}
