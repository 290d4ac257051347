//! Finds the 9 by 9 blocks in rows of cells, whether those are lines of text or rows of a sheet.
//!
//! The first cell that is still open belongs to a grid or to none. Its grid is the window around it that
//! cuts through nothing: along each side there is space, a margin of labels or checks, or another grid.
//! The cells that no window takes are gathered, and [`rest`] says what is wrong with them.

mod rest;

use std::collections::VecDeque;
use std::ops::Range;

use super::cells::{Reading, Sign, fits, likeliest};

/// How many lines settle the first: those of a double-spaced grid, and of the next.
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
    /// How many of the first spots the file does not write out.
    pub unwritten: usize,
    /// Whether its spots are characters, so that a space may be a blank or lie between two cells.
    pub is_typed: bool,
    /// Whether a rule lies right above it.
    pub is_ruled: bool,
    /// How many rules and empty lines lie above it.
    pub gap: usize,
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
    /// The line that was settled last, which may be a grid's empty first row, and then the others.
    lines: VecDeque<Line>,
    /// The latest lines that had cells left.
    rest: Vec<Line>,
    /// What lies above the next line, as in [`Line`].
    above: (bool, usize),
    /// How many empty lines have been settled since the latest grid or text.
    space: usize,
    follows_grid: bool,
    /// How many lay above the latest grid that followed text, and above the latest that followed a grid.
    usual_space: [Option<usize>; 2],
    /// The first column of the latest grid.
    usual_left: Option<isize>,
    pub pieces: Vec<Piece>,
}

/// Nine rows and nine columns.
#[derive(Clone, Copy)]
struct Window<'b> {
    above: &'b Line,
    /// Its rows, and then those below.
    rows: &'b [&'b Line],
    /// The index of the first among the lines.
    top: usize,
    columns: Columns,
    /// Whether it writes its blanks, so that empty lines are no rows of it.
    is_dense: bool,
}

/// Where nine columns lie.
#[derive(Clone, Copy)]
struct Columns {
    left: isize,
    /// 2 where spaces lie between the cells.
    step: isize,
    /// 1 where an empty column lies between the boxes.
    gap: isize,
}

/// What lies along a side of a window, unless the window cuts through it.
#[derive(PartialEq)]
enum Side {
    Space,
    Margin,
    Grid,
}

impl Line {
    fn at(&self, column: isize) -> Spot {
        self.spots.get(column as usize).copied().unwrap_or(Spot::Empty)
    }

    /// Its cells that no grid has taken.
    pub fn signs(&self) -> Vec<Sign> {
        self.spots.iter().filter_map(|spot| spot.sign()).collect()
    }

    fn is_empty(&self) -> bool {
        self.spots.iter().all(|spot| matches!(spot, Spot::Empty | Spot::Other))
    }
}

impl Columns {
    fn packed(left: usize) -> Self {
        Self { left: left as isize, step: 1, gap: 0 }
    }

    /// The place of one of them, or of one beyond them.
    fn at(self, column: isize) -> isize {
        self.left + column * self.step + column.clamp(0, 8) / 3 * self.gap
    }

    fn range(self) -> Range<usize> {
        self.left as usize..self.at(8) as usize + 1
    }
}

impl Spot {
    pub fn sign(self) -> Option<Sign> {
        if let Self::Open(sign) | Self::Left(sign) = self { Some(sign) } else { None }
    }
}

/// Whether some cells count the rows or the columns.
pub fn is_ruler(signs: &[Sign]) -> bool {
    let value = |sign: Sign| match sign {
        Sign::Number(number) => u32::from(number) + u32::from('0'),
        other => other.char().into(),
    };
    signs.len() >= 4 && signs.windows(2).all(|pair| value(pair[0]) + 1 == value(pair[1]))
}

/// Whether cells beside a grid are its labels, or sums and counts, which are long or repeat.
fn is_margin(signs: &[Sign]) -> bool {
    let is_odd = |&(at, sign): &(usize, &Sign)| {
        sign.is_long() || !sign.is_blank() && signs[..at].contains(sign)
    };
    signs.len() >= 8 && is_ruler(signs) || signs.iter().enumerate().filter(is_odd).count() >= 3
}

impl Blocks {
    pub fn is_empty(&self) -> bool {
        self.lines.len() <= 1 && self.rest.is_empty()
    }

