//! Where in the text the grids are. Layouts decide nothing else: they yield records and loose text.
//!
//! Each line is judged as it comes, so a file may mix layouts and a pipe is answered at once.

mod block;
mod drawn;
mod json;
mod json_grid;
mod json_walk;
mod line;
mod row;
mod table;
mod wide;
mod xml;

use block::Block;
use row::Drawn;
use table::Table;

use super::cells::{self, misfit};
use super::emit::{Emitter, Flow, Halt};
use super::likeness::{self, Span, has_puzzle};
use super::limits::{LINE, LONG_LINE};
use super::options::ReadOptions;
use super::prose;
use super::resolver::{Form, Resolver};
use super::text::Text;
use crate::engine::board::Grid;

/// How far past damaged bytes a puzzle is looked for, before the file is judged not to be text.
const DAMAGE_REACH: usize = 1 << 16;

/// How far a list of pairs is looked into.
const REACH: usize = 4096;

/// After this many lines the sink may stop the reader, though they gave it nothing.
const TICK_LINES: u64 = 1 << 12;

/// What NumPy's `savetxt` writes after a digit.
const NUMPY_ZEROS: &str = ".000000000000000000e+00";

/// Finds the puzzles of one file.
pub fn read(text: &mut Text, options: &ReadOptions, out: &mut Emitter) -> Flow {
    let mut resolver = Resolver::new(out, options);
    let read = Reader::new(text, &mut resolver, Depth::File).run().and_then(|()| resolver.finish());
    if !matches!(read, Err(Halt::Stopped)) {
        resolver.release()?;
    }
    read
}

pub use json_walk::whole;

/// Every grid in a text, in order.
pub fn grids_in(text: &str) -> Vec<cells::Reading> {
    let (mut grids, options) = (None, ReadOptions::default());
    let _ =
        Emitter::source(&mut |_| std::ops::ControlFlow::Continue(()), &Default::default(), |out| {
            let mut resolver = Resolver::new(out, &options);
            resolver.collected = Some(Vec::new());
            resolver.in_document();
            let read = Reader::new(&mut Text::of(text, 1), &mut resolver, Depth::Element).run();
            grids = resolver.collected;
            read
        });
    grids.unwrap_or_default()
}

/// Whose text is being read.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    File,
    /// An element's, in which no further XML is looked for.
    Element,
}

struct Reader<'t, 'a, 'r, 's> {
    text: &'t mut Text<'a>,
    resolver: &'t mut Resolver<'r, 's>,
    depth: Depth,
    block: Block,
    table: Option<Table>,
    json: json::Shape,
    /// Whether the line being read is what JSON or XML left of one.
    is_rest: bool,
}

impl<'t, 'a, 'r, 's> Reader<'t, 'a, 'r, 's> {
    fn new(text: &'t mut Text<'a>, resolver: &'t mut Resolver<'r, 's>, depth: Depth) -> Self {
        Self {
            text,
            resolver,
            depth,
            block: Block::default(),
            table: None,
            json: json::Shape::default(),
            is_rest: false,
        }
    }

    fn run(mut self) -> Flow {
        let mut line = String::new();
        while self.next(&mut line)? {}
        // Rows that a read error cut short are not the fault to report.
        if self.text.check().is_ok() || self.block.is_complete() {
            self.close_block()?;
        }
        Ok(self.text.check()?)
    }

