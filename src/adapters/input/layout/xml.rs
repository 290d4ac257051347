//! XML and HTML, with a grid in an attribute, in an element's text, or in an element for each cell or row.
//!
//! Where the syntax fails, the text goes back to the other layouts from the end of the latest tag.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde_json::Value;

use crate::adapters::input::cells::{self, Reading, Sign};
use crate::adapters::input::emit::{Flow, Halt};
use crate::adapters::input::likeness::{self, FEWEST_CELLS, is_plain};
use crate::adapters::input::limits::{LINE, NESTING};
use crate::adapters::input::record::{self, Field, Kind, Record};
use crate::adapters::input::resolver::{Form, Resolver};
use crate::adapters::input::text::{Text, Tokens};

/// How many facts about a collection are copied to each of its puzzles, and how long one may be.
const FACTS: usize = 32;
const FACT_BYTES: usize = 1000;

/// More cells than any grid has.
const MOST_CELLS: usize = 1000;

/// HTML elements that only dress the text around them, or that have no end tag.
const UNSTRUCTURED: [&str; 19] = [
    "a", "b", "code", "em", "font", "i", "span", "strong", "tt", "u", "area", "base", "br", "col",
    "hr", "img", "input", "link", "meta",
];

/// Reads an element's text of several lines with the other layouts.
pub type ReadLines = fn(&mut Text, &mut Resolver) -> Flow;

/// Whether a line starts a document.
pub fn starts(line: &str) -> bool {
    let starts = ["<?xml", "<!doctype", "<opensudoku", "<puzzles", "<sudoku", "<html", "<table"];
    let line = line.trim_start().as_bytes();
    starts.iter().any(|start| {
        line.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
    })
}

/// Reads one document, up to the end of its root element. False if it only resembles one.
pub fn read(text: &mut Text, resolver: &mut Resolver, read_lines: ReadLines) -> Flow<bool> {
    resolver.in_document();
    let (start, records) = (text.offset(), resolver.records());
    let mut xml = Reader::from_reader(Tokens::new(text));
    let config = xml.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
        (false, true, true);
    let mut walker =
        Walker { resolver, read_lines, is_html: false, open: Vec::new(), facts: Vec::new() };
    let (mut buffer, mut used) = (Vec::new(), start);
    let (line, error) = loop {
        buffer.clear();
        xml.get_mut().next_token();
        let line = xml.get_mut().text.line();
        let event = xml.read_event_into(&mut buffer);
        xml.get_mut().text.check()?;
        let is_end = matches!(event, Ok(Event::End(_) | Event::Empty(_)));
        if let Err(error) = event.map_err(Error::from).and_then(|event| walker.event(line, event)) {
            break (line, error);
        }
        if is_end && walker.open.is_empty() {
            walker.resolver.set_form(Form::Document);
            return Ok(true);
        }
        if walker.open.last().is_none_or(|element| element.text.is_empty()) {
            used = xml.get_mut().text.offset();
        }
    };
    let has_ended = xml.get_mut().has_ended;
    let Walker { resolver, is_html, .. } = walker;
    match error {
        Error::Halt(halt) => return Err(halt),
        Error::Limit(cause) if !is_html => return Err(Halt::at(line, cause)),
        _ if resolver.records() == records && text.rewind(start) => return Ok(false),
        _ if !text.rewind(used) => return Err(Halt::at(line, "not valid XML")),
        _ if has_ended && !is_html => resolver.fault(line, "the XML ends early", "")?,
        _ => {}
    }
    resolver.set_form(Form::Document);
    Ok(true)
}

enum Error {
    Halt(Halt),
    Syntax,
    Limit(String),
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<quick_xml::Error> for Error {
    fn from(error: quick_xml::Error) -> Self {
        match error {
            quick_xml::Error::Io(limit) => Self::Limit(limit.to_string()),
            _ => Self::Syntax,
        }
    }
}

#[derive(Default)]
struct Element {
    name: String,
    line: u64,
    /// The text since its latest child, and the line where that starts.
    text: String,
    text_line: u64,
    has_children: bool,
    /// The cells that its children of one name have held.
    cells: (String, Vec<Sign>),
    /// How many facts were known before it opened.
    facts_before: usize,
    /// How many records there had been before it opened.
    records_before: u64,
}

struct Walker<'w, 'r, 's> {
    resolver: &'w mut Resolver<'r, 's>,
    read_lines: ReadLines,
    is_html: bool,
    open: Vec<Element>,
    /// What the open elements say of the puzzles in them, such as their `level`.
    facts: Vec<(String, Value)>,
}

