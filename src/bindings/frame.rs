//! A table whose columns each have one type, as a data frame wants.

use crate::{Table, Value};

/// What a column holds beside nulls. Each kind can stand for those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColumnKind {
    /// Nothing.
    Null,
    /// Whole numbers.
    Integer,
    /// Numbers.
    Real,
    /// Text, as which a number is printed.
    Text,
    /// Bytes.
    Blob,
}

/// A table, and the kind of each column.
#[derive(Debug)]
pub struct Frame {
    /// The rows.
    pub table: Table,
    /// The least kind that fits all of a column.
    pub kinds: Vec<ColumnKind>,
}

impl From<Table> for Frame {
    fn from(table: Table) -> Self {
        let kind = |value: &Value| match value {
            Value::Null => ColumnKind::Null,
            Value::Integer(_) => ColumnKind::Integer,
            Value::Real(_) => ColumnKind::Real,
            Value::Text(_) => ColumnKind::Text,
            Value::Blob(_) => ColumnKind::Blob,
        };
        let highest = |column| table.iter().map(|row: &[Value]| kind(&row[column])).max();
        let kinds = (0..table.columns.len()).map(|at| highest(at).unwrap_or(ColumnKind::Null));
        Self { kinds: kinds.collect(), table }
    }
}

impl Frame {
    /// One row.
    pub fn row(&self, index: usize) -> Option<&[Value]> {
        self.table.iter().nth(index)
    }
}
