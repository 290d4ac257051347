//! Bars, lines and dots.
//!
//! The first column is the horizontal axis, and each later column of numbers is a series. Later
//! columns of text add to a bar's name, or split a line or a scatter into series. The columns `X_low`
//! and `X_high` are the error bar of `X`.

use std::cmp::Reverse;

use super::data::{ByName, Data, joined};
use super::intervals::Ends;
use super::style::{ChartKind, LogAxes, Style, padded};
use crate::adapters::chart::axis::{Axis, extent};
use crate::adapters::chart::model::{Chart, Mark, Panel, Placing, Point, Side};
use crate::adapters::chart::numbers::brief;
use crate::adapters::chart::palette;
use crate::error::{Error, Result};

/// Up to this many named bars lie flat, each with its name and value.
const MOST_FLAT_BARS: usize = 60;
/// Up to this many named bars have their values when they stand upright.
const MOST_NUMBERED_COLUMNS: usize = 12;

/// Which columns play which part.
struct Roles {
    /// The column of numbers for the horizontal axis, if there is one.
    x: Option<usize>,
    /// The columns that name a place on the horizontal axis otherwise.
    naming: Vec<usize>,
    /// The columns that name a series.
    splitting: Vec<usize>,
    values: Vec<usize>,
}

/// One value of a series, with the intervals that it has along each axis.
#[derive(Clone, Copy)]
struct Estimate {
    at: Point,
    across: Option<[f64; 2]>,
    up: Option<[f64; 2]>,
}

impl Estimate {
    /// Where a bar's label stands, clear of its error bar.
    fn top(&self) -> f64 {
        self.up.map_or(self.at.1, |[_, high]| high.max(self.at.1)).max(0.0)
    }
}

/// Rows as series of points.
struct Plot<'a> {
    style: &'a Style,
    x_label: String,
    y_label: String,
    /// Empty if the horizontal axis has numbers.
    categories: Vec<String>,
    series: Vec<(String, Vec<Estimate>)>,
}

pub fn chart(data: &Data, kind: ChartKind, style: &Style) -> Result<Chart> {
    let plot = Plot::new(data, &Roles::new(data, kind, style)?, kind, style);
    let title = format!("{} by {}", plot.y_label, plot.x_label);
    let mut chart = Chart { title, series: plot.series.len(), ..Chart::default() };
    if plot.series.is_empty() {
        return Ok(chart);
    }
    if plot.series.len() > 1 || style.series.is_some() {
        chart.legend = palette::legend(plot.series.iter().map(|(name, _)| name.clone()));
    }
    // Whoever names an axis expects the first column across and the values up.
    let may_lie = match style.log {
        Some(log) => log == LogAxes::X,
        None => style.x_label.is_none() && style.y_label.is_none(),
    };
    chart.panels.push(match kind {
        ChartKind::Bar if may_lie && (1..=MOST_FLAT_BARS).contains(&plot.categories.len()) => {
            plot.flat_bars()
        }
        ChartKind::Bar => plot.columns(),
        _ => plot.dots(kind),
    });
    Ok(chart)
}

impl Roles {
    fn new(data: &Data, kind: ChartKind, style: &Style) -> Result<Self> {
        let (named, others) = data.split_by(style.series.as_deref())?;
        let has_numbers = |&column: &usize| data.has_numbers(column);
        // A lone column is drawn against the number of its row.
        let (first, later) = match &others[..] {
            [first, later @ ..] if !later.is_empty() => (Some(*first), later),
            lone => (None, lone),
        };
        let (values, texts): (Vec<_>, Vec<_>) = later.iter().copied().partition(has_numbers);
        if values.is_empty() {
            let cause = "a chart needs a column of numbers after the first, \
                         as in SELECT tier, count(*) ... GROUP BY 1";
            return Err(Error::Query(cause.into()));
        }
        let mut x = first.filter(has_numbers);
        if kind != ChartKind::Bar {
            let naming = first.filter(|_| x.is_none()).into_iter().collect();
            return Ok(Self {
                x,
                naming,
                splitting: named.into_iter().chain(texts).collect(),
                values,
            });
        }
        // Bars stand at their numbers only if these rise within each series, so that none hides another.
        let mut last = ByName::<Option<f64>>::new();
        x = x.filter(|&x| {
            texts.is_empty()
                && data.rows().all(|row| {
                    let before = std::mem::replace(
                        last.get(&joined(row, named.as_slice())),
                        row[x].number(),
                    );
                    before < row[x].number()
                })
        });
        let naming = first.filter(|_| x.is_none()).into_iter().chain(texts).collect();
        Ok(Self { x, naming, splitting: named.into_iter().collect(), values })
    }
}

