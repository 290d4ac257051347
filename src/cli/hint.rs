//! `ninefold hint`.

use anyhow::Result;

use super::console::Console;
use super::explain::refuse_flag;
use super::terminal::say;
use crate::jobs::hint::{HintRequest, hint};

/// Give the next inference in a position, or a player's mistakes
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    request: HintRequest,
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
pub fn run(Args { request, format }: Args, console: &Console) -> Result<()> {
    refuse_flag(&request.position)?;
    let advice = hint(&request, &console.context)?;
    console.print(match format {
        Format::Text => advice.to_string().into_bytes(),
        Format::Json => advice.json(),
    })?;
    advice.shortfall.into_iter().for_each(say);
    Ok(())
}
