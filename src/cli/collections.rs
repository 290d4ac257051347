//! `ninefold collections`.

use super::console::Console;
use super::options::Db;
use super::runs::print_aligned;
use super::terminal::say;
use crate::engine::prose::{counted, printable};
use crate::jobs::collections::Collection;

/// List the collections, or rename or delete one
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    /// Give a collection another name
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set)]
    rename: Vec<String>,
    /// Delete this collection. Its puzzles stay
    #[arg(long, value_name = "NAME", conflicts_with = "rename")]
    delete: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold collections
  ninefold collections --rename draft volume-1
  ninefold collections --delete draft";

const HEADINGS: [&str; 4] = ["collection", "puzzles", "levels", "created_at"];

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let (database, context) = (args.db.database(), &console.context);
    if let [old, new] = &args.rename[..] {
        database.rename_collection(old, new, context)?;
        say(printable(&format!("renamed the collection `{old}` to `{new}`")));
    } else if let Some(name) = &args.delete {
        let members = counted(database.delete_collection(name, context)?, "puzzle");
        say(printable(&format!("deleted the collection `{name}`, and kept its {members}")));
    } else {
        let collections = database.collections(context)?;
        if collections.is_empty() {
            say("no collections yet; `ninefold bank` and `ninefold pick --save` make them");
            return Ok(());
        }
        let row = |Collection { name, members, levels, created_at }| {
            [name, members.to_string(), levels.to_string(), created_at]
        };
        print_aligned(HEADINGS, &collections.into_iter().map(row).collect::<Vec<_>>(), console)?;
    }
    Ok(())
}
