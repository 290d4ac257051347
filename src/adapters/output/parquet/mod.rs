//! Rows to a Parquet file, one row group at a time.
//!
//! Every column is stored as a dictionary and each row's place in it. The library writes the file
//! around the pages, but not the pages: its encoder alone takes about as long as reading the steps and
//! encoding them here, needs a long, fully optimised build, and must know a column's type before its first row.

mod chunk;
mod column;
mod spool;

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::errors::ParquetError;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use crate::table::{ColumnType, ValueRef};
pub use chunk::Chunk;
pub use column::CodedColumn;
use spool::Spool;

/// A row group ends at this many rows or bytes of distinct text, which bounds the memory.
const GROUP_ROWS: usize = 1 << 17;
const GROUP_BYTES: usize = 16 << 20;

type Out<'a> = &'a mut (dyn Write + Send);

/// Writes rows as Parquet, compressed with Snappy.
pub struct ParquetWriter<'a> {
    /// The current row group.
    columns: Vec<CodedColumn>,
    rows: usize,
    sink: Sink<'a>,
}

enum Sink<'a> {
    File(Box<TypedFile<'a>>),
    /// The types are known only after the last row.
    Waiting {
        output: Out<'a>,
        names: Vec<String>,
        spool: Spool,
    },
}

struct TypedFile<'a> {
    file: SerializedFileWriter<Out<'a>>,
    types: Vec<ColumnType>,
}

impl<'a> ParquetWriter<'a> {
    /// Starts a file with these columns.
    pub fn new(output: Out<'a>, columns: &[(&str, ColumnType)]) -> io::Result<Self> {
        let (names, types): (Vec<_>, _) =
            columns.iter().map(|&(name, kind)| (name.to_owned(), kind)).unzip();
        let file = TypedFile::new(output, &names, types).map_err(plain)?;
        Ok(Self::with(names.len(), Sink::File(file.into())))
    }

    /// Starts a file in which each column gets the first type that fits all its rows. One that has
    /// only nulls gets the type that is given here, or else text.
    pub fn fitting(output: Out<'a>, columns: &[(&str, Option<ColumnType>)]) -> io::Result<Self> {
        let names = columns.iter().map(|&(name, _)| name.to_owned()).collect();
        let types = columns.iter().map(|(_, kind)| kind.unwrap_or(ColumnType::Text));
        let spool = Spool::new(types.collect())?;
        Ok(Self::with(columns.len(), Sink::Waiting { output, names, spool }))
    }

    fn with(columns: usize, sink: Sink<'a>) -> Self {
        Self { columns: (0..columns).map(|_| CodedColumn::default()).collect(), rows: 0, sink }
    }

    /// Adds a row: one value for each column.
    pub fn write(&mut self, row: &[ValueRef<'_>]) -> io::Result<()> {
        let mut bytes = 0;
        for (column, &value) in self.columns.iter_mut().zip(row) {
            column.push(value);
            bytes += column.text_bytes();
        }
        self.rows += 1;
        if self.rows == GROUP_ROWS || bytes >= GROUP_BYTES { self.end_group() } else { Ok(()) }
    }

    /// Adds a whole row group, with a chunk for each column. Rows added singly come after it.
    pub fn write_group(&mut self, chunks: Vec<Chunk>) -> io::Result<()> {
        match &mut self.sink {
            Sink::File(file) => file.write(chunks).map_err(plain),
            Sink::Waiting { spool, .. } => spool.keep(&chunks),
        }
    }

    /// Writes the last rows and the footer.
    pub fn finish(mut self) -> io::Result<()> {
        if self.rows > 0 {
            self.end_group()?;
        }
        let typed = match self.sink {
            Sink::File(file) => *file,
            Sink::Waiting { output, names, spool } => {
                let mut file = TypedFile::new(output, &names, spool.types()).map_err(plain)?;
                spool.replay(|chunks| file.write(chunks).map_err(plain))?;
                file
            }
        };
        typed.file.into_inner().map(drop).map_err(plain)
    }

    fn end_group(&mut self) -> io::Result<()> {
        self.rows = 0;
        let chunks = self.columns.iter_mut().map(CodedColumn::encode);
        let chunks = chunks.collect::<io::Result<_>>()?;
        self.write_group(chunks)
    }
}

impl<'a> TypedFile<'a> {
    fn new(
        output: Out<'a>,
        names: &[String],
        types: Vec<ColumnType>,
    ) -> Result<Self, ParquetError> {
        let field = |(name, kind): (&String, &ColumnType)| {
            let (physical, logical) = match kind {
                ColumnType::Integer => (Physical::INT64, None),
                ColumnType::Real => (Physical::DOUBLE, None),
                ColumnType::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            };
            let field = Type::primitive_type_builder(name, physical).with_logical_type(logical);
            field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
        };
        let fields = names.iter().zip(&types).map(field).collect::<Result<_, _>>()?;
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        Ok(Self { file: SerializedFileWriter::new(output, schema.into(), Arc::default())?, types })
    }

    fn write(&mut self, chunks: Vec<Chunk>) -> Result<(), ParquetError> {
        let described = self.file.schema_descr().columns().to_vec();
        let mut group = self.file.next_row_group()?;
        for ((chunk, column), &kind) in chunks.into_iter().zip(described).zip(&self.types) {
            let (pages, closed) = chunk.into_pages(column, kind)?;
            group.append_column(&pages, closed)?;
        }
        group.close().map(drop)
    }
}

/// Unwraps a failure to write, so that it reads plainly and a closed pipe is recognised.
fn plain(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(inner) => match inner.downcast::<io::Error>() {
            Ok(error) => *error,
            Err(other) => io::Error::other(other),
        },
        other => io::Error::other(other),
    }
}
