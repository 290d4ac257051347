//! `ninefold export`, and the flags for output that it shares with `pick`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::PossibleValue;

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::Error;
use crate::Selection;
use crate::adapters::drawing::book::Paper;
use crate::adapters::drawing::picture::Showing;
use crate::engine::prose::counted;
use crate::jobs::export::{ExportOptions, ExportRequest, ExportSummary, Format};

/// Write stored puzzles as data, a book or pictures, or any table or view as Parquet
///
/// Puzzles come in the order of their collection, or else of import, equivalent ones included. For a
/// graded choice, see `pick`.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("run", |run| run.help(RUN)))]
pub struct Args {
    /// A table or view to write whole as Parquet, such as steps; for part of one, see `query`
    /// [default: the puzzles]
    #[arg(value_name = "NAME", conflicts_with_all = flags_for_puzzles())]
    name: Option<String>,
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    selection: Selection,
    /// Of a collection, only the members after this position
    #[arg(long, value_name = "POSITION")]
    after: Option<u32>,
    #[command(flatten)]
    output: OutputFlags,
}

/// Where puzzles are written, and how.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// The format [default: by the ending of --out, or else lines]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// The file to write, whole or not at all. Pictures are named by {label}, {key} or {position}
    /// in it [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// With jsonl, add the steps that solve each puzzle
    #[arg(long, alias = "path")]
    with_path: bool,
    /// Write each puzzle as a random equivalent. The same seed gives the same ones
    #[arg(long, value_name = "SEED")]
    disguise: Option<u64>,
    /// The name of a book, a booklet or an OpenSudoku collection [default: Sudoku]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The trim size: a4, a5, letter, or a size such as 6x9in or 170x240mm [default: a4]
    #[arg(long, value_name = "SIZE", help_heading = BOOK)]
    paper: Option<Paper>,
    /// Puzzles on a page [default: 2]
    #[arg(long, value_name = "N", help_heading = BOOK)]
    per_page: Option<u32>,
    /// Solutions on a page [default: 6]
    #[arg(long, value_name = "N", help_heading = BOOK)]
    solutions_per_page: Option<u32>,
    /// A text file to print after the title page
    #[arg(long, value_name = "FILE", help_heading = BOOK)]
    front: Option<PathBuf>,
    /// A TrueType or OpenType font for all text [default: DejaVu Sans]
    #[arg(long, value_name = "FILE", help_heading = BOOK)]
    font: Option<PathBuf>,
    /// Draw the solutions instead of the puzzles
    #[arg(long, help_heading = PICTURES)]
    solutions: bool,
    /// The width and height [default: 600]
    #[arg(long, value_name = "PIXELS", help_heading = PICTURES)]
    size: Option<u32>,
}

const BOOK: &str = "A book (pdf)";
const PICTURES: &str = "Pictures (svg, png)";
const RUN: &str = "The run for --hardest, --uses, --needs and --with-path [default: the first run that has the rule]";
const EXAMPLES: &str = "\
Examples:
  ninefold export --out all.csv
  ninefold export --tier hard --format sdm
  ninefold export --format jsonl --with-path --run se --out paths.jsonl
  ninefold export --collection volume-1 --paper 6x9in --title \"First steps\" --out book.pdf
  ninefold export --collection dailies --out 'daily/{label}.png'
  ninefold export --collection app --after 5000 --out more.json
  ninefold export steps --format parquet --out steps.parquet";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let request = ExportRequest {
        table: args.name,
        selection: args.selection,
        after: args.after,
        options: args.output.options()?,
    };
    let summary = args.db.database().export(&request, console.stdout(), &console.context)?;
    match request.table {
        Some(_) => say(format!("exported {}", counted(summary.written, "row"))),
        None => tell("exported", &summary),
    }
    Ok(())
}

/// Says how many puzzles were written, and on how many pages.
pub fn tell(verb: &str, summary: &ExportSummary) {
    let pages = summary.pages.map(|pages| format!(" on {}", counted(pages, "page")));
    say(format!("{verb} {}{}", counted(summary.written, "puzzle"), pages.unwrap_or_default()));
}

/// Each by itself, since clap would name all of a group for one that was given.
fn flags_for_puzzles() -> Vec<clap::Id> {
    let selection = <Selection as clap::Args>::augment_args(clap::Command::new("selection"));
    let ids = selection.get_arguments().map(|flag| flag.get_id().clone());
    ids.chain(["after", "disguise"].map(clap::Id::from)).collect()
}

impl OutputFlags {
    /// The options, unless they would put a binary file on the terminal.
    pub fn options(&self) -> Result<ExportOptions, Error> {
        let flags = self.clone();
        let options = ExportOptions {
            format: flags.format,
            out: flags.out,
            with_path: flags.with_path,
            disguise: flags.disguise,
            title: flags.title,
            paper: flags.paper,
            per_page: flags.per_page,
            solutions_per_page: flags.solutions_per_page,
            front: flags.front,
            font: flags.font,
            showing: if flags.solutions { Showing::Solution } else { Showing::Givens },
            size: flags.size,
        };
        let is_shown = options.file().is_none() && io::stdout().is_terminal();
        let binary = match flags.format.filter(|_| is_shown) {
            Some(Format::Parquet) => "Parquet",
            Some(Format::Sqlite) => "SQLite",
            Some(Format::Pdf) => "PDF",
            Some(Format::Png) => "PNG",
            _ => return Ok(options),
        };
        Err(Error::Request(format!("{binary} is not text: name a file with --out")))
    }
}

impl clap::ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        use Format::*;
        &[Lines, Sdm, Csv, Jsonl, Parquet, Json, Sqlite, Exchange, Opensudoku, Html, Pdf, Svg, Png]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let named = |name, help| PossibleValue::new(name).help(help);
        Some(match self {
            Self::Lines => named("lines", "81 characters a line, with `.` for a blank")
                .aliases(["line", "plain", "text", "txt"]),
            Self::Sdm => named("sdm", "81 digits a line, with `0` for a blank"),
            Self::Csv => named("csv", "A table with solutions, ratings and imported fields"),
            Self::Jsonl => named("jsonl", "The same as a JSON object a line").alias("ndjson"),
            Self::Parquet => named("parquet", "The columns of csv, or with `export` any SQL name"),
            Self::Json => named("json", "For an app: an array of objects with keys and levels"),
            Self::Sqlite => named("sqlite", "The same as one table"),
            Self::Exchange => named("exchange", "Sudoku Exchange records: hash, puzzle and rating")
                .alias("sudoku-exchange"),
            Self::Opensudoku => named("opensudoku", "An OpenSudoku collection").alias("xml"),
            Self::Html => named("html", "A booklet to print from a browser").alias("booklet"),
            Self::Pdf => named("pdf", "A book, ready for print on demand"),
            Self::Svg => named("svg", "A picture of each puzzle"),
            Self::Png => named("png", "The same in pixels"),
        })
    }
}
