//! A chart of any query's result.
//!
//! The first column is the horizontal axis, and each later column of numbers is a series. Later
//! columns of text add to a bar's name, or split a line or a scatter into series.

use std::collections::HashMap;

use anyhow::ensure;

use super::numbers::{fixed, rounded};
use crate::adapters::chart::{Axis, Chart, Mark, Panel, Place, Point, extent, palette};
use crate::adapters::store::workbench::{Row, Table, Value, as_number, as_text};

/// Up to this many named bars lie flat, each with its name and value.
const MOST_FLAT_BARS: usize = 60;

/// What a result is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// A bar for each row
    Bar,
    /// A line through the rows, from left to right
    Line,
    /// A dot for each row
    Scatter,
}

/// Which columns play which part.
struct Roles {
    /// The column of numbers for the horizontal axis, if there is one.
    x: Option<usize>,
    /// The columns of text that name a place on the horizontal axis otherwise.
    naming: Vec<usize>,
    /// The columns of text that name a series.
    splitting: Vec<usize>,
    values: Vec<usize>,
}

/// A result as series of points.
struct Plot {
    x_label: String,
    y_label: String,
    /// Empty if the horizontal axis has numbers.
    categories: Vec<String>,
    series: Vec<(String, Vec<Point>)>,
}

impl Kind {
    /// The chart of a result. Fails if it has no column of numbers.
    pub fn chart(self, table: &Table, title: Option<&str>) -> anyhow::Result<Chart> {
        let plot = Plot::new(table, &Roles::new(table, self)?, self);
        let mut chart = Chart {
            title: title
                .map_or_else(|| format!("{} by {}", plot.y_label, plot.x_label), str::to_owned),
            ..Chart::default()
        };
        if plot.points().next().is_none() {
            chart.subtitle = "The query gave nothing to draw.".into();
            return Ok(chart);
        }
        if plot.series.len() > 1 {
            chart.legend = palette::legend(plot.series.iter().map(|(name, _)| name.clone()));
        }
        chart.panels.push(match self {
            Self::Bar if (1..=MOST_FLAT_BARS).contains(&plot.categories.len()) => plot.flat_bars(),
            Self::Bar => plot.columns(),
            Self::Line | Self::Scatter => plot.dots(self),
        });
        Ok(chart)
    }
}

fn number(row: Row<'_>, column: usize) -> Option<f64> {
    // Beyond this, the distance between two values is itself no number.
    as_number((&row.values[column]).into()).filter(|number| number.abs() < 1e300)
}

impl Roles {
    fn new(table: &Table, kind: Kind) -> anyhow::Result<Self> {
        let has_numbers = |&column: &usize| {
            !table.rows().any(|row| matches!(row.values[column], Value::Text(_) | Value::Blob(_)))
        };
        // A lone column is drawn against the number of its row.
        let first = (table.columns.len() > 1).then_some(0);
        let (values, texts): (Vec<_>, Vec<_>) =
            (first.map_or(0, |_| 1)..table.columns.len()).partition(has_numbers);
        ensure!(
            !values.is_empty(),
            "a chart needs a column of numbers after the first, as in SELECT tier, count(*) ... GROUP BY 1"
        );
        let mut x = first.filter(has_numbers);
        if kind != Kind::Bar {
            let naming = first.filter(|_| x.is_none()).into_iter().collect();
            return Ok(Self { x, naming, splitting: texts, values });
        }
        // Bars stand at their numbers only if these rise, so that none hides another.
        x = x.filter(|&x| {
            texts.is_empty()
                && table.rows().map(|row| number(row, x)).is_sorted_by(|a, b| a.is_some() && a < b)
        });
        let naming = first.filter(|_| x.is_none()).into_iter().chain(texts).collect();
        Ok(Self { x, naming, splitting: Vec::new(), values })
    }
}

/// The index of `name` among the names met so far, which it joins if it is new.
fn index_of(name: String, known: &mut HashMap<String, usize>) -> usize {
    let next = known.len();
    *known.entry(name).or_insert(next)
}

