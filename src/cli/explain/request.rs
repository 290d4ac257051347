//! What `explain` and `hint` both take: a position.

use std::io::{self, Read};

use anyhow::{Context, Result, ensure};

use crate::adapters::input;
use crate::cli::failure::Usage;
use crate::engine::board::Board;
use crate::engine::explain::Symbols;

/// Far more than the largest drawn grid of pencil marks.
const MOST_BYTES: u64 = 1 << 20;

/// Reads the position in an argument, or on standard input if the argument is `-`.
pub fn position(argument: &str) -> Result<(Board, Symbols)> {
    if argument == "-" {
        let mut text = String::new();
        io::stdin().take(MOST_BYTES).read_to_string(&mut text).context("standard input")?;
        ensure!((text.len() as u64) < MOST_BYTES, "standard input: too long for one puzzle");
        return read(&text).context("standard input");
    }
    // A puzzle may start with `-` for a blank, so a mistyped flag arrives here too.
    if argument.starts_with('-') && argument.len() < 81 && argument.contains(char::is_alphabetic) {
        return Err(Usage(format!("unexpected argument '{argument}'; try '--help'")).into());
    }
    read(argument).context("not a puzzle")
}

fn read(text: &str) -> Result<(Board, Symbols)> {
    let (board, shown) = input::position(text)?;
    // A symbol that the puzzle never shows stays a digit.
    let mut symbols = Symbols::DIGITS;
    symbols.0.iter_mut().zip(shown.unwrap_or_default()).for_each(|(slot, symbol)| *slot = symbol);
    Ok((board, symbols))
}
