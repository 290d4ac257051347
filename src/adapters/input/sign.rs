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
    /// A number that only a larger grid has, unless it is two pencil marks.
    Number(u16),
}

impl Sign {
    pub const BLANK: Self = Self::Char('.');

    /// The one cell in a field or a word. A data frame with gaps holds its digits as decimals.
    pub fn of(field: &str) -> Option<Self> {
        let field = field.trim();
        if let Ok(only) = field.parse::<char>() {
            let wide = ('０'..='９').position(|digit| digit == only);
            return Some(Self::Char(wide.map_or(only, |digit| char::from(b'0' + digit as u8))));
        }
        let field = field.strip_suffix("e+00").or(field.strip_suffix("E+00")).unwrap_or(field);
        let is_zero = |rest: &str| rest.bytes().all(|byte| byte == b'0');
        let whole =
            field.split_once('.').filter(|&(it, rest)| is_zero(rest) && it.parse::<i8>().is_ok());
        match whole.map_or(field, |(whole, _)| whole).as_bytes() {
            b"" | b"-1" | b"None" | b"null" | b"nil" | b"NULL" | b"undefined" => Some(Self::BLANK),
            b"nan" | b"NaN" | b"np.nan" | b"NA" => Some(Self::BLANK),
            &[digit @ b'0'..=b'9'] => Some(Self::Char(digit.into())),
            &[b'+' | b'u', digit] => Digit::new(digit.wrapping_sub(b'0')).map(Self::Entered),
            &[tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => {
                Some(Self::Number(u16::from((tens - b'0') * 10 + (ones - b'0'))))
            }
            _ => None,
        }
    }

    /// As [`Sign::of`], or else pencil marks: a list, or a word that may have markers as in `*358` or `35-8`.
    pub fn or_marks(word: &str) -> Option<Self> {
        let list = word.trim().strip_prefix(['[', '{']).map(|list| list.replace([',', ' '], ""));
        Self::of(word).or_else(|| marks_in(list.as_deref().unwrap_or(word.trim())).map(Self::Marks))
    }

    /// Its candidates, if it can be a cell among pencil marks.
    pub fn marks(self) -> Option<Digits> {
        match self {
            Self::Char(c) => Digit::new(c.to_digit(10)? as u8).map(Digits::of),
            Self::Entered(digit) => Some(Digits::of(digit)),
            Self::Marks(marks) => Some(marks),
            Self::Number(number) => marks_in(&number.to_string()),
        }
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

    /// Whether it is written as a blank.
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Char(c) if is_blank(c) || matches!(c, 'x' | 'X'))
    }

    /// Whether it has several digits.
    pub fn is_long(self) -> bool {
        matches!(self, Self::Number(_))
            || matches!(self, Self::Marks(marks) if marks.only().is_none())
    }
}

fn marks_in(word: &str) -> Option<Digits> {
    (word.len() < 20 && !word.contains(['.', '_'])).then_some(())?;
    let core = word.trim_matches(|c: char| !c.is_ascii_digit());
    let digits = || core.bytes().filter(|byte| !b"-()".contains(byte));
    let marks: Digits =
        digits().map(|byte| Digit::new(byte.wrapping_sub(b'0'))).collect::<Option<_>>()?;
    let is_marks = !marks.is_empty() && marks.iter().count() == digits().count();
    (is_marks && word.chars().count() - digits().count() <= 3).then_some(marks)
}

/// Whether `c` is a blank in any puzzle. A space is one too, where it does not separate.
pub fn is_blank(c: char) -> bool {
    matches!(c, '.' | '0' | '-' | '_' | '*')
}

/// Whether `c` can be a cell in a puzzle written with digits.
pub fn is_cell(c: char) -> bool {
    is_blank(c) || matches!(c, '1'..='9' | 'x' | 'X')
}

/// A sign for each character, but one for a player's digit and its mark, and for pencil marks in braces.
pub fn signs(text: &str) -> Vec<Sign> {
    let (mut signs, mut chars) = (Vec::with_capacity(text.len()), text.chars());
    // A `+` that stands for the blanks marks no digit.
    let has_marks = !text.contains("++");
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let (sign, length) = match (c, rest.as_bytes()) {
            ('+' | 'u', [digit, ..]) if has_marks => {
                (Digit::new(digit.wrapping_sub(b'0')).map(Sign::Entered), 1)
            }
            ('{' | '[' | '(', bytes) => {
                let end = bytes.iter().take(10).position(|byte| b"}])".contains(byte)).unwrap_or(0);
                (marks_in(&rest[..end]).map(Sign::Marks), end + 1)
            }
            _ => (None, 0),
        };
        chars = rest[sign.map_or(0, |_| length)..].chars();
        signs.push(sign.unwrap_or(Sign::Char(c)));
    }
    signs
}

/// The one character that stands among digits where no usual blank does, such as `o` or `?`.
pub fn unusual_blank(mut text: impl Iterator<Item = char>) -> Option<char> {
    let is_digit = |c: &char| matches!(c, '1'..='9');
    let blank = text.find(|c| !is_digit(c)).filter(|&c| !is_cell(c) && !c.is_control())?;
    text.all(|c| c == blank || is_digit(&c)).then_some(blank)
}
