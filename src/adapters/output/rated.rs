//! What `rate` prints: a template's lines, CSV or JSONL.

use std::io::{self, Write};
use std::str::FromStr;
use std::time::Duration;

use super::csv_text;
use super::template::{Field, Part, Template};
use crate::engine::board::Grid;
use crate::engine::rating::{Rating, Ratings, Unfinished};

/// Output is written once it has this many bytes, and always in whole lines.
const BUFFER: usize = 1 << 15;

/// The columns between a row's place and its `error`.
const COLUMNS: [(&str, Field); 6] = [
    ("puzzle", Field::Grid),
    ("er", Field::Er),
    ("ep", Field::Ep),
    ("ed", Field::Ed),
    ("tier", Field::Tier),
    ("effort", Field::Effort),
];

/// The value of `rate --format`.
#[derive(Clone, Debug)]
pub enum RatedFormat {
    /// A table with a header.
    Csv,
    /// An object a line.
    Jsonl,
    /// A line for each puzzle, and none for a fault.
    Template(Template),
}

/// One item of the input, after rating.
pub struct Rated<'a> {
    /// Counts the items of all inputs from 1.
    pub ordinal: u64,
    /// The input's name, with the archive member's after a colon.
    pub file: &'a str,
    /// The line, unless the whole file is at fault.
    pub line: Option<u64>,
    /// The grid, unless none could be read.
    pub grid: Option<Grid>,
    /// How the rating ended.
    pub verdict: Verdict<'a>,
    /// The effort score, if it was asked for.
    pub effort: Option<f64>,
    /// The time that the rating took.
    pub time: Duration,
}

/// How a rating ended.
#[derive(Clone, Copy)]
pub enum Verdict<'a> {
    /// With ER, EP and ED.
    Rated(Ratings),
    /// At the timeout, with bounds.
    Unfinished(Unfinished),
    /// With this cause, and no rating.
    Fault(&'a str),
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

/// Prints ratings on standard output.
pub struct RatedWriter {
    format: RatedFormat,
    columns: &'static [(&'static str, Field)],
    /// Set until the CSV header is written.
    needs_header: bool,
    buffer: Vec<u8>,
}

impl RatedWriter {
    /// A writer that prints the effort score only if a template has it.
    pub fn new(format: RatedFormat) -> Self {
        let needs_header = matches!(format, RatedFormat::Csv);
        Self { format, columns: &COLUMNS[..5], needs_header, buffer: Vec::new() }
    }

    /// Adds the effort score to the output.
    pub fn add_effort(&mut self) {
        self.columns = &COLUMNS;
        if let RatedFormat::Template(template) = &mut self.format
            && !template.has(Field::Effort)
        {
            template.0.extend([Part::Text(" effort=".into()), Part::Field(Field::Effort)]);
        }
    }

    /// Whether the effort score is printed.
    pub fn shows_effort(&self) -> bool {
        self.shows(Field::Effort)
    }

    /// Whether the time taken is printed.
    pub fn shows_time(&self) -> bool {
        self.shows(Field::Time)
    }

    fn shows(&self, field: Field) -> bool {
        match &self.format {
            RatedFormat::Template(template) => template.has(field),
            _ => self.columns.iter().any(|&(_, shown)| shown == field),
        }
    }

    /// Adds an item.
    pub fn write(&mut self, rated: &Rated) -> io::Result<()> {
        self.header()?;
        let out = &mut self.buffer;
        match &self.format {
            RatedFormat::Csv => csv_row(rated, self.columns, out)?,
            RatedFormat::Jsonl => json_row(rated, self.columns, out)?,
            RatedFormat::Template(_) if matches!(rated.verdict, Verdict::Fault(_)) => return Ok(()),
            RatedFormat::Template(template) => {
                template.0.iter().try_for_each(|part| match part {
                    Part::Text(text) => out.write_all(text.as_bytes()),
                    Part::Field(field) => rated.write(*field, out),
                })?
            }
        }
        out.push(b'\n');
        if out.len() >= BUFFER { self.flush() } else { Ok(()) }
    }

