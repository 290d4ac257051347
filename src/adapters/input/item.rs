//! What reading yields: a grid or a fault, and where it stands.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::cells::{Cells, Reading, misfit};
use super::fields;
use crate::engine::board::{
    Board, Digit, Digits, Grid, Puzzle, PuzzleError, Solutions, solutions_from,
};
use crate::engine::prose::counted;
use crate::{Context, Event};

/// How many characters of a faulty line are kept.
const KEPT_TEXT: usize = 2000;

/// Takes the items of a source as they are read. Any `FnMut(Item) -> ControlFlow<()>` is one.
pub trait Sink {
    /// Takes the next item, and says whether to go on.
    fn item(&mut self, item: Item) -> ControlFlow<()>;

    /// Hears of a grid that is passed over, such as one in a comment. It is no item: its place has
    /// the ordinal of the next one.
    fn skipped(&mut self, _place: Place, _message: String) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Hears how a file or a member that had items was read, as in `a sheet (CSV)`.
    fn read_as(&mut self, _format: &'static str) {}

    /// Called before the reader waits for a pipe or a terminal, and now and then while it finds nothing.
    fn idle(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl<F: FnMut(Item) -> ControlFlow<()>> Sink for F {
    fn item(&mut self, item: Item) -> ControlFlow<()> {
        self(item)
    }
}

/// One grid or one fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// Where it stands.
    pub place: Place,
    /// What stands there.
    pub content: Result<Entry, Fault>,
}

/// A place in a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Counts the items of a source from 1, faults included.
    pub ordinal: u64,
    /// The file's name within an archive.
    pub member: Option<Arc<str>>,
    /// The line, from 1. `None` for a fault of the whole file or member.
    pub line: Option<u64>,
}

/// A grid as it was read. Its solutions have not been counted.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The givens.
    pub grid: Grid,
    /// The other columns and comments as a JSON object, or `None` if there are none.
    pub fields: Option<String>,
    /// The candidates of each cell, if pencil marks were written. `grid` has the cells with only one.
    pub marks: Option<Box<[Digits; 81]>>,
    /// The digits that are marked as a player's, and so are not in `grid`.
    pub(super) entered: Option<Box<Grid>>,
    /// The solution that the file states.
    pub(super) stated: Option<Box<Reading>>,
    /// The text that the grid was read from, unless that is how the grid prints.
    pub(super) text: Option<Box<str>>,
    /// Its place in a list that shares one line.
    pub(super) item: Option<usize>,
}

/// Why some text gives no puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The name in `rejects.reason`.
    pub reason: &'static str,
    /// The cause, without the place.
    pub message: String,
    /// The text at fault, cut short if it is very long. Empty for a whole file.
    pub text: String,
    /// The other columns of its record, as in [`Entry::fields`].
    pub fields: Option<String>,
    /// How much of the file it stands for.
    pub scope: Scope,
}

/// How much of a file a fault stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// What was read there.
    Item,
    /// All that follows, which is cut off or cannot be read.
    Rest,
    /// What was read there, in a file that has had nothing like a grid.
    Stray,
    /// A whole file that holds nothing like a puzzle.
    Barren,
}

impl Place {
    /// The place as `file:line`, or `file:member:line` in an archive.
    pub fn label(&self, source: &str) -> String {
        let member = self.member.as_ref().map(|member| format!(":{member}")).unwrap_or_default();
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{source}{member}{line}")
    }

    /// Tells the observer of something doubtful or skipped here, in the source called `source`.
    pub fn warn(&self, context: &Context, source: &str, message: &str) {
        context.tell(Event::Warning { place: &self.label(source), message });
    }
}

impl Entry {
    pub(super) fn bare(grid: Grid) -> Self {
        Self {
            grid,
            fields: None,
            marks: None,
            entered: None,
            stated: None,
            text: None,
            item: None,
        }
    }

