//! Query results to charts and a page.

use std::path::{Path, PathBuf};

use anyhow::ensure;

/// What a report is narrowed to. The default is everything.
#[derive(Clone, Debug, Default)]
pub struct Scope {}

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
pub fn write(_database: &Path, folder: &Path, _scope: &Scope) -> anyhow::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    let page = folder.join("index.html");
    crate::export::write_whole(&page, "SCAFFOLD")?;
    Ok(page)
}
