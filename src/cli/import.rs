//! `ninefold import`.

use std::path::{Path, PathBuf};

use super::console::Console;
use super::failure::Reported;
use super::options::Db;
use super::terminal::say;
use crate::adapters::input::ReadOptions;
use crate::engine::prose::{counted, grouped, printable};
use crate::jobs::{ImportRequest, ImportSummary, Shard};

/// Store the puzzles of some files in the database
///
/// The format of each file is worked out from its content. A faulty line is reported and stored in
/// `rejects`, and the rest goes on. Importing the same content again adds nothing, and an
/// interrupted import goes on where it stopped.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    /// Store nothing, and exit 1, if any line is faulty
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    files: Files,
}

const EXAMPLES: &str = "\
Examples:
  ninefold import puzzles.txt more/
  ninefold import --strict --db bank.db puzzles.csv
  ninefold import --shard 2/8 --db part2.db huge.txt.gz";

/// What to import, as `import` and `analyze` take it.
#[derive(clap::Args, Debug)]
pub struct Files {
    /// Files, archives or folders of puzzles, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Take only share I of N, with I from 1; `merge` joins the databases
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    reading: Reading,
}

/// The flags that settle what a file leaves open.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// The column or JSON key that holds the puzzle: its name, or its number from 1
    #[arg(long, value_name = "NAME|N")]
    column: Option<String>,
}

impl Reading {
    /// What the flags ask for.
    pub fn options(self) -> ReadOptions {
        ReadOptions { column: self.column, ..ReadOptions::default() }
    }
}

impl Files {
    /// What the flags ask for.
    pub fn request(self) -> ImportRequest {
        let column = self.reading.options().column;
        ImportRequest { paths: self.paths, column, shard: self.shard, strict: false }
    }
}

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let request = ImportRequest { strict: args.strict, ..args.files.request() };
    let summary = args.db.database().import(&request, &console.context)?;
    summarise(&summary, &args.db.path);
    if summary.fruitless.is_empty() { Ok(()) } else { Err(Reported.into()) }
}

/// Says what an import did.
pub fn summarise(summary: &ImportSummary, database: &Path) {
    name_some(&summary.known, "already imported");
    name_some(&summary.fruitless, "no puzzle imported");
    let mut parts = vec![format!("imported {}", counted(summary.added, "puzzle"))];
    if summary.equivalents > 0 {
        parts[0] += &format!(" ({} equivalent to another)", grouped(summary.equivalents));
    }
    if summary.repeats > 0 {
        parts.push(format!("skipped {}", counted(summary.repeats, "duplicate")));
    }
    if summary.skipped > 0 {
        parts.push(format!("passed over {}", counted(summary.skipped, "grid")));
    }
    if summary.faults > 0 {
        parts.push(format!("rejected {}", counted(summary.faults, "faulty line")));
    }
    let (path, total) = (database.to_string_lossy(), grouped(summary.total));
    say(format!("{}; {} holds {total}", parts.join(", "), printable(&path)));
}

fn name_some(sources: &[String], remark: &str) {
    const SHOWN: usize = 20;
    for name in sources.iter().take(SHOWN) {
        say(format!("{}: {remark}", printable(name)));
    }
    if sources.len() > SHOWN {
        say(format!("and {}: {remark}", counted((sources.len() - SHOWN) as u64, "more file")));
    }
}
