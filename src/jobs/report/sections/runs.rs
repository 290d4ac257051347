//! Runs set against each other, on the puzzles that both have tried.

use super::section::{Section, chart};
use crate::adapters::chart::numbers::{n_of, percent};
use crate::adapters::chart::palette::INK;
use crate::adapters::chart::{Axis, Mark, Panel, Placing, placed};
use crate::engine::prose::{counted, grouped};
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::Group;
use crate::jobs::report::statistics::share;
use crate::jobs::report::words::{self, abridged, quoted};
use crate::table::Row;

/// More pairs than this have a sentence only in the table.
const MOST_FINDINGS: usize = 12;
/// The columns of each run of a pair: its name, and how many it deduces.
const SIDES: [(&str, &str); 2] = [("run", "deduced"), ("other_run", "other_deduced")];

pub fn section(facts: &Facts) -> Section {
    if facts.study.runs.len() < 2 {
        return Section::Omitted;
    }
    let groups = facts.by_source("run-comparison");
    let pairs = groups.iter().flat_map(|group| group.rows.iter().map(move |&row| (group, row)));
    let chart = chart(
        "Runs compared on the puzzles that they share",
        "For each pair of runs, how many each deduces with no guess, of the puzzles that both have \
         tried. Error bars are 95% intervals. A timeout counts as not deduced.",
        pairs.clone().map(|(group, row)| panel(group, row)),
    );
    let findings = pairs.take(MOST_FINDINGS).map(|(group, row)| group.says(finding(row))).collect();
    Section::drawn(facts, chart, findings, "no two runs have tried the same puzzle")
}

fn panel(group: &Group<'_>, row: Row<'_>) -> Panel {
    let (shared, names) = (row.count("shared"), SIDES.map(|(run, _)| abridged(&row.text(run))));
    let marks = placed(SIDES).flat_map(|(y, (_, deduced))| {
        let own = share(row.count(deduced), shared);
        [
            Mark::bar(y, 0.6, own.value, group.colour()),
            Mark::interval_across(y, own.bounds, INK),
            Mark::Label((own.bounds[1], y), percent(row.count(deduced), shared), Placing::Beside),
        ]
    });
    Panel {
        title: group.says(format!("{} ({})", names.join(" and "), n_of(shared))),
        x: Axis::percentages("Shared puzzles deduced", 0.0..125.0),
        y: Axis::categories("Run", names),
        marks: marks.collect(),
    }
}

fn finding(row: Row<'_>) -> String {
    let [one, other] = SIDES.map(|(run, _)| quoted(&row.text(run)));
    let [own, others] =
        SIDES.map(|(_, deduced)| words::share(row.count(deduced), row.count("shared")));
    let timeouts = match row.count("timeouts") {
        0 => String::new(),
        count => format!(" One or both ran out of time on {}.", grouped(count)),
    };
    format!(
        "Of the {} that both have tried, {one} deduces {own} and {other} {others}. \
         The first alone deduces {}, and the second alone {}.{timeouts}",
        counted(row.count("shared"), "puzzle"),
        grouped(row.count("only")),
        grouped(row.count("other_only")),
    )
}
