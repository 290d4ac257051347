//! The flags that `pick` and `export` share.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

/// A file format for puzzles.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// 81 characters a line, with `.` for a blank
    #[value(aliases = ["line", "plain", "text", "txt"])]
    Lines,
    /// 81 digits a line, with `0` for a blank
    Sdm,
    /// A table with solutions, ratings and imported fields
    Csv,
    /// The same as a JSON object a line
    #[value(alias = "ndjson")]
    Jsonl,
    /// Sudoku Exchange records: hash, puzzle and rating
    #[value(alias = "sudoku-exchange")]
    Exchange,
    /// An OpenSudoku collection
    #[value(alias = "xml")]
    Opensudoku,
    /// A booklet to print, with the solutions at the back
    #[value(alias = "booklet")]
    Html,
    /// The columns of csv, or with `export` any SQL name
    Parquet,
}

/// Where puzzles are written, and how.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct ExportOptions {
    /// The format [default: by the ending of --out, or else lines]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// The file to write, whole or not at all [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// With jsonl, add the steps that solve each puzzle
    #[arg(long, alias = "path")]
    pub with_path: bool,
    /// The name of a booklet or an OpenSudoku collection
    #[arg(long, value_name = "TEXT", default_value = "Sudoku")]
    pub(super) title: String,
}

impl ExportOptions {
    /// The format asked for, or else the one that the file's name suggests.
    pub fn format(&self) -> Format {
        let suggested = || {
            let ending = self.out.as_ref()?.extension()?.to_str()?;
            clap::ValueEnum::from_str(if ending == "htm" { "html" } else { ending }, true).ok()
        };
        self.format.or_else(suggested).unwrap_or(Format::Lines)
    }

    /// Why these flags do not go together, if they do not. That is wrong usage.
    pub fn check(&self) -> Result<(), String> {
        if self.with_path && self.format() != Format::Jsonl {
            return Err("--with-path needs --format jsonl".into());
        }
        if self.format() == Format::Parquet && self.out.is_none() && io::stdout().is_terminal() {
            return Err("Parquet is not text: name a file with --out".into());
        }
        Ok(())
    }
}
