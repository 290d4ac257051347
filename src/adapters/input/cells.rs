//! The text of one puzzle to a grid.

pub use super::sign::{Sign, is_blank, is_cell, signs, unusual_blank};
use crate::engine::board::{Cell, Digit, Digits, Grid, Houses, Puzzle};

/// Where to look when a layout is not read.
pub const LAYOUTS: &str = "docs/input.md lists the layouts that are";

/// A proper puzzle has a given in one of its last two rows, so trimming leaves this many cells.
pub const SHORTEST_TRIMMED: usize = 64;

/// With this many digits a grid beside a puzzle is meant as a solution, even if it lacks a few.
const NEARLY_FULL: usize = 78;

/// Alphabets whose symbols have fixed values, even where a puzzle lacks one of them.
const ALPHABETS: [&str; 4] = ["ABCDEFGHI", "abcdefghi", "１２３４５６７８９", "一二三四五六七八九"];

/// A grid, and how it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Cells {
    /// The givens.
    pub grid: Grid,
    /// The symbols that stand for 1, 2, 3 and so on, unless those are digits.
    pub symbols: Option<String>,
    /// The candidates of each cell, if it was written as pencil marks.
    pub marks: Option<Box<[Digits; 81]>>,
    /// The digits that are marked as a player's.
    pub entered: Option<Box<Grid>>,
    /// Whether it was written from 1 to 10, with 1 for a blank.
    is_shifted: bool,
}

/// Why some text is not a grid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CellError {
    #[error("{0} cell{s}, 81 needed", s = if *.0 == 1 { "" } else { "s" })]
    Length(usize),
    #[error("{cells} cells, a {0}x{0} grid; only 9x9 is read", cells = .0 * .0)]
    Size(usize),
    #[error("a {rows}x{columns} grid; only 9x9 is read")]
    Shape { rows: usize, columns: usize },
    #[error("{0} digits, 81 needed: leading zeros were probably lost in a spreadsheet")]
    LostZeros(usize),
    #[error("a spreadsheet turned the puzzle into a number; it cannot be recovered")]
    Number,
    #[error("unexpected {found:?} at character {at}")]
    Character { found: char, at: usize },
    #[error("{number} in the cell {cell}, where a digit is needed")]
    Value { number: String, cell: Cell },
    #[error(
        "the digits seem to run from 0 to 8; add 1 to each, or if 0 is a blank, write all blanks alike"
    )]
    FromZero,
    #[error("{0} different symbols, at most 9 allowed")]
    Symbols(usize),
    #[error("the pencil marks leave {0} with no candidate")]
    NoCandidate(Cell),
    #[error("{0} row{s}, 9 needed", s = if *.0 == 1 { "" } else { "s" })]
    Rows(usize),
    #[error("column {0} does not hold one cell")]
    Column(usize),
    #[error(
        "the layout does not show where the grid starts; write out its blanks and name its columns"
    )]
    Edges,
    #[error("a solution with a list of the cells to show, a layout that is not read; {LAYOUTS}")]
    Mask,
    #[error("{0}, a layout that is not read; {LAYOUTS}")]
    Layout(&'static str),
    #[error("line {0} has no row, column and value")]
    Place(u64),
    #[error(
        "one list has two values for row {row}, column {column}, as if it held several puzzles"
    )]
    Twice { row: i64, column: i64 },
    #[error("a cell in row or column {0}, outside a 9x9 grid")]
    Outside(i64),
    #[error("{cells} cells in row {row}, 9 needed")]
    Row { row: usize, cells: usize },
    #[error("{0} cells in the row, 9 needed")]
    ThisRow(usize),
    #[error("{cause} (grid starting on line {first})")]
    Within { cause: Box<CellError>, first: u64 },
}

/// A grid, or a failed attempt at one.
pub type Reading = Result<Cells, CellError>;

impl From<Grid> for Cells {
    fn from(grid: Grid) -> Self {
        Self { grid, symbols: None, marks: None, entered: None, is_shifted: false }
    }
}

impl Cells {
    pub fn is_full(&self) -> bool {
        self.grid.clues() == 81
    }

    pub fn is_nearly_full(&self) -> bool {
        self.grid.clues() >= NEARLY_FULL
    }

