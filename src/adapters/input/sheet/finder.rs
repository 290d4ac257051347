//! Decides once how a sheet holds its puzzles, from its first rows, and finds them.

use serde_json::Value;

use super::cell_rows::CellRows;
use super::spread::Spread;
use super::{Row, distinct};
use crate::adapters::input::blocks::{Blocks, Line, Piece, Spot};
use crate::adapters::input::cells::{self, CellError, Reading};
use crate::adapters::input::emit::{Flow, Halt};
use crate::adapters::input::likeness::{FEWEST_CELLS, is_plain, is_puzzle};
use crate::adapters::input::limits::{HELD, LINE, LONG_LINE, PROSE_LINES};
use crate::adapters::input::lines::{self, Embeds};
use crate::adapters::input::record::{self, Kind, Record};
use crate::adapters::input::resolver::{Form, Resolver};
use crate::adapters::input::text::Text;
use crate::adapters::input::value::{self, text_of};
use crate::adapters::input::{names, prose};

/// The place of a header among the first rows, and its names.
type Header = (usize, Vec<String>);

enum Arrangement {
    /// Not yet known, after these rows.
    Open(Vec<Row>),
    /// A puzzle in each row: in this column, once a row has had a sound one.
    Column(Option<usize>),
    Spread(Spread),
    CellRows(CellRows),
    Blocks(Box<Blocks>, u64),
}

/// Takes the rows of one sheet.
pub struct Finder<'w, 'r, 's> {
    resolver: &'w mut Resolver<'r, 's>,
    names: Vec<String>,
    /// Whether the file keeps the names apart from the rows.
    is_named: bool,
    /// How many columns the header has, if there is one.
    width: Option<usize>,
    arrangement: Arrangement,
    /// The rows and their bytes since the latest grid.
    barren: (usize, usize),
    /// While it is open, the first row that has a whole grid in a value, and that value's column.
    first: Option<(usize, usize)>,
}

impl<'w, 'r, 's> Finder<'w, 'r, 's> {
    pub fn new(names: Option<Vec<String>>, resolver: &'w mut Resolver<'r, 's>) -> Self {
        let (width, arrangement) = (names.as_ref().map(Vec::len), Arrangement::Open(Vec::new()));
        let names = distinct(names.unwrap_or_default());
        Self {
            resolver,
            names,
            is_named: width.is_some(),
            width,
            arrangement,
            barren: (0, 0),
            first: None,
        }
    }

    pub fn row(&mut self, row: Row) -> Flow {
        let (grids, bytes) = (self.resolver.grids(), row.bytes());
        self.take(row)?;
        self.barren = if self.resolver.grids() > grids
            || matches!(self.arrangement, Arrangement::CellRows(_))
        {
            (0, 0)
        } else {
            (self.barren.0 + 1, self.barren.1 + bytes)
        };
        if self.barren.0 > PROSE_LINES || self.barren.1 > HELD {
            self.finish()?;
            if self.resolver.grids() == grids {
                return Err(Halt::none_in(self.barren.0, "row"));
            }
        }
        Ok(())
    }

    /// Passes on what is sure, before the reader waits.
    pub fn idle(&mut self) -> Flow {
        if let Arrangement::Blocks(blocks, _) = &mut self.arrangement {
            blocks.idle();
        }
        self.pass_pieces().and_then(|()| self.resolver.idle())
    }

    /// Passes on what is left, even after a failure to `read` further.
    pub fn finish_after(mut self, read: Flow) -> Flow {
        if matches!(read, Ok(()) | Err(Halt::Damaged(_))) {
            self.finish()?;
        }
        read
    }

    fn finish(&mut self) -> Flow {
        self.decide(true)?;
        match &mut self.arrangement {
            Arrangement::Blocks(blocks, _) => blocks.close(),
            Arrangement::CellRows(cells) => cells.pass(0, &self.names, self.resolver)?,
            _ => {}
        }
        self.pass_pieces()
    }

    fn take(&mut self, row: Row) -> Flow {
        match &mut self.arrangement {
            _ if row.text.len() > LINE => self.resolver.fault(row.line, LONG_LINE, &row.text),
            Arrangement::Open(rows) => {
                rows.push(row);
                self.decide(false)
            }
            _ if row.is_comment() => self.resolver.aside(row.line, &row.text),
            Arrangement::Blocks(..) => self.block_row(&row),
            _ if row.filled() == 0 && !self.is_named => Ok(()),
            Arrangement::CellRows(cells) => cells.row(row, &self.names, self.resolver),
            _ => self.record(row),
        }
    }

