//! The last layer: the text of one puzzle to a grid.

use crate::engine::board::{Cell, Digit, Digits, Grid};

/// A proper puzzle has a given in one of its last two rows, so trimming leaves this many cells.
const SHORTEST_TRIMMED: usize = 64;

/// Alphabets whose symbols have fixed values, even where a puzzle lacks one of them.
const ALPHABETS: [&str; 4] = ["ABCDEFGHI", "abcdefghi", "１２３４５６７８９", "一二三四五六七八九"];

/// A grid, and how it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Cells {
    pub grid: Grid,
    /// The symbols that stand for 1, 2, 3 and so on, unless those are digits.
    pub symbols: Option<String>,
    pub marks: Option<Box<[Digits; 81]>>,
}

/// Why some text is not a grid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CellError {
    #[error("{0} cell{s}, 81 needed", s = if *.0 == 1 { "" } else { "s" })]
    Length(usize),
    #[error("{cells} cells, a {0}x{0} grid; only 9x9 is read", cells = .0 * .0)]
    Size(usize),
    #[error("{0} digits, 81 needed: leading zeros were probably lost in a spreadsheet")]
    LostZeros(usize),
    #[error("a spreadsheet turned the puzzle into a number; it cannot be recovered")]
    Number,
    #[error("unexpected {found:?} at character {at}")]
    Character { found: char, at: usize },
    #[error("{0} different symbols, at most 9 allowed")]
    Symbols(usize),
    #[error("the pencil marks leave {0} with no candidate")]
    NoCandidate(Cell),
    #[error("{0} row{s}, 9 needed", s = if *.0 == 1 { "" } else { "s" })]
    Rows(usize),
    #[error("column {0} holds more than one cell")]
    Column(usize),
    #[error("{cells} cells in row {row}, 9 needed")]
    Row { row: usize, cells: usize },
}

/// What a piece of text is: a grid, a failed attempt at one, or (`None`) something else.
pub type Reading = Option<Result<Cells, CellError>>;

impl From<Grid> for Cells {
    fn from(grid: Grid) -> Self {
        Self { grid, symbols: None, marks: None }
    }
}