impl<'a> Plot<'a> {
    fn new(data: &Data, roles: &Roles, kind: ChartKind, style: &'a Style) -> Self {
        let mut categories = ByName::<()>::new();
        // Two columns may have one name, so each keeps its own series.
        let mut series: Vec<_> = roles.values.iter().map(|_| ByName::<Vec<_>>::new()).collect();
        let x_ends = roles.x.and_then(|column| Ends::of(data, column));
        let ends: Vec<_> = roles.values.iter().map(|&column| Ends::of(data, column)).collect();
        for (ordinal, row) in data.rows().enumerate() {
            let x = match roles.x {
                Some(column) => row[column].number(),
                None if roles.naming.is_empty() => Some(ordinal as f64 + 1.0),
                None if kind == ChartKind::Bar && roles.splitting.is_empty() => {
                    categories.entries.push((joined(row, &roles.naming), ()));
                    Some(ordinal as f64)
                }
                None => Some(categories.index(&joined(row, &roles.naming)) as f64),
            };
            for ((&column, ends), series) in roles.values.iter().zip(&ends).zip(&mut series) {
                let Some(at) = x.zip(row[column].number()) else { continue };
                let name = data.series_name(row, &roles.splitting, &roles.values, column);
                let across = x_ends.and_then(|ends| ends.around(at.0, row));
                let up = ends.and_then(|ends| ends.around(at.1, row));
                series.get(&name).push(Estimate { at, across, up });
            }
        }
        let x_label = roles.x.map_or_else(|| data.names(&roles.naming), |x| data.names(&[x]));
        Self {
            style,
            x_label: if x_label.is_empty() { "row".into() } else { x_label },
            y_label: data.names(&roles.values),
            categories: categories.names().collect(),
            series: series.into_iter().flat_map(|series| series.entries).collect(),
        }
    }

    fn values(&self, side: Side) -> impl Iterator<Item = f64> + Clone {
        self.series.iter().flat_map(|(_, points)| points).map(move |point| side.of(point.at))
    }

    /// The values along one side, and the ends of their intervals.
    fn reach(&self, side: Side) -> impl Iterator<Item = f64> + Clone {
        let points = self.series.iter().flat_map(|(_, points)| points);
        let ends =
            points.filter_map(move |point| if side == Side::X { point.across } else { point.up });
        self.values(side).chain(ends.flatten())
    }

    /// The axis of the first column, reaching `margin` beyond its values.
    fn x_axis(&self, margin: f64) -> Axis {
        if !self.categories.is_empty() {
            return Axis::categories(&self.x_label, &self.categories);
        }
        let span = extent(self.reach(Side::X)).unwrap_or(0.0..0.0);
        let range = padded(span.start - margin..span.end + margin);
        self.style.axis(Side::X, &self.x_label, range, self.reach(Side::X))
    }

    /// The axis along which bars grow from zero, with room beyond their ends.
    fn length_axis(&self, side: Side, headroom: f64) -> Axis {
        let span = extent(self.reach(Side::Y).chain([0.0])).unwrap_or(0.0..0.0);
        let range = span.start * 1.05..span.end + (span.end - span.start) * headroom;
        self.style.axis(side, &self.y_label, range, self.reach(Side::Y))
    }

