//! What grids and other lines mean to each other: a title, a heading, a stated solution, a fault.

use super::notes::{self, Note};
use super::record::is_solution_name;
use super::{line, row};
use crate::adapters::input::Entry;
use crate::adapters::input::cells::{self, CellError};
use crate::adapters::input::emit::{Emitter, Flow, Halt};
use crate::adapters::input::item::misfit;
use crate::adapters::input::limits::{HELD, PROSE_LINES};
use crate::adapters::input::text::Text;
use crate::engine::board::Grid;
use crate::engine::prose::counted;

/// More lines of text than this above a list of puzzles are not a title.
const TITLE_LINES: usize = 12;

/// How many of the notes above a grid describe it.
const HEADING_LINES: usize = 32;

const NO_PUZZLE: &str = "no puzzle on this line; start a comment with #";

/// How the latest puzzle was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// There has been none.
    Unknown,
    /// On one line. Other text between such lines is a fault.
    Lines,
    /// Over several lines. Other text between such grids describes them.
    Drawn,
}

pub struct Sequence<'r, 's> {
    out: &'r mut Emitter<'s>,
    /// How many items came before this file.
    items_before: u64,
    form: Form,
    /// The lines of text since the latest grid.
    notes: Vec<Note>,
    /// The bytes in `notes`, and how many of them are not comments.
    noted: (usize, usize),
    /// The patterns of the titles, which may come again as headings.
    titles: Vec<String>,
    /// Whether lines such as `Difficulty: Easy` stand above their grid, not below.
    properties_lead: bool,
    /// The latest puzzle, while its solution may follow.
    unanswered: Option<Grid>,
    /// Whether a solution has followed its puzzle.
    is_paired: bool,
    /// A number on the first line: the count of the puzzles below.
    announced: Option<Note>,
}

impl<'r, 's> Sequence<'r, 's> {
    pub fn new(out: &'r mut Emitter<'s>) -> Self {
        Self {
            items_before: out.count(),
            out,
            form: Form::Unknown,
            notes: Vec::new(),
            noted: (0, 0),
            titles: Vec::new(),
            properties_lead: false,
            unanswered: None,
            is_paired: false,
            announced: None,
        }
    }

    pub fn form(&self) -> Form {
        self.form
    }

    /// Whether the file has given no item yet.
    pub fn is_at_start(&self) -> bool {
        self.out.count() == self.items_before
    }

    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    pub fn take_notes(&mut self) -> Vec<Note> {
        self.noted = (0, 0);
        std::mem::take(&mut self.notes)
    }

    /// Goes on as at the top of a file.
    pub fn restart(&mut self) {
        self.form = Form::Unknown;
    }

