//! `ninefold analyze`.

use std::path::PathBuf;

use super::console::Console;
use super::failure::Reported;
use super::import;
use super::options::Db;
use super::solve::{self, Solving};
use super::terminal::say;
use crate::engine::prose::{grouped, printable};
use crate::engine::rating::Scale;
use crate::jobs::ImportRequest;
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
    /// The report's folder [default: the database's name plus -report]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The scale to rate on, whose run takes the place of `se`
    #[arg(long, ignore_case = true, default_value_t)]
    scale: Scale,
    #[command(flatten)]
    solving: Solving,
    #[command(flatten)]
    import: ImportRequest,
}

const EXAMPLES: &str = "\
Examples:
  ninefold analyze puzzles.txt
  ninefold analyze --db hard.db --out site --timeout 30 hardest.txt
  ninefold analyze --scale sukaku puzzles.txt
  ninefold analyze --record none million.csv.gz";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let request = AnalyzeRequest {
        import: args.import,
        scale: args.scale,
        record: args.solving.record,
        timeout: args.solving.timeout.per_puzzle,
        out: args.out,
    };
    let summary =
        args.db.database().analyze(&request, &console.context, |reached| match reached {
            Milestone::Imported(import) => import::summarise(import, &args.db.path),
            Milestone::Solved(run) => solve::summarise(run),
        })?;
    let Some(page) = &summary.page else { return Err(Reported.into()) };
    let tiers =
        summary.tiers.iter().map(|(tier, count)| format!("{} {}", grouped(*count), tier.name()));
    say(format!("tiers: {}", tiers.collect::<Vec<_>>().join(", ")));
    say(format!("report: {}", printable(&page.to_string_lossy())));
    solve::fail_for(&summary.runs)?;
    if summary.import.is_failure() { Err(Reported.into()) } else { Ok(()) }
}
