//! The report: a page of findings and charts, each chart as files, and walkthroughs beside them.
//!
//! A [`study`] says what it is about, the named queries give its [`facts`], and each of the
//! [`sections`] makes a chart of some.

mod facts;
mod folder;
mod groups;
mod opening;
mod page;
mod sections;
mod solves;
mod study;
mod tables;
mod words;

use std::path::{Path, PathBuf};

pub use folder::own_files;
pub use study::Split;

use super::Database;
use super::selection::Selection;
use crate::Context;
use crate::adapters::chart::{Chart, Room};
use crate::adapters::output::listing;
use crate::error::{Error, Result};
use facts::Facts;
use folder::Content;
use page::{Drawing, Part};
use sections::{Section, TOPICS, Topic};
use solves::Solves;
use study::Study;

/// The queries that the page reads beside those of its sections.
const PAGE_QUERIES: [&str; 3] = ["source-comparison", "hardest", "hardest-puzzles"];

/// What to report on, and where.
///
/// ```
/// let mut request = ninefold::ReportRequest::default();
/// request.out = Some("site".into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReportRequest {
    /// The folder. By default it is `puzzles-report`, beside `puzzles.db`.
    pub out: Option<PathBuf>,
    /// The runs to draw. By default they are all, up to eight.
    pub runs: Vec<String>,
    /// The puzzles.
    pub selection: Selection,
    /// What every chart and finding compares, beside the runs.
    pub(crate) by: Option<Split>,
}

/// What a report wrote.
///
/// ```
/// fn folder(summary: &ninefold::ReportSummary) -> Option<&std::path::Path> {
///     summary.page.parent()
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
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
        TOPICS.iter().flat_map(|topic| ["svg", "png"].map(|end| format!("{}.{end}", topic.name())));
    let tables = TOPICS.iter().flat_map(|topic| topic.queries).chain(&PAGE_QUERIES[..1]);
    let names: Vec<_> = charts.chain(tables.map(|query| format!("{query}.csv"))).collect();
    folder::check(folder, names.iter().map(String::as_str).chain([folder::PAGE]))
}

/// Whether the report has a chart of the named query.
pub fn has_chart(query: &str) -> bool {
    TOPICS.iter().any(|topic| topic.queries.contains(&query))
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
        let files = self.report_files(request, &folder, context).map_err(|error| match error {
            Error::Interrupted(_) => Error::interrupted().having_kept("No report was written"),
            other => other,
        })?;
        folder::replace(&folder, &files, context)?;
        Ok(ReportSummary { page: folder.join(folder::PAGE) })
    }

    /// The report's chart of a named query for which [`has_chart`] holds, of one rule if that is given.
    pub(crate) fn report_chart(
        &self,
        query: &str,
        request: &ReportRequest,
        rule: Option<String>,
        context: &Context,
    ) -> Result<Chart> {
        let topic = TOPICS.iter().find(|topic| topic.queries.contains(&query));
        let topic = topic.ok_or_else(|| Error::Internal(format!("{query} has no chart")))?;
        let study = Study { rule, ..self.study(request, context)? };
        match (topic.make)(&Facts::gather(self, study, topic.queries, context)?) {
            Section::Drawn(chart, _) => Ok(chart),
            Section::Absent(line) => {
                Err(Error::NotFound(format!("there is nothing to draw. {line}")))
            }
        }
    }

    fn study(&self, request: &ReportRequest, context: &Context) -> Result<Study> {
        self.with_workbench(context, |workbench| {
            Study::new(workbench, &request.runs, &request.selection, request.by, context)
        })
    }

    fn report_files(
        &self,
        request: &ReportRequest,
        folder: &Path,
        context: &Context,
    ) -> Result<Vec<Content>> {
        let study = self.study(request, context)?;
        check_folder(folder)?;
        let compares = study.sources.len() > 1;
        let own = PAGE_QUERIES.iter().filter(|&&query| compares || query != "source-comparison");
        let queries: Vec<_> =
            own.chain(TOPICS.iter().flat_map(|topic| topic.queries)).copied().collect();
        let facts = Facts::gather(self, study, &queries, context)?;
        let totals = self.with_workbench(context, |workbench| facts.run_totals(workbench))?;
        let (solves, mut files) = Solves::write(self, &facts, context)?;

        let stage = context.stage("drawing", Some(TOPICS.len() as u64));
        let topics: &'static [Topic] = &TOPICS;
        let drawn = context.map(&Vec::from_iter(topics), |topic| {
            let drawn = draw(topic, &facts);
            stage.advance(1);
            drawn
        })?;
        let (parts, charts): (Vec<_>, Vec<_>) = drawn.into_iter().collect::<Result<_>>()?;
        files.extend(charts.into_iter().flatten());
        files.extend(compares.then(|| csv("source-comparison", &facts)).transpose()?);
        let page = page::render(self.path(), &scope(request), &facts, &totals, &parts, &solves);
        files.push((folder::PAGE.into(), page.into()));
        Ok(files)
    }
}

/// What a request leaves out, a line for the runs and one for the puzzles.
fn scope(ReportRequest { runs, selection, .. }: &ReportRequest) -> Vec<String> {
    let runs = (!runs.is_empty()).then(|| format!("Only the runs: {}", runs.join(", ")));
    let puzzles = (!selection.is_everything()).then(|| format!("Only the puzzles: {selection}"));
    runs.into_iter().chain(puzzles).collect()
}

/// What the page shows of a topic, and its files.
fn draw(topic: &'static Topic, facts: &Facts) -> Result<(Part, Vec<Content>)> {
    let (chart, findings) = match (topic.make)(facts) {
        Section::Drawn(chart, findings) => (chart, findings),
        Section::Absent(line) => {
            return Ok((Part { topic, findings: vec![line], drawing: None }, Vec::new()));
        }
    };
    let (name, drawing) = (topic.name(), Drawing::of(&chart)?);
    let mut files = vec![
        (format!("{name}.svg"), drawing.wide.clone().into()),
        (format!("{name}.png"), chart.png(Room::Wide)?),
    ];
    for query in topic.queries {
        files.push(csv(query, facts)?);
    }
    Ok((Part { topic, findings, drawing: Some(drawing) }, files))
}

fn csv(query: &str, facts: &Facts) -> Result<Content> {
    Ok((format!("{query}.csv"), listing::csv(&facts.joined(facts.of(query)))?))
}
