//! Dates and their weekdays.

use std::fmt;
use std::str::FromStr;

use chrono::{Datelike, NaiveDate};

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
        ((1000..=9999).contains(&year) && date.in_calendar().is_some()).then_some(date)
    }

    /// The days from this one to `last`.
    pub fn through(self, last: Self) -> impl Iterator<Item = Self> {
        let days = self.in_calendar().into_iter().flat_map(|first| first.iter_days());
        days.map(|date| Self { year: date.year_ce().1, month: date.month(), day: date.day() })
            .take_while(move |&date| date <= last)
    }

    /// Its place in [`WEEKDAYS`].
    pub fn weekday(self) -> usize {
        self.in_calendar().map_or(0, |date| date.weekday().num_days_from_monday() as usize)
    }

    fn in_calendar(self) -> Option<NaiveDate> {
        NaiveDate::from_ymd_opt(self.year.cast_signed(), self.month, self.day)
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
