//! Making new puzzles.
