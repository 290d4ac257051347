//! What to draw for an inference: the candidates of its pattern, the sets and groups that they form,
//! and the links between them.

mod groups;
mod links;
mod marks;
pub mod notation;

pub use groups::{GroupKind, groups};
pub use links::{Link, links};
pub use marks::{Role, marks};
