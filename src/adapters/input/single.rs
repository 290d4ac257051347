//! Texts that each stand for one puzzle: a line of a data frame, or a position to explain.

use std::ops::ControlFlow;

use serde_json::Value;

use super::bytes::Watch;
use super::cells;
use super::emit::{Emitter, Flow, Halt};
use super::item::{Entry, Fault, Item, Place, Sink};
use super::limits::{LINE, LONG_LINE};
use super::options::ReadOptions;
use super::resolver::Resolver;
use super::sheet::{self, Content, Row, Sheet};
use super::text::Text;
use crate::engine::board::{Board, Cell, Digit, Digits, Grid};

/// Stands for a line break in a text that has to be kept on one line.
pub const LINE_BREAK: &str = "\u{2028}";

const NO_PUZZLE: &str = "no puzzle on this line";

/// A position as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    /// The givens, the player's digits and the pencil marks.
    pub board: Board,
    /// The symbols for 1, 2, 3 and so on, unless they are digits. There may be fewer than nine.
    pub symbols: Option<Vec<char>>,
    /// The digits that are marked as a player's, as in `+4` or `u4`.
    pub entered: Grid,
    /// The candidates of each cell, if they were written or some were listed as removed.
    pub marks: Option<Box<[Digits; 81]>>,
}

/// Reads the one puzzle in `text`, in any layout, without counting its solutions.
pub fn entry(text: &str) -> Result<Entry, Fault> {
    match cells::plain(text.trim_end_matches(['\r', '\n']).as_bytes()) {
        Some(grid) => Ok(Entry::bare(grid)),
        None => Found::in_text(text, &ReadOptions::default()).only(text, NO_PUZZLE),
    }
}

/// Reads the one position in `text`, in any layout, without counting its solutions.
pub fn read_position(text: &str) -> Result<Position, Fault> {
    // Unlike a puzzle, a position may leave a cell with no candidate.
    let entry = match (text.split_whitespace().find_map(cells::every_mark), text.parse()) {
        (Some(marks), _) => Entry { marks: Some(marks), ..Entry::bare(Grid::EMPTY) },
        (_, Ok(grid)) => Entry::bare(grid),
        _ => Found::in_text(text, &ReadOptions::default())
            .only(text, "expected 81 cells or 729 pencil marks")?,
    };
    Ok(Position::of(&entry))
}

impl Position {
    /// All that was written of an entry's position. The entry must still have its fields.
    pub fn of(entry: &Entry) -> Self {
        let entered = entry.entered.as_deref().copied().unwrap_or(Grid::EMPTY);
        let mut digits = *entry.board().grid();
        Cell::all().for_each(|cell| digits.set(cell, entered.get(cell).or(digits.get(cell))));
        let mut marks = entry.marks.clone();
        for (digit, cell) in entry.text.as_deref().and_then(removed).unwrap_or_default() {
            let all = || Box::new(candidates(&digits));
            marks.get_or_insert_with(all)[cell] -= Digits::of(digit);
        }
        let board = Board::with_marks(&digits, marks.as_deref().unwrap_or(&[Digits::ALL; 81]));
        let fields =
            entry.fields.as_deref().and_then(|json| serde_json::from_str::<Value>(json).ok());
        let symbols = fields.and_then(|fields| Some(fields["symbols"].as_str()?.chars().collect()));
        Self { board, symbols, entered, marks }
    }
}

/// The candidates that a HoDoKu line lists after its grid as removed, each with its cell's index. It
/// writes a digit, a row and a column, as in `:0000:x:GRID:216 226::`.
fn removed(line: &str) -> Option<Vec<(Digit, usize)>> {
    let list = line.split(':').skip_while(|part| part.len() < 81).nth(1)?;
    let candidate = |word: &str| match *word.as_bytes() {
        [digit, row @ b'1'..=b'9', column @ b'1'..=b'9'] => Some((
            Digit::new(digit.wrapping_sub(b'0'))?,
            usize::from((row - b'1') * 9 + column - b'1'),
        )),
        _ => None,
    };
    // One number after a bare puzzle is more likely its id.
    (line.starts_with(':') || line.contains('+') || list.trim().contains(' ')).then_some(())?;
    list.split_whitespace().map(candidate).collect()
}

