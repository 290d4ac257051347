//! How long solves take, and which take longest.

use super::{Reader, Run, Section, by_run, findings, placed};
use crate::adapters::chart::palette::{BLUE, VERMILION};
use crate::adapters::chart::{Axis, Mark, Panel, Place};
use crate::adapters::store::workbench::Row;
use crate::jobs::report::numbers::duration;

/// The columns that are drawn, with their names.
const PERCENTILES: [(&str, &str); 6] = [
    ("fastest", "fastest"),
    ("p25", "25th percentile"),
    ("median", "median"),
    ("p75", "75th percentile"),
    ("p90", "90th percentile"),
    ("p99", "99th percentile"),
];

pub(super) fn section(reader: &Reader<'_>) -> anyhow::Result<Section> {
    let (timing, slowest) = (reader.ask("timing")?, reader.ask("slowest")?);
    let runs = timing.runs();
    let times = timing.numbers("fastest").chain(slowest.numbers("micros"));
    let x = Axis::log("Time for one puzzle (log scale)", times).written(duration);
    let mut chart = by_run(
        "Time to solve a puzzle: percentiles and the slowest",
        "Processor time, without storing. A solve that timed out counts with the time at which it was stopped.",
        &runs,
        |run| {
            [panel(run, slowest.table.rows().filter(|row| row.text("run") == run.name), x.clone())]
        },
    );
    chart.legend = vec![("Percentiles".into(), BLUE), ("The slowest puzzles".into(), VERMILION)];
    Ok(Section { findings: findings(&runs, finding), chart, evidence: vec![timing, slowest] })
}

fn panel<'a>(run: &Run<'_>, slowest: impl Iterator<Item = Row<'a>>, x: Axis) -> Panel {
    let mut puzzles: Vec<_> = slowest
        .map(|row| (format!("puzzle {}", row.count("puzzle_id")), row.number("micros")))
        .collect();
    puzzles.reverse();
    let percentiles =
        PERCENTILES.map(|(column, name)| (name.to_owned(), run.rows[0].number(column)));
    let (names, times): (Vec<_>, Vec<_>) = percentiles.into_iter().chain(puzzles).unzip();
    let mut points: Vec<_> = placed(times).map(|(y, micros)| (micros, y)).collect();
    let mut marks: Vec<_> =
        points.iter().map(|&point| Mark::Label(point, duration(point.0), Place::Beside)).collect();
    marks.extend([
        Mark::Dots(points.split_off(PERCENTILES.len()), VERMILION),
        Mark::Dots(points, BLUE),
    ]);
    Panel { title: run.name.to_string(), x, y: Axis::categories("Solve", names), marks }
}

fn finding(run: &Run<'_>) -> Option<String> {
    let time = |column| duration(run.rows[0].number(column));
    Some(match run.total("solves") {
        1 => format!("The one solve of {} took {}.", run.quoted(), time("median")),
        _ => format!(
            "The median solve of {} takes {}, 99% take at most {}, and the slowest {}.",
            run.quoted(),
            time("median"),
            time("p99"),
            time("slowest"),
        ),
    })
}
