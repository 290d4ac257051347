//! How deep guesses go, and the steps that wrong ones waste.

use super::section::{Section, bounds, chart};
use crate::adapters::chart::numbers::percent;
use crate::adapters::chart::palette::{BLUE, GREY, INK, VERMILION};
use crate::adapters::chart::{Axis, Mark, Panel, Placing};
use crate::engine::prose::{counted, grouped};
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::jobs::report::words::share;
use crate::table::Row;

const BAR_WIDTH: f64 = 0.75;

pub fn section(facts: &Facts) -> Section {
    let all = facts.by_run("guess-depth");
    let mut subtitle = String::from(
        "Solves by the most guesses that they had open at once, and their steps with the share \
         wasted. Depth 0 is pure deduction. Error bars are 95% intervals.",
    );
    let run_guesses = |group: &&Group<'_>| {
        all.iter().any(|other| other.run == group.run && other.total("guesses") > 0)
    };
    let mut groups: Vec<_> = all.iter().filter(run_guesses).collect();
    if groups.is_empty() {
        groups.extend(&all);
    } else if groups.len() < all.len() {
        subtitle += " Runs that never guess are left out.";
    }
    let rows = || groups.iter().flat_map(|group| group.rows.iter().copied());
    // Wide enough that a lone bar still looks like one.
    let deepest = rows().map(|row| row.number("guess_depth")).fold(3.0, f64::max);
    let x = Axis::linear("Deepest guess", -0.6..deepest + 0.6).whole();
    // Sources differ in size, so they are compared by shares.
    let tallest =
        |group: &&Group<'_>| group.most("percent_high").number("percent_high") * unit(facts, group);
    let puzzles = match facts.study.is_split {
        true => Axis::percentages("Puzzles", 0.0..110.0),
        false => Axis::counts("Puzzles", groups.iter().map(tallest)),
    };
    let lengths = rows().map(|row| mean(row, "path_steps") + mean(row, "wasted_steps"));
    let steps = Axis::counts("Mean steps in a solve", lengths);
    let panels = groups.iter().flat_map(|&group| {
        let title = facts.title(std::slice::from_ref(group), Unfinished::LeftOut);
        [("Puzzles", &puzzles, counts(facts, group)), ("Steps", &steps, waste(group))].map(
            |(what, y, marks)| Panel {
                title: format!("{what}: {title}"),
                x: x.clone(),
                y: y.clone(),
                marks,
            },
        )
    });
    let mut chart =
        chart("Guess depth, and the steps wasted in failed branches", &subtitle, panels);
    chart.legend = vec![
        ("Steps that lead to the solution".into(), BLUE),
        ("Steps in failed branches".into(), VERMILION),
    ];
    Section::of_runs(facts, chart, all.iter().map(finding).collect(), Unfinished::LeftOut)
}

fn mean(row: Row<'_>, column: &str) -> f64 {
    row.number(column) / row.number("puzzles")
}

/// How high one percent of a group's puzzles is.
fn unit(facts: &Facts, group: &Group<'_>) -> f64 {
    if facts.study.is_split { 1.0 } else { group.total("puzzles") as f64 / 100.0 }
}

/// The puzzles at each depth.
fn counts(facts: &Facts, group: &Group<'_>) -> Vec<Mark> {
    let (whole, unit) = (group.total("puzzles"), unit(facts, group));
    let marks = group.rows.iter().flat_map(|&row| {
        let (depth, puzzles) = (row.number("guess_depth"), row.count("puzzles"));
        let text = if facts.study.is_split { percent(puzzles, whole) } else { grouped(puzzles) };
        let (height, bounds) =
            (100.0 * puzzles as f64 / whole as f64, bounds(row).map(|end| end * unit));
        [
            Mark::column(depth, BAR_WIDTH, [0.0, height * unit], GREY),
            Mark::interval_up(depth, bounds, INK),
            Mark::Label((depth, bounds[1]), text, Placing::Above),
        ]
    });
    marks.collect()
}

fn waste(group: &Group<'_>) -> Vec<Mark> {
    let mut marks = Vec::new();
    for &row in &group.rows {
        let (depth, useful) = (row.number("guess_depth"), mean(row, "path_steps"));
        let all = useful + mean(row, "wasted_steps");
        marks.push(Mark::column(depth, BAR_WIDTH, [0.0, useful], BLUE));
        if all > useful {
            marks.push(Mark::column(depth, BAR_WIDTH, [useful, all], VERMILION));
        }
        marks.push(Mark::Label(
            (depth, all),
            format!("{:.0}%", row.number("percent_wasted")),
            Placing::Above,
        ));
    }
    marks
}

fn finding(group: &Group<'_>) -> String {
    let Some(guessed) = group.only(|row| row.count("guess_depth") > 0) else {
        return format!("{} never guesses.", group.quoted());
    };
    let wasted = guessed.total("wasted_steps");
    format!(
        "{} guesses on {}, or {}, to a depth of at most {}, and there spends {} of its steps in \
         failed branches.",
        group.quoted(),
        counted(guessed.total("puzzles"), "puzzle"),
        share(guessed.total("puzzles"), group.total("puzzles")),
        guessed.most("guess_depth").count("guess_depth"),
        percent(wasted, wasted + guessed.total("path_steps")),
    )
}
