//! Asking a database questions, with SQL that can only read.

mod attach;
pub mod figure;
mod inspect;
mod request;

use std::io::Write;
use std::path::{Path, PathBuf};

use super::Database;
pub use crate::adapters::output::RowFormat;
use crate::adapters::output::{Output, choose_format};
pub use crate::adapters::store::workbench::{
    ColumnDescription, Description, NamedQuery, Object, Parameter, PlanStep, Profile, StoredTable,
};
use crate::adapters::store::workbench::{Statement, Workbench, did_you_mean};
use crate::adapters::store::{Access, Store};
use crate::error::{Error, Result};
use crate::spelling::command;
use crate::table::{ColumnType, ValueRef};
use crate::value::{loose, loose_choice};
use crate::{Context, Table, Value};
pub use attach::Attachment;
pub use inspect::{ProfileRequest, SchemaEntry, SchemaRequest};
pub use request::{QueryRequest, no_query};

/// Progress is told in steps of this many rows.
const TOLD_ROWS: u64 = 1 << 8;
const ENDINGS: &[(&str, RowFormat)] = &[
    ("csv", RowFormat::Csv),
    ("json", RowFormat::Json),
    ("jsonl", RowFormat::Jsonl),
    ("ndjson", RowFormat::Jsonl),
    ("parquet", RowFormat::Parquet),
    ("md", RowFormat::Markdown),
    ("tex", RowFormat::Latex),
];

/// A [`QueryRequest`] whose statement has been found.
#[derive(Clone, Debug)]
pub struct Query {
    /// The statement.
    pub sql: String,
    /// The values.
    pub parameters: Vec<Parameter>,
    /// The file that the statement came from, which no output may replace.
    pub file: Option<PathBuf>,
    /// The files that it can read beside the database, which no output may replace either.
    pub attachments: Vec<Attachment>,
}

/// Where rows go. The default is a table, to the front end's stream.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RowOutput {
    /// How to write the rows. By default as the file's ending says, or else as a table
    #[arg(long, ignore_case = true)]
    #[serde(deserialize_with = "loose")]
    pub format: Option<RowFormat>,
    /// Write to this file, whole or not at all. For a chart, it ends in .svg, .png or .pdf
    #[arg(long, short, value_name = "FILE")]
    #[serde(deserialize_with = "loose")]
    pub out: Option<PathBuf>,
}

loose_choice!(RowFormat);

/// What a query wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct QuerySummary {
    /// How many rows.
    pub rows: u64,
}

impl Query {
    /// A statement, or the named query that `text` names.
    pub fn new(text: &str, parameters: Vec<Parameter>) -> Result<Self> {
        let sql = match NamedQuery::find(text) {
            Some(named) => named.sql,
            None if NamedQuery::could_be_named(text) => {
                let names: Vec<_> = NamedQuery::ALL.iter().map(|query| query.name).collect();
                return Err(Error::NotFound(format!(
                    "there is no query named {text}.{} {} lists them.",
                    did_you_mean(text, &names),
                    command("query").switch("list")
                )));
            }
            None => text,
        };
        Ok(Self { sql: sql.into(), parameters, file: None, attachments: Vec::new() })
    }

    /// The named query that it is, by name or as a copy.
    pub fn named(&self) -> Option<NamedQuery> {
        NamedQuery::ALL.iter().copied().find(|named| named.sql.trim() == self.sql.trim())
    }

    /// The statement to run, and the values to bind. Those of a named query must stand for
    /// something in the database, and become a part of its statement.
    pub fn bound(&self, workbench: &Workbench) -> Result<(String, Vec<Parameter>)> {
        Ok(match self.named() {
            Some(named) => (workbench.named_sql(named, &self.parameters)?, Vec::new()),
            None => {
                let given = &self.parameters;
                given.iter().try_for_each(|own| Parameter::require_one(given, &own.name))?;
                (self.sql.clone(), given.clone())
            }
        })
    }
}

impl RowOutput {
    /// The format that is meant.
    pub(crate) fn format(&self) -> Result<RowFormat> {
        Ok(choose_format(self.format, self.out.as_deref(), ENDINGS)?.unwrap_or(RowFormat::Table))
    }
}