    /// Each bar's place, thickness, value and series, the series sharing a slot `slot` wide.
    fn bars(&self, slot: f64) -> impl Iterator<Item = (f64, f64, Estimate, usize)> {
        let thickness = 0.8 * slot / self.series.len() as f64;
        self.series.iter().enumerate().flat_map(move |(index, (_, points))| {
            let shift = (index as f64 + 0.5) * thickness - 0.4 * slot;
            points.iter().map(move |&value| (value.at.0 + shift, thickness, value, index))
        })
    }

    fn flat_bars(&self) -> Panel {
        let mut marks = Vec::new();
        for (place, thickness, value, index) in self.bars(1.0) {
            let (length, colour) = (value.at.1, palette::series(index));
            marks.extend((length != 0.0).then(|| Mark::bar(place, thickness, length, colour)));
            marks.extend(value.up.map(|ends| Mark::interval_across(place, ends, palette::INK)));
            if self.series.len() == 1 {
                marks.push(Mark::Label((value.top(), place), brief(length), Placing::Beside));
            }
        }
        Panel {
            title: String::new(),
            x: self.length_axis(Side::X, 0.12),
            y: self.x_axis(0.0),
            marks,
        }
    }

    fn columns(&self) -> Panel {
        let mut places: Vec<_> = self.values(Side::X).collect();
        places.sort_by(f64::total_cmp);
        let gaps = places.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0);
        let slot = gaps.reduce(f64::min).filter(|_| self.categories.is_empty()).unwrap_or(1.0);
        let is_numbered = !self.categories.is_empty() && places.len() <= MOST_NUMBERED_COLUMNS;
        let mut marks = Vec::new();
        for (x, width, value, index) in self.bars(slot) {
            let (height, colour) = (value.at.1, palette::series(index));
            marks.extend((height != 0.0).then(|| Mark::column(x, width, [0.0, height], colour)));
            marks.extend(value.up.map(|ends| Mark::interval_up(x, ends, palette::INK)));
            marks
                .extend(value.across.map(|ends| Mark::interval_across(height, ends, palette::INK)));
            let top = (x, value.top());
            marks.extend(is_numbered.then(|| Mark::Label(top, brief(height), Placing::Above)));
        }
        let y = self.length_axis(Side::Y, if is_numbered { 0.1 } else { 0.05 });
        Panel { title: String::new(), x: self.x_axis(slot / 2.0), y, marks }
    }

    fn dots(self, kind: ChartKind) -> Panel {
        let range = padded(extent(self.reach(Side::Y)).unwrap_or(0.0..0.0));
        let y = self.style.axis(Side::Y, &self.y_label, range, self.reach(Side::Y));
        let x = self.x_axis(0.0);
        let mut series: Vec<_> = self.series.into_iter().enumerate().collect();
        // The coloured series lie over the grey ones, and the small over the large.
        series.sort_by_key(|(index, (_, points))| {
            Reverse((*index >= palette::SERIES.len(), points.len(), *index))
        });
        let mut marks = Vec::new();
        for (index, (_, values)) in series {
            let colour = palette::series(index);
            for &Estimate { at: (x, y), across, up } in &values {
                marks.extend(up.map(|ends| Mark::interval_up(x, ends, colour)));
                marks.extend(across.map(|ends| Mark::interval_across(y, ends, colour)));
            }
            let mut points: Vec<_> = values.into_iter().map(|value| value.at).collect();
            if kind == ChartKind::Line {
                points.sort_by(|a, b| a.0.total_cmp(&b.0));
                marks.push(Mark::Line(points.clone(), colour));
            }
            if kind == ChartKind::Scatter || points.len() <= 40 {
                marks.push(Mark::Dots(points, colour));
            }
        }
        Panel { title: String::new(), x, y, marks }
    }
}
