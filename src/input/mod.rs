//! Bytes to puzzles, each with its line number.
