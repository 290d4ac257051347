//! `ninefold verify`.

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::engine::prose::{counted, printable};

/// Replay and check everything stored
///
/// Runs SQLite's integrity check, checks each puzzle, proves each step from its stored reason without
/// the rules' code, and holds the counts and ratings to the steps. Exits 1 on any problem.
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
    let checked = args.db.database().verify(&console.context)?;
    let (puzzles, solves) = (counted(checked.puzzles, "puzzle"), counted(checked.solves, "solve"));
    let (path, steps) = (args.db.path.to_string_lossy(), counted(checked.steps, "step"));
    say(format!("{} is sound: checked {puzzles}, {solves} and {steps}", printable(&path)));
    Ok(())
}
