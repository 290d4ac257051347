//! `ninefold verify`.

use anyhow::ensure;

use super::options::Db;
use crate::batch;
use crate::store::{Store, Verified};
use crate::terminal::{counted, printable, progress, say};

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
pub fn run(args: Args) -> anyhow::Result<()> {
    let store = Store::read(&args.db.path)?;
    let bar = progress("verifying", None);
    let mut problems = 0;
    let mut report = |problem: String| {
        problems += 1;
        if problems <= SHOWN {
            bar.suspend(|| say(printable(&problem)));
        }
    };
    let Verified { puzzles, solves, steps } =
        store.verify(&mut report, &batch::ticker(bar.clone()))?;
    bar.finish_and_clear();
    let path = args.db.path.to_string_lossy();
    ensure!(problems == 0, "found {} in {path}", counted(problems, "problem"));
    let [puzzles, solves, steps] =
        [counted(puzzles, "puzzle"), counted(solves, "solve"), counted(steps, "step")];
    say(format!("{} is sound: checked {puzzles}, {solves} and {steps}", printable(&path)));
    Ok(())
}
