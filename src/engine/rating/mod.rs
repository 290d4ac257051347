//! A puzzle's ratings: ER, EP and ED on a scale, and the effort score.

mod bulk;
pub mod effort;
mod rater;
mod ratings;

pub use effort::effort;
pub use rater::{Rater, Unfinished, Unrated};
pub use ratings::{Ratings, Tier};

pub use super::ladder::{Rating, Scale, ScaleError};
