//! The effort score: how hard a puzzle feels.

use crate::board::Puzzle;

/// The effort score of a puzzle, rounded to the decimals that are stored and printed.
pub fn effort(_puzzle: &Puzzle) -> f64 {
    0.0 // SCAFFOLD
}
