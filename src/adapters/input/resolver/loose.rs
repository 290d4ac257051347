//! What the text between records means: a title, a heading, a field, a skipped grid or a fault.

use super::{Form, Resolver};
use crate::adapters::input::cells::{self, CellError};
use crate::adapters::input::emit::{Flow, Halt};
use crate::adapters::input::item::Entry;
use crate::adapters::input::likeness;
use crate::adapters::input::limits::{HELD, PROSE_LINES};
use crate::adapters::input::prose::{self, Note};
use crate::adapters::input::record::Kind;
use crate::engine::board::Grid;
use crate::engine::prose::counted;

/// More lines of text than this above a list of puzzles are not a title.
const TITLE_LINES: usize = 12;

/// How many of the notes above a grid describe it.
const HEADING_LINES: usize = 32;

/// This many lines that each look like a row are a grid, though no layout has read it.
const ROWS_OF_A_GRID: usize = 7;

const NO_PUZZLE: &str = "no puzzle on this line; start a comment with #";

#[derive(Default)]
pub struct Loose {
    /// The lines of text since the latest grid.
    notes: Vec<Note>,
    /// The bytes in `notes`, and how many of them are not comments.
    noted: (usize, usize),
    /// The patterns of the titles, which may come again as headings.
    titles: Vec<String>,
    /// Whether lines such as `Difficulty: Easy` stand above their grid, not below.
    properties_lead: bool,
    /// A number on the first line: the count of the puzzles below.
    announced: Option<Note>,
    /// The first and the latest of some lines that look like rows, and how many they are.
    rows: (u64, u64, usize),
    pub item: Item,
}

/// Where the reader is in an item of YAML, TOML or source code, which has a member on each line.
#[derive(Default)]
pub enum Item {
    #[default]
    Outside,
    BeforePuzzle(Vec<(String, String)>),
    AfterPuzzle,
}

impl Resolver<'_, '_> {
    pub(super) fn take_notes(&mut self) -> Vec<Note> {
        self.loose.noted = (0, 0);
        std::mem::take(&mut self.loose.notes)
    }

    /// Takes a line that is no record.
    pub fn loose(&mut self, line: u64, text: &str) -> Flow {
        self.aside(line, text)?;
        if prose::is_code(text) {
            self.in_document();
        }
        self.mark_item(text);
        if self.take_property(text) {
            return Ok(());
        }
        let note = Note { line, text: text.to_owned() };
        let is_comment = note.is_comment();
        if self.form == Form::Lines {
            let is_title = || self.loose.titles.contains(&note.pattern());
            if !is_comment && !prose::is_heading(text) && !prose::is_remark(text) && !is_title() {
                let cells = text.trim().chars().all(cells::is_cell).then(|| text.trim().len());
                let cause = cells.map_or(NO_PUZZLE.into(), |n| CellError::Length(n).to_string());
                return self.fault(line, cause, text);
            }
            self.take_notes();
        }
        let Loose { notes, noted, .. } = &mut self.loose;
        if is_comment && notes.len() >= 2 * HEADING_LINES {
            return Ok(());
        }
        *noted = (noted.0 + text.len(), noted.1 + usize::from(!is_comment));
        notes.push(note);
        if noted.0 > HELD || noted.1 > PROSE_LINES {
            return Err(Halt::none_in(notes.len(), "line"));
        }
        Ok(())
    }

    /// Takes text that means nothing to the puzzles, such as a comment, and reports the grids in it.
    pub fn aside(&mut self, line: u64, text: &str) -> Flow {
        for span in likeness::spans(text) {
            self.skip(line, &span.reading, self.latest().as_ref(), "in a comment")?;
        }
        if likeness::is_like_a_row(text) {
            let (first, latest, count) = self.loose.rows;
            let goes_on = (1..9).contains(&count) && line <= latest + 3;
            self.loose.rows = if goes_on { (first, line, count + 1) } else { (line, line, 1) };
            if self.loose.rows.2 == ROWS_OF_A_GRID {
                let message = "a grid is not read: its rows are in comments or among other text";
                self.out.skipped(first, message.to_owned())?;
            }
        }
        Ok(())
    }

    /// Takes a line that could have been a row of `cells` cells, had there been others.
    pub fn stray(&mut self, line: u64, text: &str, cells: usize) -> Flow {
        let number = text.trim().parse::<u64>().ok().filter(|_| text.trim().len() < 9);
        match self.form {
            _ if self.is_document() => self.loose(line, text),
            Form::Unknown
                if number.is_some() && self.is_at_start() && self.loose.announced.is_none() =>
            {
                self.loose.announced = Some(Note { line, text: text.to_owned() });
                Ok(())
            }
            Form::Drawn if number.is_some() => self.loose(line, text),
            _ => self.fault(line, CellError::Length(cells), text),
        }
    }

    /// Notes that an item of YAML, TOML or source code starts with `text`, if one does.
    pub fn mark_item(&mut self, text: &str) {
        if prose::starts_item(text) {
            self.loose.item = Item::BeforePuzzle(Vec::new());
        }
    }

