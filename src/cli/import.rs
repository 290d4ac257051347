//! `ninefold import`.

use std::path::Path;

use super::console::{Console, SHOWN};
use super::failure::Reported;
use super::options::Db;
use super::terminal::say;
use crate::engine::prose::{counted, grouped, printable};
use crate::jobs::{ImportRequest, ImportSummary};

/// Store the puzzles of some files in the database
///
/// The shape of each file is worked out from its content. A faulty line is reported and stored in
/// `rejects`, and the rest goes on. Importing the same content again adds nothing, and an
/// interrupted import goes on where it stopped.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    request: ImportRequest,
}

const EXAMPLES: &str = "\
Examples:
  ninefold import puzzles.txt more/
  ninefold import --strict --db bank.db puzzles.csv
  ninefold import --shard 2/8 --db part2.db huge.txt.gz";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let summary = args.db.database().import(&args.request, &console.context)?;
    summarise(&summary, &args.db.path);
    if summary.is_failure() { Err(Reported.into()) } else { Ok(()) }
}

/// Says what an import did.
pub fn summarise(summary: &ImportSummary, database: &Path) {
    name_some(&summary.known, "already imported");
    // Each has been named with its cause, unless there were too many to show.
    let fruitless = summary.fruitless.len() as u64;
    if summary.faults + fruitless > SHOWN {
        name_some(&summary.fruitless, "no puzzle imported");
    }
    name_some(&summary.incomplete, "not read to its end");
    let mut parts = vec![format!("imported {}", counted(summary.added, "puzzle"))];
    if summary.equivalents > 0 {
        parts[0] += &format!(" ({} equivalent to another)", grouped(summary.equivalents));
    }
    if summary.with_marks > 0 {
        parts.push(format!("kept the pencil marks of {} in `fields`", grouped(summary.with_marks)));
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
    if fruitless > 0 {
        parts.push(format!("found no puzzle in {}", counted(fruitless, "file")));
    }
    let (path, total) = (database.to_string_lossy(), grouped(summary.total));
    let formats = Some(summary.formats.join(", ")).filter(|formats| !formats.is_empty());
    let read = formats.map(|formats| format!("read as {formats}; ")).unwrap_or_default();
    say(format!("{read}{}; {} holds {total}", parts.join(", "), printable(&path)));
}

fn name_some(sources: &[String], remark: &str) {
    for name in sources.iter().take(SHOWN as usize) {
        say(format!("{}: {remark}", printable(name)));
    }
    if let more @ 1.. = (sources.len() as u64).saturating_sub(SHOWN) {
        say(format!("and {}: {remark}", counted(more, "more file")));
    }
}
