//! Finds the 9 by 9 blocks in rows of cells, whether those are lines of text or rows of a sheet.
//!
//! The first cell that is still open belongs to a grid or to none. Nine rows that stand clear of all
//! others are a grid. Anywhere else the edges are in doubt, since an outer row or column may be empty or
//! hold labels, so the grid is the block around that cell which is a proper puzzle. The cells that no
//! grid takes are gathered, and [`rest`] says what is wrong with them.

mod rest;

use std::collections::VecDeque;

pub use rest::WIDE;

use super::cells::{Cells, Reading, Sign};

/// How many lines settle the first: those of a double-spaced grid, and the start of the next.
const AHEAD: usize = 40;

/// What stands at a place.
#[derive(Clone, Copy, PartialEq)]
pub enum Spot {
    Empty,
    /// Text that is no cell.
    Other,
    Open(Sign),
    /// A cell of a grid.
    Taken,
    /// A cell that belongs to no grid.
    Left(Sign),
}

/// A row, or an empty line.
#[derive(Clone, Default)]
pub struct Line {
    pub number: u64,
    /// The line, or in a sheet the text beside its cells.
    pub text: String,
    pub spots: Vec<Spot>,
    /// Whether its spots are characters, so that a space may be a blank or lie between two cells.
    pub is_typed: bool,
    /// Whether a rule or an empty line lies above it.
    pub is_apart: bool,
}

/// What lines turn out to be.
pub enum Piece {
    /// A grid, with its first line or the one to blame, and its lines.
    Grid(u64, Reading, Vec<Line>),
    /// A line that belongs to no grid.
    Stray(Line),
}

/// The lines that are not yet settled.
#[derive(Default)]
pub struct Blocks {
    lines: VecDeque<Line>,
    /// The line before those, which may be a grid's empty first row.
    above: Line,
    /// The latest lines that had cells left.
    rest: Vec<Line>,
    has_gap: bool,
    pub pieces: Vec<Piece>,
}

/// A grid with its line, and the places that it takes.
type Found = (u64, Reading, Vec<(usize, usize)>);

/// Nine rows, and where their cells stand.
struct Window<'l> {
    /// Each with its index among the lines, if it is one of them.
    rows: Vec<(Option<usize>, &'l Line)>,
    left: isize,
    step: isize,
}

impl Line {
    fn at(&self, column: isize) -> Spot {
        usize::try_from(column)
            .ok()
            .and_then(|at| self.spots.get(at).copied())
            .unwrap_or(Spot::Empty)
    }

    /// Its cells that no grid has taken.
    pub fn signs(&self) -> impl Iterator<Item = Sign> {
        self.spots.iter().filter_map(|spot| spot.sign())
    }

    fn is_empty(&self) -> bool {
        !self.spots.iter().any(|spot| spot.is_cell())
    }
}

impl Spot {
    pub fn sign(self) -> Option<Sign> {
        if let Self::Open(sign) | Self::Left(sign) = self { Some(sign) } else { None }
    }

    fn is_cell(self) -> bool {
        !matches!(self, Self::Empty | Self::Other)
    }
}

/// Whether some cells count the rows or the columns.
pub fn is_ruler(signs: &[Sign]) -> bool {
    let value = |sign: &Sign| match *sign {
        Sign::Number(number) => u32::from(number) + u32::from('0'),
        other => other.char().into(),
    };
    let steps = signs.windows(2).filter(|pair| value(&pair[0]) + 1 == value(&pair[1])).count();
    steps >= 3 && steps + 2 >= signs.len() && steps + 1 >= signs.len().min(9)
}

/// Whether cells beside a grid may be its labels, its checks or an empty header.
fn is_margin(signs: &[Sign]) -> bool {
    let blanks = signs.iter().filter(|sign| sign.is_blank()).count();
    // Sums and counts may be zero, but they are long or repeat as no row of a grid does.
    let is_odd = |&(at, sign): &(usize, &Sign)| {
        sign.is_long() || !sign.is_blank() && signs[..at].contains(sign)
    };
    let is_figures = signs.iter().enumerate().filter(is_odd).count() >= 3;
    is_figures || blanks == 0 || blanks == signs.len() || is_ruler(signs)
}

