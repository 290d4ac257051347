//! How deep guesses go, and the steps that wrong ones waste.

use super::{Reader, Run, Section, by_run, findings};
use crate::adapters::chart::palette::{BLUE, SLATE, VERMILION};
use crate::adapters::chart::{Axis, Mark, Panel, Place};
use crate::adapters::store::workbench::Row;
use crate::engine::prose::{counted, grouped};
use crate::jobs::report::numbers::percent;

const BAR_WIDTH: f64 = 0.75;

pub(super) fn section(reader: &Reader<'_>) -> anyhow::Result<Section> {
    let depths = reader.ask("guess-depth")?;
    let mut runs = depths.runs();
    let findings = findings(&runs, finding);
    let mut subtitle =
        "Solves by the most guesses that they had open at once. Depth 0 is pure deduction."
            .to_owned();
    let guesses = |run: &Run<'_>| run.total("guesses") > 0;
    if runs.iter().any(guesses) && !runs.iter().all(guesses) {
        runs.retain(guesses);
        subtitle += " Runs that never guess are left out.";
    }
    let rows = || runs.iter().flat_map(|run| run.rows.iter().copied());
    // Wide enough that a lone bar still looks like one.
    let deepest = rows().map(|row| row.number("guess_depth")).fold(3.0, f64::max);
    let x = Axis::linear("Deepest guess", -0.6..deepest + 0.6).whole();
    let puzzles = Axis::counts("Puzzles", rows().map(|row| row.number("puzzles")));
    let lengths = rows().map(|row| mean(row, "path_steps") + mean(row, "wasted_steps"));
    let steps = Axis::counts("Mean steps in a solve", lengths);
    let mut chart =
        by_run("Guess depth, and the steps wasted in failed branches", &subtitle, &runs, |run| {
            [
                Panel {
                    title: format!("{}: puzzles", run.name),
                    x: x.clone(),
                    y: puzzles.clone(),
                    marks: counts(run),
                },
                Panel {
                    title: format!("{}: steps, and the share wasted", run.name),
                    x: x.clone(),
                    y: steps.clone(),
                    marks: waste(run),
                },
            ]
        });
    chart.legend = vec![
        ("Steps that lead to the solution".into(), BLUE),
        ("Steps in failed branches".into(), VERMILION),
    ];
    Ok(Section { findings, chart, evidence: vec![depths] })
}

fn mean(row: Row<'_>, column: &str) -> f64 {
    row.number(column) / row.number("puzzles")
}

fn counts(run: &Run<'_>) -> Vec<Mark> {
    let marks = run.rows.iter().flat_map(|row| {
        let (depth, puzzles) = (row.number("guess_depth"), row.number("puzzles"));
        [
            Mark::column(depth, BAR_WIDTH, [0.0, puzzles], SLATE),
            Mark::Label((depth, puzzles), grouped(puzzles as u64), Place::Above),
        ]
    });
    marks.collect()
}

fn waste(run: &Run<'_>) -> Vec<Mark> {
    let mut marks = Vec::new();
    for &row in &run.rows {
        let (depth, useful) = (row.number("guess_depth"), mean(row, "path_steps"));
        let all = useful + mean(row, "wasted_steps");
        marks.push(Mark::column(depth, BAR_WIDTH, [0.0, useful], BLUE));
        if all > useful {
            marks.push(Mark::column(depth, BAR_WIDTH, [useful, all], VERMILION));
        }
        marks.push(Mark::Label(
            (depth, all),
            format!("{:.0}%", row.number("percent_wasted")),
            Place::Above,
        ));
    }
    marks
}

fn finding(run: &Run<'_>) -> Option<String> {
    let guessed: Vec<_> =
        run.rows.iter().copied().filter(|row| row.count("guess_depth") > 0).collect();
    if guessed.is_empty() {
        return Some(format!("{} never guesses.", run.quoted()));
    }
    let guessed = Run { name: run.name.clone(), rows: guessed };
    let wasted = guessed.total("wasted_steps");
    Some(format!(
        "{} guesses on {}, to a depth of at most {}, and there spends {} of its steps in failed branches.",
        run.quoted(),
        counted(guessed.total("puzzles"), "puzzle"),
        guessed.most("guess_depth").count("guess_depth"),
        percent(wasted, wasted + guessed.total("path_steps")),
    ))
}
