//! The records in one JSON value, at any depth.
//!
//! Values are built from the inside out. An object with a grid among its members is a record, and
//! an array of grids or records is a list. Both are yielded at once and then forgotten.

use serde_json::Value;
use struson::reader::{JsonReader, JsonStreamReader, ReaderError, ReaderSettings, ValueType};

use super::json_grid;
use crate::adapters::input::cells::Reading;
use crate::adapters::input::emit::{Flow, Halt};
use crate::adapters::input::likeness::{self, FEWEST_CELLS, is_plain};
use crate::adapters::input::limits::{HELD, NESTING};
use crate::adapters::input::record::{self, Field, Kind, Record};
use crate::adapters::input::resolver::Resolver;
use crate::adapters::input::text::Tokens;

pub const NO_PUZZLE: &str = "no puzzle found in this JSON value";

/// What a value is taken to cost in memory, apart from its text.
const VALUE_BYTES: usize = 128;

/// How many members of the objects around a list are copied to each of its puzzles.
const INHERITED: usize = 16;

/// How a walk ended.
pub struct Walked {
    /// The length and the text of a value that held no grid.
    pub result: Result<Option<(u64, String)>, Error>,
    /// The bytes up to the end of the latest record, or of a whole value with records.
    pub used: u64,
    /// The last line that the parser saw, and whether it met the end of its input.
    pub last_line: u64,
    pub has_ended: bool,
}

pub enum Error {
    Halt(Halt),
    Syntax(String),
    Limit(String),
}

/// Yields the records of the value that comes next.
pub fn walk(tokens: Tokens, resolver: &mut Resolver) -> Walked {
    let settings = ReaderSettings {
        allow_comments: true,
        allow_trailing_comma: true,
        allow_multiple_top_level: true,
        track_path: false,
        max_nesting_depth: Some(NESTING as u32),
        restrict_number_values: false,
    };
    let first = tokens.text.line();
    let json = JsonStreamReader::new_custom(tokens, settings);
    let mut walker =
        Walker { json, first, resolver, used: 0, held: 0, around: Vec::new(), inner: Vec::new() };
    let result = walker.top_level();
    let tokens = walker.json.reader_mut();
    Walked {
        result,
        used: walker.used,
        last_line: tokens.latest_line(),
        has_ended: tokens.has_ended,
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<ReaderError> for Error {
    fn from(error: ReaderError) -> Self {
        match error {
            ReaderError::SyntaxError(error) => {
                let spell = |c: char| match c.is_uppercase() {
                    true => format!(" {}", c.to_lowercase()),
                    false => c.to_string(),
                };
                let kind: String = error.kind.to_string().chars().map(spell).collect();
                let at = error.location.line_pos.map_or(0, |at| at.column) + 1;
                Self::Syntax(format!("not valid JSON:{kind} at character {at}"))
            }
            ReaderError::MaxNestingDepthExceeded { .. } => {
                Self::Limit(format!("JSON is nested deeper than the limit of {NESTING}"))
            }
            ReaderError::IoError { error, .. } => Self::Limit(error.to_string()),
            other => Self::Syntax(format!("not valid JSON: {other}")),
        }
    }
}

/// What holds a value.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Array,
    /// An object, or nothing.
    Object,
    /// A record whose puzzle has been found. What is in here waits until that has been yielded.
    Record,
}

/// A value that has not been yielded, with its name if it is a member.
#[derive(Clone)]
struct Held {
    name: String,
    line: u64,
    value: Value,
    grids: Vec<Reading>,
}

struct Walker<'t, 'a, 'w, 'r, 's> {
    json: JsonStreamReader<Tokens<'t, 'a>>,
    /// The line that the parser started on.
    first: u64,
    resolver: &'w mut Resolver<'r, 's>,
    used: u64,
    /// Roughly the bytes of the values that are held.
    held: usize,
    /// The short members of the objects around the current value.
    around: Vec<(String, Value)>,
    /// The records within the record that is being read.
    inner: Vec<Vec<Held>>,
}

impl Held {
    /// Whether it is a puzzle, sound or not.
    fn is_meant(&self) -> bool {
        let is_meant =
            |grid: &Reading| grid.as_ref().map_or(is_plain(grid), |cells| !cells.is_nearly_full());
        self.grids.iter().any(is_meant)
    }
}

