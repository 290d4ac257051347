//! Preparing and running one statement.

use rusqlite::types::{self, Assign, ToSql};

use super::cells::Cells;
use super::suggest::{CANNOT_WRITE, did_you_mean, failure};
use super::{Parameter, Table, Value, ValueRef, Workbench, text};
use crate::error::{Error, Result};
use crate::spelling::field;
use crate::table::ColumnType;

/// A statement that only reads, ready to run.
pub struct Statement<'a> {
    connection: &'a rusqlite::Connection,
    prepared: rusqlite::Statement<'a>,
}

/// A line of a query plan, with the lines under it.
#[derive(Debug, serde::Serialize)]
#[non_exhaustive]
pub struct PlanStep {
    /// What SQLite does.
    pub detail: String,
    /// What it does to that end.
    pub steps: Vec<PlanStep>,
}

impl Workbench {
    /// Checks that `sql` is one statement that only reads, and binds its parameters.
    pub fn prepare(&self, sql: &str, parameters: &[Parameter]) -> Result<Statement<'_>> {
        if text::code(sql).iter().all(|&token| token == ";") {
            return Err(Error::Query("there is no SQL to run".into()));
        } else if sql.contains('\0') {
            return Err(Error::Query("the SQL holds a NUL character".into()));
        }
        let prepared = self.connection().prepare(sql).map_err(|error| self.diagnose(error, sql))?;
        if !prepared.readonly() || prepared.column_count() == 0 {
            return Err(Error::Query(CANNOT_WRITE.into()));
        }
        let mut statement = Statement { connection: self.connection(), prepared };
        statement.bind(sql, parameters)?;
        Ok(statement)
    }

    /// How SQLite would run `sql`.
    pub fn plan(&self, sql: &str, parameters: &[Parameter]) -> Result<Vec<PlanStep>> {
        // Prepared alone first, so that an error points into the user's own text.
        if self.prepare(sql, parameters)?.prepared.is_explain() != 0 {
            let plan = field("plan");
            return Err(Error::query(format!("{plan} takes the query itself, without EXPLAIN")));
        }
        let lines = self.prepare(&format!("EXPLAIN QUERY PLAN {sql}"), parameters)?.collect()?;
        Ok(steps_under(0, &lines))
    }
}

fn steps_under(parent: u64, lines: &Table) -> Vec<PlanStep> {
    (lines.rows().filter(|line| line.count("parent") == parent))
        .map(|line| PlanStep {
            detail: line.text("detail").into_owned(),
            steps: steps_under(line.count("id"), lines),
        })
        .collect()
}

impl Statement<'_> {
    /// The names of the result's columns.
    pub fn columns(&self) -> Vec<String> {
        self.prepared.column_names().map(str::to_owned).collect()
    }

    /// The names, each with its type if the column is one of a table.
    pub fn declared(&self) -> Vec<(String, Option<ColumnType>)> {
        let declared = |column: rusqlite::Column| {
            (column.name().into(), column.decl_type().and_then(ColumnType::declared))
        };
        self.prepared.columns().map(declared).collect()
    }

    /// Hands over each row as SQLite finds it, and returns how many there were.
    pub fn for_each(&mut self, take: &mut dyn FnMut(&[ValueRef<'_>]) -> Result<()>) -> Result<u64> {
        let (width, mut count, mut spare) = (self.prepared.column_count(), 0, Vec::new());
        let mut cells = Cells::new(self.connection, &mut self.prepared)?;
        loop {
            let mut values: Vec<ValueRef> = spare;
            values.resize(width, ValueRef::Null);
            if !cells.next(&mut values).map_err(failure)? {
                return Ok(count);
            }
            take(&values)?;
            // This keeps the allocation, and ends the borrow of the row.
            spare = values.into_iter().map(|_| ValueRef::Null).collect();
            count += 1;
        }
    }

    /// The whole result.
    pub fn collect(&mut self) -> Result<Table> {
        let mut table = Table { columns: self.columns(), values: Vec::new() };
        self.for_each(&mut |row| {
            table.values.extend(row.iter().copied().map(ValueRef::owned));
            Ok(())
        })?;
        Ok(table)
    }

    /// A parameter that is left out would silently be null, so it must have a default.
    fn bind(&mut self, sql: &str, parameters: &[Parameter]) -> Result<()> {
        let name_at = |index: usize| match self.prepared.parameter_name(index) {
            Some(name) => name[1..].to_owned(),
            None => index.to_string(),
        };
        let names: Vec<_> = (1..=self.prepared.parameter_count()).map(name_at).collect();
        if let Some(Parameter { name, .. }) = parameters.iter().find(|p| !names.contains(&p.name)) {
            let known = match names.as_slice() {
                [] => "It has none.".to_owned(),
                names => format!("It has: {}.", names.join(", ")),
            };
            let advice = did_you_mean(name, &names);
            return Err(Error::Request(format!(
                "the query has no parameter {name}. {known}{advice}"
            )));
        }
        let defaults = text::defaults(sql);
        for (index, name) in names.iter().enumerate() {
            match parameters.iter().rfind(|given| given.name == *name) {
                Some(given) => self.prepared.raw_bind_parameter(index + 1, &given.value)?,
                None if defaults.iter().any(|(known, _)| known == name) => {}
                None => {
                    return Err(Error::Request(format!(
                        "the parameter {name} has no value: give {}",
                        field("param").is(format_args!("{name}=VALUE"))
                    )));
                }
            }
        }
        Ok(())
    }
}

impl<'a> From<types::ValueRef<'a>> for ValueRef<'a> {
    #[inline]
    fn from(value: types::ValueRef<'a>) -> Self {
        match value {
            types::ValueRef::Null => Self::Null,
            types::ValueRef::Integer(number) => Self::Integer(number),
            types::ValueRef::Real(number) => Self::Real(number),
            types::ValueRef::Text(bytes) => Self::Text(bytes),
            types::ValueRef::Blob(bytes) => Self::Blob(bytes),
        }
    }
}

impl ToSql for Value {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Null => types::Null.to_sql(assign),
            Self::Integer(number) => number.to_sql(assign),
            Self::Real(number) => number.to_sql(assign),
            Self::Text(text) => text.to_sql(assign),
            Self::Blob(bytes) => bytes.to_sql(assign),
        }
    }
}
