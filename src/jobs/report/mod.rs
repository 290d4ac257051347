//! The report: a page of findings and charts, each chart as files, and walkthroughs beside them.
//!
//! A [`study`] says what it is about, the named queries give its [`facts`], each of the
//! [`sections`] makes a chart of some, and [`compose`] makes a page of those.

mod comparison;
mod compose;
mod facts;
mod fields;
mod folder;
mod groups;
mod lists;
mod names;
mod opening;
mod provenance;
mod sections;
mod solves;
mod statistics;
mod study;
mod tables;
mod words;

use std::path::{Path, PathBuf};

pub use folder::own_files;

use super::Database;
use crate::Context;
use crate::adapters::chart::Chart;
use crate::adapters::store::workbench::{NamedQuery, Narrowing, Parameter};
use crate::error::{Error, Result};
use crate::selection::Selection;
use crate::value::loose;
use facts::Facts;
use sections::{Section, TOPICS, Topic, WORKED};
use study::Study;

/// The queries that the page reads beside those of its sections. The first has a file.
const PAGE_QUERIES: [&str; 3] = ["source-comparison", "hardest", "hardest-puzzles"];

/// What to report on, and where. The default is everything, beside the database.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReportRequest {
    /// The folder to write to. By default it is puzzles-report for puzzles.db
    #[arg(long, short, value_name = "DIR")]
    #[serde(deserialize_with = "loose")]
    pub out: Option<PathBuf>,
    /// Show only this run; repeat it for several. By default all are shown, up to eight
    #[arg(long = "run", value_name = "RUN")]
    #[serde(rename = "run", deserialize_with = "loose")]
    pub runs: Vec<String>,
    /// `source` compares the sources in every chart. A column of the files that `check` judged, such
    /// as a model's name, compares their attempts
    #[arg(long, value_name = "source|COLUMN")]
    #[serde(deserialize_with = "loose")]
    pub by: Option<String>,
    /// The puzzles.
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: Selection,
}

/// What a report wrote.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct ReportSummary {
    /// The page.
    pub page: PathBuf,
}

/// The folder for the report of a database: `puzzles-report` beside `puzzles.db`.
pub fn default_folder(database: &Path) -> PathBuf {
    let mut name = database.file_stem().unwrap_or_default().to_owned();
    name.push("-report");
    database.with_file_name(name)
}

/// Fails if a report could not be written into `folder`, or would replace a file that is not its
/// own. Changes nothing.
pub fn check_folder(folder: &Path) -> Result<()> {
    let charts =
        TOPICS.iter().flat_map(|topic| ["svg", "png"].map(|end| format!("{}.{end}", topic.name)));
    let tables =
        TOPICS.iter().flat_map(|topic| topic.queries).chain(&PAGE_QUERIES[..1]).chain(&WORKED);
    let names: Vec<_> = charts.chain(tables.map(|query| format!("{query}.csv"))).collect();
    folder::check(folder, names.iter().map(String::as_str).chain([folder::PAGE, folder::LISTS]))
}

/// Whether the report has a chart of the named query.
pub fn has_chart(query: &str) -> bool {
    topic_of(query).is_some()
}

fn topic_of(query: &str) -> Option<&'static Topic> {
    TOPICS.iter().find(|topic| topic.queries.contains(&query))
}

impl Database {
    /// Writes a page of findings and charts. It replaces an earlier report, and no other file.
    ///
    #[doc = crate::example::with_database!()]
    /// let summary = database.report(&ninefold::ReportRequest::default(), &context)?;
    /// assert!(summary.page.ends_with("puzzles-report/index.html"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn report(&self, request: &ReportRequest, context: &Context) -> Result<ReportSummary> {
        let folder = request.out.clone().unwrap_or_else(|| default_folder(self.path()));
        let files = self.with_workbench(context, |workbench| {
            let study = Study::new(workbench, self.path(), request, Narrowing::default(), context)?;
            check_folder(&folder)?;
            let queries = PAGE_QUERIES.iter().chain(TOPICS.iter().flat_map(|topic| topic.queries));
            let facts =
                Facts::for_page(workbench, study, &Vec::from_iter(queries.copied()), context)?;
            compose::files(self.path(), request, &facts, workbench, context)
        });
        let files = files.map_err(|error| match error {
            Error::Interrupted(_) => Error::interrupted().having_kept("No report was written"),
            other => other,
        })?;
        self.spare_all_imported(&folder::outdated(&folder, &files), context)?;
        folder::replace(&folder, &files, context)?;
        Ok(ReportSummary { page: folder.join(folder::PAGE) })
    }

    /// The report's chart of a named query for which [`has_chart`] holds. The only `series` that it
    /// takes is `source`, which several values of that parameter imply.
    pub(crate) fn report_chart(
        &self,
        query: NamedQuery,
        parameters: &[Parameter],
        series: Option<&str>,
        context: &Context,
    ) -> Result<Chart> {
        let name = query.name;
        let topic =
            topic_of(name).ok_or_else(|| Error::internal(format!("{name} has no chart")))?;
        if series.is_some_and(|series| !series.eq_ignore_ascii_case("source")) {
            return Err(Error::request(format!(
                "the only series that the chart of {name} takes is source"
            )));
        }
        self.with_workbench(context, |workbench| {
            let (narrowing, _) = workbench.narrowing_of(query, parameters)?;
            let [runs, sources] = ["run", "source"].map(|name| Parameter::texts(parameters, name));
            let by = (series.is_some() || sources.len() > 1).then(|| "source".into());
            let named_scale = Some(narrowing.scale);
            let selection = Selection { sources, named_scale, ..Selection::default() };
            let request = ReportRequest { out: None, runs, by, selection };
            let study = Study::new(workbench, self.path(), &request, narrowing, context)?;
            match (topic.make)(&Facts::for_chart(workbench, study, topic.queries, context)?) {
                Section::Drawn(chart, ..) => Ok(chart),
                Section::Absent(why, command) => Err(Error::not_found(format!(
                    "there is nothing to draw. {why}: run {command}."
                ))),
                Section::Omitted => Err(Error::not_found("there is nothing to draw")),
            }
        })
    }
}
