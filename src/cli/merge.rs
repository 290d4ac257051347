//! `ninefold merge`.

use std::path::PathBuf;

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::engine::prose::{counted, printable};
use crate::jobs::MergeSummary;

/// Join databases that were solved apart
///
/// Adds their sources, puzzles, runs, ratings, measures and collections to the database, which is
/// made if need be. Given all the shards at once, the result equals an undivided run. Merging twice
/// adds nothing.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The databases to add; they are only read
    #[arg(value_name = "DB", required = true)]
    others: Vec<PathBuf>,
    #[command(flatten)]
    db: Db,
}

const EXAMPLES: &str = "\
Examples:
  parallel ninefold analyze --shard {}/4 --db part{}.db puzzles.txt ::: 1 2 3 4
  ninefold merge part1.db part2.db part3.db part4.db";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let target = &args.db.path;
    let MergeSummary { puzzles, solves, incomplete_sources } =
        args.db.database().merge(&args.others, &console.context)?;
    let (puzzles, solves) = (counted(puzzles, "puzzle"), counted(solves, "solve"));
    say(format!("added {puzzles} and {solves} to {}", printable(&target.to_string_lossy())));
    if incomplete_sources > 0 {
        let sources = counted(incomplete_sources, "source");
        say(format!("{sources} not complete yet: a shard is missing, or its import is unfinished"));
    }
    Ok(())
}
