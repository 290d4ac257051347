//! Text: lists, drawn grids, source code and prose. A puzzle is a line, or a block of lines.

mod line;
mod row;

pub use line::is_code;
use row::{Drawn, Row};

use super::blocks::{self, Blocks, Line, Piece, WIDE};
use super::cells::{self, Sign, misfit};
use super::emit::{Flow, Halt};
use super::likeness::{self, FEWEST_CELLS, Span, has_puzzle};
use super::limits::{LINE, LONG_LINE};
use super::names::{self, Role};
use super::record::{Kind, Record};
use super::resolver::{Form, Resolver};
use super::text::Text;
use super::{prose, sheet, tree};
use crate::engine::board::Grid;

/// How far past damaged bytes a puzzle is looked for, before the file is judged not to be text.
const DAMAGE_REACH: usize = 1 << 16;

/// How far a list of pairs or of single cells is looked into.
const REACH: usize = 4096;

/// After this many lines the sink may stop the reader, though they gave it nothing.
const TICK_LINES: u64 = 1 << 12;

/// What NumPy's `savetxt` writes after a digit.
const NUMPY_ZEROS: &str = ".000000000000000000e+00";

/// Whether a text may hold JSON or HTML, as a document does.
#[derive(Clone, Copy, PartialEq)]
pub enum Embeds {
    Trees,
    Nothing,
}

/// Finds the puzzles in the rest of a text.
pub fn read(text: &mut Text, resolver: &mut Resolver, embeds: Embeds) -> Flow {
    let (blocks, voids) = (Blocks::default(), Vec::new());
    let mut reader = Reader { text, resolver, embeds, blocks, blank: None, voids, symbols: 0 };
    while reader.next()? {}
    // Rows that a read error cut short are not the fault to report.
    if reader.text.check().is_ok() {
        reader.close_block()?;
    }
    reader.blocks.idle();
    reader.pass_pieces()?;
    Ok(reader.text.check()?)
}

/// Whether a line is the row of a drawn grid.
pub fn is_row(line: &str) -> bool {
    match row::classify(line, false) {
        Some(Drawn::Row(row)) => row.text().chars().count() == 9,
        other => matches!(other, Some(Drawn::Wrapped(_))),
    }
}

struct Reader<'t, 'a, 'r, 's> {
    text: &'t mut Text<'a>,
    resolver: &'t mut Resolver<'r, 's>,
    embeds: Embeds,
    blocks: Blocks,
    /// How the latest row with a blank wrote it.
    blank: Option<char>,
    /// The lines since the latest row that are rules or empty rows. The next row may tell which.
    voids: Vec<(u64, char)>,
    /// How many rows of symbols have come in a run.
    symbols: usize,
}

impl Reader<'_, '_, '_, '_> {
    /// Deals with the next line. False at the end of the text.
    fn next(&mut self) -> Flow<bool> {
        if self.text.may_wait() {
            self.blocks.idle();
            self.pass_pieces()?;
            self.resolver.idle()?;
        }
        let (number, is_rest) = (self.text.line(), self.text.is_within_line());
        let Some(bytes) = self.text.peek_bytes(0) else { return Ok(false) };
        let length = bytes.len();
        if let Some(grid) = cells::plain(bytes) {
            let text = bytes.contains(&b'0').then(|| String::from_utf8_lossy(bytes).into());
            self.text.take_line(length);
            if !self.blocks.is_empty() {
                self.close_block()?;
            }
            self.look_for_pairs(&grid);
            return self.resolver.bare(number, grid, text).map(|()| true);
        }
        let line = prose::clean(&String::from_utf8_lossy(bytes)).replace(NUMPY_ZEROS, "");
        if number.is_multiple_of(TICK_LINES) {
            self.resolver.out.idle()?;
        }
        if length > LINE {
            self.overlong(number, &line)?;
        } else if !self.embedded(&line, length)? && !self.single_cells(number, &line)? {
            self.text.take_line(length);
            if !self.drawn(number, &line)? {
                self.close_block()?;
                self.plain_line(number, &line, is_rest)?;
            }
        }
        Ok(true)
    }

