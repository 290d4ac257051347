//! Rows as an aligned table, CSV, JSON or Parquet, written as they come.

mod aligned;
mod lines;

use std::io::{self, Write};

use super::ParquetWriter;
use crate::table::{ColumnType, Table, ValueRef};
pub use aligned::aligned;
use aligned::{Aligned, Markup};
use lines::Lines;
pub use lines::push_csv_row;

/// How rows are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum RowFormat {
    /// Aligned columns, for reading
    Table,
    /// A header line, then a line for each row
    Csv,
    /// An array with an object for each row
    Json,
    /// An object on each line
    Jsonl,
    /// Typed columns, for data frames
    Parquet,
    /// A table for a README or a paper
    Markdown,
    /// A tabular environment, which needs no package
    Latex,
}

/// Writes the rows of one result.
pub trait Listing {
    /// Writes a row.
    fn row(&mut self, values: &[ValueRef<'_>]) -> io::Result<()>;
    /// Writes what is held back and what comes after the last row.
    fn finish(self: Box<Self>) -> io::Result<()>;
}

impl RowFormat {
    /// Starts a result with these columns.
    pub(crate) fn begin<'a>(
        self,
        columns: &[impl AsRef<str>],
        out: &'a mut (dyn Write + Send),
    ) -> io::Result<Box<dyn Listing + 'a>> {
        let untyped: Vec<_> = columns.iter().map(|name| (name.as_ref().into(), None)).collect();
        self.begin_declared(&untyped, out)
    }

    /// As [`RowFormat::begin`], with the type that each column has if all its values are null.
    pub(crate) fn begin_declared<'a>(
        self,
        declared: &[(String, Option<ColumnType>)],
        out: &'a mut (dyn Write + Send),
    ) -> io::Result<Box<dyn Listing + 'a>> {
        let columns = declared.iter().map(|(name, _)| name.as_str());
        Ok(match self {
            Self::Table => Box::new(Aligned::new(Markup::Plain, columns, out)),
            Self::Markdown => Box::new(Aligned::new(Markup::Markdown, columns, out)),
            Self::Latex => Box::new(Aligned::new(Markup::Latex, columns, out)),
            Self::Csv => Box::new(Lines::new(self, &Vec::from_iter(columns.map(Into::into)), out)),
            Self::Json | Self::Jsonl => Box::new(Lines::new(self, &distinct_names(columns), out)),
            Self::Parquet => {
                let names = distinct_names(columns);
                let types = declared.iter().map(|&(_, kind)| kind);
                let columns: Vec<_> = names.iter().map(String::as_str).zip(types).collect();
                Box::new(ParquetWriter::fitting(out, &columns)?)
            }
        })
    }

    /// Writes a whole result.
    pub(crate) fn write<'v, Row: AsRef<[ValueRef<'v>]>>(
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

impl Listing for ParquetWriter<'_> {
    fn row(&mut self, values: &[ValueRef<'_>]) -> io::Result<()> {
        self.write(values)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        (*self).finish()
    }
}

/// Readers keep only one value of a repeated name, so a second `id` becomes `id:2`. SQL takes `ID`
/// for the same name.
pub fn distinct_names<'a>(columns: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut keys: Vec<String> = Vec::new();
    for name in columns {
        let mut spellings =
            std::iter::once(name.to_owned()).chain((2..).map(|n| format!("{name}:{n}")));
        keys.extend(
            spellings.find(|key| !keys.iter().any(|known| known.eq_ignore_ascii_case(key))),
        );
    }
    keys
}
