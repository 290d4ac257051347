//! Which rules are used in the same puzzles.

use super::{Reader, Run, Section, by_run, findings};
use crate::adapters::chart::palette::{FAINT, Shading};
use crate::adapters::chart::{Axis, Mark, Panel};
use crate::adapters::store::workbench::Row;
use crate::jobs::report::numbers::percent;

const SHADING: Shading = Shading([1.0, 5.0, 10.0, 25.0, 50.0, 90.0]);
/// A pair in fewer puzzles than this may be chance, and is no finding.
const FEWEST_PUZZLES: u64 = 20;

pub(super) fn section(reader: &Reader<'_>) -> anyhow::Result<Section> {
    let pairs = reader.ask("rules-together")?;
    let runs = pairs.runs();
    let mut chart = by_run(
        "Which rules occur together",
        "Of the puzzles that use the rule of a row, the percentage that also use the rule of a column. White is none.",
        &runs,
        |run| [panel(run)],
    );
    chart.legend = SHADING.legend("%");
    Ok(Section { findings: findings(&runs, finding), chart, evidence: vec![pairs] })
}

/// The rows that pair a rule with itself, and so count the puzzles that use it.
fn diagonal<'a>(run: &Run<'a>) -> Vec<Row<'a>> {
    run.rows.iter().copied().filter(|row| row.value("rule") == row.value("other_rule")).collect()
}

fn panel(run: &Run<'_>) -> Panel {
    let alone = diagonal(run);
    let rules: Vec<_> = alone.iter().map(|row| row.text("rule")).collect();
    let place = |rule| rules.iter().position(|known| *known == rule).unwrap_or(0) as f64;
    let mut marks = Vec::new();
    for row in &run.rows {
        let at = (place(row.text("other_rule")), place(row.text("rule")));
        if at.0 == at.1 {
            marks.push(Mark::Line(vec![(at.0 - 0.5, at.1 - 0.5), (at.0 + 0.5, at.1 + 0.5)], FAINT));
        } else {
            let share = 100.0 * row.number("puzzles") / alone[at.1 as usize].number("puzzles");
            marks.extend(Mark::percentage(at, share, &SHADING));
        }
    }
    Panel {
        title: run.name.to_string(),
        x: Axis::categories("Also used", rules.clone()),
        y: Axis::categories("Rule used", rules.clone()),
        marks,
    }
}

/// The pair of rules whose puzzles overlap most, among those that are not in nearly every puzzle.
fn finding(run: &Run<'_>) -> Option<String> {
    let (alone, commonest) = (diagonal(run), run.most("puzzles").number("puzzles"));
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
    let scored = run.rows.iter().filter_map(|row| Some((overlap(row)?, row)));
    let ((_, users), pair) = scored.max_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
    Some(format!(
        "In {}, the less common rules that overlap most are {} and {}: {} of the puzzles with the \
         first have the second.",
        run.quoted(),
        pair.text("rule"),
        pair.text("other_rule"),
        percent(pair.count("puzzles"), users as u64),
    ))
}
