//! The ladders of the rating scales: which step each takes next, and what it rates.
//!
//! They follow Sudoku Explainer and its successors, oddities included. `docs/contributing/se-rating.md` and
//! `docs/contributing/sukaku-rating.md` specify them. Here a *technique* is one rung of a ladder, and a *hint* is
//! one instance of it, with its rating.

mod aligned;
mod bug;
mod chains;
mod direct;
mod large_wings;
mod patterns;
mod procedure;
mod rating;
pub mod rungs;
mod scale;
mod strong_links;
#[cfg(test)]
mod tests;
mod unique_loop;

pub use chains::{Detail, MIXED_CHAIN, Technique, Want};
pub use procedure::{Procedure, Uniqueness, suits};
pub use rating::Rating;
pub use scale::{Scale, ScaleError};

use crate::engine::board::{Cells, House};
use crate::engine::rules::{Finding, Flow};

/// Takes each hint of a technique with its rating, and breaks to end the search.
type RatedSink<'a> = dyn FnMut(Finding, Rating) -> Flow + 'a;

/// Which edition of a uniqueness technique a scale has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edition {
    /// That of Sudoku Explainer 1.2.1, which misses some instances.
    Original,
    /// That of SukakuExplainer, which misses fewer.
    Mended,
}

/// The houses that hold all of `cells`: the box, then the row, then the column.
fn shared_houses(cells: Cells) -> impl Iterator<Item = House> {
    let houses =
        cells.first().into_iter().flat_map(|cell| cell.positions()).map(|(house, _)| house);
    houses.filter(move |house| cells.is_subset(house.cells()))
}
