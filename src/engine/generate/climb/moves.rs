//! The puzzles that differ from one by a few clues, and keep its mask or its symmetry.

use fastrand::Rng;

use crate::engine::board::count::{with_cells_filled, with_one_more};
use crate::engine::board::symmetry::Symmetry;
use crate::engine::board::{Cell, Cells, Grid, Puzzle};
use crate::engine::generate::Target;
use crate::engine::generate::orbits::{neighbour, padded, shuffled_orbits, without};
use crate::engine::generate::shape::Givens;

/// A clue without which the search takes more nodes than this seldom has another that can replace it.
const MOST_NODES: u32 = 1000;

/// Whether the cells of the givens are bound by a mask or a symmetry.
pub fn keeps_pattern(target: &Target) -> bool {
    matches!(target.shape, Givens::Mask(_)) || target.symmetry != Symmetry::None
}

/// Makes one move from a puzzle: it changes a few digits, or replaces an orbit of the `untried` givens,
/// which is then tried. Once all are, it goes further at random.
pub fn neighbours(
    puzzle: &Puzzle,
    untried: &mut Cells,
    target: &Target,
    random: &mut Rng,
) -> Vec<Puzzle> {
    let (symmetry, fewest, mut found) = (target.symmetry, target.shape.fewest(), Vec::new());
    // With a symmetry, a move to other cells costs as much as a dozen of these.
    if matches!(target.shape, Givens::Mask(_)) || (keeps_pattern(target) && random.u8(..12) > 0) {
        // One digit can seldom change alone.
        let cells = shuffled_orbits(Cells::ALL - puzzle.grid.blanks(), Symmetry::None, random);
        let changed = cells[..random.u8(2..=4).into()].iter().copied().flatten().collect();
        with_cells_filled(&cleared(puzzle.grid, changed), changed, &mut found);
        return found;
    }
    let clues = puzzle.grid.clues();
    if clues < fewest {
        found.push(padded(*puzzle, symmetry, clues + symmetry.orbit(Cell::at(1)).len(), random));
    }
    let Some(orbit) = shuffled_orbits(*untried, symmetry, random).pop() else {
        found.extend(neighbour(puzzle, symmetry, fewest, random));
        return found;
    };
    *untried -= orbit;
    let rest = cleared(puzzle.grid, orbit);
    if rest.clues() >= fewest && without(puzzle.grid, orbit).is_some() {
        found.push(Puzzle { grid: rest, ..*puzzle });
    } else if symmetry == Symmetry::None {
        found.extend(with_one_more(&rest, MOST_NODES).unwrap_or_default());
    } else {
        for other in shuffled_orbits(rest.blanks(), symmetry, random) {
            with_cells_filled(&rest, other, &mut found);
        }
    }
    found
}

/// A puzzle less each orbit that it can spare, if the target wants it minimal.
pub fn stripped(mut puzzle: Puzzle, target: &Target, random: &mut Rng) -> Puzzle {
    if target.shape == Givens::Minimal {
        for orbit in shuffled_orbits(Cells::ALL - puzzle.grid.blanks(), target.symmetry, random) {
            puzzle.grid = without(puzzle.grid, orbit).unwrap_or(puzzle.grid);
        }
    }
    puzzle
}

fn cleared(mut grid: Grid, cells: Cells) -> Grid {
    cells.iter().for_each(|cell| grid.set(cell, None));
    grid
}
