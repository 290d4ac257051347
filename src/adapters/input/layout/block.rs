//! Gathers rows into grids.
//!
//! Gaps cut the rows into runs. A grid is one or more whole runs that add up to nine rows, so it
//! may have a gap between its bands, and one that lacks a row borrows none from the next.

use super::row::{Blank, Gap, Line, Row, WIDE};
use super::wide::Wide;
use crate::adapters::input::cells::{self, CellError, Cells, Reading, Sign};
use crate::engine::board::Puzzle;

/// What rows turn out to be.
pub enum Piece {
    /// A grid, with its first line or the one to blame, and its text.
    Grid(u64, Reading, String),
    /// A line that belongs to no grid.
    Stray(Line),
}

/// The rows that do not yet make a grid.
#[derive(Default)]
pub struct Block {
    /// The rows of the runs that have ended.
    earlier: Vec<Line>,
    run: Vec<Line>,
    /// The gaps since the last row. Of many, only the first and the last few are kept.
    gaps: Vec<Gap>,
    /// The line of the latest gap.
    gap_line: u64,
    /// How the latest row with a blank wrote it.
    blank: Option<Blank>,
    /// The gaps before the first row.
    lead: Vec<Gap>,
    /// Whether there has been a grid, so that one gap is needed as a separator.
    has_finished: bool,
    wide: Wide,
    pieces: Vec<Piece>,
}

impl Block {
    pub fn is_empty(&self) -> bool {
        self.earlier.is_empty() && self.run.is_empty() && self.wide.rows.is_empty()
    }

    /// Whether the rows make a grid. The first rows of the next may not make up for missing ones.
    pub fn is_complete(&self) -> bool {
        let has_ended = self.run.len().is_multiple_of(3) || !self.gaps.is_empty();
        self.run.len() == 9 || self.earlier.len() + self.run.len() == 9 && has_ended
    }

    /// Whether the rows may be taken as a grid before the next line has come. Nine that make no puzzle
    /// may have a header among them, or be what is left of one grid and the start of the next.
    pub fn is_settled(&self) -> bool {
        let rows: Vec<_> = self.earlier.iter().chain(&self.run).collect();
        let Some(rows) = rows.last_chunk::<9>().filter(|_| self.is_complete()) else {
            return false;
        };
        let gap_above = |at: usize| rows[at].number.abs_diff(rows[at - 1].number);
        let has_like_bands = (1..6).all(|at| gap_above(at) == gap_above(at + 3));
        let is_even = self.run.len() == 9 || has_like_bands;
        let is_puzzle = || {
            let cells: Vec<_> = rows.iter().flat_map(|line| line.row.cells.clone()).collect();
            cells::read(&cells).is_ok_and(|cells| Puzzle::new(cells.grid).is_ok())
        };
        is_even && !rows[0].row.is_ruler() || is_puzzle()
    }

    /// Whether the rows so far are written in symbols, and need more.
    pub fn wants_symbols(&self) -> bool {
        !self.is_complete() && self.earlier.iter().chain(&self.run).any(|l| l.row.has_symbols())
    }

    /// What has been made of the rows since the last call.
    pub fn take_pieces(&mut self) -> Vec<Piece> {
        std::mem::take(&mut self.pieces)
    }

    pub fn gap(&mut self, line: u64, gap: Gap) {
        if self.gaps.len() == 8 {
            self.gaps.remove(4);
        }
        self.gaps.push(gap);
        self.gap_line = line;
    }

    pub fn row(&mut self, line: Line) {
        let goes_on = self.wide.is_continued_by(&line);
        if goes_on || line.row.len() >= WIDE + usize::from(!self.is_empty()) {
            if !goes_on {
                self.close();
            }
            self.wide.rows.push(line);
            self.gaps.clear();
            if self.wide.is_complete() {
                self.close_wide();
            }
            return;
        }
        // An empty corner and the columns' names: the header of a data frame.
        if line.row.len() == 10 && line.row.is_ruler() {
            return self.close();
        }
        self.close_wide();
        self.blank = line.row.blank.or(self.blank);
        self.take_empty_rows();
        self.add(line);
    }

    /// Ends the grid. Gaps that have been read may still matter to the next.
    pub fn end_grid(&mut self) {
        self.end_run();
        self.close_rows();
    }

    /// Ends the grid, because something that is no part of one follows.
    pub fn close(&mut self) {
        self.close_wide();
        if !self.is_empty() {
            self.take_empty_rows();
            self.end_grid();
        }
        self.gaps.clear();
    }

