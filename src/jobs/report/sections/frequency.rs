//! How often each rule is used.

use super::section::{Section, chart, offset, runs, source_legend};
use crate::adapters::chart::numbers::percent;
use crate::adapters::chart::{Axis, Mark, Panel, Placing, placed};
use crate::engine::prose::{counted, grouped};
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::table::Row;

pub fn section(facts: &Facts) -> Section {
    let groups = facts.by_run("rule-frequency");
    // Sources differ in size, so they are compared by the puzzle.
    let is_split = facts.study.is_split;
    let steps = |group: &Group<'_>| -> Vec<f64> {
        let [solves, timeouts, errors] = facts.solves(group);
        let puzzles = if is_split { (solves - timeouts - errors).max(1) } else { 1 };
        group.numbers("steps").map(|steps| steps / puzzles as f64).collect()
    };
    let label = if is_split { "Steps for each puzzle (log scale)" } else { "Steps (log scale)" };
    let x = Axis::log(label, groups.iter().flat_map(steps));
    // Dots rather than bars, since a length means nothing on a scale with no zero.
    let panels = runs(&groups).map(|run| {
        // A source with no guess lacks the last two rows.
        let longest = run.iter().map(|group| &group.rows).max_by_key(|rows| rows.len());
        let rules: Vec<_> = longest.into_iter().flatten().map(name).collect();
        let mut marks = Vec::new();
        for (index, group) in run.iter().enumerate() {
            let all = steps(group).into_iter().chain(std::iter::repeat(0.0)).take(rules.len());
            let points: Vec<_> =
                placed(all).map(|(y, x)| (x, y + offset(index, run.len()))).collect();
            let label =
                |&(x, y): &(f64, f64)| Mark::Label((x, y), grouped(x as u64), Placing::Beside);
            marks.extend(points.iter().filter(|_| !is_split).map(label));
            marks.push(Mark::Dots(points, group.colour()));
        }
        let title = facts.title(run, Unfinished::LeftOut);
        Panel { title, x: x.clone(), y: Axis::categories("Rule", rules), marks }
    });
    let mut chart = chart(
        "How often each rule is used",
        "Steps outside failed branches, with the rules in the order that each run tries them. \
         Only right guesses count as guesses: each wrong one ends in a backtrack.",
        panels,
    );
    chart.legend = source_legend(facts);
    Section::of_runs(facts, chart, groups.iter().map(finding).collect(), Unfinished::LeftOut)
}

fn name(row: &Row<'_>) -> String {
    match &*row.text("rule") {
        "guess" => "guess (right only)".into(),
        rule => rule.into(),
    }
}

fn finding(group: &Group<'_>) -> String {
    let (commonest, steps) = (group.most("steps"), group.total("steps"));
    let unused = match group.rows.iter().filter(|row| row.count("all_steps") == 0).count() as u64 {
        0 => String::new(),
        1 => ", and 1 rule is never used".into(),
        rules => format!(", and {} are never used", counted(rules, "rule")),
    };
    format!(
        "In {}, {} makes {} of the {} that lead to a solution{unused}.",
        group.quoted(),
        group.leading("steps", "rule"),
        percent(commonest.count("steps"), steps),
        counted(steps, "step"),
    )
}
