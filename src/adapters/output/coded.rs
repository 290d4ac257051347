//! Parquet columns whose few values are known beforehand.
//!
//! Parquet stores such a column as a dictionary and each row's place in it. The library finds those
//! places by hashing every value, which takes longer than reading them from SQLite. Here they are given.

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

/// Equal codes are stored as runs if the average run is at least this long.
const LONG_RUN: usize = 8;

/// A column's distinct values, in ascending order.
pub enum Dictionary<'a> {
    /// For a column of integers.
    Integers(&'a [i64]),
    /// For a column of text.
    Texts(&'a [&'a str]),
}

/// One column of a row group, encoded and compressed.
pub struct CodedColumn {
    pages: Bytes,
    rows: usize,
    /// Where the codes begin, after the dictionary.
    data_offset: u64,
    plain_size: usize,
    statistics: Statistics,
}

impl CodedColumn {
    /// The column that has `dictionary[code]` for each code. There must be one at least.
    pub fn new(dictionary: &Dictionary, codes: &[u32]) -> io::Result<Self> {
        let (low, high) = codes.iter().fold((u32::MAX, 0), |(a, b), &c| (a.min(c), b.max(c)));
        let (low, high, rows) = (low as usize, high as usize, codes.len());
        let (values, statistics): (Vec<u8>, _) = match *dictionary {
            Dictionary::Integers(all) => (
                all[..=high].iter().flat_map(|number| number.to_le_bytes()).collect(),
                Statistics::int64(Some(all[low]), Some(all[high]), None, Some(0), false),
            ),
            Dictionary::Texts(all) => {
                let (min, max) = (Some(all[low].into()), Some(all[high].into()));
                let values = all[..=high].iter().flat_map(|text| with_length(text.as_bytes()));
                (values.collect(), Statistics::byte_array(min, max, None, Some(0), false))
            }
        };
        // No row is null: the definition levels are one run of ones.
        let mut levels = Vec::new();
        write_run(1, rows, 1, &mut levels);
        let mut data = with_length(&levels);
        write_codes(codes, (high as u32 | 1).ilog2() + 1, &mut data);

        let compress =
            |plain: &[u8]| snap::raw::Encoder::new().compress_vec(plain).map(Bytes::from);
        let dictionary_page = Page::DictionaryPage {
            buf: compress(&values)?,
            num_values: high as u32 + 1,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };
        let data_page = Page::DataPage {
            buf: compress(&data)?,
            num_values: rows as u32,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        let mut sink = TrackedWrite::new(Vec::new());
        let mut writer = SerializedPageWriter::new(&mut sink);
        let first = writer.write_page(CompressedPage::new(dictionary_page, values.len()))?;
        let second = writer.write_page(CompressedPage::new(data_page, data.len()))?;
        let plain_size = first.uncompressed_size + second.uncompressed_size;
        let pages = sink.into_inner()?.into();
        Ok(Self { pages, rows, data_offset: second.offset, plain_size, statistics })
    }

    /// The pages, and what the file's footer is to say of them.
    pub(super) fn into_chunk(
        self,
        column: ColumnDescPtr,
    ) -> Result<(Bytes, ColumnCloseResult), ParquetError> {
        let metadata = ColumnChunkMetaData::builder(column)
            .set_compression(Compression::SNAPPY)
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
            .set_num_values(self.rows as i64)
            .set_total_compressed_size(self.pages.len() as i64)
            .set_total_uncompressed_size(self.plain_size as i64)
            .set_dictionary_page_offset(Some(0))
            .set_data_page_offset(self.data_offset as i64)
            .set_statistics(self.statistics)
            .build()?;
        let closed = ColumnCloseResult {
            bytes_written: self.pages.len() as u64,
            rows_written: self.rows as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok((self.pages, closed))
    }
}

fn with_length(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

/// Parquet's hybrid encoding, with `width` bits to a code: all as runs, or all packed.
fn write_codes(codes: &[u32], width: u32, out: &mut Vec<u8>) {
    out.push(width as u8);
    let changes = codes.iter().zip(&codes[1..]).filter(|(a, b)| a != b).count();
    if changes * LONG_RUN < codes.len() {
        return codes.chunk_by(u32::eq).for_each(|run| write_run(run[0], run.len(), width, out));
    }
    // Packed codes come in eights, and the last eight is filled up with zeros.
    let eights = codes.len().div_ceil(8);
    write_number(eights << 1 | 1, out);
    let end = out.len() + eights * width as usize;
    let (mut waiting, mut bits) = (0_u64, 0);
    for &code in codes {
        waiting |= u64::from(code) << bits;
        bits += width;
        if bits >= 32 {
            out.extend((waiting as u32).to_le_bytes());
            (waiting, bits) = (waiting >> 32, bits - 32);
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
