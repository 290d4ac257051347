//! The result of a query: its values, and a whole one held in memory.

use std::borrow::Cow;
use std::fmt;

/// One value of a [`Table`].
///
/// ```
/// use ninefold::Value;
///
/// assert_eq!(Value::from(7), Value::Integer(7));
/// assert_eq!(Value::from(7.2).to_string(), "7.2");
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    /// No value. It prints as nothing.
    Null,
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Real(f64),
    /// Text.
    Text(String),
    /// Bytes. They print in hexadecimal.
    Blob(Vec<u8>),
}

/// A [`Value`] that is borrowed from a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueRef<'a> {
    /// No value.
    Null,
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Real(f64),
    /// UTF-8, unless SQL has made it of other bytes.
    Text(&'a [u8]),
    /// Bytes.
    Blob(&'a [u8]),
}

/// What a column holds, besides nulls. Each can hold the values of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColumnType {
    /// Whole numbers.
    Integer,
    /// Any numbers.
    Real,
    /// Text.
    Text,
}

impl ColumnType {
    /// The type that SQL declares by this name.
    pub(crate) fn declared(name: &str) -> Option<Self> {
        match name {
            "INT" | "INTEGER" => Some(Self::Integer),
            "REAL" | "NUM" => Some(Self::Real),
            "TEXT" => Some(Self::Text),
            _ => None,
        }
    }

    /// The first type that holds a value. Null has none.
    pub(crate) fn of(value: ValueRef<'_>) -> Option<Self> {
        match value {
            ValueRef::Null => None,
            ValueRef::Integer(_) => Some(Self::Integer),
            ValueRef::Real(_) => Some(Self::Real),
            ValueRef::Text(_) | ValueRef::Blob(_) => Some(Self::Text),
        }
    }
}

/// The columns and rows of a result.
///
#[doc = crate::example::with_database!()]
/// let table = database.query("SELECT id, clues FROM puzzles", &[], &context)?;
/// assert_eq!((table.columns().len(), table.iter().len()), (2, 2));
/// for row in table.rows() {
///     assert!(matches!(row.get("clues"), Some(ninefold::Value::Integer(17..))));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The names of the columns. There is at least one.
    pub(crate) columns: Vec<String>,
    /// Row after row.
    pub(crate) values: Vec<Value>,
}

/// One row of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    columns: &'a [String],
    /// A value for each column.
    pub values: &'a [Value],
}

impl Table {
    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows in order, each with a value for every column.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Value]> + Clone {
        self.values.chunks(self.columns.len().max(1))
    }

    /// The rows in order, to be read by the names of their columns.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.iter().map(|values| Row { columns: &self.columns, values })
    }
}

impl<'a> Row<'a> {
    /// The value in the first column of this name.
    pub fn get(self, column: &str) -> Option<&'a Value> {
        self.values.get(self.columns.iter().position(|name| name == column)?)
    }

    /// The value in a column that the query must have.
    pub(crate) fn value(self, column: &str) -> ValueRef<'a> {
        self.get(column).expect("our own queries have the columns that we ask for").into()
    }

    /// The value as text.
    pub(crate) fn text(self, column: &str) -> Cow<'a, str> {
        as_text(self.value(column))
    }

    /// The value as a number, 0 if it is none.
    pub(crate) fn number(self, column: &str) -> f64 {
        as_number(self.value(column)).unwrap_or(0.0)
    }

    /// The value as a count.
    pub(crate) fn count(self, column: &str) -> u64 {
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
        // The strict check is many times as quick.
        ValueRef::Text(bytes) => {
            str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
        }
        ValueRef::Blob(bytes) => hex::encode(bytes).into(),
    }
}

impl<'a> From<&'a Value> for ValueRef<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Integer(number) => Self::Integer(*number),
            Value::Real(number) => Self::Real(*number),
            Value::Text(text) => Self::Text(text.as_bytes()),
            Value::Blob(bytes) => Self::Blob(bytes),
        }
    }
}

impl<'a> From<&'a str> for ValueRef<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.as_bytes())
    }
}

impl ValueRef<'_> {
    /// A copy. Text that is not UTF-8 gets replacement characters.
    pub fn owned(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Integer(number) => Value::Integer(number),
            Self::Real(number) => Value::Real(number),
            Self::Text(_) => Value::Text(as_text(self).into_owned()),
            Self::Blob(bytes) => Value::Blob(bytes.to_vec()),
        }
    }
}

impl Value {
    /// As SQLite reads JSON: true is 1, and a list or an object is its text.
    pub(crate) fn of_json(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Null,
            Json::Bool(is_true) => Self::Integer((*is_true).into()),
            Json::String(text) => Self::Text(text.clone()),
            other => (other.as_i64().map(Self::Integer))
                .or_else(|| other.as_f64().map(Self::Real))
                .unwrap_or_else(|| Self::Text(other.to_string())),
        }
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Real(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&as_text(self.into()))
    }
}
