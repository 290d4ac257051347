//! `ninefold bank`.

use std::path::PathBuf;
use std::time::Duration;

use super::console::Console;
use super::export::tell;
use super::options::{Db, seconds};
use super::runs::print_aligned;
use super::terminal::say;
use crate::engine::prose::{counted, grouped, printable};
use crate::jobs::bank::{BankRequest, LevelSummary};

/// Fill a collection from a plan, generating what the database lacks
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The plan
    #[arg(value_name = "PLAN.toml")]
    plan: PathBuf,
    #[command(flatten)]
    db: Db,
    /// Check the plan, try a sample of each level and say what would be done, changing nothing
    #[arg(long)]
    dry_run: bool,
    /// Give up on a level when no new puzzle has come for this many seconds [default: 30, or less if none comes near]
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Then write the whole collection to this file, in the format of its ending, as `export` would
    #[arg(long, short, value_name = "FILE", conflicts_with = "dry_run")]
    out: Option<PathBuf>,
}

const EXAMPLES: &str = "\
A plan is a TOML file with the collection's name, and a level for each kind of puzzle:

  name = \"volume-1\"
  symmetry = \"rotate180\"

  [[level]]
  name = \"Gentle\"
  count = 40
  clues = \"36..40\"
  effort = \"..7\"

A level may also have tier, rating, scale, mask, hardest, uses, needs and solvable. Run again with
larger counts, a plan only appends.

Examples:
  ninefold bank volume-1.toml --dry-run
  ninefold bank volume-1.toml && ninefold export --collection volume-1 --out volume-1.pdf
  ninefold bank app.toml --out app.json";

const HEADINGS: [&str; 6] = ["level", "puzzles", "kept", "stored", "generated", "effort"];

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let Args { plan, db, dry_run, timeout, out } = args;
    let request = BankRequest { plan, dry_run, timeout, out };
    let summary = db.database().bank(&request, &console.context)?;
    print_aligned(HEADINGS, &summary.levels.iter().map(row).collect::<Vec<_>>(), console)?;
    let added: u64 = summary.levels.iter().map(|level| level.stored + level.generated).sum();
    let (name, total) = (printable(&summary.collection), grouped(summary.held + added));
    let added = counted(added, "puzzle");
    say(match dry_run {
        true => format!("would add {added}, and `{name}` would hold {total}; nothing was changed"),
        false => format!("added {added}; `{name}` holds {total}"),
    });
    summary.written.iter().for_each(|written| tell("exported", written));
    Ok(())
}

fn row(level: &LevelSummary) -> [String; HEADINGS.len()] {
    let LevelSummary { name, held, stored, generated, efforts } = level;
    let [all, held, stored, generated] =
        [held + stored + generated, *held, *stored, *generated].map(|count| count.to_string());
    let band = match efforts[..] {
        [] => String::new(),
        [least @ most] | [least, .., most] => format!("{least:.2}..{most:.2}"),
    };
    [name.clone(), all, held, stored, generated, band]
}
