//! `ninefold generate`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::console::Console;
use super::options::seconds;
use super::terminal::say;
use crate::Database;
use crate::engine::board::symmetry::Symmetry;
use crate::engine::generate::Wishes;
use crate::engine::prose::counted;
use crate::engine::rating::{Scale, Tier};
use crate::engine::solver::RuleSet;
use crate::jobs::generate::{GenerateRequest, generate, read_mask};
use crate::value::{Rules, range, rules};

/// Make puzzles with one solution, no two equivalent
///
/// They are minimal, unless --clues, --effort or --mask is given.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES, group(clap::ArgGroup::new("rule").multiple(true)))]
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
    /// This many givens, such as 26..30
    #[arg(long, value_name = "RANGE", value_parser = range)]
    clues: Option<RangeInclusive<f64>>,
    /// The cells of the givens: 81 characters, or a file of them, with X for a given and . for a blank
    #[arg(long, value_name = "GRID|FILE", allow_hyphen_values = true)]
    mask: Option<String>,
    /// Only this tier
    #[arg(long, ignore_case = true)]
    tier: Option<Tier>,
    /// Only this range of ER, such as 3..4.5, 7.. or 2.3
    #[arg(long, alias = "er", value_name = "RANGE", value_parser = range)]
    rating: Option<RangeInclusive<f64>>,
    /// The scale of --tier and --rating
    #[arg(long, ignore_case = true, default_value_t)]
    scale: Scale,
    /// Only this range of effort, such as ..7 or 8..9.5
    #[arg(long, value_name = "RANGE", value_parser = range)]
    effort: Option<RangeInclusive<f64>>,
    /// Only puzzles whose hardest rule is this one
    #[arg(long, value_name = "RULE", value_parser = rules, group = "rule")]
    hardest: Option<Rules>,
    /// Only puzzles that the rules deduce with this one, and not without it. May be repeated
    #[arg(long, value_name = "RULE", value_parser = rules, group = "rule")]
    needs: Vec<Rules>,
    /// The rules for --hardest and --needs [default: the first set that has the rule, or for --needs classic with it]
    #[arg(long, value_name = "SET", requires = "rule")]
    rules: Option<RuleSet>,
    /// Give up when no new puzzle has come for this many seconds [default: 30, or less if none comes near]
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Add the puzzles to this database instead of printing them
    #[arg(long, value_name = "PATH")]
    db: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold generate --count 1000 --seed 1 > puzzles.txt
  ninefold generate --count 500 --symmetry rotate180 --clues 36..40 --effort ..7 --db puzzles.db
  ninefold generate --count 10 --rating 8.5..9
  ninefold generate --count 50 --needs swordfish
  ninefold generate --mask heart.txt --tier medium";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let context = &console.context;
    let Args { count, seed, symmetry, clues, tier, rating, scale, effort, needs, rules, .. } = args;
    let mask = args.mask.map(|text| read_mask(&text, Path::new(""), context)).transpose()?;
    let hardest = args.hardest.unwrap_or_default();
    let shape = Wishes { symmetry, clues, mask, ..Wishes::default() };
    let wishes = Wishes { tier, rating, scale, effort, hardest, needs, rules, ..shape };
    let request = GenerateRequest { count, seed, wishes, timeout: args.timeout };
    let summary = match &args.db {
        Some(path) => Database::at(path).generate(&request, context)?,
        None => generate(&request, console.stdout(), context)?,
    };
    if let Some(path) = &args.db {
        super::import::summarise(&summary.stored, path);
    }
    say(format!("generated {} with --seed {}", counted(count, "puzzle"), summary.seed));
    Ok(())
}
