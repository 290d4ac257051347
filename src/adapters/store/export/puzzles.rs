//! What is written for each puzzle.

use rusqlite::{OptionalExtension, Statement};

use super::steps::{Detail, StepReader, Steps};
use crate::adapters::store::bank::Filter;
use crate::adapters::store::{Run, Store};
use crate::engine::board::Puzzle;
use crate::engine::rating::{Rating, Ratings};
use crate::error::{Error, Result};

/// A stored puzzle and what is known of it.
#[derive(Debug)]
pub struct StoredPuzzle {
    /// `puzzles.id`.
    pub id: i64,
    /// The givens and the solution.
    pub puzzle: Puzzle,
    /// Its ratings on the scale that was asked for.
    pub ratings: Option<Ratings>,
    /// Its effort, if it has those.
    pub effort: Option<f64>,
    /// `entries.fields` of its first entry in the sources that are meant, or else in any.
    pub fields: Option<String>,
}

/// How much of a puzzle is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// All but its fields.
    Ratings,
    /// Those too.
    Fields,
}

/// Reads puzzles and their steps, all as of the moment when it was made.
pub struct PuzzleReader<'a> {
    /// Reads the puzzles whose ids a JSON array lists.
    puzzles: Statement<'a>,
    solve: Statement<'a>,
    steps: StepReader<'a>,
}

impl Store {
    /// A reader that gives puzzles to this extent, with the ratings of the filter's scale.
    pub fn puzzle_reader(&self, filter: &Filter, extent: Extent) -> Result<PuzzleReader<'_>> {
        // Sorting each puzzle's entries by whether they are meant would take longer than all the rest.
        let [meant, any] = [&*self.meant_sources(filter)?, "1"].map(|condition| {
            format!(
                "(SELECT fields FROM entries INDEXED BY entries_by_puzzle
                  WHERE puzzle_id = puzzles.id AND ({condition}) ORDER BY source_id, ordinal LIMIT 1)"
            )
        });
        let fields =
            if extent == Extent::Fields { &format!("coalesce({meant}, {any})") } else { "NULL" };
        // One statement for many keeps its tables open, and near the right page.
        let puzzles = self.connection.prepare(&format!(
            "SELECT puzzles.id, grid, solution, er, ep, ed, effort, {fields}
             FROM json_each(?) AS wanted CROSS JOIN puzzle_rows AS puzzles {} WHERE puzzles.id = wanted.value",
            filter.join_ratings()
        ))?;
        let solve = self.connection.prepare(
            "SELECT step_base, steps FROM solve_rows
             WHERE run_id = ? AND puzzle_id = ? AND step_base IS NOT NULL AND steps > 0",
        )?;
        Ok(PuzzleReader { puzzles, solve, steps: StepReader::new(self, Detail::Marks)? })
    }
}

impl PuzzleReader<'_> {
    /// The puzzles with these ids, in their order.
    pub fn puzzles(&mut self, ids: &[i64]) -> Result<Vec<StoredPuzzle>> {
        let (mut rows, mut found) =
            (self.puzzles.query([format!("{ids:?}")])?, Vec::with_capacity(ids.len()));
        for &id in ids {
            let Some(row) =
                rows.next()?.filter(|row| row.get::<_, i64>(0).is_ok_and(|own| own == id))
            else {
                return Err(Error::NotFound(format!("puzzle {id} was deleted meanwhile")));
            };
            let ratings = match (row.get(3)?, row.get(4)?, row.get(5)?) {
                (Some(er), Some(ep), Some(ed)) => {
                    let [er, ep, ed] = [er, ep, ed].map(Rating::nearest);
                    Some(Ratings { er, ep, ed })
                }
                _ => None,
            };
            let puzzle = Puzzle { grid: row.get(1)?, solution: row.get(2)? };
            found.push(StoredPuzzle {
                id,
                puzzle,
                ratings,
                effort: row.get(6)?,
                fields: row.get(7)?,
            });
        }
        Ok(found)
    }

    /// A puzzle's steps in the first of `runs` that stored any, failed branches included.
    pub fn steps(&mut self, id: i64, runs: &[Run]) -> Result<Option<Steps>> {
        for run in runs {
            let solve = self.solve.query_row([run.id, id], |row| row.try_into()).optional()?;
            if let Some((base, count)) = solve {
                let mut steps = Steps::default();
                return self.steps.read(base, count, &mut steps).map(|()| Some(steps));
            }
        }
        Ok(None)
    }
}
