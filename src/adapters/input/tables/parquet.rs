//! Parquet files.

use std::fs::File;

use parquet::basic::Compression;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

use super::rows::{Tables, attempt, number, refusal, text_of};
use crate::adapters::input::emit::{Emitter, Flow};

const KIND: &str = "Parquet file";

/// Reads the file's one table.
pub fn read(file: File, tables: Tables, out: &mut Emitter) -> Flow {
    let reader = attempt(KIND, || SerializedFileReader::new(file))?;
    let metadata = reader.metadata();
    let codecs = metadata
        .row_groups()
        .iter()
        .flat_map(|group| group.columns())
        .map(|column| column.compression());
    if let Some(codec) = codecs.into_iter().find(|codec| {
        !matches!(
            codec,
            Compression::SNAPPY
                | Compression::ZSTD(_)
                | Compression::GZIP(_)
                | Compression::UNCOMPRESSED
        )
    }) {
        let name: String = codec.to_string().chars().take_while(|&c| c != '(').collect();
        return refusal(format!(
            "a Parquet file packed with {name}; write it with Snappy, Zstandard, gzip or no compression"
        ));
    }
    let names =
        metadata.file_metadata().schema().get_fields().iter().map(|field| field.name().to_owned());
    let mut records = attempt(KIND, || reader.get_row_iter(None))?;
    let mut rows = std::iter::from_fn(|| {
        let record = attempt(KIND, || records.next().transpose()).transpose()?;
        Some(record.map(|record| record.get_column_iter().map(|(_, field)| text(field)).collect()))
    });
    tables.read(Some(names.collect()), &mut rows, out)
}

fn text(field: &Field) -> String {
    match field {
        Field::Null => String::new(),
        Field::Str(text) => text.clone(),
        Field::Bytes(bytes) => text_of(bytes.data()),
        Field::Float(value) if value.fract() == 0.0 || value.is_nan() => number(f64::from(*value)),
        Field::Double(value) => number(*value),
        Field::ListInternal(list) => {
            let item = |item| {
                Some(text(item)).filter(|text| !text.is_empty()).unwrap_or_else(|| "null".into())
            };
            format!("[{}]", list.elements().iter().map(item).collect::<Vec<_>>().join(","))
        }
        other => other.to_string(),
    }
}
