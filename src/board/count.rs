//! Counting solutions.

use super::{Board, Candidate, Digit, Grid, House};

/// How many solutions there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solutions {
    /// None.
    None,
    /// Exactly this one.
    One(Grid),
    /// Two or more.
    Several,
}

/// Counts the solutions of a puzzle, up to two. Clashing givens have none.
pub fn solutions(puzzle: &Grid) -> Solutions {
    solutions_from(&Board::new(puzzle))
}

/// Counts the solutions that a position's candidates allow, up to two.
pub fn solutions_from(board: &Board) -> Solutions {
    let mut found = Solutions::None;
    search(board.clone(), &mut found);
    found
}

fn search(mut board: Board, found: &mut Solutions) {
    while !board.is_broken() && *found != Solutions::Several {
        let Some(cell) = board.empty().iter().min_by_key(|&cell| board.marks(cell).len()) else {
            *found = if *found == Solutions::None {
                Solutions::One(*board.grid())
            } else {
                Solutions::Several
            };
            return;
        };
        let hidden = House::all().find_map(|house| {
            Digit::all().find_map(|digit| {
                Some(Candidate::new(house.members()[board.spots(house, digit).only()?], digit))
            })
        });
        let first = Candidate::new(cell, board.marks(cell).first().expect("not broken"));
        if let Some(single) = hidden.or((!board.marks(cell).has_several()).then_some(first)) {
            board.place(single);
        } else {
            let mut branch = board.clone();
            branch.place(first);
            search(branch, found);
            board.remove(first);
        }
    }
}
