//! Writing puzzles, ratings and tables to files.

mod bank;
mod booklet;
mod cell;
mod ending;
mod file;
mod guard;
pub mod listing;
mod names;
mod parquet;
mod rated;
mod record;
mod spool;

pub use bank::Layout;
pub use booklet::Booklet;
pub use cell::{csv_text, harmless_json, json_text};
pub use ending::{choose_format, has_ending};
pub use file::{Output, write_file};
pub use guard::{
    EXPORT_APPLICATION_ID, check_folder, check_writable, file_named, is_database, is_same_file,
};
pub use listing::RowFormat;
pub use names::Names;
pub use parquet::{Chunk, CodedColumn, ParquetWriter};
pub use rated::{Rated, RatedField, RatedLayout, RatedWriter, Verdict};
pub use record::{Column, Columns, PathStep, Record, SolvePath, key};