    /// Settles the arrangement if the rows so far show it, or if no more can come.
    fn decide(&mut self, is_last: bool) -> Flow {
        let Arrangement::Open(rows) = &mut self.arrangement else { return Ok(()) };
        let mut rows = std::mem::take(rows);
        let Some((found, header, titles)) = self.arrangement_of(&rows, is_last) else {
            self.arrangement = Arrangement::Open(rows);
            return Ok(());
        };
        let is_listed = matches!(found, Arrangement::Column(_)) && header.is_none();
        let above =
            header.as_ref().map_or(if self.is_named { 0 } else { titles }, |(at, _)| at + 1);
        for row in rows.drain(..above).filter(|row| row.filled() > 0) {
            let take = if is_listed { Resolver::loose } else { Resolver::aside };
            take(self.resolver, row.line, &row.shown())?;
        }
        if let Some((_, names)) = header {
            (self.width, self.names) = (Some(names.len()), names);
        }
        (self.arrangement, self.first) = (found, None);
        rows.into_iter().try_for_each(|row| self.take(row))
    }

    /// The arrangement, its header, and how many rows stand above its first puzzle.
    fn arrangement_of(
        &mut self,
        rows: &[Row],
        is_last: bool,
    ) -> Option<(Arrangement, Option<Header>, usize)> {
        let (latest, last) = (rows.last()?, rows.len() - 1);
        let header = |first: usize, column| {
            find_header(&rows[..first], column, rows[first].values.len()).filter(|_| !self.is_named)
        };
        let names =
            |header: &Option<Header>| header.as_ref().map_or(&self.names, |(_, it)| it).clone();
        let is_meant = |&at: &usize| {
            let grids = value::grids("", &latest.values[at]);
            !grids.is_empty() && {
                let name = names(&header(last, at)).into_iter().nth(at).unwrap_or_default();
                let is_grid =
                    |it: &Reading| it.is_ok() || is_plain(it) || *it == Err(CellError::Number);
                self.resolver.options.aside(&name).is_none()
                    && names::role(&name) != names::Role::Steps
                    && (names::is_puzzle(&name) || grids.iter().any(is_grid))
            }
        };
        let columns = 0..if latest.is_comment() { 0 } else { latest.values.len() };
        self.first = self.first.or_else(|| Some((last, columns.into_iter().find(is_meant)?)));
        // A whole grid may be a note beside one that is drawn.
        let is_due = |&(first, _): &(usize, usize)| {
            is_last || rows[first].cell_run() < 9 || last > first + 9
        };
        let column = self.first.filter(is_due);
        let is_checkpoint = rows.len() >= 9 && (rows.len() <= 32 || rows.len().is_power_of_two());
        let spread =
            (is_last || Spread::is_like(latest)).then(|| rows.iter().position(Spread::is_like));
        if (column.is_some() || is_checkpoint) && has_block(rows, column.is_some()) {
            Some((Arrangement::Blocks(Box::default(), 0), None, 0))
        } else if let Some(first) = spread.flatten() {
            let header = header(first, rows[first].values.len() / 2);
            let spread =
                Spread::detect(&names(&header), &rows[first..], is_last || column.is_some())?;
            Some((Arrangement::Spread(spread), header, first))
        } else if let Some((first, column)) = column {
            Some((Arrangement::Column(None), header(first, column), first))
        } else if let Some((at, cells)) =
            CellRows::detect(self.is_named.then_some(&self.names), rows, is_last)
        {
            Some((Arrangement::CellRows(cells), at.map(|at| (at, distinct(rows[at].names()))), 0))
        } else {
            // A database's other tables may have any blocks of small numbers.
            let may_be_drawn = !self.is_named || self.names.len() == 9;
            (is_last && may_be_drawn).then(|| (Arrangement::Blocks(Box::default(), 0), None, 0))
        }
    }

