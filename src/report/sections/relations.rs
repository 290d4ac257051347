//! How ratings go with the number of clues and with effort.

use std::collections::BTreeMap;

use super::ratings::ER;
use super::{Evidence, Reader, Section, UNRATED};
use crate::report::chart::palette::Shading;
use crate::report::chart::{Axis, Chart, Mark, Panel, extent};
use crate::report::numbers::spearman;

/// Ratings are binned, since single tenths are mostly empty.
const BAND: f64 = 0.5;
const SHADING: Shading = Shading([0.01, 0.1, 0.3, 1.0, 3.0, 10.0]);
/// A correlation of fewer puzzles than this says too little to be a finding.
const FEWEST_CORRELATED: f64 = 10.0;

pub fn section(reader: &Reader<'_>) -> anyhow::Result<Section> {
    let (clues, effort) = (reader.ask("rating-by-clues")?, reader.ask("rating-by-effort")?);
    let mut chart = Chart {
        title: "Rating against clues, and against effort".into(),
        subtitle: UNRATED.into(),
        ..Chart::default()
    };
    let mut findings = Vec::new();
    if let Some(ratings) = extent(clues.numbers("er")) {
        chart.subtitle = format!(
            "Each tile is shaded by its share of the rated puzzles, in bands of {BAND} ER."
        );
        chart.legend = SHADING.legend();
        let y = Axis::linear(ER, 1.0..(ratings.end + BAND).ceil().max(5.0)).whole();
        let (x, marks) = tiles(&clues, "clues", 1.0);
        chart.panels.push(Panel {
            title: title(&clues, "clues"),
            x: Axis::linear("Clues", x).whole(),
            y: y.clone(),
            marks,
        });
        let (x, marks) = tiles(&effort, "effort", 0.1);
        chart.panels.push(Panel {
            title: title(&effort, "effort"),
            x: Axis::linear("Effort score", x),
            y,
            marks,
        });
        findings.extend(finding(&clues, "clues", "the number of clues"));
        findings.extend(finding(&effort, "effort", "effort (taken to the nearest tenth)"));
    }
    Ok(Section { findings, chart, evidence: vec![clues, effort] })
}

/// The tiles of a column whose values are `step` apart, and a range that holds at least ten steps.
fn tiles(counts: &Evidence, column: &str, step: f64) -> (std::ops::Range<f64>, Vec<Mark>) {
    let rated: f64 = counts.numbers("puzzles").sum();
    let mut bins = BTreeMap::new();
    for row in counts.table.rows() {
        let bin = ((row.number(column) / step).round() as i32, (row.number("er") / BAND) as i32);
        *bins.entry(bin).or_insert(0.0) += row.number("puzzles");
    }
    let marks = bins.into_iter().map(|((across, band), puzzles)| {
        let middle = (f64::from(across) * step, (f64::from(band) + 0.5) * BAND);
        Mark::tile(middle, (step, BAND), SHADING.of(100.0 * puzzles / rated).0)
    });
    let span = extent(counts.numbers(column)).unwrap_or(0.0..0.0);
    let margin = (5.0 * step - (span.end - span.start) / 2.0).max(step);
    (span.start - margin..span.end + margin, marks.collect())
}

fn correlation(counts: &Evidence, column: &str) -> Option<String> {
    let cases: Vec<_> = (counts.table.rows())
        .map(|row| ([row.number(column), row.number("er")], row.number("puzzles")))
        .collect();
    let rho =
        spearman(&cases).filter(|_| counts.numbers("puzzles").sum::<f64>() >= FEWEST_CORRELATED)?;
    Some(format!("{rho:.2}").replace("-0.00", "0.00").replace('-', "−"))
}

fn title(counts: &Evidence, column: &str) -> String {
    let rho = correlation(counts, column).map(|rho| format!(" (Spearman's ρ = {rho})"));
    format!("Against {column}{}", rho.unwrap_or_default())
}

fn finding(counts: &Evidence, column: &str, name: &str) -> Option<String> {
    correlation(counts, column)
        .map(|rho| format!("The rank correlation of the rating with {name} is {rho}."))
}
