//! `ninefold check`.

use std::io::Write;

use super::console::Console;
use super::failure::Reported;
use super::import;
use super::options::Db;
use super::terminal::say;
use crate::adapters::output::file_named;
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
        table(&summary).into_iter().for_each(say);
    } else {
        let mut out = console.stdout();
        table(&summary).iter().try_for_each(|line| writeln!(out, "{line}"))?;
        out.flush()?;
    }
    if summary.import.is_failure() { Err(Reported.into()) } else { Ok(()) }
}

fn table(summary: &CheckSummary) -> Vec<String> {
    let percent = |share: Option<f64>| format!("{:.1}%", 100.0 * share.unwrap_or_default());
    let row = |it: &Accuracy| {
        let interval = format!("{} to {}", percent(it.accuracy_low), percent(it.accuracy_high));
        let rest = [it.wrong, it.incomplete, it.changed_given, it.unreadable].map(grouped);
        let first = [it.tier.into(), grouped(it.attempts), grouped(it.right), percent(it.accuracy)];
        first.into_iter().chain([interval]).chain(rest).collect::<Vec<_>>()
    };
    let header =
        "tier,attempts,right,accuracy,95% interval,wrong,incomplete,changed-given,unreadable";
    let scored = summary.tiers.iter().chain([&summary.all]).filter(|it| it.attempts > 0);
    let rows: Vec<Vec<String>> =
        [header.split(',').map(Into::into).collect()].into_iter().chain(scored.map(row)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let numbers = (1..row.len()).map(|at| format!("  {:>1$}", row[at], width(at)));
        format!("{:1$}", row[0], width(0)) + &numbers.collect::<String>()
    };
    rows.iter().map(line).collect()
}
