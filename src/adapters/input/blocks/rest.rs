//! What the cells are that no window takes: a grid with a fault, one of another size, or no grid.

use std::ops::Range;

use super::{Columns, Line, Piece, Spot, is_margin, is_ruler};
use crate::adapters::input::cells::{self, CellError, Reading, Sign};
use crate::adapters::input::likeness::FEWEST_CELLS;

/// The side of the largest grid that is named.
const LARGEST: usize = 25;

/// Whether `next` starts something else than the lines before it.
pub fn ends_before(lines: &[Line], next: &Line) -> bool {
    let (height, width) = (lines.len(), width(lines));
    let is_whole = height >= width.max(4) || height >= 8 && height + 2 >= width;
    let is_wrapped = is_dense(lines) && !(8..12).contains(&width) && signs(lines).len() == 81;
    match width {
        0 => false,
        1 => height == 81 || next.signs().len() > 1,
        _ if height > LARGEST + 1 || is_wrapped || next.gap > 4 => true,
        _ => next.gap > 0 && (is_whole && lines[height - 1].gap < next.gap || height > width),
    }
}

/// Adds what some lines are to `pieces`.
pub fn describe(mut lines: Vec<Line>, pieces: &mut Vec<Piece>) {
    // A cell or two beside a grid are its labels.
    if lines.iter().all(|line| line.spots.contains(&Spot::Taken) && line.signs().len() <= 2) {
        return;
    }
    // A number or the columns' names may stand above a grid, and the rows' names beside it.
    while let [first, second, ..] = &lines[..] {
        let (head, is_extra) = (first.signs(), lines.len() != width(&lines[1..]));
        let is_number = is_dense(&lines[1..]) && head.len() * 2 < second.signs().len();
        if !(is_number && is_extra || is_ruler(&head) && (is_extra || second.gap > 0)) {
            break;
        }
        pieces.push(Piece::Stray(lines.remove(0)));
    }
    let columns = extent(&lines);
    for at in [columns.start, columns.end.saturating_sub(1)] {
        let beside: Vec<_> = lines.iter().filter_map(|line| line.at(at as isize).sign()).collect();
        let is_extra = columns.len() == lines.len() + 1 && beside.len() == lines.len();
        if is_extra && (is_margin(&beside) || is_ruler(&beside)) {
            lines.iter_mut().for_each(|line| line.spots[at] = Spot::Other);
        }
    }
    let is_stacked = lines.len().is_multiple_of(9) && extent(&lines).len() == 9;
    for lines in lines.chunks(if is_stacked { 9 } else { usize::MAX }) {
        let (grid, mut lines) = (grid(lines), lines.to_vec());
        lines.dedup_by_key(|line| line.number);
        match grid {
            Some((line, reading)) => pieces.push(Piece::Grid(line, reading, lines)),
            None => pieces.extend(lines.into_iter().map(Piece::Stray)),
        }
    }
}

/// Reads the cells of nine lines in these columns, and gives the first line or the one to blame.
pub fn read(lines: &[&Line], columns: Columns) -> (u64, Reading) {
    let column = |at: usize| columns.at(at as isize % 9);
    let spot = |at: usize| lines[at / 9].at(column(at));
    let signs: Vec<_> = (0..81).map(|at| spot(at).sign().unwrap_or(Sign::BLANK)).collect();
    // Where most rows have nine places, another has gained or lost one, though it may be empty.
    let is_usual = lines.iter().filter(|line| line.spots.len() == 9 && !line.is_typed).count() >= 8;
    // Some programs leave out the empty places at the end of every row.
    let is_trimmed = lines.iter().any(|it| it.spots.contains(&Spot::Empty) && !it.is_typed)
        && lines.iter().all(|it| it.spots.len() <= 9 && it.spots.last() != Some(&Spot::Empty));
    let is_odd =
        |it: &&Line| it.spots.len() != 9 && !it.is_empty() && !it.spots.contains(&Spot::Other);
    let places = |line: &Line| if line.is_typed { line.signs().len() } else { line.spots.len() };
    let odd = lines.iter().position(is_odd).filter(|_| is_usual && !is_trimmed);
    let (row, cause) = match (odd, (0..81).find(|&at| spot(at) == Spot::Other), cells::read(&signs))
    {
        (Some(row), ..) => (row, CellError::ThisRow(places(lines[row]))),
        (_, Some(at), _) => (at / 9, CellError::Column(column(at) as usize + 1)),
        (.., Err(CellError::Character { found, at })) => {
            let place = lines[(at - 1) / 9].text.chars().position(|c| c == found);
            ((at - 1) / 9, CellError::Character { found, at: place.unwrap_or((at - 1) % 9) + 1 })
        }
        (.., reading) => return (lines[0].number, reading),
    };
    let (line, first) = (lines[row].number, lines[0].number);
    let within = |cause: CellError| CellError::Within { cause: cause.into(), first };
    (line, Err(if line == first { cause } else { within(cause) }))
}

