//! The one place that decides what becomes of a grid.
//!
//! Layouts hand it records and loose text. Whatever looks like a grid in them ends as exactly one of a
//! puzzle, a stated solution, a reported skip or a fault.

mod fields;
mod loose;
mod solutions;

use loose::Loose;
use solutions::Solutions;

use super::cells::{Cells, Reading, changed_given};
use super::emit::{Emitter, Flow, Halt};
use super::item::{Entry, Fault};
use super::likeness;
use super::options::ReadOptions;
use super::prose::label;
use super::record::{Kind, NoChoice, Record, Value, is_solution_name};
use crate::engine::board::{Grid, canonical};

/// How the latest puzzle was written, which says what other text means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// There has been none.
    Unknown,
    /// On a line of a list. Other text there is a fault, since it stands where a puzzle should.
    Lines,
    /// Over several lines. Other text describes such grids.
    Drawn,
    /// In source code or a document. Other text is to be expected.
    Document,
}

/// A puzzle that is held back, since what follows may add to it.
struct Held {
    line: u64,
    cells: Cells,
    /// All of its entry but the cells.
    entry: Entry,
}

/// Resolves the records and the loose text of one file.
pub struct Resolver<'r, 's> {
    out: &'r mut Emitter<'s>,
    pub options: &'r ReadOptions,
    /// Where it only lists the grids in a text, those so far.
    pub collected: Option<Vec<Reading>>,
    form: Form,
    /// Whether the file has shown itself to be source code or a document.
    is_document: bool,
    held: Option<Held>,
    /// How many puzzles and faults the file has had.
    items: u64,
    /// How many records it has had.
    records: u64,
    /// The latest symbols whose values were beyond doubt.
    alphabet: Option<String>,
    solutions: Solutions,
    loose: Loose,
}

impl<'r, 's> Resolver<'r, 's> {
    pub fn new(out: &'r mut Emitter<'s>, options: &'r ReadOptions) -> Self {
        Self {
            out,
            options,
            collected: None,
            form: Form::Unknown,
            is_document: false,
            held: None,
            items: 0,
            records: 0,
            alphabet: None,
            solutions: Solutions::default(),
            loose: Loose::default(),
        }
    }

    pub fn form(&self) -> Form {
        self.form
    }

    /// Says how the text from here on is written.
    pub fn set_form(&mut self, form: Form) {
        self.form = if form == Form::Lines && self.is_document { Form::Document } else { form };
    }

    /// Says that the file is source code or a document.
    pub fn in_document(&mut self) {
        self.is_document = true;
        self.set_form(self.form);
    }

    pub fn is_document(&self) -> bool {
        self.is_document || self.form == Form::Document
    }

