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
use super::item::{Entry, Fault, Scope, in_item};
use super::limits::{HELD, PROSE_LINES};
use super::options::ReadOptions;
use super::prose::label;
use super::record::{Kind, NoChoice, Record, Value};
use super::{likeness, names};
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
    pub out: &'r mut Emitter<'s>,
    /// The place of the next record in a list that shares one line.
    pub item: Option<usize>,
    pub options: &'r ReadOptions,
    /// Where it only lists the grids in a text, those so far.
    pub collected: Option<Vec<Reading>>,
    form: Form,
    /// Whether the file has shown itself to be source code or a document.
    is_document: bool,
    held: Option<Held>,
    /// How many puzzles and faults the file has had.
    items: u64,
    /// How many records with a grid it has had.
    grids: u64,
    /// The latest symbols whose values were beyond doubt.
    alphabet: Option<String>,
    /// The faults of values with no grid, while the file has had none.
    deferred: Vec<(u64, Fault)>,
    solutions: Solutions,
    loose: Loose,
}

impl<'r, 's> Resolver<'r, 's> {
    pub fn new(out: &'r mut Emitter<'s>, options: &'r ReadOptions) -> Self {
        Self {
            out,
            item: None,
            options,
            collected: None,
            form: Form::Unknown,
            is_document: false,
            held: None,
            items: 0,
            grids: 0,
            alphabet: None,
            deferred: Vec::new(),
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

    /// How many records with a grid it has been given.
    pub fn grids(&self) -> u64 {
        self.grids
    }

    /// Takes a line that is nothing but 81 cells. `text` is the line, unless the grid prints so.
    #[inline]
    pub fn bare(&mut self, line: u64, grid: Grid, text: Option<Box<str>>) -> Flow {
        if let Some(collected) = &mut self.collected {
            collected.push(Ok(grid.into()));
            return Ok(());
        }
        self.grids += 1;
        let held = Held { line, cells: grid.into(), entry: Entry { text, ..Entry::bare(grid) } };
        self.grid(Kind::Line, "", held)
    }

    /// Takes a record, and gives the index of its puzzle if that is sound.
    pub fn record(&mut self, mut record: Record) -> Flow<Option<usize>> {
        self.grids += u64::from(record.values.iter().any(|value| value.reading.is_some()));
        if let Some(collected) = &mut self.collected {
            collected.extend(record.values.into_iter().filter_map(|value| value.reading));
            return Ok(None);
        }
        record
            .values
            .iter()
            .filter_map(|value| value.reading.as_ref()?.as_ref().ok())
            .for_each(|cells| self.learn(cells));
        record.refuse_masks();
        let (chosen, mut entry) = (record.choose(self.column()), Entry::bare(Grid::EMPTY));
        let chosen = match chosen {
            Ok(chosen) => chosen,
            // The same would be said of every row.
            Err(error) if record.kind == Kind::Row && error != NoChoice::Nothing => {
                return Err(Halt::at(record.line, error));
            }
            Err(error) => {
                fields::add(&mut entry, &record, None, &self.loose.item, self.options);
                return self
                    .fault_with(record.line, error, record.text, entry.fields)
                    .map(|()| None);
            }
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
                fields::add(&mut entry, &record, Some(chosen), &self.loose.item, self.options);
                self.check_beside(record.values, None)?;
                return self.fault_with(line, cause, record.text, entry.fields).map(|()| None);
            }
        };
        if let Some(alphabet) = &self.alphabet {
            cells.relabel(alphabet);
        }
        let (kind, is_puzzle) = (record.kind, !cells.is_full());
        let before = &record.text[..record.values[chosen].range.start];
        let name = if record.is_line() { label(before) } else { name };
        (entry.text, entry.item) = (Some(record.text.into()), self.item);
        if kind == Kind::Quoted {
            self.mark_item(before);
        }
        fields::add(&mut entry, &record, Some(chosen), &self.loose.item, self.options);
        entry.stated = self.check_beside(record.values, Some(&cells.grid))?.map(Box::new);
        self.grid(kind, name, Held { line, cells, entry })?;
        Ok(is_puzzle.then_some(chosen))
    }

    /// The puzzle of the latest record, if that had one.
    fn latest(&self) -> Option<Grid> {
        self.held.as_ref().map(|held| held.cells.grid)
    }

    /// Takes something that stands where a puzzle should, and is none.
    pub fn fault(&mut self, line: u64, cause: impl ToString, text: &str) -> Flow {
        self.fault_with(line, cause, text, None)
    }

    /// As [`Resolver::fault`], for a record with these other columns.
    pub fn fault_with(
        &mut self,
        line: u64,
        cause: impl ToString,
        text: &str,
        fields: Option<String>,
    ) -> Flow {
        self.make_way()?;
        self.solutions.pass_on(self.form);
        let scope = if self.grids == 0 { Scope::Stray } else { Scope::Item };
        self.out.item(
            line,
            Err(Fault { fields, scope, ..Fault::format(in_item(cause, self.item), text) }),
        )
    }

    /// As [`Resolver::fault_with`], for a value with no grid. A file of only such values is one fault.
    pub fn barren(&mut self, line: u64, cause: &str, text: &str, fields: Option<String>) -> Flow {
        if !self.is_at_start() {
            return self.fault_with(line, cause, text, fields);
        }
        let fields = fields.filter(|fields| fields.len() < HELD / PROSE_LINES);
        self.deferred
            .push((line, Fault { fields, ..Fault::format(in_item(cause, self.item), text) }));
        if self.deferred.len() > PROSE_LINES {
            Err(Halt::none_in(self.deferred.len(), "value"))
        } else {
            Ok(())
        }
    }

    /// Counts an item that is about to be held or passed on, after those before it.
    #[inline]
    fn make_way(&mut self) -> Flow {
        if self.is_at_start() {
            self.deferred
                .drain(..)
                .try_for_each(|(line, fault)| self.out.item(line, Err(fault)))?;
        }
        self.release()?;
        self.items += 1;
        Ok(())
    }

    /// Passes on what is held, before the reader waits.
    pub fn idle(&mut self) -> Flow {
        if !self.awaits_solution() {
            self.release_puzzle()?;
        }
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
        self.make_way()?;
        self.held = Some(grid);
        Ok(())
    }

    /// Accounts for the grids beside a record's puzzle, and gives the one that is its solution.
    fn check_beside(&mut self, values: Vec<Value>, puzzle: Option<&Grid>) -> Flow<Option<Reading>> {
        let mut stated = None;
        for Value { name, line, reading, .. } in values {
            let Some(reading) = reading else { continue };
            let is_named = names::is_solution(name);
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
