//! A page to print: the puzzles, then their solutions.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::spool::in_temporary_folder;
use super::{Output, Record};
use crate::engine::board::{Grid, Puzzle};

const BUFFER_BYTES: usize = 1 << 16;
/// A blank, a digit and a given: each with its length, and the place of its digit.
const CELLS: [([u8; 17], usize, usize); 3] =
    [(*b"<td></td>_       ", 9, 9), (*b"<td>_</td>       ", 10, 4), (*b"<td><b>_</b></td>", 17, 7)];

/// Writes the puzzles as they come. Their solutions wait in a temporary file.
pub struct Booklet<'a> {
    puzzles: Sheets<&'a mut Output>,
    solutions: Sheets<BufWriter<File>>,
}

/// Grids, so many to a printed page.
struct Sheets<W> {
    out: W,
    class: &'static str,
    heading: String,
    per_sheet: u64,
    count: u64,
}

impl<'a> Booklet<'a> {
    /// Starts the page, with the headings of its two parts and perhaps a size for their captions, in points.
    pub fn new(
        output: &'a mut Output,
        [title, solutions]: [&str; 2],
        language: &str,
        text_size: Option<f32>,
    ) -> io::Result<Self> {
        let head = html! {
            head {
                meta charset="utf-8";
                meta name="generator" content="ninefold";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("booklet.css"))) }
                @if let Some(size) = text_size { style { "figcaption { font-size: " (size) "pt; }" } }
            }
        };
        let language = html! { (language) };
        writeln!(output, "{}<html lang=\"{}\">{}<body>", DOCTYPE.0, language.0, head.0)?;
        let later = tempfile::tempfile().map_err(in_temporary_folder)?;
        let later = BufWriter::with_capacity(BUFFER_BYTES, later);
        Ok(Self {
            puzzles: Sheets::new(output, "puzzles", title, 4),
            solutions: Sheets::new(later, "solutions", solutions, 12),
        })
    }

    /// Adds a puzzle, with its label and its level as they are to be printed.
    pub fn write(&mut self, record: &Record, label: &str, level: &str) -> io::Result<()> {
        let Puzzle { grid, solution } = &record.puzzle;
        self.puzzles.add(
            Some(record),
            label,
            Some(level).filter(|level| !level.is_empty()),
            &table(grid, grid),
        )?;
        self.solutions.add(None, label, None, &table(solution, grid))
    }

    /// Adds the solutions, and ends the page.
    pub fn finish(self) -> io::Result<()> {
        let output = self.puzzles.finish()?;
        let mut later =
            self.solutions.finish()?.into_inner().map_err(|error| error.into_error())?;
        later.rewind()?;
        io::copy(&mut BufReader::with_capacity(BUFFER_BYTES, later), output)?;
        writeln!(output, "</body></html>")
    }
}

impl<W: Write> Sheets<W> {
    fn new(out: W, class: &'static str, heading: &str, per_sheet: u64) -> Self {
        Self { out, class, heading: heading.to_owned(), per_sheet, count: 0 }
    }

    /// A puzzle's label and level also stand in attributes, from which a collection can be loaded.
    fn add(
        &mut self,
        record: Option<&Record>,
        label: &str,
        level: Option<&str>,
        table: &Markup,
    ) -> io::Result<()> {
        if self.count.is_multiple_of(self.per_sheet) {
            self.end_sheet()?;
            let heading = html! { h2 dir="auto" { (self.heading) } };
            writeln!(self.out, "<section class=\"{}\">{}", self.class, heading.0)?;
        }
        self.count += 1;
        let figure = html! {
            figure data-label=[record.map(|record| &record.label)] data-level=[record.and_then(|record| record.level.as_ref())] {
                figcaption { b { (label) } @if let Some(level) = level { " " span { (level) } } }
                (table)
            }
        };
        writeln!(self.out, "{}", figure.0)
    }

    fn end_sheet(&mut self) -> io::Result<()> {
        if self.count > 0 { writeln!(self.out, "</section>") } else { Ok(()) }
    }

    fn finish(mut self) -> io::Result<W> {
        self.end_sheet().map(|()| self.out)
    }
}

/// The grid `shown`, with the digits of `givens` in bold.
fn table(shown: &Grid, givens: &Grid) -> Markup {
    let mut table = Vec::with_capacity(1600);
    table.extend_from_slice(b"<table>");
    for (shown, givens) in shown.values().chunks(9).zip(givens.values().chunks(9)) {
        table.extend_from_slice(b"<tr>");
        for (&digit, &given) in shown.iter().zip(givens) {
            // Cells are most of the file, and a branch for each would be mispredicted.
            let (mut cell, length, place) =
                CELLS[usize::from(digit != 0) + usize::from(given != 0)];
            cell[place] = b'0' + digit;
            table.extend_from_slice(&cell);
            table.truncate(table.len() - cell.len() + length);
        }
        table.extend_from_slice(b"</tr>");
    }
    table.extend_from_slice(b"</table>");
    PreEscaped(String::from_utf8(table).expect("it is ASCII"))
}
