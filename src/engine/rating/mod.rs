//! The Sudoku Explainer rating and the effort score.

pub mod effort;
mod rater;
mod scale;
pub mod se;

pub use effort::effort;
pub use rater::{Rater, Unfinished, Unrated};
pub use scale::{Rating, Ratings, Scale, ScaleError, Tier};
pub use se::ladder::floor;
