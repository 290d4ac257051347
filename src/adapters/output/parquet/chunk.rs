//! A column's part of a row group, as Parquet's pages.

use std::io;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use crate::table::{ColumnType, Value, ValueRef, as_text};

/// The code of a row with no value.
pub const NULL: u32 = u32::MAX;
/// Equal codes are stored as runs if the average run is at least this long.
const LONG_RUN: usize = 8;
/// The footer names a chunk's least and greatest text only up to this length.
const LONGEST_BOUND: usize = 128;

/// A column whose rows are encoded. Only its dictionary depends on its type, so that may still change.
pub struct Chunk {
    pub(super) dictionary: Dictionary,
    /// How many values that has. None is null.
    pub(super) distinct: usize,
    /// The data page, compressed.
    pub(super) page: Vec<u8>,
    pub(super) rows: usize,
    pub(super) nulls: usize,
}

/// A column's distinct values.
pub(super) enum Dictionary {
    /// They may yet have to be reals, or texts.
    Numbers(Vec<Value>),
    /// No type is wider, so this is their compressed page, with the least and the greatest or neither.
    Texts { page: Vec<u8>, bounds: Vec<Vec<u8>> },
}

impl Dictionary {
    /// These values, whatever their types, as texts.
    pub(super) fn as_texts<'v>(values: impl Iterator<Item = ValueRef<'v>>) -> io::Result<Self> {
        let mut page = Vec::new();
        values.for_each(|value| write_with_length(as_text(value).as_bytes(), &mut page));
        Self::of_page(&page)
    }

    /// The texts of a page, in which each follows its length.
    pub(super) fn of_page(page: &[u8]) -> io::Result<Self> {
        let mut rest = page;
        let texts = std::iter::from_fn(move || {
            let (&length, after) = rest.split_first_chunk()?;
            let text;
            (text, rest) = after.split_at(u32::from_le_bytes(length) as usize);
            Some(text)
        });
        let is_short = texts.clone().all(|text| text.len() <= LONGEST_BOUND);
        let bounds = if is_short { [texts.clone().min(), texts.max()] } else { [None; 2] };
        Ok(Self::Texts {
            page: compress(page)?,
            bounds: bounds.into_iter().flatten().map(Vec::from).collect(),
        })
    }

    /// The first type that fits all its values, if it has any.
    pub(super) fn kind(&self) -> Option<ColumnType> {
        match self {
            Self::Numbers(values) => {
                values.iter().filter_map(|value| ColumnType::of(value.into())).max()
            }
            Self::Texts { .. } => Some(ColumnType::Text),
        }
    }

    /// Its compressed page in a column of a type that fits, with the least and the greatest value.
    fn into_page(self, kind: ColumnType, nulls: Option<u64>) -> io::Result<(Vec<u8>, Statistics)> {
        match (self, kind) {
            (Self::Numbers(values), ColumnType::Integer) => {
                let numbers = values.iter().filter_map(|value| match *value {
                    Value::Integer(number) => Some(number),
                    _ => None,
                });
                let (min, max) = (numbers.clone().min(), numbers.clone().max());
                let page: Vec<_> = numbers.flat_map(i64::to_le_bytes).collect();
                Ok((compress(&page)?, Statistics::int64(min, max, None, nulls, false)))
            }
            (Self::Numbers(values), ColumnType::Real) => {
                let numbers = values.iter().filter_map(|value| match *value {
                    Value::Integer(number) => Some(number as f64),
                    Value::Real(number) => Some(number),
                    _ => None,
                });
                let [min, max] = [f64::min, f64::max].map(|pick| numbers.clone().reduce(pick));
                let page: Vec<_> = numbers.flat_map(f64::to_le_bytes).collect();
                Ok((compress(&page)?, Statistics::double(min, max, None, nulls, false)))
            }
            (Self::Numbers(values), ColumnType::Text) => {
                Self::as_texts(values.iter().map(ValueRef::from))?.into_page(kind, nulls)
            }
            (Self::Texts { page, bounds }, _) => {
                let mut bounds = bounds.into_iter().map(Into::into);
                Ok((page, Statistics::byte_array(bounds.next(), bounds.next(), None, nulls, false)))
            }
        }
    }
}

