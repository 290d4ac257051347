//! Query results to charts, tables and a page.

mod folder;
mod listing;
pub mod numbers;
mod overview;
mod page;
mod plot;
mod sections;

use std::path::{Path, PathBuf};

pub use crate::adapters::chart::Width;
pub use folder::own_files;
pub use listing::Format;
pub use numbers::percent;
pub use plot::Kind;

pub use crate::adapters::store::workbench::Scope;
use crate::adapters::store::workbench::Workbench;
use overview::Overview;
use page::Part;
use sections::{Evidence, Reader, SECTIONS, Section};

/// The folder for the report of a database: `puzzles-report` beside `puzzles.db`.
pub fn default_folder(database: &Path) -> PathBuf {
    let mut name = database.file_stem().unwrap_or_default().to_owned();
    name.push("-report");
    database.with_file_name(name)
}

/// Fails if a report could not be written into `folder`, or would replace a file that is not its
/// own. Changes nothing.
pub fn check_folder(folder: &Path) -> crate::error::Result<()> {
    let charts = SECTIONS.iter().map(|section| section.0);
    let files = charts.flat_map(|name| ["svg", "png", "csv"].map(|end| format!("{name}.{end}")));
    let files: Vec<_> = files.collect();
    let others = [folder::PAGE, "slowest.csv", "tiers.csv"];
    folder::check(folder, files.iter().map(String::as_str).chain(others))
}

/// What to report on, and where.
#[derive(Clone, Debug, Default)]
pub struct ReportRequest {
    /// The folder. By default it is [`default_folder`].
    pub out: Option<PathBuf>,
    /// The runs and sources.
    pub scope: Scope,
}

/// What a report wrote.
#[derive(Clone, Debug)]
pub struct ReportSummary {
    /// The page.
    pub page: PathBuf,
}

impl crate::Database {
    /// Writes a page of findings and charts, and each chart as files.
    pub(crate) fn report(
        &self,
        request: &ReportRequest,
        context: &crate::Context,
    ) -> crate::error::Result<ReportSummary> {
        let folder = request.out.clone().unwrap_or_else(|| default_folder(self.path()));
        Ok(ReportSummary { page: write(self.path(), &folder, &request.scope, context)? })
    }
}

/// Writes the report of a database into `folder`, and returns the path of its page.
pub fn write(
    database: &Path,
    folder: &Path,
    scope: &Scope,
    context: &crate::Context,
) -> anyhow::Result<PathBuf> {
    let narrowing = Workbench::open(database)?.narrowing(scope)?;
    check_folder(folder)?;

    // Each section has a connection of its own, so that their queries run at the same time.
    let reader =
        || anyhow::Ok(Reader { workbench: Workbench::open(database)?, narrowing: &narrowing });
    let stage = context.stage("Charts", Some(SECTIONS.len() as u64));
    let overview = Overview::read(&reader()?, database);
    let parts = context.map(&SECTIONS[..], |&(name, heading, make)| {
        let part = write_section(name, heading, make(&reader()?)?);
        stage.advance(1);
        part
    })?;
    let (parts, files): (Vec<_>, Vec<_>) = parts.into_iter().collect::<anyhow::Result<_>>()?;
    let mut files = files.concat();
    files.push((folder::PAGE.into(), page::render(database, scope, &overview?, &parts).into()));
    folder::replace(folder, &files, context)?;
    Ok(folder.join(folder::PAGE))
}

/// Writes a section's chart and tables as files, and returns what the page shows of it.
fn write_section(
    name: &'static str,
    heading: &'static str,
    section: Section,
) -> anyhow::Result<(Part, Vec<folder::Content>)> {
    let Section { findings, mut chart, evidence } = section;
    if chart.panels.is_empty() {
        chart.legend.clear();
    }
    let (wide, narrow) = (chart.svg(Width::Wide)?, chart.svg(Width::Narrow)?);
    let mut files =
        vec![(format!("{name}.svg"), wide.clone().into()), (format!("{name}.png"), chart.png()?)];
    for Evidence { query, table, .. } in &evidence {
        files.push((format!("{}.csv", query.name), listing::csv(table)?));
    }
    Ok((Part { name, heading, findings, title: chart.title, wide, narrow, evidence }, files))
}
