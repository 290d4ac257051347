//! Where in a solve each rule fires.

use super::section::{PARTS, Section, chart, is_single};
use crate::adapters::chart::numbers::{Notation, percent};
use crate::adapters::chart::{Axis, Mark, Panel, placed};
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::table::Row;

pub fn section(facts: &Facts) -> Section {
    let groups = facts.by_run("rule-phases");
    let mut chart = chart(
        "Where in a solve each rule fires",
        "The percentage of a rule's steps taken in each tenth of the solve, outside failed branches. \
         Each row adds up to 100. Blank is none.",
        groups.iter().map(|group| panel(facts, group)),
    );
    chart.legend = PARTS.legend("%");
    Section::of_runs(facts, chart, groups.iter().filter_map(finding).collect(), Unfinished::LeftOut)
}

fn tenths(row: &Row<'_>) -> [u64; 10] {
    std::array::from_fn(|index| row.count(&format!("tenth_{}", index + 1)))
}

fn panel(facts: &Facts, group: &Group<'_>) -> Panel {
    let mut marks = Vec::new();
    for (y, tenths) in placed(group.rows.iter().map(tenths)) {
        let total = tenths.iter().sum::<u64>() as f64;
        for (tenth, steps) in placed(tenths).filter(|&(_, steps)| steps > 0) {
            marks.extend(Mark::percentage((tenth + 0.5, y), 100.0 * steps as f64 / total, &PARTS));
        }
    }
    Panel {
        title: facts.title(std::slice::from_ref(group), Unfinished::LeftOut),
        x: Axis::linear("Empty cells filled so far", 0.0..10.0).written(Notation::Tenths),
        y: Axis::categories("Rule", group.rows.iter().map(|row| row.text("rule"))),
        marks,
    }
}

fn finding(group: &Group<'_>) -> Option<String> {
    let (mut early, mut all) = (0, 0);
    for tenths in group.rows.iter().filter(|row| !is_single(**row)).map(tenths) {
        early += tenths[..5].iter().sum::<u64>();
        all += tenths.iter().sum::<u64>();
    }
    (all > 0).then(|| {
        format!(
            "In {}, {} of the steps other than singles come before half of the empty cells are filled.",
            group.quoted(),
            percent(early, all),
        )
    })
}
