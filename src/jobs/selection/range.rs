//! Ranges of numbers as people type them.

use std::ops::RangeInclusive;

/// Parses `LOW..HIGH`, either end of which may be left out, or a single value. Both ends count.
/// `LOW-HIGH` and `LOW..=HIGH` mean the same.
pub fn range(text: &str) -> Result<RangeInclusive<f64>, String> {
    let split = ["..=", "..", "-"].into_iter().find_map(|separator| text.split_once(separator));
    let (low, high) = split.unwrap_or((text, text));
    let end = |text: &str, open: f64| match text.trim() {
        "" => Some(open),
        // `3...5` could be read in two ways.
        text if text.starts_with('.') => None,
        text => text.parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0),
    };
    match (end(low, 0.0), end(high, f64::INFINITY)) {
        (Some(low), Some(high)) if low > high => Err(format!("{low} is above {high}")),
        (Some(low), Some(high)) if text.contains(|c: char| c.is_ascii_digit()) => Ok(low..=high),
        _ => Err("expected a number, or a range such as 3..4.5, 7.. or ..2.3".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::range;

    #[test]
    fn ranges_include_their_ends_and_may_be_open() {
        for text in ["3..4.5", "3.0-4.5", "3..=4.5", " 3 .. 4.5"] {
            assert_eq!(range(text), Ok(3.0..=4.5));
        }
        assert_eq!(range("7.2"), Ok(7.2..=7.2));
        assert_eq!(range("7.."), Ok(7.0..=f64::INFINITY));
        assert_eq!(range("..2.3"), Ok(0.0..=2.3));
        for text in ["", "..", "hard", "5..3", "0...5", "1..2..3", "nan", "1..inf", "-1..2"] {
            assert!(range(text).is_err(), "{text}");
        }
    }
}
