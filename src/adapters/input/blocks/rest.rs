//! What the cells are that no sound grid takes: a grid with a fault, one of another size, or no grid.

use std::ops::Range;

use super::{Line, Piece, Spot, is_margin, is_ruler};
use crate::adapters::input::cells::{self, CellError, Reading, Sign};
use crate::adapters::input::likeness::FEWEST_CELLS;

/// From this many cells on, a row belongs to a grid of another size, or is part of 81 cells that are
/// broken at any width.
pub const WIDE: usize = 12;

/// The side of the largest grid that is named.
const LARGEST: usize = 25;

/// Whether `next` starts something else than the lines before it.
pub fn ends_before(lines: &[Line], next: &Line) -> bool {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return false };
    if !writes_blanks(lines) {
        let (height, width) = ((last.number - first.number) as usize + 1, extent(lines).len());
        let is_whole = height >= 8 && height + 2 >= width || height == width && width >= 4;
        return height > LARGEST || next.is_apart && (is_whole || next.number > last.number + 3);
    }
    let (height, width) = (lines.len(), last.signs().count());
    match width {
        WIDE.. => count(lines) == 81 || height >= width || next.signs().count() > width + 1,
        _ if next.signs().count() >= WIDE => true,
        8.. if next.is_apart => height >= 8 + usize::from(lines[1..].iter().all(|it| it.is_apart)),
        _ => height == 18 || next.is_apart && height >= width && (height >= 8 || height == width),
    }
}

/// Adds what some lines are to `pieces`.
pub fn describe(mut lines: Vec<Line>, pieces: &mut Vec<Piece>) {
    let is_beside_grid = lines.iter().any(|line| line.spots.contains(&Spot::Taken));
    if is_beside_grid && lines.iter().filter(|line| line.signs().count() > 2).count() < 3 {
        return;
    }
    let is_dense = writes_blanks(&lines);
    // A number or the columns' names may stand above a grid, and the rows' names beside it.
    let is_head = |lines: &[Line]| {
        let signs: Vec<_> = lines[0].signs().collect();
        is_ruler(&signs) && lines.len() != 9 || is_dense && signs.len() < 4 && lines.len() > 9
    };
    while lines.len() > 1 && is_head(&lines) && lines.len() != extent(&lines[1..]).len() {
        pieces.push(Piece::Stray(lines.remove(0)));
    }
    for is_first in [true, false] {
        let columns = extent(&lines);
        let at = if is_first { columns.start } else { columns.end.saturating_sub(1) };
        let beside: Vec<_> = lines.iter().filter_map(|line| line.at(at as isize).sign()).collect();
        let is_extra = columns.len() == 10 || is_ruler(&beside) && columns.len() == lines.len() + 1;
        if is_extra
            && !matches!(lines.len(), ..4 | 10)
            && beside.len() == lines.len()
            && is_margin(&beside)
        {
            lines.iter_mut().for_each(|line| line.spots[at] = Spot::Other);
        }
    }
    let is_stacked = is_dense && lines.len() == 18 && extent(&lines).len() < WIDE;
    for lines in lines.chunks(if is_stacked { 9 } else { usize::MAX }) {
        match if is_dense { dense(lines) } else { sparse(lines) } {
            Some((line, reading)) => pieces.push(Piece::Grid(line, reading, lines.into())),
            None => pieces.extend(lines.iter().cloned().map(Piece::Stray)),
        }
    }
}

/// Reads 81 cells from nine lines, and gives the first line or the one to blame.
pub fn read(signs: &[Sign], lines: &[&Line]) -> (u64, Reading) {
    let first = lines.iter().map(|line| line.number).find(|&number| number > 0).unwrap_or(0);
    match cells::read(signs) {
        Err(CellError::Character { found, at }) => {
            let line = lines[(at - 1) / 9];
            let at = line.text.chars().position(|c| c == found).unwrap_or((at - 1) % 9) + 1;
            blame(line, first, CellError::Character { found, at })
        }
        Err(error @ CellError::Value { cell, .. }) => blame(lines[cell.index() / 9], first, error),
        reading => (first, reading),
    }
}

fn blame(line: &Line, first: u64, cause: CellError) -> (u64, Reading) {
    let within = |cause: CellError| CellError::Within { cause: cause.into(), first };
    (line.number, Err(if line.number == first { cause } else { within(cause) }))
}

