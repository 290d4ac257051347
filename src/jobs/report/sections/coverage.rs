//! The share of each source that is solved as each rule is added.

use std::cmp::Reverse;
use std::path::Path;

use super::{Evidence, Reader, Run, Section, abridged, by_run, findings, placed};
use crate::adapters::chart::{Axis, Mark, Panel, Place, Point, palette};
use crate::adapters::store::workbench::Row;
use crate::engine::prose::grouped;
use crate::jobs::report::numbers::percent;

pub(super) fn section(reader: &Reader<'_>) -> anyhow::Result<Section> {
    let coverage = reader.ask("coverage")?;
    let (runs, sources) = (coverage.runs(), largest_first(&coverage));
    let mut chart = by_run(
        "Puzzles solved with no guess, as each rule is added",
        "Each point is the share of a source whose hardest rule is this one or one above it.",
        &runs,
        |run| [panel(run, &sources)],
    );
    chart.legend = palette::legend(sources.iter().map(|&source| name(source, sources.len())));
    Ok(Section { findings: findings(&runs, finding), chart, evidence: vec![coverage] })
}

/// A row for each source. Only the first few get a colour.
fn largest_first(coverage: &Evidence) -> Vec<Row<'_>> {
    let mut sources: Vec<_> = coverage.table.rows().collect();
    sources.sort_by_cached_key(|row| (row.count("source_id"), Reverse(row.count("puzzles"))));
    sources.dedup_by_key(|row| row.count("source_id"));
    sources.sort_by_cached_key(|row| Reverse(row.count("puzzles")));
    sources
}

/// File names may repeat, so among several sources each has its number too.
fn name(source: Row<'_>, sources: usize) -> String {
    let path = source.text("source");
    let file = Path::new(&*path).file_name().map_or(path.clone(), |name| name.to_string_lossy());
    let number =
        if sources > 1 { format!("{}: ", source.count("source_id")) } else { String::new() };
    format!("{number}{file} (n\u{a0}=\u{a0}{})", grouped(source.count("puzzles")))
}

fn by_source<'r, 'a>(run: &'r Run<'a>) -> Vec<&'r [Row<'a>]> {
    run.rows.chunk_by(|a, b| a.value("source_id") == b.value("source_id")).collect()
}

fn panel(run: &Run<'_>, sources: &[Row<'_>]) -> Panel {
    let rank = |rows: &[Row<'_>]| {
        let mut coloured = sources.iter().take(palette::SERIES.len());
        coloured
            .position(|source| source.value("source_id") == rows[0].value("source_id"))
            .unwrap_or(usize::MAX)
    };
    let mut lines = by_source(run);
    // The largest source is drawn last, on top.
    lines.sort_by_key(|rows| Reverse(rank(rows)));
    let mut marks = Vec::new();
    for rows in &lines {
        let points: Vec<_> = placed(*rows).map(|(y, row)| (row.number("percent"), y)).collect();
        let colour = palette::series(rank(rows));
        marks.push(Mark::Line(staircase(&points), colour));
        if lines.len() == 1 {
            let rises = points.iter().zip(*rows).filter(|(_, row)| row.count("added") > 0);
            marks.extend(rises.map(|(&point, row)| Mark::Label(point, share(*row), Place::Beside)));
        }
        if colour != palette::GREY {
            marks.push(Mark::Dots(points, colour));
        }
    }
    let end = if lines.len() == 1 { 118.0 } else { 103.0 };
    let x = Axis::linear("Puzzles solved", -3.0..end).written(|share| format!("{share}%"));
    let y = Axis::categories("Rule added", lines[0].iter().map(|row| row.text("rule")));
    Panel { title: run.name.to_string(), x, y, marks }
}

/// Down, then across: nothing is gained between one rule and the next.
fn staircase(points: &[Point]) -> Vec<Point> {
    let stairs = points.windows(2).flat_map(|pair| [(pair[0].0, pair[1].1), pair[1]]);
    points.iter().copied().take(1).chain(stairs).collect()
}

fn share(row: Row<'_>) -> String {
    percent(row.count("solved"), row.count("puzzles"))
}

fn finding(run: &Run<'_>) -> Option<String> {
    let mut ends: Vec<_> =
        by_source(run).into_iter().filter_map(|rows| rows.last().copied()).collect();
    let exact = |row: &Row<'_>| row.number("solved") / row.number("puzzles");
    ends.sort_by(|a, b| exact(a).total_cmp(&exact(b)));
    let (least, most, name) = (*ends.first()?, *ends.last()?, run.quoted());
    let best = run.most("added");
    Some(match ends.len() {
        1 if best.count("added") > 0 => format!(
            "{name} solves {} with no guess; adding {} gains the most, {} of the puzzles.",
            share(most),
            best.text("rule"),
            percent(best.count("added"), best.count("puzzles")),
        ),
        _ if share(least) == share(most) => {
            format!("{name} solves {} of each source with no guess.", share(most))
        }
        _ => format!(
            "With no guess, {name} solves from {} of {} to {} of {}.",
            share(least),
            abridged(&least.text("source")),
            share(most),
            abridged(&most.text("source")),
        ),
    })
}
