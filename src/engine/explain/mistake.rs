//! What a player has done that the puzzle's solution contradicts.

use super::Symbols;
use crate::engine::board::{Board, Candidate, Cell, Cells, Digit, Digits, Grid, House};

/// A position as a player wrote it, which may break the rules.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// The digits, the givens among them.
    digits: Grid,
    /// The pencil marks of the other cells. Without any, each has all nine.
    marks: [Digits; 81],
    givens: Cells,
}

/// A cell in which a player has gone wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// A digit that the solution does not have there, and a cell with which it clashes, if any does.
    Digit(Candidate, Option<Cell>),
    /// The solution's digit is no longer a candidate.
    Erased(Candidate),
}

impl Attempt {
    /// A position, as it was read and with its pencil marks as they were written, in a puzzle with these
    /// `givens`. Fails with a given that the position does not show.
    pub fn new(
        read: &Grid,
        marks: Option<&[Digits; 81]>,
        givens: &Grid,
    ) -> Result<Self, Candidate> {
        let (mut digits, marks) = (*read, marks.copied().unwrap_or([Digits::ALL; 81]));
        for cell in Cell::all() {
            // A lone mark that meets the same digit in a peer is not read as filled, but a player means it so.
            let lone = marks[cell.index()].only();
            let clashes = || cell.peers().iter().any(|peer| marks[peer.index()].only() == lone);
            if lone.is_some() && (lone == givens.get(cell) || clashes()) {
                digits.set(cell, lone);
            }
            if let Some(given) = givens.get(cell).filter(|&given| digits.get(cell) != Some(given)) {
                return Err(Candidate::new(cell, given));
            }
        }
        Ok(Self { digits, marks, givens: Cells::ALL - givens.blanks() })
    }

    /// The position, which knows its givens.
    pub fn board(&self) -> Board {
        Board::with_marks(&self.digits, &self.marks).with_givens(self.givens)
    }

    /// The mistakes in reading order. A candidate that a wrong digit took from its peers is no further one.
    pub fn mistakes(&self, solution: &Grid) -> Vec<Mistake> {
        let mistake = |cell: Cell| {
            let right = solution.get(cell)?;
            let peer_with = |digit: Digit| {
                cell.peers().iter().find(|&peer| self.digits.get(peer) == Some(digit))
            };
            match self.digits.get(cell) {
                Some(digit) if digit == right => None,
                Some(digit) => Some(Mistake::Digit(Candidate::new(cell, digit), peer_with(digit))),
                None if self.marks[cell.index()].contains(right) => None,
                None => peer_with(right)
                    .is_none()
                    .then_some(Mistake::Erased(Candidate::new(cell, right))),
            }
        };
        Cell::all().filter_map(mistake).collect()
    }
}

impl Mistake {
    /// The wrong digit, or the erased one.
    pub fn candidate(self) -> Candidate {
        match self {
            Self::Digit(candidate, _) | Self::Erased(candidate) => candidate,
        }
    }

    /// The house in which a wrong digit stands twice.
    pub fn house(self) -> Option<House> {
        let Self::Digit(wrong, Some(peer)) = self else { return None };
        (wrong.cell.houses() & peer.houses()).first()
    }

    /// What is wrong and what to do, without giving a wrong digit's cell away.
    pub fn sentence(self, symbols: Symbols) -> String {
        let (cell, digit) = (self.candidate().cell, symbols.of(self.candidate().digit));
        match (self, self.house()) {
            (Self::Digit(_, Some(peer)), Some(house)) => {
                format!(
                    "The {digit} in {cell} is wrong, and {house} has another in {peer}: take it out."
                )
            }
            (Self::Digit(..), _) => {
                format!(
                    "The {digit} in {cell} is wrong, though it clashes with no digit yet: take it out."
                )
            }
            (Self::Erased(_), _) => {
                format!("The candidate {digit} was wrongly erased from {cell}: put it back.")
            }
        }
    }
}
