//! Which rules are used in the same puzzles.

use super::section::{SHARES, Section, chart};
use crate::adapters::chart::palette::FAINT;
use crate::adapters::chart::{Axis, Mark, Panel};
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::jobs::report::words::{leaders, share, tied};
use crate::table::Row;

/// A pair in fewer puzzles than this may be chance, and is no finding.
const FEWEST_PUZZLES: u64 = 20;

pub fn section(facts: &Facts) -> Section {
    let groups = facts.by_run("rules-together");
    let mut chart = chart(
        "Which rules occur together",
        "Of the puzzles that use the rule of a row, the percentage that also use the rule of a \
         column. Blank is none.",
        groups.iter().map(|group| panel(facts, group)),
    );
    chart.legend = SHARES.legend("%");
    Section::of_runs(facts, chart, groups.iter().filter_map(finding).collect(), Unfinished::LeftOut)
}

/// The rows that pair a rule with itself, and so count the puzzles that use it.
fn diagonal<'a>(group: &Group<'a>) -> Vec<Row<'a>> {
    group.rows.iter().copied().filter(|row| row.value("rule") == row.value("other_rule")).collect()
}

fn panel(facts: &Facts, group: &Group<'_>) -> Panel {
    let alone = diagonal(group);
    let rules: Vec<_> = alone.iter().map(|row| row.text("rule")).collect();
    let place = |rule| rules.iter().position(|known| *known == rule).unwrap_or(0) as f64;
    let mut marks = Vec::new();
    for row in &group.rows {
        let at = (place(row.text("other_rule")), place(row.text("rule")));
        if at.0 == at.1 {
            marks.push(Mark::Line(vec![(at.0 - 0.5, at.1 - 0.5), (at.0 + 0.5, at.1 + 0.5)], FAINT));
        } else {
            let share = 100.0 * row.number("puzzles") / alone[at.1 as usize].number("puzzles");
            marks.extend(Mark::percentage(at, share, &SHARES));
        }
    }
    Panel {
        title: facts.title(std::slice::from_ref(group), Unfinished::LeftOut),
        x: Axis::categories("Also used", rules.clone()),
        y: Axis::categories("Rule used", rules.clone()),
        marks,
    }
}

/// The pair of rules whose puzzles overlap most, among those that are not in nearly every puzzle.
fn finding(group: &Group<'_>) -> Option<String> {
    let (alone, commonest) = (diagonal(group), group.most("puzzles").number("puzzles"));
    let users = |rule| {
        let row = alone.iter().find(|row| row.text("rule") == rule)?;
        let is_telling = row.number("puzzles") < 0.8 * commonest && rule != "backtrack";
        is_telling.then(|| row.number("puzzles"))
    };
    let overlap = |row: &Row<'_>| {
        let (one, other) =
            (users(row.text("rule").into_owned())?, users(row.text("other_rule").into_owned())?);
        let is_pair =
            row.value("rule") != row.value("other_rule") && row.count("puzzles") >= FEWEST_PUZZLES;
        (is_pair && one <= other)
            .then(|| (row.number("puzzles") / (one + other - row.number("puzzles")), one))
    };
    let scored = group.rows.iter().filter_map(|row| Some((overlap(row)?, row)));
    let mut best = leaders(scored, |((overlap, _), _)| *overlap);
    // Two rules with as many puzzles each make the same pair twice.
    let pair = |row: &Row<'_>| ["rule", "other_rule"].map(|column| row.text(column).into_owned());
    let all: Vec<_> = best.iter().map(|(_, row)| pair(row)).collect();
    best.retain(|(_, row)| {
        let [one, other] = pair(row);
        one < other || !all.contains(&[other, one])
    });
    let &((_, users), first) = best.first()?;
    Some(format!(
        "In {}, the pair of less common rules that overlaps most is {}: {} of the puzzles with the \
         first have the second.",
        group.quoted(),
        tied(best.iter().map(|(_, row)| pair(row).join(" + "))),
        share(first.count("puzzles"), users as u64),
    ))
}
