//! Writing puzzles and tables to files.
