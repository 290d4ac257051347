//! Rows to a Parquet file, one row group at a time.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::CodedColumn;
use crate::table::ValueRef;

/// A row group ends at this many rows or bytes of text, which bounds the memory.
const GROUP_ROWS: usize = 1 << 17;
const GROUP_BYTES: usize = 16 << 20;

/// What a column holds, besides nulls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    /// `INT64`.
    Integer,
    /// `DOUBLE`.
    Real,
    /// A UTF-8 `STRING`.
    Text,
}

/// Writes rows as Parquet, compressed with Snappy.
pub struct ParquetWriter<W: Write + Send> {
    file: SerializedFileWriter<W>,
    columns: Vec<Column>,
    rows: usize,
}

/// A column's part of the current row group.
struct Column {
    name: String,
    /// 1 for each row with a value, 0 for each null.
    levels: Vec<i16>,
    values: Values,
}

enum Values {
    Integer(Vec<i64>),
    Real(Vec<f64>),
    Text { bytes: Vec<u8>, lengths: Vec<usize> },
}

impl<W: Write + Send> ParquetWriter<W> {
    /// Starts a file with these columns.
    pub fn new(output: W, columns: &[(&str, ColumnType)]) -> io::Result<Self> {
        let field = |&(name, kind): &(&str, ColumnType)| {
            let (physical, logical) = match kind {
                ColumnType::Integer => (Physical::INT64, None),
                ColumnType::Real => (Physical::DOUBLE, None),
                ColumnType::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            };
            let field = Type::primitive_type_builder(name, physical).with_logical_type(logical);
            field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
        };
        let fields = columns.iter().map(field).collect::<Result<_, _>>().map_err(plain)?;
        let schema =
            Type::group_type_builder("schema").with_fields(fields).build().map_err(plain)?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let file = SerializedFileWriter::new(output, schema.into(), properties.into());
        let columns = columns.iter().map(|&(name, kind)| Column::new(name, kind)).collect();
        Ok(Self { file: file.map_err(plain)?, columns, rows: 0 })
    }

    /// Adds a row: one value for each column.
    pub fn write<'a>(&mut self, row: impl IntoIterator<Item = ValueRef<'a>>) -> io::Result<()> {
        let mut bytes = 0;
        for (column, datum) in self.columns.iter_mut().zip(row) {
            bytes += column.push(datum)?;
        }
        self.rows += 1;
        if self.rows == GROUP_ROWS || bytes >= GROUP_BYTES {
            self.end_group().map_err(plain)?;
        }
        Ok(())
    }

    /// Adds a whole row group, with one of these for each column. Rows added singly come after it.
    pub fn write_group(&mut self, columns: Vec<CodedColumn>) -> io::Result<()> {
        let described = self.file.schema_descr().columns().to_vec();
        let write = || {
            let mut group = self.file.next_row_group()?;
            for (column, description) in columns.into_iter().zip(described) {
                let (pages, closed) = column.into_chunk(description)?;
                group.append_column(&pages, closed)?;
            }
            group.close().map(drop)
        };
        write().map_err(plain)
    }

    /// Writes the last rows and the footer, and gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        if self.rows > 0 {
            self.end_group().map_err(plain)?;
        }
        self.file.into_inner().map_err(plain)
    }

    fn end_group(&mut self) -> Result<(), ParquetError> {
        let mut group = self.file.next_row_group()?;
        for column in &mut self.columns {
            let mut writer = group.next_column()?.expect("the schema has these columns");
            column.drain_into(&mut writer)?;
            writer.close()?;
        }
        self.rows = 0;
        group.close().map(drop)
    }
}

impl Column {
    fn new(name: &str, kind: ColumnType) -> Self {
        let values = match kind {
            ColumnType::Integer => Values::Integer(Vec::new()),
            ColumnType::Real => Values::Real(Vec::new()),
            ColumnType::Text => Values::Text { bytes: Vec::new(), lengths: Vec::new() },
        };
        Self { name: name.to_owned(), levels: Vec::new(), values }
    }

    /// Adds a value, and gives the bytes of text that the column then holds.
    fn push(&mut self, datum: ValueRef) -> io::Result<usize> {
        self.levels.push(i16::from(!matches!(datum, ValueRef::Null)));
        match (&mut self.values, datum) {
            (_, ValueRef::Null) => {}
            (Values::Integer(values), ValueRef::Integer(number)) => values.push(number),
            (Values::Real(values), ValueRef::Integer(number)) => values.push(number as f64),
            (Values::Real(values), ValueRef::Real(number)) => values.push(number),
            (Values::Text { bytes, lengths }, ValueRef::Text(text) | ValueRef::Blob(text)) => {
                bytes.extend_from_slice(text);
                lengths.push(text.len());
                return Ok(bytes.len());
            }
            _ => {
                let message =
                    format!("the column {} holds a value of another type than its own", self.name);
                return Err(io::Error::other(message));
            }
        }
        Ok(0)
    }

    fn drain_into(&mut self, writer: &mut SerializedColumnWriter) -> Result<usize, ParquetError> {
        use std::mem::take;
        let levels = take(&mut self.levels);
        match &mut self.values {
            Values::Integer(values) => {
                writer.typed::<Int64Type>().write_batch(&take(values), Some(&levels), None)
            }
            Values::Real(values) => {
                writer.typed::<DoubleType>().write_batch(&take(values), Some(&levels), None)
            }
            Values::Text { bytes, lengths } => {
                let (all, mut end) = (ByteArray::from(take(bytes)), 0);
                let cut = |length| {
                    end += length;
                    all.slice(end - length, length)
                };
                let values: Vec<_> = lengths.drain(..).map(cut).collect();
                writer.typed::<ByteArrayType>().write_batch(&values, Some(&levels), None)
            }
        }
    }
}

/// Unwraps a failure to write, so that it reads plainly and a closed pipe is recognised.
fn plain(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(inner) => match inner.downcast::<std::io::Error>() {
            Ok(error) => *error,
            Err(other) => io::Error::other(other),
        },
        other => io::Error::other(other),
    }
}
