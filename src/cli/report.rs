//! `ninefold report`.

use std::path::PathBuf;

use super::console::Console;
use super::options::Db;
use crate::cli::terminal::say;
use crate::engine::prose::printable;
use crate::jobs::report::{ReportRequest, Scope};

/// Write a page of charts and findings, and each chart as SVG, PNG and CSV
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    /// The folder to write to [default: puzzles-report for puzzles.db]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Show only this run; repeat it for several
    #[arg(long = "run", value_name = "RUN")]
    runs: Vec<String>,
    /// Show only the puzzles of this source, given by path, file name or id; repeat it for several
    #[arg(long = "source", value_name = "SOURCE")]
    sources: Vec<String>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold report
  ninefold report --run classic --run extended --out comparison
  ninefold report --source newspaper.txt";

/// Runs the command.
pub fn run(Args { db, out, runs, sources }: Args, console: &Console) -> anyhow::Result<()> {
    let request = ReportRequest { out, scope: Scope { runs, sources } };
    let page = db.database().report(&request, &console.context)?.page;
    say(format_args!("report: {}", printable(&page.to_string_lossy())));
    Ok(())
}
