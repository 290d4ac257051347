//! What searching for each rule costs, against how often it pays.

use super::{Reader, Run, Section, by_run, findings};
use crate::adapters::chart::palette::BLUE;
use crate::adapters::chart::{Axis, Mark, Panel, Place, Point};
use crate::adapters::store::workbench::Row;
use crate::jobs::report::numbers::{duration, percent, short};

pub(super) fn section(reader: &Reader<'_>) -> anyhow::Result<Section> {
    let costs = reader.ask("rule-cost")?;
    let runs = costs.runs();
    let points = costs.table.rows().map(point);
    let x = Axis::log("Cost: mean time of a search (log scale)", points.clone().map(|(x, _)| x));
    let y = Axis::log("Yield: searches that succeed (log scale)", points.map(|(_, y)| y));
    let (x, y) = (x.written(duration), y.written(|share| short(share) + "%"));
    let mut subtitle =
        "Cheap and fruitful rules lie to the upper left. A rule is searched for only when those \
        before it have failed. Times are sampled."
            .to_owned();
    if reader.narrowing.limits_sources() {
        subtitle += " Costs are kept for whole runs, so this chart covers every source.";
    }
    let chart = by_run("Each rule's cost against its yield", &subtitle, &runs, |run| {
        let rules = run.rows.iter().copied();
        let label = |row: Row<'_>| Mark::Label(point(row), row.text("rule").into(), Place::Near);
        let mut marks: Vec<_> = rules.clone().map(label).collect();
        marks.push(Mark::Dots(rules.map(point).collect(), BLUE));
        [Panel { title: run.name.to_string(), x: x.clone(), y: y.clone(), marks }]
    });
    Ok(Section { findings: findings(&runs, finding), chart, evidence: vec![costs] })
}

fn point(row: Row<'_>) -> Point {
    (row.number("micros") / row.number("tries"), 100.0 * row.number("hits") / row.number("tries"))
}

fn finding(run: &Run<'_>) -> Option<String> {
    let dearest = run.most("micros");
    (dearest.count("micros") > 0).then(|| {
        format!(
            "In {}, {} takes the most time, {} of all searching, and finds {} of the inferences.",
            run.quoted(),
            dearest.text("rule"),
            percent(dearest.count("micros"), run.total("micros")),
            percent(dearest.count("hits"), run.total("hits")),
        )
    })
}
