//! `ninefold report`.

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::engine::prose::printable;
use crate::jobs::report::ReportRequest;

/// Write a page of charts and findings, and each chart as SVG, PNG and CSV
///
/// The page links to the puzzles behind its counts, and to walkthroughs of the hardest puzzles and
/// of each rule, which are written beside it.
#[derive(clap::Args, Debug)]
// Here `--run` names the runs to show, so the selection's own steps aside.
#[command(after_help = EXAMPLES, mut_arg("run", |run| run.long("solved-by").hide(true)))]
pub struct Args {
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    request: ReportRequest,
}

const EXAMPLES: &str = "\
Examples:
  ninefold report
  ninefold report --by source
  ninefold report --by model
  ninefold report --run classic --run extended --out comparison
  ninefold report --source newspaper.txt --tier hard,diabolical";

/// Runs the command.
pub fn run(Args { db, request }: Args, console: &Console) -> anyhow::Result<()> {
    let page = db.database().report(&request, &console.context)?.page;
    say(format_args!("report: {}", printable(&page.to_string_lossy())));
    Ok(())
}
