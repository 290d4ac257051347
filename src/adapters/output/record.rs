//! One puzzle of a bank.

use crate::engine::board::Grid;
use crate::engine::rating::Ratings;

/// A puzzle and what is known about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// `puzzles.id`.
    pub id: i64,
    /// The givens.
    pub grid: Grid,
    /// The solution.
    pub solution: Grid,
    /// ER, EP and ED, if it is rated. The tier follows from ER.
    pub ratings: Option<Ratings>,
    /// The effort score, if it is rated.
    pub effort: Option<f64>,
    /// `entries.fields` of its first entry: a JSON object.
    pub fields: Option<String>,
    /// The steps that lead to the solution, when asked for.
    pub path: Option<Vec<PathStep>>,
}

/// A stored step outside failed branches.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct PathStep {
    /// The rule's key.
    pub rule: String,
    /// The step's rating, in an `se` run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
    /// The digit placed.
    pub place: Vec<Mark>,
    /// The candidates removed.
    pub remove: Vec<Mark>,
}

/// A digit in a cell, all counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Mark {
    /// The row.
    pub row: u8,
    /// The column.
    pub col: u8,
    /// The digit.
    pub digit: u8,
}
