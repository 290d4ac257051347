//! JSON and JSONL. Where the syntax fails, the text is left at the end of the latest grid.

use serde_json::Value;
use struson::reader::{JsonReader, JsonStreamReader, ReaderError, ReaderSettings, ValueType};

use super::{Syntax, Tree};
use crate::adapters::input::emit::{Flow, Halt};
use crate::adapters::input::likeness;
use crate::adapters::input::limits::NESTING;
use crate::adapters::input::lines::{self, Embeds};
use crate::adapters::input::resolver::{Form, Resolver};
use crate::adapters::input::text::{Text, Tokens};

/// The parser of a text's values.
pub type Parser<'t, 'a> = JsonStreamReader<Tokens<'t, 'a>>;

/// Whether a line starts a JSON value that could hold puzzles. `[Puzzle]` and `[1] name` do not.
pub fn starts(line: &str) -> bool {
    let line = line.trim();
    let inner = line.trim_start_matches(['[', ' ', '\t']);
    match line.as_bytes().first() {
        Some(b'{') => line[1..].trim_start().chars().next().is_none_or(|c| c == '"' || c == '}'),
        Some(b'[') if inner.is_empty() || inner.starts_with(['{', '"', ']']) => true,
        Some(b'[') => {
            let is_nested = line[1..].trim_start().starts_with('[');
            let digits =
                inner.trim_start_matches('-').bytes().take_while(u8::is_ascii_digit).count();
            let is_numbers = inner.trim_start_matches('-')[digits..].starts_with([',', '.']);
            inner.starts_with("null") || is_numbers && (digits == 81 || is_nested && digits > 0)
        }
        _ => false,
    }
}

/// Reads values while there are any. Once one has had a line to itself, the file is JSONL: a line that is
/// not JSON then costs only itself.
pub fn read(text: &mut Text, resolver: &mut Resolver) -> Flow {
    let mut is_jsonl = false;
    loop {
        if text.may_wait() {
            resolver.idle()?;
        }
        let (first, start) = (text.line(), text.offset());
        let Some(line) = text.peek_bytes(0).map(<[u8]>::trim_ascii) else { return Ok(()) };
        let (is_open, is_empty) = (line == b"{" || line == b"[", line.is_empty());
        let mut ended = Err(None);
        if matches!(text.next_mark(), Some(b'{' | b'[')) {
            ended = value(text, resolver, is_jsonl && !is_open)?;
        }
        let is_object = |line: &str| line.starts_with("{\"") && !line.trim_end().ends_with("},");
        match ended {
            Ok(()) if text.next_mark().is_some() => {}
            Ok(()) => {
                is_jsonl |= text.line() == first;
                resolver.set_form(if is_jsonl { Form::Lines } else { Form::Document });
                text.skip_line();
            }
            // Only a title or a comment may stand above the first value.
            Err(None) if !is_jsonl && !resolver.is_at_start() && !is_empty => {
                return Ok(());
            }
            Err(cause) => {
                let rest = text.peek(0).map(|rest| rest.into_owned()).unwrap_or_default();
                let is_whole = text.offset() <= start + 3;
                let next = text.peek(rest.len() + 1).is_some_and(|next| is_object(&next));
                is_jsonl |= cause.is_some() && is_whole && is_object(&rest) && next;
                if cause.is_some() && (!is_jsonl || text.line() != first) {
                    return Ok(());
                } else if !text.skip_line() {
                    return Err(Halt::at(first, "the line has no end"));
                }
                match cause {
                    Some(cause) if is_whole && !likeness::has_puzzle(&rest) => {
                        resolver.fault(first, cause, &rest)?
                    }
                    Some(_) if likeness::spans(&rest).is_empty() => {}
                    _ => lines::read(&mut Text::of(&rest, first), resolver, Embeds::Nothing)?,
                }
            }
        }
    }
}

/// Reads the one value in a document's fence, as far as it is JSON.
pub fn document(text: &mut Text, resolver: &mut Resolver) -> Flow {
    let (start, is_first) = (text.offset(), resolver.is_at_start());
    let ended = walk(text, resolver, false)?;
    if ended.barren.is_some() && resolver.is_at_start() == is_first {
        text.rewind(start);
    }
    Ok(())
}

/// Reads a value that should hold a puzzle, or gives the cause why it is not JSON.
fn value(
    text: &mut Text,
    resolver: &mut Resolver,
    is_line: bool,
) -> Flow<Result<(), Option<String>>> {
    let start = text.offset();
    let Ended { error, barren } = walk(text, resolver, is_line)?;
    match barren.filter(|member| member.value != Value::Array(Vec::new())) {
        // Text goes on after what is only part of a program or a sentence.
        Some(_) if text.next_mark().is_some() && text.rewind(start) => {
            return Ok(Err(Some(super::NO_PUZZLE.into())));
        }
        Some(member) => Tree::new(resolver, Syntax::Json).pass(member, &[])?,
        None => {}
    }
    Ok(error.map_or(Ok(()), |cause| Err(Some(cause))))
}

