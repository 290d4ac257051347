//! The shapes that a reason can have, each with its projection to a [`Pattern`](super::Pattern).

mod basic;
mod forcing;
mod ladders;
mod patterns;
mod uniqueness;

pub use basic::*;
pub use forcing::*;
pub use ladders::*;
pub use patterns::*;
pub use uniqueness::*;
