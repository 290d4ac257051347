//! A table: a sheet whose every row is a record.

use serde_json::Value;

use super::spread::Spread;
use super::{Row, Rows, distinct};
use crate::adapters::input::blocks::is_ruler;
use crate::adapters::input::cells::{self, CellError, Reading};
use crate::adapters::input::emit::{Flow, Halt};
use crate::adapters::input::likeness::{FEWEST_CELLS, is_plain, is_puzzle};
use crate::adapters::input::limits::{LINE, LONG_LINE};
use crate::adapters::input::names::{self, Role};
use crate::adapters::input::record::{Form, Member, NoChoice, Record};
use crate::adapters::input::resolver::{Resolver, is_cell_record};
use crate::adapters::input::value::{self, text_of};
use crate::adapters::input::{ReadOptions, prose};

/// The index of a table's first record, and the names of its columns.
type Start = (usize, Vec<String>);

struct Table {
    names: Vec<String>,
    /// How many columns the header has.
    width: usize,
    /// Whether the file keeps the names apart from the rows.
    is_named: bool,
    /// Whether a row is one cell, unless it has a grid.
    has_cells: bool,
    spread: Option<Spread>,
    /// The column of the puzzles, once a row has had a sound one.
    column: Option<usize>,
}

/// If the last of a sheet's first `rows` has a whole grid or is one cell, the index of the table's first
/// record and the names of its columns, which the file may have `given`.
pub fn start(rows: &[Row], given: Option<&[String]>, options: &ReadOptions) -> Option<Start> {
    let (row, above) = rows.split_last().filter(|(row, _)| !row.is_comment())?;
    let start = |column| match given {
        Some(names) => (0, names.to_vec()),
        None => header(above, column, row.values.len()).unwrap_or((above.len(), Vec::new())),
    };
    let holding = |(at, value): (usize, &Value)| {
        let grids = Some(value::grids_within("", value)).filter(|grids| !grids.is_empty())?;
        let (first, names) = start(at);
        let name = names.get(at).map_or("", String::as_str);
        let is_grid = |it: &Reading| it.is_ok() || is_plain(it) || *it == Err(CellError::Number);
        let is_inert = options.is_aside(name) || names::role(name) == Role::Steps;
        (!is_inert && (names::is_puzzle(name) || grids.iter().any(is_grid)))
            .then_some((first, names))
    };
    let signs: Vec<_> = row.values.iter().filter_map(value::sign).collect();
    if Spread::is_like(row) && !is_ruler(&signs) {
        return Some(start(row.values.len() / 2));
    } else if let Some(start) = row.values.iter().enumerate().find_map(holding) {
        return Some(start);
    }
    // Three or four columns of digits need no header, once they are as many as a puzzle's cells.
    let width = Some(row.values.len()).filter(|_| signs.len() >= 2 && rows.len() < 32)?;
    let is_bare = rows.len() == 17 && given.is_none() && (3..=4).contains(&width);
    let bare = ["puzzle", "row", "col", "value"].map(String::from);
    let (first, names) = if is_bare { (0, bare[4 - width..].to_vec()) } else { start(1) };
    let column = |role| names.iter().position(|name| names::role(name) == role);
    let cell = |row: &Row| value::place(|role| row.values.get(column(role)?));
    let cells = rows[if is_bare { 0 } else { above.len() }..].iter().map(cell);
    let most = cells.collect::<Option<Vec<_>>>()?.iter().map(|it| it.0.max(it.1)).max()?;
    let is_cell = (if is_bare { 5..=9 } else { 0..=25 }).contains(&most);
    (is_cell && is_cell_record(names.iter().map(String::as_str))).then_some((first, names))
}

/// The header among the rows `above` the first with a grid: the nearest that calls a column a puzzle, or
/// else the nearest that is shaped like that row and names the grid's column.
fn header(above: &[Row], column: usize, width: usize) -> Option<Start> {
    let near = above.iter().enumerate().rev().take(32);
    let headers = near.chain(above.iter().enumerate().take(8)).filter_map(|(at, row)| {
        // The forum's databases list their columns as `#!sudoku -c1,Puzzle,Label`.
        let mut names = row.names().split_off(usize::from(row.text.starts_with("#!")));
        if let Some(first) = names.first_mut().filter(|first| first.len() > 1) {
            *first = first.trim_start_matches(['#', ' ']).to_owned();
        }
        let is_named = names.iter().any(|name| names::is_puzzle(name));
        let is_shaped = names.len().abs_diff(width) <= 1
            && names.get(column).is_some_and(|name| !name.is_empty())
            && row.filled() >= width.min(2)
            && (!row.is_comment() || row.text.starts_with("#!"))
            && (width >= 72 || row.cell_run() < 7);
        (names.len() > column && (is_named || is_shaped)).then_some((!is_named, at, names))
    });
    headers.min_by_key(|&(is_unnamed, ..)| is_unnamed).map(|(_, at, names)| (at + 1, names))
}