    /// Reads the next line into `line` and deals with it. False at the end of the text.
    fn next(&mut self, line: &mut String) -> Flow<bool> {
        if self.text.may_wait() {
            if self.block.is_settled() {
                self.block.end_grid();
                self.pass_pieces()?;
            }
            self.resolver.idle()?;
        }
        let number = self.text.line();
        let Some(bytes) = self.text.peek_bytes(0) else { return Ok(false) };
        let length = bytes.len();
        if let Some(grid) = cells::plain(bytes) {
            let text = bytes.contains(&b'0').then(|| String::from_utf8_lossy(bytes).into());
            self.text.take_line(length);
            if !self.block.is_empty() {
                self.close_block()?;
            }
            self.look_for_pairs(&grid);
            return self.resolver.bare(number, grid, text).map(|()| true);
        }
        // Joined files have a byte-order mark within, and old ones end with Ctrl-Z.
        let content = String::from_utf8_lossy(bytes);
        content.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').clone_into(line);
        if number.is_multiple_of(TICK_LINES) {
            self.resolver.tick()?;
        }
        if !self.structured(line)? {
            let length = self.text.peek_bytes(0).map_or(0, <[u8]>::len);
            if length > LINE {
                self.overlong(number, line)?;
            } else {
                self.is_rest = self.text.is_within_line();
                self.text.take_line(length);
                self.line(number, line)?;
            }
        }
        Ok(true)
    }

    /// Reads the JSON or XML that `line` starts. False if it starts none, or only resembles some.
    fn structured(&mut self, line: &str) -> Flow<bool> {
        let is_json = self.table.is_none() && self.block.is_empty() && json::starts(line);
        if !is_json && (self.depth == Depth::Element || !xml::starts(line)) {
            return Ok(false);
        }
        self.close_block()?;
        self.text.skip_byte_order_mark();
        match is_json {
            true => self.json.read(line, self.text, self.resolver),
            false => xml::read(self.text, self.resolver, |text, resolver| {
                Reader::new(text, resolver, Depth::Element).run()
            }),
        }
    }

    fn overlong(&mut self, number: u64, start: &str) -> Flow {
        self.close_block()?;
        if is_binary(start) && self.resolver.is_at_start() {
            return Err(Halt::Barren("not text".into()));
        }
        if !self.text.skip_line() {
            return Err(Halt::at(number, LONG_LINE));
        }
        self.resolver.fault(number, LONG_LINE, start)
    }

    fn line(&mut self, number: u64, line: &mut String) -> Flow {
        if line.contains(NUMPY_ZEROS) {
            *line = line.replace(NUMPY_ZEROS, "");
        }
        if prose::is_fence(line) || self.heads_markdown_grid(line) {
            self.resolver.in_document();
            return self.close_block();
        }
        if self.drawn(number, line)? {
            return Ok(());
        }
        self.close_block()?;
        // This tells a spreadsheet the delimiter.
        if line.starts_with("sep=") && line.trim_end().len() == 5 {
            return Ok(());
        }
        if self.is_comment(line) {
            return self.resolver.loose(number, line);
        }
        table::complete_row(line, self.text);
        self.update_table(line)?;
        match &mut self.table {
            Some(table) if !is_binary(line) || has_puzzle(line) => {
                table.read(number, line, self.resolver)
            }
            _ => self.plain_line(number, line),
        }
    }

    fn plain_line(&mut self, number: u64, line: &str) -> Flow {
        let mut spans = likeness::spans(line);
        if is_binary(line) && !spans.iter().any(|span| span.reading.is_ok()) {
            return self.binary(number, line);
        }
        // Outside a list, a long number is only a number.
        if self.resolver.is_document() {
            spans.retain(|span| span.reading.is_ok() || likeness::is_plain(&span.reading));
        }
        match &spans[..] {
            [] => return self.resolver.loose(number, line),
            [Span { reading: Ok(cells), .. }] => self.look_for_pairs(&cells.grid),
            _ if self.is_rest && line::read_list(number, line, &spans, self.resolver)? => {
                return Ok(());
            }
            _ => {}
        }
        line::read(number, line, spans, self.resolver)
    }