    /// Takes a line that lies between rows and cannot be one.
    pub fn rule(&mut self) {
        self.above = (true, self.above.1 + 1);
    }

    pub fn push(&mut self, mut line: Line) {
        (line.is_ruled, line.gap) = self.above;
        self.above = (false, if line.is_empty() { line.gap + 1 } else { 0 });
        if self.lines.is_empty() {
            self.lines.push_back(Line { spots: vec![Spot::Other; 64], ..Line::default() });
        }
        self.lines.push_back(line);
        // A grid waits one more line for any on its left whose first row is empty.
        while self.lines.len() + self.pieces.len().min(1) > AHEAD
            || self.lines.get(1).is_some_and(Line::is_empty)
        {
            self.settle();
        }
    }

    /// Takes nine rows that are a whole grid, before the reader waits for more.
    pub fn idle(&mut self) {
        let rows: Vec<_> = self.lines.iter().skip(1).filter(|line| !line.is_empty()).collect();
        let is_row = |line: &&Line| line.signs().len() == 9;
        let is_whole = rows.len() == 9 && rows.iter().all(is_row) && !is_ruler(&rows[0].signs());
        let is_whole = is_whole && rows[1].gap == rows[2].gap && self.rest.is_empty();
        if is_whole && fits(&rest::read(&rows, Columns::packed(0)).1) {
            (1..self.lines.len()).for_each(|_| self.settle());
        }
    }

    /// Settles all, because something that is no part of a grid follows.
    pub fn close(&mut self) {
        (1..self.lines.len()).for_each(|_| self.settle());
        rest::describe(std::mem::take(&mut self.rest), &mut self.pieces);
        self.lines.clear();
        (self.above, self.space, self.follows_grid) = ((false, 0), 0, false);
    }

    /// Settles the first line.
    fn settle(&mut self) {
        for column in 0..self.lines[1].spots.len() {
            // No grid has a margin as wide as three cells.
            let before = (1..=3).map(|back| self.lines[1].at(column as isize - back));
            let is_cut = before.filter(|spot| matches!(spot, Spot::Left(_))).count() == 3;
            if let Spot::Open(sign) = self.lines[1].spots[column]
                && (is_cut || self.take_grid(column as isize).is_none())
            {
                self.lines[1].spots[column] = Spot::Left(sign);
            }
        }
        self.lines.pop_front();
        let line = &self.lines[0];
        self.space = if line.is_empty() && line.text.is_empty() { self.space + 1 } else { 0 };
        let is_rest = line.spots.iter().any(|spot| spot.sign().is_some());
        let is_text = line.is_empty() && !line.text.is_empty();
        if is_text || is_rest && rest::ends_before(&self.rest, line) {
            rest::describe(std::mem::take(&mut self.rest), &mut self.pieces);
        }
        self.rest.extend(is_rest.then(|| line.clone()));
        self.pieces.extend(is_text.then(|| Piece::Stray(line.clone())));
    }

