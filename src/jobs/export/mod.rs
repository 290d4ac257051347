//! Writing stored puzzles in any format, and tables as Parquet.

mod book;
mod options;
mod pictures;
mod source;
mod table;

use std::io::Write;
use std::path::PathBuf;

pub use options::{ExportOptions, Format};
use source::{Chosen, Source};

use super::selection::Selection;
use crate::adapters::output::{
    Booklet, Column, EXPORT_APPLICATION_ID, Layout, Output, ParquetWriter, Record,
};
use crate::adapters::store::bank::Filter;
use crate::adapters::store::export::AppFile;
use crate::adapters::store::{Access, Store};
use crate::engine::rating::Scale;
use crate::error::{Error, Result};
use crate::table::ValueRef;
use crate::{Context, Database};

/// What to export. The default is every puzzle, a line each.
///
/// ```
/// let mut request = ninefold::ExportRequest::to("book.pdf");
/// request.selection.collection = Some("volume-1".into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportRequest {
    /// A table or view to write whole as Parquet, instead of puzzles.
    pub table: Option<String>,
    /// Which puzzles.
    pub selection: Selection,
    /// Of a collection, only the members after this position.
    pub after: Option<u32>,
    /// Where to, and how.
    pub(crate) options: ExportOptions,
}

impl ExportRequest {
    /// Writes to a file, in the format that its ending names.
    pub fn to(path: impl Into<std::path::PathBuf>) -> Self {
        let options = ExportOptions { out: Some(path.into()), ..ExportOptions::default() };
        Self { options, ..Self::default() }
    }
}

/// What was exported.
///
/// ```
/// fn sheets_of_paper(summary: &ninefold::ExportSummary) -> u64 {
///     summary.pages.map_or(0, |pages| pages / 2)
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportSummary {
    /// How many puzzles, or rows of a table.
    pub written: u64,
    /// How many pages, if it is a book.
    pub pages: Option<u64>,
}

impl Database {
    /// Writes puzzles or a table to the request's file, or else to `stdout`.
    ///
    #[doc = crate::example::with_database!()]
    /// let request = ninefold::ExportRequest::to(folder.path().join("all.csv"));
    /// assert_eq!(database.export(&request, std::io::sink(), &context)?.written, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export(
        &self,
        request: &ExportRequest,
        stdout: impl Write + Send + 'static,
        context: &Context,
    ) -> Result<ExportSummary> {
        let (options, inputs) = (&request.options, [self.path().to_owned()]);
        request.check()?;
        options.check(&inputs)?;
        let store = Store::open(self.path(), Access::Read, context)?;
        if let Some(name) = &request.table {
            let name = store.sql_name(name)?;
            return whole(options, &inputs, stdout, context, |output| {
                table::write(store, &name, output, context).map(ExportSummary::of)
            });
        }
        let filter = request.selection.resolve(&store, context)?;
        let chosen = Chosen::Matching { after: request.after.map_or(0, i64::from) };
        write(Source { store, filter, chosen }, options, &inputs, stdout, context)
    }

    /// Writes these puzzles in this order. The filter that found them gives the scale of their ratings
    /// and the run of their paths. `inputs` are the files that the command reads.
    pub(crate) fn write_puzzles(
        &self,
        ids: Vec<i64>,
        filter: Filter,
        options: &ExportOptions,
        inputs: &[PathBuf],
        stdout: impl Write + Send + 'static,
        context: &Context,
    ) -> Result<ExportSummary> {
        options.check(inputs)?;
        let store = Store::open(self.path(), Access::Read, context)?;
        write(Source { store, filter, chosen: Chosen::Ids(ids) }, options, inputs, stdout, context)
    }
}

impl ExportRequest {
    fn check(&self) -> Result<()> {
        let is_whole = self.selection == Selection::default() && self.options.disguise.is_none();
        let fault = match &self.table {
            Some(name) if self.options.format()? != Format::Parquet => format!(
                "'{name}' is taken for a table or view, which needs --format parquet. \
                 Name a file with --out; `query` writes tables as CSV or JSON"
            ),
            Some(name) if !is_whole => format!(
                "{name} is written whole and as it is; `query --format parquet` writes part of a table"
            ),
            _ if self.after.is_some() && self.selection.collection.is_none() => {
                "--after needs --collection".into()
            }
            _ => return Ok(()),
        };
        Err(Error::Request(fault))
    }
}

impl ExportSummary {
    fn of(written: u64) -> Self {
        Self { written, pages: None }
    }
}

