//! How a source's own labels or times agree with ER and with effort.

use super::section::{Section, Worked, chart, rating_label};
use crate::adapters::chart::numbers::{brief, n_of};
use crate::adapters::chart::{Axis, Mark, Panel, extent, palette, placed};
use crate::engine::prose::{counted, grouped};
use crate::jobs::report::facts::Facts;
use crate::jobs::report::fields::{Case, Column, MOST_ENTRIES};
use crate::jobs::report::statistics::{Estimate, Sample, correlation};
use crate::jobs::report::words::{self, abridged, quoted};
use crate::table::{Table, Value};

/// The names of its tables.
pub const TABLES: [&str; 2] = ["agreement", "disagreements"];

/// A column of numbers is cut into about this many equal parts.
const BANDS: usize = 8;
/// How many puzzles are listed for a column.
const OUTLIERS: usize = 10;

/// What a column is held against.
type Measure = fn(&Case) -> f64;
const MEASURES: [(&str, Measure); 2] = [("ER", |case| case.er), ("effort", |case| case.effort)];

/// The puzzles with one label, or with a range of numbers.
struct Band {
    name: String,
    puzzles: usize,
    /// For each of the measures.
    medians: [Estimate; 2],
}

pub fn section(facts: &Facts) -> Section {
    if facts.columns.is_empty() {
        return Section::Omitted;
    }
    let mut summary = table(&[
        "source",
        "field",
        "value",
        "puzzles",
        "median_er",
        "median_er_low",
        "median_er_high",
        "median_effort",
        "median_effort_low",
        "median_effort_high",
    ]);
    let mut outliers =
        table(&["source", "field", "line", "puzzle_id", "value", "er", "effort", "er_is"]);
    let mut panels = Vec::new();
    for column in &facts.columns {
        let (bands, names) =
            (bands(column), [&column.source.label, &column.key].map(|name| name.as_str().into()));
        panels.extend([0, 1].map(|measure| panel(facts, column, &bands, measure)));
        for Band { name, puzzles, medians } in bands {
            let medians =
                medians.into_iter().flat_map(|own| [own.value, own.bounds[0], own.bounds[1]]);
            let counts = [Value::Text(name), Value::Integer(puzzles as i64)];
            summary.values.extend(names.iter().cloned().chain(counts).chain(medians.map(rounded)));
        }
        for (case, is_higher) in disagreeing(column) {
            let line = if case.line > 0 { Value::Integer(case.line as i64) } else { Value::Null };
            let side = if is_higher { "higher" } else { "lower" };
            outliers.values.extend(names.clone());
            outliers.values.extend([
                line,
                case.puzzle.into(),
                Value::Text(written(column, case.value)),
            ]);
            outliers.values.extend([rounded(case.er), rounded(case.effort), side.into()]);
        }
    }
    let chart = chart(
        "The sources' own labels and times, against ER and effort",
        "The median of the puzzles with each label, or in each range of a column's numbers, with its \
         95% interval. Their number stands in brackets.",
        panels,
    );
    let tables = vec![
        Worked {
            name: TABLES[1],
            heading: "The puzzles whose rank by ER is furthest from their rank by the column",
            is_folded: false,
            table: outliers,
        },
        Worked { name: TABLES[0], heading: "Table: the medians", is_folded: true, table: summary },
    ];
    Section::Drawn(
        chart,
        facts.columns.iter().map(|column| finding(column).into()).collect(),
        tables,
    )
}

fn table(columns: &[&str]) -> Table {
    Table { columns: columns.iter().map(|&name| name.into()).collect(), values: Vec::new() }
}

fn rounded(number: f64) -> Value {
    if number.is_finite() { Value::Real((number * 100.0).round() / 100.0) } else { Value::Null }
}

/// A value as its label, or as a number.
fn written(column: &Column, value: f64) -> String {
    column.labels.get(value as usize).map_or_else(|| brief(value), |label| abridged(label))
}

fn bands(column: &Column) -> Vec<Band> {
    let mut cases: Vec<_> = column.cases.iter().collect();
    cases.sort_by(|a, b| a.value.total_cmp(&b.value));
    let alike = cases.chunk_by(|a, b| a.value == b.value);
    let is_coarse = !column.labels.is_empty() || alike.clone().count() <= 2 * BANDS;
    let size = if is_coarse { 1 } else { cases.len().div_ceil(BANDS).max(6) };
    let mut bands: Vec<Vec<&Case>> = Vec::new();
    for cases in alike {
        match bands.last_mut().filter(|band| band.len() < size) {
            Some(band) => band.extend(cases),
            None => bands.push(cases.into()),
        }
    }
    let band = |cases: Vec<&Case>| {
        let [er, effort] = MEASURES
            .map(|(_, of)| Sample::from_iter(cases.iter().map(|case| (of(case), 1))).median());
        let [least, most] = [cases.first()?, cases.last()?].map(|case| written(column, case.value));
        let name = if least == most { least } else { format!("{least} to {most}") };
        Some(Band { name, puzzles: cases.len(), medians: [er?, effort?] })
    };
    bands.into_iter().filter_map(band).collect()
}

