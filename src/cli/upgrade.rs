//! `ninefold upgrade`.

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::engine::prose::{counted, printable};

/// Bring a database of an earlier release up to date
///
/// Migrates the file, and adds reasons to the stored steps that lack them: it solves their puzzles
/// again, and takes the reasons only where the steps are the same. It can be stopped at any moment,
/// and goes on when run again.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
}

const EXAMPLES: &str = "\
Examples:
  ninefold upgrade
  ninefold upgrade --db old.db";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let summary = args.db.database().upgrade(&console.context)?;
    let state = match summary.differing {
        0 => format!("{} is up to date", printable(&args.db.path.to_string_lossy())),
        count => format!(
            "{} left without, which `ninefold solve --redo` would replace",
            counted(count, "solve")
        ),
    };
    say(format!("added reasons to {}; {state}", counted(summary.upgraded, "solve")));
    Ok(())
}
