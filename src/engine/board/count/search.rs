//! The search for solutions: a quick one, and a careful one for the rare input that defeats it.

use arrayvec::ArrayVec;

use super::bands::{Bands, Progress};
use super::matching::remove_unmatched;
use crate::engine::board::{Candidate, Cell, Cells, Digit, Grid, House};
use crate::engine::hot::{apply, hot};

/// The guesses that the quick search may make. The hardest known puzzles need about a thousand.
const QUICK_GUESSES: u32 = 2000;

/// The distinct solutions found so far.
pub struct Found {
    /// At most `wanted` of them.
    pub grids: ArrayVec<Grid, 2>,
    wanted: usize,
}

/// Why a search ended before it had tried everything.
enum Halt {
    Enough,
    OutOfGuesses,
}

impl Found {
    /// Searches until it has `wanted` solutions, one or two, or there are no more.
    pub fn search(start: &Bands, wanted: usize) -> Self {
        let mut found = Self { grids: ArrayVec::new(), wanted };
        if let Err(Halt::OutOfGuesses) = quick(*start, &mut found, &mut { QUICK_GUESSES }) {
            found.search_carefully(start);
        }
        found
    }

    /// As [`Found::search`] with the careful search alone.
    #[cfg(test)]
    pub fn by_careful_search(start: &Bands) -> Self {
        let mut found = Self { grids: ArrayVec::new(), wanted: 2 };
        found.search_carefully(start);
        found
    }

    #[cold]
    fn search_carefully(&mut self, start: &Bands) {
        let mut careful = Careful { blame: [1; DEMANDS], guesses_left: 0 };
        for round in 0.. {
            careful.guesses_left = 64 << (round / 2);
            if !matches!(careful.search(*start, self), Err(Halt::OutOfGuesses)) {
                break;
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, grid: Grid) -> Result<(), Halt> {
        // A restart may meet a solution again.
        if !self.grids.contains(&grid) {
            self.grids.push(grid);
        }
        if self.grids.len() == self.wanted { Err(Halt::Enough) } else { Ok(()) }
    }
}

#[apply(hot)]
fn quick(mut bands: Bands, found: &mut Found, guesses_left: &mut u32) -> Result<(), Halt> {
    loop {
        let cell = match bands.propagate() {
            Progress::Broken => return Ok(()),
            Progress::Solved => return found.add(bands.solution()),
            Progress::Stuck { open, pairs } => busiest_cell(open, pairs),
        };
        *guesses_left = guesses_left.checked_sub(1).ok_or(Halt::OutOfGuesses)?;
        let digit = bands.marks(cell).first().expect("an open cell has candidates");
        let mut branch = bands;
        branch.place(Candidate::new(cell, digit));
        quick(branch, found, guesses_left)?;
        bands.remove(Candidate::new(cell, digit));
    }
}

/// The cell, with two candidates if any has, where a guess is likely to settle the most.
#[inline(always)]
pub fn busiest_cell(open: Cells, pairs: Cells) -> Cell {
    let mut best = 0;
    for cell in if pairs.is_empty() { open } else { pairs } {
        best = best.max((cell.peers() & open).len() << 7 | cell.index());
    }
    Cell::at(best & 127)
}

/// Each cell demands a digit, and each house demands a place for each digit.
const DEMANDS: usize = 81 + 27 * 9;

/// A sparse grid can hide a small contradiction among billions of harmless choices. This search
/// sees subsets at every node. It also counts how often each demand leads straight to a dead end,
/// branches on the worst offenders and restarts now and then, so the contradiction rises to the root.
struct Careful {
    blame: [u64; DEMANDS],
    guesses_left: u64,
}

impl Careful {
    /// Says whether the position needed a guess.
    fn search(&mut self, mut bands: Bands, found: &mut Found) -> Result<bool, Halt> {
        loop {
            match bands.propagate() {
                Progress::Broken => return Ok(false),
                Progress::Solved => return found.add(bands.solution()).map(|()| false),
                Progress::Stuck { .. } => {}
            }
            match remove_unmatched(&mut bands) {
                None => return Ok(false),
                Some(0) => break,
                Some(_) => {}
            }
        }
        self.guesses_left = self.guesses_left.checked_sub(1).ok_or(Halt::OutOfGuesses)?;
        let places: [Cells; 9] = std::array::from_fn(|digit| bands.places(Digit::at(digit)));
        let demand = self.worst_demand(&bands, &places);
        for option in options(demand, &bands, &places) {
            let mut branch = bands;
            branch.place(option);
            if !self.search(branch, found)? {
                self.blame[demand] += 1;
            }
        }
        Ok(true)
    }

    /// The open demand with the most blame for each of its options.
    fn worst_demand(&self, bands: &Bands, places: &[Cells; 9]) -> usize {
        let of_cells = Cell::all().map(|cell| bands.marks(cell).len());
        let of_houses =
            House::all().flat_map(|house| places.map(|places| (places & house.cells()).len()));
        let open = of_cells.chain(of_houses).enumerate().filter(|&(_, options)| options > 1);
        let worst =
            open.max_by_key(|&(demand, options)| self.blame[demand] * 2520 / options as u64);
        worst.expect("a stuck position has an open cell").0
    }
}

/// The candidates that could meet a demand.
fn options(demand: usize, bands: &Bands, places: &[Cells; 9]) -> ArrayVec<Candidate, 9> {
    let Some(index) = demand.checked_sub(81) else {
        let cell = Cell::at(demand);
        return bands.marks(cell).iter().map(|digit| Candidate::new(cell, digit)).collect();
    };
    let (house, digit) = (House::at(index / 9), Digit::at(index % 9));
    (places[digit.index()] & house.cells()).iter().map(|cell| Candidate::new(cell, digit)).collect()
}
