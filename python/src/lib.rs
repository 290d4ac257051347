//! The extension module `ninefold._native`. The package around it has the signatures and the docstrings,
//! and [`ninefold::bindings`] turns its keyword arguments, which come as JSON, into requests.

mod job;
mod table;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use ninefold::{Database, bindings};
    use pyo3::prelude::*;
    use pyo3::types::PyDict;

    use crate::job::{Watch, raise};
    #[pymodule_export]
    use crate::table::Table;
    use crate::table::{borrowed, parameters};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, and gives its exit code.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| ninefold::cli::main(arguments))
    }

    #[pyfunction]
    fn run_job(path: PathBuf, job: &str, options: &str, watch: Watch<'_>) -> PyResult<String> {
        watch.run(|context| bindings::run_job(&Database::at(path), job, options.parse()?, context))
    }

    #[pyfunction]
    fn import_puzzles(
        path: PathBuf,
        name: &str,
        texts: Vec<Option<String>>,
        watch: Watch<'_>,
    ) -> PyResult<String> {
        watch.run(|context| bindings::import_puzzles(&Database::at(path), name, texts, context))
    }

    #[pyfunction]
    fn query(
        path: PathBuf,
        sql: &str,
        values: &Bound<'_, PyDict>,
        watch: Watch<'_>,
    ) -> PyResult<Table> {
        let values = parameters(values)?;
        watch.run(|context| {
            Ok(Table(Database::at(path).query(sql, &borrowed(&values), context)?.into()))
        })
    }

    #[pyfunction]
    fn chart(
        path: PathBuf,
        sql: &str,
        values: &Bound<'_, PyDict>,
        options: &str,
        watch: Watch<'_>,
    ) -> PyResult<Chart> {
        let (database, values) = (Database::at(path), parameters(values)?);
        let query = (sql, &*borrowed(&values));
        watch
            .run(|context| bindings::Chart::new(&database, query, options.parse()?, context))
            .map(Chart)
    }

    #[pyfunction]
    fn rate_many(texts: Vec<Option<String>>, options: &str, watch: Watch<'_>) -> PyResult<Table> {
        watch.run(|context| bindings::rate_many(texts, options.parse()?, context)).map(Table)
    }

    #[pyfunction]
    fn generate(options: &str, watch: Watch<'_>) -> PyResult<String> {
        watch.run(|context| bindings::generate(options.parse()?, context))
    }

    #[pyfunction]
    fn solve(options: &str, watch: Watch<'_>) -> PyResult<Steps> {
        watch.run(|context| bindings::Steps::solve(options.parse()?, context)).map(Steps)
    }

    #[pyfunction]
    fn hint(options: &str, watch: Watch<'_>) -> PyResult<Steps> {
        watch.run(|context| bindings::Steps::hint(options.parse()?, context)).map(Steps)
    }

    #[pyfunction]
    fn read_puzzle(text: &str) -> PyResult<String> {
        bindings::read_puzzle(text).map_err(raise)
    }

    #[pyfunction]
    fn puzzle_svg(text: &str) -> PyResult<String> {
        bindings::puzzle_svg(text).map_err(raise)
    }

    #[pyclass(frozen, module = "ninefold._native")]
    struct Steps(bindings::Steps);

    #[pymethods]
    impl Steps {
        fn json(&self) -> Vec<u8> {
            self.0.json()
        }

        fn svg(&self, index: usize) -> Option<String> {
            self.0.svg(index)
        }

        fn html(&self) -> Option<String> {
            self.0.html()
        }
    }

    /// A chart, which draws itself in a notebook.
    #[pyclass(frozen, module = "ninefold")]
    struct Chart(bindings::Chart);

    #[pymethods]
    impl Chart {
        /// Writes the chart as SVG, PNG or PDF, by the ending of the path.
        fn save(&self, path: PathBuf) -> PyResult<()> {
            self.0.save(&path).map_err(raise)
        }

        fn _repr_svg_(&self) -> PyResult<String> {
            self.0.svg().map_err(raise)
        }
    }
}
