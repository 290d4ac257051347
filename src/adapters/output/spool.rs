//! Rows of unknown types as Parquet.
//!
//! Parquet states each column's type first, but in SQL a column can be null, or whole, for millions of
//! rows before its first fraction. So the rows wait in a nameless temporary file until all have been seen.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use super::parquet::{ColumnType, ParquetWriter};
use crate::table::{Value, ValueRef, as_text};

/// What precedes a value in the file. A column gets the highest of its values' tags.
const NULL: u8 = 0;
const INTEGER: u8 = 1;
const REAL: u8 = 2;
const TEXT: u8 = 3;

/// Rows that wait to be written.
pub struct Spool<'a> {
    out: &'a mut (dyn Write + Send),
    names: Vec<String>,
    tags: Vec<u8>,
    rows: u64,
    file: BufWriter<File>,
}

impl<'a> Spool<'a> {
    /// Starts a result with these columns.
    pub fn new(names: Vec<String>, out: &'a mut (dyn Write + Send)) -> io::Result<Self> {
        let file = BufWriter::new(tempfile::tempfile().map_err(in_temporary_folder)?);
        Ok(Self { out, tags: vec![NULL; names.len()], names, rows: 0, file })
    }

    /// Keeps a row.
    pub fn add(&mut self, values: &[ValueRef<'_>]) -> io::Result<()> {
        self.rows += 1;
        for (&value, highest) in values.iter().zip(&mut self.tags) {
            *highest = keep(value, &mut self.file).map_err(in_temporary_folder)?.max(*highest);
        }
        Ok(())
    }

    /// Writes all the rows. Numbers in a column with text become text.
    pub fn write_parquet(&mut self) -> io::Result<()> {
        self.file.rewind().map_err(in_temporary_folder)?;
        let mut file = BufReader::new(self.file.get_ref());
        let types = self.tags.iter().map(|&tag| match tag {
            INTEGER => ColumnType::Integer,
            REAL => ColumnType::Real,
            _ => ColumnType::Text,
        });
        let columns: Vec<_> = self.names.iter().map(String::as_str).zip(types).collect();
        let mut writer = ParquetWriter::new(&mut *self.out, &columns)?;
        let mut row = vec![Value::Null; columns.len()];
        for _ in 0..self.rows {
            for (value, &tag) in row.iter_mut().zip(&self.tags) {
                *value = match fetch(&mut file)? {
                    number @ (Value::Integer(_) | Value::Real(_)) if tag == TEXT => {
                        Value::Text(number.to_string())
                    }
                    other => other,
                };
            }
            writer.write(row.iter().map(ValueRef::from))?;
        }
        writer.finish().map(drop)
    }
}

/// Writes a value's tag, eight bytes for its number or length, and its text. Gives the tag.
fn keep(value: ValueRef<'_>, file: &mut impl Write) -> io::Result<u8> {
    let (tag, word, text) = match value {
        ValueRef::Null => (NULL, [0; 8], "".into()),
        ValueRef::Integer(number) => (INTEGER, number.to_le_bytes(), "".into()),
        ValueRef::Real(number) => (REAL, number.to_le_bytes(), "".into()),
        ValueRef::Text(_) | ValueRef::Blob(_) => {
            let text = as_text(value);
            (TEXT, (text.len() as u64).to_le_bytes(), text)
        }
    };
    [&[tag], &word[..], text.as_bytes()].into_iter().try_for_each(|part| file.write_all(part))?;
    Ok(tag)
}

fn fetch(file: &mut impl Read) -> io::Result<Value> {
    let mut head = [0; 9];
    file.read_exact(&mut head)?;
    let [tag, word @ ..] = head;
    Ok(match tag {
        NULL => Value::Null,
        INTEGER => Value::Integer(i64::from_le_bytes(word)),
        REAL => Value::Real(f64::from_le_bytes(word)),
        _ => {
            let mut bytes = vec![0; u64::from_le_bytes(word) as usize];
            file.read_exact(&mut bytes)?;
            Value::Text(String::from_utf8(bytes).map_err(io::Error::other)?)
        }
    })
}

/// Names the folder, which the user did not.
pub fn in_temporary_folder(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::new(error.kind(), format!("cannot keep the rows in {}: {error}", folder.display()))
}