/// Rows that have something in every cell.
fn dense(lines: &[Line]) -> Option<(u64, Reading)> {
    let (first, rows) = (lines[0].number, lines.len());
    let signs: Vec<_> = lines.iter().flat_map(Line::signs).collect();
    let width = |line: &Line| line.signs().count();
    let (columns, is_even) = (width(&lines[0]), signs.len() == rows * width(&lines[0]));
    let nines = lines.iter().filter(|line| width(line) == 9).count();
    // Rows of 16 or 36 cells may each be a small puzzle.
    let is_large = signs.iter().any(|sign| sign.char() > '4' && !sign.is_blank()) && columns != 36;
    let error = match rows {
        1 => return None,
        // Any table of figures.
        _ if rows > LARGEST
            || rows != columns
                && signs.iter().filter(|it| matches!(it, Sign::Number(_))).count() * 2
                    > signs.len() =>
        {
            return None;
        }
        _ if columns >= WIDE && (!is_large || signs.len() < FEWEST_CELLS) => return None,
        9 if nines == 9 => return Some(read(&signs, &lines.iter().collect::<Vec<_>>())),
        4.. if rows == columns && (is_even || rows >= WIDE) => CellError::Size(rows),
        _ if columns >= WIDE && signs.len() < 100 => return Some((first, cells::read(&signs))),
        9 if nines > 0 => {
            let odd = lines.iter().find(|line| width(line) != 9)?;
            return Some(blame(odd, first, CellError::ThisRow(width(odd))));
        }
        _ if nines * 2 >= rows => CellError::Rows(rows),
        _ if columns >= WIDE || columns >= 7 && rows >= 7 => CellError::Shape { rows, columns },
        _ => return None,
    };
    Some((first, Err(error)))
}

/// Rows that leave their blanks empty.
fn sparse(lines: &[Line]) -> Option<(u64, Reading)> {
    let first = lines[0].number;
    let is_spaced = lines.iter().any(|line| line.is_typed) && extent(lines).end > 10;
    let mut places = Vec::new();
    let mut row = 0;
    for (at, line) in lines.iter().enumerate() {
        row += if at == 0 { 0 } else { (line.number - lines[at - 1].number) as usize };
        let step = if is_spaced && line.is_typed { 2 } else { 1 };
        places.extend(
            (0..).zip(&line.spots).filter_map(|(at, it)| Some((row, at / step, it.sign()?))),
        );
    }
    let columns = places.iter().map(|&(_, column, _)| column);
    let (left, right) = (columns.clone().min()?, columns.max()?);
    let (rows, columns) = (row + 1, right - left + 1);
    let is_small = rows == columns && matches!(rows, 4 | 6) && places.len() < rows * rows;
    let error = match places.len() {
        _ if is_small && !lines[0].is_typed => CellError::Size(rows),
        cells if cells < 12 || rows.min(columns) < 5 || columns > LARGEST => return None,
        _ if rows <= 9 && columns <= 9 => {
            let other =
                |line: &Line| (left..=right).find(|&at| line.at(at as isize) == Spot::Other);
            if let Some((line, at)) = lines.iter().find_map(|line| Some((line, other(line)?))) {
                return Some(blame(line, first, CellError::Column(at + 1)));
            }
            let tops = (0..=9 - rows)
                .flat_map(|top| (right.saturating_sub(8)..=left).map(move |it| (top, it)));
            let readings: Vec<_> = (tops.map(|(top, left)| {
                let mut signs = [Sign::BLANK; 81];
                places
                    .iter()
                    .for_each(|&(row, at, sign)| signs[9 * (row + top) + at - left] = sign);
                cells::read(&signs)
            }))
            .collect();
            return Some((first, cells::likeliest(readings)?));
        }
        _ if rows == columns => CellError::Size(rows),
        _ => CellError::Shape { rows, columns },
    };
    Some((first, Err(error)))
}

/// Whether the rows have no holes, or write their blanks.
fn writes_blanks(lines: &[Line]) -> bool {
    let blanks = lines.iter().flat_map(Line::signs).filter(|sign| sign.is_blank()).count();
    let is_whole = |line: &Line| line.signs().count() >= 4 && !line.spots.contains(&Spot::Empty);
    blanks * 5 >= count(lines)
        || lines.iter().all(is_whole)
        || count(lines) >= 8 * lines.len() && extent(lines).len() < WIDE
}

fn count(lines: &[Line]) -> usize {
    lines.iter().flat_map(Line::signs).count()
}

/// The columns that have a cell left.
fn extent(lines: &[Line]) -> Range<usize> {
    let is_left = |spot: &Spot| spot.sign().is_some();
    let start = lines.iter().filter_map(|line| line.spots.iter().position(is_left)).min();
    let last = lines.iter().filter_map(|line| line.spots.iter().rposition(is_left)).max();
    start.unwrap_or(0)..last.map_or(0, |last| last + 1)
}
