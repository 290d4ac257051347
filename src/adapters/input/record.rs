//! What layouts yield: values that stand together, of which one may be a puzzle.

use std::ops::Range;

use super::cells::{CellError, Reading, changed_given};
use super::likeness::{is_plain, is_puzzle};
use super::names;
use crate::spelling::field;

/// A line, a row of a table, a drawn grid, a JSON object or an XML element.
pub struct Record<'a> {
    pub kind: Kind,
    pub line: u64,
    /// What is stored of it if it is faulty.
    pub text: &'a str,
    /// Its columns in order, and then any further grids that one of them holds.
    pub values: Vec<Value<'a>>,
    /// The index of the puzzle, if the records before it have settled that.
    pub settled: Option<usize>,
    /// The fields of what lies around it, outermost first.
    pub around: &'a [(String, serde_json::Value)],
}

/// How a record was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A line of a list. Its values are the grids on it, named by their places among its words.
    Line,
    /// As `Line`, but in source code or a document, where other text is to be expected.
    Quoted,
    /// A row of a table.
    Row,
    /// A grid drawn over several lines.
    Drawn,
    /// A part of JSON or XML.
    Node,
}

/// One of a record's values.
pub struct Value<'a> {
    pub name: &'a str,
    pub line: u64,
    /// What is kept of it beside the puzzle.
    pub field: Option<&'a serde_json::Value>,
    /// What the test of likeness made of it.
    pub reading: Option<Reading>,
    /// Where it stands in the text of a line.
    pub range: Range<usize>,
}

/// Why no value was chosen.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoChoice {
    #[error("no puzzle found")]
    Nothing,
    #[error("ambiguous: {} each hold a puzzle; choose one with {}", .0.join(" and "), field("column"))]
    Several(Vec<String>),
    #[error("{}: no such column; there are {}", field("column").is(.wanted), .names.join(", "))]
    Unknown { wanted: String, names: Vec<String> },
}

impl<'a> Value<'a> {
    /// A grid that is not kept as a field.
    pub fn grid(name: &'a str, line: u64, reading: Reading) -> Self {
        Self { name, line, field: None, reading: Some(reading), range: 0..0 }
    }

    pub fn is_puzzle(&self) -> bool {
        self.reading.as_ref().is_some_and(is_puzzle)
    }
}

impl<'a> Record<'a> {
    /// A record with no values yet.
    pub fn new(kind: Kind, line: u64, text: &'a str) -> Self {
        Self { kind, line, text, values: Vec::new(), settled: None, around: &[] }
    }

    /// A record that is one grid.
    pub fn of(kind: Kind, line: u64, text: &'a str, reading: Reading) -> Self {
        let value = Value { range: 0..text.len(), ..Value::grid("", line, reading) };
        Self { values: vec![value], ..Self::new(kind, line, text) }
    }

    /// Gives it columns, each with its name, its line, its content and the grids in that.
    pub fn with(
        mut self,
        columns: impl Iterator<Item = (&'a str, u64, Option<&'a serde_json::Value>, Vec<Reading>)>,
    ) -> Self {
        let mut further = Vec::new();
        for (name, line, field, readings) in columns {
            let mut readings = readings.into_iter();
            self.values.push(Value { name, line, field, reading: readings.next(), range: 0..0 });
            further.extend(readings.map(|reading| Value::grid(name, line, reading)));
        }
        self.values.append(&mut further);
        self
    }

    /// Marks a record that has a solution and, in place of a puzzle, which of its cells are shown.
    pub fn refuse_masks(&mut self) {
        let is_mask = |value: &Value| match (&value.reading, value.field) {
            (Some(Ok(cells)), _) => cells.variety() == 1 && cells.grid.clues() >= 17,
            (None, Some(serde_json::Value::Array(items))) => {
                (17..=81).contains(&items.len())
                    && items.iter().all(|it| it.is_number() || it.is_boolean())
            }
            _ => false,
        };
        let is_full = |value: &Value| matches!(&value.reading, Some(Ok(cells)) if cells.is_full());
        if self.values.iter().any(is_full)
            && self.values.iter().all(|it| it.reading.is_none() || is_full(it) || is_mask(it))
            && let Some(at) = self.values.iter().position(is_mask)
        {
            let cause = CellError::Layout("a solution with a list of the cells to show");
            (self.values[at].reading, self.settled) = (Some(Err(cause)), Some(at));
        }
    }

