//! `ninefold solve`.

use anyhow::ensure;

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::engine::prose::{counted, grouped, printable};
use crate::jobs::Progress;
use crate::jobs::solve::{SolveRequest, SolveSummary};

/// Solve the stored puzzles, and store every step with its reason
///
/// A run is a name for a list of rules. Only the puzzles that the run has not solved yet are
/// solved, so an interrupted run goes on where it stopped. `ninefold rules` lists the rules.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    request: SolveRequest,
}

const EXAMPLES: &str = "\
Examples:
  ninefold solve
  ninefold solve --rules se --timeout 10
  ninefold solve --rules patterns --tier hard,diabolical
  ninefold solve --rules classic,xy-wing --without jellyfish --name wings --record none";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let summary = args.db.database().solve(&args.request, &console.context)?;
    summarise(&summary);
    fail_for(&[summary])
}

/// Says what was done this time, and what the run holds in all if that is more.
pub fn summarise(SolveSummary { run, attempted, total, time }: &SolveSummary) {
    let mut parts = vec![match attempted.attempts() {
        0 => "nothing left to solve".into(),
        count => {
            let (puzzles, seconds) = (counted(count, "puzzle"), time.as_secs_f64());
            format!("{puzzles} in {seconds:.1} s; {}", describe(attempted))
        }
    }];
    if total != attempted {
        parts.push(format!("in all {}", describe(total)));
    }
    say(format!("{}: {}", printable(run), parts.join("; ")));
}

/// Fails if the solver failed on any puzzle.
pub fn fail_for(runs: &[SolveSummary]) -> anyhow::Result<()> {
    let failures: u64 = runs.iter().map(|run| run.attempted.errors).sum();
    ensure!(failures == 0, "{} failed, with the outcome `error`", counted(failures, "puzzle"));
    Ok(())
}

fn describe(progress: &Progress) -> String {
    let Progress { deduced, guessed, timeouts, errors, stored_steps } = *progress;
    let mut parts = vec![format!("{} deduced", grouped(deduced))];
    for (count, what) in [(guessed, "guessed"), (timeouts, "timed out"), (errors, "failed")] {
        if count > 0 {
            parts.push(format!("{} {what}", grouped(count)));
        }
    }
    format!("{}, {} stored", parts.join(", "), counted(stored_steps, "step"))
}
