//! JSON and JSONL, with puzzles at any depth.
//!
//! Values are built from the inside out. An object with a grid among its members is a record, and
//! an array of grids or records is a list. Both are passed on at once and then forgotten.

use serde_json::Value;
use struson::reader::{JsonReader, JsonStreamReader, ReaderError, ReaderSettings, ValueType};

use super::json_grid;
use super::record::{self, NoChoice};
use crate::adapters::input::Entry;
use crate::adapters::input::cells::Reading;
use crate::adapters::input::emit::{Emitter, Flow, Halt};
use crate::adapters::input::limits::{HELD, LINE, NESTING};
use crate::adapters::input::text::{Text, Tokens};

/// What a value is taken to cost in memory, apart from its text.
const VALUE_BYTES: usize = 128;

/// How many members of the objects around a list are copied to each of its puzzles.
const INHERITED: usize = 16;

/// Whether a line starts a JSON value that could hold puzzles. `[Puzzle]` and `[1] name` do not.
pub fn starts(line: &str) -> bool {
    let line = line.trim();
    let inner = line.trim_start_matches(['[', ' ', '\t']);
    match line.as_bytes().first() {
        Some(b'{') => line[1..].trim_start().chars().next().is_none_or(|c| c == '"' || c == '}'),
        Some(b'[') if inner.is_empty() || inner.starts_with(['{', '"', ']']) => true,
        Some(b'[') => {
            let is_nested = line[1..].trim_start().starts_with('[');
            let digits = inner.bytes().take_while(u8::is_ascii_digit).count();
            let is_numbers = digits == 81 && inner[digits..].starts_with(',');
            inner.starts_with("null")
                || is_numbers
                || is_nested && inner.get(1..).is_some_and(|s| s.starts_with(','))
        }
        _ => false,
    }
}

/// What the values so far have shown of the file.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    /// A value may run over many lines, and a syntax error ends the file.
    #[default]
    Document,
    /// Each value has a line, and a syntax error costs only that line.
    Lines,
}

impl Shape {
    /// Reads the value that starts with the next line, which is `line`.
    pub fn read(
        &mut self,
        line: &str,
        text: &mut Text,
        column: Option<&str>,
        out: &mut Emitter,
    ) -> Flow {
        let first = text.line();
        let is_object = line.starts_with('{');
        if is_object && !line.ends_with(['}', ':']) && !line.contains('[') {
            // Only in JSONL can an object follow one that is cut short.
            if text.peek(line.len() + 1).is_some_and(|next| next.starts_with('{')) {
                *self = Self::Lines;
            }
        }
        let mut tokens = Tokens::new(text);
        if *self == Self::Lines {
            tokens.end_with(first);
        }
        let settings = ReaderSettings {
            allow_comments: true,
            allow_trailing_comma: true,
            allow_multiple_top_level: true,
            track_path: false,
            max_nesting_depth: Some(NESTING as u32),
            restrict_number_values: false,
        };
        let json = JsonStreamReader::new_custom(tokens, settings);
        let mut walker = Walker { json, first, column, out, held: 0, around: Vec::new() };
        let walked = walker.top_level();
        let last = walker.json.reader_mut().latest_line();
        text.check()?;
        if text.line() == last && !text.skip_line() {
            return Err(Halt::at(last, "the line has no end"));
        }
        match walked {
            Ok(()) if last == first => *self = Self::Lines,
            Ok(()) => {}
            Err(Error::Halt(halt)) => return Err(halt),
            Err(Error::Json(cause))
                if *self == Self::Lines || is_object && last == first && line.len() < LINE =>
            {
                out.fault(first, cause, line)?;
            }
            Err(Error::Json(cause)) => return Err(Halt::at(last, cause)),
        }
        Ok(())
    }
}

enum Error {
    Halt(Halt),
    Json(String),
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<ReaderError> for Error {
    fn from(error: ReaderError) -> Self {
        Self::Json(match error {
            ReaderError::SyntaxError(error) => {
                let spell = |c: char| match c.is_uppercase() {
                    true => format!(" {}", c.to_lowercase()),
                    false => c.to_string(),
                };
                let kind: String = error.kind.to_string().chars().map(spell).collect();
                let at = error.location.line_pos.map_or(0, |at| at.column) + 1;
                format!("not valid JSON:{kind} at character {at}")
            }
            ReaderError::MaxNestingDepthExceeded { .. } => {
                format!("JSON is nested deeper than the limit of {NESTING}")
            }
            ReaderError::IoError { error, .. } => error.to_string(),
            other => format!("not valid JSON: {other}"),
        })
    }
}

/// What holds a value.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Array,
    /// An object, or nothing.
    Object,
    /// A record whose puzzle has been found. Grids in here are only fields.
    Record,
}