    /// Tells the resolver if `grid` solves the only puzzle so far, and statistics or another such pair follow.
    #[inline]
    fn look_for_pairs(&mut self, grid: &Grid) {
        if self.resolver.lone_puzzle().is_none_or(|puzzle| misfit(&puzzle, grid).is_some()) {
            return;
        }
        let mut puzzle = None;
        let judge = |text: &str| {
            let grid = likeness::spans(text).into_iter().find_map(|span| span.reading.ok());
            match (grid, puzzle) {
                _ if text.trim().is_empty() => None,
                (None, _) => {
                    let is_statistic =
                        prose::property(text).is_some_and(|(name, _)| prose::is_statistic(name));
                    Some(is_statistic || prose::is_remark(text))
                }
                (Some(cells), None) => {
                    puzzle = Some(cells.grid);
                    cells.is_full().then_some(false)
                }
                (Some(cells), Some(_)) => Some(cells.is_nearly_full()),
            }
        };
        if self.text.look_ahead(REACH, judge) == Some(true) {
            self.resolver.expect_solutions();
        }
    }

    /// A comment's mark may also start a numbered puzzle, a row such as `#N/A,...` or `;...`, or a
    /// puzzle that has the mark among its symbols.
    fn is_comment(&mut self, line: &str) -> bool {
        if !prose::is_comment(line) {
            return false;
        }
        let first = line.split([' ', ':', ',', ';', '\t']).next().unwrap_or_default();
        let is_number =
            first.strip_prefix('#').is_some_and(|n| n.trim_end_matches('.').parse::<u32>().is_ok());
        let is_field = first.len() != 1 && first.len() < 16 && !first.starts_with("//");
        let has_grid =
            || likeness::spans(line).iter().any(|span| likeness::is_plain(&span.reading));
        let is_symbols =
            matches!(likeness::word(first), Some(Ok(cells)) if likeness::is_convincing(&cells));
        let is_delimited =
            line.split(';').nth(2).is_some() && first.is_empty() && !line.starts_with(";;");
        let is_row = is_field
            && has_grid()
            && (self.table.is_some()
                || is_delimited
                || Table::detect(line, self.resolver.notes(), self.text)
                    .is_some_and(|table| table.header_line.is_some()));
        !(is_number && has_grid() || is_row || is_symbols)
    }

    /// Starts a table at its first row with a grid, and ends one at the next header or with its frame.
    fn update_table(&mut self, line: &str) -> Flow {
        let has_ended = |table: &mut Table| {
            table.is_header(line) || table.is_framed && !line.trim_start().starts_with('|')
        };
        if self.table.take_if(has_ended).is_some() {
            self.resolver.set_form(Form::Unknown);
        }
        if self.table.is_some() || self.resolver.form() != Form::Unknown {
            return Ok(());
        }
        self.table = Table::detect(line, self.resolver.notes(), self.text);
        let Some(table) = &mut self.table else { return Ok(()) };
        if table.is_framed {
            self.resolver.in_document();
        }
        let Some(header) = table.header_line else { return Ok(()) };
        // Rows without a grid looked like titles until now.
        let rows = self.resolver.take_notes().into_iter();
        rows.filter(|note| note.line > header && !note.is_comment())
            .try_for_each(|note| table.read(note.line, &note.text, self.resolver))
    }

    fn binary(&mut self, number: u64, line: &str) -> Flow {
        let mut rows = 0;
        let shows_text = |line: &str| {
            let is_row = matches!(row::classify(line), Some(Drawn::Row(row)) if row.len() == 9);
            rows += usize::from(is_row);
            (rows == 9 || has_puzzle(line)).then_some(())
        };
        if self.resolver.is_at_start() && self.text.look_ahead(DAMAGE_REACH, shows_text).is_none() {
            self.text.check()?;
            return Err(Halt::Barren("not text".into()));
        }
        self.resolver.fault(number, "not text", line)
    }
}

/// Whether a line has control characters that no text has. Escapes come from coloured output.
fn is_binary(line: &str) -> bool {
    line.bytes().any(|byte| byte < b' ' && !matches!(byte, b'\t' | b'\n' | 0x07 | 0x0c | 0x1b))
}
