//! Writing stored puzzles in any format, and tables as Parquet.

mod book;
mod imported;
mod options;
mod pictures;
mod source;
mod style;
mod table;

use std::io::Write;
use std::path::PathBuf;

pub use options::{ExportOptions, Format};
use source::{Chosen, Source};
use style::Style;

use super::selection::Selection;
use crate::adapters::output::{
    Booklet, Column, Columns, EXPORT_APPLICATION_ID, Layout, Output, ParquetWriter, Record,
};
use crate::adapters::store::bank::{Filter, Member};
use crate::adapters::store::export::AppFile;
use crate::adapters::store::{Access, Store};
use crate::engine::rating::Scale;
use crate::error::{Error, Result};
use crate::spelling::{command, field};
use crate::table::ValueRef;
use crate::value::loose;
use crate::{Context, Database};

/// What to export. The default is every puzzle, a line each.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ExportRequest {
    /// A table or view to write whole as Parquet, such as steps, instead of the puzzles. For part of
    /// one, see `query`
    #[arg(value_name = "NAME")]
    #[serde(deserialize_with = "loose")]
    pub table: Option<String>,
    /// Only the first of equivalent puzzles, in the order of the input
    #[arg(long)]
    pub distinct: bool,
    /// Of a collection, only the members after this position
    #[arg(long, value_name = "POSITION")]
    pub after: Option<u32>,
    /// Which puzzles.
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: Selection,
    /// Where to, and how.
    #[command(flatten)]
    #[serde(flatten)]
    pub options: ExportOptions,
}

impl ExportRequest {
    /// Writes to a file, in the format that its ending names.
    pub fn to(path: impl Into<std::path::PathBuf>) -> Self {
        let options = ExportOptions { out: Some(path.into()), ..ExportOptions::default() };
        Self { options, ..Self::default() }
    }
}

/// What was exported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct ExportSummary {
    /// How many puzzles, or rows of a table.
    pub written: u64,
    /// How many pages, if it is a book.
    pub pages: Option<u64>,
}

impl Database {
    /// Writes puzzles or a table to the request's file, or else to `stdout`. If no puzzle matches,
    /// it fails and leaves the file as it was.
    ///
    #[doc = crate::example::with_database!()]
    /// let request = ninefold::ExportRequest::to(folder.path().join("all.csv"));
    /// assert_eq!(database.export(&request, std::io::sink(), &context)?.written, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export(
        &self,
        request: &ExportRequest,
        mut stdout: impl Write + Send,
        context: &Context,
    ) -> Result<ExportSummary> {
        let (options, inputs) = (&request.options, [self.path().to_owned()]);
        request.check()?;
        options.check(&inputs)?;
        self.spare_imported(options.out.as_deref(), context)?;
        let open = || Store::open(self.path(), Access::Read, context);
        if let Some(name) = &request.table {
            return whole(options, &inputs, stdout, context, |output| {
                table::write(open()?, name, output, context).map(ExportSummary::of)
            });
        }
        let (after, distinct) = (request.after.map_or(0, i64::from), request.distinct);
        let follows_input = distinct || options.keep_fields;
        let source = || {
            let (store, chosen) = (open()?, Chosen::Matching { after, distinct, follows_input });
            Ok(Source {
                filter: request.selection.resolve_to_write(&store, context)?,
                store,
                chosen,
            })
        };
        write(Box::new(source), options, &inputs, &mut stdout, context)
    }

    /// Writes these puzzles in this order, with options that were checked. The filter that found them gives the scale of their ratings
    /// and the run of their paths. `inputs` are the files that the command reads.
    pub(crate) fn write_puzzles(
        &self,
        chosen: Vec<(i64, Option<Member>)>,
        filter: Filter,
        options: &ExportOptions,
        inputs: &[PathBuf],
        mut stdout: impl Write + Send,
        context: &Context,
    ) -> Result<ExportSummary> {
        let chosen = Chosen::Ids(chosen);
        let open = || Store::open(self.path(), Access::Read, context);
        let source = || Ok(Source { store: open()?, filter, chosen });
        write(Box::new(source), options, inputs, &mut stdout, context)
    }
}

impl ExportRequest {
    fn check(&self) -> Result<()> {
        let ExportOptions { disguise, keep_fields, .. } = self.options;
        let is_changed = self.distinct || self.after.is_some() || keep_fields || disguise.is_some();
        let fault = match &self.table {
            Some(name) if is_changed || self.selection != Selection::default() => {
                format!("{name} is written whole and as it is; `query` writes part of a table")
            }
            Some(name) if self.options.format()? != Format::Parquet => format!(
                "'{name}' is taken for a table or view, which needs {}. \
                 Name a file with {}; `query` writes tables as CSV or JSON",
                field("format").is("parquet"),
                field("out")
            ),
            _ if self.after.is_some() && self.selection.collection.is_none() => {
                format!("{} needs {}", field("after"), field("collection"))
            }
            _ => return Ok(()),
        };
        Err(Error::request(fault))
    }
}

