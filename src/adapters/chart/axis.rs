//! Axes: their range, and ticks that have room for their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::model::placed;
use super::numbers::Notation;

/// An even scale needs no more ticks than this, however long it is.
const MOST_TICKS: f64 = 12.0;

/// What a direction of a panel measures.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Axis {
    /// Its name, with the unit.
    pub label: String,
    kind: Kind,
    range: Range<f64>,
    /// No tick lies beyond this, though labels may.
    ceiling: f64,
    notation: Notation,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
enum Kind {
    /// Ticks are at least `grain` apart.
    Linear {
        grain: f64,
    },
    /// The range is in powers of ten. Zero has no logarithm, so it gets a place of its own.
    Log {
        lowest: f64,
        zero_at: Option<f64>,
    },
    Categories(Vec<String>),
}

impl Axis {
    fn new(label: &str, kind: Kind, range: Range<f64>, notation: Notation) -> Self {
        Self { label: label.into(), kind, range, ceiling: f64::INFINITY, notation }
    }

    /// An even scale over exactly this range.
    pub fn linear(label: &str, range: Range<f64>) -> Self {
        let spread = (range.start.abs() * 0.05).max(1.0);
        let is_point = range.end - range.start <= range.start.abs() * 1e-12;
        let range = if is_point { range.start - spread..range.start + spread } else { range };
        Self::new(label, Kind::Linear { grain: 0.0 }, range, Notation::Full)
    }

    /// From zero to the largest count, with room for a label beyond it.
    pub fn counts(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let most = values.into_iter().fold(1.0, f64::max);
        Self::linear(label, 0.0..most * 1.1).whole()
    }

    /// A scale in powers of ten that holds the values, zeros included.
    pub fn log(label: &str, values: impl IntoIterator<Item = f64> + Clone) -> Self {
        let powers = values.clone().into_iter().filter(|&value| value > 0.0).map(f64::log10);
        let Range { start, end } = extent(powers).unwrap_or(0.0..0.0);
        // Widened only if it would have fewer than two ticks.
        let (start, end) = match end.floor() - start.ceil() {
            1.0.. => (start, end),
            _ => (start.floor(), end.max(start.floor() + 1.0)),
        };
        let gap = ((end - start) * 0.12).max(0.25);
        let zero_at = values.into_iter().any(|value| value <= 0.0).then_some(start - gap);
        let range = zero_at.unwrap_or(start) - gap / 3.0..end + gap / 2.0;
        Self::new(label, Kind::Log { lowest: start, zero_at }, range, Notation::Short)
    }

    /// This axis with a log scale for these values, unless it has one.
    pub(super) fn logarithmic(&self, values: &[f64]) -> Self {
        match self.kind {
            Kind::Log { .. } => self.clone(),
            _ if self.ceiling == 100.0 => Self {
                ceiling: 100.0,
                notation: self.notation,
                ..Self::log(&self.label, values.to_vec())
            },
            _ => Self::log(&self.label, values.iter().copied()),
        }
    }

    /// Percentages over this range. Whatever of it lies beyond 100 is only room for labels.
    pub fn percentages(label: &str, range: Range<f64>) -> Self {
        Self::linear(label, range).ending_at(100.0).written(Notation::Percent)
    }

    /// Names at 0, 1, 2 and so on.
    pub fn categories(label: &str, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let range = -0.5..names.len().max(1) as f64 - 0.5;
        Self::new(label, Kind::Categories(names), range, Notation::Short)
    }

    /// With ticks only at whole numbers.
    pub fn whole(mut self) -> Self {
        if let Kind::Linear { grain } = &mut self.kind {
            *grain = 1.0;
        }
        self
    }

    /// With neither ticks nor its line beyond `ceiling`.
    pub fn ending_at(self, ceiling: f64) -> Self {
        Self { ceiling, ..self }
    }

    /// How many units long it is.
    pub(super) fn span(&self) -> f64 {
        self.range.end - self.range.start
    }

