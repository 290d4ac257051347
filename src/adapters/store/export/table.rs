//! All the rows of a table or a view.

use crate::adapters::store::Store;
use crate::adapters::store::values::identifier;
use crate::engine::prose::near_matches;
use crate::error::{Error, Result};
use crate::table::ColumnType;

/// The views, and the tables that no view stands for.
const NAMES: &str = "
    SELECT name FROM sqlite_schema
    WHERE type = 'view' OR type = 'table' AND name IN ('entries', 'rejects') ORDER BY name";

impl Store {
    /// A table's or a view's name as the schema spells it.
    pub fn sql_name(&self, wanted: &str) -> Result<String> {
        let mut select = self.connection.prepare(NAMES)?;
        let names: Vec<String> =
            select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        if let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(wanted)) {
            return Ok(name.clone());
        }
        let advice = match near_matches(wanted, names.iter().map(String::as_str)).first() {
            Some(near) => format!("did you mean {near}?"),
            None => format!("there are {}", names.join(", ")),
        };
        Err(Error::NotFound(format!("there is no table or view {wanted}; {advice}")))
    }

    /// The names and types of its columns.
    pub fn declared_columns(&self, name: &str) -> Result<Vec<(String, Option<ColumnType>)>> {
        let mut select = self.connection.prepare("SELECT name, type FROM pragma_table_info(?)")?;
        let columns = select.query_map([name], |row| {
            Ok((row.get(0)?, ColumnType::declared(&row.get::<_, String>(1)?)))
        })?;
        Ok(columns.collect::<Result<_, _>>()?)
    }

    /// The query for all its rows.
    pub fn whole_sql(name: &str) -> String {
        format!("SELECT * FROM {}", identifier(name))
    }
}
