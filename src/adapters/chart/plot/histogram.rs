//! How the values of a column are distributed.
//!
//! Each column of numbers is a series, which the columns of text split further. Series may differ
//! much in size, so several are drawn as shares.

use super::bins::Bins;
use super::data::{ByName, Data};
use super::style::{Style, padded};
use crate::adapters::chart::axis::Axis;
use crate::adapters::chart::model::{Chart, Mark, Panel, Side};
use crate::adapters::chart::numbers::n_of;
use crate::adapters::chart::palette;
use crate::engine::prose::counted;
use crate::error::{Error, Result};

/// Enough for a bin at each tenth of the ratings.
const MOST_BINS: f64 = 120.0;
/// More bars than this would be too thin, so each series is drawn as its outline.
const MOST_BARS: usize = 240;
const MOST_SERIES: usize = 1000;

pub fn chart(data: &Data, style: &Style) -> Result<Chart> {
    let (named, others) = data.split_by(style.series.as_deref())?;
    let (columns, texts): (Vec<_>, Vec<_>) = others.iter().partition(|&&c| data.has_numbers(c));
    if columns.is_empty() {
        let cause = "a histogram needs a column of numbers, as in SELECT er FROM ratings";
        return Err(Error::Query(cause.into()));
    }
    let splitting = named.map_or(texts, |named| vec![named]);
    let name = data.names(&columns);
    let mut chart = Chart { title: format!("Distribution of {name}"), ..Chart::default() };

    let is_log = style.is_log(Side::X);
    let is_drawn = |value: &f64| !is_log || *value > 0.0;
    let all = columns.iter().flat_map(|&column| data.numbers(column));
    let values = all.clone().filter(is_drawn);
    let make = if is_log { Bins::logarithmic } else { Bins::even };
    let Some(bins) = make(values.clone(), MOST_BINS) else { return Ok(chart) };
    let mut series = ByName::<Vec<f64>>::new();
    for row in data.rows() {
        for &column in &columns {
            let Some(value) = row[column].number().filter(is_drawn) else { continue };
            let counts = series.get(&data.series_name(row, &splitting, &columns, column));
            counts.resize(bins.count(), 0.0);
            counts[bins.index(value)] += 1.0;
        }
        if series.entries.len() > MOST_SERIES {
            let texts = data.names(&splitting);
            let cause =
                format!("a histogram takes at most {MOST_SERIES} series, and {texts} makes more");
            return Err(Error::Query(cause));
        }
    }

    chart.series = series.entries.len();
    let total = |counts: &[f64]| counts.iter().sum::<f64>();
    let mut notes = Vec::new();
    let (y, marks) = if let [(_, counts)] = &series.entries[..] {
        notes.push(format!("{}.", n_of(total(counts) as u64)));
        (Axis::counts("Count", counts.iter().copied()), bars(counts, &bins, 0, 1))
    } else {
        let names = series.entries.iter();
        chart.legend = palette::legend(
            names.map(|(name, counts)| format!("{name} ({})", n_of(total(counts) as u64))),
        );
        shares(&series.entries, &bins)
    };
    notes.extend(bins.note(&name));
    let left_out = (all.count() - values.clone().count()) as u64;
    if left_out > 0 {
        notes.push(format!("Left out: {} of zero or less.", counted(left_out, "value")));
    }
    chart.subtitle = notes.join(" ");
    let x = style.axis(Side::X, &name, padded(bins.range()), values);
    chart.panels.push(Panel { title: String::new(), x, y, marks });
    Ok(chart)
}

/// The bars of the series at `index` among `series`, which divide each bin between them.
fn bars(heights: &[f64], bins: &Bins, index: usize, series: usize) -> Vec<Mark> {
    let bar = |(bin, &height): (usize, &f64)| {
        let edge = |part: usize| {
            bins.edge(bin) + (bins.edge(bin + 1) - bins.edge(bin)) * part as f64 / series as f64
        };
        Mark::Block([(edge(index), 0.0), (edge(index + 1), height)], palette::series(index))
    };
    heights.iter().enumerate().filter(|&(_, &height)| height > 0.0).map(bar).collect()
}

fn outline(heights: &[f64], bins: &Bins, index: usize) -> Mark {
    let tops = heights
        .iter()
        .enumerate()
        .flat_map(|(bin, &y)| [(bins.edge(bin), y), (bins.edge(bin + 1), y)]);
    let points =
        [(bins.edge(0), 0.0)].into_iter().chain(tops).chain([(bins.edge(bins.count()), 0.0)]);
    Mark::Line(points.collect(), palette::series(index))
}

fn shares(series: &[(String, Vec<f64>)], bins: &Bins) -> (Axis, Vec<Mark>) {
    let (mut marks, mut highest) = (Vec::new(), 0.0);
    // In reverse, so that the coloured series lie over the grey ones.
    for (index, (_, counts)) in series.iter().enumerate().rev() {
        let total: f64 = counts.iter().sum();
        let shares: Vec<_> = counts.iter().map(|count| 100.0 * count / total).collect();
        highest = shares.iter().copied().fold(highest, f64::max);
        if series.len() * bins.count() <= MOST_BARS {
            marks.extend(bars(&shares, bins, index, series.len()));
        } else {
            marks.push(outline(&shares, bins, index));
        }
    }
    (Axis::percentages("Share of the series", 0.0..highest * 1.05), marks)
}
