//! The solving procedure of Sudoku Explainer, oddities included. `docs/se-rating.md` specifies it.

mod aligned;
mod bug;
mod chains;
mod direct;
pub(super) mod ladder;
mod patterns;
mod procedure;
#[cfg(test)]
mod tests;
mod unique_loop;

pub use chains::{Detail, Want};
pub use procedure::{Procedure, Rated, Uniqueness, suits};

use crate::engine::board::{Cells, House};

/// The houses that hold all of `cells`: the box, then the row, then the column.
fn shared_houses(cells: Cells) -> impl Iterator<Item = House> {
    let houses =
        cells.first().into_iter().flat_map(|cell| cell.positions()).map(|(house, _)| house);
    houses.filter(move |house| cells.is_subset(house.cells()))
}
