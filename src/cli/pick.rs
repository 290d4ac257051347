//! `ninefold pick`.

use super::console::Console;
use super::export::{keep_off_terminal, tell};
use super::options::Db;
use super::terminal::say;
use crate::PickRequest;
use crate::engine::prose::{counted, grouped};

/// Choose a bank of stored puzzles, graded by effort, with no two equivalent
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("run", |run| run.help(RUN)))]
pub struct Args {
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    request: PickRequest,
}

const RUN: &str = "The run for --hardest, --uses, --needs, --positions and --with-path [default: the first that has the rule]";
const EXAMPLES: &str = "\
Examples:
  ninefold pick --per-tier 500 --out bank.csv
  ninefold pick --hardest x-wing --count 50 --exclude bank.csv --out x-wing.html
  ninefold pick --rating 3..4.5 --symmetry rotate180 --count 20 --save march
  ninefold pick --where \"ep >= 2.6\" --tier hard
  ninefold pick --positions x-wing,swordfish --count 20 --out trainer.jsonl";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    keep_off_terminal(&args.request.options)?;
    let summary = args.db.database().pick(&args.request, console.stdout(), &console.context)?;
    if args.request.positions.is_empty() {
        tell("picked", &summary.written);
    } else {
        let all = counted(summary.written.written, "position");
        say(format!("picked {all}, {} of them generated", grouped(summary.generated)));
    }
    Ok(())
}
