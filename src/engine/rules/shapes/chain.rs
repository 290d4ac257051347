//! Alternating chains, whose nodes may be groups and almost locked sets.

use crate::engine::board::{Candidate, Cells, Digit, Digits, House};
use crate::engine::rules::{Pattern, Variant};

/// Strong links, each left at an end that excludes the end at which the next is entered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    /// The links in order. There is at least one.
    pub links: Vec<Strong>,
    /// What it proves.
    pub closure: Closure,
}

/// How a chain ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closure {
    /// One of its two ends is true. If both are sets, that holds for the digits of `also` as well.
    Open { also: Digits },
    /// Its ends exclude each other, so every weak link has one true end.
    Ring,
}

/// The claim that one of some cells holds a digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// The digit.
    pub digit: Digit,
    /// The cells, all in one house and all with that candidate.
    pub cells: Cells,
}

/// Two terms of which at least one is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strong {
    /// The term that the chain takes to be false, and the one that is then true.
    pub ends: [Term; 2],
    /// Why.
    pub bond: Bond,
}

/// What makes a link strong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bond {
    /// The ends are all the places of their digit in a house.
    House(House),
    /// The ends are two digits of an almost locked set, which may be one cell with two candidates.
    Set { cells: Cells, digits: Digits },
}

impl Term {
    /// Its candidates.
    pub fn candidates(self) -> impl Iterator<Item = Candidate> + Clone {
        self.cells.iter().map(move |cell| Candidate::new(cell, self.digit))
    }
}

impl From<Candidate> for Term {
    #[inline(always)]
    fn from(candidate: Candidate) -> Self {
        Self { digit: candidate.digit, cells: Cells::of(candidate.cell) }
    }
}

impl Chain {
    /// The terms in order: false and true by turns.
    pub fn terms(&self) -> impl Iterator<Item = Term> + Clone {
        self.links.iter().flat_map(|link| link.ends)
    }

    /// The first term and the last.
    pub fn ends(&self) -> [Term; 2] {
        [self.links[0].ends[0], self.links[self.links.len() - 1].ends[1]]
    }

    /// The cells of each almost locked set that has several.
    pub fn sets(&self) -> impl Iterator<Item = Cells> {
        self.links.iter().filter_map(|link| match link.bond {
            Bond::Set { cells, .. } if cells.has_several() => Some(cells),
            Bond::Set { .. } | Bond::House(_) => None,
        })
    }

    /// The projection. The ends of an open chain are special, and strong links give the base.
    pub fn pattern(&self) -> Pattern {
        let mut pattern = Pattern::default();
        for Strong { ends, bond } in &self.links {
            match *bond {
                Bond::House(house) => {
                    pattern.base.insert(house);
                    pattern.digits.insert(ends[0].digit);
                    pattern.cells |= ends[0].cells | ends[1].cells;
                }
                Bond::Set { cells, digits } => {
                    pattern.digits |= digits;
                    pattern.cells |= cells;
                }
            }
        }
        let (count, [first, last]) = (2 * self.links.len() as u16, self.ends());
        match self.closure {
            Closure::Open { also } => Pattern {
                special_digits: also.with(first.digit).with(last.digit),
                special_cells: first.cells | last.cells,
                length: Some(count - 1),
                ..pattern
            },
            Closure::Ring => {
                Pattern { variant: Some(Variant::Loop), length: Some(count), ..pattern }
            }
        }
    }
}
