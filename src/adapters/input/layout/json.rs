//! JSON and JSONL, and text that only resembles them.
//!
//! Where the syntax fails, the text goes back to the other layouts from the end of the latest record.
//! So a list in source code is read whole, whichever part of it happens to be JSON.

use super::json_walk::{self, Error, Walked};
use crate::adapters::input::emit::{Flow, Halt};
use crate::adapters::input::likeness;
use crate::adapters::input::resolver::{Form, Resolver};
use crate::adapters::input::text::{Text, Tokens};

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

/// What the values so far have shown of the file.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    /// A value may run over many lines.
    #[default]
    Document,
    /// Each value has a line, and a line with no puzzle is a fault.
    Lines,
}

impl Shape {
    /// Reads the values that start on the next line, which is `line`. False if the line is to be read
    /// in some other way.
    pub fn read(&mut self, line: &str, text: &mut Text, resolver: &mut Resolver) -> Flow<bool> {
        let (first, start) = (text.line(), text.offset());
        while text.line() == first && matches!(text.next_mark(), Some(b'{' | b'[')) {
            let before = text.offset();
            self.value(line, text, resolver)?;
            if text.offset() == before {
                break;
            }
        }
        if text.offset() == start {
            return Ok(false);
        }
        if text.line() == first && text.next_mark().is_none() {
            *self = Self::Lines;
            text.skip_line();
        }
        resolver.set_form(if *self == Self::Lines { Form::Lines } else { Form::Document });
        Ok(true)
    }

    /// Reads one value, and leaves the text after as much of it as was of use.
    fn value(&mut self, line: &str, text: &mut Text, resolver: &mut Resolver) -> Flow {
        let (first, start) = (text.line(), text.offset());
        let mut tokens = Tokens::new(text);
        if *self == Self::Lines && line.trim_end().len() > 1 {
            tokens.end_with(first);
        }
        let Walked { result, used, last_line, has_ended } = json_walk::walk(tokens, resolver);
        text.check()?;
        let cause = match result {
            Err(Error::Halt(halt)) => return Err(halt),
            Err(Error::Limit(cause)) if *self == Self::Document => {
                return Err(Halt::at(last_line, cause));
            }
            Err(Error::Limit(cause)) => return skip(first, &cause, line, text, resolver),
            Err(Error::Syntax(cause)) if has_ended && used > 0 => {
                return resolver.fault(last_line, cause, "");
            }
            Err(Error::Syntax(cause)) => cause,
            Ok(None) => {
                text.rewind(start + used);
                return Ok(());
            }
            Ok(Some((length, value))) => {
                text.rewind(start + length);
                // Text goes on after what is only part of a program or a sentence.
                if text.next_mark().is_some() && text.rewind(start) || value == "[]" {
                    return Ok(());
                }
                return resolver.fault(first, json_walk::NO_PUZZLE, &value);
            }
        };
        if !text.rewind(start + used) {
            return resolver.fault(last_line, cause, "");
        }
        let is_object = |line: &str| line.starts_with("{\"") && !line.trim_end().ends_with("},");
        let is_jsonl = *self == Self::Lines
            || is_object(line) && text.peek(line.len() + 1).is_some_and(|next| is_object(&next));
        if used == 0 && is_jsonl && line.contains('"') && !likeness::has_puzzle(line) {
            *self = Self::Lines;
            return skip(first, &cause, line, text, resolver);
        }
        Ok(())
    }
}

/// Gives up the rest of a line of JSONL.
fn skip(number: u64, cause: &str, line: &str, text: &mut Text, resolver: &mut Resolver) -> Flow {
    if text.line() == number && !text.skip_line() {
        return Err(Halt::at(number, "the line has no end"));
    }
    resolver.fault(number, cause, line)
}
