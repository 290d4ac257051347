//! The share of each source that is solved as each rule is added.

use std::cmp::Reverse;

use super::section::{Section, chart, is_single};
use crate::adapters::chart::numbers::{n_of, percent};
use crate::adapters::chart::{Axis, Mark, Panel, Place, Point, palette, placed};
use crate::engine::prose::counted;
use crate::jobs::report::facts::Facts;
use crate::jobs::report::groups::{Group, Unfinished};
use crate::jobs::report::study::Source;
use crate::table::Row;

const UNFINISHED: Unfinished = Unfinished::Counted("as unsolved");

pub fn section(facts: &Facts) -> Section {
    let runs = facts.by_run("coverage");
    let lines: Vec<_> = runs.iter().map(|run| by_source(facts, run)).collect();
    let panels = (runs.iter().zip(&lines))
        .map(|(run, lines)| panel(facts.title(std::slice::from_ref(run), UNFINISHED), lines));
    let mut chart = chart(
        "Puzzles solved with no guess, as each rule is added",
        "Each point is the share of a source whose hardest rule is this one or one above it.",
        panels,
    );
    for source in &facts.study.sources {
        let mut own = lines
            .iter()
            .flatten()
            .filter(|line| line.source.is_some_and(|own| own.id == source.id));
        let (Some(first), Some(_)) = (own.next(), source.rank) else { continue };
        // Runs that share no puzzle have an n each, which the findings give.
        let size = first.rows[0].count("puzzles");
        let is_common = own.all(|line| line.rows[0].count("puzzles") == size);
        let size = if is_common { format!(" ({})", n_of(size)) } else { String::new() };
        chart.legend.push((format!("{}{size}", source.name), first.colour()));
    }
    let others = facts.study.sources.iter().filter(|source| source.rank.is_none()).count() as u64;
    chart.legend.extend((others > 0).then(|| (counted(others, "other"), palette::GREY)));
    let coloured = lines.iter().flatten().filter(|line| rank(line).is_some());
    Section::of_runs(facts, chart, coloured.map(finding).collect(), UNFINISHED)
}

/// The rule beyond singles whose addition to a run solves most of a source, with that share.
pub fn greatest_gain(facts: &Facts, run: &str, source: &Source) -> Option<String> {
    let rows = facts.of("coverage").tables.iter().flat_map(|table| table.rows());
    beyond_singles(
        rows.filter(|row| row.count("source_id") as i64 == source.id && row.text("run") == run),
    )
    .map(|row| format!("{} ({})", row.text("rule"), gain(row)))
}

fn beyond_singles<'a>(rows: impl Iterator<Item = Row<'a>>) -> Option<Row<'a>> {
    let gains = rows.filter(|row| row.count("added") > 0 && !is_single(*row));
    gains.min_by_key(|row| Reverse(row.count("added")))
}

fn by_source<'a>(facts: &'a Facts, run: &Group<'a>) -> Vec<Group<'a>> {
    let sources = &facts.study.sources;
    let with_source = |line: Group<'a>| {
        let id = line.rows[0].count("source_id") as i64;
        let source =
            sources.binary_search_by_key(&id, |source| source.id).ok().map(|at| &sources[at]);
        Group { source, ..line }
    };
    run.chunks("source_id").into_iter().map(with_source).collect()
}

fn rank(line: &Group<'_>) -> Option<usize> {
    line.source?.rank
}

fn panel(title: String, lines: &[Group<'_>]) -> Panel {
    let mut ordered: Vec<_> = lines.iter().collect();
    // The grey lines lie under the others.
    ordered.sort_by_key(|line| rank(line).map(Reverse));
    let mut marks = Vec::new();
    for line in ordered {
        let points: Vec<_> = placed(line.numbers("percent")).map(|(y, share)| (share, y)).collect();
        marks.push(Mark::Line(
            staircase(&points),
            rank(line).map_or(palette::GREY, palette::series),
        ));
        if lines.len() == 1 {
            let rises = points.iter().zip(&line.rows).filter(|(_, row)| row.count("added") > 0);
            marks.extend(rises.map(|(&point, row)| Mark::Label(point, share(*row), Place::Beside)));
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
    let mut sentence =
        format!("{} solves {} of {puzzles} with no guess", line.quoted(), share(last));
    if best.count("added") > 0 {
        sentence += &format!("; adding {} gains the most, {}", best.text("rule"), gain(best));
    }
    match beyond_singles(line.rows.iter().copied()) {
        Some(next) if next.value("rule") != best.value("rule") => {
            format!("{sentence}, and beyond singles {}, {}.", next.text("rule"), gain(next))
        }
        _ => sentence + ".",
    }
}
