//! `ninefold verify`.

use anyhow::ensure;

use super::console::Console;
use super::options::Db;
use crate::adapters::store::{Store, Verified};
use crate::cli::terminal::say;
use crate::engine::prose::{counted, printable};

/// How many problems are described.
const SHOWN: u64 = 20;

/// Replay and check everything stored
///
/// Runs SQLite's integrity check, checks each puzzle, replays each solve on a board of its own
/// without the rules' code, and holds the counts and ratings to the steps. Exits 1 on any problem.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
}

const EXAMPLES: &str = "\
Examples:
  ninefold verify
  ninefold verify --db bank.db";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let store = Store::read(&args.db.path)?;
    let mut problems = 0;
    let mut report = |problem: String| {
        problems += 1;
        if problems <= SHOWN {
            console.context.notice(&problem);
        }
    };
    let Verified { puzzles, solves, steps } = store.verify(
        &mut report,
        &crate::jobs::ticker(&console.context, "verifying"),
        &console.context,
    )?;
    let path = args.db.path.to_string_lossy();
    ensure!(problems == 0, "found {} in {path}", counted(problems, "problem"));
    let [puzzles, solves, steps] =
        [counted(puzzles, "puzzle"), counted(solves, "solve"), counted(steps, "step")];
    say(format!("{} is sound: checked {puzzles}, {solves} and {steps}", printable(&path)));
    Ok(())
}
