//! The jobs on a database, which only a child process calls, and the drawing of their charts.

use std::path::PathBuf;

use ninefold::{Context, Database, Error, Figure, ImportSummary, Parameter, QueryRequest};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::job::{Watch, json, raise, request, text};
use crate::table::{Packer, Shape, value_of};

/// Runs the job with this name, and gives its summary as JSON.
#[pyfunction]
pub fn run_job(path: PathBuf, job: &str, keywords: &str, watch: Watch<'_>) -> PyResult<String> {
    watch.run(|context| run(&Database::at(path), job, keywords, context))
}

fn run(db: &Database, job: &str, keywords: &str, context: &Context) -> Result<String, Error> {
    let mut out = Vec::new();
    match job {
        "import" => {
            let summary = db.import(&request(keywords)?, context)?;
            after_import(&summary, &summary)
        }
        "analyze" => {
            let summary = db.analyze(&request(keywords)?, context)?;
            after_import(&summary, &summary.import)
        }
        "check" => {
            let summary = db.check(&request(keywords)?, std::io::sink(), context)?;
            after_import(&summary, &summary.import)
        }
        "solve" => json(db.solve(&request(keywords)?, context)?),
        "measure" => json(db.measure(&request(keywords)?, context)?),
        "generate" => json(db.generate(&request(keywords)?, context)?),
        "bank" => json(db.bank(&request(keywords)?, context)?),
        "report" => json(db.report(&request(keywords)?, context)?),
        "pick" => with_text(db.pick(&request(keywords)?, &mut out, context)?, out),
        "export" => with_text(db.export(&request(keywords)?, &mut out, context)?, out),
        "explain" => json(db.explain(&request(keywords)?, std::io::sink(), context)?),
        _ => run_plain(db, job, keywords, context),
    }
}

/// The arguments of the jobs that take no request.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Arguments {
    name: String,
    other: String,
    others: Vec<PathBuf>,
    puzzles: Vec<String>,
}

fn run_plain(db: &Database, job: &str, keywords: &str, context: &Context) -> Result<String, Error> {
    let Arguments { name, other, others, puzzles } =
        serde_json::from_str(keywords).map_err(|error| Error::Request(error.to_string()))?;
    match job {
        "import_puzzles" => {
            let summary = db.import_puzzles(&name, puzzles, context)?;
            after_import(&summary, &summary)
        }
        "runs" => json(db.runs(context)?),
        "sources" => json(db.sources(context)?),
        "collections" => json(db.collections(context)?),
        "verify" => json(db.verify(context)?),
        "merge" => json(db.merge(&others, context)?),
        "upgrade" => json(db.upgrade(context)?),
        "load_collection" => json(db.load_collection(other.as_ref(), &name, context)?),
        "delete_run" => json(db.delete_run(&name, context)?),
        "delete_source" => json(db.delete_source(&name, context)?),
        "delete_collection" => json(db.delete_collection(&name, context)?),
        "rename_source" => json(db.rename_source(&name, &other, context)?),
        "rename_collection" => json(db.rename_collection(&name, &other, context)?),
        _ => Err(Error::Internal(format!("there is no job {job}"))),
    }
}

/// A summary with more keys.
#[derive(Serialize)]
struct Extended<T> {
    #[serde(flatten)]
    summary: T,
    /// What the command would have printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// Why the command would have failed at its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
}

fn with_text(summary: impl Serialize, printed: Vec<u8>) -> Result<String, Error> {
    json(Extended { summary, text: Some(text(printed)?), failure: None })
}

fn after_import(summary: impl Serialize, import: &ImportSummary) -> Result<String, Error> {
    let fruitless = import.fruitless.iter().map(|name| format!("{name} gave no puzzle"));
    let incomplete = import.incomplete.iter().map(|name| format!("{name} was not read to its end"));
    let causes = || fruitless.chain(incomplete).collect::<Vec<_>>().join("; ");
    json(Extended { summary, text: None, failure: import.is_failure().then(causes) })
}

type Pairs<'py> = Vec<(String, Bound<'py, PyAny>)>;

fn query_request(keywords: &str, parameters: Pairs<'_>) -> PyResult<QueryRequest> {
    let mut query: QueryRequest = request(keywords).map_err(raise)?;
    for (name, value) in parameters {
        query.parameters.push(Parameter::new(&name, value_of(&value)?));
    }
    Ok(query)
}

/// Hands the watch the rows as they are found.
#[pyfunction]
pub fn query(
    path: PathBuf,
    keywords: &str,
    parameters: Pairs<'_>,
    watch: Watch<'_>,
) -> PyResult<Shape> {
    let (query, rows) = (query_request(keywords, parameters)?, watch.rows.clone().unbind());
    let send = |chunk: Option<Vec<u8>>| match chunk {
        Some(chunk) => Python::attach(|py| Ok(rows.call1(py, (chunk,)).map(drop)?)),
        None => std::io::Result::Ok(()),
    };
    watch.run(|context| {
        let packer = Database::at(path).each_row(&query, context, Packer::new, |packer, row| {
            Ok(send(packer.push(row.iter().copied()))?)
        })?;
        let (shape, last) = packer.finish();
        Ok(send(last).map(|()| shape)?)
    })
}

/// The chart, for [`draw`].
#[pyfunction]
pub fn chart(
    path: PathBuf,
    keywords: &str,
    parameters: Pairs<'_>,
    style: &str,
    watch: Watch<'_>,
) -> PyResult<Vec<u8>> {
    let query = query_request(keywords, parameters)?;
    watch.run(|context| {
        let figure = Database::at(path).chart(&query, &request(style)?, context)?;
        rmp_serde::to_vec(&figure).map_err(|error| Error::Internal(error.to_string()))
    })
}

/// A chart as `svg`, `png` or `pdf`. This needs no database, so any process may call it.
#[pyfunction]
pub fn draw(chart: &[u8], format: &str, watch: Watch<'_>) -> PyResult<Vec<u8>> {
    watch.run(|_| {
        let figure: Figure = rmp_serde::from_slice(chart)
            .map_err(|_| Error::Input("the chart is of another version of ninefold".into()))?;
        match format {
            "png" => figure.png(),
            "pdf" => figure.pdf(),
            _ => figure.svg().map(String::into_bytes),
        }
    })
}

#[pyfunction]
pub fn write_file(
    path: PathBuf,
    file: PathBuf,
    content: Vec<u8>,
    watch: Watch<'_>,
) -> PyResult<()> {
    watch.run(|context| Database::at(path).write_file(&file, content, context))
}
