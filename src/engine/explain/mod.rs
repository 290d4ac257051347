//! Inferences for people to check: as sentences, as JSON, and as what a picture of them shows.

mod case;
pub mod drawing;
pub mod example;
mod hint;
pub mod json;
mod mistake;
mod narrator;
pub mod proof;
mod replay;
mod sentence;
pub mod text;
mod walk;
mod words;

pub use hint::Hint;
pub use mistake::{Attempt, Mistake};
pub use narrator::{Narrator, Sentences};
pub use replay::Replay;
pub use sentence::is_inline;
pub use walk::{Guessed, Moment, StepChoice, Unwalked, Walk, Walker};
pub use words::Symbols;