impl Chunk {
    /// The column that has the dictionary's value for each code but [`NULL`].
    pub(super) fn new(
        dictionary: Dictionary,
        distinct: usize,
        codes: &mut Vec<u32>,
    ) -> io::Result<Self> {
        let (rows, mut levels) = (codes.len(), Vec::new());
        if distinct == 0 {
            write_run(0, rows, 1, &mut levels);
            codes.clear();
        } else if codes.contains(&NULL) {
            let is_there: Vec<_> = codes.iter().map(|&code| u32::from(code != NULL)).collect();
            write_codes(&is_there, 1, &mut levels);
            codes.retain(|&code| code != NULL);
        } else {
            write_run(1, rows, 1, &mut levels);
        }
        let (mut page, width) = (Vec::new(), (distinct.saturating_sub(1) | 1).ilog2() + 1);
        write_with_length(&levels, &mut page);
        page.push(width as u8);
        write_codes(codes, width, &mut page);
        Ok(Self { dictionary, distinct, page: compress(&page)?, rows, nulls: rows - codes.len() })
    }

    /// Its two pages in a column of this type, and what the file's footer is to say of them.
    pub(super) fn into_pages(
        self,
        column: ColumnDescPtr,
        kind: ColumnType,
    ) -> Result<(Bytes, ColumnCloseResult), ParquetError> {
        if self.dictionary.kind() > Some(kind) {
            let name = column.name();
            let cause = format!("the column {name} holds a value of another type than its own");
            return Err(io::Error::other(cause).into());
        }
        let (values, statistics) = self.dictionary.into_page(kind, Some(self.nulls as u64))?;
        let values_size = snap::raw::decompress_len(&values).map_err(io::Error::from)?;
        let dictionary = Page::DictionaryPage {
            buf: values.into(),
            num_values: self.distinct as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };
        let data_size = snap::raw::decompress_len(&self.page).map_err(io::Error::from)?;
        let data = Page::DataPage {
            buf: self.page.into(),
            num_values: self.rows as u32,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        let mut sink = TrackedWrite::new(Vec::new());
        let mut writer = SerializedPageWriter::new(&mut sink);
        let first = writer.write_page(CompressedPage::new(dictionary, values_size))?;
        let second = writer.write_page(CompressedPage::new(data, data_size))?;
        let pages = Bytes::from(sink.into_inner()?);
        let metadata = ColumnChunkMetaData::builder(column)
            .set_compression(Compression::SNAPPY)
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
            .set_num_values(self.rows as i64)
            .set_total_compressed_size(pages.len() as i64)
            .set_total_uncompressed_size(
                (first.uncompressed_size + second.uncompressed_size) as i64,
            )
            .set_dictionary_page_offset(Some(0))
            .set_data_page_offset(second.offset as i64)
            .set_statistics(statistics)
            .build()?;
        let closed = ColumnCloseResult {
            bytes_written: pages.len() as u64,
            rows_written: self.rows as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok((pages, closed))
    }
}

fn compress(plain: &[u8]) -> io::Result<Vec<u8>> {
    Ok(snap::raw::Encoder::new().compress_vec(plain)?)
}

pub(super) fn write_with_length(bytes: &[u8], out: &mut Vec<u8>) {
    out.extend((bytes.len() as u32).to_le_bytes());
    out.extend_from_slice(bytes);
}

/// Parquet's hybrid encoding, with `width` bits to a code: all as runs, or all packed.
fn write_codes(codes: &[u32], width: u32, out: &mut Vec<u8>) {
    let changes =
        codes.iter().zip(codes.get(1..).unwrap_or_default()).filter(|(a, b)| a != b).count();
    if changes * LONG_RUN <= codes.len() {
        return codes.chunk_by(u32::eq).for_each(|run| write_run(run[0], run.len(), width, out));
    }
    // Packed codes come in eights, and the last eight is filled up with zeros.
    let eights = codes.len().div_ceil(8);
    write_number(eights << 1 | 1, out);
    let end = out.len() + eights * width as usize;
    let (mut waiting, mut bits) = (0_u128, 0);
    // Up to 64 bits at a time, so that few wait for the ones before them.
    for some in codes.chunks(if width <= 8 { 8 } else { 2 }) {
        let word = some.iter().rfold(0, |word, &code| word << width | u64::from(code));
        waiting |= u128::from(word) << bits;
        bits += width * some.len() as u32;
        if bits >= 64 {
            out.extend((waiting as u64).to_le_bytes());
            (waiting, bits) = (waiting >> 64, bits - 64);
        }
    }
    out.extend(waiting.to_le_bytes());
    out.resize(end, 0);
}

fn write_run(code: u32, length: usize, width: u32, out: &mut Vec<u8>) {
    write_number(length << 1, out);
    out.extend(&code.to_le_bytes()[..width.div_ceil(8) as usize]);
}

/// Seven bits to a byte, lowest first.
fn write_number(mut number: usize, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
