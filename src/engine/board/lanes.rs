//! A set of cells as one vector, with a lane for each band and a fourth that stays zero:
//!
//! ```text
//!            stack 0    stack 1    stack 2
//!   row 0    0  1  2    3  4  5    6  7  8      The three cells that a row and a box
//!   row 1    9 10 11   12 13 14   15 16 17      share are a triad. So are those that
//!   row 2   18 19 20   21 22 23   24 25 26      a column and a box share.
//! ```

use wide::{u8x32, u32x4};

use super::{Cells, Grid};

/// The cells of one band.
pub const BAND: u32 = 0o777_777_777;
/// Every cell.
pub const ALL: u32x4 = u32x4::new([BAND, BAND, BAND, 0]);
/// The first cell of each row of a band.
pub const ROW_STARTS: u32 = 0o001_001_001;

/// Moves each band up one, and the top band to the bottom.
#[inline(always)]
pub fn next_band(bits: u32x4) -> u32x4 {
    let [top, middle, bottom, spare] = bits.to_array();
    u32x4::new([middle, bottom, top, spare])
}

/// Every cell of the rows that hold one of `cells`.
#[inline(always)]
pub fn whole_rows(cells: u32x4) -> u32x4 {
    let low = u32x4::splat(0o377_377_377);
    let ends = (((cells & low) + low) | cells) & !low;
    (ends << 1) - (ends >> 8)
}

/// The vector of a set.
#[inline(always)]
pub fn to_lanes(cells: Cells) -> u32x4 {
    let bits = cells.bits();
    u32x4::new([bits as u32, (bits >> 27) as u32, (bits >> 54) as u32, 0]) & ALL
}

/// The set of a vector.
#[inline(always)]
pub fn to_cells(lanes: u32x4) -> Cells {
    let [top, middle, bottom, _] = lanes.to_array();
    Cells::from_bits(u128::from(top) | u128::from(middle) << 27 | u128::from(bottom) << 54)
}

/// The blanks of a grid, and then the cells of each digit.
#[inline(always)]
pub fn of_grid(grid: &Grid) -> [u32x4; 10] {
    let band = |start: usize| {
        let mut values = [u8::MAX; 32];
        values[..27].copy_from_slice(&grid.values()[start..start + 27]);
        u8x32::new(values)
    };
    let (top, middle, bottom) = (band(0), band(27), band(54));
    let mut cells = [u32x4::ZERO; 10];
    for (value, cells) in (0..).zip(&mut cells) {
        let lane = |band: u8x32| band.simd_eq(u8x32::splat(value)).to_bitmask();
        *cells = u32x4::new([lane(top), lane(middle), lane(bottom), 0]);
    }
    cells
}

/// The grid with each digit in its cells. No cell may have two.
#[inline(always)]
pub fn to_grid(digits: &[u32x4; 9]) -> Grid {
    // Four planes hold each cell's value in binary. A multiplication spreads eight bits to bytes.
    let mut planes = [u32x4::ZERO; 4];
    for (value, &places) in (1..).zip(digits) {
        for bit in (0..4).filter(|bit| value >> bit & 1 == 1) {
            planes[bit] |= places;
        }
    }
    let spread = |byte: u8| {
        let copies = u64::from(byte) * 0x0101_0101_0101_0101;
        ((copies & 0x8040_2010_0804_0201) + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101
    };
    let mut words = [0_u64; 11];
    for (bit, plane) in planes.into_iter().enumerate() {
        for (word, byte) in words.iter_mut().zip(to_cells(plane).bits().to_le_bytes()) {
            *word |= (spread(byte) << bit).to_le();
        }
    }
    let mut values = [0; 81];
    values.copy_from_slice(&bytemuck::bytes_of(&words)[..81]);
    Grid::from_values(values)
}

/// Where something occurs at least once, and where at least twice.
#[derive(Clone, Copy)]
pub struct Count {
    /// At least once.
    pub once: u32x4,
    /// At least twice.
    pub twice: u32x4,
}

impl Count {
    /// Each of these once.
    #[inline(always)]
    pub fn of(bits: u32x4) -> Self {
        Self { once: bits, twice: u32x4::ZERO }
    }

    /// The sum.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        let twice = self.twice | other.twice | (self.once & other.once);
        Self { once: self.once | other.once, twice }
    }

    #[inline(always)]
    fn map(self, change: impl Fn(u32x4) -> u32x4) -> Self {
        Self { once: change(self.once), twice: change(self.twice) }
    }

    /// For each cell, how many of `cells` are in its box, in its row and in its column.
    #[inline(always)]
    pub fn by_house(cells: u32x4) -> [Self; 3] {
        let (in_band, once) = (Self::by_column_of_band(cells), whole_rows(cells));
        let twice = whole_rows(cells & (cells - (once & u32x4::splat(ROW_STARTS))));
        [
            in_band.across_box().map(to_every_row),
            Self { once, twice },
            in_band.across_bands().map(to_every_row),
        ]
    }

    /// The three rows of each band, added up in its first.
    #[inline(always)]
    pub fn by_column_of_band(cells: u32x4) -> Self {
        let rows = Self::of(cells).plus(Self::of(cells >> 9)).plus(Self::of(cells >> 18));
        rows.map(|bits| bits & u32x4::splat(0o777))
    }

    /// From counts by column of a band, the count of each whole column.
    #[inline(always)]
    pub fn across_bands(self) -> Self {
        let next = self.map(next_band);
        self.plus(next).plus(next.map(next_band))
    }

    /// From counts by column of a band, the count of the box that each is in.
    #[inline(always)]
    pub fn across_box(self) -> Self {
        let sums = self.plus(self.map(|bits| bits >> 1)).plus(self.map(|bits| bits >> 2));
        sums.map(|bits| bits & u32x4::splat(0o111)).map(|first| (first << 3) - first)
    }
}

/// Copies each band's first row to its other two.
#[inline(always)]
pub fn to_every_row(columns: u32x4) -> u32x4 {
    columns | columns << 9 | columns << 18
}
