//! Why a given puzzle does not meet a target.

use std::fmt;

use super::Target;
use super::bounds::HIGHEST;
use super::shape::Givens;
use crate::engine::board::symmetry::Symmetry;
use crate::engine::rating::Rating;

/// How hard a puzzle is, as far as that is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grade {
    /// Its ER on the scale in question.
    pub er: Option<Rating>,
    /// Its effort.
    pub effort: Option<f64>,
}

/// The wish that a puzzle fails. It prints as what follows the puzzle in a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    /// It has this many clues.
    Clues(usize),
    /// They stand in other cells.
    Mask,
    /// It lacks this symmetry.
    Symmetry(Symmetry),
    /// It has this ER, or one that is known only to be wrong.
    Rating(Option<Rating>),
    /// It has this effort.
    Effort(f64),
    /// Its solve takes other rules.
    Rules,
}

impl Target {
    /// What shows without the grid, from its number of clues and what is known of its grade.
    pub fn plain_misfit(&self, clues: usize, Grade { er, effort }: Grade) -> Option<Misfit> {
        let has_clues = match &self.shape {
            Givens::Minimal => true,
            Givens::Clues(wanted) => wanted.contains(&clues),
            Givens::Mask(mask) => mask.0.len() == clues,
        };
        match (self.rating.as_ref().zip(er), self.effort.as_ref().zip(effort)) {
            _ if !has_clues => Some(Misfit::Clues(clues)),
            (Some((wanted, er)), _) if !wanted.contains(&er.min(HIGHEST)) => {
                Some(Misfit::Rating(Some(er)))
            }
            (_, Some((wanted, effort))) if !wanted.contains(&effort) => {
                Some(Misfit::Effort(effort))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clues(clues) => write!(f, "has {clues} clues"),
            Self::Mask => write!(f, "does not have the mask"),
            Self::Symmetry(kind) => write!(f, "does not have the symmetry {}", kind.names()[0]),
            Self::Rating(Some(er)) => write!(f, "is rated {er}"),
            Self::Rating(None) => write!(f, "has another rating"),
            Self::Effort(effort) => write!(f, "has the effort {effort:.2}"),
            Self::Rules => write!(f, "does not take the rules that are asked for"),
        }
    }
}
