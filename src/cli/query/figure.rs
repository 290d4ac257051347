//! The flags of `ninefold query --chart`.

use clap::builder::PossibleValue;

use crate::jobs::query::figure::{FigureRequest, Kind, Log, Size, Style};

/// How to draw a result.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Figure")]
pub struct FigureFlags {
    /// Draw the result to --out, as SVG, PNG or PDF. With no kind, a named query gets its chart from the report
    #[arg(long, value_name = "KIND", requires = "out", ignore_case = true)]
    chart: Option<Option<Kind>>,
    /// The title. An empty one leaves it out
    #[arg(long, value_name = "TEXT", requires = "chart")]
    title: Option<String>,
    /// The name of the horizontal axis
    #[arg(long, value_name = "TEXT", requires = "chart")]
    x_label: Option<String>,
    /// The name of the vertical axis
    #[arg(long, value_name = "TEXT", requires = "chart")]
    y_label: Option<String>,
    /// Give these axes a log scale
    #[arg(long, value_name = "AXES", requires = "chart", ignore_case = true)]
    log: Option<Log>,
    /// Draw a series for each value of this column
    #[arg(long, value_name = "COLUMN", requires = "chart")]
    series: Option<String>,
    /// The size in pixels, or for PDF in points, such as 800x500
    #[arg(long, value_name = "WxH", requires = "chart")]
    size: Option<Size>,
}

impl FigureFlags {
    /// The request, if a chart is asked for.
    pub fn request(&self) -> Option<FigureRequest> {
        let style = Style {
            title: self.title.clone(),
            x_label: self.x_label.clone(),
            y_label: self.y_label.clone(),
            log: self.log,
            series: self.series.clone(),
        };
        Some(FigureRequest { kind: self.chart?, style, size: self.size })
    }
}

impl clap::ValueEnum for Kind {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Bar, Self::Line, Self::Scatter, Self::Histogram, Self::Heatmap]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Bar => ("bar", "A bar for each row"),
            Self::Line => ("line", "A line through the rows, from left to right"),
            Self::Scatter => ("scatter", "A dot for each row"),
            Self::Histogram => ("histogram", "How many rows have each value"),
            Self::Heatmap => ("heatmap", "A tile for each pair of values in the first two columns"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl clap::ValueEnum for Log {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::X, Self::Y, Self::Xy]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Xy => "xy",
        }))
    }
}
