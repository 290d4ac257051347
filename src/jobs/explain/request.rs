//! What to explain, and how.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::PossibleValue;

use crate::Selection;
use crate::adapters::input::{InputFormat, ReadOptions};
use crate::adapters::output::choose_format;
use crate::engine::explain::StepChoice;
use crate::engine::explain::text::Marks;
use crate::engine::rating::Scale;
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};
use crate::spelling::field;
use crate::value::{loose, loose_choice, loose_text, seconds};

/// What to explain, and how. With no puzzle, file or id, it is a selection of the stored puzzles.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ExplainRequest {
    /// 81 cells in any symbols, 729 pencil marks, or a file; `-` reads standard input
    #[arg(value_name = "PUZZLE|FILE", allow_hyphen_values = true)]
    #[serde(deserialize_with = "loose")]
    pub puzzle: Option<PathBuf>,
    /// More files
    #[arg(value_name = "FILE")]
    #[serde(deserialize_with = "loose")]
    pub files: Vec<PathBuf>,
    /// Explain the stored puzzle with this id
    #[arg(long, value_name = "N")]
    pub id: Option<i64>,
    /// Sets and rules to try, in order, separated by commas [default: classic]
    #[arg(long, value_name = "SET")]
    #[serde(deserialize_with = "loose")]
    pub rules: Option<RuleSet>,
    /// Rules to leave out, separated by commas
    #[arg(long, value_name = "KEY,...")]
    #[serde(deserialize_with = "loose")]
    pub without: Vec<String>,
    /// Only this step. A page opens at it
    #[arg(long, value_name = "N|hardest")]
    #[serde(deserialize_with = "loose")]
    pub step: Option<StepChoice>,
    /// What to write [default: by the ending of the file, or else text]
    #[arg(long, value_enum)]
    #[serde(deserialize_with = "loose")]
    pub format: Option<ExplainFormat>,
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    #[serde(deserialize_with = "loose")]
    pub out: Option<PathBuf>,
    /// When the text draws the pencil marks
    #[arg(long, value_enum, value_name = "WHEN", default_value_t)]
    #[serde(deserialize_with = "loose")]
    pub marks: Marks,
    /// Give up on a puzzle after this many seconds, such as 10 or 0.5
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    #[serde(deserialize_with = "loose")]
    pub timeout: Option<Duration>,
    /// The column or JSON key that holds the puzzle: its name, or its number from 1
    #[arg(long, value_name = "NAME|N", help_heading = "Reading")]
    #[serde(deserialize_with = "loose")]
    pub column: Option<String>,
    /// How to read a file of text [default: as its content shows]
    #[arg(long, value_name = "FORMAT", ignore_case = true, help_heading = "Reading")]
    pub input_format: Option<InputFormat>,
    /// The stored puzzles. Its `run` also gives the rules, whichever the puzzles are.
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: Selection,
}

/// How an explanation is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum ExplainFormat {
    /// A sentence for each step
    Text,
    /// One object, with enough to draw each step
    Json,
    /// That object for each of many puzzles, a line each
    Jsonl,
    /// One self-contained page that draws each step
    Html,
    /// A picture of one step, by default the hardest
    Svg,
    /// The same picture in pixels
    Png,
}

/// The puzzles to explain.
pub(super) enum Subject {
    /// A position in any layout, or `-` for standard input.
    Text(String),
    /// What these files, folders and archives hold.
    Files(Vec<PathBuf>, ReadOptions),
    /// A stored puzzle.
    Id(i64),
    /// Stored puzzles.
    Selection(Box<Selection>),
}

impl ExplainRequest {
    /// The format that it asks for.
    pub(crate) fn chosen_format(&self) -> Result<ExplainFormat> {
        use ExplainFormat::{Html, Json, Jsonl, Png, Svg, Text};
        let endings = [
            ("txt", Text),
            ("json", Json),
            ("jsonl", Jsonl),
            ("ndjson", Jsonl),
            ("html", Html),
            ("htm", Html),
            ("svg", Svg),
            ("png", Png),
        ];
        Ok(choose_format(self.format, self.out.as_deref(), &endings)?.unwrap_or(Text))
    }

    pub(super) fn subject(&self) -> Result<Subject> {
        let paths: Vec<_> = self.puzzle.iter().chain(&self.files).cloned().collect();
        let (id, conditions) = (field("id"), Selection { run: None, ..self.selection.clone() });
        let scale = conditions.asked_scale().unwrap_or_default();
        let misplaced = match (&paths[..], self.id) {
            ([], None) => return Ok(Subject::Selection(self.selection.clone().into())),
            ([_, ..], Some(_)) => format!("{id} names a stored puzzle, so it takes no other"),
            _ if !conditions.is_everything() => {
                format!(
                    "a selection chooses among stored puzzles, so it takes no puzzle, file or {id}"
                )
            }
            _ if scale != Scale::default() => format!(
                "{} selects puzzles; to explain on it, give {}",
                field("scale"),
                field("rules").is(scale)
            ),
            (_, Some(id)) => return Ok(Subject::Id(id)),
            ([text], _) if self.files.is_empty() && !is_file(text) => {
                return Ok(Subject::Text(text.to_string_lossy().into_owned()));
            }
            _ => {
                let (column, input_format) = (self.column.clone(), self.input_format);
                let options = ReadOptions { column, input_format, ..ReadOptions::default() };
                return Ok(Subject::Files(paths, options));
            }
        };
        Err(Error::request(misplaced))
    }
}

/// Whether an argument names a file: one that exists, or one with a letter and too few cells for a grid.
fn is_file(argument: &Path) -> bool {
    let text = argument.to_string_lossy();
    let is_name = text.chars().count() < 60 && text.contains(char::is_alphabetic);
    text != "-" && (argument.exists() || (is_name && argument.extension().is_some()))
}

impl Subject {
    /// The files that must not be written over.
    pub(super) fn inputs(&self, database: &Path) -> Vec<PathBuf> {
        let own = match self {
            Self::Files(paths, _) => paths.clone(),
            Self::Text(text) if text == "-" => vec![text.into()],
            Self::Text(_) | Self::Id(_) | Self::Selection(_) => Vec::new(),
        };
        own.into_iter().chain([database.into()]).collect()
    }
}

impl clap::ValueEnum for Marks {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Never, Self::Hard, Self::Always]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Never => ("never", "Draw only the puzzle and the end"),
            Self::Hard => ("hard", "Also before each step that is more than a single"),
            Self::Always => ("always", "Also before every step"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

loose_choice!(ExplainFormat, Marks);
loose_text!(StepChoice);
