//! How often each rule is used.

use super::{Reader, Run, Section, by_run, findings, placed};
use crate::adapters::chart::palette::BLUE;
use crate::adapters::chart::{Axis, Mark, Panel, Place};
use crate::engine::prose::{counted, grouped};
use crate::jobs::report::numbers::percent;

pub(super) fn section(reader: &Reader<'_>) -> anyhow::Result<Section> {
    let uses = reader.ask("rule-frequency")?;
    let runs = uses.runs();
    let steps = Axis::log("Steps (log scale)", uses.numbers("steps"));
    let chart = by_run(
        "How often each rule is used",
        "Steps outside failed branches, with the rules in the order that each run tries them.",
        &runs,
        |run| [panel(run, steps.clone())],
    );
    Ok(Section { findings: findings(&runs, finding), chart, evidence: vec![uses] })
}

/// Dots rather than bars, since a length means nothing on a scale with no zero.
fn panel(run: &Run<'_>, x: Axis) -> Panel {
    let points: Vec<_> = placed(&run.rows).map(|(y, row)| (row.number("steps"), y)).collect();
    let label =
        |&(steps, y): &(f64, f64)| Mark::Label((steps, y), grouped(steps as u64), Place::Beside);
    let mut marks: Vec<_> = points.iter().map(label).collect();
    marks.push(Mark::Dots(points, BLUE));
    let y = Axis::categories("Rule", run.rows.iter().map(|row| row.text("rule")));
    Panel { title: run.name.to_string(), x, y, marks }
}

fn finding(run: &Run<'_>) -> Option<String> {
    let (commonest, steps) = (run.most("steps"), run.total("steps"));
    let unused = match run.rows.iter().filter(|row| row.count("steps") == 0).count() as u64 {
        0 => String::new(),
        1 => ", and 1 rule is never needed".into(),
        rules => format!(", and {} are never needed", counted(rules, "rule")),
    };
    Some(format!(
        "In {}, {} makes {} of the {} that lead to a solution{unused}.",
        run.quoted(),
        commonest.text("rule"),
        percent(commonest.count("steps"), steps),
        counted(steps, "step"),
    ))
}