    /// Takes a row that should hold a puzzle.
    fn record(&mut self, mut row: Row) -> Flow {
        self.names.extend((self.names.len()..row.values.len()).map(names::unnamed));
        let (column, spread) = match &self.arrangement {
            Arrangement::Spread(spread) => (None, Some(spread)),
            Arrangement::Column(column) => (*column, None),
            _ => (None, None),
        };
        let is_odd = self.width != Some(row.values.len());
        let grids = |(at, (name, value)): (usize, (&String, &Value))| {
            let is_expected = spread.is_none() && column.is_none_or(|column| column == at);
            let is_short = value.as_str().is_some_and(|text| text.len() < FEWEST_CELLS);
            let is_read = (is_expected || !is_short) && self.resolver.options.aside(name).is_none();
            let mut grids = if is_read { value::grids(name, value) } else { Vec::new() };
            if grids.is_empty() && column == Some(at) {
                let text = Some(text_of(value))
                    .filter(|it| !it.is_empty() && it.trim().chars().all(cells::is_cell));
                grids.extend(text.map(|text| Err(CellError::Length(text.trim().len()))));
            }
            grids
        };
        let mut grids: Vec<_> = self.names.iter().zip(&row.values).enumerate().map(grids).collect();
        if grids.iter().all(Vec::is_empty)
            && !self.is_named
            && !spread.is_some_and(|_| Spread::is_like(&row))
        {
            let names = row.names();
            let repeated = names.iter().zip(&self.names).filter(|(new, old)| new == old).count();
            if repeated >= 2 || names.iter().any(|name| names::is_puzzle(name)) && row.filled() > 1
            {
                (self.width, self.names) = (None, Vec::new());
                self.resolver.set_form(Form::Unknown);
                self.arrangement = Arrangement::Open(vec![row]);
                return Ok(());
            }
            let is_text = self.width.is_none() && prose::is_heading(&row.shown());
            if is_text || row.values.len() == 1 && prose::is_remark(&row.shown()) {
                return self.resolver.loose(row.line, &row.shown());
            }
        }
        // A row that is not shaped like the others may have its puzzle elsewhere.
        let has_puzzle = |grids: &Vec<Reading>| grids.iter().any(is_puzzle);
        let is_moved = |&at: &usize| {
            is_odd && !grids.get(at).is_some_and(has_puzzle) && grids.iter().any(has_puzzle)
        };
        let settled = column.filter(|at| !is_moved(at) || self.resolver.column().is_some());
        let own = spread.map(|spread| spread.read(&row)).unwrap_or_default();
        let text = match settled
            .and_then(|at| row.values.get(at))
            .filter(|it| row.text.is_empty() && !it.is_null())
        {
            Some(puzzle) => text_of(puzzle),
            None => row.shown(),
        };
        for value in row.values.iter_mut().filter(|_| !row.text.is_empty()) {
            if let Some(bare) = value.as_str().filter(|text| text.trim().len() < text.len()) {
                *value = bare.trim().into();
            }
        }
        grids.resize(self.names.len(), Vec::new());
        let columns = self.names.iter().zip(grids).enumerate().map(|(at, (name, grids))| {
            let is_field =
                |it: &&Value| !it.is_null() && !spread.is_some_and(|spread| spread.has(at));
            (&**name, row.line, row.values.get(at).filter(is_field), grids)
        });
        let mut record =
            Record { settled, ..Record::new(Kind::Row, row.line, &text).with(columns) };
        record.settled = record.settled.or((!own.is_empty()).then_some(record.values.len()));
        record.values.extend(own.into_iter().map(|grid| record::Value::grid("", row.line, grid)));
        let is_regular = !is_odd || self.width.is_none();
        let chosen = self.resolver.record(record)?;
        if let Arrangement::Column(column @ None) = &mut self.arrangement {
            *column = chosen.filter(|&at| {
                self.names.get(at).is_some_and(|name| is_regular || names::is_puzzle(name))
            });
        }
        Ok(())
    }

    /// Takes a row of a sheet whose grids are drawn. A value there may also be a whole grid.
    fn block_row(&mut self, row: &Row) -> Flow {
        if let Arrangement::Blocks(blocks, latest) = &mut self.arrangement {
            lines_of(row, std::mem::replace(latest, row.line)).for_each(|line| blocks.push(line));
        }
        self.pass_pieces()
    }

