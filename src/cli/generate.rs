//! `ninefold generate`.

use std::path::PathBuf;

use super::console::Console;
use super::terminal::say;
use crate::engine::prose::counted;
use crate::{Database, GenerateRequest, generate};

/// Make puzzles with one solution, no two equivalent
///
/// They are minimal, unless --preset, --clues, --effort or --mask is given.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Add the puzzles to this database instead of printing them
    #[arg(long, value_name = "PATH")]
    db: Option<PathBuf>,
    #[command(flatten)]
    request: GenerateRequest,
}

const EXAMPLES: &str = "\
Examples:
  ninefold generate --count 1000 --seed 1 > puzzles.txt
  ninefold generate --count 500 --symmetry rotate180 --preset easy --db puzzles.db
  ninefold generate --count 10 --rating 10.5..
  ninefold generate --count 20 --rating 10.. --near entries.txt --mask pattern.txt
  ninefold generate --count 50 --needs swordfish
  ninefold generate --mask heart.txt --tier medium";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let (request, context) = (&args.request, &console.context);
    let summary = match &args.db {
        Some(path) => Database::at(path).generate(request, context)?,
        None => generate(request, console.stdout(), context)?,
    };
    if let Some(path) = &args.db {
        super::import::summarise(&summary.stored, path);
    }
    say(format!("generated {} with --seed {}", counted(request.count, "puzzle"), summary.seed));
    Ok(())
}
