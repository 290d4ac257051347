//! Streams records to a file in any format.

use std::io::Write;

use anyhow::Context;
use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use super::booklet::Booklet;
use super::{ColumnType, Datum, ExportOptions, Format, Output, ParquetWriter, Record, csv_text};
use crate::engine::board::Grid;

/// The columns of CSV and Parquet, and the keys of JSONL.
const COLUMNS: [(&str, ColumnType); 10] = [
    ("id", ColumnType::Integer),
    ("puzzle", ColumnType::Text),
    ("solution", ColumnType::Text),
    ("clues", ColumnType::Integer),
    ("er", ColumnType::Real),
    ("ep", ColumnType::Real),
    ("ed", ColumnType::Real),
    ("tier", ColumnType::Text),
    ("effort", ColumnType::Real),
    ("fields", ColumnType::Text),
];

/// Writes records one at a time. A file appears only at [`BankWriter::finish`].
pub struct BankWriter(Writer);

enum Writer {
    Lines(Output),
    Sdm(Output),
    Exchange(Output),
    Opensudoku(Output),
    Jsonl(Output),
    Csv(Box<csv::Writer<Output>>),
    Html(Booklet),
    Parquet(Box<ParquetWriter<Output>>),
}

impl BankWriter {
    /// Opens the output that `options` name.
    pub fn create(options: &ExportOptions) -> anyhow::Result<Self> {
        let mut output = Output::create(options.out.as_deref())?;
        Ok(Self(match options.format() {
            Format::Lines => Writer::Lines(output),
            Format::Sdm => Writer::Sdm(output),
            Format::Exchange => Writer::Exchange(output),
            Format::Jsonl => Writer::Jsonl(output),
            Format::Opensudoku => {
                // XML cannot hold these characters, even escaped.
                let is_illegal = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
                let name = quick_xml::escape::escape(options.title.replace(is_illegal, " "));
                writeln!(output, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
                writeln!(output, "<opensudoku>\n  <name>{name}</name>")?;
                Writer::Opensudoku(output)
            }
            Format::Csv => {
                let mut csv = csv::Writer::from_writer(output);
                csv.write_record(COLUMNS.map(|(name, _)| name))?;
                Writer::Csv(csv.into())
            }
            Format::Html => Writer::Html(Booklet::new(output, &options.title)?),
            Format::Parquet => Writer::Parquet(ParquetWriter::new(output, &COLUMNS)?.into()),
        }))
    }

    /// Adds a puzzle.
    pub fn write(&mut self, record: &Record) -> anyhow::Result<()> {
        let grid = &record.grid;
        match &mut self.0 {
            Writer::Lines(out) => writeln!(out, "{grid}")?,
            Writer::Sdm(out) => writeln!(out, "{}", with_zeros(grid))?,
            Writer::Exchange(out) => writeln!(out, "{}", exchange_record(record)?)?,
            Writer::Opensudoku(out) => writeln!(out, r#"  <game data="{}" />"#, with_zeros(grid))?,
            Writer::Jsonl(out) => writeln!(out, "{}", json_object(record))?,
            Writer::Csv(csv) => csv.write_record(values(record).iter().map(csv_cell))?,
            Writer::Html(booklet) => booklet.write(record)?,
            Writer::Parquet(parquet) => parquet.write(values(record).iter().map(datum))?,
        }
        Ok(())
    }

    /// Completes the output.
    pub fn finish(self) -> anyhow::Result<()> {
        match self.0 {
            Writer::Lines(out) | Writer::Sdm(out) | Writer::Exchange(out) | Writer::Jsonl(out) => {
                out.finish()
            }
            Writer::Opensudoku(mut out) => {
                writeln!(out, "</opensudoku>")?;
                out.finish()
            }
            Writer::Csv(csv) => csv.into_inner().map_err(csv::IntoInnerError::into_error)?.finish(),
            Writer::Html(booklet) => booklet.finish(),
            Writer::Parquet(parquet) => parquet.finish()?.finish(),
        }
    }
}

fn with_zeros(grid: &Grid) -> String {
    grid.values().iter().map(|value| char::from(b'0' + value)).collect()
}

/// A puzzle's name in every database: the first 12 digits of its SHA-1, as Sudoku Exchange has it.
pub fn key(grid: &Grid) -> String {
    hex::encode(&Sha1::digest(with_zeros(grid))[..6])
}

/// The puzzle's key, the puzzle and its ER: 100 bytes with the line end.
fn exchange_record(record: &Record) -> anyhow::Result<String> {
    let ratings = record.ratings.with_context(|| {
        let puzzle = record.id;
        format!("puzzle {puzzle} has no rating, which this format needs; run `solve --rules se`")
    })?;
    let digits = with_zeros(&record.grid);
    let hash = key(&record.grid);
    Ok(format!("{hash} {digits} {:>4}", ratings.er.to_string()))
}

/// The values of [`COLUMNS`].
fn values(record: &Record) -> [Value; COLUMNS.len()] {
    let ratings = record.ratings;
    [
        json!(record.id),
        json!(record.grid.to_string()),
        json!(record.solution.to_string()),
        json!(record.grid.clues()),
        json!(ratings.map(|all| f64::from(all.er))),
        json!(ratings.map(|all| f64::from(all.ep))),
        json!(ratings.map(|all| f64::from(all.ed))),
        json!(ratings.map(|all| all.er.tier().name())),
        json!(record.effort),
        json!(record.fields.as_deref().filter(|&fields| fields != "{}")),
    ]
}

fn json_object(record: &Record) -> Value {
    let mut object: Value = COLUMNS.iter().map(|&(name, _)| name).zip(values(record)).collect();
    let fields = record.fields.as_deref().and_then(|fields| serde_json::from_str(fields).ok());
    object["fields"] = fields.unwrap_or_else(|| json!({}));
    if let Some(path) = &record.path {
        object["path"] = json!(path);
    }
    object
}

fn csv_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => csv_text(text).into_owned(),
        number => number.to_string(),
    }
}

fn datum(value: &Value) -> Datum<'_> {
    (value.as_i64().map(Datum::Integer))
        .or_else(|| value.as_f64().map(Datum::Real))
        .or_else(|| value.as_str().map(|text| Datum::Text(text.as_bytes())))
        .unwrap_or(Datum::Null)
}
