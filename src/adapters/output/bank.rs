//! Puzzles as text, a line each. Any thread can write any batch of them.

use std::io::Write;

use super::cell::push_json;
use super::listing::push_csv_row;
use super::record::{FIELDS, with_zeros};
use super::{Column, Columns, Record, SolvePath, harmless_json, json_text, key};
use crate::error::{Error, Result};
use crate::table::{Value, ValueRef};

/// About what a step of a path takes.
const STEP_BYTES: usize = 112;

/// A format with a line for each puzzle.
#[derive(Clone, Copy)]
pub enum Layout<'a> {
    /// The givens, with `.` for a blank.
    Lines,
    /// The givens, with `0` for a blank.
    Sdm,
    /// Sudoku Exchange records.
    Exchange,
    /// An OpenSudoku collection of this name.
    Opensudoku(&'a str),
    /// A table under a header.
    Csv(&'a Columns),
    /// An object a line.
    Jsonl(&'a Columns),
    /// An array of objects.
    Json(&'a Columns),
}

impl Layout<'_> {
    /// What comes before the first puzzle.
    pub fn head(self) -> Vec<u8> {
        match self {
            Self::Opensudoku(title) => {
                // XML cannot hold these characters, even escaped.
                let is_illegal = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
                let name = quick_xml::escape::escape(title.replace(is_illegal, " "));
                let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
                format!("{declaration}\n<opensudoku>\n  <name>{name}</name>\n").into()
            }
            Self::Csv(columns) => {
                let mut head = Vec::new();
                push_csv_row(columns.typed().into_iter().map(|(name, _)| name.into()), &mut head);
                head
            }
            Self::Json(_) => "[".into(),
            _ => Vec::new(),
        }
    }

    /// What comes between two puzzles, and so between two batches.
    pub fn separator(self) -> &'static [u8] {
        if matches!(self, Self::Json(_)) { b"," } else { b"" }
    }

    /// What comes after the last puzzle.
    pub fn tail(self) -> &'static [u8] {
        match self {
            Self::Opensudoku(_) => b"</opensudoku>\n",
            Self::Json(_) => b"\n]\n",
            _ => b"",
        }
    }

    /// The text of some puzzles.
    pub fn batch(self, records: &[Record]) -> Result<Vec<u8>> {
        let steps = records.iter().flat_map(|record| &record.path).map(|path| path.steps.len());
        let mut out = Vec::with_capacity(STEP_BYTES * steps.sum::<usize>());
        for (index, record) in records.iter().enumerate() {
            let grid = &record.puzzle.grid;
            out.extend(if index > 0 { self.separator() } else { b"" });
            match self {
                Self::Lines => writeln!(out, "{grid}")?,
                Self::Sdm => writeln!(out, "{}", with_zeros(grid))?,
                Self::Exchange => writeln!(out, "{}", exchange_record(record)?)?,
                Self::Opensudoku(_) => writeln!(out, r#"  <game data="{}" />"#, with_zeros(grid))?,
                Self::Csv(columns) => write_row(record, columns, &mut out),
                Self::Jsonl(columns) => {
                    write_object(record, columns, &mut out);
                    out.push(b'\n');
                }
                Self::Json(columns) => {
                    out.push(b'\n');
                    write_object(record, columns, &mut out);
                }
            }
        }
        Ok(out)
    }
}

/// The puzzle's key, the puzzle and its ER: 100 bytes with the line end.
fn exchange_record(record: &Record) -> Result<String> {
    let Some(ratings) = record.ratings else {
        return Err(Error::NotFound(format!("puzzle {} has no rating", record.id)));
    };
    let grid = &record.puzzle.grid;
    Ok(format!("{} {} {:>4}", key(grid), with_zeros(grid), ratings.er.to_string()))
}

fn write_row(record: &Record, columns: &Columns, out: &mut Vec<u8>) {
    let cell = |column: &Column| match (column.value)(record) {
        Some(Value::Text(json)) if column.name == FIELDS.name => (*harmless_json(&json)).into(),
        other => other.unwrap_or(Value::Null),
    };
    let kept = columns.kept(record).map(|(_, value)| match value {
        serde_json::Value::Null => Value::Null,
        serde_json::Value::String(text) => Value::Text(text),
        other => (*harmless_json(&other.to_string())).into(),
    });
    let cells: Vec<_> = columns.ours.iter().map(cell).chain(kept).collect();
    push_csv_row(cells.iter().map(ValueRef::from), out);
}

fn write_object(record: &Record, columns: &Columns, out: &mut Vec<u8>) {
    for (index, column) in columns.ours.iter().enumerate() {
        push(out, [if index == 0 { "{\"" } else { ",\"" }, column.name, "\":"]);
        match (column.value)(record) {
            fields if column.name == FIELDS.name => {
                let parse = |text: Value| text.to_string().parse::<serde_json::Value>().ok();
                let object = fields.and_then(parse).map(|object| object.to_string());
                push(out, [&harmless_json(object.as_deref().unwrap_or("{}"))]);
            }
            other => push_json(other.as_ref().map_or(ValueRef::Null, ValueRef::from), out),
        }
    }
    for (name, value) in columns.kept(record) {
        push(out, [",", &json_text(name), ":", &harmless_json(&value.to_string())]);
    }
    if let Some(path) = &record.path {
        write_path(path, out);
    }
    out.push(b'}');
}

/// Paths are 95% of what is written, and have only keys and small numbers, which need no serialiser.
fn write_path(path: &SolvePath, out: &mut Vec<u8>) {
    push(out, [r#","path":["#]);
    for step in &path.steps {
        push(out, [r#"{"rule":""#, step.rule.key(), "\""]);
        if let Some(tenths) = step.rating.map(|rating| rating.tenths()) {
            push(out, [r#","rating":"#]);
            out.extend((tenths >= 100).then_some(b'0' + tenths / 100));
            out.extend([b'0' + tenths / 10 % 10, b'.', b'0' + tenths % 10]);
        }
        push(out, [if step.places { r#","place":["# } else { r#","place":[],"remove":["# }]);
        for &[row, column, digit] in &path.marks[step.marks.clone()] {
            let mut mark = *br#"{"row":_,"col":_,"digit":_},"#;
            [mark[7], mark[15], mark[25]] = [b'0' + row, b'0' + column, b'0' + digit];
            out.extend_from_slice(&mark);
        }
        out.pop_if(|last| *last == b',');
        push(out, [if step.places { r#"],"remove":[]},"# } else { "]}," }]);
    }
    out.pop_if(|last| *last == b',');
    out.push(b']');
}

#[inline(always)]
fn push<const N: usize>(out: &mut Vec<u8>, parts: [&str; N]) {
    parts.into_iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
}
