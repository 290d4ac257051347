//! Numbers as a reader wants them.

use crate::engine::prose::grouped;

/// How the ticks of an axis are written.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub enum Notation {
    /// By [`in_full`].
    Full,
    /// By [`short`].
    Short,
    /// In full, before a percent sign.
    Percent,
    /// Short, before one.
    ShortPercent,
    /// Tenths, as percentages.
    Tenths,
    /// By [`duration`].
    Duration,
    /// With no comma.
    Year,
}

impl Notation {
    /// A number in it.
    pub fn of(self, number: f64) -> String {
        match self {
            Self::Full => in_full(number),
            Self::Short => short(number),
            Self::Percent => in_full(number) + "%",
            Self::ShortPercent => short(number) + "%",
            Self::Tenths => format!("{}%", number * 10.0),
            Self::Duration => duration(number),
            Self::Year => number.to_string(),
        }
    }
}

/// A share as a percentage. It reads 0% or 100% only when it is exactly that.
pub fn percent(part: u64, whole: u64) -> String {
    let share = 100.0 * part as f64 / whole.max(1) as f64;
    match share {
        _ if part == 0 => "0%".into(),
        _ if part == whole => "100%".into(),
        ..0.05 => "<0.1%".into(),
        99.95.. => ">99.9%".into(),
        _ => format!("{share:.1}%"),
    }
}

/// A number to three significant digits, or to the unit if it has more, without trailing zeros.
pub fn rounded(number: f64) -> String {
    let decimals = (2.0 - number.abs().log10().floor()).clamp(0.0, 12.0) as usize;
    fixed(number, decimals)
}

/// A whole number with all its digits, or another to three.
pub fn brief(number: f64) -> String {
    if number.fract() == 0.0 { fixed(number, 0) } else { rounded(number) }
}

/// A rating to the tenth, or to the hundredth if it is the mean of two.
pub fn rating(number: f64) -> String {
    let text = format!("{number:.2}");
    text.strip_suffix('0').unwrap_or(&text).into()
}

/// The size of a sample, such as `n = 1,465`, which no line break divides.
pub fn n_of(count: u64) -> String {
    format!("n\u{a0}=\u{a0}{}", grouped(count))
}

/// A number to at most `decimals` places, with commas between the thousands.
pub fn fixed(number: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", number.abs());
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let Ok(whole) = whole.parse::<u64>() else { return format!("{number:.2e}") };
    let fraction = fraction.trim_end_matches('0');
    let sign = if number < 0.0 && (whole > 0 || !fraction.is_empty()) { "−" } else { "" };
    format!("{sign}{}{}{fraction}", grouped(whole), if fraction.is_empty() { "" } else { "." })
}

/// A round number with all its digits, unless they are too many.
pub fn in_full(number: f64) -> String {
    match number.abs() {
        0.0 | 1e-6..1e15 => fixed(number, 9),
        _ => format!("{number:.2e}"),
    }
}

/// A power of ten in little room, such as `100`, `10k` or `1M`.
pub fn short(number: f64) -> String {
    match number {
        1e9.. => in_full(number / 1e9) + "G",
        1e6.. => in_full(number / 1e6) + "M",
        1e3.. => in_full(number / 1e3) + "k",
        _ => in_full(number),
    }
}

/// A time in microseconds, in the unit that suits it.
pub fn duration(micros: f64) -> String {
    let (size, unit) = match micros {
        999_500.0.. => (1e6, "s"),
        999.5.. => (1e3, "ms"),
        _ if micros > 0.0 && micros < 1.0 => (1e-3, "ns"),
        _ => (1.0, "µs"),
    };
    format!("{}\u{a0}{unit}", rounded(micros / size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_claims_all_or_nothing() {
        let shares = [0, 1, 41_665, 49_150, 49_151].map(|part| percent(part, 49_151));
        assert_eq!(shares, ["0%", "<0.1%", "84.8%", ">99.9%", "100%"]);
    }

    #[test]
    fn numbers_take_the_unit_that_suits_them() {
        let times =
            [0.0, 0.025, 12.0, 999.7, 1234.0, 2.5e9].map(|t| duration(t).replace('\u{a0}', " "));
        assert_eq!(times, ["0 µs", "25 ns", "12 µs", "1 ms", "1.23 ms", "2,500 s"]);
        assert_eq!([0.1 + 0.2, -2000.0, 2e20].map(in_full), ["0.3", "−2,000", "2.00e20"]);
        assert_eq!([0.01, 100.0, 1e4, 1e6].map(short), ["0.01", "100", "10k", "1M"]);
    }
}
