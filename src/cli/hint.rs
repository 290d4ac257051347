//! `ninefold hint`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;

use super::console::Console;
use super::explain::request;
use super::options::RuleChoice;
use crate::cli::terminal::say;
use crate::engine::board::Board;
use crate::engine::explain::{Hint, json, text};
use crate::engine::prose::printable;
use crate::engine::solver::{RuleSet, allows_uniqueness};

/// Give the next inference in a position, or all that apply
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// 81 cells in any symbols, or 729 pencil marks; `-` reads standard input
    #[arg(allow_hyphen_values = true)]
    position: String,
    #[command(flatten)]
    choice: RuleChoice,
    /// Give every instance of each rule, whether or not an easier rule applies
    #[arg(long)]
    all: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// A sentence for each inference
    Text,
    /// An array, with enough to draw each inference
    Json,
}

const EXAMPLES: &str = "\
Examples:
  ninefold hint 4...1.......3.9.4..7...5..9....6..21..4.7.6..19..5....9..4...7..3.6.8.......3...6
  ninefold hint - --all --rules skyscraper,xy-chain --format json < marks.txt";

/// Runs the command.
pub fn run(args: Args, _console: &Console) -> Result<()> {
    let rules = args.choice.resolve()?;
    let (board, symbols) = request::position(&args.position)?;
    if let Some(fault) = board.contradiction() {
        anyhow::bail!("the position has no solution: {}", printable(&symbols.contradiction(fault)));
    }
    let hints = match args.all {
        true => Hint::all(&board, &rules),
        false => Hint::next(&board, &rules).into_iter().collect(),
    };
    let mut out = BufWriter::new(io::stdout().lock());
    match args.format {
        Format::Text => hints.iter().try_for_each(|hint| text::hint(&mut out, hint, symbols))?,
        Format::Json => json::write_hints(&mut out, &hints)?,
    }
    out.flush()?;
    if hints.is_empty() {
        say(why_none(&board, &rules));
    }
    Ok(())
}

fn why_none(board: &Board, rules: &RuleSet) -> String {
    let has_uniqueness = rules.rules().iter().any(|rule| rule.entry().assumes_unique);
    if board.is_solved() {
        "The puzzle is solved.".into()
    } else if has_uniqueness && !allows_uniqueness(board, rules) {
        "No rule applies. The puzzle has several solutions, so rules that assume one were not tried."
            .into()
    } else {
        format!("No rule of `{}` applies.", rules.name())
    }
}
