//! The Rust half of the Python front end: keyword arguments to requests, and summaries to plain data.
//!
//! It is here, and not in `python/`, so that Python can reach every job while the public API stays small.
//! Like [`crate::cli`], it is not part of that API.

mod database;
mod frame;
mod options;
mod puzzles;
mod requests;

pub use database::{Chart, import_puzzles, run_job};
pub use frame::{ColumnKind, Frame};
pub use options::Options;
pub use puzzles::{Steps, generate, puzzle_svg, rate_many, read_puzzle};
