//! A figure of any query's result.

use std::io::Write;
use std::path::Path;

use super::Query;
use crate::Context;
pub use crate::adapters::chart::Size;
use crate::adapters::chart::plot::{Data, Datum, plot};
pub use crate::adapters::chart::plot::{Kind, Log, Style};
use crate::adapters::chart::{Chart, Room};
use crate::adapters::output::{Output, file_named, has_ending};
use crate::error::{Error, Result};
use crate::jobs::Database;
use crate::jobs::report::{self, ReportRequest, Split};
use crate::jobs::selection::Selection;
use crate::table::{ValueRef, as_text};

/// A chart's result is held in memory, in at most this many megabytes.
const MOST_MEGABYTES: usize = 72;
/// With more series than this, a named query is drawn as the report draws it.
const MOST_SERIES: usize = 20;

/// How to draw a result.
#[derive(Clone, Debug, Default)]
pub struct FigureRequest {
    /// The kind of chart. With none, a named query gets its chart from the report.
    pub kind: Option<Kind>,
    /// The words, the scales and the series.
    pub style: Style,
    /// By default it is 1,040 wide, and as tall as it needs.
    pub size: Option<Size>,
}

/// A chart, ready to be drawn in any format.
#[derive(Clone, Debug)]
pub struct Figure {
    chart: Chart,
    room: Room,
}

impl Figure {
    fn new(chart: Chart, request: &FigureRequest) -> Self {
        Self { chart, room: request.size.map_or(Room::Wide, Room::Exact) }
    }

    /// As an SVG document.
    pub fn svg(&self) -> Result<String> {
        self.chart.svg(self.room)
    }

    /// As the file that `path` names by its ending: `.svg`, `.png` or `.pdf`.
    pub fn bytes_for(&self, path: &Path) -> Result<Vec<u8>> {
        encoder(path)?(&self.chart, self.room)
    }
}

/// Makes the bytes of one format.
type Encoder = fn(&Chart, Room) -> Result<Vec<u8>>;

/// The encoder for a file of this name. Standard output gets SVG.
fn encoder(path: &Path) -> Result<Encoder> {
    if has_ending(path, "png") {
        Ok(Chart::png)
    } else if has_ending(path, "pdf") {
        Ok(Chart::pdf)
    } else if has_ending(path, "svg") || file_named(Some(path)).is_none() {
        Ok(|chart, room| chart.svg(room).map(String::into_bytes))
    } else {
        Err(Error::Request(format!(
            "cannot tell what {} should be: end it in .pdf, .svg or .png",
            path.display()
        )))
    }
}

impl Database {
    /// The figure of a query's result.
    pub(crate) fn figure(
        &self,
        query: &Query,
        request: &FigureRequest,
        context: &Context,
    ) -> Result<Figure> {
        let own = query.named().map(|named| named.name).filter(|name| report::has_chart(name));
        match (own, request.kind) {
            (Some(name), None) => self.report_figure(name, query, request, context),
            (None, None) => Err(Error::Request(
                "this query has no chart of its own: give --chart bar, line, scatter, histogram or heatmap".into(),
            )),
            (_, Some(kind)) => {
                let (data, style) = (self.rows_to_plot(query, context)?, request.style.clone());
                let chart = context.wait_for(move || plot(&data, kind, &style))??;
                let series = chart.series;
                match own.filter(|_| series > MOST_SERIES && request.style.series.is_none()) {
                    Some(name) => {
                        context.notice(format!("that would be {series} series, so this is the report's chart of {name}"));
                        self.report_figure(name, query, request, context)
                    }
                    None => Ok(Figure::new(chart, request)),
                }
            }
        }
    }

    /// Draws a query's result to a file, whole or not at all, or for `-` to `stdout`.
    pub(crate) fn write_figure(
        &self,
        query: &Query,
        request: &FigureRequest,
        path: &Path,
        stdout: impl Write + Send + 'static,
        context: &Context,
    ) -> Result<()> {
        encoder(path)?;
        let mut out = Output::open(Some(path), stdout, &self.inputs_of(query), context)?;
        let draw = || {
            let (figure, path) = (self.figure(query, request, context)?, path.to_owned());
            let bytes = context.wait_for(move || figure.bytes_for(&path))??;
            context.check().map(|()| bytes)
        };
        out.write_all(&draw().map_err(|error| error.having_kept("No file was written"))?)?;
        out.commit()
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
        self.with_workbench(context, |workbench| {
            let (sql, values) = query.bound(workbench)?;
            let mut statement = workbench.prepare(&sql, &values)?;
            let mut data = Data { columns: statement.columns(), values: Vec::new() };
            let mut bytes = 0;
            statement.for_each(|row| {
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

    fn report_figure(
        &self,
        name: &str,
        query: &Query,
        request: &FigureRequest,
        context: &Context,
    ) -> Result<Figure> {
        let by = match request.style.series.as_deref() {
            None => None,
            Some(column) if column.eq_ignore_ascii_case("source") => Some(Split::Source),
            Some(_) => {
                return Err(Error::Request(format!(
                    "the only series that the chart of {name} takes is source"
                )));
            }
        };
        // The report's charts stand side by side for each run, so any of them can be kept to some.
        let (runs, others) =
            query.parameters.iter().cloned().partition::<Vec<_>, _>(|given| given.name == "run");
        let query = Query { parameters: others, ..query.clone() };
        let rule = self.with_workbench(context, |workbench| {
            let (sql, values) = query.bound(workbench)?;
            workbench.prepare(&sql, &values)?;
            Ok(values.iter().rfind(|value| value.name == "rule").map(|rule| rule.value.to_string()))
        })?;
        let runs = runs.iter().map(|run| run.value.to_string()).collect();
        let selection = Selection { sources: query.sources(), ..Selection::default() };
        let mut chart = self.report_chart(
            name,
            &ReportRequest { out: None, runs, selection, by },
            rule,
            context,
        )?;
        request.style.apply(&mut chart)?;
        Ok(Figure::new(chart, request))
    }
}
