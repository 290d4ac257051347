//! `ninefold runs`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::bail;
use indicatif::HumanBytes;
use unicode_width::UnicodeWidthStr;

use super::console::Console;
use super::options::Db;
use crate::adapters::store::{Access, Progress, Store};
use crate::cli::terminal::say;
use crate::engine::prose::{near_matches, printable};

/// List the runs with their progress, or delete one
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    /// Delete this run with its solves and steps, and shrink the file
    #[arg(long, value_name = "RUN")]
    delete: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold runs
  ninefold runs --delete \"classic without x-wing\"";

const HEADINGS: [&str; 9] =
    ["run", "solved", "left", "deduced", "guessed", "timeouts", "errors", "steps", "started_at"];

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    match args.delete {
        Some(name) => delete(&args.db.path, &name, console),
        None => list(&Store::read(&args.db.path)?),
    }
}

fn list(store: &Store) -> anyhow::Result<()> {
    let mut rows = vec![HEADINGS.map(String::from).to_vec()];
    let puzzles = store.puzzle_count()?;
    for run in store.runs()? {
        let Progress { deduced, guessed, timeouts, errors, stored_steps } = store.progress(&run)?;
        let solved = deduced + guessed;
        let left = puzzles.saturating_sub(solved);
        let counts = [solved, left, deduced, guessed, timeouts, errors, stored_steps];
        let mut row = vec![printable(&run.name).into_owned()];
        row.extend(counts.iter().map(u64::to_string));
        row.push(printable(&run.started_at).into_owned());
        rows.push(row);
    }
    if rows.len() == 1 {
        say("no runs yet; `ninefold solve` starts one");
        return Ok(());
    }
    Ok(print_aligned(&rows)?)
}

/// Names to the left, numbers to the right.
fn print_aligned(rows: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let mut out = io::stdout().lock();
    for row in rows {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(width(column) - cell.width());
            if column == 0 { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  "))?;
    }
    Ok(())
}

fn delete(path: &Path, name: &str, console: &Console) -> anyhow::Result<()> {
    let store = Store::open(path, Access::Write, &console.context)?;
    let runs = store.runs()?;
    let Some(run) = runs.iter().find(|run| run.name == name) else {
        match near_matches(name, runs.iter().map(|run| run.name.as_str())).first() {
            Some(near) => bail!("no run is called {name:?}; did you mean {near:?}?"),
            None => bail!("no run is called {name:?}; `ninefold runs` lists them"),
        }
    };
    let before = path.metadata()?.len();
    store.delete_run(run, &crate::jobs::ticker(&console.context, "deleting"))?;
    drop(store);
    let freed = HumanBytes(before.saturating_sub(path.metadata()?.len()));
    say(format!("deleted the run {name:?}, which freed {freed}"));
    Ok(())
}
