//! How the ratings of the same puzzles differ between scales.

use std::collections::BTreeMap;

use super::section::{SHARES, Section, chart};
use crate::adapters::chart::numbers::{n_of, percent};
use crate::adapters::chart::palette::SLATE;
use crate::adapters::chart::{Axis, Mark, Panel, placed};
use crate::engine::prose::counted;
use crate::engine::rating::{Scale, Tier};
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::Group;
use crate::jobs::report::words;
use crate::spelling::command;
use crate::table::Row;

pub fn section(facts: &Facts) -> Section {
    let sources = facts.by_source("scale-differences");
    let pairs = sources.iter().flat_map(|group| group.chunks("scale"));
    let pairs: Vec<_> = pairs.flat_map(|group| group.chunks("other_scale")).collect();
    if pairs.is_empty() {
        let unused = Scale::ALL.into_iter().find(|scale| !facts.study.scales.contains(scale));
        let scale = unused.unwrap_or(Scale::Sukaku);
        let why = "No puzzle is rated on two scales";
        return Section::Absent(why.into(), command("solve").with("rules", scale));
    }
    let widest =
        pairs.iter().flat_map(|pair| &pair.rows).map(|row| difference(row).abs()).fold(5, i64::max);
    let mut chart = chart(
        "The same puzzles on two scales",
        "How much the ratings differ where they do, and the percentage of each tier that has each \
         tier on the other scale. It takes the puzzles that are rated on both.",
        pairs.iter().flat_map(|pair| [differences(pair, widest), tiers(pair)]),
    );
    chart.legend = SHARES.legend("%");
    Section::drawn(facts, chart, pairs.iter().map(finding).collect(), "")
}

/// In tenths.
fn difference(row: &Row<'_>) -> i64 {
    ((row.number("other_er") - row.number("er")) * 10.0).round() as i64
}

fn names(pair: &Group<'_>) -> [String; 2] {
    ["scale", "other_scale"].map(|column| pair.rows[0].text(column).into_owned())
}

fn puzzles(pair: &Group<'_>, counts: impl Fn(&Row<'_>) -> bool) -> u64 {
    pair.rows.iter().filter(|row| counts(row)).map(|row| row.count("puzzles")).sum()
}

fn differences(pair: &Group<'_>, widest: i64) -> Panel {
    let ([one, other], all) = (names(pair), pair.total("puzzles"));
    let mut counts = BTreeMap::new();
    for row in pair.rows.iter().filter(|row| difference(row) != 0) {
        *counts.entry(difference(row)).or_insert(0.0) += row.number("puzzles");
    }
    let bar = |(&tenths, &count): (&i64, &f64)| {
        Mark::column(tenths as f64 / 10.0, 0.1, [0.0, count], SLATE)
    };
    let (reach, equal) =
        (widest as f64 / 10.0 + 0.2, percent(puzzles(pair, |row| difference(row) == 0), all));
    Panel {
        title: pair.says(format!("{other} against {one} ({}; {equal} are equal)", n_of(all))),
        x: Axis::linear(&format!("ER on {other}, less ER on {one}"), -reach..reach),
        y: Axis::counts("Puzzles", counts.values().copied()),
        marks: counts.iter().map(bar).collect(),
    }
}

fn tiers(pair: &Group<'_>) -> Panel {
    let ([one, other], tiers) = (names(pair), Tier::ALL.map(Tier::name));
    let mut marks = Vec::new();
    for (y, tier) in placed(tiers) {
        let whole = puzzles(pair, |row| row.text("tier") == tier) as f64;
        for (x, other) in placed(tiers) {
            let count =
                puzzles(pair, |row| row.text("tier") == tier && row.text("other_tier") == other);
            if count > 0 {
                marks.extend(Mark::percentage((x, y), 100.0 * count as f64 / whole, &SHARES));
            }
        }
    }
    Panel {
        title: pair.titled("By tier", pair.total("puzzles")),
        x: Axis::categories(&format!("Tier on {other}"), tiers),
        y: Axis::categories(&format!("Tier on {one}"), tiers),
        marks,
    }
}

fn finding(pair: &Group<'_>) -> String {
    let ([one, other], all) = (names(pair), pair.total("puzzles"));
    let share = |counts: fn(&Row<'_>) -> bool| words::share(puzzles(pair, counts), all);
    pair.says(format!(
        "Of {}, {other} rates {} lower than {one} does and {} higher, and puts {} in another tier.",
        counted(all, "puzzle"),
        share(|row| difference(row) < 0),
        share(|row| difference(row) > 0),
        share(|row| row.value("tier") != row.value("other_tier")),
    ))
}
