//! How ratings go with the number of clues and with effort.

use std::collections::BTreeMap;

use plotters::style::RGBColor;

use super::ratings::ER;
use super::{Evidence, Reader, Section, UNRATED, median};
use crate::adapters::chart::palette::{SERIES, Shading};
use crate::adapters::chart::{Axis, Chart, Mark, Panel, Point, extent};
use crate::adapters::store::workbench::Row;
use crate::engine::statistics::spearman;

/// Ratings are binned, since single tenths are mostly empty.
const BAND: f64 = 0.5;
/// A median or a correlation of fewer puzzles than this says too little to be shown.
const FEWEST: f64 = 10.0;
const MEDIAN: RGBColor = SERIES[4];

pub(super) fn section(reader: &Reader<'_>) -> anyhow::Result<Section> {
    let counts = reader.ask("rating-by-clues-and-effort")?;
    let (clues, effort) = (Map::new(&counts, "clues", 1.0), Map::new(&counts, "effort", 0.1));
    let mut chart = Chart {
        title: "Rating against clues, and against effort".into(),
        subtitle: UNRATED.into(),
        ..Chart::default()
    };
    if let Some(puzzles) = extent(clues.tiles.values().chain(effort.tiles.values()).copied()) {
        let shading = Shading::of_counts(puzzles.end);
        chart.subtitle = format!(
            "Each tile is shaded by how many puzzles it holds, in bands of {BAND} ER. \
             Columns of at least {FEWEST} puzzles show their median."
        );
        chart.legend = shading.legend("");
        chart.legend.push(("median".into(), MEDIAN));
        chart.panels = vec![clues.panel("Clues", &shading), effort.panel("Effort score", &shading)];
    }
    let finding = |map: &Map<'_>, name| {
        Some(format!("The rank correlation of the rating with {name} is {}.", map.correlation()?))
    };
    let findings =
        [finding(&clues, "the number of clues"), finding(&effort, "effort, to the nearest tenth,")];
    Ok(Section {
        findings: findings.into_iter().flatten().collect(),
        chart,
        evidence: vec![counts],
    })
}

/// A heat map of the rating against a measure whose values are `step` apart.
struct Map<'a> {
    against: &'a str,
    step: f64,
    /// In order of value, then of rating.
    rows: Vec<Row<'a>>,
    /// Puzzles by step and band.
    tiles: BTreeMap<(i32, i32), f64>,
}

impl<'a> Map<'a> {
    fn new(counts: &'a Evidence, against: &'a str, step: f64) -> Self {
        let rows: Vec<_> =
            counts.table.rows().filter(|row| row.text("against") == against).collect();
        let mut tiles = BTreeMap::new();
        for row in &rows {
            let tile =
                ((row.number("value") / step).round() as i32, (row.number("er") / BAND) as i32);
            *tiles.entry(tile).or_insert(0.0) += row.number("puzzles");
        }
        Self { against, step, rows, tiles }
    }

    fn panel(&self, label: &str, shading: &Shading) -> Panel {
        let step = self.step;
        let tiles = self.tiles.iter().map(|(&(across, band), &puzzles)| {
            let middle = (f64::from(across) * step, (f64::from(band) + 0.5) * BAND);
            Mark::tile(middle, (step, BAND), shading.of(puzzles).0)
        });
        // At least eight steps wide, so that a lone column does not fill the panel.
        let span = extent(self.rows.iter().map(|row| row.number("value"))).unwrap_or(0.0..0.0);
        let margin = (4.0 * step - (span.end - span.start) / 2.0).max(step);
        let x = Axis::linear(label, span.start - margin..span.end + margin);
        let highest = self.rows.iter().map(|row| row.number("er")).fold(4.0, f64::max);
        let rho = self.correlation().map(|rho| format!(" (Spearman's ρ = {rho})"));
        Panel {
            title: format!("Against {}{}", self.against, rho.unwrap_or_default()),
            x: if step == 1.0 { x.whole() } else { x },
            y: Axis::linear(ER, 1.0..(highest + BAND).ceil()).whole(),
            marks: tiles.chain([Mark::Dots(self.medians(), MEDIAN)]).collect(),
        }
    }

    fn medians(&self) -> Vec<Point> {
        (self.rows.chunk_by(|a, b| a.value("value") == b.value("value")))
            .filter(|rows| are_enough(rows))
            .filter_map(|rows| median(rows.iter().copied()))
            .map(|row| (row.number("value"), row.number("er")))
            .collect()
    }

    fn correlation(&self) -> Option<String> {
        let cases: Vec<_> = (self.rows.iter())
            .map(|row| ([row.number("value"), row.number("er")], row.number("puzzles")))
            .collect();
        let rho = spearman(&cases).filter(|_| are_enough(&self.rows))?;
        Some(format!("{rho:.2}").replace("-0.00", "0.00").replace('-', "−"))
    }
}

fn are_enough(rows: &[Row<'_>]) -> bool {
    rows.iter().map(|row| row.number("puzzles")).sum::<f64>() >= FEWEST
}