/// Reads the `first` rows of a table with these names, and then `more`.
pub fn read(
    names: Vec<String>,
    is_named: bool,
    mut first: Vec<Row>,
    more: Rows,
    resolver: &mut Resolver,
) -> Flow {
    let (width, has_cells) = (names.len(), is_cell_record(names.iter().map(String::as_str)));
    let spread = Spread::detect(&names, &mut first, more)?;
    let names = distinct(names);
    let mut table = Table { names, width, is_named, has_cells, spread, column: None };
    if width > 0 {
        resolver.forget_notes();
    }
    for row in first.into_iter().map(Ok).chain(more) {
        let row = row?;
        let is_pause = row.is_pause;
        if row.text.len() > LINE {
            resolver.fault(row.line, LONG_LINE, &row.text)?;
        } else if row.is_comment() {
            resolver.aside(row.line, &row.text)?;
        } else if is_named || row.filled() > 0 {
            resolver.tally(0, "row")?;
            table.row(row, resolver)?;
        }
        if is_pause {
            resolver.idle()?;
        }
    }
    Ok(())
}

impl Table {
    fn row(&mut self, mut row: Row, resolver: &mut Resolver) -> Flow {
        let (line, is_odd) = (row.line, self.width != row.values.len());
        self.names.extend((self.names.len()..row.values.len()).map(names::unnamed));
        let grids = |(at, (name, value)): (usize, (&String, &Value))| {
            let is_expected =
                self.spread.is_none() && self.column.is_none_or(|column| column == at);
            let is_short = value.as_str().is_some_and(|text| text.len() < FEWEST_CELLS);
            let is_read = (is_expected || !is_short) && !resolver.options.is_aside(name);
            let mut grids = if is_read { value::grids_within(name, value) } else { Vec::new() };
            if grids.is_empty() && self.column == Some(at) {
                let text = Some(text_of(value))
                    .filter(|it| !it.is_empty() && it.trim().chars().all(cells::is_cell));
                grids.extend(text.map(|text| Err(CellError::Length(text.trim().len()))));
            }
            grids
        };
        let grids: Vec<_> = self.names.iter().zip(&row.values).enumerate().map(grids).collect();
        let is_bare = grids.iter().all(Vec::is_empty);
        if is_bare && !self.is_named && !Spread::is_like(&row) {
            // Joined files have a header each.
            let (names, text) = (row.names(), row.shown());
            let repeated = names.iter().zip(&self.names).filter(|(new, old)| new == old).count();
            let label = names.iter().find(|name| !name.is_empty());
            if repeated >= 2 || names.iter().any(|it| names::is_puzzle(it)) && row.filled() > 1 {
                (self.width, self.names, self.column) = (names.len(), distinct(names), None);
                return Ok(());
            } else if label.is_some_and(|label| names::is_sum(label)) {
                return Ok(());
            } else if self.width == 0 && prose::is_heading(&text)
                || names.len() == 1 && prose::is_remark(&text)
            {
                return resolver.note(line, &text);
            }
        }
        let spread = self.spread.as_ref().map(|spread| spread.take(&mut row));
        let (is_text, mut values) = (!row.text.is_empty(), row.values.into_iter().zip(grids));
        let members = self.names.iter().map(|name| {
            let (mut value, grids) = values.next().unwrap_or_default();
            if let Some(text) = value.as_str().filter(|it| is_text && it.trim().len() < it.len()) {
                value = text.trim().into();
            }
            Member { name: name.into(), line, value: Some(value).filter(|it| !it.is_null()), grids }
        });
        let mut members: Vec<_> = members.collect();
        if self.has_cells && is_bare && self.column.is_none() {
            return resolver.cell(line, members);
        }
        members.extend(spread.map(|grids| Member { line, grids, ..Member::default() }));
        // A row that is not shaped like the others may have its puzzle elsewhere.
        let has_puzzle = |member: &Member| member.grids.iter().any(is_puzzle);
        let is_moved =
            |&at: &usize| is_odd && !has_puzzle(&members[at]) && members.iter().any(has_puzzle);
        let settled = self.column.filter(|at| !is_moved(at) || resolver.options.column.is_some());
        let settled = self.spread.as_ref().map(|_| members.len() - 1).or(settled);
        let choice = match settled.map_or_else(|| resolver.choose(&members), Ok) {
            // The same would be said of every row.
            Err(error @ (NoChoice::Several(_) | NoChoice::Unknown { .. })) => {
                return Err(Halt::at(line, error));
            }
            choice => choice,
        };
        let is_usual = |&at: &usize| {
            has_puzzle(&members[at])
                && (!is_odd || self.width == 0 || names::is_puzzle(&members[at].name))
        };
        self.column = self.column.or(choice.as_ref().ok().copied().filter(is_usual));
        resolver.record(Record { form: Form::List, line, text: row.text, members }, choice)
    }
}
