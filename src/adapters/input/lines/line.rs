//! Puzzles on one line, with any text around them.

use crate::adapters::input::cells::CellError;
use crate::adapters::input::emit::Flow;
use crate::adapters::input::likeness::{self, Span, is_puzzle};
use crate::adapters::input::record::{Kind, Record, Value};
use crate::adapters::input::resolver::Resolver;
use crate::adapters::input::{names, prose};

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Yields a line that has the grids `spans`, of which there is at least one.
pub fn read(number: u64, line: &str, spans: Vec<Span>, resolver: &mut Resolver) -> Flow {
    let (before, after) = (&line[..spans[0].range.start], &line[spans[0].range.end..]);
    let is_code = is_code(before);
    if is_code && read_list(number, line, &spans, resolver)? {
        return Ok(());
    }
    let is_listed =
        before.ends_with(QUOTES) && after.starts_with(QUOTES) && after[1..].starts_with(',');
    let kind = if is_code || is_listed || prose::is_key(before) || before.starts_with("    ") {
        Kind::Quoted
    } else {
        Kind::Line
    };
    // `--column` counts the line's words.
    let mut names = Vec::new();
    if spans.len() > 1 {
        let starts = likeness::words(line, |c| !c.is_whitespace() && !",;:|".contains(c));
        let starts: Vec<_> = starts.map(|word| word.start).collect();
        let place = |span: &Span| starts.partition_point(|&start| start <= span.range.start);
        names.extend(spans.iter().map(|span| place(span).to_string()));
    }
    let value = |(at, Span { range, reading })| {
        let reading = reading.map_err(|error| match error {
            CellError::Character { found, at } => {
                CellError::Character { found, at: at + line[..range.start].chars().count() }
            }
            other => other,
        });
        Value {
            range,
            ..Value::grid(names.get::<usize>(at).map_or("", String::as_str), number, reading)
        }
    };
    let values = spans.into_iter().enumerate().map(value).collect();
    resolver.record(Record { values, ..Record::new(kind, number, line) }).map(drop)
}

/// Yields each grid on a line of source code or markup, which may hold a whole list. False, with
/// nothing done, if the line has no second puzzle.
pub fn read_list(number: u64, line: &str, spans: &[Span], resolver: &mut Resolver) -> Flow<bool> {
    let [first, _, ..] = spans else { return Ok(false) };
    let comment = comment_start(line, first.range.end);
    let listed = &spans[..spans.partition_point(|span| span.range.start < comment)];
    let is_meant = |span: &&Span| is_puzzle(&span.reading) || span.reading.is_err();
    if resolver.column().is_some() || listed.iter().filter(is_meant).count() < 2 {
        return Ok(false);
    }
    for (Span { range, reading }, item) in listed.iter().zip(1..) {
        resolver.item = Some(item);
        resolver.record(Record::of(Kind::Quoted, number, &line[range.clone()], reading.clone()))?;
    }
    resolver.item = None;
    resolver.aside(number, &line[comment..]).map(|()| true)
}

/// Where a comment starts, at `from` or later, or else where the line ends. `No #1` has none.
fn comment_start(line: &str, from: usize) -> usize {
    let starts_comment = |&at: &usize| {
        [" #", " //"].iter().any(|mark| line[at..].starts_with(mark))
            && !line[..at].ends_with(char::is_alphabetic)
    };
    let mut spaces = line[from..].match_indices(' ').map(|(at, _)| from + at);
    spaces.find(starts_comment).unwrap_or(line.len())
}

/// Whether the text `before` a grid shows source code or markup, and not a list or a table.
pub fn is_code(before: &str) -> bool {
    let head = before.split(QUOTES).next().unwrap_or_default();
    let is_open = head.matches(['(', '[', '{']).count() > head.matches([')', ']', '}']).count();
    let is_marked = ["- ", "* ", "<"].iter().any(|mark| before.trim_start().starts_with(mark));
    // `="123"` is how a spreadsheet keeps text.
    let is_formula = ["=", ",=", ";=", "\t="]
        .iter()
        .any(|end| head == "=" || end.len() > 1 && head.ends_with(end));
    let is_assigned =
        head.trim_end().ends_with([':', '=']) && !is_formula || before.contains("\":");
    let is_indented =
        !head.is_empty() && head.trim_start_matches(' ').is_empty() || head.starts_with("\t\t");
    let is_quoted = before.ends_with(QUOTES) && (is_assigned || is_indented);
    let name = prose::label(before);
    let is_keyed = before.trim_end().ends_with([':', '='])
        && (names::is_puzzle(name) || names::is_solution(name));
    is_open
        || is_marked
        || is_quoted
        || is_keyed
        || before.ends_with('`') && !before.starts_with('|')
}
