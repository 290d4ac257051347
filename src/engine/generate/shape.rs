//! How many givens a puzzle has and where, and the shapes that no puzzle can have.

use std::ops::RangeInclusive;

use super::{Impossible, Mask};
use crate::engine::board::symmetry::Symmetry;
use crate::engine::board::{Cell, Cells, House};
use crate::engine::prose::list;

/// No puzzle has fewer givens, and with more there is nothing to solve.
pub const CLUES: RangeInclusive<usize> = 17..=80;

/// What is asked of the givens, apart from their symmetry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Givens {
    /// No single one can go.
    Minimal,
    /// Their number is in this range. The symmetry allows both ends.
    Clues(RangeInclusive<usize>),
    /// They stand in these cells.
    Mask(Mask),
}

impl Givens {
    /// The fewest givens that are asked for, or 0.
    pub fn fewest(&self) -> usize {
        if let Self::Clues(wanted) = self { *wanted.start() } else { 0 }
    }

    /// How many of so many givens are above the range, or if negative how many it lacks.
    pub fn extra_clues(&self, clues: usize) -> i32 {
        let Self::Clues(wanted) = self else { return 0 };
        clues as i32 - clues.clamp(*wanted.start(), *wanted.end()) as i32
    }

    /// The shape with a number of givens in a range.
    pub fn counted(range: &RangeInclusive<f64>, symmetry: Symmetry) -> Result<Self, Impossible> {
        // With a quarter turn, every orbit but the centre has four cells.
        let is_allowed = |&count: &usize| symmetry != Symmetry::Rotate90 || count % 4 < 2;
        let wanted = CLUES.filter(|&count| range.contains(&(count as f64)));
        let mut allowed = wanted.clone().filter(is_allowed);
        match allowed.next() {
            Some(fewest) => Ok(Self::Clues(fewest..=allowed.next_back().unwrap_or(fewest))),
            None if wanted.count() > 0 => Err(Impossible::new(
                "with a quarter turn, the number of givens is a multiple of 4 or one more",
            )),
            None => Err(Impossible::new("a puzzle has a whole number of givens, from 17 to 80")),
        }
    }

    /// The shape of a mask, which has to agree with the symmetry and any range.
    pub fn masked(
        mask: Mask,
        range: Option<&RangeInclusive<f64>>,
        symmetry: Symmetry,
    ) -> Result<Self, Impossible> {
        let (givens, count) = (mask.0, mask.0.len());
        let why = if !CLUES.contains(&count) {
            format!("the mask has {count} givens, and a puzzle has from 17 to 80")
        } else if range.is_some_and(|range| !range.contains(&(count as f64))) {
            format!("the mask has {count} givens, which is not in the range of clues")
        } else if !has_symmetry(givens, symmetry) {
            "the mask does not have that symmetry".into()
        } else if let Some(lines) = blank_twins(givens) {
            let lines = list(lines, "and");
            format!("the mask leaves {lines} blank, so swapping them gives a second solution")
        } else {
            return Ok(Self::Mask(mask));
        };
        Err(Impossible::new(why))
    }
}

/// Whether a pattern of givens is made of whole orbits.
pub fn has_symmetry(givens: Cells, symmetry: Symmetry) -> bool {
    givens.iter().all(|cell: Cell| symmetry.orbit(cell).is_subset(givens))
}

/// Two rows of a band, or columns of a stack, with no given.
fn blank_twins(givens: Cells) -> Option<[House; 2]> {
    let chutes = [House::row, House::column]
        .into_iter()
        .flat_map(|line| (0..3).map(move |chute| [0, 1, 2].map(|offset| line(3 * chute + offset))));
    chutes.into_iter().find_map(|lines| {
        let mut blank = lines.into_iter().filter(|line| !line.cells().intersects(givens));
        Some([blank.next()?, blank.next()?])
    })
}