    pub fn is_line(&self) -> bool {
        matches!(self.kind, Kind::Line | Kind::Quoted)
    }

    /// The index of the value to read as the puzzle. A damaged puzzle comes before a sound solution,
    /// so that the fault names the real cause.
    pub fn choose(&self, column: Option<&str>) -> Result<usize, NoChoice> {
        if let Some(settled) = self.settled {
            return Ok(settled);
        }
        let values = self.rivals();
        let all = || 0..values.len();
        let any_grid = all().find(|&at| values[at].reading.is_some()).ok_or(NoChoice::Nothing)?;
        match column {
            _ if values.len() == 1 && (values[0].name.is_empty() || self.is_line()) => {
                return Ok(0);
            }
            Some(wanted) => return self.find_column(values, wanted),
            None => {}
        }
        let grid = |at: usize| values[at].reading.as_ref()?.as_ref().ok();
        let is_damaged = |&at: &usize| matches!(values[at].reading, Some(Err(_)));
        let is_named = |&at: &usize| names::is_puzzle(values[at].name);
        let is_open = |&at: &usize| !names::is_solution(values[at].name);
        let mut puzzles: Vec<_> =
            all().filter(is_open).filter(|&at| values[at].is_puzzle()).collect();
        if puzzles.iter().any(is_named) {
            puzzles.retain(is_named);
        } else if let Some(at) = all().filter(is_named).find(|&at| values[at].reading.is_some()) {
            // A named full grid beside a puzzle is its solution: "board" and "grid" name either.
            if puzzles.is_empty() || is_damaged(&at) {
                return Ok(at);
            }
        }
        let least =
            puzzles.iter().copied().min_by_key(|&at| grid(at).map(|cells| cells.grid.clues()));
        let Some(least) = least else {
            let damaged = all().filter(is_open).filter(is_damaged);
            let damaged =
                damaged.min_by_key(|&at| !values[at].reading.as_ref().is_some_and(is_plain));
            let misplaced = || all().find(|&at| values[at].is_puzzle());
            return Ok(damaged
                .or_else(misplaced)
                .or_else(|| all().find(is_named))
                .unwrap_or(any_grid));
        };
        // The same puzzle again is no rival, and nor is its solution with a digit missing.
        let is_rival = |&at: &usize| {
            let is_apart = values[at].name != values[least].name;
            is_apart
                && grid(least).zip(grid(at)).is_some_and(|(least, other)| {
                    least.grid != other.grid
                        && !(other.is_nearly_full()
                            && changed_given(&least.grid, &other.grid).is_none())
                })
        };
        if !puzzles.iter().any(is_rival) {
            return Ok(least);
        }
        let label = |&at: &usize| match self.is_line() {
            true => values[at].name.to_owned(),
            false => format!("{} ({})", at + 1, values[at].name),
        };
        Err(NoChoice::Several(puzzles.iter().take(5).map(label).collect()))
    }

    /// The values that may be the puzzle. A grid in a comment does not compete with the one before it.
    fn rivals(&self) -> &[Value<'a>] {
        let Some(first) = self.values.first().filter(|_| self.is_line()) else {
            return &self.values;
        };
        let after = &self.text[first.range.end..];
        let comment = ["#", "//"].iter().filter_map(|mark| after.find(mark)).min();
        let end = first.range.end + comment.unwrap_or(after.len());
        &self.values[..self.values.partition_point(|value| value.range.start < end).max(1)]
    }

    /// The index of the value that `--column` names, or else numbers.
    fn find_column(&self, values: &[Value], wanted: &str) -> Result<usize, NoChoice> {
        let (names, folded) = (values.iter().map(|value| value.name), wanted.trim().to_lowercase());
        let numbered = folded.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        (names.clone().position(|name| name == wanted))
            .or_else(|| names.clone().position(|name| name.to_lowercase() == folded))
            .or(numbered.filter(|&at| at < values.len() && !self.is_line()))
            .ok_or_else(|| NoChoice::Unknown {
                wanted: wanted.to_owned(),
                names: names.take(20).map(str::to_owned).collect(),
            })
    }
}
