//! A summary of the values in one column.

use super::suggest::did_you_mean;
use super::{Value, ValueRef, Workbench, as_number, as_text};
use crate::adapters::store::values::identifier;
use crate::error::{Error, Result};

/// With more distinct values than this, numbers are counted by range and text not at all.
const MOST_LISTED: usize = 100;
/// The most ranges that numbers are counted in.
const RANGES: f64 = 20.0;

/// What a column holds. Null counts only in `rows` and `nulls`.
#[derive(Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// How many rows there are.
    pub rows: u64,
    /// How many of them are null.
    pub nulls: u64,
    /// How many different values there are.
    pub distinct: u64,
    /// How many values occur only once.
    pub singletons: u64,
    /// The first value in SQLite's order.
    pub smallest: Option<Value>,
    /// The last value in SQLite's order.
    pub largest: Option<Value>,
    /// The first of the values with the most characters, and how many it has.
    pub longest: Option<(Value, usize)>,
    /// The most frequent values with their counts, the commonest first.
    pub commonest: Vec<(Value, u64)>,
    /// Every value with its count, in order. Empty if there are too many.
    pub by_value: Vec<(Value, u64)>,
    /// For too many numbers: from, up to but not including, and how many lie there.
    pub by_range: Vec<(f64, f64, u64)>,
}

impl Workbench {
    /// Profiles a column of a table or a view, keeping its `top` most frequent values.
    pub fn profile(&self, view: &str, column: &str, top: usize) -> Result<Profile> {
        let columns = self.column_names(view)?;
        if columns.is_empty() {
            return Err(self.no_such_object(view));
        }
        let known =
            columns.iter().find(|known| known.eq_ignore_ascii_case(column)).ok_or_else(|| {
                let advice = did_you_mean(column, &columns);
                let all = columns.join(", ");
                Error::NotFound(format!("{view} has no column {column}.{advice} It has: {all}."))
            })?;
        let (view, column) = (identifier(view), identifier(known));
        let mut profile = Profile::default();
        let sql = format!("SELECT {column}, count(*) FROM {view} GROUP BY 1 ORDER BY 1");
        self.prepare(&sql, &[])?.for_each(&mut |row| {
            profile.add(row[0], as_number(row[1]).unwrap_or(0.0) as u64, top);
            Ok(())
        })?;
        if profile.by_value.len() > MOST_LISTED {
            profile.by_value.clear();
            let number = |value: &Option<Value>| as_number(value.as_ref()?.into());
            if let Some((low, high)) = number(&profile.smallest).zip(number(&profile.largest)) {
                profile.by_range = self.ranges(&view, &column, low, high)?;
            }
        }
        Ok(profile)
    }

    /// Counts in ranges of one round width. Ranges that hold nothing are left out.
    fn ranges(
        &self,
        view: &str,
        column: &str,
        low: f64,
        high: f64,
    ) -> Result<Vec<(f64, f64, u64)>> {
        let least = (high - low) / RANGES;
        let power = 10_f64.powf(least.log10().floor());
        let widths = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power);
        let Some(width) = widths.into_iter().find(|&width| width >= least && width.is_normal())
        else {
            return Ok(Vec::new());
        };
        // Rounded first, since 0.3 / 0.1 is a little under 3.
        let ranges = self.table(&format!(
            "SELECT floor(round({column} / {width:?}, 9)) AS place, count(*) AS count
             FROM {view} WHERE {column} IS NOT NULL GROUP BY 1 ORDER BY 1"
        ))?;
        let edge = |place: f64| format!("{:.14e}", place * width).parse().unwrap_or(place * width);
        Ok((ranges.rows().map(|row| (row.number("place"), row.count("count"))))
            .map(|(place, count)| (edge(place), edge(place + 1.0), count))
            .collect())
    }
}

impl Profile {
    /// Takes in the next distinct value, in rising order.
    fn add(&mut self, value: ValueRef<'_>, count: u64, top: usize) {
        self.rows += count;
        if value == ValueRef::Null {
            self.nulls = count;
            return;
        }
        self.distinct += 1;
        self.singletons += u64::from(count == 1);
        self.smallest.get_or_insert_with(|| value.owned());
        self.largest = Some(value.owned());
        let length = as_text(value).chars().count();
        if self.longest.as_ref().is_none_or(|&(_, longest)| length > longest) {
            self.longest = Some((value.owned(), length));
        }
        if self.by_value.len() <= MOST_LISTED {
            self.by_value.push((value.owned(), count));
        }
        let rank = self.commonest.partition_point(|&(_, other)| other >= count);
        if rank < top {
            self.commonest.insert(rank, (value.owned(), count));
            self.commonest.truncate(top);
        }
    }
}
