//! Reading the database for `export` and `pick`, and the SQLite file that they write for an app.

mod app;
mod entries;
mod puzzles;
mod steps;
mod table;

pub use app::AppFile;
pub use entries::imported_files;
pub use puzzles::{Extent, StoredPuzzle};
pub use steps::{Detail, Solves, Steps};
