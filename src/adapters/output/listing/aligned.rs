//! Rows in columns of equal width: plain, or as a table of Markdown or LaTeX.

use std::borrow::Cow;
use std::io::{self, Write};
use std::iter::repeat_n;

use unicode_width::UnicodeWidthStr;

use super::Listing;
use crate::engine::prose::printable;
use crate::table::{ValueRef, as_text};

/// A table takes its widths from this many rows, and streams the rest.
const ROWS_MEASURED: usize = 1000;
/// A longer cell sticks out, rather than widening its column in every row.
const WIDEST_COLUMN: usize = 120;

/// What stands around and between the cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Plain,
    Markdown,
    Latex,
}

pub struct Aligned<'a> {
    markup: Markup,
    out: &'a mut dyn Write,
    /// The header and the first rows, until they are written.
    held: Vec<Vec<String>>,
    layout: Vec<Column>,
    line: String,
}

#[derive(Clone, Copy, Default)]
struct Column {
    width: usize,
    /// Text is set to the left, and numbers to the right.
    has_text: bool,
}

impl Markup {
    /// A cell that shows this text, whatever it holds.
    fn cell(self, text: Cow<'_, str>) -> Cow<'_, str> {
        let text =
            if is_printable_ascii(&text) { text } else { printable(&text).into_owned().into() };
        if self == Self::Plain {
            return text;
        }
        let mut cell = String::with_capacity(text.len());
        for (at, c) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
            let is_in_word = || {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            };
            match (self, c) {
                (Self::Markdown, '_') if is_in_word() => cell.push(c),
                (Self::Markdown, _) if r"\`*_[]<>|&~$".contains(c) => cell.extend(['\\', c]),
                (Self::Latex, '#' | '$' | '%' | '&' | '_' | '{' | '}') => cell.extend(['\\', c]),
                (Self::Latex, '\\') => cell += r"\textbackslash{}",
                (Self::Latex, '~') => cell += r"\textasciitilde{}",
                (Self::Latex, '^') => cell += r"\textasciicircum{}",
                (Self::Latex, '<') => cell += r"\textless{}",
                (Self::Latex, '>') => cell += r"\textgreater{}",
                (Self::Latex, '|') => cell += r"\textbar{}",
                // The end of the row before would take these for its options.
                (Self::Latex, '[' | '*') => cell.extend(['{', c, '}']),
                (Self::Latex, '-') if after.starts_with('-') => cell += "-{}",
                _ => cell.push(c),
            }
        }
        cell.into()
    }
}

/// The lines of a command's short list, with its first column to the left and the others to the right.
pub fn aligned<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut text = Vec::new();
    let mut list = Aligned::new(Markup::Plain, headings.into_iter(), &mut text);
    let mut lines = std::mem::take(&mut list.held);
    lines.extend(rows.into_iter().map(|row| row.map(|cell| printable(&cell).into_owned()).into()));
    list.layout[0].has_text = true;
    list.measure(&lines);
    lines.iter().try_for_each(|line| list.write_line(line)).expect("memory takes any line");
    String::from_utf8(text).expect("the cells are text")
}

fn is_printable_ascii(text: &str) -> bool {
    text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
}

impl<'a> Aligned<'a> {
    pub fn new<'n>(
        markup: Markup,
        names: impl Iterator<Item = &'n str>,
        out: &'a mut dyn Write,
    ) -> Self {
        let header: Vec<_> = names.map(|name| markup.cell(name.into()).into_owned()).collect();
        let layout = vec![Column::default(); header.len()];
        Self { markup, out, layout, held: vec![header], line: String::new() }
    }

    fn measure(&mut self, rows: &[Vec<String>]) {
        let narrowest = if self.markup == Markup::Markdown { 3 } else { 0 };
        for (index, column) in self.layout.iter_mut().enumerate() {
            let widths = rows.iter().map(|row| row[index].width().min(WIDEST_COLUMN));
            column.width = widths.fold(narrowest, usize::max);
        }
    }

    fn write_held(&mut self) -> io::Result<()> {
        let held = std::mem::take(&mut self.held);
        let Some((header, rows)) = held.split_first() else { return Ok(()) };
        self.measure(&held);
        if self.markup == Markup::Latex {
            let sides = self.layout.iter().map(|column| if column.has_text { 'l' } else { 'r' });
            writeln!(self.out, "\\begin{{tabular}}{{{}}}\n\\hline", sides.collect::<String>())?;
            self.write_line(header)?;
            writeln!(self.out, r"\hline")?;
        } else {
            let rule = |column: &Column| match (self.markup, column.has_text) {
                (Markup::Markdown, false) => "-".repeat(column.width - 1) + ":",
                _ => "-".repeat(column.width),
            };
            let rule: Vec<_> = self.layout.iter().map(rule).collect();
            self.write_line(header)?;
            self.write_line(&rule)?;
        }
        rows.iter().try_for_each(|row| self.write_line(row))
    }

    fn write_line(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        let [start, between, end] = match self.markup {
            Markup::Plain => ["", "  ", ""],
            Markup::Markdown => ["| ", " | ", " |"],
            Markup::Latex => ["", " & ", r" \\"],
        };
        let line = &mut self.line;
        line.clear();
        for (index, (cell, column)) in cells.into_iter().zip(&self.layout).enumerate() {
            let cell = cell.as_ref();
            // Cells hold no control character.
            let padding = column.width.saturating_sub(if cell.is_ascii() {
                cell.len()
            } else {
                cell.width()
            });
            let [left, right] = if column.has_text { [0, padding] } else { [padding, 0] };
            *line += if index == 0 { start } else { between };
            line.extend(repeat_n(' ', left));
            *line += cell;
            line.extend(repeat_n(' ', right));
        }
        *line += end;
        line.truncate(line.trim_end_matches(' ').len());
        line.push('\n');
        self.out.write_all(line.as_bytes())
    }
}

impl Listing for Aligned<'_> {
    fn row(&mut self, values: &[ValueRef<'_>]) -> io::Result<()> {
        let markup = self.markup;
        let cells = values.iter().map(|&value| markup.cell(as_text(value)));
        if self.held.is_empty() {
            return self.write_line(cells);
        }
        for (column, value) in self.layout.iter_mut().zip(values) {
            column.has_text |= matches!(value, ValueRef::Text(_) | ValueRef::Blob(_));
        }
        self.held.push(cells.map(Cow::into_owned).collect());
        if self.held.len() > ROWS_MEASURED {
            self.write_held()?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.write_held()?;
        if self.markup == Markup::Latex {
            writeln!(self.out, "\\hline\n\\end{{tabular}}")?;
        }
        Ok(())
    }
}
