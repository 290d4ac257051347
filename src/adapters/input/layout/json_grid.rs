//! The ways in which a JSON value can be a grid.

use serde_json::Value;

use crate::adapters::input::cells::{self, CellError, Reading, Sign};
use crate::adapters::input::likeness::{self, FEWEST_CELLS};

/// The grids in a string, or the one in an array of 81 cells or of nine rows that are arrays or strings.
pub fn read(value: &Value) -> Vec<Reading> {
    let grid = match value {
        Value::String(text) if text.len() >= 16 => return likeness::in_value(text),
        Value::Number(number) if number.is_f64() => {
            likeness::is_spreadsheet_number(&number.to_string()).then_some(Err(CellError::Number))
        }
        Value::Array(items) if items.len() >= FEWEST_CELLS => {
            signs(items).and_then(|signs| likeness::in_signs(&signs))
        }
        Value::Array(items) if (4..=25).contains(&items.len()) => rows(items),
        _ => None,
    };
    grid.into_iter().collect()
}

fn rows(items: &[Value]) -> Option<Reading> {
    let rows: Vec<_> = items.iter().map(row).collect();
    let sound = rows.iter().flatten().count();
    if sound < rows.len() {
        // A grid is still one with a row that holds something else.
        let at = rows.iter().position(Option::is_none)?;
        let cells = items[at].as_array().map_or(0, |row| row.iter().filter_map(sign).count());
        let nines = rows.iter().flatten().filter(|row| row.len() == 9).count();
        return (nines >= 7).then_some(Err(CellError::Row { row: at + 1, cells }));
    }
    let rows: Vec<_> = rows.into_iter().flatten().collect();
    let is_square = rows.iter().all(|row| row.len() == rows.len());
    Some(match rows.iter().position(|row| row.len() != 9) {
        None if is_square => cells::read(&rows.concat()),
        None => Err(CellError::Rows(rows.len())),
        Some(_) if is_square => Err(CellError::Size(rows.len())),
        Some(at) if rows.iter().any(|row| row.len() == 9) => {
            Err(CellError::Row { row: at + 1, cells: rows[at].len() })
        }
        Some(_) => return None,
    })
}

fn row(value: &Value) -> Option<Vec<Sign>> {
    let cells = match value {
        Value::Array(items) => signs(items)?,
        Value::String(text) if text.chars().count() == 9 && !is_word(text) => cells::signs(text),
        Value::String(text) if text.chars().all(|c| cells::is_cell(c) || " ,|+".contains(c)) => {
            cells::signs(&text.replace([' ', ',', '|'], ""))
        }
        _ => return None,
    };
    (4..=25).contains(&cells.len()).then_some(cells)
}

fn is_word(text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && !text.contains(cells::is_blank)
        && cells::unusual_blank(text.chars()).is_none()
}

fn signs(items: &[Value]) -> Option<Vec<Sign>> {
    items.iter().map(sign).collect()
}

fn sign(item: &Value) -> Option<Sign> {
    match item {
        Value::Null => Some(Sign::BLANK),
        Value::String(text) => Sign::of(text),
        Value::Number(number) => {
            match number.as_f64().filter(|number| number.fract() == 0.0)? as i64 {
                -1 | 0 => Some(Sign::BLANK),
                digit @ 1..=9 => Some(Sign::Char(char::from(b'0' + digit as u8))),
                other => other.try_into().ok().map(Sign::Number),
            }
        }
        _ => None,
    }
}
