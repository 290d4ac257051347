//! Plain versions of the basic rules.

use super::plain::{Found, choices, digits_of, holding, open, seeing, sized};
use crate::engine::board::{Board, Cells, Digit, Digits, House, Houses};

pub fn naked_single(board: &Board) -> Found {
    let cells = sized(board, Cells::ALL, |count| count == 1);
    cells.iter().map(|cell| open(board, Digits::ALL, Cells::of(cell))).collect()
}

pub fn hidden_single(board: &Board) -> Found {
    let places =
        |house: House| Digit::all().map(move |d| open(board, Digits::of(d), house.cells()));
    House::all().flat_map(places).filter(|places| places.len() == 1).collect()
}

pub fn full_house(board: &Board) -> Found {
    let empty = House::all().map(|house| sized(board, house.cells(), |count| count > 0));
    empty.filter(|cells| cells.len() == 1).map(|cells| open(board, Digits::ALL, cells)).collect()
}

pub fn locked(board: &Board, bases: Houses, covers: Houses) -> Found {
    let mut found = Found::new();
    for digit in Digit::all() {
        for base in bases {
            let places = holding(board, digit, base.cells());
            for cover in covers.iter().filter(|c| places.len() >= 2 && places.is_subset(c.cells()))
            {
                found.push(open(board, Digits::of(digit), cover.cells() - places));
            }
        }
    }
    found
}

pub fn naked(board: &Board, size: usize) -> Found {
    let mut found = Found::new();
    for house in House::all() {
        for cells in choices(sized(board, house.cells(), |count| count >= 2), size) {
            if digits_of(board, cells).len() == size {
                let shared =
                    House::all().filter(|house| cells.is_subset(house.cells())).collect::<Houses>();
                found.push(open(board, digits_of(board, cells), shared.cells() - cells));
            }
        }
    }
    found
}

pub fn hidden(board: &Board, size: usize) -> Found {
    let mut found = Found::new();
    for house in House::all() {
        let places = |digit| holding(board, digit, house.cells());
        for digits in choices::<_, Digits>(Digit::all().filter(|&d| places(d).len() >= 2), size) {
            let cells: Cells = digits.iter().flat_map(places).collect();
            if cells.len() == size {
                found.push(open(board, Digits::ALL - digits, cells));
            }
        }
    }
    found
}

/// Each choice of `size` parallel lines with two or more places of a digit: the digit, the lines, its
/// places there, and the crossing lines that those touch.
pub fn fish_bases(board: &Board, size: usize) -> Vec<(Digit, Houses, Cells, Houses)> {
    let mut all = Vec::new();
    for digit in Digit::all() {
        for (lines, across) in [(Houses::ROWS, Houses::COLUMNS), (Houses::COLUMNS, Houses::ROWS)] {
            let lines = lines.iter().filter(|line| holding(board, digit, line.cells()).len() >= 2);
            for base in choices::<_, Houses>(lines, size) {
                let places = holding(board, digit, base.cells());
                let crossed = across.iter().filter(|line| line.cells().intersects(places));
                all.push((digit, base, places, crossed.collect()));
            }
        }
    }
    all
}

pub fn fish(board: &Board, size: usize) -> Found {
    let fish = fish_bases(board, size).into_iter().filter(|(.., cover)| cover.len() == size);
    fish.map(|(digit, _, places, cover)| open(board, Digits::of(digit), cover.cells() - places))
        .collect()
}

pub fn wing(board: &Board, pivot_size: usize) -> Found {
    let mut found = Found::new();
    for pivot in sized(board, Cells::ALL, |count| count == pivot_size) {
        for [x, y, z] in distinct_triples() {
            let xy = Digits::of(x).with(y);
            if board.marks(pivot) != if pivot_size == 3 { xy.with(z) } else { xy } {
                continue;
            }
            let pincers = |digit| {
                pivot
                    .peers()
                    .iter()
                    .filter(move |&cell| board.marks(cell) == Digits::of(digit).with(z))
            };
            for (first, second) in pincers(x).flat_map(|one| pincers(y).map(move |two| (one, two)))
            {
                let cells = Cells::of(pivot).with(first).with(second);
                found.push(seeing(board, z, holding(board, z, cells)));
            }
        }
    }
    found
}

fn distinct_triples() -> impl Iterator<Item = [Digit; 3]> {
    let all = (0..729).map(|number| [number / 81, number / 9 % 9, number % 9].map(Digit::at));
    all.filter(|[x, y, z]| x != y && y != z && x != z)
}
