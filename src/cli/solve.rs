//! `ninefold solve`.

use anyhow::ensure;

use super::console::Console;
use super::options::{Db, RuleChoice, Timeout};
use crate::adapters::store::{Access, Ambition, Progress, Record, Store};
use crate::cli::terminal::say;
use crate::engine::prose::{counted, grouped, printable};
use crate::engine::solver::RuleSet;
use crate::jobs::{self, Job};

/// Solve the stored puzzles, and store every step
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
    /// Delete the run's solves first, and solve every puzzle again
    #[arg(long)]
    redo: bool,
}

const EXAMPLES: &str = "\
Examples:
  ninefold solve
  ninefold solve --rules se --timeout 10
  ninefold solve --rules classic,xy-wing --without jellyfish --name wings --record none";

/// How to solve, as `solve` and `analyze` take it.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Solving {
    /// Which steps to store
    #[arg(long, value_enum, value_name = "WHAT", default_value_t = Record::All)]
    record: Record,
    #[command(flatten)]
    timeout: Timeout,
}

impl Solving {
    /// The job for the run with this name, which is made if need be.
    pub fn job(self, store: &Store, name: &str, rules: RuleSet) -> anyhow::Result<Job> {
        let ambition = Ambition { record: self.record, timeout: self.timeout.per_puzzle };
        Ok(Job { run: store.open_run(name, &rules)?, rules, ambition })
    }
}

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let rules = args.choice.resolve()?;
    let name = args.name.unwrap_or_else(|| rules.name().to_owned());
    let store = Store::open(&args.db.path, Access::Write, &console.context)?;
    let job = args.solving.job(&store, &name, rules)?;
    if args.redo {
        store.clear_run(&job.run, &crate::jobs::ticker(&console.context, "clearing"))?;
    }
    fail_for(work_through(&store, &[job], &console.context)?)
}

/// Runs the jobs, with a summary of each. Gives the number of puzzles on which the solver failed.
pub fn work_through(store: &Store, jobs: &[Job], context: &crate::Context) -> anyhow::Result<u64> {
    let jobs = jobs.iter().map(|job| Ok((job, job.left(store)?)));
    let jobs = jobs.collect::<anyhow::Result<Vec<_>>>()?;
    jobs::check_room(store, &jobs)?;
    let mut failures = 0;
    for (job, left) in jobs {
        let solved = job.run(store, left, context)?;
        failures += solved.failures;
        let work = match solved.attempts {
            0 => "nothing left to solve".into(),
            count => format!("{} in {:.1} s", counted(count, "puzzle"), solved.time.as_secs_f64()),
        };
        let state = describe(store.progress(&job.run)?);
        say(format!("{}: {work}; {state}", printable(&job.run.name)));
    }
    Ok(failures)
}

/// Fails if the solver failed on any puzzle.
pub fn fail_for(failures: u64) -> anyhow::Result<()> {
    ensure!(failures == 0, "{} failed, with the outcome `error`", counted(failures, "puzzle"));
    Ok(())
}

fn describe(progress: Progress) -> String {
    let Progress { deduced, guessed, timeouts, errors, stored_steps } = progress;
    let mut parts = vec![format!("{} deduced", grouped(deduced))];
    for (count, what) in [(guessed, "guessed"), (timeouts, "timed out"), (errors, "failed")] {
        if count > 0 {
            parts.push(format!("{} {what}", grouped(count)));
        }
    }
    format!("{}, {} stored", parts.join(", "), counted(stored_steps, "step"))
}
