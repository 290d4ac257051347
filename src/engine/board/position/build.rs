//! Building a board's three views of the candidates, a whole vector at a time.

use wide::{u16x16, u32x4};

use super::Board;
use crate::engine::board::lanes::{ALL, Count, to_cells};
use crate::engine::board::words::Words;
use crate::engine::board::{Candidates, Cells, Digit, Digits, Grid, House, lanes};
use crate::engine::hot::{apply, hot};

/// The board with these digits, and those of the `allowed` candidates that they leave open.
#[apply(hot)]
pub fn build(grid: &Grid, allowed: &[u32x4; 9]) -> Board {
    let [blanks, placed @ ..] = lanes::of_grid(grid);
    let (mut places, mut marked, mut sound) = (Candidates::EMPTY, u32x4::ZERO, ALL);
    for digit in Digit::all() {
        let given = Count::by_house(placed[digit.index()]);
        let open =
            allowed[digit.index()] & blanks & !(given[0].once | given[1].once | given[2].once);
        for (given, open) in given.into_iter().zip(Count::by_house(open)) {
            sound &= (given.once | open.once) & !given.twice;
        }
        places[digit] = to_cells(open);
        marked |= open;
    }
    let (empty, mut vacancies) = (to_cells(blanks), [0; 32]);
    for house in House::all() {
        vacancies[house.index()] = (empty & house.cells()).len() as u8;
    }
    Board {
        marks: by_cell(&places),
        spots: by_house(&places),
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
fn by_house(places: &Candidates) -> [u16; 256] {
    let mut rows = [Words::ZERO; 9];
    for digit in Digit::all() {
        for (row, lanes) in rows.iter_mut().enumerate() {
            lanes.0[digit.index()] = (places[digit].bits() >> (9 * row)) as u16 & 0o777;
        }
    }
    // Houses go in ascending order, so that each overwrites the spare lanes of the one before.
    let mut spots = [0; 256];
    for block in 0..9 {
        let mut lanes = Words::ZERO;
        for row in 0..3 {
            let triad = rows[block / 3 * 3 + row] >> (block % 3 * 3) & Words::each(7);
            lanes |= triad << (3 * row);
        }
        store(&mut spots, House::block(block), lanes);
    }
    for column in 0..9 {
        let mut lanes = Words::ZERO;
        for &row in rows.iter().rev() {
            lanes = lanes << 1 | (row >> column & Words::each(1));
        }
        store(&mut spots, House::column(column), lanes);
    }
    for (row, lanes) in rows.into_iter().enumerate() {
        store(&mut spots, House::row(row), lanes);
    }
    spots
}

#[inline(always)]
fn store(spots: &mut [u16; 256], house: House, lanes: Words) {
    spots[9 * house.index()..][..16].copy_from_slice(&lanes.0);
}
