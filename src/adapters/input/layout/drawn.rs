//! Which lines are the rows of a drawn grid.

use super::Reader;
use super::block::Piece;
use super::row::{self, Blank, Drawn, Gap, Line, Row, WIDE};
use crate::adapters::input::emit::Flow;
use crate::adapters::input::likeness::{self, has_puzzle};
use crate::adapters::input::record::{Kind, Record};
use crate::adapters::input::resolver::Form;
use crate::engine::board::Puzzle;

/// How far a Markdown table is looked into.
const REACH: usize = 4096;

impl Reader<'_, '_, '_, '_> {
    /// Gives the block a line that is a row or lies between rows. False if it is neither.
    pub(super) fn drawn(&mut self, number: u64, line: &str) -> Flow<bool> {
        let drawn = row::classify(line);
        let is_wrapped = matches!(drawn, Some(Drawn::Wrapped(_)));
        let rows = match drawn {
            Some(Drawn::Gap(gap)) => {
                self.resolver.mark_item(line);
                self.block.gap(number, gap);
                return Ok(true);
            }
            Some(Drawn::Row(row)) => vec![row],
            Some(Drawn::Wrapped(rows)) => rows,
            None => self
                .block
                .wants_symbols()
                .then(|| row::among_symbols(line))
                .flatten()
                .into_iter()
                .collect(),
        };
        if !rows.first().is_some_and(|row| self.belongs_to_grid(row, line)) {
            return Ok(false);
        }
        if is_wrapped && ["[[", "{{", "((", "[ [", "{ {"].iter().any(|start| line.contains(start)) {
            self.block.close();
        }
        for row in rows {
            self.block.row(Line { number, text: line.to_owned(), row, is_wrapped });
        }
        self.pass_pieces().map(|()| true)
    }

    /// Whether a line that could be a row is one, and not a puzzle or what is left of one.
    fn belongs_to_grid(&self, row: &Row, line: &str) -> bool {
        let is_puzzle =
            || likeness::spaced(line).is_some_and(|cells| Puzzle::new(cells.grid).is_ok());
        let may_start = match self.resolver.form() {
            _ if self.table.as_ref().is_some_and(|table| !table.is_framed) => false,
            Form::Lines => row.len() == 9 || row.len() >= WIDE && line.trim().contains([' ', ',']),
            _ => true,
        };
        (may_start || !self.block.is_empty()) && !is_puzzle()
    }

    /// Whether `line` is the header of a Markdown table with a row for each of a grid's. If so, the
    /// rule below it is taken too.
    pub(super) fn heads_markdown_grid(&mut self, line: &str) -> bool {
        let is_in_table =
            |line: &str| line.trim_start().starts_with('|') && line.matches('|').count() >= 10;
        if !is_in_table(line)
            || self.table.is_some()
            || !self.block.is_empty() && !self.block.is_complete()
        {
            return false;
        }
        let (mut lines, mut is_table) = (0, true);
        self.text.look_ahead(REACH, |next| {
            if !is_in_table(next) {
                return Some(());
            }
            let gap =
                if let Some(Drawn::Gap(gap)) = row::classify(next) { Some(gap) } else { None };
            // Only the header has a rule below it. In a lattice every row has.
            is_table = match lines {
                0 => matches!(gap, Some(Gap::Rule | Gap::Void(Blank::Mark('-')))),
                _ => gap != Some(Gap::Rule),
            };
            lines += 1;
            (!is_table).then_some(())
        });
        // With only eight rows below it, the header is the first row, unless it numbers the columns.
        let is_ruler = || matches!(row::classify(line), Some(Drawn::Row(row)) if row.is_ruler());
        let is_header = is_table && (lines > 9 || lines > 4 && is_ruler()) && !has_puzzle(line);
        let rule = self.text.peek_bytes(0).map(<[u8]>::len).filter(|_| is_header);
        let is_grid =
            rule.and_then(|rule| Some(row::classify(&self.text.peek(rule + 1)?).is_some()));
        if let (Some(rule), Some(true)) = (rule, is_grid) {
            self.text.take_line(rule);
        }
        is_grid == Some(true)
    }

    pub(super) fn close_block(&mut self) -> Flow {
        self.block.close();
        self.pass_pieces()
    }

    pub(super) fn pass_pieces(&mut self) -> Flow {
        self.block.take_pieces().into_iter().try_for_each(|piece| match piece {
            Piece::Grid(line, reading, text) => {
                self.resolver.record(Record::of(Kind::Drawn, line, &text, reading)).map(drop)
            }
            Piece::Stray(Line { number, text, row, is_wrapped }) => {
                let is_ruler =
                    row.is_ruler() && text.trim().len() > 9 && self.resolver.form() != Form::Lines;
                match row.len() {
                    _ if is_ruler => Ok(()),
                    cells
                        if cells > WIDE
                            || is_wrapped
                            || row.has_symbols() && cells == 9 && row.blank.is_some() =>
                    {
                        self.plain_line(number, &text)
                    }
                    cells => self.resolver.stray(number, &text, cells),
                }
            }
        })
    }
}
