//! The only code that writes SQL: migrations, the batch writer and queries.

pub mod bank;
pub mod export;
pub mod workbench;
