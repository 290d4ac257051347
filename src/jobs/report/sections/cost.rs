//! What searching for each rule costs, against how often it pays.

use super::section::{Section, chart};
use crate::adapters::chart::numbers::{Notation, percent};
use crate::adapters::chart::{Axis, Mark, Panel, Placing, Point};
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::table::Row;

pub fn section(facts: &Facts) -> Section {
    let groups = facts.by_run("rule-cost");
    let points = groups.iter().flat_map(|group| &group.rows).map(point);
    let x = Axis::log("Cost: mean time of a search (log scale)", points.clone().map(|(x, _)| x));
    let y = Axis::log("Yield: searches that succeed (log scale)", points.map(|(_, y)| y));
    let (x, y) =
        (x.written(Notation::Duration), y.ending_at(100.0).written(Notation::ShortPercent));
    let panels = groups.iter().map(|group| {
        let label = |row| Mark::Label(point(row), row.text("rule").into(), Placing::Near);
        let mut marks: Vec<_> = group.rows.iter().map(label).collect();
        marks.push(Mark::Dots(group.rows.iter().map(point).collect(), group.colour()));
        let title = facts.title(std::slice::from_ref(group), Unfinished::LeftOut);
        Panel { title, x: x.clone(), y: y.clone(), marks }
    });
    let chart = chart(
        "Each rule's cost against its yield",
        "Cheap and fruitful rules lie to the upper left. A rule is searched for only when those \
         before it have failed. Times are sampled, and add up to no more than the solves took.",
        panels,
    );
    Section::of_runs(facts, chart, groups.iter().filter_map(finding).collect(), Unfinished::LeftOut)
}

fn point(row: &Row<'_>) -> Point {
    (row.number("micros_per_try"), 100.0 * row.number("hits") / row.number("tries"))
}

fn finding(group: &Group<'_>) -> Option<String> {
    let dearest = group.most("micros");
    (dearest.count("micros") > 0).then(|| {
        format!(
            "In {}, {} takes the most time, {} of all searching, and finds {} of the inferences.",
            group.quoted(),
            group.leading("micros", "rule"),
            percent(dearest.count("micros"), group.total("micros")),
            percent(dearest.count("hits"), group.total("hits")),
        )
    })
}
