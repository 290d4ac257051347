//! A chart of any rows.

mod bins;
mod data;
mod heatmap;
mod histogram;
mod intervals;
mod series;
mod style;

pub use data::{Data, Datum};
pub use style::{Kind, Log, Style};

use super::model::Chart;
use crate::error::Result;

/// The chart of some rows. Fails if their columns do not suit the kind.
pub fn plot(data: &Data, kind: Kind, style: &Style) -> Result<Chart> {
    let mut chart = match kind {
        Kind::Bar | Kind::Line | Kind::Scatter => series::chart(data, kind, style)?,
        Kind::Histogram => histogram::chart(data, style)?,
        Kind::Heatmap => heatmap::chart(data, style)?,
    };
    if chart.panels.is_empty() {
        chart.subtitle = "The query gave nothing to draw.".into();
    }
    style.apply(&mut chart)?;
    Ok(chart)
}
