//! Random puzzles to climb from. Most are drawn round the frame of an SK loop or a tridagon, from which
//! a climb gets past 9.4 far sooner. An exocet's frame was tried too, and was no better than none.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::engine::board::count::random_solution;
use crate::engine::board::disguise::Disguise;
use crate::engine::board::symmetry::Symmetry;
use crate::engine::board::{Cell, Cells, Digit, Grid, House, Puzzle};
use crate::engine::generate::orbits::{FEWEST, complete, draw, shuffled_orbits};

/// What a puzzle is drawn round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    /// Nothing.
    Bare,
    /// The 16 clues that make an SK loop. Only this one can have any symmetry.
    SkLoop,
    /// Four diagonals with 1, 2 and 3, but for one 4.
    Tridagon,
}

/// Digits that are put in at random, an orbit at a time.
struct Sketch<'a> {
    grid: Grid,
    symmetry: Symmetry,
    random: &'a mut Rng,
}

impl Frame {
    /// A random puzzle, which may have spare clues in its frame. Often there is none.
    pub fn draw(self, symmetry: Symmetry, random: &mut Rng) -> Option<Puzzle> {
        let mut sketch = Sketch { grid: Grid::EMPTY, symmetry, random };
        let puzzle = match self {
            Self::Bare => return draw(symmetry, FEWEST, random),
            Self::SkLoop => sketch.sk_loop(),
            Self::Tridagon => sketch.tridagon(),
        }?;
        if symmetry != Symmetry::None {
            return Some(puzzle);
        }
        let disguise = Disguise::new(random.u64(..), &puzzle.grid);
        Some(Puzzle {
            grid: disguise.grid(&puzzle.grid),
            solution: disguise.grid(&puzzle.solution),
        })
    }
}

impl Sketch<'_> {
    /// A diagonal in each corner box, with a high digit between two low ones, and a high digit between
    /// each two of their centres.
    fn sk_loop(&mut self) -> Option<Puzzle> {
        for centre in [10, 16, 64, 70] {
            if self.grid.values()[centre] == 0 {
                let slant = if self.random.bool() { 10 } else { 8 };
                self.put([centre], 5..=9)?;
                self.put([centre - slant, centre + slant], 1..=4)?;
            }
        }
        for (first, stride) in [(12, 1), (66, 1), (28, 9), (34, 9)] {
            let between = [0, 1, 2].map(|place| first + place * stride);
            if between.iter().all(|&cell| self.grid.values()[cell] == 0) {
                let cell = self.any(&between);
                self.put([cell], 5..=9)?;
            }
        }
        let solution = random_solution(&self.grid, self.random)?;
        let cross = [1, 3, 4, 5, 7].into_iter().flat_map(|block| House::block(block).cells());
        self.finish(solution, cross.collect())
    }

    /// The diagonals are in the four boxes at the top left, so only box 9 may give 1, 2 or 3.
    fn tridagon(&mut self) -> Option<Puzzle> {
        const DIAGONALS: [usize; 12] = [0, 10, 20, 3, 13, 23, 27, 37, 47, 32, 40, 48];
        let guardian = Cell::at(self.any(&DIAGONALS));
        self.put([guardian.index()], 4..=4)?;
        self.put(DIAGONALS, 1..=3)?;
        let solution =
            random_solution(&std::mem::replace(&mut self.grid, Grid::EMPTY), self.random)?;
        let is_low = |cell: Cell| solution.values()[cell.index()] <= 3;
        let is_harmless = |&cell: &Cell| !is_low(cell) || cell.block() == House::block(8);
        let harmless = Cell::all().filter(is_harmless).collect::<Cells>().without(guardian);
        for cell in harmless {
            let is_in_frame = is_low(cell) || (cell.row() <= 6 && cell.column() <= 6);
            if is_in_frame && self.random.u8(..5) > 0 {
                self.grid.set(cell, solution.get(cell));
            }
        }
        self.finish(solution, harmless)
    }

    /// Gives the empty cells in the orbits of `cells` some of `digits` that no peer has.
    fn put(
        &mut self,
        cells: impl IntoIterator<Item = usize>,
        digits: RangeInclusive<u8>,
    ) -> Option<()> {
        for cell in cells.into_iter().flat_map(|cell| self.symmetry.orbit(Cell::at(cell))) {
            if self.grid.get(cell).is_none() {
                let values = *self.grid.values();
                let is_free =
                    |&digit: &u8| cell.peers().iter().all(|it| values[it.index()] != digit);
                let free: Vec<_> = digits.clone().filter(is_free).collect();
                let place = self.random.u8(..free.len().max(1) as u8);
                self.grid.set(cell, Digit::new(*free.get(usize::from(place))?));
            }
        }
        Some(())
    }

    fn any(&mut self, choices: &[usize]) -> usize {
        choices[usize::from(self.random.u8(..choices.len() as u8))]
    }

    /// Adds clues among `allowed` until `solution` is the only one.
    fn finish(&mut self, solution: Grid, allowed: Cells) -> Option<Puzzle> {
        let rest = shuffled_orbits(allowed & self.grid.blanks(), self.symmetry, self.random);
        complete(self.grid, solution, &[], &rest, FEWEST)
    }
}
