//! A figure of any query's result.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{NamedQuery, Query, QueryRequest};
use crate::Context;
pub use crate::adapters::chart::ChartSize;
pub use crate::adapters::chart::plot::{ChartKind, LogAxes};
use crate::adapters::chart::plot::{Data, Datum, Style, plot};
use crate::adapters::chart::{Chart, Room};
use crate::adapters::drawing::canvas::Paper;
use crate::adapters::output::{file_named, has_ending, write_file};
use crate::error::{Error, Result};
use crate::jobs::Database;
use crate::jobs::report;
use crate::table::{ValueRef, as_text};
use crate::value::{Loose, loose, loose_choice, parse_with};

/// A chart's result is held in memory, in at most this many megabytes.
const MOST_MEGABYTES: usize = 72;
/// With more series than this, a named query is drawn as the report draws it.
const MOST_SERIES: usize = 20;

/// How to draw a result.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[command(next_help_heading = "Figure")]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ChartRequest {
    /// Draw the result, as SVG, PNG or PDF. With no kind, a named query gets its chart from the report
    #[arg(long = "chart", id = "chart", value_name = "KIND", ignore_case = true)]
    #[arg(num_args = 0..=1, default_missing_value = "report")]
    #[serde(rename = "chart", deserialize_with = "loose")]
    pub kind: Option<ChartKind>,
    /// The title. An empty one leaves it out
    #[arg(long, value_name = "TEXT", requires = "chart")]
    pub title: Option<String>,
    /// The name of the horizontal axis
    #[arg(long, value_name = "TEXT", requires = "chart")]
    pub x_label: Option<String>,
    /// The name of the vertical axis
    #[arg(long, value_name = "TEXT", requires = "chart")]
    pub y_label: Option<String>,
    /// Give these axes a log scale
    #[arg(long, value_name = "AXES", requires = "chart", ignore_case = true)]
    #[serde(deserialize_with = "loose")]
    pub log: Option<LogAxes>,
    /// Draw a series for each value of this column
    #[arg(long, value_name = "COLUMN", requires = "chart")]
    pub series: Option<String>,
    /// The size in pixels, or for PDF in points, such as 800x500
    #[arg(long, value_name = "WxH", requires = "chart")]
    #[serde(deserialize_with = "loose")]
    pub size: Option<ChartSize>,
}

loose_choice!(ChartKind, LogAxes);

/// Also a pair of numbers.
impl Loose for ChartSize {
    fn read(value: &serde_json::Value) -> Result<Self, String> {
        match value.as_array().map(Vec::as_slice) {
            Some([width, height]) => parse_with(&format!("{width}x{height}").into(), str::parse),
            _ => parse_with(value, str::parse),
        }
    }
}

impl ChartRequest {
    fn style(&self) -> Style {
        let Self { title, x_label, y_label, log, series, .. } = self.clone();
        Style { title, x_label, y_label, log, series }
    }
}

/// A chart, which is drawn when a format of it is asked for.
///
/// It serialises so that another process of the same version can draw it. That one knows no files to spare.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Figure {
    chart: Chart,
    room: Room,
    /// The files that it must not be saved over.
    #[serde(skip)]
    inputs: Vec<PathBuf>,
    /// Nor over one that was imported into this.
    #[serde(skip)]
    database: Option<Database>,
}

impl Figure {
    /// As an SVG document.
    pub fn svg(&self) -> Result<String> {
        self.chart.svg(self.room)
    }

    /// As a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.chart.png(self.room, &mut Paper::default())
    }

    /// As a PDF file.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        self.chart.pdf(self.room)
    }

    /// Writes it, whole or not at all, in the format that the ending names: `.svg`, `.png` or `.pdf`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if let Some(database) = &self.database {
            database.spare_imported(Some(path), &Context::default())?;
        }
        write_file(path, self.bytes_for(path)?, &self.inputs, &Context::default())
    }

    fn bytes_for(&self, path: &Path) -> Result<Vec<u8>> {
        encoder(path)?(self)
    }
}

/// Makes the bytes of one format.
type Encoder = fn(&Figure) -> Result<Vec<u8>>;

/// The encoder for a file of this name. Standard output gets SVG.
fn encoder(path: &Path) -> Result<Encoder> {
    if has_ending(path, "png") {
        Ok(Figure::png)
    } else if has_ending(path, "pdf") {
        Ok(Figure::pdf)
    } else if has_ending(path, "svg") || file_named(Some(path)).is_none() {
        Ok(|figure| figure.svg().map(String::into_bytes))
    } else {
        Err(Error::Request(format!(
            "cannot tell what {} should be: end it in .pdf, .svg or .png",
            path.display()
        )))
    }
}