/// A value that has not been passed on.
struct Held {
    line: u64,
    value: Value,
    reading: Reading,
}

struct Walker<'r, 'a, 's> {
    json: JsonStreamReader<Tokens<'r, 'a>>,
    /// The line that the parser started on.
    first: u64,
    column: Option<&'r str>,
    out: &'r mut Emitter<'s>,
    /// Roughly the bytes of the values that are held.
    held: usize,
    /// The short members of the objects around the current value.
    around: Vec<(String, Value)>,
}

impl Walker<'_, '_, '_> {
    fn line(&self) -> u64 {
        self.first + self.json.current_position(false).line_pos.map_or(0, |at| at.line)
    }

    fn top_level(&mut self) -> Result<(), Error> {
        loop {
            let held = self.value(Within::Object)?;
            // An export that matched nothing has no line to blame.
            let is_void = |held: &Held| held.value.as_array().is_some_and(Vec::is_empty);
            held.filter(|held| !is_void(held)).map_or(Ok(()), |held| self.pass(held, None))?;
            self.held = 0;
            let line = self.line();
            self.json.reader_mut().end_with(line);
            if !self.json.has_next()? {
                return Ok(());
            }
        }
    }

    /// Reads a value. `None` if it held puzzles, which have then been passed on.
    fn value(&mut self, within: Within) -> Result<Option<Held>, Error> {
        self.json.reader_mut().next_token();
        let kind = self.json.peek()?;
        let (line, held_before) = (self.line(), self.held);
        let value = match kind {
            ValueType::Array => self.array(line, within)?,
            ValueType::Object => self.object(within)?,
            ValueType::String => Some(self.json.next_string()?.into()),
            ValueType::Number => Some(number(self.json.next_number_as_str()?)),
            ValueType::Boolean => Some(self.json.next_bool()?.into()),
            ValueType::Null => Some(self.json.next_null().map(|()| Value::Null)?),
        };
        self.json.reader_mut().next_token();
        let Some(value) = value else {
            self.held = held_before;
            return Ok(None);
        };
        self.held += VALUE_BYTES + value.as_str().map_or(0, str::len);
        if self.held > HELD {
            return Err(Error::Json("a value with no puzzle is past the limit of 16 MiB".into()));
        }
        Ok(Some(Held { line, reading: json_grid::read(&value), value }))
    }

    fn array(&mut self, line: u64, within: Within) -> Result<Option<Value>, Error> {
        let inner = if within == Within::Record { within } else { Within::Array };
        let (mut items, held_before) = (Vec::new(), self.held);
        let (mut is_list, mut grids, mut puzzles) = (false, 0, 0);
        self.json.begin_array()?;
        while self.json.has_next()? {
            match self.value(inner)? {
                Some(item) => {
                    grids += usize::from(item.reading.is_some() && inner != Within::Record);
                    puzzles += usize::from(record::is_puzzle(&item.reading));
                    // Within an array it may yet be a row, with one puzzle and its solution.
                    let most = if within == Within::Array { 1 } else { 0 };
                    is_list |= grids >= 3 || grids > 0 && puzzles > most;
                    items.push(item);
                }
                None => is_list = true,
            }
            if is_list {
                items.drain(..).try_for_each(|item| self.pass(item, None))?;
                self.held = held_before;
            }
        }
        self.json.end_array()?;
        if !is_list && grids == 0 {
            return Ok(Some(items.into_iter().map(|item| item.value).collect()));
        }
        if within == Within::Array && !is_list {
            // A table's row, such as `[7, "puzzle", "solution"]`.
            let names: Vec<_> = (0..items.len()).map(record::unnamed).collect();
            self.record(line, &names, items)?;
        } else {
            items.into_iter().try_for_each(|item| self.pass(item, None))?;
        }
        Ok(None)
    }

    fn object(&mut self, within: Within) -> Result<Option<Value>, Error> {
        let (mut names, mut members) = (Vec::<String>::new(), Vec::<Held>::new());
        let mut inner = if within == Within::Record { within } else { Within::Object };
        let (line, around_before, held_before) = (self.line(), self.around.len(), self.held);
        let (mut has_passed, mut puzzles) = (false, 0);
        self.json.begin_object()?;
        while self.json.has_next()? {
            let name = self.json.next_name_owned()?;
            self.held += name.len();
            if matches!(self.json.peek()?, ValueType::Array | ValueType::Object) {
                self.inherit(&names, &members, &name);
            }
            let member = self.value(inner)?;
            self.around.truncate(around_before);
            let Some(member) = member else {
                has_passed = true;
                self.held -= name.len();
                continue;
            };
            let is_wanted = self.column.map_or(record::is_puzzle_name(&name), |c| c == name);
            if member.reading.is_some() && is_wanted {
                inner = Within::Record;
            }
            puzzles += usize::from(record::is_puzzle(&member.reading));
            names.push(name);
            members.push(member);
            // So many puzzles side by side are a list by name, not one record.
            if puzzles >= 3 && inner == Within::Object && within != Within::Array {
                let named = names.drain(..).zip(members.drain(..));
                for (name, member) in named.filter(|(_, member)| member.reading.is_some()) {
                    self.pass(member, Some(&name))?;
                }
                (has_passed, self.held) = (true, held_before);
            }
        }
        self.json.end_object()?;
        let is_grid = |member: &Held| match &member.reading {
            Some(Err(_)) => !has_passed && member.value.as_str().is_none_or(|text| text.len() > 30),
            reading => reading.is_some(),
        };
        if within != Within::Record && (inner == Within::Record || members.iter().any(is_grid)) {
            return Ok(self.record(line, &names, members).map(|()| None)?);
        }
        let values = members.into_iter().map(|member| member.value);
        Ok((!has_passed).then(|| names.into_iter().zip(values).collect()))
    }

    /// Lets the puzzles within the member `name` have the members before it as fields, and
    /// the name itself if that says something, as in `{"easy": [...], "hard": [...]}`.
    fn inherit(&mut self, names: &[String], members: &[Held], name: &str) {
        let is_short =
            |value: &Value| value.is_number() || value.as_str().is_some_and(|s| s.len() < 80);
        let pairs = names.iter().zip(members).take(INHERITED).filter(|(_, m)| is_short(&m.value));
        self.around.extend(pairs.map(|(name, member)| (name.clone(), member.value.clone())));
        if !record::is_puzzle_name(name) && name.len() < 80 {
            self.around.push(("group".to_owned(), name.into()));
        }
    }

    /// Passes on an item of a list.
    fn pass(&mut self, item: Held, name: Option<&str>) -> Flow {
        let text = text_of(&item.value);
        match item.reading {
            Some(Ok(cells)) => {
                let mut entry = Entry::new(cells, &text);
                name.into_iter().for_each(|name| entry.add_field("name", name));
                self.entry(item.line, entry, &[])
            }
            Some(Err(error)) => self.out.fault(item.line, error, &text),
            None => self.out.fault(item.line, "no puzzle found in this JSON value", &text),
        }
    }

    fn record(&mut self, line: u64, names: &[String], mut members: Vec<Held>) -> Flow {
        let mut readings: Vec<_> = members.iter_mut().map(|member| member.reading.take()).collect();
        let whole = || {
            let pairs =
                names.iter().cloned().zip(members.iter().map(|member| member.value.clone()));
            pairs.collect::<Value>().to_string()
        };
        let chosen = match record::choose(names, &readings, self.column) {
            Ok(chosen) => chosen,
            Err(error) => return self.out.fault(line, error, &whole()),
        };
        let Held { line, value, .. } = &members[chosen];
        let mut entry = match readings[chosen].take() {
            Some(Ok(cells)) => Entry::new(cells, &text_of(value)),
            Some(Err(error)) => return self.out.fault(*line, error, &whole()),
            None => {
                let cause = format!("{} under the key {}", NoChoice::Nothing, names[chosen]);
                return self.out.fault(*line, cause, &whole());
            }
        };
        for (at, reading) in readings.into_iter().enumerate().filter(|&(at, _)| at != chosen) {
            entry.add_field(&names[at], &members[at].value);
            record::offer_solution(&mut entry, &names[at], reading);
        }
        self.entry(*line, entry, names)
    }

    /// Passes an entry on, with the inherited fields that its `own` do not hide.
    fn entry(&mut self, line: u64, mut entry: Entry, own: &[String]) -> Flow {
        entry.inherit(&self.around, own);
        self.out.entry(line, entry)
    }
}

/// A number, or its text if it has more digits than a number keeps, as a puzzle has.
fn number(text: &str) -> Value {
    let is_long = text.len() > 19 && !text.contains(['.', 'e', 'E']);
    text.parse().ok().filter(|_| !is_long).map_or_else(|| text.into(), Value::Number)
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