    /// Takes the grid that has the first line's cell in `column`, if there is one.
    fn take_grid(&mut self, column: isize) -> Option<()> {
        let (lines, all) = (&self.lines, Vec::from_iter(&self.lines));
        let filled: Vec<_> = all[1..].iter().copied().filter(|line| !line.is_empty()).collect();
        // A sheet may have an empty row between its bands.
        let banded = |top: usize| {
            let is_gap =
                |at: usize| all.get(top + at).is_some_and(|it| it.is_empty() && !it.is_typed);
            (is_gap(3) && is_gap(7))
                .then(|| [&all[top..][..3], &all[top + 4..][..3], &all[top + 8..]].concat())
        };
        let (banded, mut windows) = ([banded(0), banded(1)], Vec::new());
        for (step, gap) in [(1, 0), if lines[1].is_typed { (2, 0) } else { (1, 1) }] {
            let lefts = (0..9).map(|at| column - Columns { left: 0, step, gap }.at(at));
            for columns in lefts.filter(|&left| left >= 0).map(|left| Columns { left, step, gap }) {
                let window =
                    |rows, top| Window { above: all[0], rows, top, columns, is_dense: false };
                let dense = Window { is_dense: true, ..window(&filled, 1) };
                windows.extend([dense, window(&all[1..], 1), window(&all, 0)].map(|it| (it, gap)));
                windows.extend(
                    (0..2).filter_map(|top| Some((window(banded[top].as_ref()?, top), gap + 1))),
                );
            }
        }
        let rest = if rest::ends_before(&self.rest, &lines[1]) { &[] } else { &self.rest[..] };
        let ranked = windows.into_iter().filter_map(|(window, gaps)| {
            let (count, (is_clear, is_first, is_stacked)) =
                (window.count()?, window.standing(rest)?);
            // A row too low, a window would gain the cells of the grid below.
            let count = if is_stacked { 0 } else { count };
            let (line, reading) = rest::read(&window.rows[..9], window.columns);
            (is_clear && is_first || window.is_labelled() || fits(&reading)).then(|| {
                ((is_clear, count, -gaps), reading, self.expectation(&window), (window, line))
            })
        });
        let (reading, (Window { rows, top, columns, .. }, line)) = likeliest(ranked.collect())?;
        let grid = Piece::Grid(line, reading, rows[..9].iter().map(|&row| row.clone()).collect());
        let is_own: Vec<_> =
            all.iter().map(|&it| rows[..9].iter().any(|&row| std::ptr::eq(it, row))).collect();
        let right = rows[0].spots.iter().skip(columns.range().end).filter(|it| **it == Spot::Taken);
        let later = if top == 0 { right.count() / columns.range().len() } else { 0 };
        self.usual_space[usize::from(self.follows_grid)] = (self.space + top).checked_sub(1);
        (self.usual_left, self.follows_grid) = (Some(columns.left), true);
        rest::describe(std::mem::take(&mut self.rest), &mut self.pieces);
        self.pieces.insert(self.pieces.len().saturating_sub(later), grid);
        for (Line { spots, .. }, _) in self.lines.iter_mut().zip(is_own).filter(|it| it.1) {
            spots.resize(spots.len().max(columns.range().end), Spot::Empty);
            spots[columns.range()].fill(Spot::Taken);
        }
        Some(())
    }

    /// How well a window's place is borne out, since an outer row or column may be empty: by a grid beside
    /// it, by the places that the file writes out, and by where the grid before it lay.
    fn expectation(&self, window: &Window) -> [usize; 3] {
        let (rows, space) = (&window.rows[..9], (self.space + window.top).saturating_sub(1));
        let below = window.rows[9..].iter().take_while(|line| line.is_empty()).count();
        let is_spaced = match (self.usual_space[usize::from(self.follows_grid)], self.follows_grid)
        {
            (Some(usual), _) => space == usual,
            (None, true) => (space..=space + 1).contains(&below),
            (None, false) => space == 0,
        };
        let is_aligned = Some(window.columns.left) == self.usual_left.or(is_spaced.then_some(0));
        let Range { start: left, end } = window.columns.range();
        let written = |line: &Line| (left.max(line.unwritten)..end.min(line.spots.len())).len();
        let lacking: usize = rows.iter().map(|line| end - left - written(line)).sum();
        let beside = rows.iter().filter(|line| line.spots.contains(&Spot::Taken)).count();
        [beside, usize::MAX - lacking, usize::from(is_spaced) + usize::from(is_aligned)]
    }
}

