//! Files that keep tables in a form of their own: workbooks, Parquet, NumPy and SQLite.
//!
//! A library reads each, and its rows go through the layouts as lines of CSV.

pub mod numpy;
pub mod parquet;
mod rows;
pub mod sqlite;
pub mod workbook;

pub use rows::{Tables, expects_panic};
