//! Puzzles as a PDF book.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use super::source::Source;
use super::{ExportOptions, ExportSummary};
use crate::Context;
use crate::adapters::drawing::book::{Book, Entry, Part};
use crate::adapters::drawing::canvas::Fonts;
use crate::adapters::output::{Output, Record};
use crate::error::{Error, Result};

/// A book is laid out in memory. No printer binds one of this size.
const MOST_PUZZLES: usize = 10_000;
const MOST_FRONT_BYTES: u64 = 1 << 20;

/// Writes the book.
pub fn write(
    source: Source,
    options: &ExportOptions,
    output: &mut Output,
    context: &Context,
) -> Result<ExportSummary> {
    let fonts = options.font.as_deref().map_or_else(|| Ok(Fonts::embedded()), Fonts::from_file)?;
    let front = options.front.as_deref().map(|path| read_front(path, context)).transpose()?;
    let is_collection = source.is_collection();
    let records = source.collect(("a book", MOST_PUZZLES), options, context)?;
    if records.is_empty() {
        return Err(Error::Unmet("no puzzle matches, and a book needs one".into()));
    }
    let entries: Vec<_> = records.iter().map(entry).collect();
    let mut parts = by_level(&entries);
    // A plan's levels come again when it has grown. Tiers and a calendar's levels merely alternate.
    let is_planned = is_collection && records.iter().all(|record| record.level.is_some());
    let recurs = parts.iter().map(|part| &part.heading).collect::<HashSet<_>>().len() < parts.len();
    if recurs && !is_planned || records[0].date().is_some() {
        parts = vec![Part { heading: String::new(), entries: 0..entries.len() }];
    }
    let book = Book {
        title: options.title(),
        front: front.as_deref().unwrap_or_default(),
        entries: &entries,
        parts: &parts,
        paper: options.paper.unwrap_or_default(),
        per_page: options.per_page.map(|count| count as usize),
        solutions_per_page: options.solutions_per_page.map(|count| count as usize),
        fonts: &fonts,
    };
    let (pdf, pages) = book.print(context)?;
    output.write_all(&pdf)?;
    Ok(ExportSummary { written: records.len() as u64, pages: Some(pages as u64) })
}

fn entry(record: &Record) -> Entry {
    let level = record.grade().unwrap_or_default().to_owned();
    let name = record.date().map_or_else(|| format!("Puzzle {}", record.label), str::to_owned);
    Entry { puzzle: record.puzzle, name, level }
}

/// A part for each stretch of one level.
fn by_level(entries: &[Entry]) -> Vec<Part> {
    let mut end = 0;
    let part = |stretch: &[Entry]| {
        end += stretch.len();
        Part { heading: stretch[0].level.clone(), entries: end - stretch.len()..end }
    };
    entries.chunk_by(|a, b| a.level == b.level).map(part).collect()
}

/// Text in UTF-8, or in UTF-16 with its mark.
fn read_front(path: &Path, context: &Context) -> Result<String> {
    let (name, path) = (path.display(), path.to_owned());
    let read = move || {
        let mut bytes = Vec::new();
        File::open(path)?.take(MOST_FRONT_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = context.wait_for(read)?;
    let bytes = bytes.map_err(|cause| Error::io(format_args!("cannot read {name}"), cause))?;
    if bytes.len() as u64 > MOST_FRONT_BYTES {
        return Err(Error::Input(format!("{name}: front matter is at most 1 MiB of plain text")));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    match text.lines().position(|line| line.contains(['\0', char::REPLACEMENT_CHARACTER])) {
        None => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        Some(index) => Err(Error::Input(format!(
            "{name}:{}: front matter must be plain text; save it as UTF-8",
            index + 1
        ))),
    }
}
