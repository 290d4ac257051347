//! `ninefold generate`.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::console::Console;
use super::failure::Usage;
use super::options::seconds;
use super::selection::{Rules, rules};
use crate::adapters::store::Store;
use crate::cli::terminal::{progress, say};
use crate::engine::board::Grid;
use crate::engine::board::symmetry::Symmetry;
use crate::engine::generate::{Target, Wishes};
use crate::engine::prose::{counted, grouped};
use crate::engine::rating::Tier;
use crate::engine::solver::RuleSet;
use crate::jobs::ImportSummary;
use crate::jobs::generate::Request;
use crate::jobs::selection::range;

/// How many puzzles are gathered before they are stored as one source.
const SOURCE_SIZE: usize = 100_000;

/// Make minimal puzzles with one solution, no two equivalent
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How many puzzles
    #[arg(long, short = 'n', value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// The same seed gives the same puzzles, on any number of threads [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The symmetry of the givens
    #[arg(long, value_name = "KIND", default_value = "none", ignore_case = true)]
    symmetry: Symmetry,
    /// Only this tier
    #[arg(long, ignore_case = true)]
    tier: Option<Tier>,
    /// Only this range of ER, such as 3..4.5, 7.. or 2.3
    #[arg(long, alias = "er", value_name = "RANGE", value_parser = range)]
    rating: Option<RangeInclusive<f64>>,
    /// Only puzzles whose hardest rule is this one
    #[arg(long, value_name = "RULE", value_parser = rules)]
    hardest: Option<Rules>,
    /// The rules for --hardest [default: the first of classic, extended, patterns and se that has it]
    #[arg(long, value_name = "SET", requires = "hardest")]
    rules: Option<RuleSet>,
    /// Give up when no new puzzle has come for this many seconds
    #[arg(long, value_name = "SECS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Add the puzzles to this database instead of printing them
    #[arg(long, value_name = "PATH")]
    db: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold generate --count 1000 --seed 1 > puzzles.txt
  ninefold generate --count 500 --tier easy --symmetry rotate180 --db puzzles.db
  ninefold generate --count 10 --rating 8.5..9
  ninefold generate --count 50 --hardest swordfish";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let Args { count, seed, symmetry, tier, rating, hardest, rules, timeout, db } = args;
    let target = Target::new(Wishes { tier, rating, hardest, rules })
        .map_err(|why| Usage(why.to_string()))?;
    let seed = seed.unwrap_or_else(|| fastrand::u32(..).into());
    let request = Request { count, seed, symmetry, target, patience: timeout };
    let made = match db {
        Some(path) => store(&request, &Store::create(&path)?, console)?,
        None => generate(&request, console, print)?,
    };
    let (found, waited) = (grouped(made), timeout.as_secs_f64());
    ensure!(
        made == count,
        "found {found} of {}, and no more in {waited} s. The request may be impossible: \
         widen it, or allow more time with --timeout",
        counted(count, "puzzle"),
    );
    say(format!("generated {} with --seed {seed}", counted(made, "puzzle")));
    Ok(())
}

fn generate(
    request: &Request,
    console: &Console,
    mut take: impl FnMut(&[Grid]) -> anyhow::Result<()>,
) -> anyhow::Result<u64> {
    let bar = progress("generating", Some(request.count));
    request.run(&console.context, |grids| {
        bar.inc(grids.len() as u64);
        if grids.is_empty() { Ok(()) } else { bar.suspend(|| take(grids)) }
    })
}

fn print(grids: &[Grid]) -> anyhow::Result<()> {
    let lines: Vec<_> =
        grids.iter().flat_map(|grid| grid.to_ascii().into_iter().chain([b'\n'])).collect();
    io::stdout().write_all(&lines).context("cannot write to standard output")
}

/// Stores the puzzles, and keeps those that are finished if the work is interrupted.
fn store(request: &Request, store: &Store, console: &Console) -> anyhow::Result<u64> {
    let label = format!("generated-{}", request.seed);
    let (mut waiting, mut total) = (Vec::new(), ImportSummary::default());
    let mut add = |grids: Vec<Grid>| {
        let summary = import_generated(store, &label, grids)?;
        total.added += summary.added;
        total.equivalents += summary.equivalents;
        total.repeats += summary.repeats;
        anyhow::Ok(())
    };
    let made = generate(request, console, |grids| {
        waiting.extend_from_slice(grids);
        if waiting.len() >= SOURCE_SIZE {
            add(waiting.drain(..SOURCE_SIZE).collect())?;
        }
        Ok(())
    });
    add(waiting)?;
    total.total = store.puzzle_count()?;
    super::import::summarise(&total, store.path());
    made
}

/// Stores puzzles, all or none, as one source called `label`: the file that has one on each line.
fn import_generated(store: &Store, label: &str, grids: Vec<Grid>) -> anyhow::Result<ImportSummary> {
    use sha2::{Digest, Sha256};

    use crate::adapters::store::{Part, Place, PuzzleRow, SourceKey, SourceWriter};
    use crate::engine::board::Puzzle;
    let mut summary = ImportSummary::default();
    if grids.is_empty() {
        return Ok(summary);
    }
    let lines = grids
        .iter()
        .fold(Sha256::new(), |sum, grid| sum.chain_update(grid.to_ascii()).chain_update("\n"));
    let hash = hex::encode(lines.finalize());
    let mut writer = SourceWriter::new(store)?;
    let id = writer.open_source(label, &SourceKey { hash, options: String::new() })?;
    let mut read_to = 0;
    for chunk in grids.chunks(4096) {
        let rows = chunk.iter().map(|&grid| Puzzle::new(grid).map(PuzzleRow::new));
        for row in rows.collect::<Result<Vec<_>, _>>()? {
            read_to += 1;
            let place = Place { ordinal: read_to, member: None, line: Some(read_to) };
            summary.count(writer.add_entry(id, &place, &row, None)?);
        }
    }
    writer.advance(id, Part { shard: (1, 1), read_to, finished: true })?;
    writer.commit()?;
    Ok(summary)
}
