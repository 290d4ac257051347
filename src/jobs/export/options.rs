//! Where puzzles are written, and how: what `export`, `pick` and `bank` share.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::ArgAction;
use clap::builder::{BoolValueParser, TypedValueParser};

use crate::adapters::drawing::book::Paper;
use crate::adapters::drawing::picture::Showing;
use crate::adapters::output::{Names, check_folder, check_writable, choose_format};
use crate::error::{Error, Result};
use crate::spelling::field;
use crate::value::{loose, loose_choice, loose_text};

const GRIDS_A_PAGE: RangeInclusive<u32> = 1..=60;
const BOOK: &str = "A book (pdf)";
const PICTURES: &str = "Pictures (svg, png)";
const PIXELS: RangeInclusive<u32> = 64..=4096;

/// A file format for puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// 81 characters a line, with `.` for a blank
    Lines,
    /// 81 digits a line, with `0` for a blank
    Sdm,
    /// A table with solutions, ratings and imported fields
    Csv,
    /// The same as a JSON object a line
    Jsonl,
    /// The columns of csv, or with `export` any SQL name
    Parquet,
    /// For an app: an array of objects with keys and levels
    Json,
    /// The same as one table
    Sqlite,
    /// Sudoku Exchange records: hash, puzzle and rating
    Exchange,
    /// An OpenSudoku collection
    Opensudoku,
    /// A booklet to print from a browser
    Html,
    /// A book, ready for print on demand
    Pdf,
    /// A picture of each puzzle
    Svg,
    /// The same in pixels
    Png,
}

loose_choice!(Format);
loose_text!(Paper);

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
    ("svg", Format::Svg),
    ("png", Format::Png),
    ("sdm", Format::Sdm),
    ("exchange", Format::Exchange),
    ("opensudoku", Format::Opensudoku),
    ("xml", Format::Opensudoku),
    ("txt", Format::Lines),
];

/// Where puzzles are written, and how. The default is a line each, to the front end's stream.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[command(next_help_heading = "Output")]
#[serde(default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The format. By default it is that of the file's ending, or else lines
    #[arg(long, value_enum, ignore_case = true)]
    #[serde(deserialize_with = "loose")]
    pub format: Option<Format>,
    /// The file to write, whole or not at all, instead of standard output. With {label}, {key},
    /// {position} or {level} in its name, each puzzle gets a picture or a page of its own
    #[arg(long, short, value_name = "FILE")]
    #[serde(deserialize_with = "loose")]
    pub out: Option<PathBuf>,
    /// With csv, jsonl or parquet, write the input's own columns as columns
    #[arg(long)]
    pub keep_fields: bool,
    /// With jsonl, add the steps that solve each puzzle
    #[arg(long)]
    pub with_path: bool,
    /// Write each puzzle as a random equivalent, without its fields. The same seed gives the same ones
    #[arg(long, value_name = "SEED")]
    pub disguise: Option<u64>,
    /// The name of a book, a booklet or an OpenSudoku collection, if it is not Sudoku
    #[arg(long, value_name = "TEXT")]
    #[serde(deserialize_with = "loose")]
    pub title: Option<String>,
    /// The trim size: a4 (the default), a5, letter, or a size such as 6x9in or 170x240mm
    #[arg(long, value_name = "SIZE", help_heading = BOOK)]
    #[serde(deserialize_with = "loose")]
    pub paper: Option<Paper>,
    /// Puzzles on a page, if not 2
    #[arg(long, value_name = "N", help_heading = BOOK)]
    pub per_page: Option<u32>,
    /// Solutions on a page, if not 6
    #[arg(long, value_name = "N", help_heading = BOOK)]
    pub solutions_per_page: Option<u32>,
    /// A text file to print after the title page
    #[arg(long, value_name = "FILE", help_heading = BOOK)]
    #[serde(deserialize_with = "loose")]
    pub front: Option<PathBuf>,
    /// A TOML file with the printed words, the text size, a subtitle, an author and a contents page
    #[arg(long, value_name = "FILE", help_heading = BOOK)]
    #[serde(deserialize_with = "loose")]
    pub style: Option<PathBuf>,
    /// A TrueType or OpenType font for all text, instead of DejaVu Sans
    #[arg(long, value_name = "FILE", help_heading = BOOK)]
    #[serde(deserialize_with = "loose")]
    pub font: Option<PathBuf>,
    /// Draw the solutions instead of the puzzles
    #[arg(long = "solutions", action = ArgAction::SetTrue, required = false, help_heading = PICTURES)]
    #[arg(value_parser = BoolValueParser::new().map(showing))]
    #[serde(rename = "solutions", deserialize_with = "read_showing")]
    pub showing: Showing,
    /// The width and height, if not 600
    #[arg(long, value_name = "PIXELS", help_heading = PICTURES)]
    pub size: Option<u32>,
}

