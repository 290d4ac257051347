//! Tables: CSV, TSV and their like, with or without a header.

use std::collections::HashSet;
use std::io::{Cursor, SeekFrom};

use csv::{Position, ReaderBuilder, StringRecord};

use super::line;
use crate::adapters::input::cells::{self, CellError, Reading, Sign};
use crate::adapters::input::emit::Flow;
use crate::adapters::input::likeness::{self, FEWEST_CELLS, has_puzzle};
use crate::adapters::input::prose::{self, Note};
use crate::adapters::input::record::{self, Field, Kind, Record, Value};
use crate::adapters::input::resolver::Resolver;
use crate::adapters::input::text::Text;
use crate::engine::board::Puzzle;

const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];

/// How far the closing quote of a field with line breaks is looked for.
const QUOTE_REACH: usize = 1 << 16;

/// The shape of a table, learnt from its first row and the lines above it.
pub struct Table {
    splitter: Splitter,
    /// The line of the header, if there is one.
    pub header_line: Option<u64>,
    /// Whether its rows start with a bar, as in Markdown. Any other line then ends it.
    pub is_framed: bool,
    names: Vec<String>,
    width: usize,
    /// The column of the puzzles, once a row has had a sound one.
    column: Option<usize>,
    /// The columns of a puzzle that has one for each cell, in reading order, and then those of its solution.
    spread: Vec<usize>,
}

impl Table {
    /// The table whose first row with a grid is `row`, if that has columns.
    pub fn detect(row: &str, above: &[Note], below: &mut Text) -> Option<Self> {
        let delimiters = DELIMITERS.into_iter().filter(|&delimiter| row.contains(delimiter));
        let tables =
            delimiters.filter_map(|delimiter| Self::split_by(delimiter, row, above, below));
        let table =
            tables.min_by_key(|table| (table.header_line.is_none(), usize::MAX - table.width))?;
        let is_code = likeness::spans(row)
            .first()
            .is_some_and(|span| line::is_code(&row[..span.range.start]));
        (!is_code || table.names.iter().any(|name| record::is_puzzle_name(name))).then_some(table)
    }

    fn split_by(delimiter: char, row: &str, above: &[Note], below: &mut Text) -> Option<Self> {
        let mut splitter = Splitter::new(delimiter);
        let fields = splitter.split(row).clone();
        let cells: Vec<_> =
            fields.iter().filter_map(Sign::of).filter(|sign| !sign.is_number()).collect();
        let is_spread =
            cells.len() >= 72 && cells.iter().filter(|&&cell| cell != Sign::BLANK).count() >= 8;
        let grid_at = fields.iter().position(|field| !likeness::in_value(field).is_empty());
        // Any column in the middle of 81 is a cell.
        let grid_at = if is_spread { 40 } else { grid_at? };
        let header = find_header(&mut splitter, above, grid_at, fields.len());
        let filled = fields.iter().filter(|field| !field.trim().is_empty()).count();
        // In `PUZZLE # easy, 25 clues` the comma divides nothing.
        let is_mixed =
            has_puzzle(&fields[grid_at]) && likeness::whole_value(&fields[grid_at]).is_none();
        let is_headed = header.as_ref().is_some_and(|(_, names)| {
            !is_mixed || names.iter().all(|name| !name.contains(['"', '(']))
        });
        if !is_headed && (filled < 2 || is_mixed) {
            return None;
        }
        let (header_line, names) =
            header.map_or((None, Vec::new()), |(at, names)| (Some(at), names));
        let mut next = || below.peek(0).map(|next| splitter.split(&next).clone());
        let spread = if is_spread { spread(&names, &fields, &mut next)? } else { Vec::new() };
        let (is_framed, width) = (row.trim_start().starts_with('|'), fields.len());
        Some(Self {
            splitter,
            header_line,
            is_framed,
            names: distinct(names),
            width,
            column: None,
            spread,
        })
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
            && fields.clone().all(|field| likeness::in_value(field).is_empty())
    }