impl Walker<'_, '_, '_, '_, '_> {
    fn line(&self) -> u64 {
        self.first + self.json.current_position(false).line_pos.map_or(0, |at| at.line)
    }

    fn offset(&self) -> u64 {
        self.json.current_position(false).data_pos.unwrap_or_default()
    }

    fn top_level(&mut self) -> Result<Option<(u64, String)>, Error> {
        match self.value(Within::Object)? {
            Some(held) if held.grids.is_empty() => {
                return Ok(Some((self.offset(), held.value.to_string())));
            }
            Some(held) => self.item(held)?,
            None => {}
        }
        Ok(self.mark_used().map(|()| None)?)
    }

    /// Reads a value. `None` if it held puzzles, which have then been yielded.
    fn value(&mut self, within: Within) -> Result<Option<Held>, Error> {
        self.json.reader_mut().next_token();
        let kind = self.json.peek()?;
        let (line, held_before) = (self.line(), self.held);
        let value = match kind {
            ValueType::Array => self.array(line, within)?,
            ValueType::Object => self.object(line, within)?,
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
            return Err(Error::Limit("a value with no puzzle is past the limit of 16 MiB".into()));
        }
        Ok(Some(Held { name: String::new(), line, grids: json_grid::read(&value), value }))
    }

    fn array(&mut self, line: u64, within: Within) -> Result<Option<Value>, Error> {
        let inner = if within == Within::Record { within } else { Within::Array };
        let (mut items, held_before) = (Vec::new(), self.held);
        let (mut is_list, mut grids, mut puzzles) = (false, 0, 0);
        self.json.begin_array()?;
        while self.json.has_next()? {
            match self.value(inner)? {
                Some(item) if inner == Within::Record => {
                    self.inner.extend(item.is_meant().then(|| vec![item.clone()]));
                    items.push(item);
                }
                Some(item) => {
                    grids +=
                        usize::from(item.grids.iter().any(|grid| grid.is_ok() || is_plain(grid)));
                    puzzles += usize::from(item.is_meant());
                    // Within an array it may yet be a row, with one puzzle and its solution.
                    let most = if within == Within::Array { 1 } else { 0 };
                    is_list |= grids >= 3 || puzzles > most;
                    items.push(item);
                }
                None => is_list = true,
            }
            if is_list {
                items.drain(..).try_for_each(|item| self.item(item))?;
                self.held = held_before;
            }
        }
        self.json.end_array()?;
        if !is_list && grids == 0 {
            return Ok(Some(items.into_iter().map(|item| item.value).collect()));
        }
        if within == Within::Array && !is_list {
            // A table's row, such as `[7, "puzzle", "solution"]`.
            items.iter_mut().enumerate().for_each(|(at, item)| item.name = record::unnamed(at));
            self.record(line, items)?;
        } else {
            items.into_iter().try_for_each(|item| self.item(item))?;
        }
        Ok(None)
    }

    fn object(&mut self, line: u64, within: Within) -> Result<Option<Value>, Error> {
        let mut members = Vec::<Held>::new();
        let mut inner = if within == Within::Record { within } else { Within::Object };
        let (around_before, held_before) = (self.around.len(), self.held);
        let (mut has_yielded, mut puzzles) = (false, 0);
        self.json.begin_object()?;
        while self.json.has_next()? {
            let name = self.json.next_name_owned()?;
            let key =
                if name.len() >= FEWEST_CELLS { likeness::in_value(&name) } else { Vec::new() };
            if matches!(self.json.peek()?, ValueType::Array | ValueType::Object) {
                self.inherit(&members, &name);
            }
            if self.resolver.options.aside(&name).is_some() {
                let (line, value) = (self.line(), whole(&mut self.json)?);
                members.push(Held { name, line, value, grids: Vec::new() });
                continue;
            }
            let member = self.value(if key.is_empty() { inner } else { Within::Record })?;
            self.around.truncate(around_before);
            let Some(member) = member else {
                has_yielded = true;
                continue;
            };
            if !key.is_empty() && inner != Within::Record {
                // A map from puzzles to their solutions or ratings.
                let key = Held {
                    name: "puzzle".into(),
                    line: member.line,
                    value: name.into(),
                    grids: key,
                };
                self.record(key.line, vec![key, Held { name: "value".into(), ..member }])?;
                (has_yielded, self.held) = (true, held_before);
                continue;
            }
            self.held += name.len();
            let column = self.resolver.column();
            if !member.grids.is_empty()
                && column.map_or(record::is_puzzle_name(&name), |c| c == name)
            {
                inner = Within::Record;
            }
            puzzles += usize::from(member.is_meant());
            members.push(Held { name, ..member });
            // So many puzzles side by side are a list by name, not one record.
            if puzzles >= 3 && inner == Within::Object && within != Within::Array {
                members
                    .drain(..)
                    .filter(|member| !member.grids.is_empty())
                    .try_for_each(|member| self.item(member))?;
                (has_yielded, self.held) = (true, held_before);
            }
        }
        self.json.end_object()?;
        let has_grid = members
            .iter()
            .flat_map(|member| &member.grids)
            .any(|grid| grid.is_ok() || is_plain(grid));
        if within == Within::Record {
            self.inner.extend(has_grid.then(|| members.clone()));
        } else if inner == Within::Record || has_grid {
            return Ok(self.record(line, members).map(|()| None)?);
        }
        Ok((!has_yielded)
            .then(|| members.into_iter().map(|member| (member.name, member.value)).collect()))
    }

    /// Lets the puzzles within the member `name` have the members before it as fields, and
    /// the name itself if that says something, as in `{"easy": [...], "hard": [...]}`.
    fn inherit(&mut self, members: &[Held], name: &str) {
        let is_short =
            |value: &Value| value.is_number() || value.as_str().is_some_and(|s| s.len() < 80);
        let short = members.iter().take(INHERITED).filter(|member| is_short(&member.value));
        self.around.extend(short.map(|member| (member.name.clone(), member.value.clone())));
        if !record::is_puzzle_name(name) && name.len() < 80 {
            self.around.push(("group".to_owned(), name.into()));
        }
    }

    /// Yields an item of a list.
    fn item(&mut self, Held { name, line, value, grids }: Held) -> Flow {
        let text = text_of(&value);
        if grids.is_empty() {
            self.resolver.fault(line, NO_PUZZLE, &text)?;
        }
        for grid in grids {
            let named =
                (!name.is_empty()).then(|| ("name", line, Some(Field::Text(&name)), Vec::new()));
            let record = Record::of(Kind::Node, line, &text, grid).with(named.into_iter());
            self.resolver.record(Record { settled: Some(0), around: &self.around, ..record })?;
        }
        self.mark_used()
    }

    /// Yields a record, and then those within it.
    fn record(&mut self, line: u64, mut members: Vec<Held>) -> Flow {
        let text = text_of_record(&members);
        let is_sound =
            self.resolver.record(record_of(line, &text, &mut members, &self.around))?.is_some();
        let outer = self.resolver.latest().filter(|_| is_sound);
        for mut members in std::mem::take(&mut self.inner) {
            let (line, text) = (members[0].line, text_of_record(&members));
            self.resolver
                .inner_record(record_of(line, &text, &mut members, &self.around), outer)?;
        }
        self.mark_used()
    }

    /// Notes that all that was parsed is accounted for, its comments too.
    fn mark_used(&mut self) -> Flow {
        self.used = self.offset();
        let comments = std::mem::take(&mut self.json.reader_mut().comments);
        comments.iter().try_for_each(|(line, text)| self.resolver.aside(*line, text))
    }
}

fn record_of<'a>(
    line: u64,
    text: &'a str,
    members: &'a mut [Held],
    around: &'a [(String, Value)],
) -> Record<'a> {
    let columns = members.iter_mut().map(|Held { name, line, value, grids }| {
        (name.as_str(), *line, Some(Field::Json(value)), std::mem::take(grids))
    });
    Record { around, ..Record::new(Kind::Node, line, text).with(columns) }
}

/// The text of a record's sound puzzle, or else all of it.
fn text_of_record(members: &[Held]) -> String {
    let mut meant = members.iter().filter(|member| member.is_meant());
    match (meant.next(), meant.next()) {
        (Some(only), None) if only.grids[0].is_ok() => text_of(&only.value),
        _ => members
            .iter()
            .map(|member| (member.name.clone(), member.value.clone()))
            .collect::<Value>()
            .to_string(),
    }
}

/// The next value, whole.
pub fn whole(json: &mut JsonStreamReader<Tokens>) -> Result<Value, ReaderError> {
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

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
