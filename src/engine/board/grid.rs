//! Digits in cells, with no candidates: a puzzle or a solution.

use std::fmt;
use std::str::FromStr;

use super::{Cell, Cells, Digit, Digits, House, ParseError, lanes};

/// 81 cells in reading order, each 0 for a blank or a digit. It prints with `.` for a blank.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Grid([u8; 81]);

impl Grid {
    /// The grid with no digit.
    pub const EMPTY: Self = Self([0; 81]);

    /// The grid with these values, each from 0 (a blank) to 9.
    #[inline]
    pub fn from_values(values: [u8; 81]) -> Self {
        debug_assert!(values.iter().all(|&value| value <= 9));
        Self(values)
    }

    /// The values in reading order, 0 for a blank.
    #[inline(always)]
    pub fn values(&self) -> &[u8; 81] {
        &self.0
    }

    /// The digit in a cell.
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Option<Digit> {
        Digit::new(self.0[cell.index()])
    }

    /// Fills or clears a cell.
    #[inline(always)]
    pub fn set(&mut self, cell: Cell, digit: Option<Digit>) {
        self.0[cell.index()] = digit.map_or(0, Digit::get);
    }

    /// How many cells are filled.
    #[inline]
    pub fn clues(&self) -> usize {
        self.0.iter().filter(|&&value| value != 0).count()
    }

    /// The cells that are not filled.
    #[inline(always)]
    pub fn blanks(&self) -> Cells {
        lanes::to_cells(lanes::of_grid(self)[0])
    }

    /// The printed form as ASCII.
    #[inline]
    pub fn to_ascii(self) -> [u8; 81] {
        self.0.map(|value| if value == 0 { b'.' } else { b'0' + value })
    }

    /// A digit that stands twice in a house. Rows are looked at first, then columns, then boxes.
    pub fn conflict(&self) -> Option<(Digit, House)> {
        let houses =
            [House::row, House::column, House::block].into_iter().flat_map(|kind| (0..9).map(kind));
        for house in houses {
            let mut seen = Digits::EMPTY;
            for digit in house.members().iter().filter_map(|&cell| self.get(cell)) {
                if seen.contains(digit) {
                    return Some((digit, house));
                }
                seen.insert(digit);
            }
        }
        None
    }
}

impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_cell = |byte: u8| byte.is_ascii_digit() | (byte == b'.') | (byte == b' ');
        if let Ok(bytes) = <[u8; 81]>::try_from(text.as_bytes())
            && bytes.iter().fold(true, |all, &byte| all & is_cell(byte))
        {
            // Both other blanks come before '0'.
            return Ok(Self(bytes.map(|byte| byte.saturating_sub(b'0'))));
        }
        let stray =
            text.chars().zip(1..).find(|&(found, _)| !u8::try_from(found).is_ok_and(is_cell));
        Err(match stray {
            Some((found, column)) => ParseError::Character { column, found },
            None => ParseError::Length { found: text.len() },
        })
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(std::str::from_utf8(&self.to_ascii()).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