impl ExportSummary {
    fn of(written: u64) -> Self {
        Self { written, pages: None }
    }
}

/// Fills the output, and says what is left of it if that is interrupted.
fn whole(
    options: &ExportOptions,
    inputs: &[PathBuf],
    stdout: impl Write + Send,
    context: &Context,
    fill: impl FnOnce(&mut Output) -> Result<ExportSummary>,
) -> Result<ExportSummary> {
    let written = Output::fill(options.out.as_deref(), stdout, inputs, context, fill);
    written.map_err(|error| match options.regular_file() {
        Some(file) => error.having_kept(format_args!("Nothing was written to {}", file.display())),
        None => error.having_kept("The output is incomplete"),
    })
}

/// The database is opened by `source`, once the output is ready, and closed before that has drained.
fn write(
    source: Box<dyn FnOnce() -> Result<Source> + '_>,
    options: &ExportOptions,
    inputs: &[PathBuf],
    stdout: &mut (dyn Write + Send),
    context: &Context,
) -> Result<ExportSummary> {
    let (format, inputs) = (options.format()?, &options.with_own(inputs));
    if options.has_a_file_each(format) {
        return pictures::write(source()?, options, inputs, stdout, context).map(ExportSummary::of);
    }
    whole(options, inputs, stdout, context, |output| {
        let source = source()?;
        let member = if source.is_collection() { Column::MEMBER } else { &[] };
        let mut columns = Columns::new(&[Column::STORED, member].concat());
        if options.keep_fields {
            columns.keep(&source.store.field_types(&source.filter)?);
        }
        let (writing, app) = (Writing { options, output, context }, Columns::new(Column::APP));
        let written = match format {
            Format::Lines => writing.text(source, Layout::Lines),
            Format::Sdm => writing.text(source, Layout::Sdm),
            Format::Opensudoku => writing.text(source, Layout::Opensudoku(options.title())),
            Format::Csv => writing.text(source, Layout::Csv(&columns)),
            Format::Jsonl => writing.text(source, Layout::Jsonl(&columns)),
            Format::Json => writing.text(source, Layout::Json(&app)),
            Format::Exchange => writing.exchange(source),
            Format::Html => writing.booklet(source),
            Format::Parquet => writing.parquet(source, &columns),
            Format::Sqlite => writing.sqlite(source, &app),
            Format::Pdf => return book::write(source, options, output, context),
            Format::Svg | Format::Png => unreachable!("pictures have files of their own"),
        }?;
        match options.regular_file().filter(|_| written == 0) {
            None => Ok(ExportSummary::of(written)),
            Some(file) => Err(Error::unmet(format_args!(
                "no puzzle matches, so nothing was written to {}",
                file.display()
            ))),
        }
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
        self.output.write_all(&layout.head())?;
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
                "{unrated}, which this format needs; run {}",
                command("solve").with("rules", scale)
            )),
            other => other,
        })?;
        if scale != Scale::Exchange {
            context.notice(format_args!(
                "the ratings are on the scale {scale}; for the Sudoku Exchange bank's own, \
                 run {} and add {}",
                command("solve").with("rules", "exchange"),
                field("scale").is("exchange")
            ));
        }
        Ok(written)
    }

    fn booklet(self, source: Source) -> Result<u64> {
        let style = Style::of(self.options, self.context)?;
        let (words, language) = (style.words(), style.language.as_deref().unwrap_or("en"));
        let mut booklet =
            Booklet::new(self.output, [words.title, words.solutions], language, style.text_size)?;
        let written = source.each_batch(self.options, self.context, Ok, |records| {
            let add =
                |record: &Record| booklet.write(record, &style.label(record), style.level(record));
            Ok(records.iter().try_for_each(add)?)
        })?;
        Ok(booklet.finish().map(|()| written)?)
    }

    fn parquet(self, source: Source, columns: &Columns) -> Result<u64> {
        let mut writer = ParquetWriter::new(self.output, &columns.typed())?;
        let written = source.each_batch(self.options, self.context, Ok, |records| {
            for row in records.iter().map(|record| columns.values(record)) {
                writer.write(&Vec::from_iter(row.iter().map(ValueRef::from)))?;
            }
            Ok(())
        })?;
        Ok(writer.finish().map(|()| written)?)
    }

    fn sqlite(self, source: Source, columns: &Columns) -> Result<u64> {
        let file = AppFile::new(EXPORT_APPLICATION_ID)?;
        let written = source.each_batch(self.options, self.context, Ok, |records| {
            records.iter().try_for_each(|record| file.add(&columns.values(record)))
        })?;
        file.finish(self.output).map(|()| written)
    }
}
