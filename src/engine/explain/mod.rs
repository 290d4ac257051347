//! Inferences for people to check: as sentences, as JSON and as a page that draws them.

mod case;
mod drawing;
pub mod example;
pub mod json;
mod proof;
mod sentence;
pub mod text;
mod walk;
mod words;

pub use walk::{Hint, Walk};
pub use words::Symbols;
