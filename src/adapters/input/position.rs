//! One position from a string, with its pencil marks.

use std::ops::ControlFlow;

use anyhow::bail;
use serde_json::Value;

use super::source::Opened;
use super::{Item, ReadOptions, stream};
use crate::engine::board::{Board, Digit, Digits};

/// Reads the one position in `text`, in any layout, without counting its solutions. Unlike an
/// imported puzzle it keeps its pencil marks. The symbols for 1, 2, 3 and so on come with it unless
/// they are digits; there are fewer than nine if the puzzle does not show them all.
pub fn position(text: &str) -> anyhow::Result<(Board, Option<Vec<char>>)> {
    let marks = text.split_whitespace().find(|word| word.len() == 729);
    if let Some(board) = marks.unwrap_or(text).parse().ok().or_else(|| drawn_marks(text)) {
        return Ok((board, None));
    }
    let mut items = Vec::new();
    let opened = Opened::Stream(Box::new(std::io::Cursor::new(text.to_owned())));
    let _ = stream::read(Ok(opened), &ReadOptions::default(), &mut |item: Item| {
        items.push(item.content);
        ControlFlow::Continue(())
    });
    let entry = match &items[..] {
        [Ok(entry)] => entry,
        _ => match items.iter().find_map(|item| item.as_ref().err()) {
            Some(fault) if fault.text.is_empty() => bail!("expected 81 cells or 729 pencil marks"),
            Some(fault) => bail!("{}", fault.message),
            None => bail!("{} puzzles, where one is needed", items.len()),
        },
    };
    let fields: Value = entry.fields.as_deref().map_or(Ok(Value::Null), serde_json::from_str)?;
    let symbols = fields["symbols"].as_str().map(|symbols| symbols.chars().collect());
    Ok((Board::new(&entry.grid), symbols))
}

/// A grid that shows the candidates of each cell as a word of digits.
fn drawn_marks(text: &str) -> Option<Board> {
    let rows = text.lines().filter(|line| !line.contains(char::is_alphabetic));
    let words = rows.flat_map(|row| row.split(|c: char| !c.is_ascii_digit()));
    let marks = |word: &str| word.bytes().map(|byte| Digit::new(byte - b'0')).collect();
    let marks: Option<Vec<Digits>> = words.filter(|word| !word.is_empty()).map(marks).collect();
    Some(Board::from_pencil_marks(&marks?.try_into().ok()?))
}
