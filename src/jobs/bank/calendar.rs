//! Dates and their weekdays.

use std::fmt;
use std::str::FromStr;

/// The days of the week. A weekday is an index of this.
pub const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// A day of the Gregorian calendar. It prints as `2027-01-31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Date {
    pub year: u32,
    /// From 1.
    pub month: u32,
    pub day: u32,
}

/// Parses the English name of a weekday, or three or more of its first letters.
pub fn weekday(text: &str) -> Result<usize, String> {
    let start = text.to_lowercase();
    let found = WEEKDAYS.iter().position(|name| start.len() >= 3 && name.starts_with(&start));
    found.ok_or_else(|| format!("`{text}` is not mon, tue, wed, thu, fri, sat or sun"))
}

impl Date {
    /// The date, if there is such a day in a year of four digits.
    pub fn new(year: u32, month: u32, day: u32) -> Option<Self> {
        let date = Self { year, month, day };
        let is_month = (1000..=9999).contains(&year) && (1..=12).contains(&month);
        (is_month && (1..=date.month_length()).contains(&day)).then_some(date)
    }

    /// The days from this one to `last`.
    pub fn through(self, last: Self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |date| Some(date.next()))
            .take_while(move |&date| date <= last)
    }

    /// Its place in [`WEEKDAYS`].
    pub fn weekday(self) -> usize {
        // The year 1 began on a Monday.
        let years = self.year - 1;
        let before_year = 365 * years + years / 4 - years / 100 + years / 400;
        let before_month: u32 =
            (1..self.month).map(|month| Self { month, ..self }.month_length()).sum();
        (before_year + before_month + self.day - 1) as usize % 7
    }

    fn next(self) -> Self {
        match self {
            Self { day, .. } if day < self.month_length() => Self { day: day + 1, ..self },
            Self { year, month: 12, .. } => Self { year: year + 1, month: 1, day: 1 },
            Self { month, .. } => Self { month: month + 1, day: 1, ..self },
        }
    }

    fn month_length(self) -> u32 {
        let is_multiple = |years| self.year.is_multiple_of(years);
        match self.month {
            2 if is_multiple(4) && (!is_multiple(100) || is_multiple(400)) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }
}

impl FromStr for Date {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Option<Vec<u32>> = text.split('-').map(|part| part.parse().ok()).collect();
        let Some(&[year @ 1000..=9999, month, day]) = numbers.as_deref() else {
            return Err(format!("expected a date such as 2027-01-31, found `{text}`"));
        };
        Self::new(year, month, day).ok_or_else(|| format!("there is no day {text}"))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:02}-{:02}", self.year, self.month, self.day)
    }
}