impl Walker<'_, '_, '_> {
    fn event(&mut self, line: u64, event: Event) -> Result<(), Error> {
        match event {
            Event::Start(tag) => self.start(line, &tag),
            Event::Empty(tag) => {
                self.start(line, &tag).and_then(|()| self.end(tag.local_name().as_ref()))
            }
            Event::End(tag) => self.end(tag.local_name().as_ref()),
            Event::Text(text) => self.text(line, &text.xml10_content()),
            Event::CData(text) => self.text(line, &text.xml10_content()),
            // Entities that the document defines are never expanded.
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.xml10_content()).replace("&nbsp;", " ");
                let known = quick_xml::escape::unescape(&reference);
                self.text(line, known.as_deref().unwrap_or(&reference))
            }
            Event::Comment(text) => {
                let text = text.xml10_content();
                Ok((line..)
                    .zip(text.lines())
                    .try_for_each(|(line, text)| self.resolver.aside(line, text))?)
            }
            Event::Eof => Err(Error::Syntax),
            _ => Ok(()),
        }
    }

    fn text(&mut self, line: u64, text: &str) -> Result<(), Error> {
        let Some(element) = self.open.last_mut() else {
            return if text.trim().is_empty() { Ok(()) } else { Err(Error::Syntax) };
        };
        if element.text.is_empty() {
            element.text_line = line;
        }
        element.text.push_str(text);
        if element.text.len() > LINE {
            return Err(Error::Limit("a value is longer than the limit of 1 MiB".into()));
        }
        Ok(())
    }

    fn start(&mut self, line: u64, tag: &BytesStart) -> Result<(), Error> {
        let name = tag.local_name().as_ref().to_lowercase();
        self.is_html |=
            self.open.is_empty() && matches!(&*name, "html" | "table" | "meta" | "head" | "body");
        let mut attributes = Vec::new();
        // The check for a repeated name would take quadratic time.
        let mut all = if self.is_html { tag.html_attributes() } else { tag.attributes() };
        for attribute in all.with_checks(false) {
            let attribute = attribute.map_err(|_| Error::Syntax)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.unwrap_or_else(|_| attribute.value.clone()).into_owned();
            attributes.push((attribute.key.as_ref().to_owned(), value));
        }
        // As a tag, all from a stray `<` to the next `>` would vanish, and any grid with it.
        let is_name = |name: &str| name.len() < FEWEST_CELLS && !name.contains('<');
        let is_tag = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && is_name(&name)
            && attributes.iter().all(|(key, _)| is_name(key));
        if !is_tag {
            return self.text(line, &format!("<{}>", &**tag));
        }
        let cell =
            attributes.iter().find(|(key, value)| key == "value" && Sign::of(value).is_some());
        let text = cell.map(|(_, value)| value.clone()).unwrap_or_default();
        if self.is_html && UNSTRUCTURED.contains(&&*name) {
            self.attributes(line, &name, attributes)?;
            return self.text(line, if name == "br" { "\n" } else { &text });
        }
        if self.open.len() == NESTING {
            return Err(Error::Limit(format!("XML is nested deeper than the limit of {NESTING}")));
        }
        if let Some(mut parent) = self.open.pop() {
            self.grids_in_text(&parent)?;
            parent.text.clear();
            self.open.push(Element { has_children: true, ..parent });
        }
        let (facts_before, records_before) = (self.facts.len(), self.resolver.records());
        self.attributes(line, &name, attributes)?;
        let element = Element {
            name,
            line,
            text,
            text_line: line,
            facts_before,
            records_before,
            ..Element::default()
        };
        self.open.push(element);
        Ok(())
    }

    /// Yields an element's attributes if they hold a grid, and otherwise learns them.
    fn attributes(&mut self, line: u64, name: &str, attributes: Vec<(String, String)>) -> Flow {
        let columns = attributes
            .iter()
            .map(|(key, value)| (&**key, line, Some(Field::Text(value)), grids(key, value)));
        let text = attributes.iter().map(|(_, value)| &**value).max_by_key(|value| value.len());
        let record = Record::new(Kind::Node, line, text.unwrap_or_default()).with(columns);
        let is_game = name == "game" && attributes.iter().any(|(key, _)| key == "data");
        if is_game || record.values.iter().any(|value| value.reading.is_some()) {
            return self.resolver.record(Record { around: &self.facts, ..record }).map(drop);
        }
        if !self.open.is_empty() {
            for (key, value) in attributes {
                self.learn(if key == "name" { name.to_owned() } else { key }, &value);
            }
        }
        Ok(())
    }

    /// Ends the innermost element called `name`, and any within it that were left open.
    fn end(&mut self, name: &str) -> Result<(), Error> {
        let depth = self.open.iter().rposition(|element| element.name == name.to_lowercase());
        while let Some(element) =
            depth.filter(|&depth| depth < self.open.len()).and_then(|_| self.open.pop())
        {
            self.close(element)?;
        }
        Ok(())
    }

    fn close(&mut self, element: Element) -> Flow {
        self.grids_in_text(&element)?;
        self.facts.truncate(element.facts_before);
        let Element { name, line, text, has_children, cells: (_, cells), records_before, .. } =
            element;
        if let Some(reading) = likeness::in_signs(&cells) {
            let text: String = cells.iter().map(|sign| sign.char()).collect();
            return self.grid(&name, line, &text, reading);
        }
        if self.resolver.records() > records_before {
            return Ok(());
        }
        if name == "game" {
            return self.resolver.fault(line, "no puzzle in this game", &text);
        }
        let row = || {
            Some(cells::signs(&text.replace([' ', ',', '\n', '\t'], ""))).filter(|row| {
                (7..=10).contains(&row.len())
                    && row.iter().filter(|sign| !cells::is_cell(sign.char())).count() <= 1
            })
        };
        let cells = if has_children {
            Some(cells)
        } else {
            Sign::of(&text).map(|cell| vec![cell]).or_else(row)
        };
        let cells = cells.filter(|cells| !cells.is_empty() && name != "th");
        if let Some((cells, parent)) = cells.zip(self.open.last_mut()) {
            let (child, known) = &mut parent.cells;
            if *child != name && known.len() < FEWEST_CELLS {
                (*child, *known) = (name.clone(), Vec::new());
            }
            if *child == name && known.len() < MOST_CELLS && (cells.len() > 2 || !has_children) {
                known.extend(cells);
            }
        }
        self.learn(name, text.trim());
        Ok(())
    }

    /// Yields the grids in the text that an element has had since its latest child.
    fn grids_in_text(&mut self, Element { name, line, text, text_line, .. }: &Element) -> Flow {
        if name == "style" {
            return Ok(());
        }
        let has_lines = text.trim().contains('\n') && !text.starts_with("version:");
        if has_lines && likeness::whole_value(text).is_none() {
            return (self.read_lines)(&mut Text::of(text, *text_line), self.resolver);
        }
        grids(name, text).into_iter().try_for_each(|reading| self.grid(name, *line, text, reading))
    }

    fn grid(&mut self, name: &str, line: u64, text: &str, reading: Reading) -> Flow {
        let mut record = Record::of(Kind::Node, line, text, reading);
        record.values[0].name = name;
        self.resolver.record(Record { settled: Some(0), around: &self.facts, ..record }).map(drop)
    }

    fn learn(&mut self, name: String, value: &str) {
        let is_short = name.len() + value.len() <= FACT_BYTES;
        // The other attributes of HTML only say how it looks.
        let name =
            if self.is_html { name.strip_prefix("data-").map(Into::into) } else { Some(name) };
        if let Some(name) =
            name.filter(|_| !value.is_empty() && is_short && self.facts.len() < FACTS)
        {
            self.facts.push((name, value.into()));
        }
    }
}

/// The grids in an attribute or an element called `name`.
fn grids(name: &str, text: &str) -> Vec<Reading> {
    let mut grids = saved_game(text).map_or_else(|| likeness::in_value(text), |grid| vec![grid]);
    grids.retain(|grid| grid.is_ok() || is_plain(grid) || record::is_puzzle_name(name));
    grids
}

/// The givens of a game that OpenSudoku saved: `version: N`, then for each cell its digit, its notes and
/// whether the player may change it, each followed by a bar.
fn saved_game(text: &str) -> Option<Reading> {
    let cells = text.strip_prefix("version:")?.split_whitespace().nth(1)?;
    // Version 2 doubles the bar after some notes.
    let parts: Vec<_> = cells.split('|').filter(|part| !part.is_empty()).collect();
    let per_cell =
        Some(parts.len() / 81).filter(|&count| count >= 3 && parts.len() == 81 * count)?;
    let givens =
        parts.chunks(per_cell).map(|cell| if cell[per_cell - 1] == "0" { cell[0] } else { "." });
    Some(cells::read(&cells::signs(&givens.collect::<String>())))
}
