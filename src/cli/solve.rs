//! `ninefold solve`.

use anyhow::ensure;
use clap::builder::PossibleValue;

use super::console::Console;
use super::options::{Db, RuleChoice, Timeout};
use super::selection::SelectionFlags;
use super::terminal::say;
use crate::engine::prose::{counted, grouped, printable};
use crate::jobs::solve::{SolveRequest, SolveSummary};
use crate::jobs::{Progress, Record};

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
    choice: RuleChoice,
    /// The run's name [default: the rules as given]
    #[arg(long, value_name = "RUN", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: Option<String>,
    #[command(flatten)]
    solving: Solving,
    /// Solve again what the run has solved. Each solve stands until its successor is ready
    #[arg(long)]
    redo: bool,
    #[command(flatten)]
    selection: SelectionFlags,
    /// Only puzzles that this other run has solved; --hardest, --uses and --needs refer to it
    #[arg(long, value_name = "RUN", help_heading = "Selection")]
    run: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold solve
  ninefold solve --rules se --timeout 10
  ninefold solve --rules patterns --tier hard,diabolical
  ninefold solve --rules classic,xy-wing --without jellyfish --name wings --record none";

/// How to solve, as `solve` and `analyze` take it.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Solving {
    /// Which steps to store
    #[arg(long, value_enum, value_name = "WHAT", default_value_t = Record::All)]
    pub record: Record,
    #[command(flatten)]
    pub timeout: Timeout,
}

impl clap::ValueEnum for Record {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::All, Self::None]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::All => PossibleValue::new("all").help("Every step"),
            Self::None => {
                PossibleValue::new("none").help("Only the counts, in `solves` and `rule_uses`")
            }
        })
    }
}

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let request = SolveRequest {
        rules: args.choice.resolve()?,
        name: args.name,
        selection: args.selection.with_run(args.run),
        record: args.solving.record,
        timeout: args.solving.timeout.per_puzzle,
        redo: args.redo,
    };
    let summary = args.db.database().solve(&request, &console.context)?;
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
