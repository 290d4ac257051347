//! Bytes to puzzles, each with its line number.
//!
//! Reading goes through four layers, each streaming and each blind to the file's name:
//!
//! | Layer | From | To |
//! |---|---|---|
//! | [`container`] | a file, a gzip or a zip | the bytes of each member |
//! | [`encoding`], [`text`] | bytes | UTF-8 lines |
//! | [`layout`] | lines, tables, grids, JSON, XML | the text of each puzzle, and its fields |
//! | [`cells`] | that text | a grid |

mod cells;
mod container;
mod emit;
mod encoding;
mod faults;
mod item;
mod layout;
mod limits;
mod options;
mod position;
mod source;
mod stream;
#[cfg(test)]
mod tests;
mod text;

pub use faults::FaultLog;
pub use item::{Entry, Fault, Item, Place};
pub use options::ReadOptions;
pub use position::position;
pub use source::{Source, sources};
pub use stream::Sink;
