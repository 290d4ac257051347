//! `ninefold rate`.

use std::path::PathBuf;

use super::console::Console;
use super::failure::Reported;
use super::terminal::say;
use crate::adapters::input::ReadOptions;
use crate::adapters::output::{RatedFormat, RatedLayout};
use crate::engine::prose::counted;
use crate::jobs::Shard;
use crate::jobs::rate::{RateFiles, RateRequest, rate_files};

/// Rate puzzles as Sudoku Explainer does, without a database
///
/// Prints ER, EP and ED in input order. A faulty line is named on standard error and the rest is
/// rated. After a fault or a timeout, which prints a bound such as >9.1, the exit code is 1.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, folders or archives in any format that `import` reads [default: standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    request: RateRequest,
    /// csv, jsonl, or a template: %g puzzle, %r ER, %p EP, %d ED, %n ordinal, %e seconds taken,
    /// %t tier, %f effort
    #[arg(long, value_name = "csv|jsonl|TEMPLATE", default_value = "%g ED=%r/%p/%d")]
    format: RatedFormat,
    /// Also print the input's other columns
    #[arg(long)]
    keep_fields: bool,
    /// Rate only share I of N, such as 2/8. Ordinals stay those of the whole input
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    reading: ReadOptions,
    /// Give one result for every line: none is a title or a comment, and a template prints faults too
    #[arg(long, help_heading = "Reading")]
    each_line: bool,
}

const EXAMPLES: &str = "\
Examples:
  ninefold rate puzzles.txt
  ninefold rate --format csv --effort book.zip > ratings.csv
  ninefold rate --scale sukaku sukakus.txt
  ninefold rate --format csv --keep-fields --measure te-depth,backdoor graded.csv
  ninefold generate --count 100 | ninefold rate --format '%r %g' | sort -n
  ninefold rate --timeout 10 --shard 2/8 hardest.txt";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let Args { request, each_line, .. } = args;
    let layout = RatedLayout {
        format: args.format,
        keeps_fields: args.keep_fields,
        prints_faults: each_line,
    };
    let options = ReadOptions { each_line, ..args.reading };
    let files = RateFiles { paths: args.paths, options, shard: args.shard };
    let summary = rate_files(&files, &request, &layout, console.stdout(), &console.context)?;
    if summary.timeouts > 0 {
        let puzzles = counted(summary.timeouts, "puzzle");
        say(format!("{puzzles} ran out of time; try a longer --timeout"));
    }
    if summary.faults + summary.timeouts > 0 { Err(Reported.into()) } else { Ok(()) }
}
