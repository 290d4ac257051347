//! Building a board's three views of the candidates, a whole vector at a time.

#![expect(clippy::needless_range_loop, reason = "one row indexes several tables at once")]

use wide::{i16x8, i32x4, u16x16, u32x4};

use super::Board;
use crate::engine::board::lanes::{ALL, Count, to_cells};
use crate::engine::board::{Candidates, Cells, Digit, Digits, Grid, House, lanes};
use crate::engine::hot::{apply, hot};

/// The board with these digits, and those of the `allowed` candidates that they leave open.
#[apply(hot)]
pub fn build(grid: &Grid, allowed: &[u32x4; 9]) -> Board {
    let [blanks, placed @ ..] = lanes::of_grid(grid);
    let (mut places, mut marked, mut sound) = (Candidates::EMPTY, u32x4::ZERO, ALL);
    let mut by_digit = [u32x4::ZERO; 9];
    for digit in Digit::all() {
        let given = Count::by_house(placed[digit.index()]);
        let open =
            allowed[digit.index()] & blanks & !(given[0].once | given[1].once | given[2].once);
        for (given, open) in given.into_iter().zip(Count::by_house(open)) {
            sound &= (given.once | open.once) & !given.twice;
        }
        (places[digit], by_digit[digit.index()]) = (to_cells(open), open);
        marked |= open;
    }
    let (empty, mut vacancies) = (to_cells(blanks), [0; 32]);
    for house in House::all() {
        vacancies[house.index()] = (empty & house.cells()).len() as u8;
    }
    Board {
        marks: by_cell(&places),
        spots: by_house(&by_digit),
        places,
        vacancies,
        grid: *grid,
        empty,
        givens: Cells::ALL - empty,
        broken: sound != ALL || marked != blanks,
    }
}

/// Each cell's digits, sixteen cells at a time.
#[inline(always)]
fn by_cell(places: &Candidates) -> [Digits; 81] {
    const BITS: u16x16 =
        u16x16::new([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]);
    let mut chunks = [u16x16::ZERO; 6];
    for digit in Digit::all() {
        for (index, chunk) in chunks.iter_mut().enumerate() {
            let cells = u16x16::splat((places[digit].bits() >> (16 * index)) as u16);
            *chunk |= (cells & BITS).simd_eq(BITS) & u16x16::splat(Digits::of(digit).bits());
        }
    }
    let mut marks = [Digits::EMPTY; 81];
    for (marks, &bits) in marks.iter_mut().zip(bytemuck::cast_slice::<_, u16>(&chunks)) {
        *marks = Digits::from_bits(bits);
    }
    marks
}

/// Each house's positions, with a lane for each digit.
#[inline(always)]
fn by_house(open: &[u32x4; 9]) -> [u16; 256] {
    // Eight digits fill a vector. The ninth has its own lanes, one for each row.
    let low: [u32x4; 4] = u32x4::transpose([open[0], open[1], open[2], open[3]]);
    let high: [u32x4; 4] = u32x4::transpose([open[4], open[5], open[6], open[7]]);
    let (last, nine) = (open[8].to_array(), u32x4::splat(0o777));
    let mut rows = [u16x16::ZERO; 9];
    for row in 0..9 {
        let (band, shift) = (row / 3, 9 * (row as u32 % 3));
        let cut = |lanes: u32x4| -> i32x4 { bytemuck::cast(lanes >> shift & nine) };
        let eight = i16x8::from_i32x8_saturate(bytemuck::cast([cut(low[band]), cut(high[band])]));
        let ninth = u32x4::new([last[band] >> shift & 0o777, 0, 0, 0]);
        rows[row] = bytemuck::cast([bytemuck::cast(eight), ninth]);
    }
    // Houses go in ascending order, so that each overwrites the spare lanes of the one before.
    let mut spots = [0; 256];
    let mut store = |house: House, lanes: u16x16| {
        spots[9 * house.index()..][..16].copy_from_slice(lanes.as_array());
    };
    let blocks = swap_thirds(rows, [1, 3], 3, 0o007);
    let columns = swap_thirds(swap_thirds(rows, [3, 1], 3, 0o007), [1, 3], 1, 0o111);
    (0..9).for_each(|block| store(House::block(block), blocks[block]));
    (0..9).for_each(|column| store(House::column(column), columns[column]));
    (0..9).for_each(|row| store(House::row(row), rows[row]));
    spots
}

/// Both the number of a word and that of a bit have two digits in base three. This swaps the word's digit
/// that is worth `along` with the bit's that is worth `width`. `mask` has the bits in which that is zero.
#[inline(always)]
fn swap_thirds(
    mut words: [u16x16; 9],
    [along, across]: [usize; 2],
    width: usize,
    mask: u16,
) -> [u16x16; 9] {
    for first in [0, across, 2 * across] {
        for (lower, upper) in [(0, 1), (0, 2), (1, 2)] {
            let (one, other) = (first + lower * along, first + upper * along);
            let shift = ((upper - lower) * width) as u32;
            let differing =
                (words[one] >> shift ^ words[other]) & u16x16::splat(mask << (lower * width));
            words[one] ^= differing << shift;
            words[other] ^= differing;
        }
    }
    words
}
