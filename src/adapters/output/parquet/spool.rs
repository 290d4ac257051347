//! Row groups that wait for their columns' types.
//!
//! Parquet states each column's type first, but in SQL a column can be null, or whole, for millions of
//! rows before its first fraction. So the groups wait in a nameless temporary file.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use super::chunk::{Chunk, text_of};
use crate::adapters::output::spool::in_temporary_folder;
use crate::table::{ColumnType, Value};

/// What precedes a value in the file. Eight bytes follow, for its number or its length.
const INTEGER: u8 = 0;
const REAL: u8 = 1;
const TEXT: u8 = 2;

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
            *kind = chunk.kind().max(*kind);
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

fn keep(chunk: &Chunk, file: &mut impl Write) -> io::Result<()> {
    for number in [chunk.rows, chunk.nulls, chunk.values.len(), chunk.page.len()] {
        file.write_all(&(number as u64).to_le_bytes())?;
    }
    file.write_all(&chunk.page)?;
    for value in &chunk.values {
        let (tag, word, text) = match value {
            Value::Integer(number) => (INTEGER, Some(number.to_le_bytes()), "".into()),
            Value::Real(number) => (REAL, Some(number.to_le_bytes()), "".into()),
            other => (TEXT, None, text_of(other)),
        };
        let word = word.unwrap_or((text.len() as u64).to_le_bytes());
        [&[tag], &word[..], text.as_bytes()]
            .into_iter()
            .try_for_each(|part| file.write_all(part))?;
    }
    Ok(())
}

fn fetch(file: &mut impl Read) -> io::Result<Chunk> {
    let mut number = || array(file).map(|word| u64::from_le_bytes(word) as usize);
    let [rows, nulls, count, length] = [number()?, number()?, number()?, number()?];
    let page = bytes(file, length)?;
    let value = |_| {
        let [tag, word @ ..] = array::<9>(file)?;
        Ok(match tag {
            INTEGER => Value::Integer(i64::from_le_bytes(word)),
            REAL => Value::Real(f64::from_le_bytes(word)),
            _ => {
                let text = bytes(file, u64::from_le_bytes(word) as usize)?;
                Value::Text(String::from_utf8(text).map_err(io::Error::other)?)
            }
        })
    };
    Ok(Chunk { values: (0..count).map(value).collect::<io::Result<_>>()?, page, rows, nulls })
}

fn array<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut array = [0; N];
    file.read_exact(&mut array).map(|()| array)
}

fn bytes(file: &mut impl Read, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    file.read_exact(&mut bytes).map(|()| bytes)
}
