//! `ninefold profile`.

use std::io::Write;

use super::console::Console;
use super::options::Db;
use crate::adapters::chart::numbers::percent;
use crate::adapters::output::{Output, RowFormat};
use crate::engine::prose::{counted, grouped, printable};
use crate::jobs::query::{Profile, ProfileRequest};
use crate::table::{Value, ValueRef, as_text};

/// The length of the bar for the largest count.
const LONGEST_BAR: u64 = 30;
/// A longer value is cut short.
const LONGEST_SHOWN: usize = 100;

/// Summarise a column: its nulls, extremes and most frequent values
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    request: ProfileRequest,
    #[command(flatten)]
    db: Db,
}

const EXAMPLES: &str = "\
Examples:
  ninefold profile ratings er
  ninefold profile solves hardest_rule --top 3";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let profile = args.db.database().profile(&args.request, &console.context)?;
    let mut out = Output::stream(console.stdout());
    writeln!(out, "{}\n", printable(&format!("{}.{}", args.request.view, args.request.column)))?;
    for (name, value) in facts(&profile) {
        writeln!(out, "{name:<9} {}", printable(&value))?;
    }
    let named = |counts: &[(Value, u64)]| {
        counts.iter().map(|(value, count)| (shown(value), *count)).collect()
    };
    let ranges =
        profile.by_range.iter().map(|(from, to, count)| (format!("{from} to under {to}"), *count));
    write_counts(&mut out, "Most frequent", named(&profile.commonest), profile.rows)?;
    write_counts(&mut out, "Counts by value", named(&profile.by_value), profile.rows)?;
    write_counts(&mut out, "Counts by value, in ranges", ranges.collect(), profile.rows)?;
    Ok(out.commit()?)
}

fn facts(profile: &Profile) -> Vec<(&'static str, String)> {
    let Profile { rows, nulls, distinct, singletons, .. } = *profile;
    let uniqueness = format!(
        "{} ({} of the values; {} seen only once)",
        grouped(distinct),
        percent(distinct, rows - nulls),
        grouped(singletons)
    );
    let mut facts = vec![
        ("Rows", grouped(rows)),
        ("Nulls", format!("{} ({})", grouped(nulls), percent(nulls, rows))),
        ("Distinct", uniqueness),
        ("Unique", if distinct == rows - nulls { "yes" } else { "no" }.into()),
    ];
    facts.extend(profile.smallest.iter().map(|value| ("Smallest", shown(value))));
    facts.extend(profile.largest.iter().map(|value| ("Largest", shown(value))));
    facts.extend(profile.longest.iter().map(|(value, length)| {
        ("Longest", format!("{} ({})", shown(value), counted(*length as u64, "character")))
    }));
    facts
}

fn shown(value: &Value) -> String {
    let text = as_text(value.into());
    match text.char_indices().nth(LONGEST_SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into_owned(),
    }
}

fn write_counts(
    out: &mut Output,
    heading: &str,
    counts: Vec<(String, u64)>,
    rows: u64,
) -> anyhow::Result<()> {
    let Some(most) = counts.iter().map(|&(_, count)| count).max() else { return Ok(()) };
    writeln!(out, "\n{heading}:")?;
    let mut listing = RowFormat::Table.begin(&["value", "count", " share", "bar"], out)?;
    for (value, count) in &counts {
        let share = format!("{:>6}", percent(*count, rows));
        let bar = "#".repeat((count * LONGEST_BAR).div_ceil(most) as usize);
        let count = ValueRef::Integer(*count as i64);
        listing.row(&[value.as_str().into(), count, share.as_str().into(), bar.as_str().into()])?;
    }
    Ok(listing.finish()?)
}
