//! JSON and JSONL. Where the syntax fails, the text is left at the end of the latest grid.

use std::io::Read;

use serde_json::Value;
use struson::reader::{JsonReader, JsonStreamReader, ReaderError, ReaderSettings, ValueType};

use super::{Syntax, Tree, flat};
use crate::adapters::input::emit::{Flow, Halt};
use crate::adapters::input::limits::{LINE, NESTING};
use crate::adapters::input::record::{Form, Record};
use crate::adapters::input::resolver::Resolver;
use crate::adapters::input::text::{Text, Tokens};
use crate::adapters::input::{likeness, lines, prose};

/// The parser of a text's values.
pub type Parser<'t, 'a> = JsonStreamReader<Tokens<'t, 'a>>;

/// Whether a line starts a JSON value that could hold puzzles. `[Puzzle]` and `[1] name` do not.
pub fn starts(line: &str) -> bool {
    let line = line.trim();
    let inner = line.trim_start_matches(['[', ' ', '\t']);
    match line.as_bytes().first() {
        Some(b'{') => line[1..].trim_start().chars().next().is_none_or(|c| c == '"' || c == '}'),
        Some(b'[') if inner.is_empty() || inner.starts_with(['{', '"', ']']) => true,
        Some(b'[') if line[1..].trim_start().starts_with('[') => {
            inner.starts_with(|c| !char::is_alphabetic(c)) || inner.starts_with("null")
        }
        Some(b'[') => line.len() > 81 && is_whole(line),
        _ => false,
    }
}

/// Whether a line is all of an object or a list.
pub fn is_whole(line: &str) -> bool {
    line.starts_with(['{', '[']) && serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok()
}

/// Reads values while there are any, and leaves the rest. Each turn takes a line or a value. In JSONL,
/// which its first two lines show, a line that is not JSON costs only itself.
pub fn read(text: &mut Text, resolver: &mut Resolver) -> Flow {
    let first = text.peek(0).unwrap_or_default().into_owned();
    let is_second = |line: &str| line.starts_with('{') && is_whole(line) && first.trim().len() > 1;
    let is_jsonl = is_whole(&prose::clean(&first))
        || !first.starts_with('[') && text.peek(first.len() + 1).is_some_and(|it| is_second(&it));
    let mut is_flat = true;
    loop {
        if text.may_wait() {
            resolver.idle()?;
        }
        let (number, start, mark) = (text.line(), text.offset(), text.next_mark());
        let Some(line) = text.peek_bytes(0) else { return Ok(()) };
        let is_line = is_jsonl && line.len() <= LINE && !matches!(line.trim_ascii(), b"{" | b"[");
        // A file whose lines are not flat would be parsed twice.
        let members = (is_line && is_flat).then(|| flat::members(line, number, resolver.options));
        if let Some(members) = members.flatten() {
            let (choice, form) = (resolver.choose(&members), Form::Document);
            resolver.record(Record { form, line: number, text: String::new(), members }, choice)?;
            text.skip_line();
            continue;
        }
        is_flat = number.is_multiple_of(16);
        let cause = match mark {
            Some(b'{' | b'[') => value(text, resolver, is_line)?,
            None => None,
            Some(_) => Some("not valid JSON".into()),
        };
        if cause.is_some() && !is_line {
            return Ok(());
        } else if cause.is_none() && text.offset() > start && text.next_mark().is_some() {
            continue;
        }
        let rest = cause.as_ref().map(|_| text.peek(0).unwrap_or_default().into_owned());
        if !text.skip_line() {
            return Err(Halt::at(number, "the line has no end"));
        }
        let Some((cause, rest)) = cause.zip(rest) else { continue };
        let is_rest = text.offset() - start > rest.len() as u64 + 4;
        let is_note = prose::is_comment(&rest) || prose::is_fence(&rest);
        if is_rest || is_note || !likeness::spans(&rest).is_empty() {
            lines::read(&mut Text::of(&rest, number), resolver)?;
        } else {
            resolver.fault(number, cause, &rest)?;
        }
    }
}

/// A parser that takes trailing commas.
pub fn parser<R: Read>(text: R) -> JsonStreamReader<R> {
    let settings = ReaderSettings {
        allow_trailing_comma: true,
        allow_multiple_top_level: true,
        track_path: false,
        max_nesting_depth: Some(2 * NESTING as u32),
        restrict_number_values: false,
        ..ReaderSettings::default()
    };
    JsonStreamReader::new_custom(text, settings)
}

/// Reads a value, which may not leave its line if it `is_line`, or gives the cause why it is not JSON.
/// The text is left after as much of it as was of use.
fn value(text: &mut Text, resolver: &mut Resolver, is_line: bool) -> Flow<Option<String>> {
    let (first, start) = (text.line(), text.offset());
    let mut json = parser(Tokens::new(text, if is_line { first } else { u64::MAX }));
    let (mut tree, mut used) = (Tree::new(resolver, Syntax::Json), 0);
    let line =
        |json: &Parser| first + json.current_position(false).line_pos.map_or(0, |at| at.line);
    let step = |json: &mut Parser, tree: &mut Tree| -> Result<Flow, ReaderError> {
        let is_list = (!tree.is_at_top()).then(|| tree.node().is_list);
        if is_list.is_some() && !json.has_next()? {
            return if is_list == Some(true) { json.end_array() } else { json.end_object() }
                .map(|()| tree.close());
        }
        let name = if is_list == Some(false) { json.next_name_owned()? } else { String::new() };
        let (kind, line) = (json.peek()?, line(json));
        Ok(match kind {
            ValueType::Array if !tree.is_inert(&name) => {
                json.begin_array().map(|()| tree.open(name, line, true))?
            }
            ValueType::Object if !tree.is_inert(&name) => {
                json.begin_object().map(|()| tree.open(name, line, false))?
            }
            _ => tree.leaf(name, line, whole(json)?),
        })
    };
    let error = loop {
        json.reader_mut().next_token();
        let found = tree.found;
        match step(&mut json, &mut tree) {
            Ok(Ok(())) if tree.found == found && !tree.is_at_top() => continue,
            Ok(Ok(())) => used = json.current_position(false).data_pos.unwrap_or_default(),
            Ok(Err(halt)) => return tree.abandon().and(Err(halt)),
            Err(error) => break Some(error),
        }
        if tree.is_at_top() {
            break None;
        }
    };
    let (last, has_ended) = (line(&json), json.reader_mut().has_ended);
    // The parser has passed the end of the last line.
    let last = if has_ended && text.rewind(text.offset() - 1) { text.line() } else { last };
    let is_back = text.rewind(start + used);
    let Some(error) = error else {
        // Text goes on after what is only part of a program or a sentence.
        let is_part = tree.found == 0 && !matches!(text.next_mark(), None | Some(b'{' | b'['));
        if is_part && text.rewind(start) {
            return Ok(Some("not valid JSON".into()));
        }
        tree.node().members.retain(|root| root.value != Some(Value::Array(Vec::new())));
        return tree.flush().map(|()| None);
    };
    tree.abandon()?;
    text.check()?;
    let is_cut = matches!(error, ReaderError::IoError { .. }) || has_ended && used > 0 || !is_back;
    if is_cut && !is_line {
        Err(Halt::Refused { line: Some(last), message: cause(error) })
    } else {
        Ok(Some(cause(error)))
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
