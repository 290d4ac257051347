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

mod bytes;
mod cells;
mod container;
mod emit;
mod encoding;
mod faults;
mod folder;
mod item;
mod layout;
mod limits;
mod options;
mod single;
mod source;
mod sqlite;
#[cfg(test)]
mod tests;
mod text;

pub use encoding::decoded;
pub use faults::FaultLog;
pub use folder::{OwnFiles, sources};
pub use item::{Entry, Fault, Item, Place, Sink};
pub use options::ReadOptions;
pub use single::{Position, entry, position, read_position};
pub use source::Source;
