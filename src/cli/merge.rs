//! `ninefold merge`.

use std::path::{Path, PathBuf};

use super::console::Console;
use super::options::Db;
use crate::adapters::store::{Merged, Store, check_runs_agree};
use crate::cli::terminal::say;
use crate::engine::prose::{counted, printable};

/// Join databases that were solved apart
///
/// Adds their sources, puzzles, runs and ratings to the database, which is made if need be. Given
/// all the shards at once, the result equals an undivided run. Merging twice adds nothing.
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
    let others = args.others.iter().filter(|other| !is_same_file(other, target));
    let others = others.map(|path| Store::read(path)).collect::<Result<Vec<_>, _>>()?;
    check_runs_agree(&others)?;
    let store = Store::create(target)?;
    let Merged { puzzles, solves, incomplete_sources } =
        store.merge(&others, &crate::jobs::ticker(&console.context, "merging"))?;
    let (puzzles, solves) = (counted(puzzles, "puzzle"), counted(solves, "solve"));
    say(format!("added {puzzles} and {solves} to {}", printable(&target.to_string_lossy())));
    if incomplete_sources > 0 {
        let sources = counted(incomplete_sources, "source");
        say(format!("{sources} not complete yet: a shard is missing, or its import is unfinished"));
    }
    Ok(())
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
