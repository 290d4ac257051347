//! Puzzles for unit tests.

use std::path::Path;

use crate::engine::board::Puzzle;

/// The puzzles of `data/sample.txt`, which run from 1.2 to 9.2.
pub fn sample_puzzles() -> Vec<Puzzle> {
    puzzles_in(include_str!("../../data/sample.txt"))
}

/// The text of a file in the folder `shared` beside the checkout, for `#[ignore]`d tests.
pub fn shared_text(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The puzzles of the lines that start with one.
pub fn puzzles_in(text: &str) -> Vec<Puzzle> {
    let grids = text.lines().filter_map(|line| line.get(..81)?.parse().ok());
    grids.map(|grid| Puzzle::new(grid).expect("test puzzles have one solution")).collect()
}