impl Window<'_> {
    /// What stands at one of its places, or beyond them.
    fn at(&self, row: isize, column: isize) -> Spot {
        let above = (row == -1 && self.top == 1).then_some(&self.above);
        let line = self.rows.get(row as usize).or(above);
        line.map_or(Spot::Empty, |line| line.at(self.columns.at(column)))
    }

    /// How many cells it has, if they can be a grid's. With over 70, empty places are lost cells.
    fn count(&self) -> Option<usize> {
        let is_parted = |line: &&Line| {
            [3, 6].iter().all(|&at| line.at(self.columns.at(at) - 1).sign().is_none())
        };
        (self.columns.gap == 0 || self.rows.iter().take(9).all(is_parted)).then_some(())?;
        let (count, blanks) =
            (0..81).try_fold((0, 0), |(count, blanks), at| match self.at(at / 9, at % 9) {
                _ if blanks >= 8 && !self.is_dense => None,
                Spot::Open(sign) => Some((count + 1, blanks + usize::from(sign.is_blank()))),
                Spot::Empty if !self.is_dense => Some((count, blanks)),
                _ => None,
            })?;
        let is_sparse = self.rows.len() >= 9 && (17..70).contains(&count) && blanks < 8;
        (self.is_dense || is_sparse).then_some(count)
    }

    /// How much lies between a row and the one above it.
    fn gap(&self, row: usize) -> usize {
        self.rows.get(row).map_or(1, |it| if self.is_dense { it.gap } else { it.is_ruled.into() })
    }

    /// The cells along its top, bottom, left or right side, this far out from its last row or column.
    fn along(&self, side: usize, out: isize) -> Vec<Sign> {
        let place = |at| [(-out, at), (8 + out, at), (at, -out), (at, 8 + out)][side];
        (0..9).map(place).filter_map(|(row, column)| self.at(row, column).sign()).collect()
    }

    /// Whether its rows and its columns are counted beside it, which leaves no doubt about its place.
    fn is_labelled(&self) -> bool {
        let (above, left) = (self.along(0, 1), self.along(2, 1));
        above.len() >= 8 && left.len() == 9 && is_ruler(&above) && is_ruler(&left)
    }

    /// What lies along one of those sides, below the cells in `rest`. `None` if it cuts through that.
    fn side(&self, side: usize, rest: &[Line]) -> Option<Side> {
        let is_filled = |&out: &isize| !self.along(side, out).is_empty();
        let is_joined = |&out: &isize| side != 1 || out % 3 == 1 || self.gap(8 + out as usize) == 0;
        let beyond = (1..=9).take_while(is_joined).filter(is_filled);
        let (beside, depth) =
            (self.along(side, 1), || if side == 0 { rest.len() } else { beyond.count() });
        let is_apart = side < 2 && (self.gap(9 * side) > 0 || self.is_dense && beside.len() < 5);
        // Below a damaged grid, only rows that write their blanks show where they end.
        let may_touch = rest.len() < 2 || self.is_dense && rest.len() >= 8;
        match beside.len() {
            _ if !is_filled(&0) && !is_filled(&-1) => None,
            _ if is_apart || beside.is_empty() => Some(Side::Space),
            // A grid may have its number above it.
            1 if side < 2 && self.at([-1, 9][side], 0) != Spot::Empty => Some(Side::Space),
            _ if is_margin(&beside) => Some(Side::Margin),
            _ => (depth() >= 6 + usize::from(self.is_dense) && may_touch).then_some(Side::Grid),
        }
    }

    /// Whether only space lies around it, whether its first row is surely a grid's first, below the cells
    /// in `rest`, and whether a grid touches it from below. `None` if it is no grid's place.
    fn standing(&self, rest: &[Line]) -> Option<(bool, bool, bool)> {
        let top = self.along(0, 0);
        let is_headed = top.len() == 9 && is_ruler(&top);
        let is_number = |row| self.along(1, row - 8).len() == 1 && self.at(row, 0) != Spot::Empty;
        let is_numbered = is_number(0);
        // Gaps lie between the bands or between all rows. Markdown also underlines the first row.
        let gap = |row: usize| (self.gap(row), self.rows[row].is_ruled);
        let is_underlined = !is_headed && self.rows[1].is_ruled && self.rows[0].text.contains('|');
        let is_even = [4, 5, 7, 8].iter().all(|&row| gap(row) == gap(2)) && gap(3) == gap(6);
        (is_even && (gap(1) == gap(2) || is_underlined)).then_some(())?;
        let sides: Vec<_> = (0..4).map(|side| self.side(side, rest)).collect::<Option<_>>()?;
        // With grids both beside and below it, it is a corner of a larger one.
        let is_corner = sides[..2].contains(&Side::Grid) && sides[2..].contains(&Side::Grid);
        // Where each grid has its number above it, the next number comes a row late.
        let is_stacked = sides[1] == Side::Grid;
        let next = (10..13).find(|&row| !self.along(1, row - 8).is_empty());
        let is_high =
            is_numbered && sides[1] != Side::Space && (!is_stacked || next.is_some_and(is_number));
        (!is_corner && !is_high).then_some(())?;
        // Below a gap like those between its bands, it may start in the middle of a grid.
        let is_first = rest.len() < 3 && (self.gap(3) == 0 || gap(0) != gap(3));
        Some((
            sides.iter().all(|it| *it == Side::Space),
            is_first && !is_headed && !is_numbered,
            is_stacked,
        ))
    }
}