impl Cells {
    pub fn is_full(&self) -> bool {
        self.grid.clues() == 81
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

/// The usual form: exactly 81 digits and dots. It is written so that it compiles to SIMD.
#[inline]
pub fn plain(bytes: &[u8]) -> Option<Grid> {
    let bytes: &[u8; 81] = bytes.try_into().ok()?;
    let (mut values, mut highest) = ([0; 81], 0);
    for (value, &byte) in values.iter_mut().zip(bytes) {
        *value = if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') };
        highest = highest.max(*value);
    }
    (highest <= 9).then(|| Grid::from_values(values))
}

/// Reads a whole field of a table, or a string of JSON or XML.
pub fn field(text: &str) -> Reading {
    if text.len() < 5 {
        return None;
    }
    // A spreadsheet keeps `'123` and `="123"` as text.
    let bare = text.trim().trim_start_matches('=').trim_matches(['\'', '"']);
    if let Some(grid) = plain(bare.as_bytes()) {
        return Some(Ok(grid.into()));
    }
    if is_scientific(bare) {
        return Some(Err(CellError::Number));
    }
    let is_divider = |c: char| c.is_whitespace() || matches!(c, '|' | ',' | '/' | '[' | ']');
    let packed = word(&bare.replace(is_divider, ""));
    if matches!(packed, Some(Ok(_))) {
        return packed;
    }
    let other = spaced(text.strip_prefix('\'').unwrap_or(text)).or_else(|| word(bare)?.ok());
    other.map(Ok).or(packed)
}

/// Reads characters that are all meant as cells: 81 of them, or 729 pencil marks.
pub fn word(text: &str) -> Reading {
    if let Some(grid) = plain(text.as_bytes()) {
        return Some(Ok(grid.into()));
    }
    if text.len() < 16 {
        return None;
    }
    match parse(text) {
        Ok(cells) => Some(Ok(cells)),
        Err(error) => is_attempt(text).then_some(Err(error)),
    }
}

/// Reads cells with a space for a blank. Spaces at the end may have been trimmed or added.
pub fn spaced(text: &str) -> Option<Cells> {
    let trimmed = text.trim_end();
    let length = trimmed.chars().count();
    let is_mixed = trimmed.contains(is_blank);
    // Beside other blanks, a space or two more likely hide a lost cell.
    let is_whole = || text.chars().count() == 81 && trimmed.trim_start().matches(' ').count() >= 4;
    if !(SHORTEST_TRIMMED..=81).contains(&length) || !text.contains(' ') || is_mixed && !is_whole()
    {
        return None;
    }
    parse(&format!("{trimmed:81}")).ok().filter(is_convincing)
}

/// False for text that has few enough symbols only because it is a ruler or a pattern.
pub fn is_convincing(cells: &Cells) -> bool {
    let mut values = cells.grid.values().iter();
    cells.symbols.is_none() || values.any(|&value| value >= 8) && cells.grid.clues() >= 16
}

/// Reads exactly 81 cells or 729 pencil marks. A space is a blank.
pub fn parse(text: &str) -> Result<Cells, CellError> {
    let length = text.chars().count();
    let side = length.isqrt();
    let is_square = side * side == length;
    if is_square && matches!(side, 12 | 16 | 25) {
        return Err(CellError::Size(side));
    }
    let has_digits = text.contains(|c| matches!(c, '1'..='9'));
    let odd = text.chars().zip(1..).find(|&(c, _)| !is_cell(c) && c != ' ');
    match (odd, length) {
        (Some((found, at)), _) if has_digits => Err(CellError::Character { found, at }),
        (Some(_), 81) => symbols(text),
        (None, 81) => Ok(grid_of(text, |c| c.to_digit(10).unwrap_or(0) as u8).into()),
        (None, 729) => pencil_marks(text.as_bytes()),
        _ if is_square && matches!(side, 4 | 6) => Err(CellError::Size(side)),
        (None, SHORTEST_TRIMMED..81) if is_whole_number(text) => Err(CellError::LostZeros(length)),
        _ => Err(CellError::Length(length)),
    }
}

fn grid_of(text: &str, value: impl Fn(char) -> u8) -> Grid {
    let mut values = [0; 81];
    values.iter_mut().zip(text.chars()).for_each(|(slot, c)| *slot = value(c));
    Grid::from_values(values)
}

fn symbols(text: &str) -> Result<Cells, CellError> {
    let mut used: Vec<_> = text.chars().filter(|&c| !is_blank(c) && c != ' ').collect();
    used.sort_unstable();
    used.dedup();
    if let Some((found, at)) = text.chars().zip(1..).find(|(c, _)| c.is_control()) {
        return Err(CellError::Character { found, at });
    }
    if used.len() > 9 {
        return Err(CellError::Symbols(used.len()));
    }
    let known = ALPHABETS.iter().find(|alphabet| used.iter().all(|&c| alphabet.contains(c)));
    let alphabet = known.map_or_else(|| used.iter().collect(), |&alphabet| alphabet.to_owned());
    let value = |c| alphabet.chars().position(|symbol| symbol == c).map_or(0, |at| at as u8 + 1);
    Ok(Cells { grid: grid_of(text, value), symbols: Some(alphabet), marks: None })
}

/// A cell with one candidate is a given.
fn pencil_marks(marks: &[u8]) -> Result<Cells, CellError> {
    let mut values = [0; 81];
    for (cell, marks) in Cell::all().zip(marks.chunks(9)) {
        let mut digits = marks.iter().filter(|mark| matches!(mark, b'1'..=b'9'));
        let first = digits.next().ok_or(CellError::NoCandidate(cell))?;
        values[cell.index()] = if digits.next().is_none() { first - b'0' } else { 0 };
    }
    let marks = every_mark(&String::from_utf8_lossy(marks));
    Ok(Cells { marks, ..Grid::from_values(values).into() })
}

/// The candidates of each cell, if `text` is 729 digits and blanks.
pub fn every_mark(text: &str) -> Option<Box<[Digits; 81]>> {
    (text.len() == 729 && text.chars().all(|c| is_cell(c) || c == ' ')).then_some(())?;
    let digit = |byte: &u8| Digit::new(byte.wrapping_sub(b'0'));
    let marks = text.as_bytes().chunks(9).map(|cell| cell.iter().filter_map(digit).collect());
    marks.collect::<Vec<Digits>>().try_into().ok()
}

/// Whether a word that is no grid was meant as one, and is not a name, a date or a hash.
fn is_attempt(text: &str) -> bool {
    let count = |is: fn(char) -> bool| text.chars().filter(|&c| is(c)).count();
    let (length, cells) = (count(|_| true), count(|c| is_cell(c) || c == '…'));
    match length {
        ..16 => false,
        16..30 => count(|c| c.is_ascii_digit() || c == '.') == length,
        30..70 => cells * 10 >= length * 9,
        70.. => cells * 4 >= length * 3 || count(is_blank) * 4 >= length,
    }
}

fn is_whole_number(text: &str) -> bool {
    !text.starts_with('0') && text.contains('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` is a huge number such as `4.0001E+80`.
pub fn is_scientific(text: &str) -> bool {
    text.contains(['E', 'e'])
        && text.replace(',', ".").parse().is_ok_and(|number: f64| (1e50..1e82).contains(&number))
}
