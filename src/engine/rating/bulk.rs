//! Placing singles in bulk, where their order cannot matter.

#![expect(clippy::needless_range_loop, reason = "one row indexes several tables at once")]

use wide::u32x4;

use crate::engine::board::words::Words;
use crate::engine::board::{Board, House, lanes};
use crate::engine::hot::{apply, hot};
use crate::engine::ladder::Rating;
use crate::engine::ladder::rungs::{BOX_SINGLE, LINE_SINGLE, NAKED_SINGLE};

/// What placing singles came to.
pub struct Placed {
    /// The highest rating so far.
    pub er: Rating,
    /// Whether they solved the puzzle. The board is then left as it was, since nothing more is asked of it.
    pub is_solved: bool,
}

/// Places singles of the kinds that rate at most `er` until none is left. Hidden singles in lines are the
/// next technique after those in boxes, so it goes on to them if `ceiling` allows. If some of the singles
/// clash, the board ends up broken.
#[apply(hot)]
pub fn place_singles(board: &mut Board, mut er: Rating, ceiling: Rating) -> Placed {
    let has_naked = er >= NAKED_SINGLE && !board.cells_with(1).is_empty();
    if er < BOX_SINGLE || (!has_naked && board.lone_spots().into_iter().all(|lone| lone == 0)) {
        return Placed { er, is_solved: false };
    }
    let (mut sheet, mut level) = (Sheet::of(board), er);
    while !sheet.is_full {
        if sheet.place_round(level) {
            er = level;
        } else if level < LINE_SINGLE && ceiling >= LINE_SINGLE {
            level = LINE_SINGLE;
        } else {
            break;
        }
    }
    let is_solved = sheet.is_full && !sheet.repeats_a_digit();
    if !is_solved {
        sheet.write_to(board);
    }
    Placed { er, is_solved }
}

/// Some candidates: a vector for each row, with a word for each digit and in it a bit for each column.
///
/// ```text
/// word of a row's vector   0   1   2   3   4   5   6   7   8   9..15
/// digit                    1   2   3   4   5   6   7   8   9   clear
///
/// bit of a word            15..9   8 7 6   5 4 3   2 1 0
/// column                   clear   9 8 7   6 5 4   3 2 1     an octal digit is a box
/// ```
type Rows = [Words; 9];

/// Every column of the nine digits.
const NINE_DIGITS: Words =
    Words([511, 511, 511, 511, 511, 511, 511, 511, 511, 0, 0, 0, 0, 0, 0, 0]);

/// A position, laid out so that all digits are worked on at once.
struct Sheet {
    /// The columns of each row's empty cells.
    empty: [u16; 9],
    /// Kept apart, as reading all of `empty` just after writing its words would stall.
    is_full: bool,
    /// The singles so far.
    placed: Rows,
    /// The candidates. Those of cells that have been filled may linger.
    open: Rows,
}

impl Sheet {
    #[inline(always)]
    fn of(board: &Board) -> Self {
        let (mut empty, mut open) = ([0; 9], [Words::ZERO; 9]);
        for row in 0..9 {
            empty[row] = (board.empty().bits() >> (9 * row)) as u16 & 0o777;
            open[row] = Words(board.house_spots(House::row(row))) & NINE_DIGITS;
        }
        Self { empty, is_full: board.empty().is_empty(), placed: [Words::ZERO; 9], open }
    }

    /// Places the singles that rate at most `level`. Says whether there was one.
    #[inline(always)]
    fn place_round(&mut self, level: Rating) -> bool {
        for row in 0..9 {
            self.open[row] &= Words::each(self.empty[row]);
        }
        let singles = self.singles(level);
        let mut by_band = [Words::ZERO; 3];
        for band in 0..3 {
            by_band[band] = singles[3 * band] | singles[3 * band + 1] | singles[3 * band + 2];
        }
        let columns = by_band[0] | by_band[1] | by_band[2];
        let (mut any_filled, mut any_empty) = (0, 0);
        for band in 0..3 {
            let seen = columns | whole_boxes(by_band[band]);
            for row in 3 * band..3 * band + 3 {
                self.open[row] &= singles[row].where_zero() & !seen;
                self.placed[row] |= singles[row];
                let (filled, _) = over_digits(&singles[row]);
                self.empty[row] &= !filled;
                (any_filled, any_empty) = (any_filled | filled, any_empty | self.empty[row]);
            }
        }
        self.is_full = any_empty == 0;
        any_filled != 0
    }

    #[inline(always)]
    fn singles(&self, level: Rating) -> Rows {
        let (mut not_naked, mut not_in_lines) = ([u16::MAX; 9], [0; 9]);
        if level >= NAKED_SINGLE {
            for row in 0..9 {
                (_, not_naked[row]) = over_digits(&self.open[row]);
            }
        }
        if level < LINE_SINGLE {
            // The last empty cell of a line rates below all else.
            let tally = |(once, twice), &empty| (once | empty, twice | (once & empty));
            let (_, columns): (u16, u16) = self.empty.iter().fold((0, 0), tally);
            for row in 0..9 {
                not_in_lines[row] = if self.empty[row].count_ones() > 1 { columns } else { 0 };
            }
        }
        let ((boxes, columns), mut singles) = (repeated(&self.open), [Words::ZERO; 9]);
        for band in 0..3 {
            for row in 3 * band..3 * band + 3 {
                let in_lines = columns & !self.open[row].without_lowest().where_zero();
                let not_hidden = boxes[band] & (in_lines | Words::each(not_in_lines[row]));
                singles[row] = self.open[row] & !(not_hidden & Words::each(not_naked[row]));
            }
        }
        singles
    }