    /// Keeps a line such as `Difficulty: Easy` for its puzzle. True if nothing else needs the line.
    fn take_property(&mut self, text: &str) -> bool {
        let is_below = self.form != Form::Unknown && !self.loose.properties_lead;
        let property = match (&mut self.loose.item, prose::member(text)) {
            (Item::BeforePuzzle(members), Some((name, value))) if members.len() < HEADING_LINES => {
                members.push((name.to_owned(), value.to_owned()));
                None
            }
            (Item::AfterPuzzle, member) => member,
            _ => None,
        };
        let property = property.or_else(|| {
            let is_kept =
                |(name, _): &(&str, &str)| self.form == Form::Drawn || prose::is_statistic(name);
            prose::property(text).filter(|_| is_below).filter(is_kept)
        });
        let is_ahead =
            self.form == Form::Document && matches!(self.loose.item, Item::BeforePuzzle(_));
        let Some((name, value)) = property.filter(|_| !is_ahead) else { return false };
        let entry = self.held.as_mut().map(|held| &mut held.entry);
        if let Some(entry) =
            entry.filter(|entry| entry.fields.as_ref().is_none_or(|f| f.len() < HELD))
        {
            entry.add_field(name, value);
        }
        true
    }

    pub(super) fn is_headed(&self, label: &str) -> bool {
        let last = self.loose.notes.last();
        last.is_some_and(|note| prose::label(&note.text).eq_ignore_ascii_case(label))
    }

    /// Keeps the player's progress that an `.sdk` file may have below its puzzle. True if `grid` is that.
    #[inline]
    pub(super) fn is_state(&mut self, kind: Kind, grid: &Grid) -> bool {
        let is_state = kind == Kind::Drawn && self.form == Form::Drawn && self.is_headed("state");
        if is_state {
            self.take_notes();
            self.held.iter_mut().for_each(|held| held.entry.add_field("state", &grid.to_string()));
        }
        is_state
    }

    /// Goes over to the form of a record, and gives the notes above it.
    #[inline]
    pub(super) fn begin(&mut self, kind: Kind) -> Flow<Vec<Note>> {
        let form = match kind {
            Kind::Drawn => Form::Drawn,
            Kind::Line | Kind::Row if !self.is_document => Form::Lines,
            _ => Form::Document,
        };
        let is_first = std::mem::replace(&mut self.form, form) == Form::Unknown;
        if self.loose.notes.is_empty() {
            return Ok(Vec::new());
        }
        let notes = self.take_notes();
        if is_first && form == Form::Drawn {
            self.loose.properties_lead =
                notes.iter().any(|note| prose::property(&note.text).is_some());
        } else if is_first && form == Form::Lines {
            self.loose.titles = notes.iter().rev().take(TITLE_LINES).map(Note::pattern).collect();
            self.reject(&notes, TITLE_LINES + 1)?;
        }
        Ok(notes)
    }

    /// Adds to a puzzle's entry what the text above says of it.
    #[inline]
    pub(super) fn describe(&mut self, kind: Kind, heading: &[Note], entry: &mut Entry) {
        let item = std::mem::take(&mut self.loose.item);
        match (kind, item) {
            (Kind::Drawn, _) => {
                let heading = &heading[heading.len().saturating_sub(HEADING_LINES)..];
                prose::fields(heading)
                    .iter()
                    .for_each(|(name, value)| entry.add_field(name, value));
            }
            (Kind::Quoted, Item::BeforePuzzle(members)) => {
                members.iter().for_each(|(name, value)| entry.add_field(name, value));
                self.loose.item = Item::AfterPuzzle;
            }
            _ => {}
        }
    }

    /// Ends the file.
    pub fn finish(&mut self) -> Flow {
        let notes = self.take_notes();
        let found = self.items;
        match self.form {
            Form::Drawn => {
                let text: Vec<_> =
                    notes.iter().take(HEADING_LINES).map(|n| n.text.trim()).collect();
                if let Some(held) = self.held.as_mut().filter(|_| !text.is_empty()) {
                    held.entry.add_field("footer", &text.join("\n"));
                }
                return Ok(());
            }
            // Among faults alone, other lines are no title.
            Form::Unknown if found > 0 && self.loose.titles.is_empty() && !self.is_document => {
                self.reject(&notes, 2)?;
            }
            _ => {}
        }
        let Some(Note { line, text }) = self.loose.announced.take() else { return Ok(()) };
        let cells = CellError::Length(text.trim().len());
        if text.trim().parse() == Ok(found) || self.form == Form::Document && self.is_document {
            Ok(())
        } else if found == 0 {
            self.fault(line, cells, &text)
        } else {
            let below = counted(found, "puzzle");
            self.fault(line, format!("{cells}; nor is it the count of the {below} below"), &text)
        }
    }

    /// Reports the notes that cannot be titles, or all but comments if there are `too_many`.
    fn reject(&mut self, notes: &[Note], too_many: usize) -> Flow {
        let is_text = |note: &&Note| !note.is_comment() && !prose::is_remark(&note.text);
        let mut prose: Vec<_> = notes.iter().filter(is_text).collect();
        if prose.len() < too_many {
            prose.retain(|note| !note.may_be_title());
        }
        if !prose.is_empty() {
            self.loose.titles.clear();
        }
        prose.iter().try_for_each(|note| self.fault(note.line, NO_PUZZLE, &note.text))
    }
}
