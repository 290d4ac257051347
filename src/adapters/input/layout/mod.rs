//! The third layer: where in the text the puzzles are.
//!
//! Each line is judged as it comes, so a file may mix layouts and a pipe is answered at once.

mod block;
mod json;
mod json_grid;
mod line;
mod notes;
mod record;
mod row;
mod sequence;
mod table;
mod xml;

use block::{Block, Line, Piece};
use record::NoChoice;
use row::{Drawn, Row};
use sequence::{Form, Sequence};
use table::{RowError, Table};

use super::cells::{self, CellError};
use super::emit::{Emitter, Flow, Halt};
use super::limits::LINE;
use super::text::Text;
use super::{Entry, ReadOptions};
use crate::engine::board::Puzzle;

/// How far past damaged bytes a puzzle is looked for, before the file is judged not to be text.
const DAMAGE_REACH: usize = 1 << 16;

/// Finds the puzzles of one file.
pub fn read(text: &mut Text, options: &ReadOptions, out: &mut Emitter) -> Flow {
    let mut reader = Reader {
        text,
        column: options.column.as_deref(),
        sequence: Sequence::new(out),
        block: Block::default(),
        table: None,
        json: json::Shape::default(),
    };
    let mut line = String::new();
    while reader.next(&mut line)? {}
    // Rows that a read error cut short are not the fault to report.
    if reader.text.check().is_ok() || reader.block.is_complete() {
        reader.close_block()?;
    }
    reader.text.check()?;
    reader.sequence.finish()
}

struct Reader<'r, 'a, 's> {
    text: &'r mut Text<'a>,
    column: Option<&'r str>,
    sequence: Sequence<'r, 's>,
    block: Block,
    table: Option<Table>,
    json: json::Shape,
}

