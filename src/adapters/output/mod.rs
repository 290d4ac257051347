//! Writing puzzles, ratings and tables to files.

mod bank;
mod booklet;
mod cell;
mod ending;
mod file;
mod guard;
pub mod listing;
mod options;
mod parquet;
mod rated;
mod record;
mod spool;
mod template;

pub use bank::{BankWriter, key};
pub use cell::{csv_text, harmless_json, json_text};
pub use ending::{choose_format, has_ending};
pub use file::{Output, write_file, write_whole};
pub use guard::{check_folder, check_writable, file_named};
pub use listing::RowFormat;
pub use options::{ExportOptions, Format};
pub use parquet::{ColumnType, Datum, ParquetWriter};
pub use rated::{Rated, RatedFormat, RatedWriter, Verdict};
pub use record::{Mark, PathStep, Record};
