//! A table or a view to Parquet.

use anyhow::bail;
use rusqlite::types::ValueRef;

use crate::adapters::output::{ColumnType, Datum, Output, ParquetWriter};
use crate::adapters::store::values::identifier;
use crate::adapters::store::{Store, StoreError, Tick};
use crate::engine::prose::near_matches;

/// The views, and the tables that no view stands for.
const NAMES: &str = "
    SELECT name FROM sqlite_schema
    WHERE type = 'view' OR type = 'table' AND name IN ('entries', 'rejects') ORDER BY name";

impl Store {
    /// Streams all rows of one of the SQL names to `output`, and counts them.
    pub fn write_parquet(&self, name: &str, output: Output, tick: Tick) -> anyhow::Result<u64> {
        let name = self.sql_name(name)?;
        let declared = self.texts("SELECT name, type FROM pragma_table_info(?1)", [&name])?;
        let columns: Vec<_> = declared.iter().map(|row| (&*row[0], column_type(&row[1]))).collect();
        let mut writer = ParquetWriter::new(output, &columns)?;
        let select = format!("SELECT * FROM {}", identifier(&name));
        let mut statement = self.connection.prepare(&select).map_err(StoreError::from)?;
        let (mut rows, mut count) = (statement.raw_query(), 0);
        while let Some(row) = rows.next().map_err(StoreError::from)? {
            tick()?;
            writer.write((0..columns.len()).map(|at| datum(row.get_ref_unwrap(at))))?;
            count += 1;
        }
        writer.finish()?.finish().map(|()| count)
    }

    fn sql_name(&self, wanted: &str) -> anyhow::Result<String> {
        let names = self.texts(NAMES, [])?.concat();
        if let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(wanted)) {
            return Ok(name.clone());
        }
        match near_matches(wanted, names.iter().map(String::as_str)).first() {
            Some(near) => bail!("there is no table or view {wanted}; did you mean {near}?"),
            None => bail!("there is no table or view {wanted}; there are {}", names.join(", ")),
        }
    }

    fn texts(
        &self,
        sql: &str,
        params: impl rusqlite::Params,
    ) -> Result<Vec<Vec<String>>, StoreError> {
        let mut statement = self.connection.prepare(sql)?;
        let width = statement.column_count();
        let rows = statement.query_map(params, |row| (0..width).map(|at| row.get(at)).collect())?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

fn column_type(declared: &str) -> ColumnType {
    match declared {
        "INT" | "INTEGER" => ColumnType::Integer,
        "REAL" | "NUM" => ColumnType::Real,
        _ => ColumnType::Text,
    }
}

fn datum(value: ValueRef<'_>) -> Datum<'_> {
    match value {
        ValueRef::Null => Datum::Null,
        ValueRef::Integer(number) => Datum::Integer(number),
        ValueRef::Real(number) => Datum::Real(number),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Datum::Text(bytes),
    }
}
