//! `ninefold runs`.

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::adapters::output::listing::aligned;
use crate::engine::prose::{byte_size, printable};
use crate::jobs::Progress;
use crate::jobs::runs::RunSummary;

/// List the runs with their progress, or delete one
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    /// Delete this run with its solves, steps and needs, and shrink the file
    #[arg(long, value_name = "RUN")]
    delete: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold runs
  ninefold runs --delete \"classic without x-wing\"";

const HEADINGS: [&str; 9] =
    ["run", "solved", "left", "deduced", "guessed", "timeouts", "errors", "steps", "started_at"];

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let (database, context) = (args.db.database(), &console.context);
    if let Some(name) = args.delete {
        let freed = byte_size(database.delete_run(&name, context)?);
        say(printable(&format!("deleted the run `{name}`, which freed {freed}")));
        return Ok(());
    }
    let rows: Vec<_> = database.runs(context)?.into_iter().map(row).collect();
    if rows.is_empty() {
        say("no runs yet; `ninefold solve` starts one");
        return Ok(());
    }
    Ok(console.print(aligned(HEADINGS, rows))?)
}

fn row(RunSummary { name, progress, left, started_at }: RunSummary) -> [String; 9] {
    let Progress { deduced, guessed, timeouts, errors, stored_steps } = progress;
    let [solved, left, deduced, guessed, timeouts, errors, steps] =
        [progress.finished(), left, deduced, guessed, timeouts, errors, stored_steps]
            .map(|count| count.to_string());
    [name, solved, left, deduced, guessed, timeouts, errors, steps, started_at]
}
