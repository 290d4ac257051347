//! The one place that decides what becomes of a grid.
//!
//! The shapes hand it records and other text. Whatever looks like a grid in them ends as exactly one of a
//! puzzle, a stated solution, a reported skip or a fault.

mod notes;
mod places;
mod solutions;

use notes::Notes;
use places::Places;
pub use places::{is_cell_record, placed};
use solutions::Solutions;

use super::cells::{Cells, Reading, changed_given, fits};
use super::emit::{Emitter, Flow, Halt};
use super::item::{Entry, Fault, Scope, in_item};
use super::limits::{HELD, PROSE_LINES};
use super::options::ReadOptions;
use super::record::{self, Form, Member, NoChoice, Record, is_open};
use super::value::text_of;
use super::{fields, likeness, names};
use crate::engine::board::{Grid, canonical};
use crate::engine::prose::counted;

/// A puzzle that is held back, since what follows may add to it.
struct Held {
    line: u64,
    cells: Cells,
    /// All of its entry but the cells.
    entry: Entry,
}

/// Resolves the records and the other text of one file.
pub struct Resolver<'r, 's> {
    pub out: &'r mut Emitter<'s>,
    pub options: &'r ReadOptions,
    /// The place of the next record in a list that shares one line.
    pub item: Option<usize>,
    /// How the latest puzzle was written.
    form: Option<Form>,
    /// Whether the file has shown itself to be source code or a document.
    is_document: bool,
    has_grids: bool,
    held: Option<Held>,
    /// How many puzzles and faults the file has had.
    pub items: u64,
    /// How many lines, rows or values it has had since its latest grid, and their bytes.
    barren: (usize, usize),
    /// The latest symbols whose values were beyond doubt.
    alphabet: Option<String>,
    /// The faults of values with no grid, while the file has had none.
    deferred: Vec<(u64, Fault)>,
    solutions: Solutions,
    notes: Notes,
    places: Places,
}

impl<'r, 's> Resolver<'r, 's> {
    /// Runs `read` with a resolver, and passes on what that holds at the end.
    pub fn run(
        out: &'r mut Emitter<'s>,
        options: &'r ReadOptions,
        read: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let mut this = Self {
            out,
            options,
            item: None,
            form: None,
            is_document: false,
            has_grids: false,
            held: None,
            items: 0,
            barren: (0, 0),
            alphabet: None,
            deferred: Vec::new(),
            solutions: Solutions::default(),
            notes: Notes::default(),
            places: Places::default(),
        };
        let read = read(&mut this);
        if !matches!(read, Err(Halt::Stopped)) {
            this.end_cells()?;
            read.as_ref().map_or(Ok(()), |()| this.finish())?;
            this.release()?;
        }
        read
    }

    /// Says that the file is source code or a document.
    pub fn in_document(&mut self) {
        self.is_document = true;
        self.form = self.form.map(|form| if form == Form::List { Form::Document } else { form });
    }

    pub fn is_document(&self) -> bool {
        self.is_document || self.form == Some(Form::Document)
    }

    /// Whether the file has given no item yet.
    pub fn is_at_start(&self) -> bool {
        self.items == 0
    }

    /// The index of a record's puzzle.
    pub fn choose(&self, members: &[Member]) -> Result<usize, NoChoice> {
        record::choose(members, self.options.column.as_deref())
    }

    /// Counts a line, a row or a value, and gives up the file after too many with no grid.
    pub fn tally(&mut self, bytes: usize, unit: &str) -> Flow {
        self.barren = (self.barren.0 + 1, self.barren.1 + bytes);
        if self.barren.0 > PROSE_LINES || self.barren.1 > HELD {
            let seen = counted(self.barren.0 as u64, unit);
            return Err(Halt::Barren(format!("{} in {seen}{}", Emitter::NOTHING, Halt::REST)));
        }
        Ok(())
    }

    /// Takes a line that is nothing but 81 cells. `text` is the line, unless the grid prints so.
    #[inline]
    pub fn bare(&mut self, line: u64, grid: Grid, text: Option<Box<str>>) -> Flow {
        (self.has_grids, self.barren) = (true, (0, 0));
        let entry = Entry { text, ..Entry::bare(grid) };
        self.grid(Form::List, "", Held { line, cells: grid.into(), entry })
    }

    /// Takes a record, and which of its members is its puzzle.
    pub fn record(&mut self, record: Record, choice: Result<usize, NoChoice>) -> Flow {
        let Record { form, mut line, mut text, mut members } = record;
        for reading in members.iter().flat_map(|member| &member.grids) {
            (self.has_grids, self.barren) = (true, (0, 0));
            reading.iter().for_each(|cells| self.learn(cells));
        }
        let chosen = *choice.as_ref().unwrap_or(&usize::MAX);
        let mut entry = Entry::bare(Grid::EMPTY);
        for (at, Member { name, value, .. }) in members.iter().enumerate() {
            match (value, self.options.is_aside(name)) {
                (Some(value), _) if at == chosen && text.is_empty() => text = text_of(value),
                (Some(value), true) => fields::add_as_is(&mut entry.fields, name, value),
                (Some(value), false) if at != chosen => fields::add(&mut entry.fields, name, value),
                _ => {}
            }
        }
        let reading = choice.map_err(|error| error.to_string()).and_then(|at| {
            let member = &mut members[at];
            if member.grids.is_empty() {
                let place =
                    if form == Form::List { "in the column" } else { "found under the key" };
                return Err(format!("no puzzle {place} {}", member.name));
            }
            line = member.line;
            let grid = member.grids.remove(member.main());
            let is_listed = likeness::has_triples(&text) && !fits(&grid);
            (if is_listed { Err(likeness::TRIPLES) } else { grid })
                .map_err(|error| error.to_string())
        });
        let mut cells = match reading {
            Ok(cells) => cells,
            Err(cause) => {
                if form != Form::List {
                    self.begin(form)?;
                }
                // The fault of a record with no one puzzle accounts for all of its grids.
                members.retain(|_| chosen < usize::MAX);
                self.check_beside(&mut members, None)?;
                let fault = Fault { fields: entry.fields, ..Fault::format(cause, &text) };
                return self.send(line, fault);
            }
        };
        self.alphabet.iter().for_each(|alphabet| cells.relabel(alphabet));
        (entry.text, entry.item) = ((!text.is_empty()).then(|| text.into()), self.item.take());
        entry.stated = self.check_beside(&mut members, Some(&cells.grid))?.map(Box::new);
        self.grid(form, &members[chosen].name, Held { line, cells, entry })
    }

