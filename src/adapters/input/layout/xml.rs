//! OpenSudoku collections, and other XML that has a grid in an attribute or as an element's text.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::record;
use crate::adapters::input::Entry;
use crate::adapters::input::cells::{self, Reading};
use crate::adapters::input::emit::{Emitter, Flow, Halt};
use crate::adapters::input::limits::{LINE, NESTING};
use crate::adapters::input::text::{Text, Tokens};

/// How many facts about a collection are copied to each of its puzzles, and how long one may be.
const FACTS: usize = 32;
const FACT_BYTES: usize = 1000;

/// Whether a line starts an XML document.
pub fn starts(line: &str) -> bool {
    let line = line.trim_start();
    ["<?xml", "<opensudoku", "<puzzles", "<sudoku", "<!DOCTYPE opensudoku"]
        .iter()
        .any(|start| line.starts_with(start))
}

/// Reads one document, up to the end of its root element.
pub fn read(text: &mut Text, column: Option<&str>, out: &mut Emitter) -> Flow {
    let mut xml = Reader::from_reader(Tokens::new(text));
    let mut walker = Walker { column, out, open: Vec::new(), facts: Vec::new() };
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        xml.get_mut().next_token();
        let line = xml.get_mut().text.line();
        let event = xml.read_event_into(&mut buffer);
        xml.get_mut().text.check()?;
        let event = event.map_err(|error| match error {
            quick_xml::Error::Io(limit) => Halt::at(line, limit),
            other => invalid(line, other),
        })?;
        let is_end = matches!(event, Event::End(_) | Event::Empty(_));
        walker.event(line, event)?;
        if is_end && walker.open.is_empty() {
            return Ok(());
        }
    }
}

fn invalid(line: u64, error: impl std::fmt::Display) -> Halt {
    Halt::at(line, format!("not valid XML: {error}"))
}

struct Element {
    name: String,
    line: u64,
    text: String,
    /// How many facts were known before it opened.
    facts_before: usize,
    /// How many items there had been before it opened.
    items_before: u64,
}

struct Walker<'r, 's> {
    column: Option<&'r str>,
    out: &'r mut Emitter<'s>,
    open: Vec<Element>,
    /// What the open elements say of the puzzles in them, such as their `level`.
    facts: Vec<(String, String)>,
}

