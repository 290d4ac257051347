//! How the values of a column are distributed.
//!
//! Each column of numbers is a series, which the columns of text split further. Series may differ
//! much in size, so several are drawn as shares.

use super::bins::Bins;
use super::data::{ByName, Data, joined};
use super::style::{Style, padded};
use crate::adapters::chart::axis::Axis;
use crate::adapters::chart::model::{Chart, Mark, Panel, Side};
use crate::adapters::chart::numbers::n_of;
use crate::adapters::chart::palette;
use crate::engine::prose::counted;
use crate::error::{Error, Result};

/// Enough for a bin at each tenth of the ratings.
const MOST_BINS: f64 = 120.0;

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
            let name = match (splitting.len(), columns.len()) {
                (0, _) => data.names(&[column]),
                (_, 1) => joined(row, &splitting),
                _ => format!("{} · {}", joined(row, &splitting), data.columns[column]),
            };
            let counts = series.get(&name);
            counts.resize(bins.count(), 0.0);
            counts[bins.index(value)] += 1.0;
        }
    }

    chart.series = series.entries.len();
    let total = |counts: &[f64]| counts.iter().sum::<f64>();
    let mut notes = Vec::new();
    let (y, marks) = if let [(_, counts)] = &series.entries[..] {
        notes.push(format!("{}.", n_of(total(counts) as u64)));
        (Axis::counts("Count", counts.iter().copied()), bars(counts, &bins))
    } else {
        let names = series.entries.iter();
        chart.legend = palette::legend(
            names.map(|(name, counts)| format!("{name} ({})", n_of(total(counts) as u64))),
        );
        outlines(&series, &bins)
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

fn bars(counts: &[f64], bins: &Bins) -> Vec<Mark> {
    let filled = counts.iter().enumerate().filter(|&(_, &count)| count > 0.0);
    let corners = filled.map(|(bin, &count)| [(bins.edge(bin), 0.0), (bins.edge(bin + 1), count)]);
    corners.map(|corners| Mark::Block(corners, palette::BLUE)).collect()
}

fn outlines(series: &ByName<Vec<f64>>, bins: &Bins) -> (Axis, Vec<Mark>) {
    let (mut marks, mut highest) = (Vec::new(), 0.0_f64);
    // In reverse, so that the coloured series lie over the grey ones.
    for (index, (_, counts)) in series.entries.iter().enumerate().rev() {
        let total: f64 = counts.iter().sum();
        let mut points = vec![(bins.edge(0), 0.0)];
        for (bin, share) in counts.iter().map(|count| 100.0 * count / total).enumerate() {
            points.extend([(bins.edge(bin), share), (bins.edge(bin + 1), share)]);
            highest = highest.max(share);
        }
        points.push((bins.edge(bins.count()), 0.0));
        marks.push(Mark::Line(points, palette::series(index)));
    }
    (Axis::percentages("Share of the series", 0.0..highest * 1.05), marks)
}
