//! Parquet files.

use std::fs::File;
use std::sync::Arc;

use chrono::DateTime;
use parquet::basic::{Compression, ConvertedType, LogicalType, TimeUnit};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::serialized_reader::ReadOptionsBuilder;
use parquet::record::Field;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};
use serde_json::Value;

use super::library::{attempt, of_bytes};
use super::{Content, Row, Sheet};
use crate::adapters::input::emit::{Emitter, Flow, Halt};
use crate::adapters::input::limits::{EXPANSION, FREE_LIST};

const KIND: &str = "Parquet file";

/// Reads the file's one table.
pub fn read(file: &File, content: &dyn Content, out: &mut Emitter) -> Flow {
    let open = |options: ReadOptionsBuilder| {
        attempt(KIND, || SerializedFileReader::new_with_options(file.try_clone()?, options.build()))
    };
    let first = open(ReadOptionsBuilder::new())?;
    first.metadata().row_groups().iter().flat_map(|group| group.columns()).try_for_each(check)?;
    let root = first.metadata().file_metadata().schema_descr().root_schema_ptr();
    let schema = SchemaDescriptor::new(attempt(KIND, || without_intervals(&root))?);
    let reader = open(ReadOptionsBuilder::new().with_parquet_schema(schema.into()))?;
    let (columns, mut records) = (root.get_fields(), attempt(KIND, || reader.get_row_iter(None))?);
    let mut rows = (1..).map_while(|line| {
        let row = |record: parquet::record::Row| {
            let fields = record.into_columns().into_iter().zip(columns);
            Row::new(line, fields.map(|((_, field), column)| value(field, Some(column))).collect())
        };
        attempt(KIND, || records.next().transpose().map(|record| record.map(row))).transpose()
    });
    let names = columns.iter().map(|column| column.name().to_owned()).collect();
    content.sheet(Sheet { names: Some(names), rows: &mut rows }, out)
}

/// Refuses a column that cannot be unpacked, or not in little memory: a list is read whole.
fn check(column: &ColumnChunkMetaData) -> Flow {
    use Compression::{GZIP, SNAPPY, UNCOMPRESSED, ZSTD};
    if !matches!(column.compression(), SNAPPY | ZSTD(_) | GZIP(_) | UNCOMPRESSED) {
        let codec = column.compression().to_string();
        let codec = codec.split('(').next().unwrap_or_default();
        return Err(Halt::file(format!(
            "a Parquet file packed with {codec}; write it with Snappy, Zstandard, gzip or no compression"
        )));
    }
    let most = FREE_LIST.max((column.compressed_size() as u64).saturating_mul(EXPANSION / 10));
    if column.column_descr().max_rep_level() > 0 && column.num_values() as u64 > most {
        let (name, most) = (&column.column_path().parts()[0], EXPANSION / 10);
        return Err(Halt::file(format!(
            "the lists in the column {name} expand past the limit of {most} values to a byte"
        )));
    }
    Ok(())
}

/// The schema with its intervals as plain bytes, since the library panics on them.
fn without_intervals(node: &TypePtr) -> parquet::errors::Result<TypePtr> {
    let info = node.get_basic_info();
    Ok(Arc::new(match &**node {
        Type::GroupType { fields, .. } => Type::GroupType {
            basic_info: info.clone(),
            fields: fields.iter().map(without_intervals).collect::<Result<_, _>>()?,
        },
        _ if info.converted_type() != ConvertedType::INTERVAL => return Ok(node.clone()),
        _ => Type::primitive_type_builder(info.name(), node.get_physical_type())
            .with_repetition(info.repetition())
            .with_length(12)
            .build()?,
    }))
}

/// A field as a value. Its `column` tells what the library does not: the unit of a time.
fn value(field: Field, column: Option<&TypePtr>) -> Value {
    let info = column.map(|column| column.get_basic_info());
    let logical = info.and_then(|info| info.logical_type_ref());
    let inner = |field: &Field| value(field.clone(), None);
    let time = |count: i64, unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => DateTime::from_timestamp_millis(count),
        TimeUnit::MICROS => DateTime::from_timestamp_micros(count),
        TimeUnit::NANOS => Some(DateTime::from_timestamp_nanos(count)),
    };
    let moment = |count, unit| time(count, unit).map(|time| time.naive_utc().to_string()).into();
    let clock = |count, unit| time(count, unit).map(|time| time.time().to_string()).into();
    match (field, logical) {
        (Field::Null, _) => Value::Null,
        (Field::Str(text), _) => text.into(),
        (Field::Long(count), Some(LogicalType::Timestamp(kind))) => moment(count, &kind.unit),
        (Field::Long(count), Some(LogicalType::Time(kind))) => clock(count, &kind.unit),
        (Field::TimestampMillis(count), _) => moment(count, &TimeUnit::MILLIS),
        (Field::TimestampMicros(count), _) => moment(count, &TimeUnit::MICROS),
        (Field::TimeMillis(count), _) => clock(count.into(), &TimeUnit::MILLIS),
        (Field::TimeMicros(count), _) => clock(count, &TimeUnit::MICROS),
        (Field::Byte(number), _) => number.into(),
        (Field::UByte(number), _) => number.into(),
        (Field::Int(number), _) => number.into(),
        (Field::Long(number), _) => number.into(),
        (Field::Double(number), _) => number.into(),
        (Field::Float(number), _) if !number.is_finite() => Value::Null,
        (Field::Bytes(bytes), _) => match bytes.data().as_chunks::<4>() {
            (&[months, days, millis], [])
                if info.is_some_and(|info| info.converted_type() == ConvertedType::INTERVAL) =>
            {
                let [months, days, millis] = [months, days, millis].map(u32::from_le_bytes);
                format!("P{months}M{days}DT{}S", f64::from(millis) / 1e3).into()
            }
            _ => of_bytes(bytes.data()),
        },
        (Field::ListInternal(list), _) => list.elements().iter().map(inner).collect(),
        (Field::Group(row), _) => row.get_column_iter().map(|(k, v)| (k, inner(v))).collect(),
        (Field::MapInternal(map), _) => {
            let key = |key| inner(key).as_str().map_or_else(|| key.to_string(), str::to_owned);
            map.entries().iter().map(|(k, v)| (key(k), inner(v))).collect()
        }
        // The other numbers and the truth values print as JSON, and a date as ISO text.
        (other, _) => other.to_string().parse().unwrap_or_else(|_| other.to_string().into()),
    }
}
