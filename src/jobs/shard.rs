//! `--shard I/N`: one of several equal shares of the input.

use std::fmt;
use std::str::FromStr;

/// Every `count`th record, starting with record `index`. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The undivided input.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Whether the record with this ordinal, counted from 1, belongs to the shard.
    pub fn takes(self, ordinal: u64) -> bool {
        ordinal % u64::from(self.count) == u64::from(self.index % self.count)
    }

    /// The share of the input that has `earlier` others before it. Each starts one shard further
    /// on, so that many short files are spread too.
    pub fn of_input(self, earlier: usize) -> Self {
        let count = u64::from(self.count);
        let index = (u64::from(self.index) - 1 + count - earlier as u64 % count) % count + 1;
        Self { index: index as u32, count: self.count }
    }

    /// I and N.
    pub fn numbers(self) -> (u32, u32) {
        (self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(index, count): (&str, &str)| Some((index.parse().ok()?, count.parse().ok()?));
        match text.split_once('/').and_then(parse) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("expected I/N with I from 1 to N, such as 2/8".into()),
        }
    }
}

crate::value::loose_text!(Shard);

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
