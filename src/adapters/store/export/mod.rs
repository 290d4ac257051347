//! Reading the database for `export` and `pick`, and the SQLite file that they write for an app.

mod app;
mod puzzles;
mod steps;
mod table;

pub use app::AppFile;
pub use puzzles::StoredPuzzle;
pub use steps::{Solves, Steps};
pub use table::Declared;
