//! The statistics that SQLite lacks, a hash, and the minlex form.

use std::cell::RefCell;
use std::collections::VecDeque;

use rusqlite::functions::{Aggregate, Context, FunctionFlags, WindowAggregate};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Error, Result};
use sha2::{Digest, Sha256};

use crate::engine::board::Grid;
use crate::engine::board::canonical::canonical;
use crate::table::as_text;

/// The normal distribution has 95% within this many deviations of its mean.
const Z: f64 = 1.959_963_984_540_054;

/// Adds these functions and those of mathematics. The aggregates work over windows too.
pub fn add_functions(connection: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    super::mathematics::register(connection, flags)?;
    for (name, side) in [("wilson_low", 0), ("wilson_high", 1)] {
        connection.create_scalar_function(name, 2, flags, move |call| {
            match argument(name, call, 0)?.zip(argument(name, call, 1)?) {
                Some((k, n)) if !(0.0..=n).contains(&k) => {
                    Err(refusal(format!("{name}(k, n) takes a k from 0 to n, not {k} of {n}")))
                }
                counts => Ok(counts.and_then(|(k, n)| wilson(k, n)).map(|bounds| bounds[side])),
            }
        })?;
    }
    connection.create_window_function("spearman", 2, flags, Spearman)?;
    connection.create_window_function("median", 1, flags, Quantile("median"))?;
    connection.create_window_function("percentile", 2, flags, Quantile("percentile"))?;
    connection.create_window_function("stddev", 1, flags, Spread("stddev", Moments::stddev))?;
    connection.create_window_function("corr", 2, flags, Spread("corr", Moments::correlation))?;
    let (last_hash, last_form) = (Last::default(), Last::default());
    connection.create_scalar_function("hash", 2, flags, move |call| {
        let [text, seed] = [0, 1].map(|index| call.get_raw(index));
        let message = || [as_text(seed.into()), as_text(text.into())].join(":");
        let is_known = text != ValueRef::Null && seed != ValueRef::Null;
        is_known.then(|| last_hash.answer(&message(), |message| Ok(hash(message)))).transpose()
    })?;
    connection.create_scalar_function("minlex", 1, flags, move |call| {
        let grid = Some(call.get_raw(0)).filter(|&grid| grid != ValueRef::Null);
        grid.map(|grid| last_form.answer(&as_text(grid.into()), minlex)).transpose()
    })
}

/// A function's latest argument and answer, since all the steps of a puzzle ask for the same.
struct Last<T>(RefCell<Option<(String, T)>>);

impl<T> Default for Last<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<T: Copy> Last<T> {
    fn answer(&self, argument: &str, function: fn(&str) -> Result<T>) -> Result<T> {
        match &mut *self.0.borrow_mut() {
            Some((known, answer)) if known == argument => Ok(*answer),
            last => Ok(last.insert((argument.into(), function(argument)?)).1),
        }
    }
}

fn minlex(text: &str) -> Result<Grid> {
    let grid = text.parse::<Grid>().ok().filter(|grid| grid.conflict().is_none());
    let cause = || refusal(format!("minlex() takes 81 cells with no conflict, not {text:.90}"));
    Ok(canonical(&grid.ok_or_else(cause)?))
}

/// The bounds of Wilson's 95% interval for a share of `k` in `n`, from 0 to 1. None if `n` is 0.
pub fn wilson(k: f64, n: f64) -> Option<[f64; 2]> {
    let reach = Z * (k * (n - k) / n + Z * Z / 4.0).sqrt();
    let bound = |reach: f64| (k + Z * Z / 2.0 + reach) / (n + Z * Z);
    // Rounding would leave the ends a little off.
    let low = if k == 0.0 { 0.0 } else { bound(-reach) };
    let high = if k == n { 1.0 } else { bound(reach) };
    (n > 0.0).then_some([low, high])
}

/// The first 63 bits of the SHA-256 of `seed:text`. Data sets are split by it, so it never changes.
fn hash(message: &str) -> i64 {
    let sum = Sha256::digest(message);
    (sum[..8].iter().fold(0, |word, &byte| word << 8 | u64::from(byte)) >> 1) as i64
}

