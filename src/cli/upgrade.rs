//! `ninefold upgrade`.

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::engine::prose::printable;

/// Bring a database of an earlier release up to date
///
/// Any command that writes does so too. One that only reads leaves the file alone, and migrates a
/// temporary copy each time. If it is stopped, the file stays as it was.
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
    if !summary.migrated {
        say(format!("{} is up to date", printable(&args.db.path.to_string_lossy())));
    }
    Ok(())
}
