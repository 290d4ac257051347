//! The clues that would leave a grid with exactly one solution.

use super::bands::{Bands, Progress};
use super::search::{Found, busiest_cell};
use crate::engine::board::{Candidate, Candidates, Cell, Cells, Grid, Puzzle};
use crate::engine::hot::{apply, hot};

/// What the solutions so far have in common.
struct Tally {
    /// The candidates of one or more, and of two or more.
    once: Candidates,
    twice: Candidates,
    /// Those that were the first to have some candidate.
    firsts: Vec<(Candidates, Grid)>,
    nodes_left: u32,
}

/// Each puzzle that is `grid` and one more clue, unless finding them takes more than `most_nodes`.
///
/// Such a clue is a candidate that stands in exactly one solution. So one search finds them all, and it
/// can pass over any position whose candidates have each been in two.
pub fn with_one_more(grid: &Grid, most_nodes: u32) -> Option<Vec<Puzzle>> {
    let givens = Cell::all().filter_map(|cell| Some(Candidate::new(cell, grid.get(cell)?)));
    let (once, twice) = (Candidates::EMPTY, givens.collect());
    let mut tally = Tally { once, twice, firsts: Vec::new(), nodes_left: most_nodes };
    count(Bands::of_grid(grid), &mut tally)?;
    let mut puzzles = Vec::new();
    for (candidates, solution) in tally.firsts {
        for clue in (candidates - tally.twice).iter() {
            let mut grid = *grid;
            grid.set(clue.cell, Some(clue.digit));
            puzzles.push(Puzzle { grid, solution });
        }
    }
    Some(puzzles)
}

#[apply(hot)]
fn count(mut bands: Bands, tally: &mut Tally) -> Option<()> {
    loop {
        tally.nodes_left = tally.nodes_left.checked_sub(1)?;
        let (progress, left) = (bands.propagate(), bands.candidates());
        let cell = match progress {
            Progress::Stuck { open, pairs } if !(left - tally.twice).is_empty() => {
                busiest_cell(open, pairs)
            }
            Progress::Stuck { .. } | Progress::Broken => return Some(()),
            Progress::Solved => {
                if !(left - tally.once).is_empty() {
                    tally.firsts.push((left, bands.solution()));
                }
                tally.twice |= tally.once & left;
                tally.once |= left;
                return Some(());
            }
        };
        let guess = Candidate::new(cell, bands.marks(cell).first()?);
        let mut branch = bands;
        branch.place(guess);
        count(branch, tally)?;
        bands.remove(guess);
    }
}

/// Adds each puzzle that is `grid` with clues in all of some empty `cells`.
pub fn with_cells_filled(grid: &Grid, cells: Cells, puzzles: &mut Vec<Puzzle>) {
    fill(Bands::of_grid(grid), *grid, cells, puzzles);
}

/// What follows from the first clues is worked out once for all the ways to go on.
#[apply(hot)]
fn fill(mut bands: Bands, mut grid: Grid, cells: Cells, puzzles: &mut Vec<Puzzle>) {
    let Some(cell) = cells.first() else {
        if let [solution] = Found::search(&bands, 2).grids[..] {
            puzzles.push(Puzzle { grid, solution });
        }
        return;
    };
    if !matches!(bands.propagate(), Progress::Broken) {
        for digit in bands.marks(cell) {
            let mut branch = bands;
            branch.place(Candidate::new(cell, digit));
            grid.set(cell, Some(digit));
            fill(branch, grid, cells.without(cell), puzzles);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::engine::board::Digit;
    use crate::engine::testing::sample_puzzles;

    fn plainly(grids: &[Grid], cells: Cells) -> Vec<Grid> {
        let clues = cells.iter().flat_map(|cell| Digit::all().map(move |digit| (cell, digit)));
        let with = |(cell, digit)| {
            grids.iter().copied().map(move |mut grid| {
                grid.set(cell, Some(digit));
                grid
            })
        };
        clues.flat_map(with).collect()
    }

    fn assert_same(found: &[Puzzle], tried: Vec<Grid>) {
        let proper = tried.into_iter().filter_map(|grid| Puzzle::new(grid).ok());
        let pair = |puzzle: Puzzle| (puzzle.grid, puzzle.solution);
        let expected: BTreeSet<_> = proper.map(pair).collect();
        assert_eq!(found.iter().copied().map(pair).collect::<BTreeSet<_>>(), expected);
        assert!(!found.is_empty() && found.len() == expected.len());
    }

    #[test]
    fn they_are_what_trying_each_clue_gives() {
        for Puzzle { mut grid, .. } in sample_puzzles().into_iter().step_by(20) {
            let givens = Vec::from_iter(Cells::ALL - grid.blanks());
            let [first, second] = [givens[3], givens[11]].map(Cells::of);
            grid.set(givens[3], None);
            assert_same(&with_one_more(&grid, u32::MAX).unwrap(), plainly(&[grid], grid.blanks()));
            assert!(with_one_more(&grid, 1).is_none());
            grid.set(givens[11], None);
            let mut found = Vec::new();
            with_cells_filled(&grid, first | second, &mut found);
            assert_same(&found, plainly(&plainly(&[grid], first), second));
        }
    }
}