fn panel(facts: &Facts, column: &Column, bands: &[Band], measure: usize) -> Panel {
    let colour = palette::series(column.source.rank.unwrap_or(0));
    let medians = || placed(bands.iter().map(|band| band.medians[measure]));
    let bounded = medians().filter(|(_, median)| median.bounds[0].is_finite());
    let mut marks: Vec<_> =
        bounded.map(|(y, median)| Mark::interval_across(y, median.bounds, colour)).collect();
    marks.push(Mark::Dots(medians().map(|(y, median)| (median.value, y)).collect(), colour));
    let values =
        medians().flat_map(|(_, median)| [median.value, median.bounds[0], median.bounds[1]]);
    let span = extent(values.filter(|value| value.is_finite())).unwrap_or(0.0..1.0);
    let label =
        if measure == 0 { rating_label(facts.study.scale()) } else { "Effort score".into() };
    let (name, of) = MEASURES[measure];
    let rho = agreement(column, of).map(|rho| format!(", ρ\u{a0}=\u{a0}{}", words::rho(rho.value)));
    let names =
        bands.iter().map(|band| format!("{} ({})", band.name, grouped(band.puzzles as u64)));
    Panel {
        title: format!(
            "{}: {name} ({}{})",
            column.source.name,
            n_of(column.cases.len() as u64),
            rho.unwrap_or_default()
        ),
        x: Axis::linear(&label, span.start - 0.3..span.end + 0.3),
        y: Axis::categories(&abridged(&column.key), names),
        marks,
    }
}

fn agreement(column: &Column, measure: Measure) -> Option<Estimate> {
    correlation(
        &column.cases.iter().map(|case| ([case.value, measure(case)], 1.0)).collect::<Vec<_>>(),
    )
}

/// The cases whose ranks by the column and by ER are furthest apart, each with whether ER puts it higher.
fn disagreeing(column: &Column) -> Vec<(&Case, bool)> {
    // A column such as a share of players who finished falls as puzzles get harder.
    let falls = agreement(column, MEASURES[0].1)
        .is_some_and(|rho| rho.bounds[1] < 0.0 && column.labels.is_empty());
    let sign = if falls { -1.0 } else { 1.0 };
    let ranks = |of: &dyn Fn(&Case) -> f64| {
        let mut sorted: Vec<_> = column.cases.iter().map(of).collect();
        sorted.sort_by(f64::total_cmp);
        let places = |value: f64| {
            [sorted.partition_point(|&v| v < value), sorted.partition_point(|&v| v <= value)]
        };
        column
            .cases
            .iter()
            .map(|case| places(of(case)).map(|place| place as i64))
            .collect::<Vec<_>>()
    };
    let (own, by_er) = (ranks(&|case| sign * case.value), ranks(&|case| case.er));
    // Tied cases share a range of ranks, and ranges that overlap agree.
    let gap = |index: usize| (by_er[index][0] - own[index][1]).max(own[index][0] - by_er[index][1]);
    let mut order: Vec<_> = (0..own.len()).filter(|&index| gap(index) >= 0).collect();
    order.sort_by_key(|&index| (-gap(index), column.cases[index].line));
    order
        .into_iter()
        .take(OUTLIERS)
        .map(|index| (&column.cases[index], by_er[index][0] > own[index][0]))
        .collect()
}

fn finding(column: &Column) -> String {
    let [er, effort] =
        MEASURES.map(|(_, of)| agreement(column, of).map_or("none".into(), words::correlation));
    let mut sentence = format!(
        "In {}, over {}, the rank correlation of {} is {er} with ER, and {effort} with effort.",
        column.source.name,
        counted(column.cases.len() as u64, "rated puzzle"),
        quoted(&column.key),
    );
    if column.is_ordered_by_er {
        sentence += " The order of its labels is not known, so they are ranked by mean ER, which flatters both.";
    }
    if column.is_sampled {
        sentence += &format!(
            " These are a sample, since the source has over {} entries.",
            grouped(MOST_ENTRIES)
        );
    }
    sentence
}
