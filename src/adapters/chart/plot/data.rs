//! Rows to draw.

use std::borrow::Cow;
use std::collections::HashMap;

use super::intervals::Ends;
use crate::engine::prose::{list, printable};
use crate::error::{Error, Result};

/// Named columns, and their rows.
#[derive(Debug)]
pub struct Data {
    /// At least one.
    pub columns: Vec<String>,
    /// Row after row.
    pub values: Vec<Datum>,
}

/// One value.
#[derive(Debug)]
pub enum Datum {
    /// It is not drawn.
    Missing,
    /// A number.
    Number(f64),
    /// A name.
    Text(String),
}

impl Datum {
    pub(super) fn number(&self) -> Option<f64> {
        match *self {
            // Beyond this, the distance between two values is itself no number.
            Self::Number(number) if number.abs() < 1e300 => Some(number),
            _ => None,
        }
    }

    pub(super) fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Missing => "".into(),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e19 => {
                number.to_string().into()
            }
            Self::Number(number) => format!("{number:?}").into(),
            Self::Text(text) => text.into(),
        }
    }
}

impl Data {
    pub(super) fn rows(&self) -> impl Iterator<Item = &[Datum]> + Clone {
        self.values.chunks(self.columns.len())
    }

    pub(super) fn has_numbers(&self, column: usize) -> bool {
        !self.rows().any(|row| matches!(row[column], Datum::Text(_)))
    }

    pub(super) fn numbers(&self, column: usize) -> impl Iterator<Item = f64> + Clone {
        self.rows().filter_map(move |row| row[column].number())
    }

    pub(super) fn names(&self, columns: &[usize]) -> String {
        columns.iter().map(|&column| &*self.columns[column]).collect::<Vec<_>>().join(", ")
    }

    /// The series that a row's value in `column`, one of `values`, belongs to.
    pub(super) fn series_name(
        &self,
        row: &[Datum],
        splitting: &[usize],
        values: &[usize],
        column: usize,
    ) -> String {
        match (splitting, values) {
            ([], _) => self.columns[column].clone(),
            (_, [_]) => joined(row, splitting),
            _ => format!("{} · {}", joined(row, splitting), self.columns[column]),
        }
    }

    /// The column that names the series, if one is asked for, and the other columns but for the ends
    /// of intervals.
    pub(super) fn split_by(&self, series: Option<&str>) -> Result<(Option<usize>, Vec<usize>)> {
        let find = |name: &str| {
            self.columns.iter().position(|own| own.eq_ignore_ascii_case(name)).ok_or_else(|| {
                let known = list(self.columns.iter().map(|name| printable(name)), "and");
                Error::Request(format!(
                    "there is no column {name} for the series: there are {known}"
                ))
            })
        };
        let series = series.map(find).transpose()?;
        let ends = Ends::all(self);
        let is_other = |column: &usize| Some(*column) != series && !ends.contains(column);
        Ok((series, (0..self.columns.len()).filter(is_other).collect()))
    }
}

/// The values of some columns of a row, as one name.
pub fn joined(row: &[Datum], columns: &[usize]) -> String {
    columns.iter().map(|&column| row[column].text()).collect::<Vec<_>>().join(" · ")
}

/// Things by name, in the order in which their names were met.
pub struct ByName<T> {
    /// The names and their things.
    pub entries: Vec<(String, T)>,
    indexes: HashMap<String, usize>,
}

impl<T: Default> ByName<T> {
    pub fn new() -> Self {
        Self { entries: Vec::new(), indexes: HashMap::new() }
    }

    /// The place of a name, which is added if it is new.
    pub fn index(&mut self, name: &str) -> usize {
        self.indexes.get(name).copied().unwrap_or_else(|| {
            self.indexes.insert(name.into(), self.entries.len());
            self.entries.push((name.into(), T::default()));
            self.entries.len() - 1
        })
    }

    /// The thing of a name, which is added if it is new.
    pub fn get(&mut self, name: &str) -> &mut T {
        let index = self.index(name);
        &mut self.entries[index].1
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = String> {
        self.entries.iter().map(|(name, _)| name.clone())
    }
}