    /// Nine dashes are a row, not a rule, where a dash is a blank. So are bars with nothing between.
    fn take_empty_rows(&mut self) {
        let Some(mark @ (Blank::Mark(_) | Blank::Framed)) = self.blank else { return };
        let gaps = std::mem::take(&mut self.gaps);
        for (number, gap) in ((self.gap_line + 1).saturating_sub(gaps.len() as u64)..).zip(gaps) {
            if gap == Gap::Void(mark) { self.add(empty_row(number)) } else { self.gaps.push(gap) }
        }
    }

    fn add(&mut self, line: Line) {
        if let ([], [only]) = (&self.earlier[..], &self.run[..])
            && is_heading(only, &line)
        {
            self.pieces.extend(self.run.pop().map(Piece::Stray));
        }
        if !self.gaps.is_empty() && !self.fill_gaps(&line) {
            self.end_run();
            // Every other line of a double-spaced grid is empty, so its rules make gaps of three.
            let is_double_spaced = self.gaps.contains(&Gap::Void(Blank::Space))
                && matches!(&self.earlier[..], [a, b, ..] if b.number - a.number == 2)
                && self.earlier.len().is_multiple_of(3);
            if self.gaps.len() > if is_double_spaced { 3 } else { 1 } {
                self.close_rows();
            }
        }
        if self.is_empty() {
            self.lead.clone_from(&self.gaps);
        }
        self.gaps.clear();
        self.run.push(line);
        // Grids may follow each other with nothing between them.
        if self.run.len() == 19 {
            let rest = self.run.split_off(9);
            self.end_run();
            self.run = rest;
        }
    }

    /// Takes the gaps before `next` as empty rows, if that is how this grid would write one.
    fn fill_gaps(&mut self, next: &Line) -> bool {
        let Some(blank) = style(self.run.iter().chain([next])) else { return false };
        let voids = self.gaps.iter().filter(|gap| gap.is_empty_row(blank)).count();
        let rules = self.gaps.iter().filter(|&&gap| gap == Gap::Rule).count();
        let rows = (self.earlier.len() + self.run.len()) % 9;
        let fits = rows > 0 && (1..=2).contains(&voids) && rows + voids < 9;
        if !fits || voids + rules < self.gaps.len() {
            return false;
        }
        self.run.extend(
            (0..voids as u64).map(|at| empty_row((next.number + at).saturating_sub(voids as u64))),
        );
        true
    }

    fn end_run(&mut self) {
        let mut run = std::mem::take(&mut self.run);
        if run.len() % 9 == 1 && run.len() > 9 && run[0].row.is_ruler() {
            self.pieces.push(Piece::Stray(run.remove(0)));
        }
        if self.earlier.len() + run.len() > 9 {
            self.close_rows();
        }
        while run.len() > 9 && run.len().is_multiple_of(9) {
            self.earlier.extend(run.drain(..9));
            self.close_rows();
        }
        self.earlier.append(&mut run);
        let may_end_empty =
            style(&self.earlier).is_some_and(|b| self.gaps.iter().any(|gap| gap.is_empty_row(b)));
        if self.earlier.len() >= if may_end_empty { 7 } else { 9 } {
            self.close_rows();
        }
    }

    fn close_rows(&mut self) {
        let mut rows = std::mem::take(&mut self.earlier);
        let Some(first) = rows.first().map(|line| line.number) else { return };
        let is_row =
            |line: &Line| line.row.len() == 9 || line.text.trim_end().contains([' ', '\t', ',']);
        let side = rows.len();
        let is_square =
            matches!(side, 4..=8 | 10) && rows.iter().all(|line| line.row.len() == side);
        let is_few = side < 4 && rows.iter().all(|line| line.is_wrapped);
        if side == 1 || is_few || !is_square && !rows.iter().any(is_row) {
            return self.pieces.extend(rows.into_iter().map(Piece::Stray));
        }
        remove_labels(&mut rows);
        let read = match side {
            9 => read_rows(&rows).and_then(|cells| parse(&cells, &rows)),
            _ if is_square => Err((first, CellError::Size(side))),
            _ => self.with_empty_edge(&rows).ok_or((first, CellError::Rows(side))),
        };
        let (line, reading) = match read {
            Ok(cells) => (first, Ok(cells)),
            Err((line, cause)) if line == first => (line, Err(cause)),
            Err((line, cause)) => (line, Err(CellError::Within { cause: cause.into(), first })),
        };
        self.pieces.push(Piece::Grid(line, reading, text_of(&rows)));
        self.has_finished = true;
    }

