//! `ninefold report`.

use std::path::PathBuf;

use clap::builder::PossibleValue;

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::Selection;
use crate::engine::prose::printable;
use crate::jobs::report::{ReportRequest, Split};

/// Write a page of charts and findings, and each chart as SVG, PNG and CSV
///
/// Runs that cover different puzzles are compared on those that they share. The page links to
/// walkthroughs of the hardest puzzles and of each rule, which are written beside it.
#[derive(clap::Args, Debug)]
// Here `--run` names the runs to show, so the selection's own steps aside.
#[command(after_help = EXAMPLES, mut_arg("run", |run| run.long("solved-by").hide(true)))]
pub struct Args {
    #[command(flatten)]
    db: Db,
    /// The folder to write to [default: puzzles-report for puzzles.db]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Show only this run; repeat it for several
    #[arg(long = "run", value_name = "RUN")]
    runs: Vec<String>,
    /// Split every chart, finding and CSV file
    #[arg(long, value_name = "WHAT")]
    by: Option<Split>,
    #[command(flatten)]
    selection: Selection,
}

const EXAMPLES: &str = "\
Examples:
  ninefold report
  ninefold report --by source
  ninefold report --run classic --run extended --out comparison
  ninefold report --source newspaper.txt --tier hard,diabolical";

/// Runs the command.
pub fn run(Args { db, out, runs, by, selection }: Args, console: &Console) -> anyhow::Result<()> {
    let request = ReportRequest { out, runs, selection, by };
    let page = db.database().report(&request, &console.context)?.page;
    say(format_args!("report: {}", printable(&page.to_string_lossy())));
    Ok(())
}

impl clap::ValueEnum for Split {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Source]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Source => Some(PossibleValue::new("source").help("Compare the sources")),
        }
    }
}
