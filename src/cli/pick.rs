//! `ninefold pick`.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::ensure;

use super::console::Console;
use super::export::{OutputFlags, tell};
use super::options::Db;
use super::selection::SelectionFlags;
use crate::adapters::input::{FaultLog, Item, ReadOptions, sources};
use crate::adapters::store::bank::{Bank, Filter, Quota};
use crate::adapters::store::{Access, Store};
use crate::cli::terminal::say;
use crate::engine::prose::grouped;
use crate::engine::rating::Tier;
use crate::jobs::selection::require_ratings;

/// Choose a bank of stored puzzles, graded by effort, with no two equivalent
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    /// How many puzzles, spread evenly from the least effort to the most [default: all that match]
    #[arg(long, short = 'n', value_name = "N")]
    count: Option<NonZeroUsize>,
    /// How many puzzles of each tier, spread in the same way and written a tier at a time
    #[arg(long, value_name = "N", conflicts_with = "count")]
    per_tier: Option<NonZeroUsize>,
    /// The same seed picks the same puzzles from the same database
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Leave out every puzzle equivalent to one in this file. May be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,
    #[command(flatten)]
    selection: SelectionFlags,
    /// The run for --hardest, --uses, --needs and --with-path [default: the first run that has the rule]
    #[arg(long, value_name = "RUN")]
    run: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
}

const EXAMPLES: &str = "\
Examples:
  ninefold pick --per-tier 500 --out bank.csv
  ninefold pick --hardest x-wing --count 50 --exclude bank.csv --out x-wing.html
  ninefold pick --rating 3..4.5 --clues ..26 --symmetry rotate180 --count 20 --seed 7
  ninefold pick --where \"ep >= 2.6\" --tier hard";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let options = args.output.options()?;
    let inputs = [&args.exclude[..], std::slice::from_ref(&args.db.path)].concat();
    options.check(&inputs)?;
    let store = Store::open(&args.db.path, Access::Read, &console.context)?;
    let filter = args.selection.with_run(args.run.clone()).resolve(&store, &console.context)?;
    if args.per_tier.is_some() && !filter.needs_ratings() {
        require_ratings(&store, filter.scale, &console.context)?;
    }
    let mut bank = Bank::default();
    exclude(&args.exclude, &store, &mut bank)?;
    store.each_match(&filter, |found| {
        bank.offer(found);
        Ok(())
    })?;
    let choice = bank.choose(&args.quota(&filter), args.seed);
    let but = if args.exclude.is_empty() { "" } else { " that is not excluded" };
    ensure!(!choice.ids.is_empty(), "no puzzle{but} matches");

    let (database, stdout) = (args.db.database(), console.stdout());
    let summary =
        database.write_puzzles(choice.ids, filter, &options, &inputs, stdout, &console.context)?;
    for (tier, found, wanted) in choice.shortfalls {
        let among = tier.map(|tier| format!(" in the tier {}", tier.name())).unwrap_or_default();
        let (found, wanted) = (grouped(found as u64), grouped(wanted as u64));
        say(format!("too few puzzles match{among}: only {found} of the {wanted} asked for"));
    }
    tell("picked", &summary);
    Ok(())
}

impl Args {
    fn quota(&self, filter: &Filter) -> Quota {
        let is_wanted = |tier: &Tier| filter.tiers.is_empty() || filter.tiers.contains(tier);
        match (self.count, self.per_tier) {
            (Some(count), _) => Quota::Overall(count.get()),
            (_, Some(count)) => {
                Quota::PerTier(count.get(), Tier::ALL.into_iter().filter(is_wanted).collect())
            }
            (None, None) => Quota::All,
        }
    }
}

/// Bars every puzzle of these files. As in `import`, faults are named and the rest goes on, but a
/// file that gives no puzzle is a failure: what it was meant to keep out would be picked.
fn exclude(paths: &[PathBuf], store: &Store, bank: &mut Bank) -> anyhow::Result<()> {
    let mut log = FaultLog::default();
    for source in sources(paths)? {
        let (mut puzzles, mut failure) = (0, None);
        let _ = source.read(&ReadOptions::default(), &mut |item: Item| {
            match item.content.and_then(|entry| entry.puzzle()).map(|puzzle| store.class_of(puzzle))
            {
                Ok(Ok(class)) => {
                    puzzles += 1;
                    class.map(|class| bank.bar(class));
                }
                Ok(Err(error)) => failure = Some(error),
                Err(fault) => log.fault(source.name(), &item.place, &fault),
            }
            if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        failure.map_or(Ok(()), Err)?;
        ensure!(puzzles > 0, "{} has no puzzle to exclude", source.name());
    }
    log.finish();
    Ok(())
}
