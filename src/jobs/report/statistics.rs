//! How sure a figure is. Every interval is of 95%, and takes the puzzles for a random sample.

use crate::adapters::store::workbench::wilson;
use crate::engine::statistics::spearman;
use crate::table::Row;

/// The normal distribution has 95% within this many deviations of its mean.
const Z: f64 = 1.959_963_984_540_054;

/// A figure, with the bounds of its interval. An infinite one is no bound.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// The lower bound and the upper.
    pub bounds: [f64; 2],
}

/// Values in ascending order, each with its number of cases.
#[derive(Clone, Debug, Default)]
pub struct Sample(Vec<(f64, u64)>);

/// A share as a percentage, with Wilson's interval.
pub fn share(part: u64, whole: u64) -> Estimate {
    let bounds = wilson(part as f64, whole as f64).unwrap_or([0.0, 1.0]).map(|bound| 100.0 * bound);
    Estimate { value: 100.0 * part as f64 / whole.max(1) as f64, bounds }
}

/// Spearman's correlation of weighted pairs, with the interval of Fisher's transformation.
/// Its variance for ranks is (1 + ρ²/2) / (n − 3).
pub fn correlation(cases: &[([f64; 2], f64)]) -> Option<Estimate> {
    let count: f64 = cases.iter().map(|&(_, weight)| weight).sum();
    let value = spearman(cases).filter(|_| count > 3.0)?.clamp(-1.0, 1.0);
    let reach = Z * ((1.0 + value * value / 2.0) / (count - 3.0)).sqrt();
    Some(Estimate { value, bounds: [-reach, reach].map(|reach| (value.atanh() + reach).tanh()) })
}

impl FromIterator<(f64, u64)> for Sample {
    fn from_iter<I: IntoIterator<Item = (f64, u64)>>(cases: I) -> Self {
        let mut cases = Vec::from_iter(cases);
        cases.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(cases)
    }
}

impl Sample {
    /// The values of a column, in rows that each stand for `weight` cases.
    pub fn of(rows: &[Row<'_>], column: &str, weight: &str) -> Self {
        rows.iter().map(|row| (row.number(column), row.count(weight))).collect()
    }

    /// How many cases it has.
    pub fn count(&self) -> u64 {
        self.0.iter().map(|&(_, cases)| cases).sum()
    }

    /// Of an even number of cases, it is the mean of the middle two. Its bounds are two of the
    /// cases, whose ranks follow from the binomial distribution; under six cases have none.
    pub fn median(&self) -> Option<Estimate> {
        let count = self.count();
        let value = self.at(count.div_ceil(2))?.midpoint(self.at(count / 2 + 1)?);
        let rank = ((count as f64 + 1.0) / 2.0 - 0.98 * (count as f64).sqrt()) as u64;
        let low = self.at(rank).unwrap_or(f64::NEG_INFINITY);
        Some(Estimate { value, bounds: [low, self.at(count + 1 - rank).unwrap_or(f64::INFINITY)] })
    }

    /// The case of a rank, from 1.
    fn at(&self, rank: u64) -> Option<f64> {
        let mut so_far = 0;
        let holds_it = |&&(_, cases): &&(f64, u64)| {
            so_far += cases;
            so_far >= rank
        };
        self.0.iter().find(holds_it).filter(|_| rank > 0).map(|&(value, _)| value)
    }

    /// The chance that a case of this lies above one of `other`, with a tie as a half.
    ///
    /// Its interval has each chance that lies within [`Z`] of its own deviations from the one found.
    /// So, like Wilson's, it keeps a width for a few cases, and for samples that do not overlap.
    fn above(&self, other: &Self) -> Estimate {
        let (m, n) = (self.count() as f64, other.count() as f64);
        let wins = |&(own, cases): &(f64, u64)| -> f64 {
            let score =
                |their: f64| f64::from(u8::from(own > their) + u8::from(own >= their)) / 2.0;
            other.0.iter().map(|&(their, count)| score(their) * count as f64 * cases as f64).sum()
        };
        let value = self.0.iter().map(wins).sum::<f64>() / (m * n);
        let variance = |p: f64| {
            let shared = ((m + n) / 2.0 - 1.0) * ((1.0 - p) / (2.0 - p) + p / (1.0 + p));
            p * (1.0 - p) * (1.0 + shared) / (m * n)
        };
        let bound = |mut outside: f64| {
            let mut inside = value;
            for _ in 0..40 {
                let middle = inside.midpoint(outside);
                let is_near = (middle - value).powi(2) <= Z * Z * variance(middle);
                *(if is_near { &mut inside } else { &mut outside }) = middle;
            }
            inside
        };
        Estimate { value, bounds: [0.0, 1.0].map(bound) }
    }
}

/// The ratings of some puzzles. Of those that timed out, only a lower bound is known.
pub struct Ratings {
    /// With the timeouts as low as they can be.
    least: Sample,
    /// With the timeouts above all others.
    most: Sample,
}

/// A figure that timeouts may leave open.
pub struct Bounded {
    /// The least and the most that it can be.
    pub between: [f64; 2],
    /// The bounds of an interval that holds whatever the missing ratings are.
    pub bounds: [f64; 2],
}

impl Ratings {
    /// From the rows of `rating-distribution` and of `rating-bounds`.
    pub fn new(rated: &[Row<'_>], timeouts: &[Row<'_>]) -> Self {
        let case = |row: &Row<'_>| (row.number("er"), row.count("puzzles"));
        let endless = timeouts.iter().map(|row| (f64::INFINITY, row.count("puzzles")));
        let (least, most) =
            (rated.iter().chain(timeouts).map(case), rated.iter().map(case).chain(endless));
        Self { least: least.collect(), most: most.collect() }
    }

    /// The median.
    pub fn median(&self) -> Option<Bounded> {
        Some(Bounded::new(self.least.median()?, self.most.median()?))
    }

    /// The chance that one of these rates above one of `other`, with a tie as a half.
    pub fn above(&self, other: &Self) -> Bounded {
        Bounded::new(self.least.above(&other.most), self.most.above(&other.least))
    }
}

impl Bounded {
    fn new(least: Estimate, most: Estimate) -> Self {
        Self { between: [least.value, most.value], bounds: [least.bounds[0], most.bounds[1]] }
    }
}