    /// The grid as an attempt at a solution, which may be full of ones. Only tens show that those are blanks.
    pub fn as_answer(&self) -> Grid {
        let values = self.grid.values();
        let is_plain = self.is_shifted && !values.contains(&9);
        Grid::from_values(values.map(|value| value + u8::from(is_plain)))
    }

    /// How many different digits it has.
    pub fn variety(&self) -> usize {
        let used = self.grid.values().iter().fold(0u16, |used, value| used | 1 << value);
        (used >> 1).count_ones() as usize
    }

    /// Its symbols, if it leaves no doubt about their values.
    pub fn alphabet(&self) -> Option<&str> {
        let symbols = self.symbols.as_deref()?;
        let has = |value| self.grid.values().contains(&value);
        (has(1) && has(9)).then_some(symbols)
    }

    /// Takes the values of its symbols from `alphabet`, if it leaves them in doubt and all are there.
    pub fn relabel(&mut self, alphabet: &str) {
        let Some(own) = self.symbols.as_deref().filter(|_| self.alphabet().is_none()) else {
            return;
        };
        let value = |&old: &u8| match old.checked_sub(1) {
            Some(index) => value_in(alphabet, own.chars().nth(index.into())?),
            None => Some(0),
        };
        let values: Option<Vec<_>> = self.grid.values().iter().map(value).collect();
        if let Some(values) = values.and_then(|values| values.try_into().ok()) {
            (self.grid, self.symbols) = (Grid::from_values(values), Some(alphabet.to_owned()));
        }
    }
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
    (highest == 9 || highest < 9 && !runs_from_zero(bytes)).then(|| Grid::from_values(values))
}

/// Whether the zeros among 81 cells may be a ninth digit: there is no 9, there are other blanks, and no
/// house has two.
fn runs_from_zero(text: &[u8]) -> bool {
    let (zeros, mut houses) = (Cell::all().zip(text).filter(|it| *it.1 == b'0'), Houses::EMPTY);
    let is_apart = |(cell, _): (Cell, _)| {
        let before = houses;
        houses |= cell.houses();
        (before & cell.houses()).is_empty()
    };
    let others = text.iter().filter(|byte| !byte.is_ascii_digit()).count();
    text.contains(&b'0') && !text.contains(&b'9') && others > 9 && { zeros }.all(is_apart)
}

/// Reads exactly 81 cells or 729 pencil marks. A space is a blank.
pub fn read(signs: &[Sign]) -> Reading {
    let (length, side) = (signs.len(), signs.len().isqrt());
    let is_square = side * side == length;
    if is_square && matches!(side, 12 | 16 | 21 | 25) {
        return Err(CellError::Size(side));
    }
    if let Some(grid) = shifted(signs) {
        return Ok(Cells { is_shifted: true, ..grid.into() });
    }
    // Where no cell is blank, a number is pencil marks.
    let is_marks = signs.iter().any(|it| matches!(it, Sign::Number(_)))
        && signs.iter().all(|it| it.marks().is_some());
    if is_marks {
        let marked =
            |&sign: &Sign| sign.marks().filter(|_| sign.is_long()).map_or(sign, Sign::Marks);
        return read(&signs.iter().map(marked).collect::<Vec<_>>());
    }
    let mut text: String = signs.iter().map(|sign| sign.char()).collect();
    let has_digits = text.contains(|c| matches!(c, '1'..='9'));
    // One or two are more likely slips in a solution.
    let is_many = |blank: &char| has_digits && text.matches(*blank).count() > 81 - NEARLY_FULL;
    if let Some(blank) = unusual_blank(text.chars()).filter(is_many) {
        text = text.replace(blank, ".");
    }
    let odd = text.chars().zip(1..).find(|&(c, _)| !is_cell(c) && c != ' ');
    match (odd, length) {
        (Some((found, at)), _) if has_digits => Err(CellError::Character { found, at }),
        (Some(_), 81) => symbols(&text),
        (None, 81) => digits(signs, &text),
        (None, 729) => pencil_marks(&text),
        _ if is_square && matches!(side, 4 | 6) => Err(CellError::Size(side)),
        (None, SHORTEST_TRIMMED..81) if is_whole_number(&text) => Err(CellError::LostZeros(length)),
        _ => Err(CellError::Length(length)),
    }
}

