//! Row groups that wait for their columns' types.
//!
//! Parquet states each column's type first, but in SQL a column can be null, or whole, for millions of
//! rows before its first fraction. So the groups wait in a nameless temporary file.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use super::chunk::{Chunk, Dictionary};
use crate::adapters::output::spool::in_temporary_folder;
use crate::table::{ColumnType, Value};

/// What follows the eight bytes of a number in the file.
const INTEGER: u8 = 0;
const REAL: u8 = 1;

/// The groups so far, and the types that fit them.
pub struct Spool {
    types: Vec<Option<ColumnType>>,
    /// For columns that have only nulls.
    defaults: Vec<ColumnType>,
    groups: u64,
    file: BufWriter<File>,
}

impl Spool {
    /// Starts with the type that each column has if it gets no value.
    pub fn new(defaults: Vec<ColumnType>) -> io::Result<Self> {
        let file = tempfile::tempfile().map_err(in_temporary_folder)?;
        Ok(Self {
            types: vec![None; defaults.len()],
            defaults,
            groups: 0,
            file: BufWriter::with_capacity(1 << 16, file),
        })
    }

    /// Keeps a row group.
    pub fn keep(&mut self, chunks: &[Chunk]) -> io::Result<()> {
        self.groups += 1;
        for (chunk, kind) in chunks.iter().zip(&mut self.types) {
            *kind = chunk.dictionary.kind().max(*kind);
            keep(chunk, &mut self.file).map_err(in_temporary_folder)?;
        }
        Ok(())
    }

    /// The types that fit.
    pub fn types(&self) -> Vec<ColumnType> {
        self.types
            .iter()
            .zip(&self.defaults)
            .map(|(kind, &default)| kind.unwrap_or(default))
            .collect()
    }

    /// Hands over the groups in order.
    pub fn replay(mut self, mut take: impl FnMut(Vec<Chunk>) -> io::Result<()>) -> io::Result<()> {
        self.file.rewind().map_err(in_temporary_folder)?;
        let mut file = BufReader::with_capacity(1 << 16, self.file.get_ref());
        for _ in 0..self.groups {
            take(self.types.iter().map(|_| fetch(&mut file)).collect::<io::Result<_>>()?)?;
        }
        Ok(())
    }
}

/// A chunk is its counts, and then some strings of bytes: its page, its numbers, and its texts if it has any.
fn keep(chunk: &Chunk, file: &mut impl Write) -> io::Result<()> {
    let (mut numbers, mut texts) = (Vec::new(), Vec::new());
    match &chunk.dictionary {
        Dictionary::Texts { page, bounds } => texts.extend(bounds.iter().chain([page])),
        Dictionary::Numbers(values) => values.iter().for_each(|value| match *value {
            Value::Integer(number) => {
                numbers.extend(number.to_le_bytes().into_iter().chain([INTEGER]))
            }
            Value::Real(number) => numbers.extend(number.to_le_bytes().into_iter().chain([REAL])),
            _ => {}
        }),
    }
    for count in [chunk.rows, chunk.nulls, chunk.distinct, texts.len()] {
        file.write_all(&count.to_le_bytes())?;
    }
    for bytes in [&chunk.page, &numbers].into_iter().chain(texts) {
        file.write_all(&bytes.len().to_le_bytes())?;
        file.write_all(bytes)?;
    }
    Ok(())
}

fn fetch(file: &mut impl Read) -> io::Result<Chunk> {
    let [rows, nulls, distinct, texts] = [count(file)?, count(file)?, count(file)?, count(file)?];
    let (page, numbers) = (bytes(file)?, bytes(file)?);
    let mut bounds = (0..texts).map(|_| bytes(file)).collect::<io::Result<Vec<_>>>()?;
    let number = |&[word @ .., tag]: &[u8; 9]| match tag {
        INTEGER => Value::Integer(i64::from_le_bytes(word)),
        _ => Value::Real(f64::from_le_bytes(word)),
    };
    let dictionary = match bounds.pop() {
        Some(page) => Dictionary::Texts { page, bounds },
        None => Dictionary::Numbers(numbers.as_chunks().0.iter().map(number).collect()),
    };
    Ok(Chunk { dictionary, distinct, page, rows, nulls })
}

fn count(file: &mut impl Read) -> io::Result<usize> {
    let mut word = [0; size_of::<usize>()];
    file.read_exact(&mut word).map(|()| usize::from_le_bytes(word))
}

fn bytes(file: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count(file)?];
    file.read_exact(&mut bytes).map(|()| bytes)
}