/// What each cell holds, or else the digits that no peer does.
fn candidates(digits: &Grid) -> [Digits; 81] {
    let board = Board::new(digits);
    let mut marks = Cell::all().map(|cell| digits.get(cell).map_or(board.marks(cell), Digits::of));
    std::array::from_fn(|_| marks.next().unwrap_or(Digits::ALL))
}

/// Gives exactly one item for each line, whatever stands on the others.
pub fn each_line(text: &mut Text, options: &ReadOptions, out: &mut Emitter) -> Flow {
    loop {
        if text.may_wait() {
            out.idle()?;
        }
        let number = text.line();
        let Some(bytes) = text.peek_bytes(0) else { return Ok(text.check()?) };
        let (length, grid) = (bytes.len(), cells::plain(bytes));
        if let Some(grid) = grid.filter(|_| !bytes.contains(&b'0')) {
            out.item(number, Ok(Entry::bare(grid)))?;
        } else if length > LINE {
            let fault = Fault::format(LONG_LINE, &String::from_utf8_lossy(bytes));
            if !text.skip_line() {
                return Err(Halt::at(number, LONG_LINE));
            }
            out.item(number, Err(fault))?;
            continue;
        } else {
            let line = String::from_utf8_lossy(bytes).replace(LINE_BREAK, "\n");
            Found::in_text(&line, options).pass(number, &line, out)?;
        }
        text.skip_line();
    }
}

/// Gives exactly one item for a row of a sheet.
pub fn each_row(row: Row, names: &Option<Vec<String>>, resolver: &mut Resolver) -> Flow {
    let (line, text, options) = (row.line, row.shown(), resolver.options);
    let sheet = Sheet { names: names.clone(), rows: &mut [Ok(row)].into_iter() };
    let read = |out: &mut Emitter| Resolver::run(out, options, |it| sheet::find(sheet, it));
    Found::by(read).pass(line, &text, resolver.out)
}

/// All that a short text holds.
#[derive(Default)]
struct Found {
    items: Vec<Result<Entry, Fault>>,
    skipped: Vec<String>,
}

impl Found {
    fn in_text(text: &str, options: &ReadOptions) -> Self {
        let options = ReadOptions { each_line: false, ..options.clone() };
        Self::by(|out| options.text(&mut Text::of(text, 1), out))
    }

    fn by(read: impl FnOnce(&mut Emitter) -> Flow) -> Self {
        let mut found = Self::default();
        let _ = Emitter::source(&mut found, &Watch::default(), read);
        found
    }

    /// Passes on its skips, and one item.
    fn pass(mut self, line: u64, text: &str, out: &mut Emitter) -> Flow {
        self.skipped.drain(..).try_for_each(|message| out.skipped(line, message))?;
        out.item(line, self.only(text, NO_PUZZLE))
    }

    /// The only entry, or else the first fault. `nothing` is the cause if there is no grid at all.
    fn only(mut self, text: &str, nothing: &str) -> Result<Entry, Fault> {
        let count = self.items.len();
        match self.items.iter().find_map(|item| item.as_ref().err()) {
            Some(fault) if fault.message.starts_with(Emitter::NOTHING) => {
                Err(Fault::format(nothing, text))
            }
            Some(fault) => Err(Fault {
                fields: fault.fields.clone(),
                ..Fault::format(fault.message.trim_end_matches(Halt::REST), text)
            }),
            None if count == 1 => self.items.remove(0),
            None => Err(Fault::format(format!("{count} puzzles, where one is needed"), text)),
        }
    }
}

impl Sink for Found {
    fn item(&mut self, item: Item) -> ControlFlow<()> {
        self.items.push(item.content);
        ControlFlow::Continue(())
    }

    fn skipped(&mut self, _: Place, message: String) -> ControlFlow<()> {
        self.skipped.push(message);
        ControlFlow::Continue(())
    }
}
