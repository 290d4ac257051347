//! The share of each source that is solved as each rule is added.

use std::cmp::Reverse;

use super::section::{Section, bounds, chart, is_single};
use crate::adapters::arrange::Arrange;
use crate::adapters::chart::numbers::{n_of, percent};
use crate::adapters::chart::{Axis, Mark, Panel, Placing, Point, palette, placed};
use crate::engine::prose::counted;
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::jobs::report::study::Source;
use crate::jobs::report::words;
use crate::table::Row;

const UNFINISHED: Unfinished = Unfinished::Counted("as unsolved");

pub fn section(facts: &Facts) -> Section {
    let runs = facts.by_run("coverage");
    let lines: Vec<_> = runs.iter().map(|run| by_source(facts, run)).collect();
    let panels = (runs.iter().zip(&lines))
        .map(|(run, lines)| panel(facts.title(std::slice::from_ref(run), UNFINISHED), lines));
    let mut chart = chart(
        "Puzzles solved with no guess, as each rule is added",
        "Each point is the share of a source whose hardest rule is this one or one above it, with its 95% interval.",
        panels,
    );
    for source in &facts.study.sources {
        let mut own = lines
            .iter()
            .flatten()
            .filter(|line| line.source.is_some_and(|own| own.id == source.id));
        let (Some(first), Some(_)) = (own.next(), source.rank) else { continue };
        // Runs on different puzzles have an n each, which the findings give.
        let size = first.rows[0].count("puzzles");
        let is_common = own.all(|line| line.rows[0].count("puzzles") == size);
        let size = if is_common { format!(" ({})", n_of(size)) } else { String::new() };
        chart.legend.push((format!("{}{size}", source.name), first.colour()));
    }
    let others = facts.study.holders().filter(|source| source.rank.is_none()).count() as u64;
    chart.legend.extend((others > 0).then(|| (counted(others, "other"), palette::GREY)));
    let coloured = lines.iter().flatten().filter(|line| rank(line).is_some());
    Section::of_runs(facts, chart, coloured.map(finding).collect(), UNFINISHED)
}

/// The rule beyond singles whose addition to a run solves most of a source, with that share.
pub fn greatest_gain(facts: &Facts, run: &str, source: &Source) -> Option<String> {
    let rows = facts.rows("coverage");
    let is_own =
        |row: &Row<'_>| row.count("source_id") as i64 == source.id && row.text("run") == run;
    let line = Group { run: None, source: None, part: 0, rows: rows.filter(is_own).collect() };
    beyond_singles(&line).map(|(rules, gain)| format!("{rules}, {gain}"))
}

/// The rule that gains the most of those that are not singles, and how much.
fn beyond_singles(line: &Group<'_>) -> Option<(String, String)> {
    let gains = line.only(|row| row.count("added") > 0 && !is_single(row))?;
    Some((gains.leading("added", "rule"), gain(gains.most("added"))))
}

fn by_source<'a>(facts: &'a Facts, run: &Group<'a>) -> Vec<Group<'a>> {
    let with_source = |line: Group<'a>| Group {
        source: facts.study.source(line.rows[0].count("source_id")),
        ..line
    };
    run.chunks("source_id").into_iter().map(with_source).collect()
}

fn rank(line: &Group<'_>) -> Option<usize> {
    line.source?.rank
}

fn panel(title: String, lines: &[Group<'_>]) -> Panel {
    let mut ordered: Vec<_> = lines.iter().collect();
    // The grey lines lie under the others.
    ordered.arrange_by_key(|line| rank(line).map(Reverse));
    let mut marks = Vec::new();
    for line in ordered {
        let points: Vec<_> = placed(line.numbers("percent")).map(|(y, share)| (share, y)).collect();
        marks.push(Mark::Line(
            staircase(&points),
            rank(line).map_or(palette::GREY, palette::series),
        ));
        let rises = placed(&line.rows).filter(|(_, row)| row.count("added") > 0);
        for (y, &row) in rises.filter(|_| rank(line).is_some()) {
            marks.push(Mark::interval_across(y, bounds(row), line.colour()));
            let label = Mark::Label((bounds(row)[1], y), share(row), Placing::Beside);
            marks.extend((lines.len() == 1).then_some(label));
        }
        marks.extend(rank(line).map(|rank| Mark::Dots(points, palette::series(rank))));
    }
    let x = Axis::percentages("Puzzles solved", -3.0..if lines.len() == 1 { 118.0 } else { 101.0 });
    let y = Axis::categories("Rule added", lines[0].rows.iter().map(|row| row.text("rule")));
    Panel { title, x, y, marks }
}

/// Down, then across: nothing is gained between one rule and the next.
fn staircase(points: &[Point]) -> Vec<Point> {
    let stairs = points.windows(2).flat_map(|pair| [(pair[0].0, pair[1].1), pair[1]]);
    points.iter().copied().take(1).chain(stairs).collect()
}

fn share(row: Row<'_>) -> String {
    percent(row.count("solved"), row.count("puzzles"))
}

fn gain(row: Row<'_>) -> String {
    percent(row.count("added"), row.count("puzzles"))
}

fn finding(line: &Group<'_>) -> String {
    let (best, last) = (line.most("added"), line.rows[line.rows.len() - 1]);
    let puzzles = counted(last.count("puzzles"), "puzzle");
    let solved = words::share(last.count("solved"), last.count("puzzles"));
    let mut sentence = format!("{} solves {solved} of {puzzles} with no guess", line.quoted());
    if best.count("added") > 0 {
        sentence +=
            &format!("; adding {} gains the most, {}", line.leading("added", "rule"), gain(best));
    }
    let lags = |row: Row<'_>| is_single(row) || row.count("added") < best.count("added");
    match beyond_singles(line).filter(|_| line.rows.iter().all(|&row| lags(row))) {
        Some((rules, gain)) => format!("{sentence}, and beyond singles {rules}, {gain}."),
        None => sentence + ".",
    }
}
