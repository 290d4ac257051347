//! Writing puzzles and tables to files.

mod bank;
mod cell;
mod options;
mod output;
mod record;

pub use bank::BankWriter;
pub use cell::csv_text;
pub use options::{ExportOptions, Format};
pub use output::{Output, write_whole};
pub use record::{Mark, PathStep, Record};
