//! `ninefold explain`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::PossibleValue;

use super::console::Console;
use super::failure::Reported;
use super::import::Reading;
use super::options::{Db, RuleChoice, Timeout};
use super::terminal::say;
use crate::Error;
use crate::Selection;
use crate::adapters::output::file_named;
use crate::engine::explain::StepChoice;
use crate::engine::explain::text::Marks;
use crate::engine::prose::counted;
use crate::jobs::explain::{ExplainFormat, ExplainRequest, Subject};

/// Walk through a solve, with the reason for each step
///
/// With --format jsonl it explains many: the puzzles of files, or a selection of the stored ones.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("run", |run| run.help(RUN).conflicts_with_all(["rules", "without"])))]
pub struct Args {
    /// 81 cells in any symbols, 729 pencil marks, or a file; `-` reads standard input
    #[arg(value_name = "PUZZLE|FILE", conflicts_with = "id", allow_hyphen_values = true)]
    puzzle: Option<PathBuf>,
    /// More files
    #[arg(value_name = "FILE")]
    more: Vec<PathBuf>,
    /// Explain the stored puzzle with this id
    #[arg(long, value_name = "N")]
    id: Option<i64>,
    #[command(flatten)]
    choice: RuleChoice,
    /// Only this step. A page opens at it
    #[arg(long, value_name = "N|hardest")]
    step: Option<StepChoice>,
    /// What to write [default: by the ending of --out, or else text]
    #[arg(long, value_enum)]
    format: Option<ExplainFormat>,
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// When the text draws the pencil marks
    #[arg(long, value_enum, value_name = "WHEN", default_value = "never")]
    marks: Marks,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    database: Db,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    selection: Selection,
}

const RUN: &str =
    "Use the rules of this stored run. A selection keeps to the puzzles that it has solved";
const EXAMPLES: &str = "\
Examples:
  ninefold explain 4...1.......3.9.4..7...5..9....6..21..4.7.6..19..5....9..4...7..3.6.8.......3...6
  ninefold explain --id 12 --rules patterns --marks hard
  ninefold explain --id 12 --rules se --out solve.html
  ninefold explain --id 12 --rules se --step hardest --out step.png
  ninefold explain puzzles.txt --out solves.jsonl
  ninefold explain --run se --tier hard --step hardest --format jsonl";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> Result<()> {
    let (rules, run) = (args.choice.resolve()?, args.selection.run.clone());
    let selection = Selection { run: None, ..args.selection.clone() };
    let subject = match (args.puzzle, args.id) {
        (None, None) => Subject::Selection(args.selection.into()),
        _ if selection != Selection::default() => return Err(misplaced(&selection).into()),
        (_, Some(id)) => Subject::Id(id),
        (Some(first), _) if is_file(&first) || !args.more.is_empty() => {
            first.to_str().map_or(Ok(()), refuse_flag)?;
            Subject::Files([vec![first], args.more].concat(), args.reading.options())
        }
        (Some(text), _) => {
            let text = text.to_string_lossy().into_owned();
            refuse_flag(&text)?;
            Subject::Text(text)
        }
    };
    let Args { step, format, marks, out, .. } = args;
    let timeout = args.timeout.per_puzzle;
    let request = ExplainRequest { subject, rules, run, step, format, marks, timeout, out };
    let (format, file) = (request.chosen_format()?, file_named(request.out.as_deref()));
    if format == ExplainFormat::Png && file.is_none() && io::stdout().is_terminal() {
        return Err(Error::Request("a terminal cannot show a PNG; add --out FILE".into()).into());
    }
    let summary = args.database.database().explain(&request, console.stdout(), &console.context)?;
    if let Some(file) = file.filter(|_| format == ExplainFormat::Jsonl) {
        say(format!("wrote {} to {}", counted(summary.explained, "solve"), file.display()));
    }
    if summary.faults > 0 { Err(Reported.into()) } else { Ok(()) }
}

/// Whether an argument names a file: one that exists, or one with a letter and too few cells for a grid.
fn is_file(argument: &Path) -> bool {
    let text = argument.to_string_lossy();
    let is_name = text.chars().count() < 60 && text.contains(char::is_alphabetic);
    text != "-" && (argument.exists() || (is_name && argument.extension().is_some()))
}

fn misplaced(selection: &Selection) -> Error {
    Error::Request(match selection.is_everything() {
        true => {
            format!("--scale selects puzzles; to explain on it, give --rules {}", selection.scale)
        }
        false => {
            "a selection chooses among stored puzzles, so it takes no puzzle, file or --id".into()
        }
    })
}

/// A puzzle may start with `-` for a blank, so a mistyped flag arrives in its place.
pub(super) fn refuse_flag(argument: &str) -> Result<(), Error> {
    if argument.starts_with('-') && argument.len() < 81 && argument.contains(char::is_alphabetic) {
        return Err(Error::Request(format!("unexpected argument '{argument}'; try '--help'")));
    }
    Ok(())
}

impl clap::ValueEnum for ExplainFormat {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Text, Self::Json, Self::Jsonl, Self::Html, Self::Svg, Self::Png]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Text => ("text", "A sentence for each step"),
            Self::Json => ("json", "One object, with enough to draw each step"),
            Self::Jsonl => ("jsonl", "That object for each of many puzzles, a line each"),
            Self::Html => ("html", "One self-contained page that draws each step"),
            Self::Svg => ("svg", "A picture of one step, by default the hardest"),
            Self::Png => ("png", "The same picture in pixels"),
        };
        Some(PossibleValue::new(name).help(help))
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