    /// What `--column` names.
    pub fn column(&self) -> Option<&'r str> {
        self.options.column.as_deref()
    }

    /// Whether the file has given no item yet.
    pub fn is_at_start(&self) -> bool {
        self.items == 0
    }

    /// How many records it has been given.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// Takes a line that is nothing but 81 cells. `text` is the line, unless the grid prints so.
    #[inline]
    pub fn bare(&mut self, line: u64, grid: Grid, text: Option<Box<str>>) -> Flow {
        if let Some(collected) = &mut self.collected {
            collected.push(Ok(grid.into()));
            return Ok(());
        }
        self.records += 1;
        let held = Held { line, cells: grid.into(), entry: Entry { text, ..Entry::bare(grid) } };
        self.grid(Kind::Line, "", held)
    }

    /// Takes a record, and gives the index of its puzzle if that is sound.
    pub fn record(&mut self, mut record: Record) -> Flow<Option<usize>> {
        self.records += 1;
        if let Some(collected) = &mut self.collected {
            collected.extend(record.values.into_iter().filter_map(|value| value.reading));
            return Ok(None);
        }
        let aside =
            record.values.iter_mut().filter(|value| self.options.aside(value.name).is_some());
        aside.for_each(|value| value.reading = None);
        record
            .values
            .iter()
            .filter_map(|value| value.reading.as_ref()?.as_ref().ok())
            .for_each(|cells| self.learn(cells));
        let chosen = match record.choose(self.column()) {
            Ok(chosen) => chosen,
            // The same would be said of every row.
            Err(error) if record.kind == Kind::Row && error != NoChoice::Nothing => {
                return Err(Halt::at(record.line, error));
            }
            Err(error) => return self.fault(record.line, error, record.text).map(|()| None),
        };
        let Value { name, line, .. } = record.values[chosen];
        let mut cells = match record.values[chosen].reading.take() {
            Some(Ok(cells)) => cells,
            faulty => {
                let cause = match (faulty, record.kind) {
                    (Some(Err(error)), _) => error.to_string(),
                    (_, Kind::Row) => format!("no puzzle in the column {name}"),
                    _ => format!("{} under the key {name}", NoChoice::Nothing),
                };
                if !matches!(record.kind, Kind::Line | Kind::Row) {
                    self.begin(record.kind)?;
                }
                self.check_beside(record.values, None)?;
                return self.fault(line, cause, record.text).map(|()| None);
            }
        };
        if let Some(alphabet) = &self.alphabet {
            cells.relabel(alphabet);
        }
        let (kind, is_puzzle) = (record.kind, !cells.is_full());
        let before = &record.text[..record.values[chosen].range.start];
        let name = if record.is_line() { label(before) } else { name };
        let mut entry = Entry { text: Some(record.text.into()), ..Entry::bare(cells.grid) };
        if kind == Kind::Quoted {
            self.mark_item(before);
        }
        fields::add(&mut entry, &record, chosen, &self.loose.item, self.options);
        entry.stated = self.check_beside(record.values, Some(&cells.grid))?.map(Box::new);
        self.grid(kind, name, Held { line, cells, entry })?;
        Ok(is_puzzle.then_some(chosen))
    }

    /// Takes a record that lies within the latest one. It is a puzzle of its own only if it has a grid
    /// that is not that record's puzzle `outer` at some stage.
    pub fn inner_record(&mut self, record: Record, outer: Option<Grid>) -> Flow {
        let mut readings = record.values.iter().filter_map(|value| value.reading.as_ref());
        if readings.any(|reading| is_another(reading, outer.as_ref())) {
            self.record(record)?;
        }
        Ok(())
    }

    /// The puzzle of the latest record, if that had one.
    pub fn latest(&self) -> Option<Grid> {
        self.held.as_ref().map(|held| held.cells.grid)
    }

    /// Takes something that stands where a puzzle should, and is none.
    pub fn fault(&mut self, line: u64, cause: impl ToString, text: &str) -> Flow {
        self.release()?;
        self.solutions.pass_on(self.form);
        self.items += 1;
        self.out.item(line, Err(Fault::format(cause, text)))
    }

    /// Passes on what is held, before the reader waits.
    pub fn idle(&mut self) -> Flow {
        if !self.awaits_solution() {
            self.release_puzzle()?;
        }
        self.out.idle()
    }

    /// Lets the sink stop a reader that finds nothing for long.
    pub fn tick(&mut self) -> Flow {
        self.out.idle()
    }

    /// Passes on all that is held.
    pub fn release(&mut self) -> Flow {
        self.release_puzzle()?;
        self.held = self.solutions.take_early();
        self.items += u64::from(self.held.is_some());
        self.release_puzzle()
    }

    #[inline]
    fn release_puzzle(&mut self) -> Flow {
        let Some(Held { line, cells, entry }) = self.held.take() else { return Ok(()) };
        self.out.item(line, Ok(entry.with(cells)))
    }

    /// Takes the chosen grid of a record: as a solution if it is one, and otherwise as a puzzle.
    #[inline]
    fn grid(&mut self, kind: Kind, name: &str, mut grid: Held) -> Flow {
        if grid.cells.is_nearly_full() {
            let Some(unclaimed) = self.solution(kind, name, grid)? else { return Ok(()) };
            grid = unclaimed;
        }
        if self.is_state(kind, &grid.cells.grid) {
            return Ok(());
        }
        let heading = self.begin(kind)?;
        self.describe(kind, &heading, &mut grid.entry);
        self.solutions.open(&mut grid, self.form);
        self.release()?;
        self.items += 1;
        self.held = Some(grid);
        Ok(())
    }

    /// Accounts for the grids beside a record's puzzle, and gives the one that is its solution.
    fn check_beside(&mut self, values: Vec<Value>, puzzle: Option<&Grid>) -> Flow<Option<Reading>> {
        let mut stated = None;
        for Value { name, line, reading, .. } in values {
            let Some(reading) = reading else { continue };
            let is_named = is_solution_name(name);
            let is_full = reading.as_ref().is_ok_and(Cells::is_nearly_full);
            let is_solution = is_named && (likeness::is_plain(&reading) || reading.is_ok());
            if is_solution || is_full && stated.is_none() {
                stated = Some(reading);
            } else if self.column().is_none() {
                self.skip(line, &reading, puzzle, "beside the puzzle")?;
            }
        }
        Ok(stated)
    }

    /// Reports a grid that is not read, unless it is `puzzle` again.
    fn skip(&mut self, line: u64, reading: &Reading, puzzle: Option<&Grid>, place: &str) -> Flow {
        if !is_another(reading, puzzle) {
            return Ok(());
        }
        let detail = match reading {
            Ok(cells) => cells.grid.to_string(),
            Err(error) => error.to_string(),
        };
        self.out.skipped(line, format!("a grid {place} is not read: {detail}"))
    }

    /// Notes the values of a grid's symbols, which a puzzle that lacks one of them may leave in doubt.
    fn learn(&mut self, cells: &Cells) {
        let Some(alphabet) = cells.alphabet() else { return };
        if self.alphabet.as_deref() != Some(alphabet) {
            self.alphabet = Some(alphabet.to_owned());
            if let Some(held) = &mut self.held {
                held.cells.relabel(alphabet);
                self.solutions.correct(held.cells.grid);
            }
        }
    }
}

/// Whether a reading is plainly a grid, and not `puzzle` at a later stage or in its canonical form.
fn is_another(reading: &Reading, puzzle: Option<&Grid>) -> bool {
    let is_same = |(puzzle, cells): (&Grid, &Cells)| {
        changed_given(puzzle, &cells.grid).is_none()
            || puzzle.clues() == cells.grid.clues() && canonical(puzzle) == cells.grid
    };
    likeness::is_plain(reading) && !puzzle.zip(reading.as_ref().ok()).is_some_and(is_same)
}
