//! Digits, cells and effects in prose.

use crate::engine::board::{
    Candidate, Candidates, Cells, Contradiction, Digit, Digits, Grid, Houses,
};
use crate::engine::prose::list;
use crate::engine::rules::{Effect, Node, Statement};

/// What a puzzle writes for the digits 1 to 9. Explanations speak in these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbols(pub [char; 9]);

impl Symbols {
    /// The digits themselves.
    pub const DIGITS: Self = Self(['1', '2', '3', '4', '5', '6', '7', '8', '9']);

    /// The symbols that a puzzle shows for 1, 2, 3 and so on. One that it never shows stays a digit.
    pub fn shown(shown: impl IntoIterator<Item = char>) -> Self {
        let mut symbols = Self::DIGITS;
        symbols.0.iter_mut().zip(shown).for_each(|(slot, symbol)| *slot = symbol);
        symbols
    }

    /// The symbol for a digit.
    pub fn of(self, digit: Digit) -> char {
        self.0[digit.index()]
    }

    /// `1, 2 and 5`.
    pub(super) fn all(self, digits: Digits) -> String {
        list(digits.iter().map(|digit| self.of(digit)), "and")
    }

    /// `1, 2 or 5`.
    pub(super) fn any(self, digits: Digits) -> String {
        list(digits.iter().map(|digit| self.of(digit)), "or")
    }

    /// `{1,2,5}`.
    pub(super) fn braced(self, digits: Digits) -> String {
        let symbols: Vec<_> = digits.iter().map(|digit| self.of(digit).to_string()).collect();
        format!("{{{}}}", symbols.join(","))
    }

    /// `r1c2=5` or `r1c2≠5`.
    pub(super) fn statement(self, Statement { candidate, holds }: Statement) -> String {
        format!("{}{}{}", candidate.cell, if holds { '=' } else { '≠' }, self.of(candidate.digit))
    }

    /// `r1c1≠5 → r1c1=3 → r1c7≠3`.
    pub(super) fn arrows(self, chain: &[Node]) -> String {
        chain.iter().map(|node| self.statement(node.statement)).collect::<Vec<_>>().join(" → ")
    }

    /// `place 5 in r1c2`, or `remove 1 and 2 from r1c2; 7 from r3c3 and r3c4`.
    pub(super) fn effect(self, effect: &Effect) -> String {
        match effect {
            Effect::Place(Candidate { cell, digit }) => {
                format!("place {} in {cell}", self.of(*digit))
            }
            Effect::Remove(candidates) => format!("remove {}", self.removals(candidates)),
        }
    }

    /// Candidates, with the digits that have the same cells named together.
    fn removals(self, candidates: &Candidates) -> String {
        let mut left: Digits = Digit::all().filter(|&d| !candidates[d].is_empty()).collect();
        let mut parts = Vec::new();
        while let Some(first) = left.first() {
            let alike = left.iter().filter(|&d| candidates[d] == candidates[first]).collect();
            parts.push(format!("{} from {}", self.all(alike), cells(candidates[first])));
            left -= alike;
        }
        parts.join("; ")
    }

    /// What is wrong, as a clause.
    pub fn contradiction(self, fault: Contradiction) -> String {
        match fault {
            Contradiction::Repeated(digit, house) => {
                format!("{} stands twice in {house}", self.of(digit))
            }
            Contradiction::NoCandidate(cell) => format!("{cell} has no candidate left"),
            Contradiction::NoPlace(digit, house) => {
                format!("{} has no place left in {house}", self.of(digit))
            }
        }
    }

    /// 81 cells, with `.` for a blank.
    pub fn line(self, grid: &Grid) -> String {
        Cells::ALL.iter().map(|cell| grid.get(cell).map_or('.', |digit| self.of(digit))).collect()
    }
}

/// `r1c1, r1c2 and r5c5`.
pub fn cells(cells: Cells) -> String {
    list(cells, "and")
}

/// `r1c1, r1c2 or r5c5`.
pub fn any_cell(cells: Cells) -> String {
    list(cells, "or")
}

/// `box 1 and row 2`, or `rows 1, 4 and 7`.
pub fn houses(houses: Houses) -> String {
    let kinds = [(Houses::BOXES, "boxes"), (Houses::COLUMNS, "columns"), (Houses::ROWS, "rows")];
    match kinds.iter().find(|&&(kind, _)| houses.has_several() && houses.is_subset(kind)) {
        Some((_, kind)) => format!("{kind} {}", list(houses.iter().map(|h| h.number()), "and")),
        None => list(houses, "and"),
    }
}
