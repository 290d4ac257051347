//! Where in a solve each rule fires.

use super::{Reader, Run, Section, by_run, findings, placed};
use crate::adapters::chart::palette::Shading;
use crate::adapters::chart::{Axis, Mark, Panel};
use crate::adapters::store::workbench::Row;
use crate::jobs::report::numbers::percent;

const SHADING: Shading = Shading([1.0, 5.0, 10.0, 20.0, 35.0, 50.0]);

pub(super) fn section(reader: &Reader<'_>) -> anyhow::Result<Section> {
    let phases = reader.ask("rule-phases")?;
    let runs = phases.runs();
    let mut chart = by_run(
        "Where in a solve each rule fires",
        "The percentage of a rule's steps taken in each tenth of the solve, outside failed branches. \
         Each row adds up to 100. White is none.",
        &runs,
        |run| [panel(run)],
    );
    chart.legend = SHADING.legend("%");
    Ok(Section { findings: findings(&runs, finding), chart, evidence: vec![phases] })
}

fn tenths(row: &Row<'_>) -> [u64; 10] {
    std::array::from_fn(|index| row.count(&format!("tenth_{}", index + 1)))
}

fn panel(run: &Run<'_>) -> Panel {
    let mut marks = Vec::new();
    for (y, tenths) in placed(run.rows.iter().map(tenths)) {
        let total = tenths.iter().sum::<u64>() as f64;
        for (tenth, steps) in placed(tenths).filter(|&(_, steps)| steps > 0) {
            marks.extend(Mark::percentage(
                (tenth + 0.5, y),
                100.0 * steps as f64 / total,
                &SHADING,
            ));
        }
    }
    Panel {
        title: run.name.to_string(),
        x: Axis::linear("Empty cells filled so far", 0.0..10.0)
            .written(|tenth| format!("{}%", tenth * 10.0)),
        y: Axis::categories("Rule", run.rows.iter().map(|row| row.text("rule"))),
        marks,
    }
}

fn finding(run: &Run<'_>) -> Option<String> {
    let is_single = |row: &&Row<'_>| {
        matches!(&*row.text("rule"), "full-house" | "naked-single" | "hidden-single")
    };
    let (mut early, mut all) = (0, 0);
    for tenths in run.rows.iter().filter(|row| !is_single(row)).map(tenths) {
        early += tenths[..5].iter().sum::<u64>();
        all += tenths.iter().sum::<u64>();
    }
    (all > 0).then(|| {
        format!(
            "In {}, {} of the steps other than singles come before half of the empty cells are filled.",
            run.quoted(),
            percent(early, all),
        )
    })
}
