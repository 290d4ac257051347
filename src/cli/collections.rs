//! `ninefold collections`.

use std::path::PathBuf;

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::adapters::output::listing::aligned;
use crate::engine::prose::{counted, grouped, printable};
use crate::jobs::collections::Collection;

/// List the collections, or load, rename or delete one
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    /// Make or replace a collection from a table with `puzzle`, and perhaps `level` and `label`, in its
    /// order. Any export of a collection will do
    #[arg(long, num_args = 2, value_names = ["FILE", "NAME"], action = clap::ArgAction::Set, conflicts_with_all = ["rename", "delete"])]
    load: Vec<PathBuf>,
    /// Give a collection another name
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set)]
    rename: Vec<String>,
    /// Delete this collection, and the puzzles that no source or other collection holds
    #[arg(long, value_name = "NAME", conflicts_with = "rename")]
    delete: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold collections
  ninefold collections --load edited.csv volume-1
  ninefold collections --rename draft volume-1
  ninefold collections --delete draft";

const HEADINGS: [&str; 4] = ["collection", "puzzles", "levels", "created_at"];

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let (database, context) = (args.db.database(), &console.context);
    if let [file, name] = &args.load[..] {
        let name = name.to_string_lossy();
        let loaded = database.load_collection(file, &name, context)?;
        let (members, added) = (counted(loaded.members, "puzzle"), grouped(loaded.added));
        let before = if loaded.held > 0 {
            format!(", which had {}", grouped(loaded.held))
        } else {
            String::new()
        };
        say(printable(&format!(
            "loaded {members} as `{name}`{before}; {added} new to the database"
        )));
    } else if let [old, new] = &args.rename[..] {
        database.rename_collection(old, new, context)?;
        say(printable(&format!("renamed the collection `{old}` to `{new}`")));
    } else if let Some(name) = &args.delete {
        let fate = match database.delete_collection(name, context)? {
            0 => "; its puzzles stay".into(),
            gone => format!(", and {} that nothing else held", counted(gone, "puzzle")),
        };
        say(printable(&format!("deleted the collection `{name}`{fate}")));
    } else {
        let collections = database.collections(context)?;
        if collections.is_empty() {
            say("no collections yet; `ninefold bank` and `ninefold pick --save` make them");
            return Ok(());
        }
        let row = |Collection { name, members, levels, created_at, .. }| {
            [name, members.to_string(), levels.to_string(), created_at]
        };
        console.print(aligned(HEADINGS, collections.into_iter().map(row)))?;
    }
    Ok(())
}