/// A number, or `None` for null or empty text. Text that spells a
/// number counts. Other text is an error rather than the 0 that SQLite would make of it.
fn argument(function: &str, call: &Context<'_>, index: usize) -> Result<Option<f64>> {
    let text = match call.get_raw(index) {
        ValueRef::Null => return Ok(None),
        ValueRef::Integer(number) => return Ok(Some(number as f64)),
        ValueRef::Real(number) => return Ok(Some(number)),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes),
    };
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(Some(number)),
        _ if text.trim().is_empty() => Ok(None),
        _ => Err(refusal(format!("{function}() takes numbers, not {text:.40}"))),
    }
}

fn refusal(message: String) -> Error {
    Error::UserFunctionError(message.into())
}

/// `median(x)` and `percentile(x, p)`, which interpolate between the two nearest values.
struct Quantile(&'static str);

#[derive(Default)]
struct Sample {
    /// In order of arrival, which is the order in which they leave a window.
    values: VecDeque<f64>,
    percent: Option<f64>,
}

impl Sample {
    fn quantile(mut values: Vec<f64>, percent: Option<f64>) -> Option<f64> {
        let place = percent? * values.len().checked_sub(1)? as f64 / 100.0;
        let (_, &mut below, rest) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
        match rest.iter().copied().reduce(f64::min) {
            Some(above) if place.fract() > 0.0 => Some(below + (above - below) * place.fract()),
            _ => Some(below),
        }
    }
}

impl Aggregate<Sample, Option<f64>> for Quantile {
    fn init(&self, _: &mut Context<'_>) -> Result<Sample> {
        Ok(Sample::default())
    }

    fn step(&self, call: &mut Context<'_>, sample: &mut Sample) -> Result<()> {
        let percent = if call.len() == 2 { argument(self.0, call, 1)? } else { Some(50.0) };
        let percent = percent
            .filter(|percent| (0.0..=100.0).contains(percent))
            .ok_or_else(|| refusal("percentile(x, p) takes a p from 0 to 100".into()))?;
        if *sample.percent.get_or_insert(percent) != percent {
            return Err(refusal("percentile(x, p) takes the same p for every row".into()));
        }
        sample.values.extend(argument(self.0, call, 0)?);
        Ok(())
    }

    fn finalize(&self, _: &mut Context<'_>, sample: Option<Sample>) -> Result<Option<f64>> {
        Ok(sample.and_then(|sample| Sample::quantile(sample.values.into(), sample.percent)))
    }
}

impl WindowAggregate<Sample, Option<f64>> for Quantile {
    fn value(&self, sample: Option<&mut Sample>) -> Result<Option<f64>> {
        Ok(sample.and_then(|sample| Sample::quantile(sample.values.clone().into(), sample.percent)))
    }

    fn inverse(&self, call: &mut Context<'_>, sample: &mut Sample) -> Result<()> {
        if argument(self.0, call, 0)?.is_some() {
            sample.values.pop_front();
        }
        Ok(())
    }
}

/// `stddev(x)` and `corr(x, y)`: a name, and what is made of the moments.
struct Spread(&'static str, fn(&Moments) -> Option<f64>);

/// Running means and sums of squared deviations, by Welford's method, which unlike plain sums of
/// squares keeps its precision when the values are large and close together.
#[derive(Default)]
struct Moments {
    count: f64,
    mean_x: f64,
    mean_y: f64,
    xx: f64,
    yy: f64,
    xy: f64,
}

impl Moments {
    /// Adds a pair with a weight of 1, or takes it away with a weight of -1.
    fn add(&mut self, (x, y): (f64, f64), weight: f64) {
        self.count += weight;
        if self.count == 0.0 {
            *self = Self::default();
            return;
        }
        let (dx, dy) = (x - self.mean_x, y - self.mean_y);
        self.mean_x += weight * dx / self.count;
        self.mean_y += weight * dy / self.count;
        self.xx += weight * dx * (x - self.mean_x);
        self.yy += weight * dy * (y - self.mean_y);
        self.xy += weight * dx * (y - self.mean_y);
    }

    /// The standard deviation of a sample.
    fn stddev(&self) -> Option<f64> {
        (self.count > 1.0).then(|| (self.xx.max(0.0) / (self.count - 1.0)).sqrt())
    }

    /// Pearson's correlation.
    fn correlation(&self) -> Option<f64> {
        (self.count > 1.0 && self.xx > 0.0 && self.yy > 0.0)
            .then(|| (self.xy / (self.xx * self.yy).sqrt()).clamp(-1.0, 1.0))
    }
}

impl Spread {
    fn add(&self, call: &Context<'_>, moments: &mut Moments, weight: f64) -> Result<()> {
        // With one argument, the last is the first.
        if let Some(pair) = argument(self.0, call, 0)?.zip(argument(self.0, call, call.len() - 1)?)
        {
            moments.add(pair, weight);
        }
        Ok(())
    }
}

impl Aggregate<Moments, Option<f64>> for Spread {
    fn init(&self, _: &mut Context<'_>) -> Result<Moments> {
        Ok(Moments::default())
    }

    fn step(&self, call: &mut Context<'_>, moments: &mut Moments) -> Result<()> {
        self.add(call, moments, 1.0)
    }

    fn finalize(&self, _: &mut Context<'_>, mut moments: Option<Moments>) -> Result<Option<f64>> {
        self.value(moments.as_mut())
    }
}

impl WindowAggregate<Moments, Option<f64>> for Spread {
    fn value(&self, moments: Option<&mut Moments>) -> Result<Option<f64>> {
        Ok(moments.and_then(|moments| self.1(moments)))
    }

    fn inverse(&self, call: &mut Context<'_>, moments: &mut Moments) -> Result<()> {
        self.add(call, moments, -1.0)
    }
}

/// `spearman(x, y)`: Pearson's correlation of the ranks.
struct Spearman;

/// In order of arrival, which is the order in which they leave a window.
type Pairs = VecDeque<(f64, f64)>;

impl Spearman {
    fn pair(call: &Context<'_>) -> Result<Option<(f64, f64)>> {
        Ok(argument("spearman", call, 0)?.zip(argument("spearman", call, 1)?))
    }

    /// Each value's place in their order. Equal values share the mean of their places.
    fn ranks(values: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut order: Vec<_> = values.enumerate().collect();
        order.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        let (mut ranks, mut below) = (vec![0.0; order.len()], 0);
        for equal in order.chunk_by(|a, b| a.1 == b.1) {
            let rank = below as f64 + (equal.len() + 1) as f64 / 2.0;
            equal.iter().for_each(|&(index, _)| ranks[index] = rank);
            below += equal.len();
        }
        ranks
    }
}

impl Aggregate<Pairs, Option<f64>> for Spearman {
    fn init(&self, _: &mut Context<'_>) -> Result<Pairs> {
        Ok(Pairs::new())
    }

    fn step(&self, call: &mut Context<'_>, pairs: &mut Pairs) -> Result<()> {
        Self::pair(call).map(|pair| pairs.extend(pair))
    }

    fn finalize(&self, _: &mut Context<'_>, mut pairs: Option<Pairs>) -> Result<Option<f64>> {
        self.value(pairs.as_mut())
    }
}

impl WindowAggregate<Pairs, Option<f64>> for Spearman {
    fn value(&self, pairs: Option<&mut Pairs>) -> Result<Option<f64>> {
        let Some(pairs) = pairs else { return Ok(None) };
        let x = Self::ranks(pairs.iter().map(|pair| pair.0));
        let y = Self::ranks(pairs.iter().map(|pair| pair.1));
        let mut moments = Moments::default();
        x.into_iter().zip(y).for_each(|pair| moments.add(pair, 1.0));
        Ok(moments.correlation())
    }

    fn inverse(&self, call: &mut Context<'_>, pairs: &mut Pairs) -> Result<()> {
        if Self::pair(call)?.is_some() {
            pairs.pop_front();
        }
        Ok(())
    }
}
