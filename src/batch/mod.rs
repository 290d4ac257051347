//! Workers feeding one writer through a bounded channel.

mod import;
pub mod interrupt;
mod pipeline;
mod room;
mod shard;
mod solve;
mod stopwatch;

pub use import::{Import, ImportSummary, Strictness, import_generated};
pub use pipeline::{Feeder, Order, Pipeline};
pub use room::check_room;
pub use shard::Shard;
pub use solve::Job;

/// A [`crate::store::Tick`] that moves a progress bar, and stops the work after an interrupt.
pub fn ticker(bar: indicatif::ProgressBar) -> impl Fn() -> anyhow::Result<()> {
    move || {
        bar.inc(1);
        Ok(interrupt::check()?)
    }
}
