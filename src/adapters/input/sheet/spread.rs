//! A puzzle that is spread over its row, with a column for each of its cells or each of its rows.

use serde_json::Value;

use super::{Row, Rows};
use crate::adapters::input::cells::{self, CellError, Reading, Sign, best, fits};
use crate::adapters::input::emit::Flow;
use crate::adapters::input::value::{self, text_of};

/// How many rows settle the columns, where no header does.
const WITNESSES: usize = 8;

/// Where the cells are.
pub struct Spread {
    /// The columns of the puzzle in reading order, and then those of its solution. None if in doubt.
    columns: Vec<usize>,
    /// How many columns a grid takes.
    each: usize,
    width: usize,
}

/// How many columns the grid in a row takes, if it seems to have one.
fn columns_in(row: &Row) -> Option<usize> {
    let is_row = |it: &str| it.len() == 9 && it.chars().all(cells::is_cell);
    let cells = row.values.iter().filter(|it| !it.is_array()).filter_map(value::sign);
    let cells = cells.filter(|it| !it.is_long());
    let is_filled = || cells.clone().filter(|it| !it.is_blank()).count() >= 12;
    if row.values.len() >= 72 && cells.clone().count() >= 72 && is_filled() {
        return Some(81);
    }
    let rows = row.values.iter().filter_map(Value::as_str).filter(|it| is_row(it));
    (row.values.len() >= 8 && rows.count() >= 7).then_some(9)
}

impl Spread {
    pub fn is_like(row: &Row) -> bool {
        columns_in(row).is_some()
    }

    /// The columns that are named alike, such as `r1c1` to `r9c9`, or else the only ones that can hold the
    /// grids of the first rows. Those that it needs are moved from `more` to `rows`.
    pub fn detect(names: &[String], rows: &mut Vec<Row>, more: Rows) -> Flow<Option<Self>> {
        let first = rows.last().and_then(|row| Some((columns_in(row)?, row.values.len())));
        let Some((each, first)) = first else { return Ok(None) };
        let stem = |at: &usize| names[*at].replace(|c: char| c.is_ascii_digit(), "");
        let all = Vec::from_iter(0..names.len());
        let runs = all
            .chunk_by(|a, b| stem(a) == stem(b))
            .filter(|run| [each, 2 * each].contains(&run.len()));
        let mut columns: Vec<_> = runs.flatten().copied().take(2 * each).collect();
        if !columns.is_empty() {
            // Their numbers give the reading order, whatever order they stand in.
            let number = |&at: &usize| {
                names[at].replace(|c: char| !c.is_ascii_digit(), "").parse::<u64>().ok()
            };
            columns.chunks_mut(each).for_each(|grid| grid.sort_by_key(number));
            return Ok(Some(Self { columns, each, width: names.len() }));
        }
        for row in more.take(if first == each { 0 } else { WITNESSES }) {
            rows.push(row?);
        }
        let mut rows: Vec<_> = rows.iter().filter(|row| Self::is_like(row)).collect();
        rows.sort_by_key(|row| row.values.len());
        // A short id or label passes for a cell. Only rows of one width tell that from a cell too many.
        let middle = &rows[(rows.len() - 1) / 2].values;
        let is_other =
            |it: &Value| each == 9 || it.is_null() || value::sign(it).is_none_or(Sign::is_long);
        let is_sure = rows.len() > 1 || !names.is_empty() || middle.iter().any(is_other);
        let cells = if middle.len() >= 2 * each { 2 * each } else { each };
        let width = if is_sure { middle.len().max(cells) } else { cells };
        let ways = (0..=width - cells).take(64).map(|start| {
            let spread = Self { columns: (start..start + cells).collect(), each, width };
            let grids: Vec<_> = rows.iter().flat_map(|row| spread.read(row)).collect();
            let (sound, fitting) = (grids.iter().flatten(), grids.iter().filter(|it| fits(it)));
            // No id or label is a blank, so the grid has all of them.
            let own = rows.iter().flat_map(|row| row.values.iter().skip(start).take(cells));
            let blanks = own.filter_map(value::sign).filter(|it| it.is_blank());
            ((sound.count(), fitting.count(), blanks.count()), spread)
        });
        let spread = best(ways).filter(|(_, is_tied)| !is_tied).map(|(spread, _)| spread);
        Ok(spread.or(Some(Self { columns: Vec::new(), each, width })))
    }

    /// Takes from a row its puzzle, and gives that with its solution if it has columns for one.
    pub fn take(&self, row: &mut Row) -> Vec<Reading> {
        let mut grids = self.read(row);
        grids.dedup_by(|solution, puzzle| solution.is_err() && puzzle.is_err());
        for &at in self.columns.iter().take(self.each) {
            row.values.get_mut(at).map(Value::take);
        }
        if grids.is_empty() { vec![Err(CellError::Edges)] } else { grids }
    }

    fn read(&self, row: &Row) -> Vec<Reading> {
        self.columns.chunks(self.each).map(|columns| self.grid(&row.values, columns)).collect()
    }

    fn grid(&self, values: &[Value], columns: &[usize]) -> Reading {
        // Empty columns at the end are no cells, unless a blank is written so.
        let is_whole = values.split_at_checked(self.width).is_some_and(|(own, more)| {
            more.is_empty() || more.iter().all(Value::is_null) && !own.iter().any(Value::is_null)
        });
        if !is_whole {
            let error = if self.each == 9 { CellError::Rows } else { CellError::Length };
            return Err(error((values.len() + self.each).saturating_sub(self.width)));
        }
        let mut signs = Vec::new();
        for (&at, row) in columns.iter().zip(1..) {
            match self.each {
                81 => signs.push(value::sign(&values[at]).ok_or(CellError::Column(at + 1))?),
                _ => signs.extend(cells::signs(&text_of(&values[at]))),
            }
            if self.each == 9 && signs.len() != 9 * row {
                return Err(CellError::Row { row, cells: signs.len() + 9 - 9 * row });
            }
        }
        cells::read(&signs)
    }
}
