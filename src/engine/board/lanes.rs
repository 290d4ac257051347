//! A set of cells as one vector, with a lane for each band and a fourth that stays zero:
//!
//! ```text
//!            stack 0    stack 1    stack 2
//!   row 0    0  1  2    3  4  5    6  7  8      The three cells that a row and a box
//!   row 1    9 10 11   12 13 14   15 16 17      share are a triad. So are those that
//!   row 2   18 19 20   21 22 23   24 25 26      a column and a box share.
//! ```

use wide::u32x4;

use super::Cells;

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