    /// Takes something that stands where a puzzle should, and is none.
    pub fn fault(&mut self, line: u64, cause: impl ToString, text: &str) -> Flow {
        self.send(line, Fault::format(cause, text))
    }

    /// As [`Resolver::fault`], for a value with no grid. A file of only such values is one fault.
    pub fn barren(&mut self, line: u64, mut fault: Fault) -> Flow {
        if !self.is_at_start() {
            return self.send(line, fault);
        }
        self.tally(fault.fields.as_ref().map_or(0, String::len), "value")?;
        fault.message = in_item(fault.message, self.item.take());
        self.deferred.push((line, fault));
        Ok(())
    }

    fn send(&mut self, line: u64, fault: Fault) -> Flow {
        let message = in_item(fault.message, self.item.take());
        let scope = if self.has_grids { Scope::Item } else { Scope::Stray };
        self.make_way()?;
        self.solutions.pass_on(self.form);
        self.out.item(line, Err(Fault { message, scope, ..fault }))
    }

    /// Counts an item that is about to be held or passed on, after those before it.
    #[inline]
    fn make_way(&mut self) -> Flow {
        if self.is_at_start() {
            self.deferred.drain(..).try_for_each(|(line, it)| self.out.item(line, Err(it)))?;
        }
        self.items += 1;
        self.release()
    }

    /// Passes on what is held, before the reader waits.
    pub fn idle(&mut self) -> Flow {
        if !self.awaits_solution() {
            self.release_puzzle()?;
        }
        self.out.idle()
    }

    /// Passes on all that is held.
    #[inline]
    fn release(&mut self) -> Flow {
        self.release_puzzle()?;
        self.held = self.solutions.early.take();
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
    fn grid(&mut self, form: Form, name: &str, mut grid: Held) -> Flow {
        if grid.cells.is_nearly_full() {
            let Some(unclaimed) = self.solution(form, name, grid)? else { return Ok(()) };
            grid = unclaimed;
        }
        // An `.sdk` file may have its player's progress below its puzzle.
        if form == Form::Drawn && self.form == Some(form) && self.notes.end_with("state") {
            self.forget_notes();
            self.add_field("state", &grid.cells.grid.to_string());
            return Ok(());
        }
        for (name, value) in self.begin(form)? {
            fields::add_text(&mut grid.entry.fields, &name, &value);
        }
        self.solutions.open(&mut grid, self.form);
        self.make_way()?;
        self.held = Some(grid);
        Ok(())
    }

    /// Adds to the fields of the latest puzzle.
    fn add_field(&mut self, name: &str, text: &str) {
        let fields = self.held.as_mut().map(|held| &mut held.entry.fields);
        if let Some(fields) = fields.filter(|it| it.as_ref().is_none_or(|it| it.len() < HELD)) {
            fields::add_text(fields, name, text);
        }
    }

    /// Accounts for the grids beside a record's puzzle, and gives the one that is its solution.
    fn check_beside(
        &mut self,
        members: &mut [Member],
        puzzle: Option<&Grid>,
    ) -> Flow<Option<Reading>> {
        let mut stated = None;
        for Member { name, line, grids, .. } in members {
            for reading in grids.drain(..) {
                let is_named =
                    names::is_solution(name) && (reading.is_ok() || likeness::is_plain(&reading));
                if is_named || !is_open(&reading) && stated.is_none() {
                    stated = Some(reading);
                } else if self.options.column.is_none() {
                    self.skip(*line, &reading, puzzle, "beside the puzzle")?;
                }
            }
        }
        Ok(stated)
    }

    /// Reports a grid that is not read, unless it is `puzzle` at a later stage or in its canonical form.
    fn skip(&mut self, line: u64, reading: &Reading, puzzle: Option<&Grid>, place: &str) -> Flow {
        let is_same = |(puzzle, cells): (&Grid, &Cells)| {
            changed_given(puzzle, &cells.grid).is_none()
                || puzzle.clues() == cells.grid.clues() && canonical(puzzle) == cells.grid
        };
        if !likeness::is_plain(reading) || puzzle.zip(reading.as_ref().ok()).is_some_and(is_same) {
            return Ok(());
        }
        let detail = reading.as_ref().map_or_else(ToString::to_string, |it| it.grid.to_string());
        self.out.skipped(line, format!("a grid {place} is not read: {detail}"))
    }

    /// Notes the values of a grid's symbols, which a puzzle that lacks one of them may leave in doubt.
    fn learn(&mut self, cells: &Cells) {
        let is_new = |alphabet: &&str| self.alphabet.as_deref() != Some(alphabet);
        let Some(alphabet) = cells.alphabet().filter(is_new) else { return };
        self.alphabet = Some(alphabet.to_owned());
        if let Some(held) = &mut self.held {
            held.cells.relabel(alphabet);
            self.solutions.unanswered = self.solutions.unanswered.and(Some(held.cells.grid));
        }
    }
}