struct Ended {
    error: Option<String>,
    barren: Option<super::Member>,
}

/// A parser that takes comments and trailing commas.
pub fn parser<'t, 'a>(tokens: Tokens<'t, 'a>) -> Parser<'t, 'a> {
    let settings = ReaderSettings {
        allow_comments: true,
        allow_trailing_comma: true,
        allow_multiple_top_level: true,
        track_path: false,
        max_nesting_depth: Some(2 * NESTING as u32),
        restrict_number_values: false,
    };
    JsonStreamReader::new_custom(tokens, settings)
}

/// Hands the next value to a tree, and leaves the text after as much of it as was of use.
fn walk(text: &mut Text, resolver: &mut Resolver, is_line: bool) -> Flow<Ended> {
    let (first, start) = (text.line(), text.offset());
    let mut json = parser(Tokens::new(text, if is_line { first } else { u64::MAX }));
    let (mut tree, mut used) = (Tree::new(resolver, Syntax::Json), 0);
    let position = |json: &Parser| json.current_position(false);
    let mut step = |json: &mut Parser, tree: &mut Tree| -> Result<Flow, ReaderError> {
        json.reader_mut().next_token();
        let (within, found) = (tree.open.last().map(|node| node.is_list), tree.found);
        let stepped = if within.is_some() && !json.has_next()? {
            if within == Some(true) {
                json.end_array()?
            } else {
                json.end_object()?
            }
            tree.close()
        } else {
            let name = if within == Some(false) { json.next_name_owned()? } else { String::new() };
            let kind = json.peek()?;
            let line = first + position(json).line_pos.map_or(0, |at| at.line);
            match kind {
                _ if tree.takes_whole(&name) => tree.leaf(name, line, whole(json)?),
                ValueType::Array => json.begin_array().map(|()| tree.open(name, line, true))?,
                ValueType::Object => json.begin_object().map(|()| tree.open(name, line, false))?,
                _ => tree.leaf(name, line, whole(json)?),
            }
        };
        if tree.found == found && !tree.open.is_empty() {
            return Ok(stepped);
        }
        used = position(json).data_pos.unwrap_or_default();
        let mut comments = std::mem::take(&mut json.reader_mut().comments).into_iter();
        Ok(stepped
            .and_then(|()| comments.try_for_each(|(line, text)| tree.resolver.aside(line, &text))))
    };
    let error = loop {
        match step(&mut json, &mut tree) {
            Ok(stepped) => stepped?,
            Err(error) => break Some(error),
        }
        if tree.open.is_empty() {
            break None;
        }
    };
    tree.flush()?;
    let last = first + position(&json).line_pos.map_or(0, |at| at.line);
    let has_ended = json.reader_mut().has_ended;
    text.check()?;
    let is_limit = matches!(error, Some(ReaderError::IoError { .. }));
    let (error, last) = (
        error.map(cause),
        last.min(text.line() - u64::from(!text.is_within_line() && last > first)),
    );
    let is_cut = (is_limit || has_ended && used > 0) && !is_line;
    match error {
        Some(cause) if is_cut || !text.rewind(start + used) && !is_line => {
            Err(Halt::Refused { line: Some(last), message: cause })
        }
        None if !text.rewind(start + used) => Err(Halt::at(last, "not valid JSON")),
        error => Ok(Ended { error, barren: tree.barren }),
    }
}

fn cause(error: ReaderError) -> String {
    match error {
        ReaderError::SyntaxError(error) => {
            let spell = |c: char| {
                if c.is_uppercase() { format!(" {}", c.to_lowercase()) } else { c.into() }
            };
            let kind: String = error.kind.to_string().chars().map(spell).collect();
            let at = error.location.line_pos.map_or(0, |at| at.column) + 1;
            format!("not valid JSON:{kind} at character {at}")
        }
        ReaderError::IoError { error, .. } => error.to_string(),
        other => format!("not valid JSON: {other}"),
    }
}

/// The next value, whole.
pub fn whole(json: &mut Parser) -> Result<Value, ReaderError> {
    Ok(match json.peek()? {
        ValueType::Array => {
            let mut items = Vec::new();
            json.begin_array()?;
            while json.has_next()? {
                items.push(whole(json)?);
            }
            json.end_array().map(|()| items.into())?
        }
        ValueType::Object => {
            let mut members = serde_json::Map::new();
            json.begin_object()?;
            while json.has_next()? {
                members.insert(json.next_name_owned()?, whole(json)?);
            }
            json.end_object().map(|()| members.into())?
        }
        ValueType::String => json.next_string()?.into(),
        ValueType::Number => number(json.next_number_as_str()?),
        ValueType::Boolean => json.next_bool()?.into(),
        ValueType::Null => json.next_null().map(|()| Value::Null)?,
    })
}

/// A number, or its text if it has more digits than a number keeps, as a puzzle has.
fn number(text: &str) -> Value {
    let is_long = text.len() > 19 && !text.contains(['.', 'e', 'E']);
    text.parse().ok().filter(|_| !is_long).map_or_else(|| text.into(), Value::Number)
}
