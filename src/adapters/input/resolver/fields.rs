//! What is kept beside a puzzle.

use super::loose::Item;
use crate::adapters::input::item::Entry;
use crate::adapters::input::prose;
use crate::adapters::input::record::Record;
use crate::adapters::input::{ReadOptions, fields};

/// Adds to the entry of a record's `chosen` value the rest of the record, and what lies around it.
/// Its own names and inner ones hide the same names further out.
pub fn add(
    entry: &mut Entry,
    record: &Record,
    chosen: Option<usize>,
    item: &Item,
    options: &ReadOptions,
) {
    if let Some(chosen) = chosen.filter(|_| record.is_line()) {
        let range = &record.values[chosen].range;
        let (before, after) = (&record.text[..range.start], &record.text[range.end..]);
        // A key such as `puzzle = "` names its puzzle only where it has no other members.
        let name = match prose::is_key(before) {
            true if matches!(item, Item::BeforePuzzle(_)) => "",
            true => before.trim_matches(|c: char| !c.is_alphanumeric()),
            false => trimmed(before),
        };
        add_text(entry, name, trimmed(after));
    }
    let others = record.values.iter().enumerate().filter(|&(at, _)| Some(at) != chosen);
    for (name, field) in others.filter_map(|(_, value)| Some((value.name, value.field?))) {
        match options.aside(name) {
            Some(name) => fields::add_as_is(&mut entry.fields, name, field),
            None => fields::add(&mut entry.fields, name, field),
        }
    }
    for (at, (name, value)) in record.around.iter().enumerate() {
        let is_own = record.values.iter().any(|value| value.field.is_some() && value.name == name);
        if !is_own && record.around[at + 1..].iter().all(|(inner, _)| inner != name) {
            fields::add(&mut entry.fields, name, value);
        }
    }
}

fn add_text(entry: &mut Entry, before: &str, after: &str) {
    if !before.is_empty() {
        entry.add_field(if before.contains("://") { "url" } else { "name" }, before);
    }
    if !after.is_empty() {
        entry.add_field("comment", after);
    }
    if let Some(rating) = rating(after) {
        entry.add_field("rating", rating);
    }
}

/// The text beside a puzzle without what only sets it apart.
fn trimmed(text: &str) -> &str {
    let is_divider = |c: char| c.is_whitespace() || ",;:|#".contains(c);
    let text = text.trim_matches(is_divider);
    let text = text.strip_prefix("//").map_or(text, str::trim_start);
    if text.chars().all(|c| is_divider(c) || "\"'`=[](){}“”‘’-".contains(c)) {
        ""
    } else {
        text
    }
}

/// The rating in a comment that is `7.2` or starts with `ED=7.2/1.2/1.2`.
fn rating(comment: &str) -> Option<&str> {
    let number = comment.strip_prefix("ED=").map_or(Some(comment), |all| all.split('/').next())?;
    (number.len() <= 5 && number.contains('.') && number.parse::<f32>().is_ok()).then_some(number)
}