/// The grid that some lines were meant to be, if any.
fn grid(lines: &[Line]) -> Option<(u64, Reading)> {
    let (signs, columns, is_dense) = (signs(lines), width(lines), is_dense(lines));
    let gaps: usize = lines[1..].iter().map(|line| line.gap).sum();
    let rows = lines.len() + if is_dense { 0 } else { gaps };
    let nines = lines.iter().filter(|line| line.signs().len() == 9).count();
    let numbers = signs.iter().filter(|sign| matches!(sign, Sign::Number(_))).count();
    let is_wrapped = is_dense && rows != 9 && (columns == 1 || columns >= 12);
    let fewest = if columns == 1 { 20 } else { FEWEST_CELLS };
    let error = match rows {
        // Any table of figures, or a list of puzzles of 16 cells.
        _ if rows == 1 || rows != columns && numbers * 2 > signs.len() => return None,
        _ if columns == 16 && signs.iter().all(|sign| sign.char() <= '4') => return None,
        9 if lines.len() == 9 && (nines >= 8 || extent(lines).len() == 9) => {
            return Some(read(&Vec::from_iter(lines), Columns::packed(extent(lines).start)));
        }
        _ if is_wrapped && (fewest..100).contains(&signs.len()) => {
            return Some((lines[0].number, cells::read(&signs)));
        }
        ..4 => return None,
        9 if columns == 9 => CellError::Edges,
        _ if nines * 2 >= rows && rows != 9 => CellError::Rows(rows),
        _ if rows == columns && (signs.len() >= 12 || !lines[0].is_typed) => CellError::Size(rows),
        _ if is_dense && rows < 6 || signs.len() < 8 => return None,
        _ if !(6..=2 * LARGEST).contains(&columns) => return None,
        _ => CellError::Shape { rows, columns },
    };
    Some((lines[0].number, Err(error)))
}

/// Whether the rows write their blanks, or have few.
fn is_dense(lines: &[Line]) -> bool {
    let signs = signs(lines);
    signs.iter().filter(|sign| sign.is_blank()).count() * 5 >= signs.len()
        || signs.len() * 4 >= lines.len() * extent(lines).len() * 3
}

/// How many cells a row has room for.
fn width(lines: &[Line]) -> usize {
    let most = lines.iter().map(|line| line.signs().len()).max().unwrap_or(0);
    let is_spaced = lines.iter().all(|line| line.is_typed) && extent(lines).len() > 12;
    if most == 1 && lines.iter().any(|line| line.is_typed) || is_dense(lines) {
        most
    } else {
        extent(lines).len().div_ceil(1 + usize::from(is_spaced))
    }
}

fn signs(lines: &[Line]) -> Vec<Sign> {
    lines.iter().flat_map(Line::signs).collect()
}

/// The columns that have a cell left.
fn extent(lines: &[Line]) -> Range<usize> {
    let is_left = |spot: &Spot| spot.sign().is_some();
    let start = lines.iter().filter_map(|line| line.spots.iter().position(is_left)).min();
    let last = lines.iter().filter_map(|line| line.spots.iter().rposition(is_left)).max();
    start.unwrap_or(0)..last.map_or(0, |last| last + 1)
}
