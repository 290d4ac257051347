//! Query results to charts, tables and a page.

mod listing;
pub mod numbers;
mod overview;
mod page;
mod plot;
mod sections;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

pub use crate::adapters::chart::Width;
pub use listing::Format;
pub use numbers::percent;
pub use plot::Kind;

use crate::adapters::output::write_whole;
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

/// Fails if a file stands where `folder` would have to be made. Changes nothing.
pub fn check_folder(folder: &Path) -> anyhow::Result<()> {
    if let Some(nearest) = folder.ancestors().find(|path| path.exists()) {
        ensure!(
            nearest.is_dir(),
            "cannot write the report to {}: {} is not a folder",
            folder.display(),
            nearest.display()
        );
    }
    Ok(())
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
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;

    // Each section has a connection of its own, so that their queries run at the same time.
    let reader =
        || anyhow::Ok(Reader { workbench: Workbench::open(database)?, narrowing: &narrowing });
    let stage = context.stage("Charts", Some(SECTIONS.len() as u64));
    let overview = Overview::read(&reader()?, database);
    let parts = context.map(&SECTIONS[..], |&(name, heading, make)| {
        let part = write_section(name, heading, make(&reader()?)?, folder);
        stage.advance(1);
        part
    })?;
    let parts: anyhow::Result<Vec<_>> = parts.into_iter().collect();
    let path = folder.join("index.html");
    write_whole(&path, page::render(database, scope, &overview?, &parts?))?;
    Ok(path)
}

/// Writes a section's chart and tables as files, and returns what the page shows of it.
fn write_section(
    name: &'static str,
    heading: &'static str,
    section: Section,
    folder: &Path,
) -> anyhow::Result<Part> {
    let Section { findings, mut chart, evidence } = section;
    if chart.panels.is_empty() {
        chart.legend.clear();
    }
    let (wide, narrow) = (chart.svg(Width::Wide)?, chart.svg(Width::Narrow)?);
    write_whole(&folder.join(format!("{name}.svg")), &wide)?;
    write_whole(&folder.join(format!("{name}.png")), chart.png()?)?;
    for Evidence { query, table, .. } in &evidence {
        write_whole(&folder.join(format!("{}.csv", query.name)), listing::csv(table)?)?;
    }
    Ok(Part { name, heading, findings, title: chart.title, wide, narrow, evidence })
}