    /// Prints what has been added.
    pub fn flush(&mut self) -> io::Result<()> {
        self.header()?;
        if !self.buffer.is_empty() {
            io::stdout().write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }

    fn header(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.needs_header) {
            let names: Vec<_> = self.columns.iter().map(|&(name, _)| name).collect();
            writeln!(self.buffer, "ordinal,file,line,{},error", names.join(","))?;
        }
        Ok(())
    }
}

impl Rated<'_> {
    /// Writes a field, or nothing if it is not known.
    fn write(&self, field: Field, out: &mut Vec<u8>) -> io::Result<()> {
        match (field, self.verdict) {
            (Field::Grid, _) => out.extend(self.grid.iter().flat_map(|grid| grid.to_ascii())),
            (Field::Ordinal, _) => write!(out, "{}", self.ordinal)?,
            (Field::Time, _) => write!(out, "{:.6}", self.time.as_secs_f64())?,
            (Field::Effort, _) => self.effort.map_or(Ok(()), |effort| write!(out, "{effort:?}"))?,
            (_, Verdict::Fault(_)) | (Field::Tier, Verdict::Unfinished(_)) => {}
            (Field::Tier, Verdict::Rated(all)) => out.extend(all.er.tier().name().bytes()),
            (Field::Er, Verdict::Rated(all)) => push_rating(all.er, out),
            (Field::Ep, Verdict::Rated(all)) => push_rating(all.ep, out),
            (Field::Ed, Verdict::Rated(all)) => push_rating(all.ed, out),
            (Field::Ep, Verdict::Unfinished(Unfinished { ep: Some(known), .. }))
            | (Field::Ed, Verdict::Unfinished(Unfinished { ed: Some(known), .. })) => {
                push_rating(known, out);
            }
            (_, Verdict::Unfinished(unfinished)) => write!(out, ">{}", unfinished.reached)?,
        }
        Ok(())
    }

    fn error(&self) -> Option<&str> {
        match self.verdict {
            Verdict::Rated(_) => None,
            Verdict::Unfinished(_) => Some("timeout"),
            Verdict::Fault(cause) => Some(cause),
        }
    }
}

/// As a rating displays, at a fraction of the cost: an easy puzzle is rated in microseconds.
fn push_rating(rating: Rating, out: &mut Vec<u8>) {
    let tenths = rating.tenths();
    let text = [b'0' + tenths / 100, b'0' + tenths / 10 % 10, b'.', b'0' + tenths % 10];
    out.extend_from_slice(&text[usize::from(tenths < 100)..]);
}

fn csv_row(rated: &Rated, columns: &[(&str, Field)], out: &mut Vec<u8>) -> io::Result<()> {
    let text = |text: &str, out: &mut Vec<u8>| {
        // A lone dash names standard input, and is no formula.
        let text = if text == "-" { text.into() } else { csv_text(text) };
        match text.contains([',', ';', '"', '\n', '\r', '\t']) {
            true => write!(out, "\"{}\"", text.replace('"', "\"\"")),
            false => out.write_all(text.as_bytes()),
        }
    };
    write!(out, "{},", rated.ordinal)?;
    text(rated.file, out)?;
    out.push(b',');
    rated.line.map_or(Ok(()), |line| write!(out, "{line}"))?;
    for &(_, field) in columns {
        out.push(b',');
        rated.write(field, out)?;
    }
    out.push(b',');
    text(rated.error().unwrap_or_default(), out)
}

fn json_row(rated: &Rated, columns: &[(&str, Field)], out: &mut Vec<u8>) -> io::Result<()> {
    write!(out, "{{\"ordinal\":{},\"file\":", rated.ordinal)?;
    serde_json::to_writer(&mut *out, rated.file)?;
    out.extend(b",\"line\":");
    serde_json::to_writer(&mut *out, &rated.line)?;
    for &(name, field) in columns {
        write!(out, ",\"{name}\":")?;
        let start = out.len();
        rated.write(field, out)?;
        if out.len() == start {
            out.extend(b"null");
        } else if matches!(field, Field::Grid | Field::Tier) || out[start] == b'>' {
            out.insert(start, b'"');
            out.push(b'"');
        }
    }
    if let Some(error) = rated.error() {
        out.extend(b",\"error\":");
        serde_json::to_writer(&mut *out, error)?;
    }
    out.push(b'}');
    Ok(())
}
