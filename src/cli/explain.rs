//! `ninefold explain`.

pub(super) mod request;

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};

use super::console::Console;
use super::options::{Db, RuleChoice, Timeout};
use crate::adapters::drawing::page;
use crate::adapters::store::Store;
use crate::engine::board::Board;
use crate::engine::explain::text::Marks;
use crate::engine::explain::{Symbols, Walk, json, text};
use crate::engine::solver::RuleSet;

/// Walk through one solve, with the reason for each step
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// 81 cells in any symbols, or 729 pencil marks; `-` reads standard input
    #[arg(required_unless_present = "id", conflicts_with = "id", allow_hyphen_values = true)]
    puzzle: Option<String>,
    /// Explain the stored puzzle with this id
    #[arg(long, value_name = "N")]
    id: Option<i64>,
    #[command(flatten)]
    choice: RuleChoice,
    /// Use the rules of this stored run
    #[arg(long, conflicts_with_all = ["rules", "without"])]
    run: Option<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// When the text draws the pencil marks
    #[arg(long, value_enum, value_name = "WHEN", default_value_t = Marks::Never)]
    marks: Marks,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    database: Db,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// A sentence for each step
    Text,
    /// One object, with enough to draw each step
    Json,
    /// One self-contained page that draws each step
    Html,
}

const EXAMPLES: &str = "\
Examples:
  ninefold explain 4...1.......3.9.4..7...5..9....6..21..4.7.6..19..5....9..4...7..3.6.8.......3...6
  ninefold explain --id 12 --rules patterns --marks hard
  ninefold explain --id 12 --rules se --format html > solve.html";

/// Runs the command.
pub fn run(args: Args, _console: &Console) -> Result<()> {
    let rules = args.rules()?;
    let (board, symbols) = args.position()?;
    let walk =
        Walk::new(board, symbols, rules, args.timeout.per_puzzle).map_err(crate::Error::Unmet)?;
    let mut out = BufWriter::new(io::stdout().lock());
    match args.format {
        Format::Text => text::walk(&mut out, &walk, args.marks)?,
        Format::Json => writeln!(out, "{}", json::walk(&walk, Symbols::DIGITS))?,
        Format::Html => out.write_all(page::page(&walk).as_bytes())?,
    }
    Ok(out.flush()?)
}

impl Args {
    fn rules(&self) -> Result<RuleSet> {
        let Some(run) = &self.run else { return Ok(self.choice.resolve()?) };
        let path = &self.database.path;
        let keys = Store::read(path)?.run_rules(run)?.with_context(|| {
            format!("{}: no run is named `{run}`; `ninefold runs` lists them", path.display())
        })?;
        Ok(RuleSet::from_keys(&keys)?)
    }

    fn position(&self) -> Result<(Board, Symbols)> {
        let Some(id) = self.id else {
            return request::position(self.puzzle.as_deref().unwrap_or_default());
        };
        let path = &self.database.path;
        let grid = Store::read(path)?.puzzle_grid(id)?;
        let grid = grid.with_context(|| format!("{}: no puzzle has id {id}", path.display()))?;
        Ok((Board::new(&grid), Symbols::DIGITS))
    }
}
