//! Where puzzles are written, and how: what `export`, `pick` and `bank` share.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::adapters::drawing::book::Paper;
use crate::adapters::drawing::picture::Showing;
use crate::adapters::output::{Names, check_folder, check_writable, choose_format};
use crate::error::{Error, Result};

const GRIDS_A_PAGE: RangeInclusive<u32> = 1..=60;
const PIXELS: RangeInclusive<u32> = 64..=4096;

/// A file format for puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// 81 characters a line, with `.` for a blank.
    Lines,
    /// 81 digits a line, with `0` for a blank.
    Sdm,
    /// A table with solutions, ratings and imported fields.
    Csv,
    /// The same as a JSON object a line.
    Jsonl,
    /// Sudoku Exchange records.
    Exchange,
    /// An OpenSudoku collection.
    Opensudoku,
    /// A booklet to print from a browser.
    Html,
    /// The columns of CSV.
    Parquet,
    /// An array of objects, for an app.
    Json,
    /// The same as one table.
    Sqlite,
    /// A book.
    Pdf,
    /// A picture of each puzzle.
    Svg,
    /// The same in pixels.
    Png,
}

const ENDINGS: &[(&str, Format)] = &[
    ("csv", Format::Csv),
    ("jsonl", Format::Jsonl),
    ("ndjson", Format::Jsonl),
    ("json", Format::Json),
    ("sqlite", Format::Sqlite),
    ("sqlite3", Format::Sqlite),
    ("db", Format::Sqlite),
    ("parquet", Format::Parquet),
    ("pdf", Format::Pdf),
    ("html", Format::Html),
    ("htm", Format::Html),
    ("booklet", Format::Html),
    ("svg", Format::Svg),
    ("png", Format::Png),
    ("sdm", Format::Sdm),
    ("exchange", Format::Exchange),
    ("sudoku-exchange", Format::Exchange),
    ("opensudoku", Format::Opensudoku),
    ("xml", Format::Opensudoku),
    ("txt", Format::Lines),
];

/// Where puzzles are written, and how. The default is a line each, to the front end's stream.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// The format, unless the ending of `out` is to choose it.
    pub format: Option<Format>,
    /// The file. For pictures it may have placeholders.
    pub out: Option<PathBuf>,
    /// Whether JSONL gets the steps that solve each puzzle.
    pub with_path: bool,
    /// The seed with which each puzzle becomes a random equivalent.
    pub disguise: Option<u64>,
    /// The name of a book, a booklet or an OpenSudoku collection, if it is not `Sudoku`.
    pub title: Option<String>,
    /// A book's trim size, if it is not A4.
    pub paper: Option<Paper>,
    /// How many puzzles share a page of a book.
    pub per_page: Option<u32>,
    /// How many solutions do.
    pub solutions_per_page: Option<u32>,
    /// A text file to print after a book's title page.
    pub front: Option<PathBuf>,
    /// The font of a book.
    pub font: Option<PathBuf>,
    /// What a picture shows.
    pub showing: Showing,
    /// A picture's width and height in pixels.
    pub size: Option<u32>,
}

impl ExportOptions {
    /// The format asked for, or else the one that the file's name promises.
    pub fn format(&self) -> Result<Format> {
        Ok(choose_format(self.format, self.out.as_deref(), ENDINGS)?.unwrap_or(Format::Lines))
    }

    /// Fails, before any work is done, if the options do not go together or `out` cannot be written.
    /// `inputs` are the files that the command reads.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        let format = self.format()?;
        self.check_flags(format)?;
        let Some(out) = &self.out else { return Ok(()) };
        let names = if format.is_picture() { Names::parse(out)? } else { None };
        match names {
            Some(names) => check_folder(names.folder()),
            None => check_writable(out, &self.with_own(inputs)),
        }
    }

    fn check_flags(&self, format: Format) -> Result<()> {
        let book = (format == Format::Pdf, "pdf");
        let pictures = (format.is_picture(), "svg or png");
        let has_placeholder = self.out.as_deref().is_some_and(Names::has_placeholder);
        for (flag, is_given, (fits, needed)) in [
            ("--with-path", self.with_path, (format == Format::Jsonl, "jsonl")),
            ("--paper", self.paper.is_some(), book),
            ("--per-page", self.per_page.is_some(), book),
            ("--solutions-per-page", self.solutions_per_page.is_some(), book),
            ("--front", self.front.is_some(), book),
            ("--font", self.font.is_some(), book),
            ("--solutions", self.showing == Showing::Solution, pictures),
            ("--size", self.size.is_some(), pictures),
            ("a placeholder in --out", has_placeholder, pictures),
        ] {
            if is_given && !fits {
                return Err(Error::Request(format!("{flag} needs --format {needed}")));
            }
        }
        for (flag, number, range) in [
            ("--per-page", self.per_page, GRIDS_A_PAGE),
            ("--solutions-per-page", self.solutions_per_page, GRIDS_A_PAGE),
            ("--size", self.size, PIXELS),
        ] {
            if number.is_some_and(|number| !range.contains(&number)) {
                let (least, most) = range.into_inner();
                return Err(Error::Request(format!("{flag} must be from {least} to {most}")));
            }
        }
        Ok(())
    }

    /// `inputs`, and the files that these options name to be read.
    pub(super) fn with_own(&self, inputs: &[PathBuf]) -> Vec<PathBuf> {
        inputs.iter().chain(&self.front).chain(&self.font).cloned().collect()
    }

    pub(super) fn title(&self) -> &str {
        self.title.as_deref().unwrap_or("Sudoku")
    }

    /// The file that is written, unless it is the front end's stream.
    pub fn file(&self) -> Option<&Path> {
        crate::adapters::output::file_named(self.out.as_deref())
    }
}

impl Format {
    pub(super) fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Png)
    }
}
