//! A chart of any rows.

mod bins;
mod data;
mod heatmap;
mod histogram;
mod intervals;
mod series;
mod style;

pub use data::{Data, Datum};
pub use style::{ChartKind, LogAxes, Style};

use super::model::Chart;
use crate::error::{Error, Result};
use crate::spelling::field;

/// The chart of some rows. Fails if their columns do not suit the kind.
pub fn plot(data: &Data, kind: ChartKind, style: &Style) -> Result<Chart> {
    let mut chart = match kind {
        ChartKind::Bar | ChartKind::Line | ChartKind::Scatter => series::chart(data, kind, style)?,
        ChartKind::Histogram => histogram::chart(data, style)?,
        ChartKind::Heatmap => heatmap::chart(data, style)?,
        ChartKind::Report => {
            return Err(Error::request(format!(
                "this query has no chart of its own: give {}, line, scatter, histogram or heatmap",
                field("chart").is("bar")
            )));
        }
    };
    if chart.panels.is_empty() {
        chart.subtitle = "The query gave nothing to draw.".into();
    }
    style.apply(&mut chart)?;
    Ok(chart)
}