impl Walker<'_, '_> {
    fn event(&mut self, line: u64, event: Event) -> Flow {
        match event {
            Event::Start(tag) => self.start(line, &tag),
            Event::Empty(tag) => self.start(line, &tag).and_then(|()| self.end()),
            Event::End(_) => self.end(),
            Event::Text(text) => self.text(line, &text.xml10_content()),
            Event::CData(text) => self.text(line, &text.xml10_content()),
            // Entities that the document defines are never expanded.
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.xml10_content());
                let known = quick_xml::escape::unescape(&reference);
                self.text(line, known.as_deref().unwrap_or(&reference))
            }
            Event::Eof => {
                Err(Halt::Refused { line: Some(line), message: "the XML ends early".into() })
            }
            _ => Ok(()),
        }
    }

    fn text(&mut self, line: u64, text: &str) -> Flow {
        let Some(element) = self.open.last_mut() else { return Ok(()) };
        element.text.push_str(text);
        if element.text.len() > LINE {
            return Err(Halt::at(line, "a value is longer than the limit of 1 MiB"));
        }
        Ok(())
    }

    fn start(&mut self, line: u64, tag: &BytesStart) -> Flow {
        if self.open.len() == NESTING {
            return Err(Halt::at(
                line,
                format!("XML is nested deeper than the limit of {NESTING}"),
            ));
        }
        self.open.last_mut().into_iter().for_each(|parent| parent.text.clear());
        let name = tag.local_name().as_ref().to_lowercase();
        let (mut names, mut values) = (Vec::new(), Vec::new());
        // The check for a repeated name would take quadratic time.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| invalid(line, error))?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            names.push(attribute.key.as_ref().to_owned());
            values.push(value.unwrap_or_else(|_| attribute.value.clone()).into_owned());
        }
        let (facts_before, items_before) = (self.facts.len(), self.out.count());
        let readings: Vec<_> = values.iter().map(|value| grid(value)).collect();
        let is_game = name == "game" && names.iter().any(|name| name == "data");
        if is_game || readings.iter().any(|reading| matches!(reading, Some(Ok(_)))) {
            self.record(line, &names, &values, readings)?;
        } else if !self.open.is_empty() {
            for (key, value) in names.into_iter().zip(values) {
                self.learn(if key == "name" { name.clone() } else { key }, value);
            }
        }
        self.open.push(Element { name, line, text: String::new(), facts_before, items_before });
        Ok(())
    }

    fn end(&mut self) -> Flow {
        let Some(Element { name, line, text, facts_before, items_before }) = self.open.pop() else {
            return Ok(());
        };
        match grid(&text).filter(|read| read.is_ok() || record::is_puzzle_name(&name)) {
            reading @ Some(_) if record::is_solution_name(&name) => {
                self.out
                    .latest()
                    .into_iter()
                    .for_each(|e| record::offer_solution(e, &name, reading.clone()));
            }
            Some(Ok(cells)) => self.entry(line, Entry::new(cells, &text), &[])?,
            Some(Err(error)) => self.out.fault(line, error, &text)?,
            None if name == "game" && self.out.count() == items_before => {
                self.out.fault(line, "no puzzle in this game", &text)?;
            }
            None => {
                self.facts.truncate(facts_before);
                self.learn(name, text.trim().to_owned());
                return Ok(());
            }
        }
        self.facts.truncate(facts_before);
        Ok(())
    }

    fn learn(&mut self, name: String, value: String) {
        if !value.is_empty() && name.len() + value.len() <= FACT_BYTES && self.facts.len() < FACTS {
            self.facts.push((name, value));
        }
    }

    fn record(
        &mut self,
        line: u64,
        names: &[String],
        values: &[String],
        mut readings: Vec<Reading>,
    ) -> Flow {
        let chosen = match record::choose(names, &readings, self.column) {
            Ok(chosen) => chosen,
            Err(error) => return self.out.fault(line, error, &values.join(" ")),
        };
        let mut entry = match readings[chosen].take() {
            Some(Ok(cells)) => Entry::new(cells, &values[chosen]),
            Some(Err(error)) => return self.out.fault(line, error, &values[chosen]),
            None => return self.out.fault(line, record::NoChoice::Nothing, &values[chosen]),
        };
        for (at, reading) in readings.into_iter().enumerate().filter(|&(at, _)| at != chosen) {
            entry.add_field(&names[at], &values[at]);
            record::offer_solution(&mut entry, &names[at], reading);
        }
        self.entry(line, entry, names)
    }

    /// Passes an entry on, with the facts that its `own` fields do not hide.
    fn entry(&mut self, line: u64, mut entry: Entry, own: &[String]) -> Flow {
        entry.inherit(&self.facts, own);
        self.out.entry(line, entry)
    }
}

/// A plain grid, or the givens of a game that the app saved: `version: N`, then for each cell its
/// digit, its notes and whether the player may change it, each followed by a bar.
fn grid(text: &str) -> Reading {
    let Some(saved) = text.strip_prefix("version:") else { return cells::field(text) };
    // Version 2 doubles the bar after some notes.
    let parts: Vec<_> =
        saved.split_whitespace().nth(1)?.split('|').filter(|part| !part.is_empty()).collect();
    let per_cell =
        Some(parts.len() / 81).filter(|&count| count >= 3 && parts.len() == 81 * count)?;
    let givens =
        parts.chunks(per_cell).map(|cell| if cell[per_cell - 1] == "0" { cell[0] } else { "." });
    Some(cells::parse(&givens.collect::<String>()))
}
