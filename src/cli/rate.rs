//! `ninefold rate`.

use super::console::Console;
use super::failure::Reported;
use super::terminal::say;
use crate::engine::prose::counted;
use crate::jobs::rate::{RateFilesRequest, rate_files};

/// Rate puzzles as Sudoku Explainer does, without a database
///
/// Prints ER, EP and ED in input order. A faulty line is named on standard error and the rest is
/// rated. After a fault or a timeout, which prints a bound such as >9.1, the exit code is 1.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    request: RateFilesRequest,
}

const EXAMPLES: &str = "\
Examples:
  ninefold rate puzzles.txt
  ninefold rate --format csv --effort book.zip > ratings.csv
  ninefold rate --scale sukaku sukakus.txt
  ninefold rate --format csv --keep-fields --measure te-depth,backdoor graded.csv
  ninefold generate --count 100 | ninefold rate --format '%r %g' | sort -n
  ninefold rate --timeout 10 --shard 2/8 hardest.txt";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let summary = rate_files(&args.request, console.stdout(), &console.context)?;
    if summary.timeouts > 0 {
        let puzzles = counted(summary.timeouts, "puzzle");
        say(format!("{puzzles} ran out of time; try a longer --timeout"));
    }
    if summary.faults + summary.timeouts > 0 { Err(Reported.into()) } else { Ok(()) }
}
