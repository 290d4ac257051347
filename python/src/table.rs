//! The rows of a table. They are held as MessagePack values, one after another in chunks of bytes, which
//! takes a fraction of the room of Arrow's 64-bit columns and passes between processes as it is.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{
    ArrayRef, BinaryArray, Float64Array, Int64Array, RecordBatch, RecordBatchIterator, StringArray,
};
use arrow_schema::{Field, Schema};
use ninefold::{ColumnType, Value, ValueRef};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyCapsule, PyTuple};
use rmp::encode::{self, ByteBuf};
use rmpv::ValueRef as Packed;

/// The rows of a chunk. Reading one row unpacks them all.
pub const CHUNK_ROWS: usize = 256;
/// The chunks of an Arrow batch, few enough that their text fits 32-bit offsets.
const BATCH_CHUNKS: usize = 256;

// What a column holds beside nulls. Each can stand for those before it.
const UNKNOWN: u32 = 0;
const INTEGER: u32 = 1;
const REAL: u32 = 2;
const TEXT: u32 = 3;
const BLOB: u32 = 4;

/// The names of the columns, their types and the number of rows.
pub type Shape = (Vec<String>, Vec<u32>, usize);

/// Packs rows, and notes the type of each column.
#[derive(Default)]
pub struct Packer {
    names: Vec<String>,
    types: Vec<u32>,
    rows: usize,
    chunk: ByteBuf,
}

impl Packer {
    /// A column has at least its declared type, even if it has no value.
    pub fn new(columns: &[(String, Option<ColumnType>)]) -> Self {
        let types = columns.iter().map(|(_, declared)| match declared {
            None => UNKNOWN,
            Some(ColumnType::Integer) => INTEGER,
            Some(ColumnType::Real) => REAL,
            Some(ColumnType::Text) => TEXT,
        });
        let names = columns.iter().map(|(name, _)| name.clone()).collect();
        Self { names, types: types.collect(), ..Self::default() }
    }

    /// Adds a row, and gives the chunk if that fills it.
    pub fn push<'a>(
        &mut self,
        row: impl ExactSizeIterator<Item = ValueRef<'a>>,
    ) -> Option<Vec<u8>> {
        self.types.resize(row.len(), UNKNOWN);
        for (value, widest) in row.zip(&mut self.types) {
            *widest = pack_value(value, &mut self.chunk).max(*widest);
        }
        self.rows += 1;
        self.rows.is_multiple_of(CHUNK_ROWS).then(|| self.chunk.as_mut_vec().drain(..).collect())
    }

    /// The shape, and the last chunk unless it is empty.
    pub fn finish(self) -> (Shape, Option<Vec<u8>>) {
        (
            (self.names, self.types, self.rows),
            Some(self.chunk.into_vec()).filter(|chunk| !chunk.is_empty()),
        )
    }
}

/// Appends a value, and gives its type.
#[inline]
fn pack_value(value: ValueRef<'_>, chunk: &mut ByteBuf) -> u32 {
    let (own, is_written) = match value {
        ValueRef::Null => (UNKNOWN, encode::write_nil(chunk).is_ok()),
        ValueRef::Integer(number) => (INTEGER, encode::write_sint(chunk, number).is_ok()),
        ValueRef::Real(number) => (REAL, encode::write_f64(chunk, number).is_ok()),
        ValueRef::Text(bytes) if bytes.is_ascii() => {
            let head = encode::write_str_len(chunk, bytes.len() as u32);
            chunk.as_mut_vec().extend_from_slice(bytes);
            (TEXT, head.is_ok())
        }
        ValueRef::Text(bytes) => (TEXT, encode::write_str(chunk, &as_text(bytes)).is_ok()),
        ValueRef::Blob(bytes) => (BLOB, encode::write_bin(chunk, bytes).is_ok()),
    };
    assert!(is_written, "memory takes any value");
    own
}

/// The strict check is many times as quick.
fn as_text(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
}

fn values(mut chunk: &[u8]) -> impl Iterator<Item = ValueRef<'_>> {
    std::iter::from_fn(move || {
        Some(match rmpv::decode::read_value_ref(&mut chunk).ok()? {
            Packed::Integer(number) => ValueRef::Integer(number.as_i64()?),
            Packed::F64(number) => ValueRef::Real(number),
            Packed::String(text) => ValueRef::Text(text.into_str()?.as_bytes()),
            Packed::Binary(bytes) => ValueRef::Blob(bytes),
            _ => ValueRef::Null,
        })
    })
}

