//! Placing singles in bulk, where their order cannot matter.

use multiversion::multiversion;
use wide::u32x4;

use crate::engine::board::lanes::{self, ALL, Count, to_lanes};
use crate::engine::board::{Board, Digit};
use crate::engine::ladder::Rating;
use crate::engine::ladder::rungs::{BOX_SINGLE, LINE_SINGLE, NAKED_SINGLE};

/// Places singles of the kinds that rate at most `er` until none is left. If some of them clash, the
/// board ends up broken.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn place_singles(board: &mut Board, er: Rating) {
    let has_naked = er >= NAKED_SINGLE && !board.cells_with(1).is_empty();
    if er < BOX_SINGLE || (!has_naked && board.lone_spots() == [0; 4]) {
        return;
    }
    let unless = |rating| if er >= rating { u32x4::ZERO } else { ALL };
    let (not_in_lines, not_naked) = (unless(LINE_SINGLE), unless(NAKED_SINGLE));
    let [mut empty, mut placed @ ..] = lanes::of_grid(board.grid());
    let mut open = [u32x4::ZERO; 9];
    Digit::all().for_each(|digit| open[digit.index()] = to_lanes(board.places(digit)));
    loop {
        let (before, mut shared) = (empty, Count::of(u32x4::ZERO));
        open.iter().for_each(|&places| shared = shared.plus(Count::of(places)));
        for (open, placed) in open.iter_mut().zip(&mut placed) {
            let [block, row, column] = Count::by_house(*open & empty);
            let in_lines = (row.twice & column.twice) | not_in_lines;
            let singles = *open & empty & !(block.twice & in_lines & (shared.twice | not_naked));
            let [block, row, column] = Count::by_house(singles);
            *open &= empty & !(block.once | row.once | column.once);
            *placed |= singles;
            empty &= !singles;
        }
        if empty == before || empty == u32x4::ZERO {
            break;
        }
    }
    *board = Board::with_lanes(&lanes::to_grid(&placed), &open);
}