    /// With its ticks written another way.
    pub fn written(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// The names, if it has categories.
    pub(super) fn names(&self) -> Option<&[String]> {
        if let Kind::Categories(names) = &self.kind { Some(names) } else { None }
    }

    /// The scale for an axis `length` pixels long, whose ticks must be `spacing` apart. One tick
    /// tells no scale, so they stand closer if that gives a second.
    pub(super) fn scale(&self, length: i32, spacing: i32) -> Scale {
        let mut spacings = [spacing, spacing * 2 / 3, spacing / 2].into_iter();
        let roomy = spacings.find_map(|spacing| {
            Some(self.spaced(length, spacing.max(1))).filter(|scale| scale.ticks.len() > 1)
        });
        roomy.unwrap_or_else(|| self.spaced(length, spacing))
    }

    fn spaced(&self, length: i32, spacing: i32) -> Scale {
        let Range { start, end } = self.range;
        let least_step = (end - start) * f64::from(spacing) / f64::from(length.max(1));
        let multiples = |step: f64, from: f64| {
            ((from / step).ceil() as i64..=(end / step).floor() as i64)
                .map(move |n| n as f64 * step)
        };
        let written = |value| (value, self.notation.of(value));
        let mut ticks: Vec<_> = match &self.kind {
            Kind::Linear { grain } => {
                let step = round_step(least_step.max((end - start) / MOST_TICKS)).max(*grain);
                multiples(step, start).take(100).map(written).collect()
            }
            Kind::Log { lowest, zero_at } => {
                let from = zero_at.map_or(start, |_| *lowest);
                // Over a few powers of ten, their doubles and halves get ticks too.
                let is_short = end - from < 2.5 && least_step < 2_f64.log10();
                let factors = if is_short { &[1.0, 2.0, 5.0][..] } else { &[1.0] };
                let values = multiples(least_step.ceil(), from.floor())
                    .flat_map(|power| factors.iter().map(move |factor| factor * 10_f64.powf(power)))
                    .filter(|value| (from - 1e-9..=end).contains(&value.log10()));
                zero_at.map(|_| (0.0, "0".into())).into_iter().chain(values.map(written)).collect()
            }
            Kind::Categories(names) => {
                placed(names.iter().cloned()).step_by(least_step.ceil().max(1.0) as usize).collect()
            }
        };
        ticks.retain(|&(value, _)| value <= self.ceiling);
        let (zero_at, broken_at) = match self.kind {
            Kind::Log { lowest, zero_at: Some(zero) } => {
                (Some(zero), Some(10_f64.powf((zero + lowest) / 2.0)))
            }
            Kind::Log { zero_at: None, .. } => (Some(start), None),
            _ => (None, None),
        };
        Scale { range: start..end, ceiling: self.ceiling, zero_at, broken_at, ticks }
    }
}

/// From the least of some values to the greatest.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<Range<f64>> {
    values
        .into_iter()
        .map(|value| value..value)
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

/// The least of 1, 2 or 5 times a power of ten that reaches `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * power)
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

/// An axis fitted to its pixels, as plotters takes it.
#[derive(Clone, Debug)]
pub struct Scale {
    range: Range<f64>,
    ceiling: f64,
    /// Set on a logarithmic scale only.
    zero_at: Option<f64>,
    /// Where the axis is drawn broken, between the place of zero and the rest.
    pub broken_at: Option<f64>,
    /// The places that are labelled.
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// The value at which its line ends.
    pub fn end(&self) -> f64 {
        self.range().end.min(self.ceiling)
    }

    /// Running the other way.
    pub fn reversed(self) -> Self {
        Self { range: self.range.end..self.range.start, ..self }
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (from, to): (i32, i32)) -> i32 {
        let place =
            self.zero_at.map_or(value, |zero| if value > 0.0 { value.log10() } else { zero });
        let share = (place - self.range.start) / (self.range.end - self.range.start);
        from + (share.clamp(0.0, 1.0) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let ticks = self.ticks.iter().filter(|_| !hint.weight().allow_light_points());
        ticks.map(|&(value, _)| value).collect()
    }

    fn range(&self) -> Range<f64> {
        let value = |place: f64| self.zero_at.map_or(place, |_| 10_f64.powf(place));
        value(self.range.start)..value(self.range.end)
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|(place, _)| place == value);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use plotters::coord::ranged1d::Ranged;

    use super::{Axis, extent};

    #[test]
    fn zero_and_one_are_both_visible_on_a_log_axis() {
        let scale = Axis::log("", [0.0, 1.0, 2500.0]).scale(400, 40);
        let labels: Vec<_> = scale.ticks.iter().map(|(_, label)| label.as_str()).collect();
        assert_eq!(labels, ["0", "1", "10", "100", "1k"]);
        let [zero, one, most] = [0.0, 1.0, 2500.0].map(|value| scale.map(&value, (0, 400)));
        assert!(0 < zero && zero + 20 < one && most < 400, "{zero} {one} {most}");
    }

    #[test]
    fn every_range_gets_a_few_ticks() {
        for values in [&[][..], &[0.0], &[7.2], &[1e-9, 2e-9], &[-3.0, 1e18], &[1e18, 1e18 + 256.0]]
        {
            for axis in [
                Axis::linear("", extent(values.to_vec()).unwrap_or(0.0..0.0)),
                Axis::log("", values.to_vec()),
            ] {
                let ticks = axis.scale(400, 50).ticks.len();
                assert!((1..=9).contains(&ticks), "{ticks} ticks on {axis:?}");
            }
        }
    }
}
