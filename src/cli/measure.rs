//! `ninefold measure`.

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::engine::prose::{counted, grouped, list, printable};
use crate::jobs::measure::{MeasureRequest, Measuring};

/// Measure the stored puzzles, or find which rules each needs
///
/// Fills the view `measures`, or with --run the views `needs`, `family_needs` and `sufficient`.
/// Only what is missing is computed, so an interrupted command goes on where it stopped.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("run", |run| run.help(RUN)))]
pub struct Args {
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    request: MeasureRequest,
}

const RUN: &str = "Find which of this run's rules each puzzle needs, of those that it deduced";
const EXAMPLES: &str = "\
Examples:
  ninefold measure
  ninefold measure b,backdoor --tier diabolical --timeout 10
  ninefold measure --run classic";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let request = args.request;
    let summary = args.db.database().measure(&request, &console.context)?;
    if let Some(done) = summary.measures {
        summarise(&list(request.wanted(), "and"), done);
    }
    if let Some((run, done)) = request.selection.run.zip(summary.needs) {
        summarise(&format!("needs of {}", printable(&run)), done);
    }
    Ok(())
}

fn summarise(what: &str, Measuring { finished, timeouts }: Measuring) {
    let measured = counted(finished, "puzzle");
    say(match (finished, timeouts) {
        (0, 0) => format!("{what}: nothing left to measure"),
        (_, 0) => format!("{what}: measured {measured}"),
        _ => format!(
            "{what}: measured {measured}; {} ran out of time, and a longer --timeout tries again",
            grouped(timeouts)
        ),
    });
}
