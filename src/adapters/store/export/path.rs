//! A stored solve path.

use rusqlite::Connection;

use crate::adapters::output::{Mark, PathStep};

/// The steps of `run` that lead to a puzzle's solution, or `None` if it stored none for the puzzle.
pub fn solve_path(
    connection: &Connection,
    run: &str,
    puzzle_id: i64,
) -> rusqlite::Result<Option<Vec<PathStep>>> {
    let mut steps = connection.prepare_cached(
        "SELECT seq, rule, rating FROM steps
         WHERE run = ?1 AND puzzle_id = ?2 AND on_path ORDER BY seq",
    )?;
    let steps = steps.query_map((run, puzzle_id), |row| {
        let (rule, rating) = (row.get(1)?, row.get(2)?);
        Ok((
            row.get::<_, i64>(0)?,
            PathStep { rule, rating, place: Vec::new(), remove: Vec::new() },
        ))
    })?;
    let (seqs, mut path): (Vec<i64>, Vec<_>) = steps.collect::<Result<_, _>>()?;

    let mut effects = connection.prepare_cached(
        "SELECT seq, kind = 'place', row, col, digit FROM effects
         WHERE run = ?1 AND puzzle_id = ?2 ORDER BY seq, row, col, digit",
    )?;
    let mut rows = effects.query((run, puzzle_id))?;
    while let Some(row) = rows.next()? {
        if let Ok(index) = seqs.binary_search(&row.get(0)?) {
            let step = &mut path[index];
            let marks = if row.get(1)? { &mut step.place } else { &mut step.remove };
            marks.push(Mark { row: row.get(2)?, col: row.get(3)?, digit: row.get(4)? });
        }
    }
    Ok((!path.is_empty()).then_some(path))
}