    /// In a full grid, this finds as well a cell that got two digits: its row then has one too many.
    #[inline(always)]
    fn repeats_a_digit(&self) -> bool {
        let (boxes, columns) = repeated(&self.placed);
        let mut repeats = boxes[0] | boxes[1] | boxes[2] | columns;
        for row in self.placed {
            repeats |= row.without_lowest();
        }
        repeats.0 != [0; 16]
    }

    /// A cell that got two digits keeps one. The other then has no place in its row, which breaks the board.
    #[inline(always)]
    fn write_to(&self, board: &mut Board) {
        let [mut empty, mut digits @ ..] = lanes::of_grid(board.grid());
        for (cells, placed) in digits.iter_mut().zip(by_digit(&self.placed)) {
            *cells |= placed & empty;
            empty &= !placed;
        }
        *board = Board::with_lanes(&lanes::to_grid(&digits), &by_digit(&self.open));
    }
}

/// The bits that at least two of three have.
#[inline(always)]
fn twice(first: Words, second: Words, third: Words) -> Words {
    (first & second) | ((first | second) & third)
}

/// Every column of the boxes that have one of `columns`.
#[inline(always)]
fn whole_boxes(columns: Words) -> Words {
    boxes_from(columns | columns >> 1 | columns >> 2)
}

/// Every column of the boxes whose first is one of `columns`.
#[inline(always)]
fn boxes_from(columns: Words) -> Words {
    let first = columns & Words::each(0o111);
    first | first << 1 | first << 2
}

/// Where a digit occurs twice or more: each band's boxes, and the columns.
#[inline(always)]
fn repeated(rows: &Rows) -> ([Words; 3], Words) {
    let (mut boxes, mut by_band, mut columns) = ([Words::ZERO; 3], [Words::ZERO; 3], Words::ZERO);
    for band in 0..3 {
        let (top, middle, bottom) = (rows[3 * band], rows[3 * band + 1], rows[3 * band + 2]);
        let (once, again) = (top | middle | bottom, twice(top, middle, bottom));
        boxes[band] =
            boxes_from(twice(once, once >> 1, once >> 2) | again | again >> 1 | again >> 2);
        by_band[band] = once;
        columns |= again;
    }
    (boxes, columns | twice(by_band[0], by_band[1], by_band[2]))
}

/// The columns of a row that have some digit, and those that have several.
#[inline(always)]
fn over_digits(row: &Words) -> (u16, u16) {
    let [first, second, third, _]: [u64; 4] = bytemuck::cast(row.0);
    let (mut once, mut again) =
        (first | second | third, (first & second) | ((first | second) & third));
    for half in [32, 16] {
        (once, again) = (once | once >> half, again | again >> half | (once & once >> half));
    }
    (once as u16, again as u16)
}

/// The same candidates, with a vector for each digit.
#[inline(always)]
fn by_digit(rows: &Rows) -> [u32x4; 9] {
    let mut bands = [[0; 16]; 3];
    for band in 0..3 {
        for digit in 0..16 {
            let row = |row: usize| u32::from(rows[3 * band + row].0[digit]) << (9 * row);
            bands[band][digit] = row(0) | row(1) | row(2);
        }
    }
    let mut digits = [u32x4::ZERO; 9];
    for digit in 0..9 {
        digits[digit] = u32x4::new([bands[0][digit], bands[1][digit], bands[2][digit], 0]);
    }
    digits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::board::{Candidate, HouseKind};
    use crate::engine::testing::sample_puzzles;

    fn is_single(board: &Board, Candidate { cell, digit }: Candidate, level: Rating) -> bool {
        let is_hidden = |house: House| {
            let is_last = (board.empty() & house.cells()).len() == 1;
            let is_allowed = is_last || house.kind() == HouseKind::Box || level >= LINE_SINGLE;
            is_allowed && board.spots(house, digit).len() == 1
        };
        cell.houses().iter().any(is_hidden) || level >= NAKED_SINGLE && board.marks(cell).len() == 1
    }

    #[test]
    fn it_ends_where_placing_one_single_at_a_time_does() {
        for puzzle in sample_puzzles() {
            for level in [BOX_SINGLE, LINE_SINGLE, NAKED_SINGLE] {
                let [mut plain, mut bulk] = [(); 2].map(|()| Board::new(&puzzle.grid));
                let next = |board: &Board| {
                    board.all_candidates().iter().find(|&single| is_single(board, single, level))
                };
                while let Some(single) = next(&plain) {
                    plain.place(single);
                }
                let is_solved = place_singles(&mut bulk, level, level).is_solved;
                assert_eq!(is_solved, plain.is_solved(), "{}", puzzle.grid);
                assert!(is_solved || bulk == plain, "{}", puzzle.grid);
            }
        }
    }
}