impl Database {
    /// Writes a file, whole or not at all, but over neither the database nor a file imported into it.
    pub fn write_file(&self, path: &Path, content: Vec<u8>, context: &Context) -> Result<()> {
        self.spare_imported(Some(path), context)?;
        write_file(path, content, &[self.path().into()], context)
    }

    /// The chart of a query's result.
    ///
    #[doc = crate::example::with_database!()]
    /// let mut request = ninefold::ChartRequest::default();
    /// request.kind = Some(ninefold::ChartKind::Bar);
    /// let query = ninefold::QueryRequest::new("SELECT tier, er FROM ratings");
    /// let figure = database.chart(&query, &request, &context)?;
    /// assert!(figure.svg()?.contains("diabolical"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn chart(
        &self,
        query: &QueryRequest,
        request: &ChartRequest,
        context: &Context,
    ) -> Result<Figure> {
        self.figure(&query.resolve(context)?, request, context)
    }

    fn figure(&self, query: &Query, request: &ChartRequest, context: &Context) -> Result<Figure> {
        let own = query.named().filter(|named| report::has_chart(named.name));
        let (kind, style) = (request.kind.unwrap_or_default(), request.style());
        let chart = match own {
            Some(named) if kind == ChartKind::Report => {
                self.own_chart(named, query, &style, context)?
            }
            _ => {
                let data = self.rows_to_plot(query, context)?;
                let chart = context.wait_for(move || plot(&data, kind, &style))??;
                let series = chart.series;
                match own.filter(|_| series > MOST_SERIES && request.series.is_none()) {
                    Some(named @ NamedQuery { name, .. }) => {
                        context.notice(format!(
                            "that would be {series} series, so this is the report's chart of {name}"
                        ));
                        self.own_chart(named, query, &request.style(), context)?
                    }
                    None => chart,
                }
            }
        };
        let room = request.size.map_or(Room::Wide, Room::Exact);
        Ok(Figure { chart, room, inputs: self.inputs_of(query), database: Some(self.clone()) })
    }

    /// Draws a query's result to a file, whole or not at all, or for `-` to `stdout`.
    pub(crate) fn write_figure(
        &self,
        query: &QueryRequest,
        request: &ChartRequest,
        path: &Path,
        stdout: impl Write + Send,
        context: &Context,
    ) -> Result<()> {
        let query = query.resolve(context)?;
        encoder(path)?;
        self.fill(&query, Some(path), stdout, context, |out| {
            let (figure, path) = (self.figure(&query, request, context)?, path.to_owned());
            let bytes = context.wait_for(move || figure.bytes_for(&path))??;
            context.check()?;
            Ok(out.write_all(&bytes)?)
        })
    }

    fn rows_to_plot(&self, query: &Query, context: &Context) -> Result<Data> {
        let datum = |&value: &ValueRef| match value {
            ValueRef::Null => Datum::Missing,
            ValueRef::Integer(number) => Datum::Number(number as f64),
            ValueRef::Real(number) => Datum::Number(number),
            ValueRef::Text(_) | ValueRef::Blob(_) => Datum::Text(as_text(value).into_owned()),
        };
        let weight = |value: &ValueRef| match value {
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => size_of::<Datum>() + bytes.len(),
            _ => size_of::<Datum>(),
        };
        self.with_statement(query, context, |mut statement| {
            let mut data = Data { columns: statement.columns(), values: Vec::new() };
            let mut bytes = 0;
            statement.for_each(&mut |row| {
                bytes += row.iter().map(weight).sum::<usize>();
                if bytes > MOST_MEGABYTES * 1_000_000 {
                    return Err(Error::Query(format!(
                        "the result is over the {MOST_MEGABYTES} MB that a chart may hold: \
                         reduce it with GROUP BY or LIMIT"
                    )));
                }
                data.values.extend(row.iter().map(datum));
                Ok(())
            })?;
            Ok(data)
        })
    }

    /// The chart that the report has for a named query.
    fn own_chart(
        &self,
        named: NamedQuery,
        query: &Query,
        style: &Style,
        context: &Context,
    ) -> Result<Chart> {
        let mut chart =
            self.report_chart(named, &query.parameters, style.series.as_deref(), context)?;
        style.apply(&mut chart)?;
        Ok(chart)
    }
}
