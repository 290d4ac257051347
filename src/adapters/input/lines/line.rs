//! Puzzles on one line, with any text around them.

use crate::adapters::input::cells::CellError;
use crate::adapters::input::emit::Flow;
use crate::adapters::input::likeness::{self, Span, is_plain};
use crate::adapters::input::names::{self, Role};
use crate::adapters::input::prose::{self, QUOTES};
use crate::adapters::input::record::{self, Form, Member, Record};
use crate::adapters::input::resolver::Resolver;

/// Takes a line that is no row of a grid.
pub fn read(number: u64, line: &str, resolver: &mut Resolver) -> Flow {
    let mut spans = likeness::spans(line);
    // Outside a list, a long number is only a number.
    spans.retain(|span| span.reading.is_ok() || is_plain(&span.reading) || !resolver.is_document());
    if spans.is_empty() || is_comment(line, &spans) {
        return resolver.note(number, line);
    }
    // A grid in a comment does not compete with those before it.
    let comment = comment_start(line, spans[0].range.end);
    let rivals = spans.partition_point(|span| span.range.start < comment);
    let before = |span: &Span| &line[..span.range.start];
    let is_wrapped = |span: &Span| before(span).trim_end().ends_with(['"', '\'', '`', '>', '[']);
    let puzzles = spans[..rivals].iter().filter(|span| record::is_open(&span.reading)).count();
    let is_listed = spans.iter().any(is_wrapped) || is_code(before(&spans[0]));
    // Two bare puzzles may be the columns of a table, but more are a list.
    let is_bare = puzzles > 2 && line.split_whitespace().count() == puzzles;
    if (puzzles > 1 && is_listed || is_bare) && resolver.options.column.is_none() {
        for (Span { range, reading }, item) in spans.drain(..rivals).zip(1..) {
            let (text, members) = (line[range].into(), vec![Member::of("", number, reading)]);
            resolver.item = Some(item);
            resolver.record(Record { form: Form::Document, line: number, text, members }, Ok(0))?;
        }
        return resolver.aside(number, &line[comment..]);
    }
    // `--column` counts the line's words.
    let member = |Span { range, reading }: &Span| {
        let reading = reading.clone().map_err(|error| match error {
            CellError::Character { found, at } => {
                CellError::Character { found, at: at + line[..range.start].chars().count() }
            }
            other => other,
        });
        let words = || likeness::words(line, |c| !c.is_whitespace() && !",;:|".contains(c));
        let place = || words().take_while(|word| word.start <= range.start).count().to_string();
        let is_rival = rivals > 1 && range.start < 10_000;
        Member::of(if is_rival { place() } else { String::new() }, number, reading)
    };
    let mut members: Vec<_> = spans.iter().map(member).collect();
    let choice = if rivals == 1 { Ok(0) } else { resolver.choose(&members[..rivals]) };
    let chosen = *choice.as_ref().unwrap_or(&0);
    let (before, after) = (before(&spans[chosen]), &line[spans[chosen].range.end..]);
    let is_string = before.ends_with(QUOTES) && after.starts_with(QUOTES);
    let is_item =
        is_string && (after[1..].starts_with(',') || before.contains(char::is_alphabetic));
    let is_key = prose::is_key(before);
    let is_quoted = is_code(before) || is_item || is_key || before.starts_with("    ");
    let siblings = is_quoted.then(|| resolver.siblings(before)).flatten();
    // A key such as `puzzle = "` names its puzzle only where it has no other members.
    let name = match is_key {
        true if siblings.is_some() => "",
        true => before.trim_matches(|c: char| !c.is_alphanumeric()),
        false => trimmed(before),
    };
    let (key, comment) = (if name.contains("://") { "url" } else { "name" }, trimmed(after));
    let beside = [(key, name), ("comment", comment), ("rating", rating(comment).unwrap_or(""))];
    members[chosen].name = prose::label(before).into();
    members.extend(beside.iter().filter(|it| !it.1.is_empty()).map(|it| Member::field(it.0, it.1)));
    members.extend(siblings.into_iter().flatten());
    let form = if is_quoted { Form::Document } else { Form::List };
    resolver.record(Record { form, line: number, text: line.into(), members }, choice)
}

/// Where a comment starts, at `from` or later, or else where the line ends. `No #1` has none.
fn comment_start(line: &str, from: usize) -> usize {
    let starts_comment = |&at: &usize| {
        let is_number = line[..at].trim_end().ends_with(char::is_alphabetic)
            && line[at + 1..].starts_with(char::is_numeric);
        line[at..].starts_with('#') && !is_number || line[at..].starts_with(" //")
    };
    let mut marks = line[from..].match_indices([' ', '#']).map(|(at, _)| from + at);
    let is_apart = |&at: &usize| !line[at..].starts_with('#') || line[..at].ends_with([' ', '\t']);
    marks.find(|at| is_apart(at) && starts_comment(at)).unwrap_or(line.len())
}

/// A comment's mark may also start a numbered puzzle, a row such as `;puzzle;hard`, or a puzzle that
/// has the mark among its symbols.
pub fn is_comment(line: &str, spans: &[Span]) -> bool {
    let first = line.split([' ', ':', ',', ';', '\t']).next().unwrap_or_default();
    let is_number =
        first.strip_prefix('#').is_some_and(|n| n.trim_end_matches('.').parse::<u32>().is_ok());
    let is_row = first.is_empty() && line.split(';').nth(2).is_some() && !line.starts_with(";;");
    let has_grid = spans.iter().any(|span| is_plain(&span.reading));
    let is_symbols =
        || matches!(likeness::word(first), Some(Ok(it)) if likeness::is_convincing(&it));
    prose::is_comment(line) && !((is_number || is_row) && has_grid || is_symbols())
}

/// Whether the text `before` a grid shows source code or markup, and not a list or a table.
pub fn is_code(before: &str) -> bool {
    let head = before.split(QUOTES).next().unwrap_or_default();
    let is_open = head.matches(['(', '[', '{']).count() > head.matches([')', ']', '}']).count();
    let is_marked = ["- ", "* ", "<"].iter().any(|mark| before.trim_start().starts_with(mark));
    // `="123"` is how a spreadsheet keeps text.
    let is_formula = head.rsplit([',', ';', '\t']).next() == Some("=");
    let is_assigned =
        head.trim_end().ends_with([':', '=']) && !is_formula || before.contains("\":");
    let is_indented = head.trim().is_empty() && !matches!(head, "" | "\t");
    let is_keyed = before.trim_end().ends_with([':', '='])
        && matches!(names::role(prose::label(before)), Role::Puzzle | Role::Solution);
    let is_quoted =
        before.ends_with(QUOTES) && (is_assigned || is_indented) || before.ends_with('`');
    is_open || is_marked || is_quoted || is_keyed
}

/// The text beside a puzzle without what only sets it apart.
fn trimmed(text: &str) -> &str {
    let is_divider = |c: char| c.is_whitespace() || ",;:|#".contains(c);
    let text = text.trim_matches(is_divider);
    let text = text.strip_prefix("//").map_or(text, str::trim_start);
    let is_mark = |c: char| is_divider(c) || "\"'`=[](){}“”‘’-".contains(c);
    if text.chars().all(is_mark) { "" } else { text }
}

/// The rating in a comment that is `7.2` or starts with `ED=7.2/1.2/1.2`.
fn rating(comment: &str) -> Option<&str> {
    let number = comment.strip_prefix("ED=").map_or(Some(comment), |all| all.split('/').next())?;
    (number.len() <= 5 && number.contains('.') && number.parse::<f32>().is_ok()).then_some(number)
}
