//! A board with nothing clever about it.

use std::fmt;

use crate::engine::board::{Board, Candidate, Digits, Grid};

/// A cell from 0 to 80, and a digit from 1 to 9.
pub type Mark = (usize, u8);

/// The cells of a house.
pub type Nine = [usize; 9];

/// The digits and the candidates.
#[derive(Clone)]
pub struct Position {
    /// 0 for an empty cell.
    pub digits: [u8; 81],
    /// Bit `d` says that the empty cell may hold `d`.
    marks: [u16; 81],
}

impl Position {
    /// The start of a solve.
    pub fn new(givens: &Grid) -> Self {
        let mut position = Self { digits: [0; 81], marks: [0b11_1111_1110; 81] };
        let givens = givens.values().iter().copied().enumerate().filter(|&(_, digit)| digit > 0);
        givens.for_each(|given| position.place(given));
        position
    }

    /// The same position, for the solver.
    pub fn board(&self) -> Board {
        let marks = self.marks.map(|marks| Digits::from_bits(marks >> 1));
        Board::with_marks(&Grid::from_values(self.digits), &marks)
    }

    /// Whether a candidate is open.
    pub fn has(&self, (cell, digit): Mark) -> bool {
        self.marks[cell] & 1 << digit != 0
    }

    /// The candidates of a cell.
    pub fn in_cell(&self, cell: usize) -> impl Iterator<Item = Mark> + Clone {
        let rests = std::iter::successors(Some(self.marks[cell]), |&bits| {
            Some(bits & bits.wrapping_sub(1))
        });
        rests.take_while(|&bits| bits != 0).map(move |bits| (cell, bits.trailing_zeros() as u8))
    }

    /// The candidates of a cell, with bit 0 for the digit 1.
    pub fn digits_in(&self, cell: usize) -> u16 {
        self.marks[cell] >> 1
    }

    /// Whether a candidate is the only one of its cell.
    pub fn is_alone(&self, (cell, digit): Mark) -> bool {
        self.marks[cell] == 1 << digit
    }

    /// The candidates of a digit in a house.
    pub fn in_house(&self, house: Nine, digit: u8) -> impl Iterator<Item = Mark> + Clone {
        house.into_iter().map(move |cell| (cell, digit)).filter(|&mark| self.has(mark))
    }

    /// Fills a cell, and removes the digit from its houses.
    pub fn place(&mut self, (cell, digit): Mark) {
        self.digits[cell] = digit;
        self.marks[cell] = 0;
        for (marks, sees) in self.marks.iter_mut().zip(&SEES[cell]) {
            *marks &= !(sees & 1 << digit);
        }
    }

    /// Removes a candidate.
    pub fn remove(&mut self, (cell, digit): Mark) {
        self.marks[cell] &= !(1 << digit);
    }

    /// Whether a cell has no candidate, or a digit no place in a house.
    pub fn is_contradictory(&self) -> bool {
        let options = |cell: usize| self.marks[cell] | 1 << self.digits[cell] & !1;
        let lacks_a_digit = |house: Nine| {
            house.into_iter().fold(0, |all, cell| all | options(cell)).count_ones() < 9
        };
        (0..81).any(|cell| options(cell) == 0) || all_houses().any(lacks_a_digit)
    }
}

/// A candidate of the solver's.
pub fn mark(Candidate { cell, digit }: Candidate) -> Mark {
    (cell.index(), digit.get())
}

/// A candidate that prints such as `4 in r1c2`.
pub struct Named(pub Mark);

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cell, digit) = self.0;
        write!(f, "{digit} in r{}c{}", cell / 9 + 1, cell % 9 + 1)
    }
}

static HOUSES: [Nine; 27] = {
    let (mut houses, mut slot) = ([[0; 9]; 27], 0);
    while slot < 81 {
        let (number, place) = (slot / 9, slot % 9);
        houses[number][place] = number / 3 * 27 + number % 3 * 3 + place / 3 * 9 + place % 3;
        houses[9 + number][place] = place * 9 + number;
        houses[18 + number][place] = number * 9 + place;
        slot += 1;
    }
    houses
};

/// All bits are set where two cells share a house.
static SEES: [[u16; 81]; 81] = {
    let (mut sees, mut slot) = ([[0; 81]; 81], 0);
    while slot < 27 * 81 {
        let house = &HOUSES[slot / 81];
        sees[house[slot / 9 % 9]][house[slot % 9]] = !0;
        slot += 1;
    }
    sees
};

/// The house with an index of the solver's: the boxes, then the columns, then the rows.
pub fn house(index: usize) -> Nine {
    HOUSES[index]
}

/// The 27 houses.
pub fn all_houses() -> impl Iterator<Item = Nine> {
    (0..27).map(house)
}

/// A cell's box, column and row.
pub fn houses_of(cell: usize) -> [Nine; 3] {
    [cell / 27 * 3 + cell % 9 / 3, 9 + cell % 9, 18 + cell / 9].map(house)
}
