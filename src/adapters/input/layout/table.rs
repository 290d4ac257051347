//! Tables: CSV, TSV and their like, with or without a header.

use std::collections::HashSet;
use std::io::{Cursor, SeekFrom};

use csv::{Position, ReaderBuilder, StringRecord};

use super::notes::Note;
use super::record::{self, NoChoice};
use super::{line, row};
use crate::adapters::input::Entry;
use crate::adapters::input::cells::{self, CellError, Cells, Reading};
use crate::adapters::input::text::Text;

const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];

/// How far the closing quote of a field with line breaks is looked for.
const QUOTE_REACH: usize = 1 << 16;

/// Why a row gives no puzzle.
#[derive(Debug, thiserror::Error)]
pub enum RowError {
    #[error(transparent)]
    Cells(#[from] CellError),
    #[error(transparent)]
    Choice(#[from] NoChoice),
    #[error("no puzzle in the column {0}")]
    Missing(String),
}

/// The shape of a table, learnt from its first row and the lines above it.
pub struct Table {
    splitter: Splitter,
    /// The line of the header, if there is one.
    pub header_line: Option<u64>,
    names: Vec<String>,
    width: usize,
    place: Place,
}

/// Where a row's puzzle is.
enum Place {
    /// No row has had a sound puzzle yet.
    Unknown,
    Column(usize),
    /// A column for each cell, in reading order.
    Spread(Vec<usize>),
}

impl Table {
    /// The table whose first row with a grid is `row`, if that has columns.
    pub fn detect(row: &str, above: &[Note]) -> Option<Self> {
        let delimiters = DELIMITERS.into_iter().filter(|&delimiter| row.contains(delimiter));
        let tables = delimiters.filter_map(|delimiter| Self::split_by(delimiter, row, above));
        tables.min_by_key(|table| (table.header_line.is_none(), usize::MAX - table.width))
    }

    fn split_by(delimiter: char, row: &str, above: &[Note]) -> Option<Self> {
        let mut splitter = Splitter::new(delimiter);
        let fields = splitter.split(row).clone();
        let cells: Vec<_> = fields.iter().filter_map(row::cell_in).collect();
        let is_spread = cells.len() >= 72 && cells.iter().filter(|&&cell| cell != '.').count() >= 8;
        let grid_at = fields.iter().position(|field| cells::field(field).is_some());
        // Any column in the middle of 81 is a cell.
        let grid_at = if is_spread { 40 } else { grid_at? };
        let header = find_header(&mut splitter, above, grid_at, fields.len());
        let filled = fields.iter().filter(|field| !field.trim().is_empty()).count();
        // In `PUZZLE # easy, 25 clues` the comma divides nothing.
        let is_comment = || {
            line::has_puzzle(&fields[grid_at])
                && !record::is_puzzle(&cells::field(&fields[grid_at]))
        };
        if header.is_none() && (filled < 2 || is_comment()) {
            return None;
        }
        let (header_line, names) =
            header.map_or((None, Vec::new()), |(at, names)| (Some(at), names));
        let place =
            if is_spread { Place::Spread(spread(&names, &fields)?) } else { Place::Unknown };
        Some(Self { splitter, header_line, names: distinct(names), width: fields.len(), place })
    }

    /// Whether `row` is the header of this or another table.
    pub fn is_header(&self, row: &str) -> bool {
        if row.bytes().filter(|byte| matches!(byte, b'0'..=b'9' | b'.')).count() >= 81 {
            return false;
        }
        let fields = row.split(DELIMITERS).map(|field| field.trim_matches([' ', '"']));
        let repeated =
            fields.clone().zip(&self.names).filter(|(field, name)| field == name).count();
        (repeated >= 2 || fields.clone().any(record::is_puzzle_name))
            && fields.clone().all(|field| cells::field(field).is_none())
    }

    /// Reads a row. One that is not shaped like the others may still be a line with a puzzle.
    pub fn read(&mut self, row: &str, column: Option<&str>) -> Result<Entry, RowError> {
        let read = self.read_columns(row, column);
        let is_odd = self.header_line.is_none() || self.splitter.fields.len() != self.width.max(2);
        if read.is_err()
            && is_odd
            && column.is_none()
            && let Some(Ok(entry)) = line::read(row, None)
            && entry.grid.clues() < 81
        {
            return Ok(entry);
        }
        read
    }

    fn read_columns(&mut self, row: &str, column: Option<&str>) -> Result<Entry, RowError> {
        let fields = self.splitter.split(row);
        self.names.extend((self.names.len()..fields.len()).map(record::unnamed));
        let (at, reading) = match &self.place {
            Place::Spread(columns) => (columns[0], Some(spread_cells(fields, columns, self.width))),
            Place::Column(at) => (*at, fields.get(*at).and_then(cells::field)),
            Place::Unknown => {
                let mut readings: Vec<_> = fields.iter().map(cells::field).collect();
                readings.resize(self.names.len(), None);
                let at = record::choose(&self.names, &readings, column)?;
                if record::is_puzzle(&readings[at]) {
                    self.place = Place::Column(at);
                }
                (at, readings.swap_remove(at))
            }
        };
        let cells = reading.ok_or_else(|| {
            let text = fields.get(at).unwrap_or_default().trim();
            match text.chars().all(cells::is_cell) && !text.is_empty() {
                true => CellError::Length(text.len()).into(),
                false => RowError::Missing(self.names[at].clone()),
            }
        })??;
        let is_taken = |other| match &self.place {
            Place::Spread(columns) => columns.contains(&other),
            _ => other == at,
        };
        let mut entry = Entry::new(cells, row);
        for (at, (name, field)) in self.names.iter().zip(fields).enumerate() {
            if !is_taken(at) && !field.trim().is_empty() {
                entry.add_field(name, field.trim());
                record::offer_solution(&mut entry, name, long_field(field));
            }
        }
        Ok(entry)
    }
}

/// [`cells::field`], spared the fields that are too short to be a solution.
fn long_field(field: &str) -> Reading {
    if field.len() < 60 { None } else { cells::field(field) }
}

/// The line and the names of the header: the nearest line above that calls a column a puzzle, or
/// else the nearest that is shaped like the rows and names the grid's column.
fn find_header(
    splitter: &mut Splitter,
    above: &[Note],
    grid_at: usize,
    width: usize,
) -> Option<(u64, Vec<String>)> {
    let mut headers = Vec::new();
    for note in above.iter().rev().take(32) {
        // The forum's databases list their columns as `#!sudoku -c1,Puzzle,Label`.
        let skipped = usize::from(note.text.starts_with("#!"));
        let fields = splitter.split(&note.text).iter().skip(skipped);
        let mut names: Vec<_> = fields.map(|name| name.trim().to_owned()).collect();
        if let Some(first) = names.first_mut().filter(|first| first.len() > 1) {
            *first = first.trim_start_matches(['#', ' ']).to_owned();
        }
        let is_named = names.iter().any(|name| record::is_puzzle_name(name));
        let is_shaped = names.len().abs_diff(width) <= 1
            && names.get(grid_at).is_some_and(|name| !name.is_empty())
            && names.iter().filter(|name| !name.is_empty()).count() >= 2
            && (skipped == 1 || !note.is_comment());
        if names.len() >= 2 && names.len() > grid_at && (is_named || is_shaped) {
            headers.push((!is_named, note.line, names));
        }
    }
    let best = headers.into_iter().min_by_key(|&(is_unnamed, ..)| is_unnamed);
    best.map(|(_, line, names)| (line, names))
}

fn distinct(names: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let rename = |(at, name): (usize, String)| match name.is_empty() || !seen.insert(name.clone()) {
        true => record::unnamed(at),
        false => name,
    };
    names.into_iter().enumerate().map(rename).collect()
}

/// The 81 columns that hold the cells: those named alike, such as `r1c1` to `r9c9`, or else the
/// only ones that can. `None` if the row is better read as a line.
fn spread(names: &[String], fields: &StringRecord) -> Option<Vec<usize>> {
    let first_run = |runs: Vec<usize>| {
        let at = runs.iter().position(|&length| length == 81 || length == 162)?;
        Some((runs[..at].iter().sum()..).take(81).collect::<Vec<usize>>())
    };
    let stem = |name: &str| (name.is_empty(), name.replace(|c: char| c.is_ascii_digit(), ""));
    let by_name = names.chunk_by(|a, b| stem(a) == stem(b)).map(<[_]>::len).collect();
    if let Some(mut columns) = first_run(by_name) {
        // Their numbers give the reading order, whatever order they stand in.
        let number =
            |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "").parse::<u64>().ok();
        columns.sort_by_key(|&at| number(&names[at]));
        return Some(columns);
    }
    let is_cell: Vec<_> = fields.iter().map(|field| row::cell_in(field).is_some()).collect();
    let has_trailing_delimiter = fields.len() == 82 && fields[81].is_empty();
    first_run(is_cell.chunk_by(|a, b| a == b).map(<[_]>::len).collect())
        .or_else(|| has_trailing_delimiter.then(|| (0..81).collect()))
}

fn spread_cells(
    fields: &StringRecord,
    columns: &[usize],
    width: usize,
) -> Result<Cells, CellError> {
    if fields.len() != width {
        return Err(CellError::Length((fields.len() + 81).saturating_sub(width)));
    }
    let cell = |&at: &usize| {
        let field = fields.get(at).ok_or(CellError::Length(fields.len()))?;
        row::cell_in(field).ok_or(CellError::Column(at + 1))
    };
    cells::parse(&columns.iter().map(cell).collect::<Result<String, _>>()?)
}

/// Adds to `row` the lines ahead that belong to its last field, if that is quoted and left open.
/// A stray quote must not swallow the rows below, so the field has to close soon and properly.
pub fn complete_row(row: &mut String, text: &mut Text) {
    let is_open = |text: &str| memchr::memchr_iter(b'"', text.as_bytes()).count() % 2 == 1;
    let opens_field = |(at, _)| at == 0 || row[..at].ends_with(DELIMITERS);
    if !is_open(row) || !row.match_indices('"').any(opens_field) {
        return;
    }
    let (mut lines, mut has_puzzle) = (Vec::new(), line::has_puzzle(row));
    let is_closed = text.look_ahead(QUOTE_REACH, |line| {
        let is_next_row = line::has_puzzle(line) && std::mem::replace(&mut has_puzzle, true);
        lines.push(line.to_owned());
        let closes_field = |(at, _)| at + 1 == line.len() || line[at + 1..].starts_with(DELIMITERS);
        (is_next_row || is_open(line) || lines.len() > 100)
            .then(|| !is_next_row && line.match_indices('"').any(closes_field))
    });
    for line in lines.iter().filter(|_| is_closed == Some(true)) {
        text.take_line(line.len());
        row.push('\n');
        row.push_str(line);
    }
}

/// Splits one row at a time with one CSV parser, which is costly to set up.
struct Splitter {
    parser: csv::Reader<Cursor<Vec<u8>>>,
    fields: StringRecord,
}

impl Splitter {
    fn new(delimiter: char) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter as u8).has_headers(false).flexible(true);
        Self { parser: builder.from_reader(Cursor::default()), fields: StringRecord::new() }
    }

    fn split(&mut self, row: &str) -> &StringRecord {
        row.as_bytes().clone_into(self.parser.get_mut().get_mut());
        let rewound = self.parser.seek_raw(SeekFrom::Start(0), Position::new());
        if !rewound.and_then(|()| self.parser.read_record(&mut self.fields)).unwrap_or(false) {
            self.fields.clear();
        }
        &self.fields
    }
}
