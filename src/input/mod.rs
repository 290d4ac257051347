//! Bytes to puzzles, each with its line number.

mod faults;
mod item;
mod options;
mod source;
mod stream;

pub use faults::FaultLog;
pub use item::{Entry, Fault, Item, Place};
pub use options::ReadOptions;
pub use source::{Source, sources};
pub use stream::Sink;
