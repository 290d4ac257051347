//! Bytes to puzzles, each with its line number.
//!
//! The invariant: every stretch of input that looks like a grid ends as exactly one of a puzzle, a stated
//! solution, a reported skip or a fault. Reading streams through these layers, all blind to a file's name:
//!
//! | Layer | From | To |
//! |---|---|---|
//! | [`container`], [`sheet`] | a file, an archive, a workbook or a database | the bytes of each member |
//! | [`encoding`], [`text`] | bytes | UTF-8 lines |
//! | [`layout`] | lines, tables, drawn grids, JSON, XML | a [`record`], or loose text |
//! | [`resolver`] | those | puzzles with their fields, faults and skips |
//!
//! [`likeness`] is the one test of what looks like a grid, and [`cells`] reads one.

mod archive;
mod bytes;
mod cells;
mod container;
mod emit;
mod encoding;
mod fields;
mod folder;
mod item;
mod layout;
mod likeness;
mod limits;
mod options;
mod prose;
mod record;
mod resolver;
#[allow(dead_code)]
mod sheet;
mod sign;
#[allow(dead_code)]
mod single;
mod source;
#[cfg(test)]
mod tests;
mod text;

pub use encoding::decoded;
pub use folder::OwnFiles;
pub use item::{Entry, Fault, Item, Place, Scope, Sink};
pub use options::ReadOptions;
#[allow(unused_imports)]
pub use sheet::{TableRow, expects_panic, read_table};
#[allow(unused_imports)]
pub use single::{Position, entry, entry_in, last_grid, last_grid_in, read_position};
pub use source::Source;
