//! Cells that each say where they are: a row of a table or a node for each, as SQL holds a Sudoku.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use super::Resolver;
use crate::adapters::input::cells::{self, CellError, Reading, Sign};
use crate::adapters::input::emit::Flow;
use crate::adapters::input::names::{self, Role};
use crate::adapters::input::record::{Form, Member, Record};
use crate::adapters::input::value::{self, Placed, text_of};

/// How many puzzles may have their records mixed.
const MIXED: usize = 1000;

/// The fewest cells that a puzzle has.
const FEWEST: usize = 17;

/// The puzzles that may get more cells.
#[derive(Default)]
pub struct Places {
    open: VecDeque<Gathered>,
    /// The number of the latest puzzle of each name.
    numbers: HashMap<String, usize>,
    passed: usize,
}

struct Gathered {
    name: String,
    line: u64,
    /// What all of its records have in common.
    members: Vec<Member<'static>>,
    cells: Vec<Placed>,
    /// The line of a record that was no cell.
    fault: Option<u64>,
}

/// Whether a record with these names is one cell. In a wide table, single letters name any columns.
pub fn is_cell_record<'a>(names: impl Iterator<Item = &'a str> + Clone) -> bool {
    let find = |role| names.clone().find(|name| names::role(name) == role);
    let is_meant = |row: &str| row.len() > 1 || names.clone().count() <= 7;
    find(Role::Row).is_some_and(is_meant)
        && find(Role::Column).and(find(Role::Value)).is_some()
        && find(Role::Steps).is_none()
}

impl Resolver<'_, '_> {
    /// Takes a record that is one cell. Its puzzle is the one that it names. Another starts where a place
    /// comes again, or where a value changes that has held for as many cells as a puzzle has.
    pub fn cell(&mut self, line: u64, mut members: Vec<Member>) -> Flow {
        let role = |role| members.iter().find(|it| names::role(&it.name) == role);
        let cell =
            value::place(|wanted| Some(role(wanted)?.value.as_ref().unwrap_or(&Value::Null)));
        let own = [Role::Row, Role::Column, Role::Value, Role::Given, Role::Editable];
        members.retain(|it| !own.contains(&names::role(&it.name)));
        let owner = members.iter().find(|member| names::is_owner(&member.name));
        let name = owner.and_then(|member| member.value.as_ref()).map(text_of);
        let is_shared =
            |old: &Member| members.iter().any(|it| it.name == old.name && it.value == old.value);
        let goes_on = |open: &&mut Gathered| {
            let is_again = |old: &Placed| cell.is_some_and(|new| (old.0, old.1) == (new.0, new.1));
            let is_changed = name.is_none() && !open.members.iter().all(is_shared);
            let is_due = open.cells.len() >= if name.is_some() { 81 } else { FEWEST };
            open.cells.len() <= 625 && !(is_due && (is_changed || open.cells.iter().any(is_again)))
        };
        let (places, key) = (&mut self.places, name.clone().unwrap_or_default());
        let open = places.numbers.get(&key).map(|number| &mut places.open[number - places.passed]);
        let fault = cell.is_none().then_some(line);
        if let Some(open) = open.filter(goes_on) {
            open.members.retain(is_shared);
            open.cells.extend(cell);
            open.fault = open.fault.or(fault);
            self.barren.0 *= usize::from(cell.is_none());
            return Ok(());
        }
        let own = |it: Member| Some(Member::field(it.name.into_owned(), it.value?));
        let (members, cells) =
            (members.into_iter().filter_map(own).collect(), Vec::from_iter(cell));
        places.numbers.insert(key.clone(), places.passed + places.open.len());
        places.open.push_back(Gathered { name: key, line, members, cells, fault });
        if places.open.len() > MIXED { self.pass_cells() } else { Ok(()) }
    }

    /// Passes on the puzzles whose cells have been gathered.
    pub fn end_cells(&mut self) -> Flow {
        (0..self.places.open.len()).try_for_each(|_| self.pass_cells())
    }

    fn pass_cells(&mut self) -> Flow {
        let places = &mut self.places;
        let Some(first) = places.open.pop_front() else { return Ok(()) };
        let Gathered { name, line, mut members, cells, fault } = first;
        if places.numbers.get(&name) == Some(&places.passed) {
            places.numbers.remove(&name);
        }
        places.passed += 1;
        let reading = fault.map_or_else(|| placed(&cells), |line| Err(CellError::Place(line)));
        let text = reading.as_ref().map_or(name, |cells| cells.grid.to_string());
        members.insert(0, Member::of("", line, reading));
        self.record(Record { form: Form::Document, line, text, members }, Ok(0))
    }
}

/// The grid with these cells, and blanks elsewhere. Their rows and columns count from 0 or from 1.
pub fn placed(cells: &[Placed]) -> Reading {
    let numbers = || cells.iter().flat_map(|&(row, column, _)| [row, column]);
    let (least, most) = (numbers().min().unwrap_or(1), numbers().max().unwrap_or(1));
    let side = most.saturating_sub(least).saturating_add(1) as usize;
    if matches!(side, 10..=25) || matches!(side, 4 | 6) && cells.len() > side {
        return Err(CellError::Size(side));
    }
    let counted_from = |first: i64| {
        let mut signs = [None; 81];
        for &(row, column, sign) in cells {
            let slot = &mut signs[((row - first) * 9 + column - first) as usize];
            if slot.replace(sign).is_some_and(|other| other != sign) {
                return Err(CellError::Twice { row, column });
            }
        }
        cells::read(&signs.map(|sign| sign.unwrap_or(Sign::BLANK)))
    };
    let firsts = [1, 0].into_iter().filter(|&first| least >= first && most < first + 9);
    let outside = CellError::Outside(if least < 0 { least } else { most });
    cells::either(firsts.map(counted_from)).unwrap_or(Err(outside))
}
