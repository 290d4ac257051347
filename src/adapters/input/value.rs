//! The ways in which a typed value is a grid: a text, a list, nine rows, or a node for each cell.

use serde_json::{Map, Value};

use super::cells::{self, CellError, Reading, Sign, changed_given};
use super::likeness::{self, FEWEST_CELLS, is_plain};
use super::names::{self, Role};
use super::record::is_open;
use super::{lines, resolver};
use crate::engine::board::{Digit, Digits, Grid};

/// A cell's row and column, from 0 or from 1, and what it holds.
pub type Placed = (i64, i64, Sign);

/// A value as it is shown.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The grids in a value called `name`. Usually that is all of it.
pub fn grids(name: &str, value: &Value) -> Vec<Reading> {
    let mut grids = match value {
        _ if is_small(value) => Vec::new(),
        Value::String(text) if name != names::FIELDS || !text.starts_with('{') => in_text(text),
        Value::Number(_) => vec![Err(CellError::Number)],
        Value::Array(items) if names::role(name) != Role::Steps => {
            Vec::from_iter(in_list(name, items))
        }
        Value::Object(rows) if rows.len() == 9 => {
            let rows: Vec<_> = rows.values().cloned().collect();
            in_list(name, &rows).into_iter().filter(Result::is_ok).collect()
        }
        _ => Vec::new(),
    };
    // Ones and zeros say which cells of a solution are shown.
    let is_bits = |grid: &Grid| grid.values().iter().max() == Some(&1) && grid.clues() >= 17;
    for reading in grids.iter_mut().filter(|it| it.iter().any(|it| is_bits(&it.grid))) {
        *reading = Err(CellError::Mask);
    }
    grids
}

/// As [`grids`], or else those in its parts, such as the turns of a chat.
pub fn grids_within(name: &str, value: &Value) -> Vec<Reading> {
    let own = grids(name, value);
    match value {
        Value::Array(_) | Value::Object(_)
            if !own.is_empty() || names::role(name) == Role::Steps =>
        {
            own
        }
        Value::Array(items) => items.iter().flat_map(|item| grids_within("", item)).collect(),
        Value::Object(node) => node.iter().flat_map(|(name, it)| grids_within(name, it)).collect(),
        _ => own,
    }
}

/// Whether a value is plainly no grid, nor the number that a spreadsheet makes of one.
#[inline]
pub fn is_small(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() < 16 && !text.as_bytes().contains(&b'+'),
        Value::Number(number) => !number.as_f64().is_some_and(|it| (1e50..1e82).contains(&it)),
        other => !other.is_array() && !other.is_object(),
    }
}

/// Whether a value may say which cells of a solution are shown.
pub fn is_mask(value: &Value) -> bool {
    let is_flag = |item: &Value| item.is_number() || item.is_boolean();
    let is_row = |item: &Value| item.as_array().is_some_and(|it| it.iter().all(Value::is_boolean));
    let items = value.as_array().map_or(&[][..], Vec::as_slice);
    (17..=81).contains(&items.len()) && items.iter().all(is_flag)
        || items.len() == 9 && items.iter().all(is_row)
        || grids("", value) == [Err(CellError::Mask)]
}

/// Whether `reading` is `puzzle` again, or a later stage of it that is not yet its solution.
pub fn is_stage(reading: &Reading, puzzle: &Grid) -> bool {
    let is_later =
        |it: &cells::Cells| !it.is_nearly_full() && changed_given(puzzle, &it.grid).is_none();
    puzzle.clues() >= 17 && reading.as_ref().is_ok_and(is_later)
}

fn in_text(text: &str) -> Vec<Reading> {
    if let Some(whole) = likeness::whole_value(text).map(Ok).or_else(|| saved_game(text)) {
        return vec![whole];
    } else if text.len() > 1000 && !text.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let mut grids = match text.trim().contains('\n') {
        true => lines::grids_in(text),
        false => likeness::spans(text).into_iter().map(|span| span.reading).collect(),
    };
    // A trace shows its puzzle again after each step.
    let mut latest = None;
    grids.retain(|reading| {
        let is_new = !latest.is_some_and(|puzzle| is_stage(reading, &puzzle));
        if let (Ok(cells), true) = (reading, is_new && is_open(reading)) {
            latest = Some(cells.grid);
        }
        is_new
    });
    grids
}

