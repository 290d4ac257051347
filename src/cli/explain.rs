//! `ninefold explain`.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::console::Console;
use super::failure::Reported;
use super::options::Db;
use super::terminal::say;
use crate::Error;
use crate::adapters::output::file_named;
use crate::engine::prose::{counted, printable};
use crate::jobs::explain::{ExplainFormat, ExplainRequest};

/// Walk through a solve, with the reason for each step
///
/// With --format jsonl it explains many: the puzzles of files, or a selection of the stored ones.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("run", |run| run.help(RUN)))]
pub struct Args {
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    request: ExplainRequest,
}

const RUN: &str =
    "Use the rules of this stored run. A selection keeps to the puzzles that it has solved";
const EXAMPLES: &str = "\
Examples:
  ninefold explain 4...1.......3.9.4..7...5..9....6..21..4.7.6..19..5....9..4...7..3.6.8.......3...6
  ninefold explain --id 12 --rules patterns --marks hard
  ninefold explain --id 12 --rules se --out solve.html
  ninefold explain --id 12 --rules se --step hardest --out step.png
  ninefold explain puzzles.txt --out solves.jsonl
  ninefold explain --run se --tier hard --step hardest --format jsonl";

/// Runs the command.
pub fn run(Args { db, request }: Args, console: &Console) -> Result<()> {
    request.puzzle.iter().try_for_each(|puzzle| refuse_flag(&puzzle.to_string_lossy()))?;
    let (format, file) = (request.chosen_format()?, file_named(request.out.as_deref()));
    if format == ExplainFormat::Png && file.is_none() && io::stdout().is_terminal() {
        return Err(Error::Request("a terminal cannot show a PNG; add --out FILE".into()).into());
    }
    let summary = db.database().explain(&request, console.stdout(), &console.context)?;
    if let Some(file) = file.filter(|_| format == ExplainFormat::Jsonl) {
        let solves = counted(summary.explained, "solve");
        say(printable(&format!("wrote {solves} to {}", file.display())));
    }
    if summary.faults > 0 { Err(Reported.into()) } else { Ok(()) }
}

/// A puzzle may start with `-` for a blank, so a mistyped flag arrives in its place.
pub(super) fn refuse_flag(argument: &str) -> Result<(), Error> {
    if argument.starts_with('-') && argument.len() < 81 && argument.contains(char::is_alphabetic) {
        return Err(Error::Request(format!("unexpected argument '{argument}'; try '--help'")));
    }
    Ok(())
}
