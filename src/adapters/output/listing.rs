//! Rows as an aligned table, CSV, JSON or Parquet, written as they come.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::cell::{csv_text, json_text};
use super::spool::Spool;
use crate::engine::prose::printable;
use crate::table::{Table, ValueRef, as_text};

/// A table takes its widths from this many rows, and streams the rest.
const ROWS_MEASURED: usize = 1000;
/// A longer cell sticks out, rather than widening its column in every row.
const WIDEST_COLUMN: usize = 120;

/// How rows are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowFormat {
    /// Aligned columns, for reading
    Table,
    /// A header line, then a line for each row
    Csv,
    /// An array with an object for each row
    Json,
    /// An object on each line
    Jsonl,
    /// Columns for data frames
    Parquet,
}

/// Writes the rows of one result.
pub trait Listing {
    /// Writes a row.
    fn row(&mut self, values: &[ValueRef<'_>]) -> io::Result<()>;
    /// Writes what is held back and what comes after the last row.
    fn finish(&mut self) -> io::Result<()>;
}

impl RowFormat {
    /// Starts a result with these columns.
    pub fn begin<'a>(
        self,
        columns: &[impl AsRef<str>],
        out: &'a mut (dyn Write + Send),
    ) -> io::Result<Box<dyn Listing + 'a>> {
        let columns = columns.iter().map(AsRef::as_ref);
        Ok(match self {
            Self::Table => {
                let header = columns.map(|name| printable(name).into_owned()).collect();
                Box::new(Aligned { out, held: vec![header], layout: Vec::new() })
            }
            Self::Csv => {
                let mut writer = csv::Writer::from_writer(out as &mut dyn Write);
                writer
                    .write_record(columns.map(|name| csv_text(name).into_owned()))
                    .map_err(unwrapped)?;
                Box::new(Csv(writer))
            }
            Self::Json | Self::Jsonl => {
                let keys = distinct_names(columns).iter().map(|name| json_text(name)).collect();
                Box::new(Json { out, keys, format: self, rows: 0 })
            }
            Self::Parquet => Box::new(Spool::new(distinct_names(columns), out)?),
        })
    }

    /// Writes a whole result.
    pub fn write<'v, Row: AsRef<[ValueRef<'v>]>>(
        self,
        columns: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Row>,
        out: &mut (dyn Write + Send),
    ) -> io::Result<()> {
        let mut listing = self.begin(columns, out)?;
        rows.into_iter().try_for_each(|row| listing.row(row.as_ref()))?;
        listing.finish()
    }
}

/// A table as the content of a CSV file.
pub fn csv(table: &Table) -> io::Result<Vec<u8>> {
    let rows = table.rows().map(|row| row.values.iter().map(ValueRef::from).collect::<Vec<_>>());
    let mut bytes = Vec::new();
    RowFormat::Csv.write(&table.columns, rows, &mut bytes)?;
    Ok(bytes)
}

struct Aligned<'a> {
    out: &'a mut dyn Write,
    /// The header and the first rows, until they are written.
    held: Vec<Vec<String>>,
    layout: Vec<Column>,
}

#[derive(Clone, Copy, Default)]
struct Column {
    width: usize,
    /// Text is set to the left, and numbers to the right.
    has_text: bool,
}

impl Aligned<'_> {
    fn write_held(&mut self) -> io::Result<()> {
        let held = std::mem::take(&mut self.held);
        let Some((header, rows)) = held.split_first() else { return Ok(()) };
        self.layout.resize(header.len(), Column::default());
        for (index, column) in self.layout.iter_mut().enumerate() {
            let widths = held.iter().map(|row| row[index].width().min(WIDEST_COLUMN));
            column.width = widths.max().unwrap_or(0);
        }
        let rule: Vec<_> = self.layout.iter().map(|column| "-".repeat(column.width)).collect();
        [header, &rule].into_iter().chain(rows).try_for_each(|row| self.write_line(row))
    }

    fn write_line(&mut self, cells: &[String]) -> io::Result<()> {
        let mut line = String::new();
        for (cell, column) in cells.iter().zip(&self.layout) {
            let padding = " ".repeat(column.width.saturating_sub(cell.width()));
            line.extend(if column.has_text {
                [cell, &*padding, "  "]
            } else {
                [&*padding, cell, "  "]
            });
        }
        writeln!(self.out, "{}", line.trim_end_matches(' '))
    }
}

impl Listing for Spool<'_> {
    fn row(&mut self, values: &[ValueRef<'_>]) -> io::Result<()> {
        self.add(values)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.write_parquet()
    }
}

impl Listing for Aligned<'_> {
    fn row(&mut self, values: &[ValueRef<'_>]) -> io::Result<()> {
        let cells: Vec<_> =
            values.iter().map(|&value| printable(&as_text(value)).into_owned()).collect();
        if self.held.is_empty() {
            return self.write_line(&cells);
        }
        self.layout.resize(values.len(), Column::default());
        for (column, value) in self.layout.iter_mut().zip(values) {
            column.has_text |= matches!(value, ValueRef::Text(_) | ValueRef::Blob(_));
        }
        self.held.push(cells);
        if self.held.len() > ROWS_MEASURED {
            self.write_held()?;
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.write_held()
    }
}

struct Csv<'a>(csv::Writer<&'a mut dyn Write>);

impl Listing for Csv<'_> {
    fn row(&mut self, values: &[ValueRef<'_>]) -> io::Result<()> {
        for &value in values {
            self.0.write_field(csv_text(&as_text(value)).as_bytes()).map_err(unwrapped)?;
        }
        self.0.write_record(None::<&[u8]>).map_err(unwrapped)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The system's own error, so that a closed pipe is recognised.
fn unwrapped(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

struct Json<'a> {
    out: &'a mut dyn Write,
    /// Already quoted.
    keys: Vec<String>,
    format: RowFormat,
    rows: u64,
}

/// Readers keep only one value of a repeated name, so a second `id` becomes `id:2`.
fn distinct_names<'a>(columns: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut keys: Vec<String> = Vec::new();
    for name in columns {
        let mut spellings =
            std::iter::once(name.to_owned()).chain((2..).map(|n| format!("{name}:{n}")));
        keys.extend(spellings.find(|key| !keys.contains(key)));
    }
    keys
}

impl Listing for Json<'_> {
    fn row(&mut self, values: &[ValueRef<'_>]) -> io::Result<()> {
        let (before, after) = match (self.format, self.rows) {
            (RowFormat::Json, 0) => ("[\n{", "}"),
            (RowFormat::Json, _) => (",\n{", "}"),
            _ => ("{", "}\n"),
        };
        self.rows += 1;
        for (index, (key, &value)) in self.keys.iter().zip(values).enumerate() {
            write!(self.out, "{}{key}:", if index == 0 { before } else { "," })?;
            match value {
                ValueRef::Null => self.out.write_all(b"null")?,
                ValueRef::Integer(number) => serde_json::to_writer(&mut self.out, &number)?,
                ValueRef::Real(number) => serde_json::to_writer(&mut self.out, &number)?,
                _ => self.out.write_all(json_text(&as_text(value)).as_bytes())?,
            }
        }
        self.out.write_all(after.as_bytes())
    }

    fn finish(&mut self) -> io::Result<()> {
        let end = match (self.format, self.rows) {
            (RowFormat::Json, 0) => "[]\n",
            (RowFormat::Json, _) => "\n]\n",
            _ => "",
        };
        self.out.write_all(end.as_bytes())
    }
}