    fn close_wide(&mut self) {
        let wide = std::mem::take(&mut self.wide);
        match wide.reading() {
            Some(reading) => {
                self.pieces.push(Piece::Grid(wide.rows[0].number, reading, text_of(&wide.rows)))
            }
            None => self.pieces.extend(wide.rows.into_iter().map(Piece::Stray)),
        }
    }

    /// The grid whose first or last row is empty, and so looked like a separator. Which of the two
    /// it is shows by which gives a puzzle, or failing that by the number of gaps above.
    fn with_empty_edge(&self, rows: &[Line]) -> Option<Cells> {
        let blank = style(rows)?;
        let above = self.lead.iter().filter(|gap| gap.is_empty_row(blank)).count();
        // Trimming may have taken an empty last line.
        let below = self.gaps.contains(&Gap::Void(blank)) || blank == Blank::Space;
        let edges: &[(usize, usize)] = match rows.len() {
            7 => &[(1, 1)],
            8 if above > usize::from(self.has_finished) => &[(1, 0), (0, 1)],
            8 => &[(0, 1), (1, 0)],
            _ => &[],
        };
        let cells = read_rows(rows).ok()?;
        let empty = |rows: usize| vec![Sign::BLANK; 9 * rows];
        (edges.iter().filter(|&&(top, bottom)| top <= above && (bottom == 0 || below)))
            .filter_map(|&(top, bottom)| {
                cells::read(&[empty(top), cells.clone(), empty(bottom)].concat()).ok()
            })
            .find(|cells| Puzzle::new(cells.grid).is_ok())
    }
}

fn text_of(rows: &[Line]) -> String {
    rows.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n")
}

/// Takes off a first column that only counts the rows, as a data frame's index does.
fn remove_labels(rows: &mut [Line]) {
    let label = |line: &Line| line.row.cells.first().map(|sign| u32::from(sign.char()));
    let is_counted =
        rows.windows(2).all(|pair| label(&pair[0]).map(|label| label + 1) == label(&pair[1]));
    let is_wide = |line: &Line| line.row.len() <= 10 && line.row.len() + line.row.padding >= 10;
    if is_counted && rows.iter().all(is_wide) && rows.iter().any(|line| line.row.len() == 10) {
        for Line { row, .. } in rows {
            row.cells.remove(0);
            row.cells.resize(9, Sign::BLANK);
        }
    }
}

/// How these rows write a blank. It is a space only if none has another way.
fn style<'a>(rows: impl IntoIterator<Item = &'a Line>) -> Option<Blank> {
    rows.into_iter().filter_map(|line| line.row.blank).min_by_key(|&blank| blank == Blank::Space)
}

fn empty_row(number: u64) -> Line {
    let row = Row { cells: vec![Sign::BLANK; 9], blank: None, has_label: false, padding: 0 };
    Line { number, text: String::new(), row, is_wrapped: false }
}

/// Whether `first` is a number or the columns' names above a grid that starts with `second`.
fn is_heading(first: &Line, second: &Line) -> bool {
    let is_number = first.text.len() < 7 && first.text.trim().parse::<u32>().is_ok();
    let is_full_width = second.row.len() == 9 && second.row.blank != Some(Blank::Space);
    is_number && is_full_width
        || first.row.is_ruler()
            && !first.row.has_label
            && (second.row.has_label || second.row.len() == 10)
}

/// The cells of all rows, or the line and the cause of a fault.
fn read_rows(rows: &[Line]) -> Result<Vec<Sign>, (u64, CellError)> {
    let by_column = style(rows) == Some(Blank::Space);
    let is_wide = rows.iter().any(|line| line.row.len() < 9 && line.text.trim_end().len() > 12);
    let mut all = Vec::with_capacity(81);
    for Line { number, text, row, .. } in rows {
        let mut cells = row.cells.clone();
        if by_column && row.len() < 9 {
            let columns = text.trim_end().chars().step_by(if is_wide { 2 } else { 1 });
            let placed = format!("{:9}", columns.collect::<String>());
            if placed.replace(' ', "") == row.text() {
                cells = cells::signs(&placed);
            }
        }
        if cells.len() != 9 {
            return Err((*number, CellError::ThisRow(cells.len())));
        }
        all.append(&mut cells);
    }
    Ok(all)
}

fn parse(cells: &[Sign], rows: &[Line]) -> Result<Cells, (u64, CellError)> {
    cells::read(cells).map_err(|error| match error {
        CellError::Character { found, at } => {
            let Line { number, text, .. } = &rows[(at - 1) / 9];
            let at = text.chars().take_while(|&c| c != found).count() + 1;
            (*number, CellError::Character { found, at })
        }
        CellError::Value { cell, .. } => (rows[cell.index() / 9].number, error),
        other => (rows[0].number, other),
    })
}
