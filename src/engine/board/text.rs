//! A board as text: 81 cells or 729 pencil marks.

use std::fmt;
use std::str::FromStr;

use super::{Board, Cell, Digit, Digits, Grid};

/// Why a text is not a board.
///
/// ```
/// let error = "123".parse::<ninefold::Board>().unwrap_err();
/// assert!(error.to_string().ends_with("found 3"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// A character is neither a digit nor a blank.
    #[error("column {column}: expected 1-9, or '.' or '0' for a blank, found {found:?}")]
    Character {
        /// Where, counted from 1.
        column: usize,
        /// The character.
        found: char,
    },
    /// There are too many or too few characters.
    #[error("expected 81 cells or 729 pencil marks, found {found}")]
    Length {
        /// How many there are.
        found: usize,
    },
}

impl Board {
    /// Reads pencil marks. A cell with one mark counts as filled unless a peer still holds that digit.
    pub(crate) fn from_pencil_marks(marks: &[Digits; 81]) -> Self {
        let mut grid = Grid::EMPTY;
        for cell in Cell::all() {
            let is_settled = |&digit: &Digit| {
                cell.peers().iter().all(|peer| !marks[peer.index()].contains(digit))
            };
            grid.set(cell, marks[cell.index()].only().filter(is_settled));
        }
        Self::with_marks(&grid, marks)
    }

    /// The 729 pencil marks. A filled cell shows its digit.
    pub(crate) fn marks_to_ascii(&self) -> [u8; 729] {
        /// The nine characters of each set of digits, padded so that one instruction copies them.
        static SPELT: [[u8; 16]; 512] = {
            let (mut all, mut at) = ([[b'.'; 16]; 512], 0);
            while at < 9 * 512 {
                let (set, index) = (at / 9, at % 9);
                if set >> index & 1 == 1 {
                    all[set][index] = b'1' + index as u8;
                }
                at += 1;
            }
            all
        };
        // A filled cell has no marks, and a branch on that would be mispredicted.
        static PLACED: [u16; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
        let mut text = [0; 729 + 7];
        for cell in Cell::all() {
            let placed = PLACED[usize::from(self.grid().values()[cell.index()] % 16)];
            let set = self.marks(cell).bits() as usize | usize::from(placed);
            text[9 * cell.index()..][..16].copy_from_slice(&SPELT[set % 512]);
        }
        *text.first_chunk().expect("it is longer")
    }
}

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let text = text.trim_end_matches(['\r', '\n']);
        if text.chars().count() != 729 {
            return text.parse().map(|grid| Self::new(&grid));
        }
        let mut marks = [Digits::EMPTY; 81];
        for (index, found) in text.chars().enumerate() {
            match found {
                '1'..='9' => marks[index / 9].insert(Digit::at(found as usize - '1' as usize)),
                '.' | '0' | ' ' => {}
                _ => return Err(ParseError::Character { column: index + 1, found }),
            }
        }
        Ok(Self::from_pencil_marks(&marks))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !f.alternate() {
            return self.grid().fmt(f);
        }
        f.write_str(str::from_utf8(&self.marks_to_ascii()).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:#}")
    }
}
