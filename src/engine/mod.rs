//! The engine: everything that is Sudoku. It knows nothing of files, SQL or threads.

pub mod audit;
pub mod board;
pub mod check;
pub mod costs;
pub mod explain;
#[cfg(feature = "jobs")]
pub mod generate;
mod hot;
pub mod ladder;
pub mod limit;
pub mod measure;
pub mod prose;
pub mod rating;
pub mod rules;
pub mod solver;
pub mod statistics;
#[cfg(test)]
pub mod testing;
