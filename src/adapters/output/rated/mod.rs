//! What `rate` prints: a template's lines, CSV or JSONL.

mod fields;
mod row;
mod template;

use std::io::{self, Write};
use std::str::FromStr;

pub use row::{Rated, Verdict};
pub use template::Field as RatedField;

use self::fields::{HeldRows, fields_of, text_of};
use self::template::{Field, Part, Template};
use super::cell::free_name;
use super::{csv_text, harmless_json, json_text};
use crate::engine::prose::printable;
use crate::error::Result;

/// The columns that follow a row's place.
const RATING_COLUMNS: [(&str, Field); 5] = [
    ("puzzle", Field::Grid),
    ("er", Field::Er),
    ("ep", Field::Ep),
    ("ed", Field::Ed),
    ("tier", Field::Tier),
];

/// The value of `rate --format`.
#[derive(Clone, Debug)]
pub enum RatedFormat {
    /// A table with a header.
    Csv,
    /// An object a line.
    Jsonl,
    /// A line for each puzzle.
    Template(Template),
}

/// What is printed of each item, and how.
#[derive(Clone, Debug)]
pub struct RatedLayout {
    /// The format.
    pub format: RatedFormat,
    /// Whether what stood beside a puzzle is printed beside its rating.
    pub keeps_fields: bool,
    /// Whether a template prints a line for a fault too, so that lines stay in step with the input.
    pub prints_faults: bool,
}

impl FromStr for RatedFormat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match &*text.to_lowercase() {
            "csv" => Ok(Self::Csv),
            "jsonl" => Ok(Self::Jsonl),
            _ => text.parse().map(Self::Template),
        }
    }
}

impl RatedFormat {
    /// Whether it is a template that prints the effort score.
    pub fn has_effort(&self) -> bool {
        matches!(self, Self::Template(template) if template.has(Field::Effort))
    }
}

