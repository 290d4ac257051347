//! A puzzle that is spread over its row, with a column for each of its cells or each of its rows.

use serde_json::Value;

use super::Row;
use crate::adapters::input::cells::{self, CellError, Reading, Sign};
use crate::adapters::input::value::{self, text_of};

/// How many rows settle the columns, where the first leaves them in doubt.
const WITNESSES: usize = 3;

/// Where the cells are.
pub struct Spread {
    /// The columns of the puzzle in reading order, and then those of its solution.
    columns: Vec<usize>,
    /// How many columns a grid takes.
    each: usize,
    width: usize,
}

/// Whether a value is a cell, if a grid takes 81 columns, or else a row.
fn is_part(value: &Value, each: usize) -> bool {
    match each {
        81 => !value.is_array() && value::sign(value).is_some_and(|sign| !sign.is_long()),
        _ => value.as_str().is_some_and(|text| text.len() == 9 && text.chars().all(cells::is_cell)),
    }
}

/// How many columns the grid in a row takes, if it seems to have one.
fn columns_in(row: &Row) -> Option<usize> {
    let parts = |each| row.values.iter().filter(move |value| is_part(value, each));
    let is_digit = |value: &&Value| value::sign(value).is_some_and(|sign| !sign.is_blank());
    let has_cells = row.values.len() >= 72
        && parts(81).count() >= 72
        && parts(81).filter(is_digit).count() >= 12;
    if has_cells { Some(81) } else { (row.values.len() >= 8 && parts(9).count() >= 7).then_some(9) }
}

impl Spread {
    pub fn is_like(row: &Row) -> bool {
        columns_in(row).is_some()
    }

    /// The columns that are named alike, such as `r1c1` to `r9c9`, or else the only ones that can hold the
    /// first of `rows`. `None` while more rows could tell better.
    pub fn detect(names: &[String], rows: &[Row], is_last: bool) -> Option<Self> {
        let each = columns_in(&rows[0])?;
        let grids = |lengths: Vec<usize>| {
            let runs = lengths
                .iter()
                .scan(0, |start, length| Some(std::mem::replace(start, *start + length)..*start));
            let columns = runs.filter(|run| run.len() == each || run.len() == 2 * each).flatten();
            Some(columns.take(2 * each).collect::<Vec<_>>()).filter(|columns| !columns.is_empty())
        };
        let stem = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
        if let Some(mut columns) =
            grids(names.chunk_by(|a, b| stem(a) == stem(b)).map(<[_]>::len).collect())
        {
            // Their numbers give the reading order, whatever order they stand in.
            let number =
                |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "").parse::<u64>().ok();
            columns.chunks_mut(each).for_each(|grid| grid.sort_by_key(|&at| number(&names[at])));
            return Some(Self { columns, each, width: names.len() });
        }
        let mut rows: Vec<_> = rows.iter().filter(|row| Self::is_like(row)).collect();
        if rows[0].values.len() != each && rows.len() < WITNESSES && !is_last {
            return None;
        }
        rows.sort_by_key(|row| row.values.len());
        let width = rows[(rows.len() - 1) / 2].values.len();
        let by_run = rows.iter().filter(|row| row.values.len() == width).find_map(|row| {
            let is_part: Vec<_> = row.values.iter().map(|value| is_part(value, each)).collect();
            grids(is_part.chunk_by(|a, b| a == b).map(<[_]>::len).collect())
        });
        // A short id or label passes for a cell. Only rows of one width tell that from a cell too many.
        let cells = if width >= 2 * each { 2 * each } else { each };
        let at = |start: usize| Self {
            columns: (start..start + cells).collect(),
            each,
            width: width.max(cells),
        };
        let is_sure = rows.len() > 1
            || !names.is_empty()
            || rows[0].values.last().is_some_and(Value::is_null);
        let sound = |spread: &Self| {
            rows.iter()
                .filter(|row| spread.read(row)[0].as_ref().is_ok_and(cells::Cells::is_sound))
                .count()
        };
        let best = (0..=width.saturating_sub(cells))
            .take(32)
            .map(at)
            .max_by_key(sound)
            .filter(|it| is_sure && sound(it) > 0);
        let plain = Self { width: cells, ..at(0) };
        Some(by_run.map(|columns| Self { columns, each, width }).or(best).unwrap_or(plain))
    }

    /// Whether a column is one of the puzzle's.
    pub fn has(&self, column: usize) -> bool {
        self.columns[..self.each].contains(&column)
    }

    /// The puzzle of a row, and its solution if it has columns for one.
    pub fn read(&self, row: &Row) -> Vec<Reading> {
        let cells = |&at: &usize| match &row.values[at] {
            value if self.each == 81 => {
                value::sign(value).map(|it| vec![it]).ok_or(CellError::Column(at + 1))
            }
            value => match cells::signs(&text_of(value)) {
                signs if signs.len() == 9 => Ok(signs),
                signs => Err(CellError::Row {
                    row: at + 1 - self.columns[0].min(at),
                    cells: signs.len(),
                }),
            },
        };
        let read = |columns: &[usize]| {
            let is_whole = row.values.len() >= self.width
                && row.values[self.width..].iter().all(Value::is_null);
            match (row.values.len() + self.each).saturating_sub(self.width) {
                _ if is_whole
                    && (row.values.len() == self.width
                        || row.values[..self.width].iter().all(|it| !it.is_null())) => {}
                rows if self.each == 9 => return Err(CellError::Rows(rows)),
                cells => return Err(CellError::Length(cells)),
            }
            cells::read(&columns.iter().map(cells).collect::<Result<Vec<Vec<Sign>>, _>>()?.concat())
        };
        let mut grids: Vec<_> = self.columns.chunks(self.each).map(read).collect();
        grids.dedup_by(|solution, puzzle| solution.is_err() && puzzle.is_err());
        grids
    }
}
