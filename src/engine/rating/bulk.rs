//! Placing singles in bulk, where their order cannot matter.

use multiversion::multiversion;
use wide::u32x4;

use crate::engine::board::lanes::{self, ALL, Count, to_lanes};
use crate::engine::board::{Board, Digit};
use crate::engine::ladder::Rating;
use crate::engine::ladder::rungs::{BOX_SINGLE, LINE_SINGLE, NAKED_SINGLE};

/// What placing singles came to.
pub struct Placed {
    /// The highest rating so far.
    pub er: Rating,
    /// Whether they solved the puzzle. The board is then left as it was, since nothing more is asked of it.
    pub is_solved: bool,
}

/// Places singles of the kinds that rate at most `er` until none is left. Hidden singles in lines are the
/// next technique after those in boxes, so it goes on to them if `ceiling` allows. If some of the singles
/// clash, the board ends up broken.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn place_singles(board: &mut Board, mut er: Rating, ceiling: Rating) -> Placed {
    let has_naked = er >= NAKED_SINGLE && !board.cells_with(1).is_empty();
    if er < BOX_SINGLE || (!has_naked && board.lone_spots() == [0; 4]) {
        return Placed { er, is_solved: false };
    }
    let [empty, placed @ ..] = lanes::of_grid(board.grid());
    let mut sheet = Sheet { empty, placed, open: [u32x4::ZERO; 9] };
    Digit::all().for_each(|digit| sheet.open[digit.index()] = to_lanes(board.places(digit)));
    let mut level = er;
    while sheet.empty != u32x4::ZERO {
        if sheet.place_round(level) {
            er = level;
        } else if level < LINE_SINGLE && ceiling >= LINE_SINGLE {
            level = LINE_SINGLE;
        } else {
            break;
        }
    }
    let is_solved = sheet.empty == u32x4::ZERO && !sheet.repeats_a_digit();
    if !is_solved {
        *board = Board::with_lanes(&lanes::to_grid(&sheet.placed), &sheet.open);
    }
    Placed { er, is_solved }
}

/// A position, with a vector for each digit.
struct Sheet {
    empty: u32x4,
    placed: [u32x4; 9],
    /// The candidates. Those of cells that have been filled may linger.
    open: [u32x4; 9],
}

impl Sheet {
    /// Places, digit by digit, the singles that rate at most `level`. Says whether there was one.
    #[inline(always)]
    fn place_round(&mut self, level: Rating) -> bool {
        let (before, mut in_cell) = (self.empty, Count::of(u32x4::ZERO));
        self.open.iter().for_each(|&places| in_cell = in_cell.plus(Count::of(places)));
        let not_naked = if level >= NAKED_SINGLE { in_cell.twice } else { ALL };
        // The last empty cell of a line rates below all else.
        let [_, row, column] = Count::by_house(before);
        let not_in_lines =
            if level >= LINE_SINGLE { u32x4::ZERO } else { row.twice & column.twice };
        // Digits go three at a time, so that the processor need not wait for one to start on the next.
        for (open, placed) in self.open.chunks_mut(3).zip(self.placed.chunks_mut(3)) {
            let empty = self.empty;
            for (open, placed) in open.iter_mut().zip(placed) {
                *open &= empty;
                let [block, row, column] = Count::by_house(*open);
                let not_hidden = block.twice & ((row.twice & column.twice) | not_in_lines);
                let singles = *open & !(not_hidden & not_naked) & self.empty;
                let [block, row, column] = Count::by_house(singles);
                *open &= !(block.once | row.once | column.once);
                *placed |= singles;
                self.empty &= !singles;
            }
        }
        self.empty != before
    }

    #[inline(always)]
    fn repeats_a_digit(&self) -> bool {
        let mut twice = u32x4::ZERO;
        for placed in self.placed {
            let [block, row, column] = Count::by_house(placed);
            twice |= block.twice | row.twice | column.twice;
        }
        twice != u32x4::ZERO
    }
}