/// The givens of a game that OpenSudoku saved: `version: N`, then for each cell its digit, its notes and
/// whether the player may change it, each followed by a bar.
fn saved_game(text: &str) -> Option<Reading> {
    let cells = text.strip_prefix("version:")?.split_whitespace().nth(1)?;
    // Version 2 doubles the bar after some notes.
    let parts: Vec<_> = cells.split('|').filter(|part| !part.is_empty()).collect();
    let each = Some(parts.len() / 81).filter(|&each| each >= 3 && parts.len() == 81 * each)?;
    let givens = parts.chunks(each).map(|cell| if cell[each - 1] == "0" { cell[0] } else { "." });
    Some(cells::read(&cells::signs(&givens.collect::<String>())))
}

fn in_list(name: &str, items: &[Value]) -> Option<Reading> {
    // A list of nodes, or of rows of them, that each say where they are. More than nine are steps.
    let nodes = items.iter().flat_map(|item| match list(item) {
        Some(row) if items.len() <= 9 && row.first().is_some_and(Value::is_object) => row,
        _ => std::slice::from_ref(item),
    });
    let cell = |item: &Value| match item {
        Value::Array(three) if three.len() == 3 => place(|role| {
            three.get([Role::Row, Role::Column, Role::Value].iter().position(|it| *it == role)?)
        }),
        _ => place(|role| member(item.as_object()?, role)),
    };
    if let Some(cells) = nodes.map(cell).collect::<Option<Vec<_>>>().filter(|it| it.len() >= 16) {
        let is_meant =
            |it: &Reading| names::is_puzzle(name) || items[0].is_object() || cells::fits(it);
        return Some(resolver::placed(&cells)).filter(is_meant);
    } else if items.len() >= FEWEST_CELLS {
        return likeness::in_signs(&items.iter().map(sign).collect::<Option<Vec<_>>>()?);
    }
    // The header of an HTML table is no row.
    let items: Vec<_> =
        items.iter().filter(|it| it.get("th").is_none() || it.get("td").is_some()).collect();
    let rows: Vec<_> = items.iter().take(26).map(|item| row(item)).collect();
    let nines = rows.iter().flatten().filter(|row| row.len() == 9).count();
    if let Some(at) = rows.iter().position(Option::is_none) {
        // A grid is still one with a row that holds something else.
        let cells = list(items[at]).map_or(0, |row| row.iter().filter_map(sign).count());
        return (nines >= 7 && rows.len() <= 10)
            .then_some(Err(CellError::Row { row: at + 1, cells }));
    }
    let rows: Vec<_> = rows.into_iter().flatten().collect();
    let (signs, is_square) = (rows.concat(), rows.iter().all(|row| row.len() == rows.len()));
    Some(match rows.iter().position(|row| row.len() != 9) {
        _ if signs.len() == 81 && (is_square || rows.len() == 3) => {
            // Nine threes of three are boxes or rows.
            let by_box =
                (0..81).map(|at| signs[at / 27 * 27 + at % 9 / 3 * 9 + at / 9 % 3 * 3 + at % 3]);
            let is_nested = list(items[0]).is_some_and(|parts| parts.len() == 3) && is_square;
            let is_named = ["box", "block", "square", "region"]
                .iter()
                .any(|it| name.to_lowercase().contains(it));
            let boxes = (is_nested || is_named).then(|| cells::read(&by_box.collect::<Vec<_>>()));
            cells::either((!is_named).then(|| cells::read(&signs)).into_iter().chain(boxes))?
        }
        _ if !(4..=25).contains(&rows.len()) => return None,
        None => Err(CellError::Rows(rows.len())),
        Some(_) if is_square => Err(CellError::Size(rows.len())),
        Some(at) if nines * 2 > rows.len() => {
            Err(CellError::Row { row: at + 1, cells: rows[at].len() })
        }
        Some(_) => return None,
    })
    .filter(|reading| {
        is_plain(reading) || names::role(name) != Role::Other || name.is_empty() || reading.is_ok()
    })
}

