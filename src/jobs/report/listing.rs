//! Rows as an aligned table, CSV or JSON, written as they come.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::adapters::output::csv_text;
use crate::adapters::store::workbench::{Table, ValueRef, as_text};
use crate::engine::prose::printable;

/// A table takes its widths from this many rows, and streams the rest.
const ROWS_MEASURED: usize = 1000;
/// A longer cell sticks out, rather than widening its column in every row.
const WIDEST_COLUMN: usize = 120;

/// How rows are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned columns, for reading
    Table,
    /// A header line, then a line for each row
    Csv,
    /// An array with an object for each row
    Json,
    /// An object on each line
    Jsonl,
}

/// Writes the rows of one result.
pub trait Listing {
    /// Writes a row.
    fn row(&mut self, values: &[ValueRef<'_>]) -> anyhow::Result<()>;
    /// Writes what is held back and what comes after the last row.
    fn finish(&mut self) -> anyhow::Result<()>;
}

impl Format {
    /// Starts a result with these columns.
    pub fn begin<'a>(
        self,
        columns: &[impl AsRef<str>],
        out: &'a mut dyn Write,
    ) -> anyhow::Result<Box<dyn Listing + 'a>> {
        let columns = columns.iter().map(AsRef::as_ref);
        Ok(match self {
            Self::Table => {
                let header = columns.map(|name| printable(name).into_owned()).collect();
                Box::new(Aligned { out, held: vec![header], layout: Vec::new() })
            }
            Self::Csv => {
                let mut writer = csv::Writer::from_writer(out);
                writer.write_record(columns.map(|name| csv_text(name).into_owned()))?;
                Box::new(Csv(writer))
            }
            Self::Json | Self::Jsonl => {
                Box::new(Json { out, keys: distinct_keys(columns), format: self, rows: 0 })
            }
        })
    }

    /// Writes a whole result.
    pub fn write<'v, Row: AsRef<[ValueRef<'v>]>>(
        self,
        columns: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Row>,
        out: &mut dyn Write,
    ) -> anyhow::Result<()> {
        let mut listing = self.begin(columns, out)?;
        rows.into_iter().try_for_each(|row| listing.row(row.as_ref()))?;
        listing.finish()
    }
}

/// A table as the content of a CSV file.
pub fn csv(table: &Table) -> anyhow::Result<Vec<u8>> {
    let rows = table.rows().map(|row| row.values.iter().map(ValueRef::from).collect::<Vec<_>>());
    let mut bytes = Vec::new();
    Format::Csv.write(&table.columns, rows, &mut bytes)?;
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

impl Listing for Aligned<'_> {
    fn row(&mut self, values: &[ValueRef<'_>]) -> anyhow::Result<()> {
        let cells: Vec<_> =
            values.iter().map(|&value| printable(&as_text(value)).into_owned()).collect();
        if self.held.is_empty() {
            return Ok(self.write_line(&cells)?);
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

    fn finish(&mut self) -> anyhow::Result<()> {
        Ok(self.write_held()?)
    }
}

struct Csv<'a>(csv::Writer<&'a mut dyn Write>);

impl Listing for Csv<'_> {
    fn row(&mut self, values: &[ValueRef<'_>]) -> anyhow::Result<()> {
        for &value in values {
            self.0.write_field(csv_text(&as_text(value)).as_bytes())?;
        }
        Ok(self.0.write_record(None::<&[u8]>)?)
    }

    fn finish(&mut self) -> anyhow::Result<()> {
        Ok(self.0.flush()?)
    }
}

struct Json<'a> {
    out: &'a mut dyn Write,
    /// Already quoted.
    keys: Vec<String>,
    format: Format,
    rows: u64,
}

/// A JSON string in which whatever could disturb a terminal is escaped, though JSON would allow it.
fn json_text(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    if printable(&json) == json {
        return json;
    }
    let spell = |c: char| match c.to_string() {
        plain if printable(&plain) == plain => plain,
        _ => format!("\\u{:04x}", u32::from(c)),
    };
    json.chars().map(spell).collect()
}

/// Readers keep only one value of a repeated key, so a second `id` becomes `id:2`.
fn distinct_keys<'a>(columns: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut keys: Vec<String> = Vec::new();
    for name in columns {
        let spellings =
            std::iter::once(name.to_owned()).chain((2..).map(|n| format!("{name}:{n}")));
        let mut quoted = spellings.map(|key| json_text(&key));
        keys.extend(quoted.find(|key| !keys.contains(key)));
    }
    keys
}

impl Listing for Json<'_> {
    fn row(&mut self, values: &[ValueRef<'_>]) -> anyhow::Result<()> {
        let (before, after) = match (self.format, self.rows) {
            (Format::Json, 0) => ("[\n{", "}"),
            (Format::Json, _) => (",\n{", "}"),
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
        Ok(self.out.write_all(after.as_bytes())?)
    }

    fn finish(&mut self) -> anyhow::Result<()> {
        let end = match (self.format, self.rows) {
            (Format::Json, 0) => "[]\n",
            (Format::Json, _) => "\n]\n",
            _ => "",
        };
        Ok(self.out.write_all(end.as_bytes())?)
    }
}