impl Blocks {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.rest.is_empty()
    }

    /// Takes a drawn line, which is no row.
    pub fn rule(&mut self) {
        self.has_gap = true;
    }

    pub fn push(&mut self, mut line: Line) {
        line.is_apart = std::mem::replace(&mut self.has_gap, line.is_empty());
        let is_blank = |line: &Line| line.is_empty() && line.text.is_empty();
        if is_blank(&line) && self.lines.iter().rev().take_while(|it| is_blank(it)).count() > 2 {
            return;
        }
        self.lines.push_back(line);
        while self.lines.len() > AHEAD || self.lines.front().is_some_and(Line::is_empty) {
            self.settle(true);
        }
    }

    /// Takes the grids that are sure, before the reader waits for more lines.
    pub fn idle(&mut self) {
        while self.lines.len() >= 9 && self.settle(false) {}
    }

    /// Settles all, because something that is no part of a grid follows.
    pub fn close(&mut self) {
        while !self.lines.is_empty() {
            self.settle(true);
        }
        self.end_rest();
        (self.above, self.has_gap) = (Line::default(), false);
    }

    /// Settles the first line. False if it has a cell in no grid, and more lines may change that.
    fn settle(&mut self, is_final: bool) -> bool {
        let is_open = |spot: &Spot| matches!(spot, Spot::Open(_));
        while let Some(column) = self.lines[0].spots.iter().position(is_open) {
            let Some((line, reading, places)) = self.grid_at(column as isize, is_final) else {
                if !is_final && !is_ruler(&self.lines[0].signs().collect::<Vec<_>>()) {
                    return false;
                }
                let spot = &mut self.lines[0].spots[column];
                *spot = spot.sign().map_or(*spot, Spot::Left);
                continue;
            };
            self.end_rest();
            let mut rows: Vec<_> = places.iter().map(|&(row, _)| row).collect();
            rows.dedup();
            let lines = rows.into_iter().map(|row| self.lines[row].clone()).collect();
            self.pieces.push(Piece::Grid(line, reading, lines));
            places.into_iter().for_each(|(row, at)| self.lines[row].spots[at] = Spot::Taken);
        }
        let line = self.lines.pop_front().unwrap_or_default();
        self.above = Line { text: String::new(), spots: line.spots.clone(), ..line };
        if line.signs().next().is_some() {
            if rest::ends_before(&self.rest, &line) {
                self.end_rest();
            }
            self.rest.push(line);
        } else if !line.text.is_empty() && !line.spots.contains(&Spot::Taken) {
            self.end_rest();
            self.pieces.push(Piece::Stray(line));
        }
        true
    }

    fn end_rest(&mut self) {
        rest::describe(std::mem::take(&mut self.rest), &mut self.pieces);
    }

    /// The grid that has the first line's cell in `column`.
    fn grid_at(&self, column: isize, is_final: bool) -> Option<Found> {
        let all = || self.lines.iter().enumerate().map(|(at, line)| (Some(at), line));
        let nothing = Line::default();
        let padded = || all().chain(std::iter::repeat((None, &nothing)));
        let filled: Vec<_> = all().filter(|(_, line)| !line.is_empty()).take(17).collect();
        let mut windows = Vec::new();
        // A grid that writes its blanks may have gaps between its rows.
        for left in (column - 8).max(0)..=column {
            let window = filled.get(..9).map(|rows| Window { rows: rows.into(), left, step: 1 });
            let Some(window) = window.filter(|window| window.count() == Some(81)) else { continue };
            if is_final && self.rest.is_empty() && window.stands_clear(filled.get(9)) {
                return Some(window.read());
            }
            windows.extend(window.has_edges(&self.rest, &filled[9..]).then_some(window));
        }
        let below = || [(None, &self.above)].into_iter().chain(padded());
        let mut tops: Vec<Vec<_>> = vec![padded().take(9).collect(), below().take(9).collect()];
        // A sheet that writes its empty rows may also have empty lines, which are then no rows.
        let is_row = |(at, line): &(Option<usize>, &Line)| at.is_none() || line.spots.len() != 1;
        if !tops[0].iter().all(is_row) && !self.lines[0].is_typed {
            tops.push(padded().filter(is_row).take(9).collect());
            tops.push(below().filter(is_row).take(9).collect());
        }
        // The next grid's numbered header would make a sound puzzle of the rest of a damaged one.
        let is_header = |(_, line): &(Option<usize>, &Line)| {
            line.is_apart
                && line.signs().count() == 9
                && is_ruler(&line.signs().collect::<Vec<_>>())
        };
        tops.retain(|rows| !rows[2..].iter().any(is_header));
        for (rows, step) in tops.iter().flat_map(|rows| [(rows, 1), (rows, 2)]) {
            let lefts = (0..9).rev().map(|at| column - at * step).filter(|&left| left >= -1);
            for left in lefts.filter(|_| step == 1 || rows.iter().any(|(_, line)| line.is_typed)) {
                let window = Window { rows: rows.clone(), left, step };
                // With more cells than this, a few empty places are lost cells and no blanks.
                windows.extend(matches!(window.count(), Some(17..70)).then_some(window));
            }
        }
        windows.sort_by_cached_key(|window| std::cmp::Reverse((window.count(), window.written())));
        windows
            .iter()
            .map(Window::read)
            .find(|(_, reading, _)| reading.as_ref().is_ok_and(Cells::is_sound))
    }
}

