//! `ninefold export`.

use std::io::{self, IsTerminal};

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::Error;
use crate::engine::prose::counted;
use crate::jobs::export::{ExportOptions, ExportRequest, ExportSummary, Format};

/// Write stored puzzles as data, a book or pictures, or any table or view as Parquet
///
/// Puzzles come in the order of their collection, or else of import. For a graded choice, see `pick`.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("run", |run| run.help(RUN)))]
pub struct Args {
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    request: ExportRequest,
}

const RUN: &str = "The run for --hardest, --uses, --needs and --with-path \
    [default: the first run that has the rule, or else the one that the ratings come from]";
const EXAMPLES: &str = "\
Examples:
  ninefold export --out all.csv
  ninefold export --tier hard --format sdm
  ninefold export --distinct --keep-fields --out clean.csv
  ninefold export --format jsonl --with-path --run se --out paths.jsonl
  ninefold export --collection volume-1 --paper 6x9in --title \"First steps\" --out book.pdf
  ninefold export --collection dailies --out 'daily/{label}.png'
  ninefold export --collection app --after 5000 --out more.json
  ninefold export steps --format parquet --out steps.parquet";

/// Runs the command.
pub fn run(Args { db, request }: Args, console: &Console) -> anyhow::Result<()> {
    keep_off_terminal(&request.options)?;
    let summary = db.database().export(&request, console.stdout(), &console.context)?;
    match request.table {
        Some(_) => say(format!("exported {}", counted(summary.written, "row"))),
        None => tell("exported", &summary),
    }
    Ok(())
}

/// Says how many puzzles were written, and on how many pages.
pub fn tell(verb: &str, summary: &ExportSummary) {
    let pages = summary.pages.map(|pages| format!(" on {}", counted(pages, "page")));
    say(format!("{verb} {}{}", counted(summary.written, "puzzle"), pages.unwrap_or_default()));
}

/// Fails if the options would put a binary file on the terminal.
pub fn keep_off_terminal(options: &ExportOptions) -> Result<(), Error> {
    let is_shown = options.file().is_none() && io::stdout().is_terminal();
    let binary = match options.format.filter(|_| is_shown) {
        Some(Format::Parquet) => "Parquet",
        Some(Format::Sqlite) => "SQLite",
        Some(Format::Pdf) => "PDF",
        Some(Format::Png) => "PNG",
        _ => return Ok(()),
    };
    Err(Error::request(format!("{binary} is not text: name a file with --out")))
}
