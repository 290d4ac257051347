//! Texts that each stand for one puzzle: a line of a data frame, or a position to explain.

use std::ops::ControlFlow;

use serde_json::Value;

use super::bytes::Watch;
use super::emit::{Emitter, Flow, Halt};
use super::item::{Entry, Fault, Item, Place, Sink};
use super::limits::{LINE, LONG_LINE};
use super::options::ReadOptions;
use super::text::Text;
use super::{cells, layout};
use crate::engine::board::{Board, Cell, Digits, Grid};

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
    /// The candidates of each cell, if they were written.
    pub marks: Option<Box<[Digits; 81]>>,
}

/// Reads the one puzzle in `text`, in any layout, without counting its solutions.
pub fn entry(text: &str) -> Result<Entry, Fault> {
    match cells::plain(text.as_bytes()) {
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
        let marks = entry.marks.clone();
        let board = Board::with_marks(&digits, marks.as_deref().unwrap_or(&[Digits::ALL; 81]));
        let fields =
            entry.fields.as_deref().and_then(|json| serde_json::from_str::<Value>(json).ok());
        let symbols = fields.and_then(|fields| Some(fields["symbols"].as_str()?.chars().collect()));
        Self { board, symbols, entered, marks }
    }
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
            let mut found = Found::in_text(&line, options);
            let skipped = std::mem::take(&mut found.skipped);
            skipped.into_iter().try_for_each(|message| out.skipped(number, message))?;
            let content = found.only(&line, NO_PUZZLE);
            out.item(number, content.map_err(|fault| Fault { reason: "format", ..fault }))?;
        }
        text.take_line(length);
    }
}

/// All that a short text holds.
#[derive(Default)]
struct Found {
    items: Vec<Result<Entry, Fault>>,
    skipped: Vec<String>,
}

impl Found {
    fn in_text(text: &str, options: &ReadOptions) -> Self {
        let mut found = Self::default();
        let read = |out: &mut Emitter| layout::read(&mut Text::of(text, 1), options, out);
        let _ = Emitter::source(&mut found, &Watch::default(), read);
        found
    }

    /// The only entry, or else the first fault. `nothing` is the cause if there is no grid at all.
    fn only(mut self, text: &str, nothing: &str) -> Result<Entry, Fault> {
        match self.items.iter().find_map(|item| item.as_ref().err()) {
            Some(fault) if fault.message == Emitter::NOTHING => Err(Fault::format(nothing, text)),
            Some(fault) => Err(Fault::format(fault.message.trim_end_matches(Halt::REST), text)),
            None if self.items.len() == 1 => self.items.remove(0),
            None => {
                let cause = format!("{} puzzles, where one is needed", self.items.len());
                Err(Fault { reason: Fault::SEVERAL, ..Fault::format(cause, text) })
            }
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