impl Database {
    /// The whole result of one read-only statement, or of the named query that `sql` names.
    ///
    #[doc = crate::example::with_database!()]
    /// let sql = "SELECT count(*) AS puzzles FROM puzzles WHERE clues >= :least";
    /// let table = database.query(sql, &[("least", 17.into())], &context)?;
    /// assert_eq!(table.columns(), ["puzzles"]);
    /// assert_eq!(table.iter().next(), Some(&[ninefold::Value::Integer(2)][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn query(
        &self,
        sql: &str,
        parameters: &[(&str, Value)],
        context: &Context,
    ) -> Result<Table> {
        let parameters = parameters.iter().map(|(name, value)| Parameter::new(name, value.clone()));
        self.query_table(
            &QueryRequest { parameters: parameters.collect(), ..QueryRequest::new(sql) },
            context,
        )
    }

    /// The whole result of a request.
    pub fn query_table(&self, request: &QueryRequest, context: &Context) -> Result<Table> {
        self.with_statement(&request.resolve(context)?, context, |mut statement| {
            statement.collect()
        })
    }

    /// Hands each row to `take` as it is found, so a result of any size needs little memory. `begin`
    /// makes its state from the columns' names, each with its type if it is that of a table.
    ///
    #[doc = crate::example::with_database!()]
    /// let request = ninefold::QueryRequest::new("SELECT grid FROM puzzles");
    /// let grids = database.each_row(&request, &context, |_| Vec::new(), |grids, row| {
    ///     Ok(grids.push(row[0].owned()))
    /// })?;
    /// assert_eq!(grids.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn each_row<T>(
        &self,
        request: &QueryRequest,
        context: &Context,
        begin: impl FnOnce(&[(String, Option<ColumnType>)]) -> T,
        mut take: impl FnMut(&mut T, &[ValueRef<'_>]) -> Result<()>,
    ) -> Result<T> {
        self.with_statement(&request.resolve(context)?, context, |mut statement| {
            let mut state = begin(&statement.declared());
            statement.for_each(&mut |row| take(&mut state, row)).map(|_| state)
        })
    }

    /// Writes the rows as they are found, to the file of `to` or else to `stdout`.
    pub fn write_query(
        &self,
        request: &QueryRequest,
        to: &RowOutput,
        stdout: impl Write + Send,
        context: &Context,
    ) -> Result<QuerySummary> {
        let (query, format) = (request.resolve(context)?, to.format()?);
        self.fill(&query, to.out.as_deref(), stdout, context, |out| {
            self.with_statement(&query, context, |mut statement| {
                let stage = to.out.is_some().then(|| context.stage("querying", None));
                let (mut listing, mut rows) =
                    (format.begin_declared(&statement.declared(), out)?, 0_u64);
                statement.for_each(&mut |row| {
                    rows += 1;
                    if let Some(stage) = stage.as_ref().filter(|_| rows.is_multiple_of(TOLD_ROWS)) {
                        stage.advance(TOLD_ROWS);
                    }
                    Ok(listing.row(row)?)
                })?;
                Ok(listing.finish().map(|()| QuerySummary { rows })?)
            })
        })
    }

    /// How SQLite would run a query.
    pub fn plan(&self, request: &QueryRequest, context: &Context) -> Result<Vec<PlanStep>> {
        self.plan_of(&request.resolve(context)?, context)
    }

    pub(crate) fn plan_of(&self, query: &Query, context: &Context) -> Result<Vec<PlanStep>> {
        self.with_attached(&query.attachments, context, |workbench| {
            let (sql, values) = query.bound(workbench)?;
            workbench.plan(&sql, &values)
        })
    }

    /// Lets `work` write what it makes of a query, over no file that the query or an import read.
    pub(crate) fn fill<T>(
        &self,
        query: &Query,
        out: Option<&Path>,
        stdout: impl Write + Send,
        context: &Context,
        work: impl FnOnce(&mut Output) -> Result<T>,
    ) -> Result<T> {
        self.spare_imported(out, context)?;
        let kept = if out.is_some() { "No file was written" } else { "Nothing was changed" };
        Output::fill(out, stdout, &self.inputs_of(query), context, work)
            .map_err(|error| error.having_kept(kept))
    }

    fn with_statement<T>(
        &self,
        query: &Query,
        context: &Context,
        work: impl FnOnce(Statement) -> Result<T>,
    ) -> Result<T> {
        self.with_attached(&query.attachments, context, |workbench| {
            let (sql, values) = query.bound(workbench)?;
            work(workbench.prepare(&sql, &values)?)
        })
    }

    /// The files that a query reads.
    fn inputs_of(&self, query: &Query) -> Vec<PathBuf> {
        let attached = query.attachments.iter().map(|attachment| &attachment.path);
        query.file.iter().chain(attached).cloned().chain([self.path().into()]).collect()
    }

    /// Does some work on a connection that can only read.
    pub(crate) fn with_workbench<T>(
        &self,
        context: &Context,
        work: impl FnOnce(&Workbench) -> Result<T>,
    ) -> Result<T> {
        self.with_attached(&[], context, work)
    }

    /// A cancellation inside a function of ours shows as that function's error, so it is looked for again.
    fn with_attached<T>(
        &self,
        attachments: &[Attachment],
        context: &Context,
        work: impl FnOnce(&Workbench) -> Result<T>,
    ) -> Result<T> {
        let store = Store::open(self.path(), Access::Read, context)?;
        attachments.iter().try_for_each(|attachment| attachment.attach_to(&store, context))?;
        let done = work(&Workbench::new(store)?);
        context.check().map_err(|error| error.having_kept("Nothing was changed")).and(done)
    }
}
