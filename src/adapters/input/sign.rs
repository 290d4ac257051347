//! The ways in which one cell is written.

use crate::engine::board::{Digit, Digits};

/// What stands in one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    /// A digit, a blank or a symbol.
    Char(char),
    /// A player's digit, as in `+4` or `u4`.
    Entered(Digit),
    /// Pencil marks, of which a single one is a given.
    Marks(Digits),
    /// A number that only a larger grid has.
    Number(u16),
}

impl Sign {
    pub const BLANK: Self = Self::Char('.');

    /// The one cell in a field or a word. A data frame with gaps holds its digits as decimals.
    pub fn of(field: &str) -> Option<Self> {
        let field = field.trim();
        if let Ok(only) = field.parse() {
            return Some(Self::Char(only));
        }
        let whole = field
            .strip_suffix(".0")
            .or_else(|| field.strip_suffix('.'))
            .filter(|whole| whole.parse::<i16>().is_ok());
        match whole.unwrap_or(field).as_bytes() {
            b"" | b"-1" | b"None" | b"null" | b"nil" | b"nan" | b"NaN" => Some(Self::BLANK),
            &[digit @ b'0'..=b'9'] => Some(Self::Char(digit.into())),
            &[b'+' | b'u', digit] => Digit::new(digit.wrapping_sub(b'0')).map(Self::Entered),
            &[tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => {
                Some(Self::Number(u16::from((tens - b'0') * 10 + (ones - b'0'))))
            }
            _ => None,
        }
    }

    /// The candidates in a word of a pencil-mark grid, which may have a marker such as `*358` or `35-8`.
    pub fn of_marks(word: &str) -> Option<Self> {
        if let entered @ Some(Self::Entered(_)) = Self::of(word) {
            return entered;
        }
        let core = word.trim_matches(|c: char| !c.is_ascii_digit());
        let digits = || core.bytes().filter(|byte| !b"-()".contains(byte));
        let marks: Digits =
            digits().map(|byte| Digit::new(byte.wrapping_sub(b'0'))).collect::<Option<_>>()?;
        let markers = word.chars().count() - digits().count();
        let is_marks = !marks.is_empty() && marks.iter().count() == digits().count();
        (is_marks && markers <= 3 && !word.contains(['.', '_'])).then_some(Self::Marks(marks))
    }

    /// The sign as one character: a given, a symbol or a blank.
    pub fn char(self) -> char {
        match self {
            Self::Char(c) => c,
            Self::Marks(marks) => marks.only().map_or('.', |digit| char::from(b'0' + digit.get())),
            Self::Entered(_) => '.',
            Self::Number(_) => '9',
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(_))
    }
}

/// Whether `c` is a blank in any puzzle. A space is one too, where it does not separate.
pub fn is_blank(c: char) -> bool {
    matches!(c, '.' | '0' | '-' | '_' | '*')
}

/// Whether `c` can be a cell in a puzzle written with digits.
pub fn is_cell(c: char) -> bool {
    is_blank(c) || matches!(c, '1'..='9' | 'x' | 'X')
}

/// A sign for each character, but one for a player's digit and its mark.
pub fn signs(text: &str) -> Vec<Sign> {
    let (mut signs, mut chars) = (Vec::with_capacity(text.len()), text.chars().peekable());
    while let Some(c) = chars.next() {
        let digit = chars.next_if(|next| matches!((c, next), ('+' | 'u', '1'..='9')));
        let digit = digit.and_then(|digit| Digit::new(digit as u8 - b'0'));
        signs.push(digit.map_or(Sign::Char(c), Sign::Entered));
    }
    signs
}

/// The one character that stands among digits where no usual blank does, such as `o` or `?`.
pub fn unusual_blank(mut text: impl Iterator<Item = char>) -> Option<char> {
    let is_digit = |c: &char| matches!(c, '1'..='9');
    let blank = text.find(|c| !is_digit(c)).filter(|&c| !is_cell(c) && !c.is_control())?;
    text.all(|c| c == blank || is_digit(&c)).then_some(blank)
}
