//! Asking a database questions, with SQL that can only read.

pub mod figure;

use std::io::Write;
use std::path::PathBuf;

use super::Database;
use crate::adapters::output::{Output, RowFormat, choose_format};
pub use crate::adapters::store::workbench::{
    Description, NamedQuery, Object, Parameter, PlanStep, Profile,
};
use crate::adapters::store::workbench::{Narrowing, Workbench, did_you_mean};
use crate::adapters::store::{Access, Store};
use crate::error::{Error, Result};
use crate::{Context, Table, Value};

const ENDINGS: &[(&str, RowFormat)] = &[
    ("csv", RowFormat::Csv),
    ("json", RowFormat::Json),
    ("jsonl", RowFormat::Jsonl),
    ("ndjson", RowFormat::Jsonl),
    ("parquet", RowFormat::Parquet),
];

/// One statement, with the values of its parameters.
#[derive(Clone, Debug)]
pub struct Query {
    /// The statement.
    pub sql: String,
    /// The values.
    pub parameters: Vec<Parameter>,
    /// The file that the statement came from, which no output may replace.
    pub file: Option<PathBuf>,
}

/// Where rows go.
#[derive(Clone, Debug, Default)]
pub struct RowOutput {
    /// The file, or else the front end's stream.
    pub out: Option<PathBuf>,
    /// The format, or else the one that the file's ending names, or else a table.
    pub format: Option<RowFormat>,
}

impl Query {
    /// A statement, or the named query that `text` names.
    pub fn new(text: &str, parameters: Vec<Parameter>) -> Result<Self> {
        let sql = match NamedQuery::find(text) {
            Some(named) => named.sql,
            None if NamedQuery::could_be_named(text) => {
                let names: Vec<_> = NamedQuery::ALL.iter().map(|query| query.name).collect();
                return Err(Error::NotFound(format!(
                    "there is no query named {text}.{} `ninefold query --list` lists them.",
                    did_you_mean(text, &names)
                )));
            }
            None => text,
        };
        Ok(Self { sql: sql.into(), parameters, file: None })
    }

    /// The named query that it is, by name or as a copy.
    pub fn named(&self) -> Option<NamedQuery> {
        NamedQuery::ALL.iter().copied().find(|named| named.sql.trim() == self.sql.trim())
    }

    /// The statement to run, and the values to bind. Those of a named query must stand for
    /// something in the database, and its parameter `source` narrows the statement itself.
    pub fn bound(&self, workbench: &Workbench) -> Result<(String, Vec<Parameter>)> {
        workbench.warn_of_gaps(&self.sql)?;
        let Some(named) = self.named() else {
            return Ok((self.sql.clone(), self.parameters.clone()));
        };
        let mut values = workbench.resolve(named, &self.parameters)?;
        let mut narrowing = Narrowing::default();
        if named.narrows_by_source() {
            values.retain(|value| value.name != "source");
            let mut ids = Vec::new();
            for name in self.sources() {
                ids.extend(workbench.sources_named(&name)?);
            }
            if !ids.is_empty() {
                narrowing = workbench.keep_sources(&narrowing, ids)?;
            }
        }
        Ok((workbench.narrowed(named.sql, &narrowing)?, values))
    }

    /// The values of the parameter `source`, which may be given several times.
    fn sources(&self) -> Vec<String> {
        let given = self.parameters.iter().filter(|parameter| parameter.name == "source");
        given.map(|source| source.value.to_string()).filter(|name| !name.is_empty()).collect()
    }
}

impl RowOutput {
    /// The format that is meant.
    pub fn format(&self) -> Result<RowFormat> {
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
        self.query_table(&Query::new(sql, parameters.collect())?, usize::MAX, context)
    }

    /// The whole result. Fails rather than hold more than `most_values`.
    pub(crate) fn query_table(
        &self,
        query: &Query,
        most_values: usize,
        context: &Context,
    ) -> Result<Table> {
        self.with_workbench(context, |workbench| {
            let (sql, values) = query.bound(workbench)?;
            workbench.prepare(&sql, &values)?.collect(most_values)
        })
    }

    /// Writes the rows as they are found, and counts them.
    pub(crate) fn write_query(
        &self,
        query: &Query,
        to: &RowOutput,
        stdout: impl Write + Send + 'static,
        context: &Context,
    ) -> Result<u64> {
        let format = to.format()?;
        let mut out = Output::open(to.out.as_deref(), stdout, &self.inputs_of(query), context)?;
        let rows = self.with_workbench(context, |workbench| {
            let (sql, values) = query.bound(workbench)?;
            let mut statement = workbench.prepare(&sql, &values)?;
            let stage = to.out.is_some().then(|| context.stage("querying", None));
            let mut listing = format.begin(&statement.columns(), &mut out)?;
            let rows = statement.for_each(|row| {
                stage.iter().for_each(|stage| stage.advance(1));
                Ok(listing.row(row)?)
            })?;
            listing.finish()?;
            Ok(rows)
        });
        let kept = if to.out.is_some() { "No file was written" } else { "Nothing was changed" };
        let rows = rows.map_err(|error| error.having_kept(kept))?;
        out.commit().map(|()| rows)
    }

    /// How SQLite would run the query.
    pub(crate) fn plan(&self, query: &Query, context: &Context) -> Result<Vec<PlanStep>> {
        self.with_workbench(context, |workbench| {
            let (sql, values) = query.bound(workbench)?;
            workbench.plan(&sql, &values)
        })
    }

    /// Every table and view, the stable interface first. A table comes with its size in bytes.
    pub(crate) fn objects(&self, context: &Context) -> Result<Vec<(Object, Option<u64>)>> {
        self.with_workbench(context, |workbench| {
            let sized = workbench.objects()?.into_iter().map(|object| {
                let bytes = (object.kind == "table").then(|| workbench.bytes_of(&object));
                Ok((object, bytes.transpose()?))
            });
            sized.collect()
        })
    }

    /// The tables and views that match a name, in which `*` or `%` is any text and `?` any character.
    pub(crate) fn describe(
        &self,
        pattern: &str,
        context: &Context,
    ) -> Result<Vec<(Description, Object)>> {
        self.with_workbench(context, |workbench| {
            let objects = workbench.objects_matching(pattern)?.into_iter();
            objects.map(|object| Ok((workbench.describe(&object)?, object))).collect()
        })
    }

    /// What a column of a table or a view holds, with its `top` most frequent values.
    pub(crate) fn profile(
        &self,
        view: &str,
        column: &str,
        top: usize,
        context: &Context,
    ) -> Result<Profile> {
        self.with_workbench(context, |workbench| workbench.profile(view, column, top))
    }

    /// The files that a query reads.
    pub(crate) fn inputs_of(&self, query: &Query) -> Vec<PathBuf> {
        query.file.iter().cloned().chain([self.path().into()]).collect()
    }

    /// A cancellation inside a function of ours shows as that function's error, so it is looked for again.
    pub(crate) fn with_workbench<T>(
        &self,
        context: &Context,
        work: impl FnOnce(&Workbench) -> Result<T>,
    ) -> Result<T> {
        let done = work(&Workbench::new(Store::open(self.path(), Access::Read, context)?)?);
        context.check().map_err(|error| error.having_kept("Nothing was changed")).and(done)
    }
}
