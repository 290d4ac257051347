//! Amounts by two columns.
//!
//! The first column runs across and the second up. Each tile is the sum of the third column over its
//! rows or, with no third, their number. Each series has a panel of its own.

use std::collections::BTreeMap;

use super::bins::Bins;
use super::data::{ByName, Data, Datum, joined};
use super::style::Style;
use crate::adapters::chart::axis::{Axis, extent};
use crate::adapters::chart::model::{Chart, Mark, Panel, Placing, Side};
use crate::adapters::chart::numbers::brief;
use crate::adapters::chart::palette::Shading;
use crate::error::{Error, Result};

const MOST_BINS: f64 = 120.0;
const MOST_PANELS: usize = 16;
/// With more tiles than this in a row or a column, they have no numbers.
const MOST_NUMBERED: usize = 20;

/// How one of the first two columns is divided.
enum Division {
    Names(ByName<()>),
    Numbers(Bins),
}

/// Amounts by their places across and up.
type Tiles = BTreeMap<(usize, usize), f64>;

pub fn chart(data: &Data, style: &Style) -> Result<Chart> {
    let (named, others) = data.split_by(style.series.as_deref())?;
    let (x, y, amount) = match others[..] {
        [x, y] => (x, y, None),
        [x, y, amount, ..] if data.has_numbers(amount) => (x, y, Some(amount)),
        _ => {
            let cause = "a heat map needs two columns and at most one of numbers after them, \
                         as in SELECT clues, tier, count(*) FROM ratings GROUP BY 1, 2";
            return Err(Error::Query(cause.into()));
        }
    };
    let what = amount.map_or("Count", |amount| &data.columns[amount]);
    let title = format!("{what} by {} and {}", data.columns[x], data.columns[y]);
    let mut chart = Chart { title, ..Chart::default() };
    let divide = |column, side| Division::new(data, column, style, side);
    let (Some(mut across), Some(mut up)) = (divide(x, Side::X)?, divide(y, Side::Y)?) else {
        return Ok(chart);
    };
    let (mut maps, mut is_summed) = (ByName::<Tiles>::new(), false);
    for row in data.rows() {
        let Some(amount) = amount.map_or(Some(1.0), |amount| row[amount].number()) else {
            continue;
        };
        let Some(tile) = across.index(&row[x]).zip(up.index(&row[y])) else { continue };
        let tiles = maps.get(&joined(row, named.as_slice()));
        is_summed |= tiles.contains_key(&tile);
        *tiles.entry(tile).or_default() += amount;
    }
    if maps.entries.len() > MOST_PANELS {
        return Err(Error::Query(format!("a heat map takes at most {MOST_PANELS} series")));
    }
    let amounts = maps.entries.iter().flat_map(|(_, tiles)| tiles.values().copied());
    let Some(range) = extent(amounts.clone()) else { return Ok(chart) };
    // Counts that span several powers of ten would all but one get the palest of even shades.
    let are_counts = amounts.clone().all(|amount| amount >= 1.0 && amount.fract() == 0.0);
    let shading;
    if are_counts && (range.end > 100.0 * range.start || range.end < 8.0) {
        shading = Shading::of_counts(range.end);
        chart.legend = shading.legend("");
    } else {
        shading = Shading::between(range.start, range.end);
        chart.legend = shading.ranges(range.end);
    }
    let summed = amount.filter(|_| is_summed).map(|_| "Rows on the same tile are added up.".into());
    let notes = [across.note(&data.columns[x]), up.note(&data.columns[y]), summed];
    chart.subtitle = notes.into_iter().flatten().collect::<Vec<_>>().join(" ");

    let is_numbered = across.has_unit_tiles() && across.count().max(up.count()) <= MOST_NUMBERED;
    for (title, tiles) in maps.entries {
        let mut marks = Vec::new();
        for ((column, row), amount) in tiles {
            let ([left, right], [low, high]) = (across.edges(column), up.edges(row));
            let (shade, ink) = shading.of(amount);
            marks.push(Mark::Block([(left, low), (right, high)], shade));
            let middle = (left.midpoint(right), low.midpoint(high));
            marks.extend(
                is_numbered.then(|| Mark::Label(middle, brief(amount), Placing::Inside(ink))),
            );
        }
        let (x, y) = (across.axis(data, x, style, Side::X), up.axis(data, y, style, Side::Y));
        chart.panels.push(Panel { title, x, y, marks });
    }
    Ok(chart)
}

impl Division {
    fn new(data: &Data, column: usize, style: &Style, side: Side) -> Result<Option<Self>> {
        let values = data.numbers(column);
        Ok(if !data.has_numbers(column) {
            Some(Self::Names(ByName::new()))
        } else if !style.is_log(side) {
            Bins::even(values, MOST_BINS).map(Self::Numbers)
        } else if values.clone().all(|value| value > 0.0) {
            Bins::logarithmic(values, MOST_BINS).map(Self::Numbers)
        } else {
            let name = &data.columns[column];
            return Err(Error::Request(format!(
                "{name} has values of zero or less, which a log scale lacks"
            )));
        })
    }

    fn index(&mut self, value: &Datum) -> Option<usize> {
        match self {
            Self::Names(names) => Some(names.index(&value.text())),
            Self::Numbers(bins) => Some(bins.index(value.number()?)),
        }
    }

    fn count(&self) -> usize {
        match self {
            Self::Names(names) => names.entries.len(),
            Self::Numbers(bins) => bins.count(),
        }
    }

    fn edges(&self, index: usize) -> [f64; 2] {
        match self {
            Self::Names(_) => [index as f64 - 0.5, index as f64 + 0.5],
            Self::Numbers(bins) => [bins.edge(index), bins.edge(index + 1)],
        }
    }

    fn has_unit_tiles(&self) -> bool {
        !matches!(self, Self::Numbers(bins) if !bins.are_whole_numbers())
    }

    fn note(&self, name: &str) -> Option<String> {
        if let Self::Numbers(bins) = self { bins.note(name) } else { None }
    }

    fn axis(&self, data: &Data, column: usize, style: &Style, side: Side) -> Axis {
        let name = &data.columns[column];
        match self {
            Self::Names(names) => Axis::categories(name, names.names()),
            Self::Numbers(bins) => style.axis(side, name, bins.range(), data.numbers(column)),
        }
    }
}
