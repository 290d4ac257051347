//! The grid that a free text gives as its answer.

use super::{cells, lines};
use crate::engine::board::Grid;

/// The last grid in a text, in any layout, whatever its digits. `None` if that one is damaged.
pub fn last_grid(text: &str) -> Option<Grid> {
    let last = |text: &str| Some(lines::grids_in(text).pop()?.ok()?.as_answer());
    // In prose, a dot that ends a line may be a full stop, and stars may be emphasis.
    let read = |text: &str| {
        let text = tidied(text);
        let unstopped = text.lines().map(without_full_stop).collect::<Vec<_>>().join("\n");
        last(&unstopped).or_else(|| (unstopped != text).then(|| last(&text))?)
    };
    let is_bold = text.contains("**") && text.matches('*').count() < 17;
    usual_last_grid(text)
        .or_else(|| if is_bold { None } else { read(text) })
        .or_else(|| text.contains("**").then(|| read(&text.replace("**", "")))?)
}

/// The text with each row on a line of its own: apart from tags such as `<answer>`, without its number in
/// a list, and not spread over a line for each cell.
fn tidied(text: &str) -> String {
    let (mut tidy, mut is_in_list) = (String::new(), false);
    for line in untagged(text).lines() {
        let bare = line.trim().trim_end_matches(',');
        let goes_on = is_in_list && (bare.len() == 1 && bare != "[" || bare.starts_with(']'));
        tidy.push_str(if goes_on || tidy.is_empty() { "" } else { "\n" });
        tidy.push_str(match line.trim_start().as_bytes() {
            _ if goes_on => line.trim(),
            [b'1'..=b'9', b'.' | b')', b' ', ..] => &line.trim_start()[3..],
            _ => line,
        });
        is_in_list = bare.ends_with('[') || goes_on && !bare.starts_with(']');
    }
    tidy
}

/// The text with a line break in place of each tag such as `<answer>`.
fn untagged(text: &str) -> String {
    let mut parts = text.split('<');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        let name = part.trim_start_matches('/');
        let rest = name.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        match rest.strip_prefix('>').filter(|_| rest.len() < name.len()) {
            Some(rest) => all + "\n" + rest,
            None => all + "<" + part,
        }
    })
}

/// A line less the dot at its end, if that follows a digit or a bracket and its cells have no other.
fn without_full_stop(line: &str) -> &str {
    let is_stopped = |rest: &&str| {
        let cells = rest.rsplit(char::is_alphabetic).next().unwrap_or(rest);
        cells.ends_with(|c: char| c.is_ascii_digit() || "])}|`".contains(c)) && !cells.contains('.')
    };
    line.trim_end().strip_suffix('.').filter(is_stopped).unwrap_or(line)
}

/// The last grid if it is a word, or nine plain rows, with only prose below it.
fn usual_last_grid(text: &str) -> Option<Grid> {
    let is_cell = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let (mut cells, mut left) = ([0; 81], 81);
    for line in text.lines().rev() {
        let (bytes, digits) = (line.as_bytes(), line.bytes().filter(u8::is_ascii_digit).count());
        let row = || bytes.iter().copied().filter(is_cell);
        let is_row = bytes.iter().all(|byte| is_cell(byte) || b" \t|,[]".contains(byte));
        match row().count() {
            _ if left == 0 => {
                return cells::plain(&cells).filter(|_| digits == 0 && row().count() < 7);
            }
            9 if is_row => {
                left -= 9;
                cells[left..].iter_mut().zip(row()).for_each(|(cell, byte)| *cell = byte);
            }
            0 if left % 27 == 0 && (left == 81 || !line.contains(char::is_alphabetic)) => {}
            81.. if left == 81 => {
                let mut words = line.split([' ', '"', '`', '<', '>', ':']).rev();
                let last = words
                    .find(|word| word.len() > 20 || word.contains(|c: char| c.is_ascii_digit()));
                return cells::plain(last?.as_bytes());
            }
            ..4 if left == 81 && line.contains(char::is_lowercase) => {}
            _ => return None,
        }
    }
    cells::plain(&cells)
}
