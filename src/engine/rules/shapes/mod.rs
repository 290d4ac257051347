//! The shapes that a reason can have, each with its projection to a [`Pattern`](super::Pattern).

mod advanced;
mod basic;
mod chain;
mod exotic;
mod forcing;
mod ladders;
mod patterns;
mod uniqueness;

pub use advanced::*;
pub use basic::*;
pub use chain::*;
pub use exotic::*;
pub use forcing::*;
pub use ladders::*;
pub use patterns::*;
pub use uniqueness::*;
