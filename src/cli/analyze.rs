//! `ninefold analyze`.

use std::path::PathBuf;

use super::console::Console;
use super::failure::Reported;
use super::import::{self, Files};
use super::options::Db;
use super::solve::{self, Solving};
use crate::adapters::store::Store;
use crate::cli::terminal::say;
use crate::engine::prose::{grouped, printable};
use crate::jobs::Import;
use crate::jobs::report;

/// The sets that are run, each under its own name.
const SETS: [&str; 2] = ["classic", "se"];

/// Import, solve, rate and report, in one go
///
/// Stores the puzzles, solves them with the sets `classic` and `se`, rates and scores them, and
/// writes a page of charts. Run again, it does only what is left to do.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    /// The report's folder [default: the database's name plus -report]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    solving: Solving,
    #[command(flatten)]
    files: Files,
}

const EXAMPLES: &str = "\
Examples:
  ninefold analyze puzzles.txt
  ninefold analyze --db hard.db --out site --timeout 30 hardest.txt
  ninefold analyze --record none million.csv.gz";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let folder = args.out.unwrap_or_else(|| report::default_folder(&args.db.path));
    report::check_folder(&folder)?;
    let import = Import::prepare(&args.files.request(), &args.db.path, &console.context)?;

    let store = Store::create(&args.db.path)?;
    let imported = import.run(&store, &console.context)?;
    import::summarise(&imported, &args.db.path);
    if !imported.fruitless.is_empty() && store.puzzle_count()? == 0 {
        return Err(Reported.into());
    }
    let jobs = SETS.iter().map(|set| args.solving.job(&store, set, set.parse()?));
    let failures =
        solve::work_through(&store, &jobs.collect::<anyhow::Result<Vec<_>>>()?, &console.context)?;
    let tiers: Vec<_> = (store.tier_counts()?.into_iter())
        .map(|(tier, count)| format!("{} {}", grouped(count), tier.name()))
        .collect();
    say(format!("tiers: {}", tiers.join(", ")));
    drop(store);
    console.context.check()?;

    let page = report::write(&args.db.path, &folder, &report::Scope::default(), &console.context)?;
    say(format!("report: {}", printable(&page.to_string_lossy())));
    solve::fail_for(failures)?;
    if imported.fruitless.is_empty() { Ok(()) } else { Err(Reported.into()) }
}
