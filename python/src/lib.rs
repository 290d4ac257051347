//! The extension module `ninefold._native`. The package around it has the signatures and the docstrings.
//! Its keyword arguments come as JSON, and deserialize into the library's requests.

mod database;
mod job;
mod puzzles;
mod table;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::database::{chart, draw, query, run_job, write_file};
    #[pymodule_export]
    use crate::puzzles::{
        Advice, Rating, Solving, Walk, check, generate, hint, puzzle_canonical, puzzle_cells,
        puzzle_svg, rate, rate_many, read_puzzle, solve,
    };
    #[pymodule_export]
    use crate::table::{arrow_stream, pack, unpack};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const CHUNK_ROWS: usize = crate::table::CHUNK_ROWS;

    /// Runs the command line, and gives its exit code.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| ninefold::cli::main(arguments))
    }
}