    /// Yields a row. One that is not shaped like the others may still be a line with a puzzle.
    pub fn read(&mut self, line: u64, row: &str, resolver: &mut Resolver) -> Flow {
        let fields = self.splitter.split(row);
        self.names.extend((self.names.len()..fields.len()).map(record::unnamed));
        let (puzzle_columns, solution_columns) = self.spread.split_at(self.spread.len().min(81));
        let column = |(at, name): (usize, _)| {
            let text = fields.get(at).unwrap_or_default();
            let is_expected =
                self.column.is_none_or(|column| column == at) && self.spread.is_empty();
            let mut grids = Vec::new();
            if is_expected || text.len() >= FEWEST_CELLS {
                grids = likeness::in_value(text);
            }
            let text = text.trim();
            if grids.is_empty()
                && self.column == Some(at)
                && !text.is_empty()
                && text.chars().all(cells::is_cell)
            {
                grids.push(Err(CellError::Length(text.len())));
            }
            (name, line, (!text.is_empty()).then_some(Field::Text(text)), grids)
        };
        let names = self.names.iter().map(String::as_str).enumerate();
        let columns = names.filter(|(at, _)| !puzzle_columns.contains(at)).map(column);
        let mut record =
            Record { settled: self.column, ..Record::new(Kind::Row, line, row).with(columns) };
        if !puzzle_columns.is_empty() {
            record.settled = Some(record.values.len());
            for columns in
                [puzzle_columns, solution_columns].into_iter().filter(|columns| !columns.is_empty())
            {
                record.values.push(Value::grid(
                    "",
                    line,
                    spread_cells(fields, columns, self.width),
                ));
            }
        }
        let is_odd = self.header_line.is_none() || fields.len() != self.width.max(2);
        let has_puzzle_in_place = match record.settled {
            Some(at) => record.values[at].is_puzzle(),
            None => record.values.iter().any(Value::is_puzzle),
        };
        if !has_puzzle_in_place && is_odd && resolver.column().is_none() && has_puzzle(row) {
            return line::read(line, row, likeness::spans(row), resolver);
        }
        let is_text = prose::is_heading(row) && self.header_line.is_none()
            || fields.len() == 1 && prose::is_remark(row);
        if is_text && likeness::spans(row).is_empty() {
            return resolver.loose(line, row);
        }
        let chosen = resolver.record(record)?;
        if self.spread.is_empty() {
            self.column = self.column.or(chosen.filter(|&at| at < self.names.len()));
        }
        Ok(())
    }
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

/// The columns that hold the cells of a puzzle, and perhaps of its solution: those named alike, such
/// as `r1c1` to `r9c9`, or else the only ones that can. `None` if the row is better read as a line.
fn spread(
    names: &[String],
    fields: &StringRecord,
    next_row: &mut dyn FnMut() -> Option<StringRecord>,
) -> Option<Vec<usize>> {
    let grids = |runs: Vec<usize>| {
        let starts = runs
            .iter()
            .scan(0, |start, &length| Some((std::mem::replace(start, *start + length), length)));
        let whole = starts.filter(|(_, length)| matches!(length, 81 | 162));
        let columns: Vec<_> =
            whole.flat_map(|(start, length)| start..start + length).take(162).collect();
        (!columns.is_empty()).then_some(columns)
    };
    let stem = |name: &str| (name.is_empty(), name.replace(|c: char| c.is_ascii_digit(), ""));
    if let Some(mut columns) =
        grids(names.chunk_by(|a, b| stem(a) == stem(b)).map(<[_]>::len).collect())
    {
        // Their numbers give the reading order, whatever order they stand in.
        let number =
            |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "").parse::<u64>().ok();
        columns.chunks_mut(81).for_each(|grid| grid.sort_by_key(|&at| number(&names[at])));
        return Some(columns);
    }
    let is_cell: Vec<_> =
        fields.iter().map(|field| Sign::of(field).is_some_and(|sign| !sign.is_number())).collect();
    if let Some(columns) = grids(is_cell.chunk_by(|a, b| a == b).map(<[_]>::len).collect()) {
        return Some(columns);
    }
    // A short id or label passes for a cell. Only rows of one width tell that from a cell too many.
    let width = fields.len();
    let cells = if width >= 162 { 162 } else { 81 };
    let starts = || (0..=width.saturating_sub(cells)).rev();
    let is_puzzle_at = |row: &StringRecord, start: usize| {
        let reading = spread_cells(row, &(start..start + 81).collect::<Vec<_>>(), width);
        reading.is_ok_and(|cells| Puzzle::new(cells.grid).is_ok())
    };
    if width == 82 && fields[81].is_empty() && !is_puzzle_at(fields, 1) {
        return Some((0..81).collect());
    }
    (width > cells && width < cells + 8).then_some(())?;
    let next = next_row().filter(|next| next.len() == width)?;
    let score = |&start: &usize| {
        2 * u8::from(is_puzzle_at(fields, start)) + u8::from(is_puzzle_at(&next, start))
    };
    let start = starts().filter(|start| score(start) > 0).min_by_key(|start| 3 - score(start))?;
    Some((start..start + cells).collect())
}

fn spread_cells(fields: &StringRecord, columns: &[usize], width: usize) -> Reading {
    if fields.len() != width {
        return Err(CellError::Length((fields.len() + 81).saturating_sub(width)));
    }
    let cell = |&at: &usize| {
        let field = fields.get(at).ok_or(CellError::Length(fields.len()))?;
        Sign::of(field).ok_or(CellError::Column(at + 1))
    };
    cells::read(&columns.iter().map(cell).collect::<Result<Vec<_>, _>>()?)
}

/// Adds to `row` the lines ahead that belong to its last field, if that is quoted and left open.
/// A stray quote must not swallow the rows below, so the field has to close soon and properly.
pub fn complete_row(row: &mut String, text: &mut Text) {
    let is_open = |text: &str| memchr::memchr_iter(b'"', text.as_bytes()).count() % 2 == 1;
    let opens_field = |(at, _)| at == 0 || row[..at].ends_with(DELIMITERS);
    if !is_open(row) || !row.match_indices('"').any(opens_field) {
        return;
    }
    let (mut lines, mut had_puzzle) = (Vec::new(), has_puzzle(row));
    let is_closed = text.look_ahead(QUOTE_REACH, |line| {
        let is_next_row = has_puzzle(line) && std::mem::replace(&mut had_puzzle, true);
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