/// The rows of a chunk, as tuples.
#[pyfunction]
pub fn unpack<'py>(
    py: Python<'py>,
    chunk: &[u8],
    width: usize,
) -> PyResult<Vec<Bound<'py, PyTuple>>> {
    let objects = values(chunk).map(|value| match value {
        ValueRef::Null => Ok(py.None()),
        ValueRef::Integer(number) => number.into_py_any(py),
        ValueRef::Real(number) => number.into_py_any(py),
        ValueRef::Text(text) => as_text(text).into_py_any(py),
        ValueRef::Blob(bytes) => PyBytes::new(py, bytes).into_py_any(py),
    });
    let objects = objects.collect::<PyResult<Vec<_>>>()?;
    objects.chunks(width.max(1)).map(|row| PyTuple::new(py, row)).collect()
}

/// Tuples as chunks.
#[pyfunction]
pub fn pack(rows: &Bound<'_, PyAny>) -> PyResult<Vec<Vec<u8>>> {
    let (mut packer, mut chunks) = (Packer::default(), Vec::new());
    for row in rows.try_iter()? {
        let row =
            row?.try_iter()?.map(|object| value_of(&object?)).collect::<PyResult<Vec<_>>>()?;
        chunks.extend(packer.push(row.iter().map(ValueRef::from)));
    }
    chunks.extend(packer.finish().1);
    Ok(chunks)
}

/// The value that SQL would hold for an object.
pub fn value_of(object: &Bound<'_, PyAny>) -> PyResult<Value> {
    let unfit = |_| PyTypeError::new_err(format!("{object:?} is no number or text"));
    match object.cast::<PyBytes>() {
        _ if object.is_none() => Ok(Value::Null),
        Ok(bytes) => Ok(Value::Blob(bytes.as_bytes().into())),
        Err(_) => (object.extract().map(Value::Text))
            .or_else(|_| object.extract().map(Value::Integer))
            .or_else(|_| object.extract().map(Value::Real))
            .map_err(unfit),
    }
}

/// A stream of Arrow batches, each of which is made when it is asked for.
#[pyfunction]
pub fn arrow_stream(
    py: Python<'_>,
    names: Vec<String>,
    types: Vec<u32>,
    chunks: Vec<PyBackedBytes>,
) -> PyResult<Bound<'_, PyCapsule>> {
    let fields = (names.iter().zip(&types))
        .map(|(name, &own)| Field::new(name, array(own, [].into_iter()).data_type().clone(), true));
    let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
    let of_batch = schema.clone();
    let batches = (0..chunks.len()).step_by(BATCH_CHUNKS).map(move |first| {
        let all: Vec<_> =
            chunks[first..].iter().take(BATCH_CHUNKS).flat_map(|c| values(c)).collect();
        let column = |(at, &own)| array(own, all.iter().copied().skip(at).step_by(types.len()));
        RecordBatch::try_new(of_batch.clone(), types.iter().enumerate().map(column).collect())
    });
    let stream = FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new(batches, schema)));
    PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
}

/// A column that is computed and has no value is one of numbers, as in pandas: not all take Arrow's null type.
fn array<'a>(own: u32, values: impl Iterator<Item = ValueRef<'a>>) -> ArrayRef {
    let text = |value: ValueRef<'a>| match value {
        ValueRef::Null => None,
        ValueRef::Text(bytes) => Some(as_text(bytes)),
        number => Some(number.owned().to_string().into()),
    };
    match own {
        INTEGER => Arc::new(Int64Array::from_iter(values.map(|value| match value {
            ValueRef::Integer(number) => Some(number),
            _ => None,
        }))),
        TEXT => Arc::new(StringArray::from_iter(values.map(text))),
        BLOB => Arc::new(BinaryArray::from_iter(values.map(|value| match value {
            ValueRef::Blob(bytes) => Some(bytes.to_vec()),
            other => text(other).map(|text| text.into_owned().into_bytes()),
        }))),
        _ => Arc::new(Float64Array::from_iter(values.map(|value| match value {
            ValueRef::Integer(number) => Some(number as f64),
            ValueRef::Real(number) => Some(number),
            _ => None,
        }))),
    }
}
