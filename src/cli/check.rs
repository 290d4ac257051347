//! `ninefold check`.

use super::console::Console;
use super::failure::Reported;
use super::import;
use super::options::Db;
use super::terminal::say;
use crate::adapters::output::file_named;
use crate::adapters::output::listing::aligned;
use crate::engine::prose::{counted, grouped};
use crate::jobs::check::{Accuracy, CheckRequest, CheckSummary};

/// Judge a model's or a player's answers or moves
///
/// Imports the files' puzzles, judges one column of each record, rates the puzzles, and prints the
/// accuracy by tier. The views `attempts` and `moves` keep the verdicts. Run again, it does only
/// what is left to do.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    request: CheckRequest,
}

const EXAMPLES: &str = "\
Examples:
  ninefold check outputs.jsonl --answer prediction
  ninefold check games.csv --moves moves --rules patterns --out judged.csv";

const HEADINGS: [&str; 9] = [
    "tier",
    "attempts",
    "right",
    "accuracy",
    "95% interval",
    "wrong",
    "incomplete",
    "changed-given",
    "unreadable",
];

/// Runs the command.
pub fn run(Args { db, request }: Args, console: &Console) -> anyhow::Result<()> {
    let summary = db.database().check(&request, console.stdout(), &console.context)?;
    import::summarise(&summary.import, &db.path);
    let mut parts = vec![format!("judged {}", counted(summary.judged, "record"))];
    let apart = [(summary.several_solutions, "with several solutions"), (summary.faulty, "faulty")];
    for (count, why) in apart.into_iter().filter(|&(count, _)| count > 0) {
        parts.push(format!("{} {why}, not scored", grouped(count)));
    }
    say(parts.join("; "));
    if request.out.is_some() && file_named(request.out.as_deref()).is_none() {
        say(table(&summary).trim_end());
    } else {
        console.print(table(&summary))?;
    }
    if summary.import.is_failure() { Err(Reported.into()) } else { Ok(()) }
}

fn table(summary: &CheckSummary) -> String {
    let scored = summary.tiers.iter().chain([&summary.all]).filter(|it| it.attempts > 0);
    aligned(HEADINGS, scored.map(row))
}

fn row(it: &Accuracy) -> [String; HEADINGS.len()] {
    let [accuracy, low, high] = [it.accuracy, it.accuracy_low, it.accuracy_high]
        .map(|share| format!("{:.1}%", 100.0 * share.unwrap_or_default()));
    let [all, right, wrong, incomplete, changed, unreadable] =
        [it.attempts, it.right, it.wrong, it.incomplete, it.changed_given, it.unreadable]
            .map(grouped);
    let interval = format!("{low} to {high}");
    [it.tier.into(), all, right, accuracy, interval, wrong, incomplete, changed, unreadable]
}
