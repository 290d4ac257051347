//! A result held in memory.

use std::borrow::Cow;

use rusqlite::types::{Value, ValueRef};

/// The columns and rows of a result.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// The names of the columns. There is at least one.
    pub columns: Vec<String>,
    /// Row after row.
    pub(super) values: Vec<Value>,
}

/// One row of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    columns: &'a [String],
    /// A value for each column.
    pub values: &'a [Value],
}

impl Table {
    /// The rows in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.values.chunks(self.columns.len()).map(|values| Row { columns: &self.columns, values })
    }
}

/// Values by the name of their column, which the query must have.
impl<'a> Row<'a> {
    /// The value itself.
    pub fn value(self, column: &str) -> ValueRef<'a> {
        let index = self.columns.iter().position(|name| name == column);
        (&self.values[index.expect("our own queries have the columns that we ask for")]).into()
    }

    /// The value as text.
    pub fn text(self, column: &str) -> Cow<'a, str> {
        as_text(self.value(column))
    }

    /// The value as a number, 0 if it is none.
    pub fn number(self, column: &str) -> f64 {
        as_number(self.value(column)).unwrap_or(0.0)
    }

    /// The value as a count.
    pub fn count(self, column: &str) -> u64 {
        self.number(column) as u64
    }
}

/// The value if it is a finite number.
pub fn as_number(value: ValueRef<'_>) -> Option<f64> {
    match value {
        ValueRef::Integer(number) => Some(number as f64),
        ValueRef::Real(number) if number.is_finite() => Some(number),
        _ => None,
    }
}

/// Nothing for null, the fewest digits that tell a real from its neighbours, hexadecimal for a blob.
pub fn as_text(value: ValueRef<'_>) -> Cow<'_, str> {
    match value {
        ValueRef::Null => "".into(),
        ValueRef::Integer(number) => number.to_string().into(),
        ValueRef::Real(number) => format!("{number:?}").into(),
        ValueRef::Text(bytes) => String::from_utf8_lossy(bytes),
        ValueRef::Blob(bytes) => hex::encode(bytes).into(),
    }
}

/// A copy of a value. Text that is not UTF-8 gets replacement characters.
pub(super) fn owned(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        ValueRef::Text(_) => Value::Text(as_text(value).into_owned()),
        ValueRef::Blob(bytes) => Value::Blob(bytes.to_vec()),
    }
}