/// Opens the output, fills it and commits it.
fn whole(
    options: &ExportOptions,
    inputs: &[PathBuf],
    stdout: impl Write + Send + 'static,
    context: &Context,
    fill: impl FnOnce(&mut Output) -> Result<ExportSummary>,
) -> Result<ExportSummary> {
    let write = || {
        let mut output = Output::open(options.out.as_deref(), stdout, inputs, context)?;
        let summary = fill(&mut output)?;
        output.commit().map(|()| summary)
    };
    write().map_err(|error| match options.file().filter(|file| file.is_file() || !file.exists()) {
        Some(file) => error.having_kept(format_args!("Nothing was written to {}", file.display())),
        None => error.having_kept("The output is incomplete"),
    })
}

fn write(
    source: Source,
    options: &ExportOptions,
    inputs: &[PathBuf],
    stdout: impl Write + Send + 'static,
    context: &Context,
) -> Result<ExportSummary> {
    let (format, inputs) = (options.format()?, &options.with_own(inputs));
    if format.is_picture() {
        return pictures::write(source, options, inputs, stdout, context).map(ExportSummary::of);
    }
    let member = if source.is_collection() { Column::MEMBER } else { &[] };
    let columns = &[Column::STORED, member].concat();
    whole(options, inputs, stdout, context, |output| {
        let writing = Writing { options, output, context };
        let written = match format {
            Format::Lines => writing.text(source, Layout::Lines),
            Format::Sdm => writing.text(source, Layout::Sdm),
            Format::Opensudoku => writing.text(source, Layout::Opensudoku(options.title())),
            Format::Csv => writing.text(source, Layout::Csv(columns)),
            Format::Jsonl => writing.text(source, Layout::Jsonl(columns)),
            Format::Json => writing.text(source, Layout::Json(Column::APP)),
            Format::Exchange => writing.exchange(source),
            Format::Html => writing.booklet(source),
            Format::Parquet => writing.parquet(source, columns),
            Format::Sqlite => writing.sqlite(source),
            Format::Pdf => return book::write(source, options, output, context),
            Format::Svg | Format::Png => unreachable!("pictures have files of their own"),
        };
        written.map(ExportSummary::of)
    })
}

/// One file being written. Each method fills it in one format, and counts the puzzles.
struct Writing<'a> {
    options: &'a ExportOptions,
    output: &'a mut Output,
    context: &'a Context,
}

impl Writing<'_> {
    fn text(self, source: Source, layout: Layout) -> Result<u64> {
        self.output.write_all(layout.head().as_bytes())?;
        let mut separator = &[][..];
        let prepare = |records: Vec<Record>| layout.batch(&records);
        let written = source.each_batch(self.options, self.context, prepare, |text| {
            self.output.write_all(std::mem::replace(&mut separator, layout.separator()))?;
            Ok(self.output.write_all(&text)?)
        })?;
        self.output.write_all(layout.tail())?;
        Ok(written)
    }

    fn exchange(self, source: Source) -> Result<u64> {
        let (scale, context) = (source.filter.scale, self.context);
        let written = self.text(source, Layout::Exchange).map_err(|error| match error {
            Error::NotFound(unrated) => Error::NotFound(format!(
                "{unrated}, which this format needs; run `solve --rules {scale}`"
            )),
            other => other,
        })?;
        if scale != Scale::Exchange {
            context.notice(format_args!(
                "the ratings are on the scale {scale}; for the Sudoku Exchange bank's own, \
                 run `solve --rules exchange` and add --scale exchange"
            ));
        }
        Ok(written)
    }

    fn booklet(self, source: Source) -> Result<u64> {
        let mut booklet = Booklet::new(self.output, self.options.title())?;
        let written = source.each_batch(self.options, self.context, Ok, |records| {
            Ok(records.iter().try_for_each(|record| booklet.write(record))?)
        })?;
        Ok(booklet.finish().map(|()| written)?)
    }

    fn parquet(self, source: Source, columns: &[Column]) -> Result<u64> {
        let types: Vec<_> = columns.iter().map(|column| (column.name, column.kind)).collect();
        let mut writer = ParquetWriter::new(self.output, &types)?;
        let written = source.each_batch(self.options, self.context, Ok, |records| {
            for row in records.iter().map(|record| record.values(columns)) {
                writer.write(row.iter().map(ValueRef::from))?;
            }
            Ok(())
        })?;
        Ok(writer.finish().map(|_| written)?)
    }

    fn sqlite(self, source: Source) -> Result<u64> {
        let file = AppFile::new(EXPORT_APPLICATION_ID)?;
        let written = source.each_batch(self.options, self.context, Ok, |records| {
            records.iter().try_for_each(|record| file.add(&record.values(Column::APP)))
        })?;
        file.finish(self.output).map(|()| written)
    }
}
