//! `ninefold analyze`.

use super::console::Console;
use super::failure::Reported;
use super::import;
use super::options::Db;
use super::solve;
use super::terminal::say;
use crate::engine::prose::{grouped, printable};
use crate::jobs::analyze::{AnalyzeRequest, Milestone};

/// Import, solve, rate and report, in one go
///
/// Stores the puzzles, solves them with the sets `classic` and `se`, rates and scores them, and
/// writes a page of charts. Run again, it does only what is left to do.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    request: AnalyzeRequest,
}

const EXAMPLES: &str = "\
Examples:
  ninefold analyze puzzles.txt
  ninefold analyze --db hard.db --out site --timeout 30 hardest.txt
  ninefold analyze --scale sukaku puzzles.txt
  ninefold analyze --record none million.csv.gz";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let summary = args.db.database().analyze_telling(
        &args.request,
        &console.context,
        |reached| match reached {
            Milestone::Imported(import) => import::summarise(import, &args.db.path),
            Milestone::Solved(run) => solve::summarise(run),
        },
    )?;
    let Some(page) = &summary.page else { return Err(Reported.into()) };
    let tiers =
        summary.tiers.iter().map(|(tier, count)| format!("{} {}", grouped(*count), tier.name()));
    say(format!("tiers: {}", tiers.collect::<Vec<_>>().join(", ")));
    say(format!("report: {}", printable(&page.to_string_lossy())));
    solve::fail_for(&summary.runs)?;
    if summary.import.is_failure() { Err(Reported.into()) } else { Ok(()) }
}