/// The items of a list, or of the longest that a node holds.
fn list(value: &Value) -> Option<&[Value]> {
    let lists = value.as_object().into_iter().flat_map(Map::values).filter_map(Value::as_array);
    value.as_array().or_else(|| lists.max_by_key(|list| list.len())).map(Vec::as_slice)
}

/// The cells of a row, a box or a band.
fn row(value: &Value) -> Option<Vec<Sign>> {
    let is_word = |text: &str| {
        text.contains(char::is_alphabetic)
            && !text.contains(cells::is_blank)
            && cells::unusual_blank(text.chars()).is_none()
    };
    let cells = match (list(value), value) {
        (Some(parts @ [first, _, _]), _)
            if list(first).is_some() || first.as_str().is_some_and(|it| it.len() >= 9) =>
        {
            parts.iter().map(row).collect::<Option<Vec<_>>>()?.concat()
        }
        (Some(items), _) => items.iter().map(sign).collect::<Option<_>>()?,
        (_, Value::Object(node)) => {
            return node.values().filter_map(row).find(|row| row.len() >= 7);
        }
        (_, Value::String(text)) if text.matches(',').count() >= 7 && text.len() < 80 => {
            text.split(',').map(Sign::or_marks).collect::<Option<_>>()?
        }
        (_, Value::String(text)) if text.chars().count() == 9 && !is_word(text) => {
            cells::signs(text)
        }
        (_, Value::String(text)) if text.len() > 3 => lines::cells_of(text),
        _ => return None,
    };
    (3..=27).contains(&cells.len()).then_some(cells)
}

/// The cell that a value is.
pub fn sign(value: &Value) -> Option<Sign> {
    match value {
        Value::Null => Some(Sign::BLANK),
        Value::String(text) => Sign::or_marks(text),
        Value::Number(number) => match number.as_f64().filter(|it| it.fract() == 0.0)? as i64 {
            -1 => Some(Sign::BLANK),
            digit @ 0..=9 => Some(Sign::Char(char::from(b'0' + digit as u8))),
            other => Sign::or_marks(&other.to_string())
                .filter(|_| other > 0)
                .or(other.try_into().ok().map(Sign::Number)),
        },
        Value::Array(marks) => {
            let digits = marks.iter().map(|mark| Digit::new(mark.as_u64()?.try_into().ok()?));
            let digits: Digits = digits.collect::<Option<_>>()?;
            (!marks.is_empty() && digits.iter().count() == marks.len())
                .then_some(Sign::Marks(digits))
        }
        Value::Object(node) => {
            let only = (node.len() <= 1).then(|| node.values().next().unwrap_or(&Value::Null));
            Some(entered(sign(member(node, Role::Value).or(only)?)?, |role| member(node, role)))
        }
        Value::Bool(_) => None,
    }
}

/// A cell as the player's, if a flag among its members says that it was not given.
fn entered<'a>(sign: Sign, member: impl Fn(Role) -> Option<&'a Value>) -> Sign {
    let is_false = |it: &Value| matches!(&*text_of(it).to_lowercase(), "false" | "f" | "0" | "no");
    let is_played = member(Role::Given).is_some_and(is_false)
        || member(Role::Editable).is_some_and(|it| !is_false(it) && !it.is_null());
    let digit = sign.marks().and_then(|marks| marks.only()).filter(|_| is_played);
    digit.map_or(sign, Sign::Entered)
}

fn member(node: &Map<String, Value>, role: Role) -> Option<&Value> {
    node.iter().find(|(name, _)| names::role(name) == role).map(|(_, value)| value)
}

/// A row's or a column's number, or that of its letter.
fn index(value: &Value) -> Option<i64> {
    let letter = |it: &str| Some(f64::from(it.parse::<char>().ok()?.to_digit(19)? - 9));
    let text = || value.as_str().map(str::trim);
    let number = value.as_f64().or_else(|| text()?.parse().ok()).or_else(|| letter(text()?))?;
    (number.fract() == 0.0).then_some(number as i64)
}

/// The cell of a record that has these members.
pub fn place<'a>(member: impl Fn(Role) -> Option<&'a Value>) -> Option<Placed> {
    let (row, column) = (index(member(Role::Row)?)?, index(member(Role::Column)?)?);
    Some((row, column, entered(sign(member(Role::Value)?)?, member)))
}