impl Window<'_> {
    /// Each of its 81 places, as its row and its column.
    fn places(&self) -> impl Iterator<Item = ((Option<usize>, &Line), isize)> {
        self.rows.iter().flat_map(move |&row| {
            let step = if row.1.is_typed { self.step } else { 1 };
            (0..9).map(move |at| (row, self.left + at * step))
        })
    }

    /// How many cells it has, unless something else is in the way.
    fn count(&self) -> Option<usize> {
        self.places().try_fold(0, |count, ((_, line), at)| match line.at(at) {
            Spot::Empty => Some(count),
            Spot::Open(_) => Some(count + 1),
            _ => None,
        })
    }

    /// How many of its places the file has, though they may be empty.
    fn written(&self) -> usize {
        self.places().filter(|((_, line), at)| (0..line.spots.len() as isize).contains(at)).count()
    }

    fn read(&self) -> Found {
        let signs = self.places().map(|((_, line), at)| line.at(at).sign().unwrap_or(Sign::BLANK));
        let lines: Vec<_> = self.rows.iter().map(|&(_, line)| line).collect();
        let (line, reading) = rest::read(&signs.collect::<Vec<_>>(), &lines);
        let taken =
            self.places().filter(|((_, line), at)| (0..line.spots.len() as isize).contains(at));
        (line, reading, taken.filter_map(|((row, _), at)| Some((row?, at as usize))).collect())
    }

    /// Whether its gaps lie only between bands, or between all rows. One may underline the first.
    fn is_even(&self) -> bool {
        [4, 5, 7, 8].iter().all(|&row| self.rows[row].1.is_apart == self.rows[2].1.is_apart)
    }

    /// Whether it is all that its rows have, and the `next` row is set apart.
    fn stands_clear(&self, next: Option<&(Option<usize>, &Line)>) -> bool {
        let [first, second, third] = [0, 1, 2].map(|row| self.rows[row].1);
        self.is_even()
            && !second.is_apart
            && !third.is_apart
            && next.is_none_or(|(_, line)| line.is_apart)
            && self.rows.iter().all(|(_, line)| line.signs().count() == 9)
            && !is_ruler(&first.signs().collect::<Vec<_>>())
    }

    /// Whether the cells that touch a block with no empty place are margins or other whole grids.
    fn has_edges(&self, above: &[Line], below: &[(Option<usize>, &Line)]) -> bool {
        let side = |start: isize, step: isize| {
            let reach =
                |line: &Line| (0..).take_while(|n| line.at(start + n * step).is_cell()).count();
            let (first, lines) = (reach(self.rows[0].1), self.rows.iter().map(|&(_, line)| line));
            let beside: Vec<_> = lines.clone().filter_map(|line| line.at(start).sign()).collect();
            lines.map(reach).all(|reach| reach == first)
                && (first % 9 == 0 || first % 9 <= 2 && first < 12 && is_margin(&beside))
        };
        let end = |touching: Vec<&Line>| {
            let beside =
                |line: &Line| (0..9).filter_map(|at| line.at(self.left + at).sign()).collect();
            let beside: Vec<_> = touching.first().map(|line| beside(line)).unwrap_or_default();
            touching.len() >= 8 || beside.len() < 7 || is_margin(&beside)
        };
        let run = above.iter().rposition(|line| line.is_apart).unwrap_or(0);
        let above = above[run..].iter().rev().filter(|_| !self.rows[0].1.is_apart);
        let below = below.iter().map(|&(_, line)| line).take_while(|line| !line.is_apart);
        self.is_even()
            && side(self.left - 1, -1)
            && side(self.left + 9, 1)
            && end(above.collect())
            && end(below.collect())
    }
}