    /// The emitter, for a layout that has its own structure.
    pub fn structured(&mut self) -> &mut Emitter<'s> {
        self.take_notes();
        (self.form, self.unanswered) = (Form::Lines, None);
        self.out
    }

    /// Passes on what is held, before the reader waits.
    pub fn idle(&mut self) -> Flow {
        let awaits_solution = self.is_paired || self.is_headed("solution");
        if !awaits_solution || self.unanswered.is_none() {
            self.out.release()?;
        }
        self.out.idle()
    }

    /// A puzzle on one line. `ahead` is the text below it.
    pub fn one_line(&mut self, line: u64, entry: Entry, ahead: &mut Text) -> Flow {
        if let Some(puzzle) = self.unanswered.filter(|_| entry.grid.clues() == 81) {
            // One solution in a list of puzzles is a fault. A list of pairs is not.
            let is_second = self.out.count() == self.items_before + 1;
            let starts_pairs = is_second && misfit(&puzzle, &entry.grid).is_none();
            let label = entry.text.as_deref().and_then(notes::property).map(|(name, _)| name);
            let is_labelled = label.is_some_and(is_solution_name) || self.is_headed("solution");
            if self.is_paired || is_labelled || starts_pairs && is_pair_ahead(ahead) {
                return self.answer(line, puzzle, entry);
            }
        }
        self.start_lines()?;
        self.puzzle(line, entry)
    }

    /// A grid drawn over several lines.
    pub fn drawn(&mut self, line: u64, mut entry: Entry) -> Flow {
        if let Some(puzzle) = self.unanswered.filter(|_| entry.grid.clues() == 81)
            && (self.is_paired
                || self.is_headed("solution")
                || misfit(&puzzle, &entry.grid).is_none())
        {
            return self.answer(line, puzzle, entry);
        }
        // An `.sdk` file may keep a player's progress below the puzzle.
        if self.form == Form::Drawn && self.is_headed("state") {
            self.take_notes();
            self.out
                .latest()
                .into_iter()
                .for_each(|e| e.add_field("state", &entry.grid.to_string()));
            return Ok(());
        }
        let notes = self.start_drawn();
        notes::add_to(&mut entry, &notes[notes.len().saturating_sub(HEADING_LINES)..]);
        self.puzzle(line, entry)
    }

    pub fn drawn_fault(&mut self, line: u64, cause: String, text: &str) -> Flow {
        self.start_drawn();
        self.unanswered = None;
        self.out.fault(line, cause, text)
    }

    /// A line that was meant as a puzzle.
    pub fn fault(&mut self, line: u64, cause: impl ToString, text: &str) -> Flow {
        self.unanswered = None;
        self.out.fault(line, cause, text)
    }

    /// A line that could have been a row, had there been others.
    pub fn stray(&mut self, line: u64, text: &str, cause: CellError) -> Flow {
        let number = text.trim().parse::<u64>().ok().filter(|_| text.trim().len() < 9);
        let is_ruler = row::is_ruler(&text.replace(|c: char| !c.is_ascii_digit(), ""));
        match self.form {
            Form::Unknown if number.is_some() && self.is_at_start() && self.announced.is_none() => {
                self.announced = Some(Note { line, text: text.to_owned() });
                Ok(())
            }
            Form::Drawn if number.is_some() => self.note(line, text),
            Form::Unknown | Form::Drawn if is_ruler && text.trim().len() > 9 => Ok(()),
            _ => self.fault(line, cause, text),
        }
    }

    /// A line with nothing like a grid on it.
    pub fn note(&mut self, line: u64, text: &str) -> Flow {
        let note = Note { line, text: text.to_owned() };
        let is_comment = note.is_comment();
        if let Some((name, value)) = notes::property(text)
            && self.form != Form::Unknown
            && !self.properties_lead
            && (self.form == Form::Drawn || is_statistic(name))
        {
            let has_room =
                |entry: &&mut Entry| entry.fields.as_ref().is_none_or(|f| f.len() < HELD);
            self.out.latest().filter(has_room).into_iter().for_each(|e| e.add_field(name, value));
            return Ok(());
        }
        if self.form == Form::Lines {
            if !is_comment && !notes::is_heading(text) && !self.titles.contains(&note.pattern()) {
                let cells = text.trim().chars().all(cells::is_cell).then(|| text.trim().len());
                let cause = cells.map_or(NO_PUZZLE.into(), |n| CellError::Length(n).to_string());
                return self.fault(line, cause, text);
            }
            self.take_notes();
        }
        if is_comment && self.notes.len() >= 2 * HEADING_LINES {
            return Ok(());
        }
        self.noted = (self.noted.0 + text.len(), self.noted.1 + usize::from(!is_comment));
        self.notes.push(note);
        if self.noted.0 > HELD || self.noted.1 > PROSE_LINES {
            let cause = format!("no puzzles found in {}", counted(self.notes.len() as u64, "line"));
            return Err(Halt::at(line, cause));
        }
        Ok(())
    }

    /// Ends the file.
    pub fn finish(&mut self) -> Flow {
        let notes = self.take_notes();
        let found = self.out.count() - self.items_before;
        match self.form {
            Form::Drawn => {
                let text: Vec<_> =
                    notes.iter().take(HEADING_LINES).map(|n| n.text.trim()).collect();
                if let Some(entry) = self.out.latest().filter(|_| !text.is_empty()) {
                    entry.add_field("footer", &text.join("\n"));
                }
                return Ok(());
            }
            // Among faults alone, other lines are no title.
            Form::Unknown if found > 0 && self.titles.is_empty() => self.reject(&notes, 2)?,
            _ => {}
        }
        match self.announced.take() {
            Some(Note { line, text }) if found == 0 && text.trim() != "0" => {
                self.out.fault(line, CellError::Length(text.trim().len()), &text)
            }
            Some(Note { line, text }) if text.trim().parse() != Ok(found) => {
                let (cells, found) =
                    (CellError::Length(text.trim().len()), counted(found, "puzzle"));
                self.out.fault(
                    line,
                    format!("{cells}; nor is it the count of the {found} below"),
                    &text,
                )
            }
            _ => Ok(()),
        }
    }

    fn puzzle(&mut self, line: u64, entry: Entry) -> Flow {
        self.unanswered = Some(entry.grid).filter(|grid| grid.values().contains(&0));
        self.out.entry(line, entry)
    }

    fn answer(&mut self, line: u64, puzzle: Grid, solution: Entry) -> Flow {
        self.take_notes();
        (self.is_paired, self.unanswered) = (true, None);
        match self.out.latest() {
            Some(entry) => entry.stated = Some(Box::new(Ok(solution.grid))),
            // The puzzle went on before a wait, so a wrong solution has to be refused by itself.
            None if misfit(&puzzle, &solution.grid).is_some() => self.out.entry(line, solution)?,
            None => {}
        }
        Ok(())
    }

    fn is_headed(&self, label: &str) -> bool {
        self.notes.last().is_some_and(|note| note.label() == label)
    }

    fn start_lines(&mut self) -> Flow {
        let form = std::mem::replace(&mut self.form, Form::Lines);
        if self.notes.is_empty() {
            return Ok(());
        }
        let notes = self.take_notes();
        if form == Form::Unknown {
            self.titles = notes.iter().rev().take(TITLE_LINES).map(Note::pattern).collect();
            self.reject(&notes, TITLE_LINES + 1)?;
        }
        Ok(())
    }

    fn start_drawn(&mut self) -> Vec<Note> {
        let notes = self.take_notes();
        if std::mem::replace(&mut self.form, Form::Drawn) == Form::Unknown {
            self.properties_lead = notes.iter().any(|note| notes::property(&note.text).is_some());
        }
        notes
    }

    /// Reports the notes that cannot be titles, or all but comments if there are `too_many`.
    fn reject(&mut self, notes: &[Note], too_many: usize) -> Flow {
        let mut prose: Vec<_> = notes.iter().filter(|note| !note.is_comment()).collect();
        if prose.len() < too_many {
            prose.retain(|note| note.is_like_a_puzzle());
        }
        if !prose.is_empty() {
            self.titles.clear();
        }
        prose.iter().try_for_each(|note| self.out.fault(note.line, NO_PUZZLE, &note.text))
    }
}

/// Whether a property is one that solvers print below a puzzle.
fn is_statistic(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with("number of ") || matches!(&*name, "difficulty" | "level" | "rating" | "time")
}

/// Whether statistics come next, or another puzzle and its solution.
fn is_pair_ahead(ahead: &mut Text) -> bool {
    let mut puzzle = None;
    let judge = |text: &str| match (line::read(text, None).and_then(Result::ok), puzzle) {
        _ if text.trim().is_empty() => None,
        (None, _) => Some(notes::property(text).is_some_and(|(name, _)| is_statistic(name))),
        (Some(entry), None) => {
            puzzle = Some(entry.grid);
            (entry.grid.clues() == 81).then_some(false)
        }
        (Some(entry), Some(puzzle)) => Some(misfit(&puzzle, &entry.grid).is_none()),
    };
    ahead.look_ahead(4096, judge) == Some(true)
}