    /// The entry with these cells. Their symbols become a field.
    #[inline]
    pub(super) fn with(self, cells: Cells) -> Self {
        let (Cells { grid, symbols, marks, entered, .. }, mut fields) = (cells, self.fields);
        symbols.iter().for_each(|symbols| fields::add_as_is(&mut fields, "symbols", symbols));
        Self { grid, fields, marks, entered, ..self }
    }

    /// The fields to store with the givens: its own, and its pencil marks, nine characters to a cell.
    pub fn into_stored_fields(mut self) -> Option<String> {
        if let Some(marks) = self.marks {
            let mark = |marks: Digits, digit: Digit| match marks.contains(digit) {
                true => char::from(b'0' + digit.get()),
                false => '.',
            };
            let text: String = marks
                .iter()
                .flat_map(|&marks| Digits::ALL.iter().map(move |d| mark(marks, d)))
                .collect();
            let name = if fields::has(&self.fields, "marks") { "pencil_marks" } else { "marks" };
            fields::add_as_is(&mut self.fields, name, &text);
        }
        self.fields
    }

    /// The entry without its fields and its text, which may be long.
    pub fn slim(self) -> Self {
        Self { fields: None, text: None, ..self }
    }

    /// The position with its pencil marks as they stand, or else the start of the puzzle.
    pub fn board(&self) -> Board {
        self.marks.as_deref().map_or_else(|| Board::new(&self.grid), Board::from_pencil_marks)
    }

    /// Counts the grid's solutions.
    pub fn puzzle(&self) -> Result<Puzzle, Fault> {
        Puzzle::new(self.grid).map_err(|error| self.fault(error))
    }

    /// The fault of a grid that does not have exactly one solution.
    pub fn fault(&self, error: PuzzleError) -> Fault {
        let is_settled = || matches!(solutions_from(&self.board()), Solutions::One(_));
        let message = match self.grid.clues() {
            _ if error != PuzzleError::MultipleSolutions => error.to_string(),
            _ if self.marks.is_some() && is_settled() => format!(
                "the filled cells alone have {error}; with its pencil marks it has one, and `rate` rates it"
            ),
            clues if clues >= 17 || self.marks.is_some() => error.to_string(),
            0 => format!("no givens, so {error}"),
            clues => format!("only {}, so {error}", counted(clues as u64, "given")),
        };
        let message = in_item(message, self.item);
        let text = self.text.clone().unwrap_or_else(|| self.grid.to_string().into());
        Fault {
            reason: error.reason(),
            fields: self.fields.clone(),
            ..Fault::format(message, &text)
        }
    }

    /// The warning due if the file states a wrong solution. Call it once the grid is known to have
    /// only one: any full grid that keeps the givens and has no clash is then the right one.
    pub fn warning(&self) -> Option<String> {
        let cause = match self.stated.as_deref()? {
            Ok(stated) => misfit(&self.grid, &stated.grid)?,
            Err(error) => error.to_string(),
        };
        Some(format!("the stated solution does not fit the puzzle: {cause}"))
    }
}

impl Fault {
    /// The reason of a failure that says nothing of the content, such as a full temporary folder. It
    /// is the last item of its source, and another try may get further.
    pub const SYSTEM: &str = "system";

    /// Tells the observer of this fault at `place` in the source called `source`.
    pub fn tell(&self, context: &Context, source: &str, place: &Place) {
        let (place, Self { reason, message, .. }) = (&place.label(source), self);
        context.tell(Event::Fault { place, reason, message });
    }

    /// Text that is not a grid.
    pub(super) fn format(message: impl ToString, text: &str) -> Self {
        // SQLite's text functions stop at a NUL.
        let text = text.chars().take(KEPT_TEXT).collect::<String>().replace('\0', "\u{fffd}");
        let message = message.to_string();
        Self { reason: "format", message, text, fields: None, scope: Scope::Item }
    }
}

/// A cause, with the place of its puzzle among those of its line.
pub(super) fn in_item(cause: impl ToString, item: Option<usize>) -> String {
    cause.to_string() + &item.map(|item| format!(" (item {item})")).unwrap_or_default()
}