impl Reader<'_, '_, '_> {
    /// Reads the next line into `line` and deals with it. False at the end of the text.
    fn next(&mut self, line: &mut String) -> Flow<bool> {
        if self.text.may_wait() {
            if self.block.is_complete() {
                self.block.end_grid();
                self.pass_pieces()?;
            }
            self.sequence.idle()?;
        }
        let number = self.text.line();
        let Some(bytes) = self.text.peek_bytes(0) else { return Ok(false) };
        let length = bytes.len();
        if let Some(grid) = cells::plain(bytes) {
            let text = bytes.contains(&b'0').then(|| String::from_utf8_lossy(bytes).into());
            self.text.take_line(length);
            return self.one_line(number, Entry { text, ..Entry::bare(grid) }).map(|()| true);
        }
        // Joined files have a byte-order mark within, and old ones end with Ctrl-Z.
        let content = String::from_utf8_lossy(bytes);
        content.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').clone_into(line);
        if !self.structured(line)? {
            if length > LINE {
                self.overlong(number, line)?;
            } else {
                self.text.take_line(length);
                self.line(number, line)?;
            }
        }
        Ok(true)
    }

    /// Reads the JSON or XML that `line` starts, if it starts any.
    fn structured(&mut self, line: &str) -> Flow<bool> {
        let is_json = self.table.is_none() && self.block.is_empty() && json::starts(line);
        if !is_json && !xml::starts(line) {
            return Ok(false);
        }
        self.close_block()?;
        self.text.skip_byte_order_mark();
        let out = self.sequence.structured();
        match is_json {
            true => self.json.read(line, self.text, self.column, out)?,
            false => xml::read(self.text, self.column, out)?,
        }
        Ok(true)
    }

    fn overlong(&mut self, number: u64, start: &str) -> Flow {
        const CAUSE: &str = "the line is longer than the limit of 1 MiB";
        self.close_block()?;
        if is_binary(start) && self.sequence.is_at_start() {
            return Err(Halt::file("not text"));
        }
        if !self.text.skip_line() {
            return Err(Halt::at(number, CAUSE));
        }
        self.sequence.fault(number, CAUSE, start)
    }

    fn line(&mut self, number: u64, line: &mut String) -> Flow {
        let row = match row::classify(line) {
            Some(Drawn::Gap(gap)) => {
                self.block.gap(number, gap);
                return Ok(());
            }
            Some(Drawn::Row(row)) => Some(row).filter(|row| self.belongs_to_grid(row, line)),
            None => self.block.wants_symbols().then(|| row::among_symbols(line)).flatten(),
        };
        if let Some(row) = row {
            self.block.row(Line { number, text: line.clone(), row });
            return self.pass_pieces();
        }
        self.close_block()?;
        if notes::is_markup(line) {
            Ok(())
        } else if self.is_comment(line) {
            self.sequence.note(number, line)
        } else {
            table::complete_row(line, self.text);
            self.update_table(line)?;
            self.row_or_line(number, line)
        }
    }

    fn row_or_line(&mut self, number: u64, line: &str) -> Flow {
        if self.table.is_some() && (!is_binary(line) || line::has_puzzle(line)) {
            return self.table_row(number, line);
        }
        match line::read(line, self.column) {
            Some(Ok(entry)) => self.one_line(number, entry),
            _ if is_binary(line) => self.binary(number, line),
            Some(Err(error)) => self.sequence.fault(number, error, line),
            None => self.sequence.note(number, line),
        }
    }

    /// Whether a line that could be a row is one, and not a puzzle or what is left of one.
    fn belongs_to_grid(&self, row: &Row, line: &str) -> bool {
        let is_puzzle = || cells::spaced(line).is_some_and(|cells| Puzzle::new(cells.grid).is_ok());
        let may_start = match self.sequence.form() {
            Form::Lines => self.table.is_none() && row.len() == 9,
            _ => true,
        };
        (may_start || !self.block.is_empty()) && !is_puzzle()
    }

    fn close_block(&mut self) -> Flow {
        self.block.close();
        self.pass_pieces()
    }

    fn pass_pieces(&mut self) -> Flow {
        self.block.take_pieces().into_iter().try_for_each(|piece| match piece {
            Piece::Grid(line, cells, text) => self.sequence.drawn(line, Entry::new(cells, &text)),
            Piece::Fault(line, cause, text) => self.sequence.drawn_fault(line, cause, &text),
            Piece::Stray(Line { number, text, row }) => {
                self.sequence.stray(number, &text, CellError::Length(row.len()))
            }
        })
    }

    fn one_line(&mut self, number: u64, entry: Entry) -> Flow {
        if !self.block.is_empty() {
            self.close_block()?;
        }
        self.sequence.one_line(number, entry, self.text)
    }

    /// A comment's mark may also start a numbered puzzle, a row such as `#N/A,...` or `;...`, or a
    /// puzzle that has the mark among its symbols.
    fn is_comment(&self, line: &str) -> bool {
        if !notes::is_comment(line) {
            return false;
        }
        let mut words = line.split([' ', ':', ',', ';', '\t']);
        let first = words.next().unwrap_or_default();
        let is_number = first.strip_prefix('#').is_some_and(|n| n.parse::<u32>().is_ok());
        let is_field = first.len() != 1 && first.len() < 16 && !first.starts_with("//");
        let is_row = || match &self.table {
            Some(_) => line::has_puzzle(line),
            None => {
                Table::detect(line, self.sequence.notes()).is_some_and(|t| t.header_line.is_some())
            }
        };
        let is_symbols =
            || matches!(cells::word(first), Some(Ok(cells)) if cells::is_convincing(&cells));
        !(is_number && line::has_puzzle(line) || is_field && is_row() || is_symbols())
    }

    /// Starts a table at its first row with a grid, and ends one at the next header.
    fn update_table(&mut self, line: &str) -> Flow {
        if self.table.take_if(|table| table.is_header(line)).is_some() {
            self.sequence.restart();
        }
        if self.table.is_some() || self.sequence.form() != Form::Unknown {
            return Ok(());
        }
        self.table = Table::detect(line, self.sequence.notes());
        let Some(header) = self.table.as_ref().and_then(|table| table.header_line) else {
            return Ok(());
        };
        // Rows without a grid looked like titles until now.
        let rows = self.sequence.take_notes().into_iter();
        rows.filter(|note| note.line > header && !note.is_comment())
            .try_for_each(|note| self.table_row(note.line, &note.text))
    }

    fn table_row(&mut self, number: u64, line: &str) -> Flow {
        let Some(table) = &mut self.table else { return Ok(()) };
        let has_header = table.header_line.is_some();
        match table.read(line, self.column) {
            Ok(entry) => self.one_line(number, entry),
            // The same would be said of every row.
            Err(RowError::Choice(error)) if error != NoChoice::Nothing => {
                Err(Halt::at(number, error))
            }
            Err(_) if !has_header && notes::is_heading(line) => self.sequence.note(number, line),
            Err(error) => self.sequence.fault(number, error, line),
        }
    }

    fn binary(&mut self, number: u64, line: &str) -> Flow {
        let mut rows = 0;
        let shows_text = |line: &str| {
            let is_row = matches!(row::classify(line), Some(Drawn::Row(row)) if row.len() == 9);
            rows += usize::from(is_row);
            (rows == 9 || line::has_puzzle(line)).then_some(())
        };
        if self.sequence.is_at_start() && self.text.look_ahead(DAMAGE_REACH, shows_text).is_none() {
            self.text.check()?;
            return Err(Halt::file("not text"));
        }
        self.sequence.fault(number, "not text", line)
    }
}

/// Whether a line has control characters that no text has. Escapes come from coloured output.
fn is_binary(line: &str) -> bool {
    line.bytes().any(|byte| byte < b' ' && !matches!(byte, b'\t' | b'\n' | 0x07 | 0x0c | 0x1b))
}
