//! A result, as tuples and through Arrow.

use std::sync::Arc;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{
    ArrayRef, BinaryArray, Float64Array, Int64Array, NullArray, RecordBatch, RecordBatchIterator,
    StringArray,
};
use arrow_schema::{Field, Schema};
use ninefold::Value;
use ninefold::bindings::{ColumnKind, Frame};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCapsule, PyDict, PyTuple};

/// The rows of a batch, few enough that their text fits Arrow's 32-bit offsets.
const BATCH_ROWS: usize = 1 << 16;

/// Rows with named columns. It iterates as tuples, and pandas, Polars and DuckDB take it through Arrow.
#[pyclass(frozen, sequence, module = "ninefold")]
pub struct Table(pub Frame);

#[pymethods]
impl Table {
    /// The names of the columns.
    #[getter]
    fn columns(&self) -> Vec<String> {
        self.0.table.columns().to_vec()
    }

    fn __len__(&self) -> usize {
        self.0.table.iter().len()
    }

    fn __getitem__<'py>(&self, py: Python<'py>, index: isize) -> PyResult<Bound<'py, PyTuple>> {
        let place = usize::try_from(index).ok().or(self.__len__().checked_add_signed(index));
        let row = place.and_then(|place| self.0.row(place));
        let row = row.ok_or_else(|| PyIndexError::new_err("the table has no such row"))?;
        let values = row.iter().map(|value| match value {
            Value::Null => Ok(py.None()),
            Value::Integer(number) => number.into_py_any(py),
            Value::Real(number) => number.into_py_any(py),
            Value::Text(text) => text.into_py_any(py),
            Value::Blob(bytes) => PyBytes::new(py, bytes).into_py_any(py),
        });
        PyTuple::new(py, values.collect::<PyResult<Vec<_>>>()?)
    }

    fn __iter__<'py>(table: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let builtins = table.py().import("builtins")?;
        let indexes = builtins.call_method1("range", (table.get().__len__(),))?;
        builtins.call_method1("map", (table.getattr("__getitem__")?, indexes))
    }

    fn __repr__(table: &Bound<'_, Self>) -> PyResult<String> {
        table.py().import("ninefold._show")?.call_method1("table", (table,))?.extract()
    }

    /// The Arrow PyCapsule interface. A column has one type, that of its widest value.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The interface lets a producer pass over the request.
        drop(requested_schema);
        let Frame { table, kinds } = &self.0;
        let arrays = |rows: &[&[Value]]| -> Vec<_> {
            (0..)
                .zip(kinds)
                .map(|(at, &kind)| array(kind, rows.iter().map(|row| &row[at])))
                .collect()
        };
        let fields = (table.columns().iter().zip(arrays(&[])))
            .map(|(name, array)| Field::new(name, array.data_type().clone(), true));
        let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
        let rows: Vec<_> = table.iter().collect();
        let batches: Vec<_> = rows
            .chunks(BATCH_ROWS)
            .map(|rows| RecordBatch::try_new(schema.clone(), arrays(rows)))
            .collect();
        let stream = FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new(batches, schema)));
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }
}

fn array<'a>(kind: ColumnKind, values: impl ExactSizeIterator<Item = &'a Value>) -> ArrayRef {
    let text = |value: &Value| (*value != Value::Null).then(|| value.to_string());
    match kind {
        ColumnKind::Null => Arc::new(NullArray::new(values.len())),
        ColumnKind::Integer => Arc::new(Int64Array::from_iter(values.map(|value| match value {
            Value::Integer(number) => Some(*number),
            _ => None,
        }))),
        ColumnKind::Real => Arc::new(Float64Array::from_iter(values.map(|value| match value {
            Value::Integer(number) => Some(*number as f64),
            Value::Real(number) => Some(*number),
            _ => None,
        }))),
        ColumnKind::Text => Arc::new(StringArray::from_iter(values.map(text))),
        ColumnKind::Blob => Arc::new(BinaryArray::from_iter(values.map(|value| match value {
            Value::Blob(bytes) => Some(bytes.clone()),
            other => text(other).map(String::into_bytes),
        }))),
    }
}

/// The values of a query's parameters.
pub fn parameters(values: &Bound<'_, PyDict>) -> PyResult<Vec<(String, Value)>> {
    let each = values.iter().map(|(name, value)| {
        let unfit = |_| PyTypeError::new_err(format!("the parameter {name} is no number or text"));
        let value = match value.cast::<PyBytes>() {
            _ if value.is_none() => Value::Null,
            Ok(bytes) => Value::Blob(bytes.as_bytes().into()),
            Err(_) => (value.extract().map(Value::Text))
                .or_else(|_| value.extract().map(Value::Integer))
                .or_else(|_| value.extract().map(Value::Real))
                .map_err(unfit)?,
        };
        Ok((name.extract()?, value))
    });
    each.collect()
}

/// The parameters as the library takes them.
pub fn borrowed(values: &[(String, Value)]) -> Vec<(&str, Value)> {
    values.iter().map(|(name, value)| (name.as_str(), value.clone())).collect()
}
