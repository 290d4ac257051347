//! Workers feeding one writer through a bounded channel.

pub mod interrupt;
mod pipeline;
mod shard;

pub use pipeline::{Feeder, Order, Pipeline};
pub use shard::Shard;
