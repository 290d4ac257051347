//! `ninefold pick`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use super::console::Console;
use super::export::{OutputFlags, tell};
use super::options::{Db, seconds};
use super::terminal::say;
use crate::Selection;
use crate::engine::prose::{counted, grouped};
use crate::jobs::pick::{Draw, PickRequest, PositionsRequest, Quota, TierShortfall};
use crate::value::{Rules, rules};

/// Choose a bank of stored puzzles, graded by effort, with no two equivalent
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("run", |run| run.help(RUN)))]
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
    /// Leave out every puzzle equivalent to one in this file or collection. May be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,
    /// Leave out every puzzle equivalent to a member of any collection
    #[arg(long)]
    unused: bool,
    /// Also keep the choice, in its order, as a new collection
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Write, as JSONL, positions where this rule is the next step: --count for each of several rules
    /// separated by commas, generated if too few are stored
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rules, conflicts_with_all = ["per_tier", "save"])]
    positions: Vec<Rules>,
    /// With --positions, give up generating when none has come for this many seconds
    #[arg(long, value_name = "SECS", value_parser = seconds, requires = "positions")]
    timeout: Option<Duration>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    output: OutputFlags,
}

const RUN: &str = "The run for --hardest, --uses, --needs, --positions and --with-path [default: the first that has the rule]";
const EXAMPLES: &str = "\
Examples:
  ninefold pick --per-tier 500 --out bank.csv
  ninefold pick --hardest x-wing --count 50 --exclude bank.csv --out x-wing.html
  ninefold pick --rating 3..4.5 --symmetry rotate180 --count 20 --unused --save march
  ninefold pick --where \"ep >= 2.6\" --tier hard
  ninefold pick --positions x-wing,swordfish --count 20 --out trainer.jsonl";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let Args { count, per_tier, seed, exclude, unused, save, positions, timeout, .. } = args;
    let (database, context) = (args.db.database(), &console.context);
    let draw = Draw { selection: args.selection, exclude, unused, seed };
    let options = args.output.options()?;
    if !positions.is_empty() {
        let count = count.map(|count| count.get() as u64);
        let request = PositionsRequest { rules: positions, draw, count, timeout, options };
        let summary = database.positions(&request, console.stdout(), context)?;
        let all = counted(summary.stored + summary.generated, "position");
        say(format!("picked {all}, {} of them generated", grouped(summary.generated)));
        return Ok(());
    }
    let quota = match (count, per_tier) {
        (Some(count), _) => Quota::Overall(count.get()),
        (_, Some(count)) => Quota::PerTier(count.get()),
        (None, None) => Quota::All,
    };
    let request = PickRequest { draw, quota, save, options };
    let summary = database.pick(&request, console.stdout(), context)?;
    for TierShortfall { tier, found, wanted } in summary.shortfalls {
        let among = tier.map(|tier| format!(" in the tier {}", tier.name())).unwrap_or_default();
        let (found, wanted) = (grouped(found as u64), grouped(wanted as u64));
        say(format!("too few puzzles match{among}: only {found} of the {wanted} asked for"));
    }
    tell("picked", &summary.written);
    Ok(())
}
