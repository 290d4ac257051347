//! What to draw for an inference: the candidates of its pattern, the sets and groups that they form,
//! and the links between them.

mod colors;
mod groups;
mod links;
mod marks;
pub mod notation;

pub use colors::Decision;
pub use groups::{Group, GroupKind, groups};
pub use links::Link;
pub use marks::{Role, marks};

use crate::engine::board::Board;
use crate::engine::rules::Inference;

/// The links of a chain in order, or those of a pattern and then those that decide a coloring.
pub fn links(board: &Board, inference: &Inference) -> Vec<Link> {
    let mut links = links::links(board, inference);
    links.extend(Decision::of(board, inference).into_iter().flat_map(Decision::links));
    links
}