/// Data sets for training keep 0 for padding, so 1 is a blank and 10 is the digit 9. No grid of plain
/// digits has no blank and either two tens or a dozen ones.
fn shifted(signs: &[Sign]) -> Option<Grid> {
    let value = |sign: &Sign| match *sign {
        Sign::Char(digit @ '1'..='9') => Some(digit as u8 - b'1'),
        sign => (sign == Sign::Number(10)).then_some(9),
    };
    let grid =
        Grid::from_values(signs.iter().map(value).collect::<Option<Vec<_>>>()?.try_into().ok()?);
    let tens = grid.values().iter().filter(|&&value| value == 9).count();
    (tens > 1 || (17..69).contains(&grid.clues())).then_some(grid)
}

/// Whether no digit repeats in a house. This has a say only where the layout leaves a grid's edges in doubt.
pub fn fits(reading: &Reading) -> bool {
    reading.as_ref().is_ok_and(|cells| cells.grid.conflict().is_none())
}

/// The first of the ways with the highest rank, and whether another has that rank too.
pub fn best<R: Ord, T>(ways: impl Iterator<Item = (R, T)>) -> Option<(T, bool)> {
    let mut ways: Vec<_> = ways.collect();
    ways.sort_by(|a, b| b.0.cmp(&a.0));
    let is_tied = ways.len() > 1 && ways[0].0 == ways[1].0;
    ways.into_iter().next().map(|(_, way)| (way, is_tied))
}

/// The likeliest of several ways to read the same cells. Each has a rank that the layout gives it, and a
/// hint that is weaker evidence than what it would be: a grid that [`fits`], and then a proper puzzle.
pub fn likeliest<R: Ord, H: Ord, T>(mut ways: Vec<(R, Reading, H, T)>) -> Option<(Reading, T)> {
    ways.sort_by(|a, b| (&b.0, fits(&b.1)).cmp(&(&a.0, fits(&a.1))));
    let rivals = ways.chunk_by(|a, b| a.0 == b.0 && fits(&a.1) == fits(&b.1)).next()?.len();
    // An empty outer row fits on either side, and only the number of solutions tells which it is.
    let is_proper = |it: &Reading| rivals > 1 && it.iter().any(|it| Puzzle::new(it.grid).is_ok());
    let ranked = ways.drain(..rivals).map(|(_, it, hint, way)| ((is_proper(&it), hint), (it, way)));
    let ((reading, way), is_tied) = best(ranked)?;
    Some((if is_tied && fits(&reading) { Err(CellError::Edges) } else { reading }, way))
}

/// As [`likeliest`], where the layout says nothing.
pub fn either(readings: impl Iterator<Item = Reading>) -> Option<Reading> {
    Some(likeliest(readings.map(|reading| ((), reading, (), ())).collect())?.0)
}

fn grid_of(text: &str, value: impl Fn(char) -> Option<u8>) -> Grid {
    let mut values = [0; 81];
    values.iter_mut().zip(text.chars()).for_each(|(slot, c)| *slot = value(c).unwrap_or(0));
    Grid::from_values(values)
}

fn digits(signs: &[Sign], text: &str) -> Reading {
    let mut cells = Cells::from(grid_of(text, |c| Some(c.to_digit(10)? as u8)));
    if signs.iter().all(|sign| matches!(sign, Sign::Char(_))) {
        return if runs_from_zero(text.as_bytes()) { Err(CellError::FromZero) } else { Ok(cells) };
    }
    let mut marks = [Digits::ALL; 81];
    for (cell, &sign) in Cell::all().zip(signs) {
        marks[cell.index()] = match sign {
            Sign::Char(_) => cells.grid.get(cell).map_or(Digits::ALL, Digits::of),
            Sign::Entered(digit) => {
                cells.entered.get_or_insert_with(|| Grid::EMPTY.into()).set(cell, Some(digit));
                Digits::of(digit)
            }
            // Among blanks, a few digits in one cell are a slip.
            Sign::Marks(marks) if sign.is_long() && text.contains('0') => {
                let number = marks.iter().map(|digit| digit.to_string()).collect();
                return Err(CellError::Value { number, cell });
            }
            Sign::Marks(marks) => marks,
            Sign::Number(number) => {
                return Err(CellError::Value { number: number.to_string(), cell });
            }
        };
    }
    let is_open = |sign: &Sign| matches!(sign, Sign::Marks(marks) if marks.only().is_none());
    cells.marks = signs.iter().any(is_open).then(|| marks.into());
    // A game that marks its player's digits also takes each given from the candidates that see it. A lone
    // digit that a peer still has is then only a last candidate.
    if cells.entered.is_some() {
        for cell in Cell::all() {
            let open = || cell.peers().iter().map(Cell::index).filter(|&at| is_open(&signs[at]));
            let is_held = |digit| open().any(|at| marks[at].contains(digit));
            cells.grid.set(cell, cells.grid.get(cell).filter(|&digit| !is_held(digit)));
        }
    }
    Ok(cells)
}

