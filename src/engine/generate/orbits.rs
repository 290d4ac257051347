//! Random puzzles whose clues come and go an orbit of a symmetry at a time, and their neighbours.
//!
//! Each is made with an aim: a number of clues that it comes as near to as it can. With the aim
//! [`FEWEST`] it needs every orbit, though it may still have [`spare_clues`].

use arrayvec::ArrayVec;
use fastrand::Rng;

use crate::engine::board::count::{another_solution, is_solvable_without, random_solution};
use crate::engine::board::symmetry::Symmetry;
use crate::engine::board::{Candidate, Cell, Cells, Grid, Puzzle};

/// The aim of a puzzle that keeps no orbit which it can spare.
pub const FEWEST: usize = 0;

/// A draw starts from this many random clues rather than all 81, nearly all of which would go.
const FIRST_CLUES: usize = 36;

type Orbits = ArrayVec<Cells, 81>;

/// A random puzzle. Now and then there is none.
pub fn draw(symmetry: Symmetry, aim: usize, random: &mut Rng) -> Option<Puzzle> {
    let solution = random_solution(&Grid::EMPTY, random)?;
    let orbits = shuffled_orbits(Cells::ALL, symmetry, random);
    let (given, rest) = orbits.split_at(FIRST_CLUES.max(aim) * orbits.len() / 81);
    let mut grid = Grid::EMPTY;
    given.iter().copied().flatten().for_each(|cell| grid.set(cell, solution.get(cell)));
    Some(padded(complete(grid, solution, given, rest, aim)?, symmetry, aim, random))
}

/// Another puzzle near this one, with luck: an orbit goes, and the rest gets a new solution.
pub fn neighbour(
    puzzle: &Puzzle,
    symmetry: Symmetry,
    aim: usize,
    random: &mut Rng,
) -> Option<Puzzle> {
    let givens = Cells::ALL - puzzle.grid.blanks();
    let mut kept = shuffled_orbits(givens, symmetry, random);
    let dropped = kept.pop()?;
    let mut grid = puzzle.grid;
    dropped.iter().for_each(|cell| grid.set(cell, None));
    let solution = random_solution(&grid, random)?;
    let rest = shuffled_orbits(Cells::ALL - (givens - dropped), symmetry, random);
    let neighbour = padded(complete(grid, solution, &kept, &rest, aim)?, symmetry, aim, random);
    (neighbour.grid != puzzle.grid).then_some(neighbour)
}

/// A puzzle with random orbits of its solution added, as many as stay within the aim.
pub fn padded(mut puzzle: Puzzle, symmetry: Symmetry, aim: usize, random: &mut Rng) -> Puzzle {
    let mut room = aim.saturating_sub(puzzle.grid.clues());
    if room > 0 {
        for orbit in shuffled_orbits(puzzle.grid.blanks(), symmetry, random) {
            if let Some(left) = room.checked_sub(orbit.len()) {
                orbit.iter().for_each(|cell| puzzle.grid.set(cell, puzzle.solution.get(cell)));
                room = left;
            }
        }
    }
    puzzle
}

/// The clues that a puzzle which needs every orbit could do without, one at a time.
pub fn spare_clues(grid: Grid, symmetry: Symmetry) -> impl Iterator<Item = Cell> {
    let shared = Cell::all().filter(move |&cell| symmetry.orbit(cell).has_several());
    shared.filter(move |&cell| without(grid, Cells::of(cell)).is_some())
}

/// The orbits that make up `cells`, in random order.
pub fn shuffled_orbits(mut cells: Cells, symmetry: Symmetry, random: &mut Rng) -> Orbits {
    let mut orbits = Orbits::new();
    while let Some(cell) = cells.first() {
        let orbit = symmetry.orbit(cell);
        cells -= orbit;
        orbits.push(orbit);
        // Not `Rng::shuffle`, which may draw differently on 32-bit machines.
        let last = orbits.len() - 1;
        orbits.swap(last, random.u8(..=last as u8).into());
    }
    orbits
}

/// Adds orbits of `rest` until `solution` is the only one, and then takes out each orbit that can be
/// spared above the aim. The added ones go first, which keeps the result close to `given`.
pub fn complete(
    mut grid: Grid,
    solution: Grid,
    given: &[Cells],
    rest: &[Cells],
    aim: usize,
) -> Option<Puzzle> {
    let mut added = Orbits::new();
    while let Some(other) = another_solution(&grid, &solution) {
        let differs = |cell: Cell| other.get(cell) != solution.get(cell);
        let orbit = *rest.iter().find(|orbit| orbit.iter().any(differs))?;
        orbit.iter().for_each(|cell| grid.set(cell, solution.get(cell)));
        added.push(orbit);
    }
    // Without the last there were several solutions.
    added.pop();
    for &orbit in added.iter().chain(given) {
        if grid.clues() >= aim + orbit.len() {
            grid = without(grid, orbit).unwrap_or(grid);
        }
    }
    Some(Puzzle { grid, solution })
}

/// A puzzle less some clues, if it still has one solution. Any other would differ in one of them.
pub fn without(mut grid: Grid, cells: Cells) -> Option<Grid> {
    for cell in cells {
        let clue = Candidate::new(cell, grid.get(cell)?);
        grid.set(cell, None);
        if is_solvable_without(&grid, clue) {
            return None;
        }
    }
    Some(grid)
}
