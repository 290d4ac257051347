//! Dividing numbers into ranges of one width.

use std::ops::Range;

use crate::adapters::chart::axis::{extent, round_step};
use crate::adapters::chart::numbers::in_full;

/// Numbered ranges that hold some values.
pub struct Bins {
    spacing: Spacing,
    width: f64,
    /// The numbers of the first and the last that hold any.
    first: i64,
    last: i64,
}

#[derive(Clone, Copy)]
enum Spacing {
    /// Each holds one value, such as a whole number or a tenth, in its middle.
    Values,
    /// Each starts at a multiple of the width.
    Even,
    /// The same, in powers of ten.
    Logarithmic,
}

impl Bins {
    /// A bin for each value if they are steps apart and need at most `most`, or else fewer, wider
    /// ones. `None` if there are no values.
    pub fn even(values: impl Iterator<Item = f64> + Clone, most: f64) -> Option<Self> {
        let Range { start, end } = extent(values.clone())?;
        let is_step = |step: &f64| {
            values.clone().all(|value| (value / step - (value / step).round()).abs() < 1e-6)
        };
        let step =
            [1.0, 0.5, 0.1, 0.01].into_iter().find(is_step).filter(|_| end.max(-start) < 1e12);
        Some(match step {
            Some(step) if (end - start) / step <= most => {
                Self::new(Spacing::Values, step, start..end)
            }
            _ => {
                let least = ((end - start) * 2.0 / most).max(end.max(-start) * 1e-9).max(1e-300);
                Self::new(Spacing::Even, round_step(least), start..end)
            }
        })
    }

    /// Bins that each end at the same multiple of their start, for values above zero.
    pub fn logarithmic(values: impl Iterator<Item = f64> + Clone, most: f64) -> Option<Self> {
        let range = extent(values)?;
        let powers = range.end.log10() - range.start.log10();
        Some(Self::new(Spacing::Logarithmic, round_step(powers.max(0.5) * 2.0 / most), range))
    }

    fn new(spacing: Spacing, width: f64, Range { start, end }: Range<f64>) -> Self {
        let bins = Self { spacing, width, first: 0, last: 0 };
        Self { first: bins.number(start), last: bins.number(end), ..bins }
    }

    fn number(&self, value: f64) -> i64 {
        // 0.3 / 0.1 is a little under 3.
        let floor = |place: f64| (place + 1e-9).floor() as i64;
        match self.spacing {
            Spacing::Values => (value / self.width).round() as i64,
            Spacing::Even => floor(value / self.width),
            Spacing::Logarithmic => floor(value.log10() / self.width),
        }
    }

    /// How many there are, empty ones included.
    pub fn count(&self) -> usize {
        (self.last - self.first + 1) as usize
    }

    /// Which one holds a value, from 0.
    pub fn index(&self, value: f64) -> usize {
        (self.number(value) - self.first) as usize
    }

    /// Where one starts, which is where the one before it ends.
    pub fn edge(&self, index: usize) -> f64 {
        let place = (self.first + index as i64) as f64 * self.width;
        match self.spacing {
            Spacing::Values => place - self.width / 2.0,
            Spacing::Even => place,
            Spacing::Logarithmic => 10_f64.powf(place),
        }
    }

    /// From the start of the first to the end of the last.
    pub fn range(&self) -> Range<f64> {
        self.edge(0)..self.edge(self.count())
    }

    /// Whether each is one whole number.
    pub fn are_whole_numbers(&self) -> bool {
        matches!(self.spacing, Spacing::Values) && self.width == 1.0
    }

    /// What a reader should know of their width, if they hold more than one value.
    pub fn note(&self, name: &str) -> Option<String> {
        match self.spacing {
            Spacing::Values => None,
            Spacing::Even => Some(format!("Bins of {name} are {} wide.", in_full(self.width))),
            Spacing::Logarithmic => {
                Some(format!("Bins of {name} are {} of a power of ten wide.", in_full(self.width)))
            }
        }
    }
}