    /// Reads what a document sets apart from its text: a Markdown or HTML table, or JSON in a fence.
    fn embedded(&mut self, line: &str, length: usize) -> Flow<bool> {
        let (start, is_fence) = (self.text.offset(), prose::is_fence(line));
        let has_trees = self.embeds == Embeds::Trees;
        let is_html =
            has_trees && ["<table", "<?xml"].iter().any(|it| line.trim_start().starts_with(it));
        let is_table = line.trim_start().starts_with('|') && {
            let rule = self.text.peek(length + 1).filter(|next| prose::is_table_rule(next));
            let first = rule.map(|rule| length + rule.len() + 2).and_then(|at| self.text.peek(at));
            let is_drawn = |row: &str| match row::classify(row, true) {
                Some(Drawn::Row(row)) => row.spots.len() > 5,
                other => other.is_some(),
            };
            let is_named = line.split('|').any(|name| names::role(name.trim()) == Role::Column);
            let is_named = is_named && line.matches('|').count() < 10;
            first.is_some_and(|row| {
                row.trim_start().starts_with('|') && (is_named || !is_drawn(&row))
            }) && !is_row(line)
        };
        if !is_fence && !is_html && !is_table {
            return Ok(false);
        }
        self.close_block()?;
        self.resolver.in_document();
        if is_table {
            sheet::read_markdown(self.text, self.resolver)?;
        } else if is_html {
            tree::xml::document(self.text, self.resolver)?;
        } else {
            self.text.take_line(length);
            let first = |line: &str| (!prose::is_comment(line)).then(|| tree::json::starts(line));
            if has_trees && self.text.look_ahead(REACH, first) == Some(true) {
                tree::json::document(self.text, self.resolver)?;
            }
        }
        Ok(self.text.offset() > start)
    }

    /// Reads a grid that has a line for each cell. False if `line` starts none.
    fn single_cells(&mut self, number: u64, line: &str) -> Flow<bool> {
        let cell = |line: &str| {
            Sign::of(Some(line.trim().trim_end_matches(',')).filter(|it| !it.is_empty())?)
        };
        if line.len() > 30 || cell(line).is_none() || !self.blocks.is_empty() {
            return Ok(false);
        }
        let (mut signs, mut lines) = (Vec::new(), 0);
        self.text.look_ahead(usize::MAX, |line| {
            let is_bracket = line.contains(['[', ']'])
                && line.trim_matches(['[', ']', ',', ' ', '\t']).is_empty();
            let is_done =
                signs.len() == 162 || cell(line).is_none() && (!is_bracket || signs.len() == 81);
            signs.extend(cell(line).filter(|_| !is_done));
            lines += usize::from(!is_done);
            (is_done || lines > REACH).then_some(())
        });
        let is_grid =
            |signs: &[Sign]| signs.len() >= FEWEST_CELLS && likeness::in_signs(signs).is_some();
        let parts = signs.chunks(if signs.len() == 162 { 81 } else { usize::MAX });
        // `line` has been cleaned, so as it stands in the text it may be no cell.
        if signs.is_empty() || !parts.clone().all(is_grid) {
            return Ok(false);
        }
        (0..lines).all(|_| self.text.skip_line());
        for (signs, line) in parts.zip((number..).step_by(81)) {
            let text: String = signs.iter().map(|sign| sign.char()).collect();
            self.resolver.record(Record::of(Kind::Drawn, line, &text, cells::read(signs)))?;
        }
        Ok(true)
    }

    /// Takes a line that is a row or lies between rows. False if it is neither.
    fn drawn(&mut self, number: u64, line: &str) -> Flow<bool> {
        // A post may point at cells from below.
        if line.contains('^') && line.trim_matches([' ', '^']).is_empty() && !self.blocks.is_empty()
        {
            return Ok(true);
        }
        let (rows, is_wrapped) = match row::classify(line, !self.symbols.is_multiple_of(9)) {
            None => return Ok(false),
            Some(Drawn::Row(row)) => (vec![row], false),
            Some(Drawn::Wrapped(rows)) => (rows, true),
            Some(gap) => {
                self.resolver.mark_item(line);
                match gap {
                    Drawn::Void(mark) if self.voids.len() < 9 => self.voids.push((number, mark)),
                    Drawn::Empty => {
                        self.take_voids();
                        self.blocks.push(Line { number, ..Line::default() });
                    }
                    _ if self.voids.is_empty() => self.blocks.rule(),
                    _ => self.voids.push((number, '=')),
                }
                self.voids.truncate(9);
                return self.pass_pieces().map(|()| true);
            }
        };
        // In a list, what is not plainly a row is what is left of a puzzle.
        let cells = rows[0].text().chars().count();
        let may_start = self.resolver.form() != Form::Lines
            || cells == 9
            || cells >= WIDE && line.trim().contains([' ', ',']);
        let is_puzzle = likeness::spaced(line)
            .is_some_and(|it| it.grid.conflict().is_none() && it.grid.clues() >= 17);
        if is_puzzle || !may_start && self.blocks.is_empty() {
            return Ok(false);
        }
        if is_wrapped {
            self.resolver.in_document();
            if ["[[", "{{", "((", "[ [", "{ {"].iter().any(|start| line.contains(start)) {
                self.close_block()?;
            }
        }
        for row in rows {
            self.symbols = if row::has_symbols(&row.text()) { self.symbols + 1 } else { 0 };
            self.blank = row.blank.or(self.blank);
            self.take_voids();
            let is_typed = row.blank == Some(' ');
            self.blocks.push(Line {
                number,
                text: line.into(),
                spots: row.spots,
                is_typed,
                is_apart: false,
            });
        }
        self.pass_pieces().map(|()| true)
    }

