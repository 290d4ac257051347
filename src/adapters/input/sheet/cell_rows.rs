//! A row for each cell, as SQL tables hold a Sudoku: its row, its column, its value and perhaps its puzzle.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use super::Row;
use crate::adapters::input::cells::CellError;
use crate::adapters::input::emit::Flow;
use crate::adapters::input::names::{self, Role};
use crate::adapters::input::record::{Kind, Record};
use crate::adapters::input::resolver::Resolver;
use crate::adapters::input::value::{self, Placed, text_of};

/// How many puzzles may have their rows mixed.
const MIXED: usize = 1000;

/// How many rows of numbers with no header are taken for cells.
const FEWEST_ROWS: usize = 17;

/// The columns, and the puzzles that may get more cells.
pub struct CellRows {
    /// The columns of the row, the column and the value.
    place: [usize; 3],
    given: Option<usize>,
    /// The column that tells puzzles apart. Without one, a puzzle ends where a cell comes again.
    key: Option<usize>,
    open: VecDeque<Gathered>,
    /// The number of each open puzzle, by its key.
    numbers: HashMap<String, usize>,
    passed: usize,
}

struct Gathered {
    key: String,
    /// Its first row, without the values that differ in another.
    first: Row,
    cells: Result<Vec<Placed>, CellError>,
}

impl CellRows {
    /// The arrangement and the place of its header, if the first rows show it.
    pub fn detect(
        names: Option<&Vec<String>>,
        rows: &[Row],
        is_last: bool,
    ) -> Option<(Option<usize>, Self)> {
        (rows.len() == 2 * FEWEST_ROWS || is_last && rows.len() < 2 * FEWEST_ROWS).then_some(())?;
        let column =
            |names: &[String], role| names.iter().position(|name| names::role(name) == role);
        let place = |names: &[String]| {
            column(names, Role::Steps).is_none().then_some(())?;
            Some([
                column(names, Role::Row)?,
                column(names, Role::Column)?,
                column(names, Role::Value)?,
            ])
        };
        let header =
            rows.iter().position(|row| place(&row.names()).is_some()).filter(|_| names.is_none());
        let names = names.cloned().or(header.map(|at| rows[at].names())).unwrap_or_default();
        let rows: Vec<_> =
            rows[header.map_or(0, |at| at + 1)..].iter().filter(|it| it.filled() > 0).collect();
        let width = rows.first()?.values.len();
        let is_bare = names.is_empty() && matches!(width, 3 | 4) && rows.len() >= FEWEST_ROWS;
        let place = place(&names).or(is_bare.then(|| [width - 3, width - 2, width - 1]))?;
        let is_index = |row: &&&Row| {
            place[..2].iter().all(|&at| {
                row.values.get(at).and_then(value::index).is_some_and(|it| (0..=25).contains(&it))
            })
        };
        let is_as_wide = rows.iter().all(|row| !is_bare || row.values.len() == width);
        (is_as_wide && rows.iter().filter(is_index).count() * 10 >= rows.len() * 9).then_some(())?;
        // In a wide table, single letters name any columns.
        (width <= 7 || names.get(place[0])?.len() > 1).then_some(())?;
        let given = column(&names, Role::Given);
        let others = || (0..width).filter(|at| !place.contains(at) && given != Some(*at));
        let is_named = |&at: &usize| {
            let name = names.get(at).map(|name| name.to_lowercase()).unwrap_or_default();
            ["puzzle", "sudoku", "game", "grid", "board"].iter().any(|it| name.starts_with(it))
        };
        let is_steady = |&at: &usize| {
            rows.iter().take(12).all(|row| row.values.get(at) == rows[0].values.get(at))
        };
        let key = others().find(is_named).or_else(|| others().find(is_steady));
        let is_mixed = rows.get(1).is_some_and(|next| {
            place[..2].iter().all(|&at| next.values.get(at) == rows[0].values.get(at))
        });
        let key = if is_mixed {
            others().find(is_named).or(others().find(|it| !is_steady(it)))
        } else {
            key
        };
        Some((
            header,
            Self { place, given, key, open: VecDeque::new(), numbers: HashMap::new(), passed: 0 },
        ))
    }

    pub fn row(&mut self, mut row: Row, names: &[String], resolver: &mut Resolver) -> Flow {
        let at = |column: usize| row.values.get(column).unwrap_or(&Value::Null);
        let index = |column| value::index(at(column)).ok_or(CellError::Place(row.line));
        let sign = value::sign(at(self.place[2])).ok_or(CellError::Place(row.line));
        let sign = sign.map(|sign| value::entered(sign, self.given.map(at)));
        let cell = index(self.place[0]).and_then(|row| Ok((row, index(self.place[1])?, sign?)));
        let key = self.key.map(|key| text_of(at(key))).unwrap_or_default();
        let open = self.numbers.get(&key).map(|number| &mut self.open[number - self.passed]);
        let is_again = |cells: &Vec<Placed>| {
            cell.as_ref().is_ok_and(|new| cells.iter().any(|old| (old.0, old.1) == (new.0, new.1)))
        };
        let ends = |it: &Gathered| {
            it.cells.as_ref().is_ok_and(|all| {
                is_again(all) && (self.key.is_none() || all.len() >= 81) || all.len() > 625
            })
        };
        if let Some(Gathered { first, cells, .. }) = open.filter(|open| !ends(open)) {
            first
                .values
                .iter_mut()
                .zip(&row.values)
                .filter(|(old, new)| old != new)
                .for_each(|(old, _)| *old = Value::Null);
            match (cells, cell) {
                (Ok(cells), Ok(cell)) => cells.push(cell),
                (cells @ Ok(_), Err(error)) => *cells = Err(error),
                _ => {}
            }
            return Ok(());
        }
        for &at in self.place.iter().chain(&self.given) {
            row.values.get_mut(at).map(Value::take);
        }
        self.numbers.insert(key.clone(), self.passed + self.open.len());
        self.open.push_back(Gathered { key, first: row, cells: cell.map(|cell| vec![cell]) });
        self.pass(MIXED, names, resolver)
    }

    /// Passes on all but the latest `kept` puzzles.
    pub fn pass(&mut self, kept: usize, names: &[String], resolver: &mut Resolver) -> Flow {
        for Gathered { key, first, cells } in
            self.open.drain(..self.open.len().saturating_sub(kept))
        {
            if self.numbers.get(&key) == Some(&self.passed) {
                self.numbers.remove(&key);
            }
            self.passed += 1;
            let reading = cells.and_then(|cells| value::placed(&cells));
            let text = reading
                .as_ref()
                .map_or_else(|_| first.text.clone(), |cells| cells.grid.to_string());
            let unnamed = names::unnamed(0);
            let fields = first.values.iter().enumerate().filter(|(_, value)| !value.is_null());
            let fields = fields.map(|(at, it)| {
                (&**names.get(at).unwrap_or(&unnamed), first.line, Some(it), Vec::new())
            });
            let record = Record::of(Kind::Node, first.line, &text, reading).with(fields);
            resolver.record(Record { settled: Some(0), ..record })?;
        }
        Ok(())
    }
}