    fn pass_pieces(&mut self) -> Flow {
        let Arrangement::Blocks(blocks, _) = &mut self.arrangement else { return Ok(()) };
        for piece in std::mem::take(&mut blocks.pieces) {
            let (line, reading, lines) = match piece {
                Piece::Grid(line, reading, lines) => (line, reading, lines),
                Piece::Stray(line) if line.text.is_empty() => continue,
                Piece::Stray(line) => {
                    let mut text = Text::of(&line.text, line.number);
                    match value::grids("", &Value::from(&*line.text)).iter().any(is_plain) {
                        true => lines::read(&mut text, self.resolver, Embeds::Nothing)?,
                        false => self.resolver.loose(line.number, &line.text)?,
                    }
                    continue;
                }
            };
            let cells = |line: &Line| {
                line.spots.iter().map(|it| it.sign().map_or('.', |sign| sign.char())).collect()
            };
            let text = lines.iter().map(cells).collect::<Vec<String>>().join("\n");
            let notes = lines.iter().map(|line| &*line.text).filter(|text| !text.is_empty());
            let notes = Value::from(notes.collect::<Vec<_>>().join("\n"));
            let comment =
                (notes != "").then(|| ("comment", line, Some(&notes), value::grids("", &notes)));
            let record = Record::of(Kind::Drawn, line, &text, reading).with(comment.into_iter());
            self.resolver.record(Record { settled: Some(0), ..record })?;
        }
        Ok(())
    }
}

/// A row as a line of cells, after one for each row of a workbook that is left out since `latest`.
fn lines_of(row: &Row, latest: u64) -> impl Iterator<Item = Line> {
    let spot = |value: &Value| match value {
        Value::Null => Spot::Empty,
        // A word such as `No.5` is a title, though pencil marks may have markers.
        Value::String(text)
            if text.len() > 2
                && text.contains(char::is_alphabetic)
                && cells::Sign::of(text).is_none() =>
        {
            Spot::Other
        }
        Value::Array(_) | Value::Object(_) => Spot::Other,
        _ => value::sign(value).map_or(Spot::Other, Spot::Open),
    };
    let spots: Vec<_> = row.values.iter().map(spot).collect();
    let is_truth = |text: &str| ["true", "false"].iter().any(|it| it.eq_ignore_ascii_case(text));
    let others = row.values.iter().zip(&spots).filter(|(_, spot)| **spot == Spot::Other);
    let notes: Vec<_> =
        others.map(|(value, _)| text_of(value)).filter(|text| !is_truth(text)).collect();
    let skipped = if row.text.is_empty() {
        (latest + 1).max(row.line.saturating_sub(3))..row.line
    } else {
        0..0
    };
    let line = Line { number: row.line, text: notes.join(" "), spots, ..Line::default() };
    skipped.map(|number| Line { number, ..Line::default() }).chain([line])
}

/// Whether the latest rows have a sound 9 by 9 block. More rows may follow, unless `is_last`.
fn has_block(rows: &[Row], is_last: bool) -> bool {
    let (mut blocks, mut latest) = (Blocks::default(), 0);
    for row in rows.iter().skip(rows.len().saturating_sub(64)).filter(|row| !Spread::is_like(row)) {
        lines_of(row, std::mem::replace(&mut latest, row.line)).for_each(|line| blocks.push(line));
    }
    if is_last || rows.len() > 31 {
        blocks.close()
    } else {
        blocks.idle()
    }
    blocks
        .pieces
        .iter()
        .any(|piece| matches!(piece, Piece::Grid(_, Ok(cells), _) if cells.is_sound()))
}

/// The place and the names of the header among the rows `above` the first with a grid: the nearest that
/// calls a column a puzzle, or else the nearest that is shaped like that row and names the grid's column.
fn find_header(above: &[Row], column: usize, width: usize) -> Option<Header> {
    let near = above.iter().enumerate().rev().take(32);
    let headers = near.chain(above.iter().enumerate().take(8)).filter_map(|(at, row)| {
        // The forum's databases list their columns as `#!sudoku -c1,Puzzle,Label`.
        let mut names = row.names().split_off(usize::from(row.text.starts_with("#!")));
        let is_comment = row.is_comment() && !row.text.starts_with("#!") && names[0] != "#";
        if let Some(first) = names.first_mut().filter(|first| first.len() > 1) {
            *first = first.trim_start_matches(['#', ' ']).to_owned();
        }
        let is_named = names.iter().any(|name| names::is_puzzle(name));
        let is_shaped = names.len().abs_diff(width) <= 1
            && names.get(column).is_some_and(|name| !name.is_empty())
            && row.filled() >= width.min(2)
            && !is_comment;
        (names.len() > column && (is_named || is_shaped)).then_some((!is_named, at, names))
    });
    headers.min_by_key(|&(is_unnamed, ..)| is_unnamed).map(|(_, at, names)| (at, distinct(names)))
}
