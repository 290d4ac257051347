//! Writing puzzles, ratings and tables to files.

mod bank;
mod booklet;
mod cell;
mod options;
mod output;
mod parquet;
mod rated;
mod record;
mod template;

pub use bank::BankWriter;
pub use cell::csv_text;
pub use options::{ExportOptions, Format};
pub use output::{Output, write_whole};
pub use parquet::{ColumnType, Datum, ParquetWriter};
pub use rated::{Rated, RatedFormat, RatedWriter, Verdict};
pub use record::{Mark, PathStep, Record};
