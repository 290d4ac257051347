//! Names and figures, as a report writes them.

use std::fmt::Display;

use super::statistics::{self, Estimate};
use crate::adapters::chart::numbers::{percent, rating};
use crate::engine::prose::{counted, list, printable};

/// A name for a sentence, without its middle if it is very long. The end has a path's file name.
pub fn abridged(name: &str) -> String {
    const HEAD: usize = 16;
    const TAIL: usize = 44;
    let letters: Vec<_> = printable(name).chars().collect();
    match letters.len().checked_sub(TAIL).filter(|&tail| tail > HEAD + 1) {
        Some(tail) => letters[..HEAD].iter().chain(&['…']).chain(&letters[tail..]).collect(),
        None => letters.into_iter().collect(),
    }
}

/// The name of a run or of a field, for a sentence.
pub fn quoted(name: &str) -> String {
    format!("“{}”", abridged(name))
}

/// All those with the greatest key, in their order.
pub fn leaders<T, K: PartialOrd>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    let mut best: Vec<T> = Vec::new();
    for item in items {
        match best.first().map(|leader| key(&item).partial_cmp(&key(leader))) {
            None | Some(Some(std::cmp::Ordering::Equal)) => best.push(item),
            Some(Some(std::cmp::Ordering::Greater)) => best = vec![item],
            Some(_) => {}
        }
    }
    best
}

/// The one name that leads, or all that do, such as `pointing (tied with claiming)`.
pub fn tied(names: impl IntoIterator<Item = impl Display>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    match &names[..] {
        [first, rest @ ..] if rest.len() > 3 => {
            format!("{first} (tied with {})", counted(rest.len() as u64, "other"))
        }
        [first, rest @ ..] if !rest.is_empty() => {
            format!("{first} (tied with {})", list(rest, "and"))
        }
        _ => names.concat(),
    }
}

/// An interval, such as `[2.3, 2.6]`, which no line break divides. A bound that is missing is a `?`.
pub fn interval(bounds: [f64; 2], write: impl Fn(f64) -> String) -> String {
    let [low, high] = bounds.map(|bound| if bound.is_finite() { write(bound) } else { "?".into() });
    if low == "?" && high == "?" { String::new() } else { format!("[{low},\u{a0}{high}]") }
}

/// A figure and its interval, if it has one.
pub fn with(figure: impl Display, interval: String) -> String {
    format!("{figure} {interval}").trim_end().into()
}

/// The interval of a percentage. Close to either end, it has the digits that tell it from the end.
pub fn percent_interval([low, high]: [f64; 2]) -> String {
    let decimals = match high.min(100.0 - low) {
        ..0.1 => 3,
        ..1.0 => 2,
        _ => 1,
    };
    interval([low, high], |bound| format!("{bound:.decimals$}"))
}

/// A share and its interval, such as `63.7% [58.3, 68.8]`.
pub fn share(part: u64, whole: u64) -> String {
    with(percent(part, whole), percent_interval(statistics::share(part, whole).bounds))
}

/// A median rating. With timeouts it may be only a lower bound.
pub fn at_least(least: f64, is_exact: bool) -> String {
    format!("{}{}", if is_exact { "" } else { "at least " }, rating(least))
}

/// A correlation.
pub fn rho(value: f64) -> String {
    format!("{value:.2}").replace("-0.00", "0.00").replace('-', "−")
}

/// A correlation and its interval.
pub fn correlation(Estimate { value, bounds }: Estimate) -> String {
    with(rho(value), interval(bounds, rho))
}
