//! The program's types as SQL values, and names as SQL identifiers.

use rusqlite::Row;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};

use crate::engine::board::Grid;
use crate::engine::rating::{Rating, Scale};
use crate::engine::rules::Rule;

impl FromSql for Grid {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map_err(FromSqlError::other)
    }
}

impl ToSql for Grid {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        std::str::from_utf8(&self.to_ascii()).expect("a grid prints as ASCII").to_sql(assign)
    }
}

impl FromSql for Rule {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let key = value.as_str()?;
        Self::from_key(key).ok_or_else(|| FromSqlError::Other(format!("no rule {key:?}").into()))
    }
}

impl FromSql for Scale {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map_err(FromSqlError::other)
    }
}

impl FromSql for Rating {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let value = f64::column_result(value)?;
        Some(Self::nearest(value))
            .filter(|&rating| f64::from(rating) == value)
            .ok_or_else(|| FromSqlError::Other(format!("{value} is not a rating").into()))
    }
}

/// A column that holds a count.
pub fn count(row: &Row, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::unsigned_abs)
}

/// A name, quoted so that SQL takes it as a name whatever it holds.
pub fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
