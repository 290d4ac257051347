//! Bytes to puzzles, each with its line number.
//!
//! The invariant: every stretch of input that looks like a grid ends as exactly one of a puzzle, a stated
//! solution, a reported skip or a fault. Reading streams through these layers, all blind to a file's name:
//!
//! | Layer | From | To |
//! |---|---|---|
//! | [`container`], [`encoding`] | a file or an archive | [`text`], or the rows of a [`sheet`] |
//! | [`shape`] | text | one of three shapes, decided once |
//! | [`lines`], [`sheet`], [`tree`] | that shape | a [`record`], or loose text |
//! | [`resolver`] | those | puzzles with their fields, faults and skips |
//!
//! The shapes share how a grid is known: [`likeness`] in a line, [`value`] in a typed value, and [`blocks`]
//! in rows of cells. [`cells`] reads one.

mod answer;
mod archive;
mod blocks;
mod bytes;
mod cells;
mod container;
mod emit;
mod encoding;
mod fields;
mod folder;
mod item;
mod likeness;
mod limits;
mod lines;
mod names;
mod options;
mod prose;
mod record;
mod resolver;
mod shape;
mod sheet;
mod sign;
mod single;
mod source;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod value;

pub use answer::last_grid;
pub use encoding::decoded;
pub use folder::OwnFiles;
pub use item::{Entry, Fault, Item, Place, Scope, Sink};
pub use options::{InputFormat, ReadOptions};
pub use sheet::{expects_panic, read_table};
pub use single::{Position, entry, read_position};
pub use source::Source;
