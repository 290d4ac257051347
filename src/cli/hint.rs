//! `ninefold hint`.

use std::io::{BufWriter, Write};

use anyhow::Result;

use super::console::Console;
use super::explain::refuse_flag;
use super::options::RuleChoice;
use super::terminal::say;
use crate::engine::explain::{json, text};
use crate::jobs::hint::{Advice, Extent, HintRequest, hint};

/// Give the next inference in a position, or a player's mistakes
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// 81 cells in any symbols, with + before a player's digit, or 729 pencil marks; `-` reads standard input
    #[arg(allow_hyphen_values = true)]
    position: String,
    /// The puzzle that is being played. Wrong digits and wrongly erased candidates then come instead of a hint
    #[arg(long, value_name = "PUZZLE", allow_hyphen_values = true)]
    givens: Option<String>,
    #[command(flatten)]
    choice: RuleChoice,
    /// Give every instance of each rule, whether or not an easier rule applies
    #[arg(long)]
    all: bool,
    /// Give the steps up to the next digit
    #[arg(long, conflicts_with = "all")]
    until_placed: bool,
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
  ninefold hint \"$position\" --givens \"$puzzle\" --until-placed
  ninefold hint - --all --rules skyscraper,xy-chain --format json < marks.txt";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> Result<()> {
    let rules = args.choice.resolve()?;
    refuse_flag(&args.position)?;
    let extent = match (args.all, args.until_placed) {
        (true, _) => Extent::All,
        (_, true) => Extent::UntilPlaced,
        _ => Extent::Next,
    };
    let request = HintRequest { position: args.position, givens: args.givens, rules, extent };
    let Advice { symbols, mistakes, hints, shortfall } = hint(&request, &console.context)?;
    let mut out = BufWriter::new(console.stdout());
    match args.format {
        Format::Text => {
            mistakes.iter().try_for_each(|&mistake| text::mistake(&mut out, mistake, symbols))?;
            hints.iter().try_for_each(|hint| text::hint(&mut out, hint, symbols))?;
        }
        Format::Json => out.write_all(&json::hints(&mistakes, &hints))?,
    }
    out.flush()?;
    shortfall.into_iter().for_each(say);
    Ok(())
}