/// Prints ratings.
pub struct RatedWriter<W> {
    layout: RatedLayout,
    /// The columns between a row's place and its `error`.
    columns: Vec<(&'static str, Field)>,
    /// Whole lines that are yet to be written.
    buffer: Vec<u8>,
    /// CSV rows that wait until the header can name all their fields.
    held: Option<HeldRows>,
    out: W,
}

impl<W: Write> RatedWriter<W> {
    /// A writer that adds the `extra` columns, with their names, to the ratings.
    pub fn new(layout: &RatedLayout, extra: &[(&'static str, Field)], out: W) -> Result<Self> {
        let columns = [&RATING_COLUMNS, extra].concat();
        let mut writer =
            Self { layout: layout.clone(), columns, buffer: Vec::new(), held: None, out };
        match &mut writer.layout.format {
            RatedFormat::Template(template) => template.add_missing(extra),
            RatedFormat::Csv if layout.keeps_fields => writer.held = Some(HeldRows::new()?),
            RatedFormat::Csv => writer.header(&[])?,
            RatedFormat::Jsonl => {}
        }
        Ok(writer)
    }

    /// Adds an item.
    pub fn write(&mut self, rated: &Rated) -> Result<()> {
        match &self.layout.format {
            RatedFormat::Csv => self.csv_row(rated)?,
            RatedFormat::Jsonl => self.json_row(rated)?,
            RatedFormat::Template(template) => {
                if matches!(rated.verdict, Verdict::Fault { .. }) && !self.layout.prints_faults {
                    return Ok(());
                }
                template_row(rated, template, &mut self.buffer)?;
            }
        }
        match &mut self.held {
            Some(held) => held.push(&std::mem::take(&mut self.buffer), rated)?,
            None => self.buffer.push(b'\n'),
        }
        Ok(())
    }

    /// Prints what has been added, but for rows that wait for their header.
    pub fn flush(&mut self) -> Result<()> {
        if !self.buffer.is_empty() {
            self.out.write_all(&self.buffer)?;
            self.buffer.clear();
            self.out.flush()?;
        }
        Ok(())
    }

    /// Prints all that is left.
    pub fn finish(mut self) -> Result<()> {
        if let Some(held) = self.held.take() {
            self.header(held.names())?;
            held.each(|start, values| {
                self.buffer.extend_from_slice(start.as_bytes());
                for value in values {
                    self.buffer.push(b',');
                    self.csv_cell(value)?;
                }
                self.buffer.push(b'\n');
                if self.buffer.len() < 1 << 15 { Ok(()) } else { self.flush() }
            })?;
        }
        self.flush()
    }

    fn own_names(&self) -> impl Iterator<Item = &'static str> + Clone {
        let columns = self.columns.iter().map(|&(name, _)| name);
        ["ordinal", "file", "line"].into_iter().chain(columns).chain(["error"])
    }

    fn header(&mut self, fields: &[String]) -> io::Result<()> {
        let own: Vec<_> = self.own_names().collect();
        self.buffer.extend(own.join(",").bytes());
        for name in fields {
            self.buffer.push(b',');
            self.csv_cell(&free_name(name, self.own_names(), |other| {
                fields.iter().any(|name| name == other)
            }))?;
        }
        writeln!(self.buffer)
    }

    fn csv_cell(&mut self, text: &str) -> io::Result<()> {
        // A lone dash names standard input, and is no formula.
        let text = if text == "-" { text.into() } else { csv_text(text) };
        match text.contains([',', ';', '"', '\n', '\r', '\t']) {
            true => write!(self.buffer, "\"{}\"", text.replace('"', "\"\"")),
            false => self.buffer.write_all(text.as_bytes()),
        }
    }

    fn csv_row(&mut self, rated: &Rated) -> io::Result<()> {
        write!(self.buffer, "{},", rated.ordinal)?;
        self.csv_cell(rated.file.as_deref().unwrap_or_default())?;
        self.buffer.push(b',');
        rated.line.map_or(Ok(()), |line| write!(self.buffer, "{line}"))?;
        for &(_, field) in &self.columns {
            self.buffer.push(b',');
            rated.write(field, &mut self.buffer)?;
        }
        self.buffer.push(b',');
        self.csv_cell(rated.error().unwrap_or_default())
    }

    fn json_row(&mut self, rated: &Rated) -> io::Result<()> {
        write!(self.buffer, "{{\"ordinal\":{}", rated.ordinal)?;
        write!(
            self.buffer,
            ",\"file\":{},\"line\":",
            json_text(rated.file.as_deref().unwrap_or_default())
        )?;
        serde_json::to_writer(&mut self.buffer, &rated.line)?;
        for &(name, field) in &self.columns {
            let out = &mut self.buffer;
            write!(out, ",\"{name}\":")?;
            let start = out.len();
            rated.write(field, out)?;
            if out.len() == start {
                out.extend(b"null");
            } else if rated.is_text(field) || out[start] == b'>' {
                out.insert(start, b'"');
                out.push(b'"');
            }
        }
        if let Some(error) = rated.error() {
            self.json_member("error", &error)?;
        }
        let fields = fields_of(rated)?;
        for (name, value) in &fields {
            self.json_member(
                &free_name(name, self.own_names(), |other| fields.contains_key(other)),
                value,
            )?;
        }
        self.buffer.write_all(b"}")
    }

    fn json_member(&mut self, name: &str, value: &impl serde::Serialize) -> io::Result<()> {
        let value = serde_json::to_string(value)?;
        write!(self.buffer, ",{}:{}", json_text(name), harmless_json(&value))
    }
}

/// Fields are spelt out wherever the line goes, since a line break in one would split it.
fn template_row(rated: &Rated, template: &Template, out: &mut Vec<u8>) -> io::Result<()> {
    for part in &template.0 {
        match part {
            Part::Text(text) => out.extend_from_slice(text.as_bytes()),
            Part::Field(field) => rated.write(*field, out)?,
        }
    }
    for (name, value) in &fields_of(rated)? {
        write!(out, " {}={}", printable(name), printable(&text_of(value)))?;
    }
    Ok(())
}
