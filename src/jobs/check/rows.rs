//! A row for each judged record, with the record's own columns.

use std::path::Path;

use serde_json::Map;

use crate::Context;
use crate::adapters::output::{Output, RowFormat, choose_format};
use crate::adapters::store::{ATTEMPT_COLUMNS, Store};
use crate::error::Result;
use crate::table::{Value, ValueRef};

/// The format that a file's ending names, and otherwise CSV.
pub fn format(out: Option<&Path>) -> Result<RowFormat> {
    use RowFormat::{Csv, Json, Jsonl, Parquet};
    let endings =
        [("csv", Csv), ("json", Json), ("jsonl", Jsonl), ("ndjson", Jsonl), ("parquet", Parquet)];
    Ok(choose_format(None, out, &endings)?.unwrap_or(Csv))
}

/// Writes the attempts of some sources, without the column that was `judged`, which may be long.
pub fn write(
    store: &Store,
    sources: &[i64],
    judged: &str,
    format: RowFormat,
    output: &mut Output,
    context: &Context,
) -> Result<()> {
    let mut own = store.field_names(sources)?;
    own.retain(|name| !name.eq_ignore_ascii_case(judged));
    let columns: Vec<_> =
        ATTEMPT_COLUMNS.into_iter().chain(own.iter().map(String::as_str)).collect();
    let (mut listing, stage) = (format.begin(&columns, output)?, context.stage("writing", None));
    store.each_attempt(sources, |attempt, fields| {
        let fields: Map<_, _> = serde_json::from_str(fields).unwrap_or_default();
        let value = |name| fields.get(name).map_or(Value::Null, Value::of_json);
        let values: Vec<_> = own.iter().map(value).collect();
        let cells = attempt.iter().copied().chain(values.iter().map(ValueRef::from));
        listing.row(&cells.collect::<Vec<_>>())?;
        stage.tick()
    })?;
    Ok(listing.finish()?)
}
