//! Rows that are too long for a 9x9 grid: those of a larger one, or 81 cells broken at any width.

use super::row::Line;
use crate::adapters::input::cells::{self, CellError, Reading};
use crate::adapters::input::likeness::FEWEST_CELLS;

/// The long rows that have come one after another.
#[derive(Default)]
pub struct Wide {
    pub rows: Vec<Line>,
}

impl Wide {
    /// Whether `line` goes on from the rows so far.
    pub fn is_continued_by(&self, line: &Line) -> bool {
        let is_like_first = |line: &Line| width(line).abs_diff(self.columns()) <= 1;
        let may_be_last = self.rows.iter().all(is_like_first) && self.cells() + width(line) <= 82;
        !self.rows.is_empty() && (is_like_first(line) || may_be_last)
    }

    /// Whether the rows make a grid of some size.
    pub fn is_complete(&self) -> bool {
        self.cells() == 81 || self.rows.len() >= self.columns()
    }

    /// What the rows are together. `None` if they are too few, or each a small grid.
    pub fn reading(&self) -> Option<Reading> {
        let (rows, columns, cells) = (self.rows.len(), self.columns(), self.cells());
        let is_large = |line: &Line| line.row.text().contains(|c| c > '4' && c != '_');
        if cells < FEWEST_CELLS || columns == 36 || !self.rows.iter().any(is_large) {
            return None;
        }
        Some(match cells {
            _ if rows == columns => Err(CellError::Size(rows)),
            ..100 => cells::read(
                &self.rows.iter().flat_map(|line| line.row.cells.clone()).collect::<Vec<_>>(),
            ),
            _ => Err(CellError::Shape { rows, columns }),
        })
    }

    fn columns(&self) -> usize {
        self.rows.first().map_or(0, width)
    }

    fn cells(&self) -> usize {
        self.rows.iter().map(|line| line.row.len()).sum()
    }
}

fn width(line: &Line) -> usize {
    line.row.len() + line.row.padding
}
