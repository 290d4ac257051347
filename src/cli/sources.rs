//! `ninefold sources`.

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::adapters::output::listing::aligned;
use crate::engine::prose::{byte_size, counted, grouped, printable};
use crate::jobs::SourceSummary;

/// List the imported sources, or rename or delete one
///
/// A source is given by its path or its id; --rename also takes the end of its path. An edited file is a
/// new source, and its earlier version is listed as superseded until you delete it.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    /// Give this source another name, which takes the place of its path
    #[arg(long, num_args = 2, value_names = ["SOURCE", "NAME"], action = clap::ArgAction::Set)]
    rename: Option<Vec<String>>,
    /// Delete this source, and the puzzles that no other source or collection holds
    #[arg(long, value_name = "SOURCE", conflicts_with = "rename")]
    delete: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold sources
  ninefold sources --rename download-3.txt magazine
  ninefold sources --delete drafts.txt";

const HEADINGS: [&str; 6] = ["path", "id", "entries", "rejects", "complete", "imported_at"];

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let (database, context) = (args.db.database(), &console.context);
    if let Some([name, new_name]) = args.rename.as_deref() {
        let old = database.rename_source(name, new_name, context)?;
        say(printable(&format!("renamed source {} from {} to {new_name}", old.id, old.path)));
    } else if let Some(name) = &args.delete {
        let deleted = database.delete_source(name, context)?;
        say(printable(&format!(
            "deleted the source {} and {}, which freed {}; {} holds {}",
            deleted.source.path,
            counted(deleted.puzzles, "puzzle"),
            byte_size(deleted.freed),
            args.db.path.display(),
            grouped(deleted.total)
        )));
    } else {
        let rows: Vec<_> = database.sources(context)?.into_iter().map(row).collect();
        if rows.is_empty() {
            say("no sources yet; `ninefold import` adds one");
        } else {
            console.print(aligned(HEADINGS, rows))?;
        }
    }
    Ok(())
}

fn row(source: SourceSummary) -> [String; 6] {
    let SourceSummary { id, path, entries, rejects, is_complete, imported_at, superseded_by } =
        source;
    let path = match superseded_by {
        Some(next) => format!("{path} (superseded by {next})"),
        None => path,
    };
    let complete = if is_complete { "yes" } else { "no" }.into();
    [path, id.to_string(), entries.to_string(), rejects.to_string(), complete, imported_at]
}
