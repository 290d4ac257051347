//! The only code that writes SQL: migrations, the batch writer and queries.

pub mod bank;
mod error;
pub mod export;
mod format;
mod lock;
mod lookup;
mod open;
pub mod workbench;

pub use error::StoreError;
pub use open::Store;
