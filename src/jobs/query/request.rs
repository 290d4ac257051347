//! What to ask.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::{Attachment, Parameter, Query};
use crate::error::{Error, Result};
use crate::spelling::{command, field};
use crate::value::{Loose, loose, parse_with};
use crate::{Context, Value};

/// Far above any query, and low enough that a wrong file is refused at once.
const LONGEST_SQL: u64 = 16 << 20;

/// One statement that only reads, or a named query.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct QueryRequest {
    /// A statement, or the name of a query
    #[arg(value_name = "SQL|NAME", allow_hyphen_values = true)]
    pub sql: Option<String>,
    /// Read the statement from this file
    #[arg(long, value_name = "PATH", conflicts_with = "sql")]
    #[serde(deserialize_with = "loose")]
    pub file: Option<PathBuf>,
    /// Set the parameter :NAME; repeat it for several
    #[arg(long = "param", value_name = "NAME=VALUE")]
    #[serde(rename = "param", deserialize_with = "loose")]
    pub parameters: Vec<Parameter>,
    /// Read a CSV, JSONL, Parquet or workbook file as the table NAME, by default its stem, or a
    /// SQLite file as the schema NAME. May be repeated
    #[arg(long, value_name = "[NAME=]FILE")]
    #[serde(deserialize_with = "loose")]
    pub attach: Vec<Attachment>,
}

/// Also an object, in which a list repeats its name.
impl Loose for Parameter {
    fn read(value: &Json) -> Result<Self, String> {
        parse_with(value, str::parse)
    }

    fn read_item(value: &Json) -> Result<Vec<Self>, String> {
        let Json::Object(named) = value else { return Ok(vec![Self::read(value)?]) };
        let mut parameters = Vec::new();
        for (name, value) in named {
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            parameters.extend(values.iter().map(|value| Self::new(name, Value::of_json(value))));
        }
        Ok(parameters)
    }
}

impl QueryRequest {
    /// A statement, or the named query that `sql` names.
    pub fn new(sql: &str) -> Self {
        Self { sql: Some(sql.into()), ..Self::default() }
    }

    /// Finds the statement.
    pub(crate) fn resolve(&self, context: &Context) -> Result<Query> {
        let (parameters, attachments) = (self.parameters.clone(), self.attach.clone());
        match (&self.sql, &self.file) {
            (Some(sql), None) => Ok(Query { attachments, ..Query::new(sql, parameters)? }),
            (None, Some(path)) => {
                let file = path.clone();
                let failed =
                    |cause| Error::io(format!("cannot read SQL from {}", path.display()), cause);
                let sql = context.wait_for(move || read_sql(&file))?.map_err(failed)?;
                if sql.trim().is_empty() {
                    return Err(no_query());
                }
                Ok(Query { sql, parameters, file: Some(path.clone()), attachments })
            }
            (None, None) => Err(no_query()),
            _ => Err(Error::request(format!("give either SQL or {}", field("file")))),
        }
    }
}

/// The answer to a request with no statement.
pub fn no_query() -> Error {
    let list = command("query").switch("list");
    Error::request(format!("give some SQL or the name of a query. {list} lists the names."))
}

fn read_sql(path: &Path) -> io::Result<String> {
    let file: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    // A byte order mark is dropped, and tells of UTF-16.
    let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
    let mut sql = String::new();
    if decoded.take(LONGEST_SQL + 1).read_to_string(&mut sql)? as u64 > LONGEST_SQL {
        return Err(io::Error::other(format!("it is over {} MiB long", LONGEST_SQL >> 20)));
    }
    Ok(sql)
}