impl Plot {
    fn new(table: &Table, roles: &Roles, kind: Kind) -> Self {
        let names = |columns: &[usize]| {
            columns.iter().map(|&c| &*table.columns[c]).collect::<Vec<_>>().join(", ")
        };
        let x_label = roles.x.map_or_else(|| names(&roles.naming), |x| names(&[x]));
        let mut plot = Self {
            x_label: if x_label.is_empty() { "row".into() } else { x_label },
            y_label: names(&roles.values),
            categories: Vec::new(),
            series: Vec::new(),
        };
        let (mut places, mut series) = (HashMap::new(), HashMap::new());
        for (ordinal, row) in table.rows().enumerate() {
            let joined = |columns: &[usize]| {
                columns
                    .iter()
                    .map(|&c| as_text((&row.values[c]).into()))
                    .collect::<Vec<_>>()
                    .join(" · ")
            };
            let x = match roles.x {
                Some(column) => number(row, column),
                None if roles.naming.is_empty() => Some(ordinal as f64 + 1.0),
                None => {
                    let name = joined(&roles.naming);
                    let place = if kind == Kind::Bar {
                        ordinal
                    } else {
                        index_of(name.clone(), &mut places)
                    };
                    plot.categories.extend((place == plot.categories.len()).then_some(name));
                    Some(place as f64)
                }
            };
            for &column in &roles.values {
                let Some(point) = x.zip(number(row, column)) else { continue };
                let name = match (roles.splitting.len(), roles.values.len()) {
                    (0, _) => names(&[column]),
                    (_, 1) => joined(&roles.splitting),
                    _ => format!("{} · {}", joined(&roles.splitting), names(&[column])),
                };
                let index = index_of(format!("{column} {name}"), &mut series);
                plot.series.extend((index == plot.series.len()).then_some((name, Vec::new())));
                plot.series[index].1.push(point);
            }
        }
        plot
    }

    fn points(&self) -> impl Iterator<Item = Point> + Clone {
        self.series.iter().flat_map(|(_, points)| points).copied()
    }

    /// An axis for one side of the points and for `also`, with whole ticks if they are whole.
    fn axis(&self, label: &str, side: fn(Point) -> f64, also: &[f64]) -> Axis {
        let values = self.points().map(side);
        let axis = Axis::around(label, values.clone().chain(also.iter().copied()));
        if values.clone().all(|value| value.fract() == 0.0) { axis.whole() } else { axis }
    }

    fn x_axis(&self, also: &[f64]) -> Axis {
        if self.categories.is_empty() {
            self.axis(&self.x_label, |(x, _)| x, also)
        } else {
            Axis::categories(&self.x_label, &self.categories)
        }
    }

    /// The axis along which bars grow from zero, with room beyond their ends.
    fn length_axis(&self, headroom: f64) -> Axis {
        let range = extent(self.points().map(|(_, y)| y).chain([0.0])).unwrap_or(0.0..0.0);
        let axis = Axis::linear(
            &self.y_label,
            range.start * 1.05..range.end + (range.end - range.start) * headroom,
        );
        if self.points().all(|(_, y)| y.fract() == 0.0) { axis.whole() } else { axis }
    }

    /// Each bar's place, thickness, length and colour, the series sharing a slot `slot` wide.
    fn bars(&self, slot: f64) -> impl Iterator<Item = (f64, f64, f64, usize)> {
        let thickness = 0.8 * slot / self.series.len() as f64;
        self.series.iter().enumerate().flat_map(move |(index, (_, points))| {
            let shift = (index as f64 + 0.5) * thickness - 0.4 * slot;
            points.iter().map(move |&(place, length)| (place + shift, thickness, length, index))
        })
    }

    fn flat_bars(&self) -> Panel {
        let mut marks = Vec::new();
        for (place, thickness, length, index) in self.bars(1.0) {
            marks.extend(
                (length != 0.0)
                    .then(|| Mark::bar(place, thickness, length, palette::series(index))),
            );
            if self.series.len() == 1 {
                let text = if length.fract() == 0.0 { fixed(length, 0) } else { rounded(length) };
                marks.push(Mark::Label((length.max(0.0), place), text, Place::Beside));
            }
        }
        Panel { title: String::new(), x: self.length_axis(0.12), y: self.x_axis(&[]), marks }
    }

    fn columns(&self) -> Panel {
        let gaps = self
            .series
            .iter()
            .flat_map(|(_, points)| points.windows(2).map(|pair| pair[1].0 - pair[0].0));
        let slot = gaps.reduce(f64::min).filter(|_| self.categories.is_empty()).unwrap_or(1.0);
        let span = extent(self.points().map(|(x, _)| x)).unwrap_or(0.0..0.0);
        let marks = (self.bars(slot).filter(|&(_, _, height, _)| height != 0.0))
            .map(|(x, width, height, index)| {
                Mark::column(x, width, [0.0, height], palette::series(index))
            })
            .collect();
        let x = self.x_axis(&[span.start - slot / 2.0, span.end + slot / 2.0]);
        Panel { title: String::new(), x, y: self.length_axis(0.05), marks }
    }

    fn dots(self, kind: Kind) -> Panel {
        let (x, y) = (self.x_axis(&[]), self.axis(&self.y_label, |(_, y)| y, &[]));
        let mut marks = Vec::new();
        // In reverse, so that the coloured series lie over the grey ones.
        for (index, (_, mut points)) in self.series.into_iter().enumerate().rev() {
            let colour = palette::series(index);
            if kind == Kind::Line {
                points.sort_by(|a, b| a.0.total_cmp(&b.0));
                marks.push(Mark::Line(points.clone(), colour));
            }
            if kind == Kind::Scatter || points.len() <= 40 {
                marks.push(Mark::Dots(points, colour));
            }
        }
        Panel { title: String::new(), x, y, marks }
    }
}