fn symbols(text: &str) -> Reading {
    let mut used: Vec<_> = text.chars().filter(|&c| !is_blank(c) && c != ' ').collect();
    used.sort_unstable();
    used.dedup();
    if let Some((found, at)) = text.chars().zip(1..).find(|(c, _)| c.is_control()) {
        return Err(CellError::Character { found, at });
    }
    if used.len() > 9 {
        return Err(CellError::Symbols(used.len()));
    }
    // Letters that lie within nine of the alphabet keep their places in it.
    let run = |last: u8| {
        let first = u8::try_from(*used.first()?).ok()?.min(last - 8);
        (first + 25 >= last).then(|| (first..first + 9).map(char::from).collect())
    };
    let known = ALPHABETS.into_iter().map(str::to_owned).chain(run(b'Z')).chain(run(b'z'));
    let alphabet = known.into_iter().find(|alphabet| used.iter().all(|&c| alphabet.contains(c)));
    let alphabet = alphabet.unwrap_or_else(|| used.iter().collect());
    let grid = grid_of(text, |c| value_in(&alphabet, c));
    Ok(Cells { symbols: Some(alphabet), ..grid.into() })
}

fn value_in(alphabet: &str, symbol: char) -> Option<u8> {
    alphabet.chars().position(|known| known == symbol).map(|at| at as u8 + 1)
}

fn pencil_marks(text: &str) -> Reading {
    let marks = every_mark(text).ok_or(CellError::Length(729))?;
    if let Some(cell) = Cell::all().find(|cell| marks[cell.index()].is_empty()) {
        return Err(CellError::NoCandidate(cell));
    }
    let grid = Grid::from_values(marks.map(|marks| marks.only().map_or(0, Digit::get)));
    Ok(Cells { marks: Some(marks), ..grid.into() })
}

/// The candidates of each cell, if `text` is 729 digits and blanks.
pub fn every_mark(text: &str) -> Option<Box<[Digits; 81]>> {
    (text.len() == 729 && text.chars().all(|c| is_cell(c) || c == ' ')).then_some(())?;
    let digit = |byte: &u8| Digit::new(byte.wrapping_sub(b'0'));
    let marks = text.as_bytes().chunks(9).map(|cell| cell.iter().filter_map(digit).collect());
    marks.collect::<Vec<Digits>>().try_into().ok()
}

fn is_whole_number(text: &str) -> bool {
    !text.starts_with('0') && text.contains('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Why `solution` does not solve `puzzle`, if it does not.
pub fn misfit(puzzle: &Grid, solution: &Grid) -> Option<String> {
    if let Some(cell) = Cell::all().find(|&cell| solution.get(cell).is_none()) {
        Some(format!("it leaves {cell} empty"))
    } else if let Some(cell) = changed_given(puzzle, solution) {
        Some(format!("it changes the given at {cell}"))
    } else {
        solution.conflict().map(|(digit, house)| format!("{digit} twice in {house}"))
    }
}

/// A given of `puzzle` that `later` does not have.
pub fn changed_given(puzzle: &Grid, later: &Grid) -> Option<Cell> {
    Cell::all().find(|&cell| puzzle.get(cell).is_some_and(|digit| later.get(cell) != Some(digit)))
}
