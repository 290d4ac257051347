//! The columns `X_low` and `X_high`, which are the error bar of the column `X`.

use super::data::{Data, Datum};

/// The columns that hold the two ends of another's interval.
#[derive(Clone, Copy)]
pub struct Ends([usize; 2]);

impl Ends {
    /// Those of a column of numbers, if the rows have both.
    pub fn of(data: &Data, column: usize) -> Option<Self> {
        let find = |suffix: &str| {
            let name = format!("{}{suffix}", data.columns[column]);
            let end = data.columns.iter().position(|own| own.eq_ignore_ascii_case(&name));
            end.filter(|&end| data.has_numbers(end) && data.has_numbers(column))
        };
        Some(Self([find("_low")?, find("_high")?]))
    }

    /// Every column that is an end, and so no series of its own.
    pub fn all(data: &Data) -> Vec<usize> {
        let ends = (0..data.columns.len()).filter_map(|column| Self::of(data, column));
        ends.flat_map(|ends| ends.0).collect()
    }

    /// The interval around a row's `value`. It reaches no further than that where an end is null.
    pub fn around(self, value: f64, row: &[Datum]) -> Option<[f64; 2]> {
        let [low, high] = self.0.map(|end| row[end].number().unwrap_or(value));
        (low != high).then_some([low.min(high), low.max(high)])
    }
}
