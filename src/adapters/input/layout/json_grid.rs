//! The ways in which a JSON value can be a grid.

use serde_json::Value;

use crate::adapters::input::cells::{self, CellError, Reading};

/// A string of cells, an array of 81 cells, or an array of nine rows that are arrays or strings.
pub fn read(value: &Value) -> Reading {
    match value {
        Value::String(text) if text.len() >= 16 => cells::field(text),
        Value::Number(number) if number.is_f64() && cells::is_scientific(&number.to_string()) => {
            Some(Err(CellError::Number))
        }
        Value::Array(items) if items.len() >= 60 => Some(cells::parse(&cells_of(items)?)),
        Value::Array(items) if (4..=25).contains(&items.len()) => {
            rows(&items.iter().map(row).collect::<Option<Vec<_>>>()?)
        }
        _ => None,
    }
}

fn rows(rows: &[String]) -> Reading {
    let lengths: Vec<_> = rows.iter().map(|row| row.chars().count()).collect();
    let is_square = lengths.iter().all(|&length| length == rows.len());
    Some(match lengths.iter().position(|&length| length != 9) {
        None if is_square => cells::parse(&rows.concat()),
        None => Err(CellError::Rows(rows.len())),
        Some(_) if is_square => Err(CellError::Size(rows.len())),
        Some(at) if lengths.contains(&9) => Err(CellError::Row { row: at + 1, cells: lengths[at] }),
        Some(_) => return None,
    })
}

fn row(value: &Value) -> Option<String> {
    let cells = match value {
        Value::Array(items) => cells_of(items)?,
        Value::String(text) if text.chars().count() == 9 && !is_word(text) => text.clone(),
        Value::String(text) if text.chars().all(|c| cells::is_cell(c) || c == ' ') => {
            text.replace(' ', "")
        }
        _ => return None,
    };
    (4..=25).contains(&cells.chars().count()).then_some(cells)
}

fn is_word(text: &str) -> bool {
    text.contains(char::is_alphabetic) && !text.contains(cells::is_blank)
}

/// One character for each item, if all are cells. A number past 9 becomes one that is refused.
fn cells_of(items: &[Value]) -> Option<String> {
    let cell = |item: &Value| match item {
        Value::Null => Some('.'),
        Value::String(text) if text.is_empty() => Some('.'),
        Value::String(text) => text.parse().ok(),
        Value::Number(number) => {
            let number =
                number.as_f64().filter(|n| n.fract() == 0.0 && (0.0..=25.0).contains(n))?;
            Some(char::from_digit(number as u32, 36)?.to_ascii_uppercase())
        }
        _ => None,
    };
    items.iter().map(cell).collect()
}