fn showing(solutions: bool) -> Showing {
    if solutions { Showing::Solution } else { Showing::Givens }
}

fn read_showing<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Showing, D::Error> {
    serde::Deserialize::deserialize(from).map(showing)
}

impl ExportOptions {
    /// The format asked for, or else the one that the file's name promises.
    pub fn format(&self) -> Result<Format> {
        Ok(choose_format(self.format, self.out.as_deref(), ENDINGS)?.unwrap_or(Format::Lines))
    }

    /// Fails, before any work is done, if the options do not go together or `out` cannot be written.
    /// `inputs` are the files that the command reads.
    pub(crate) fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        let format = self.format()?;
        self.check_flags(format)?;
        let Some(out) = &self.out else { return Ok(()) };
        let names =
            if format.is_picture() || format == Format::Pdf { Names::parse(out)? } else { None };
        match names {
            Some(names) => check_folder(names.folder()),
            None => check_writable(out, &self.with_own(inputs)),
        }
    }

    fn check_flags(&self, format: Format) -> Result<()> {
        let (pdf, has_files) = ((format == Format::Pdf, "pdf"), self.has_a_file_each(format));
        let book = if has_files && pdf.0 { (false, "pdf, and one file for the book") } else { pdf };
        let pictures = (format.is_picture(), "svg or png");
        let is_table = matches!(format, Format::Csv | Format::Jsonl | Format::Parquet);
        if self.out.as_deref().is_some_and(Names::has_placeholder) && !has_files {
            let (out, format) = (field("out"), field("format"));
            return Err(Error::request(format!(
                "a placeholder in {out} needs {format} svg, png or pdf"
            )));
        }
        if self.keep_fields && self.disguise.is_some() {
            let (keep, disguise) = (field("keep_fields"), field("disguise"));
            return Err(Error::request(format!("{keep} would give away what {disguise} hides")));
        }
        for (flag, is_given, (fits, needed)) in [
            ("keep_fields", self.keep_fields, (is_table, "csv, jsonl or parquet")),
            ("with_path", self.with_path, (format == Format::Jsonl, "jsonl")),
            ("paper", self.paper.is_some(), pdf),
            ("per_page", self.per_page.is_some(), book),
            ("solutions_per_page", self.solutions_per_page.is_some(), book),
            ("front", self.front.is_some(), book),
            ("font", self.font.is_some(), pdf),
            ("style", self.style.is_some(), (pdf.0 || format == Format::Html, "pdf or html")),
            (
                "solutions",
                self.showing == Showing::Solution,
                (has_files, "svg or png, or a page for each puzzle"),
            ),
            ("size", self.size.is_some(), pictures),
        ] {
            if is_given && !fits {
                let (flag, format) = (field(flag), field("format"));
                return Err(Error::request(format!("{flag} needs {format} {needed}")));
            }
        }
        for (flag, number, range) in [
            ("per_page", self.per_page, GRIDS_A_PAGE),
            ("solutions_per_page", self.solutions_per_page, GRIDS_A_PAGE),
            ("size", self.size, PIXELS),
        ] {
            if number.is_some_and(|number| !range.contains(&number)) {
                let (least, most) = range.into_inner();
                let flag = field(flag);
                return Err(Error::request(format!("{flag} must be from {least} to {most}")));
            }
        }
        Ok(())
    }

    /// Whether each puzzle is drawn by itself.
    pub(super) fn has_a_file_each(&self, format: Format) -> bool {
        format.is_picture()
            || (format == Format::Pdf && self.out.as_deref().is_some_and(Names::has_placeholder))
    }

    /// `inputs`, and the files that these options name to be read.
    pub(super) fn with_own(&self, inputs: &[PathBuf]) -> Vec<PathBuf> {
        inputs.iter().chain(&self.front).chain(&self.font).chain(&self.style).cloned().collect()
    }

    pub(super) fn title(&self) -> &str {
        self.title.as_deref().unwrap_or("Sudoku")
    }

    /// The file that is written, unless it is the front end's stream.
    pub(crate) fn file(&self) -> Option<&Path> {
        crate::adapters::output::file_named(self.out.as_deref())
    }

    /// That file, unless it is a pipe or a device.
    pub(super) fn regular_file(&self) -> Option<&Path> {
        self.file().filter(|file| file.is_file() || !file.exists())
    }
}

impl Format {
    pub(super) fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Png)
    }
}