    /// Nine dashes are a row, not a rule, where a dash is a blank. So are bars with nothing between.
    fn take_voids(&mut self) {
        for (number, mark) in self.voids.drain(..) {
            let spots = Row::new(vec![Sign::BLANK; 9], None).spots;
            match self.blank == Some(mark) {
                true => self.blocks.push(Line { number, spots, ..Line::default() }),
                false => self.blocks.rule(),
            }
        }
    }

    fn close_block(&mut self) -> Flow {
        self.take_voids();
        self.symbols = 0;
        self.blocks.close();
        self.pass_pieces()
    }

    fn pass_pieces(&mut self) -> Flow {
        std::mem::take(&mut self.blocks.pieces).into_iter().try_for_each(|piece| match piece {
            // A few rows in source code may be any numbers.
            Piece::Grid(_, Err(_), lines)
                if lines.len() < 4
                    && self.resolver.is_document()
                    && lines[0].spots.len() < WIDE =>
            {
                lines.iter().try_for_each(|line| self.plain_line(line.number, &line.text, false))
            }
            Piece::Grid(line, reading, mut lines) => {
                lines.dedup_by_key(|line| line.number);
                let text = lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
                self.resolver.record(Record::of(Kind::Drawn, line, &text, reading)).map(drop)
            }
            Piece::Stray(line) => {
                let signs: Vec<_> = line.signs().collect();
                let is_wide_ruler = blocks::is_ruler(&signs) && line.text.trim().len() > 9;
                let has_letters = line.text.contains(char::is_alphabetic);
                match signs.len() {
                    _ if line.text.is_empty()
                        || is_wide_ruler && self.resolver.form() != Form::Lines =>
                    {
                        Ok(())
                    }
                    cells if cells > WIDE || has_letters => {
                        self.plain_line(line.number, &line.text, false)
                    }
                    cells => self.resolver.stray(line.number, &line.text, cells),
                }
            }
        })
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

    /// Takes a line that is no row. What JSON or XML left of one, `is_rest`, may hold a whole list.
    fn plain_line(&mut self, number: u64, line: &str, is_rest: bool) -> Flow {
        let mut spans = likeness::spans(line);
        if is_comment(line, &spans) {
            return self.resolver.loose(number, line);
        }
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
            _ if is_rest && line::read_list(number, line, &spans, self.resolver)? => return Ok(()),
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

    fn binary(&mut self, number: u64, line: &str) -> Flow {
        let mut rows = 0;
        let shows_text = |line: &str| {
            rows += usize::from(is_row(line));
            (rows == 9 || has_puzzle(line)).then_some(())
        };
        if self.resolver.is_at_start() && self.text.look_ahead(DAMAGE_REACH, shows_text).is_none() {
            self.text.check()?;
            // UTF-16 has a zero beside each ASCII character.
            let advice = if line.matches('\0').count() * 3 > line.len()
                && line.contains(|c: char| c.is_ascii_digit())
            {
                "; if it is UTF-16, save it with a byte-order mark or as UTF-8"
            } else {
                ""
            };
            return Err(Halt::Barren(format!("not text{advice}")));
        }
        self.resolver.fault(number, "not text", line)
    }
}

/// A comment's mark may also start a numbered puzzle, a row such as `;puzzle;hard`, or a puzzle that
/// has the mark among its symbols.
pub fn is_comment(line: &str, spans: &[Span]) -> bool {
    let first = line.split([' ', ':', ',', ';', '\t']).next().unwrap_or_default();
    let is_number =
        first.strip_prefix('#').is_some_and(|n| n.trim_end_matches('.').parse::<u32>().is_ok());
    let is_row = first.is_empty() && line.split(';').nth(2).is_some() && !line.starts_with(";;");
    let has_grid = spans.iter().any(|span| likeness::is_plain(&span.reading));
    let is_symbols =
        || matches!(likeness::word(first), Some(Ok(it)) if likeness::is_convincing(&it));
    prose::is_comment(line) && !((is_number || is_row) && has_grid || is_symbols())
}

/// Whether a line has control characters that no text has. Escapes come from coloured output.
pub fn is_binary(line: &str) -> bool {
    line.bytes().any(|byte| byte < b' ' && !matches!(byte, b'\t' | b'\n' | 0x07 | 0x0c | 0x1b))
}
