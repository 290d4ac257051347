//! Reading the database for `export` and `pick`.

mod path;
mod table;

pub use path::solve_path;
