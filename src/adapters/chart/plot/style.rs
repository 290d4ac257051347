//! What a caller may choose about a chart.

use std::ops::Range;

use crate::adapters::chart::axis::Axis;
use crate::adapters::chart::model::{Chart, Side};
use crate::adapters::chart::numbers::Notation;
use crate::error::Result;

/// What rows are drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum ChartKind {
    /// A bar for each row
    Bar,
    /// A line through the rows, from left to right
    Line,
    /// A dot for each row
    Scatter,
    /// How many rows have each value
    Histogram,
    /// A tile for each pair of values in the first two columns
    Heatmap,
    /// The chart that the report has for a named query
    #[default]
    #[value(hide = true)]
    Report,
}

/// Which axes have a log scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum LogAxes {
    /// The horizontal one
    X,
    /// The vertical one
    Y,
    /// Both
    Xy,
}

/// The words and scales of a chart. What is not set follows from the rows.
#[derive(Clone, Debug, Default)]
pub struct Style {
    /// The title. An empty one leaves out the subtitle too, and the heading of a lone panel.
    pub title: Option<String>,
    /// The name of the horizontal axis.
    pub x_label: Option<String>,
    /// The name of the vertical axis.
    pub y_label: Option<String>,
    /// The axes with a log scale.
    pub log: Option<LogAxes>,
    /// The column whose values name the series.
    pub series: Option<String>,
}

impl Style {
    /// Gives a chart this title, these labels and these scales.
    pub fn apply(&self, chart: &mut Chart) -> Result<()> {
        if let Some(title) = &self.title {
            chart.title.clone_from(title);
            if title.is_empty() && !chart.panels.is_empty() {
                chart.subtitle.clear();
                // Several panels need their headings to be told apart.
                if let [only] = &mut chart.panels[..] {
                    only.title.clear();
                }
            }
        }
        for side in [Side::X, Side::Y] {
            if self.is_log(side) {
                chart.make_logarithmic(side)?;
            }
            let Some(label) = self.label(side) else { continue };
            // Panels that measure something else keep their own name for it.
            let first = chart.panels.first().map(|panel| panel.axis(side).label.clone());
            let axes = chart.panels.iter_mut().map(|panel| panel.axis_mut(side));
            for axis in axes.filter(|axis| Some(&axis.label) == first.as_ref()) {
                axis.label = label.into();
            }
        }
        Ok(())
    }

    pub(super) fn is_log(&self, side: Side) -> bool {
        matches!(
            (self.log, side),
            (Some(LogAxes::Xy), _) | (Some(LogAxes::X), Side::X) | (Some(LogAxes::Y), Side::Y)
        )
    }

    pub(super) fn label(&self, side: Side) -> Option<&str> {
        if side == Side::X { self.x_label.as_deref() } else { self.y_label.as_deref() }
    }

    /// An axis over `range` for the values of the column `name`, with ticks that suit what they are.
    pub(super) fn axis(
        &self,
        side: Side,
        name: &str,
        range: Range<f64>,
        values: impl Iterator<Item = f64> + Clone,
    ) -> Axis {
        let words = format!("{name} {}", self.label(side).unwrap_or_default()).to_lowercase();
        let words = words.replace("percentile", "");
        let mentions = |hints: &[&str]| hints.iter().any(|hint| words.contains(hint));
        let within = |from: f64, to: f64| values.clone().all(|value| (from..=to).contains(&value));
        let mut axis = Axis::linear(name, range.clone());
        if within(0.0, 100.0) {
            // Small shares would vanish on an axis that went all the way.
            if mentions(&["percent", "pct", "%"]) && !within(0.0, 25.0) {
                axis = Axis::linear(name, range.start.min(0.0)..range.end.max(100.0));
            }
            axis = axis.ending_at(100.0);
        }
        if !values.clone().all(|value| value.fract() == 0.0) {
            return axis;
        }
        let are_years = mentions(&["year"]) && within(0.0, 9999.0)
            || range.start > 0.0 && within(1500.0, 2200.0);
        if are_years { axis.whole().written(Notation::Year) } else { axis.whole() }
    }
}

/// A range with a margin at each end.
pub fn padded(Range { start, end }: Range<f64>) -> Range<f64> {
    let margin = (end - start) * 0.04;
    start - margin..end + margin
}
