//! How long solves take, and which take longest.

use super::section::{Section, chart, offset, runs, source_legend};
use crate::adapters::chart::numbers::{Notation, duration};
use crate::adapters::chart::palette::{BLUE, VERMILION};
use crate::adapters::chart::{Axis, Mark, Panel, Placing, placed};
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::jobs::report::words::{interval, with};
use crate::table::as_number;

const UNFINISHED: Unfinished = Unfinished::Counted("with the time at which they were stopped");

/// The columns that are drawn, with their names. A lone group has its slowest puzzles for the last.
const PERCENTILES: [(&str, &str); 7] = [
    ("fastest", "fastest"),
    ("p25", "25th percentile"),
    ("median", "median"),
    ("p75", "75th percentile"),
    ("p90", "90th percentile"),
    ("p99", "99th percentile"),
    ("slowest", "slowest"),
];

pub fn section(facts: &Facts) -> Section {
    let (groups, slowest) = (facts.by_run("timing"), facts.by_run("slowest"));
    let times =
        groups.iter().flat_map(|group| group.numbers("fastest").chain(group.numbers("slowest")));
    let x = Axis::log("Time for one puzzle (log scale)", times).written(Notation::Duration);
    let panels = runs(&groups).map(|run| {
        let own =
            slowest.iter().find(|slowest| slowest.run == run[0].run && slowest.source.is_none());
        let (names, marks) = own.map_or_else(|| compared(run), |own| alone(&run[0], own));
        Panel {
            title: facts.title(run, UNFINISHED),
            x: x.clone(),
            y: Axis::categories("Solve", names),
            marks,
        }
    });
    let title = "Time to solve a puzzle: percentiles and the slowest";
    let mut chart =
        chart(title, "Processor time, without storing. The median has its 95% interval.", panels);
    chart.legend = source_legend(facts);
    if chart.legend.is_empty() {
        chart.legend =
            vec![("Percentiles".into(), BLUE), ("The slowest puzzles".into(), VERMILION)];
    }
    Section::of_runs(facts, chart, groups.iter().map(finding).collect(), UNFINISHED)
}

fn compared(sources: &[Group<'_>]) -> (Vec<String>, Vec<Mark>) {
    let dots = sources.iter().enumerate().flat_map(|(index, group)| {
        let offset = offset(index, sources.len());
        let times = placed(PERCENTILES.map(|(column, _)| group.rows[0].number(column)));
        let dots = Mark::Dots(times.map(|(y, x)| (x, y + offset)).collect(), group.colour());
        error_bar(group, offset).into_iter().chain([dots])
    });
    (PERCENTILES.map(|(_, name)| name.into()).into(), dots.collect())
}

fn alone(run: &Group<'_>, slowest: &Group<'_>) -> (Vec<String>, Vec<Mark>) {
    let [percentiles @ .., _] =
        PERCENTILES.map(|(column, name)| (name.to_owned(), run.rows[0].number(column)));
    let puzzles = (slowest.rows.iter().rev())
        .map(|row| (format!("puzzle {}", row.count("puzzle_id")), row.number("micros")));
    let (names, times): (Vec<_>, Vec<_>) = percentiles.into_iter().chain(puzzles).unzip();
    let mut points: Vec<_> = placed(times).map(|(y, micros)| (micros, y)).collect();
    let mut marks: Vec<_> = points
        .iter()
        .map(|&point| Mark::Label(point, duration(point.0), Placing::Beside))
        .collect();
    marks.extend([
        Mark::Dots(points.split_off(PERCENTILES.len() - 1), VERMILION),
        Mark::Dots(points, BLUE),
    ]);
    marks.extend(error_bar(run, 0.0));
    (names, marks)
}

fn bounds(group: &Group<'_>) -> Option<[f64; 2]> {
    let [low, high] =
        ["median_low", "median_high"].map(|bound| as_number(group.rows[0].value(bound)));
    Some([low?, high?])
}

fn error_bar(group: &Group<'_>, offset: f64) -> Option<Mark> {
    let y = PERCENTILES.iter().position(|&(column, _)| column == "median")? as f64;
    Some(Mark::interval_across(y + offset, bounds(group)?, group.colour()))
}

fn finding(group: &Group<'_>) -> String {
    let time = |column| duration(group.rows[0].number(column));
    match group.total("solves") {
        1 => format!("The one solve of {} took {}.", group.quoted(), time("median")),
        _ => format!(
            "The median solve of {} takes {}, 99% take at most {}, and the slowest {}.",
            group.quoted(),
            with(
                time("median"),
                bounds(group).map(|ends| interval(ends, duration)).unwrap_or_default()
            ),
            time("p99"),
            time("slowest"),
        ),
    }
}
