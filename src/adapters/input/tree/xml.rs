//! XML and HTML. An element is a node, whose members are its attributes, its text and its children. One
//! with only text is that text. Where the syntax fails, the text is left at the end of the latest grid.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde_json::Value;

use super::{Syntax, Tree};
use crate::adapters::input::cells::Sign;
use crate::adapters::input::emit::{Flow, Halt};
use crate::adapters::input::likeness::FEWEST_CELLS;
use crate::adapters::input::limits::LINE;
use crate::adapters::input::lines::{self, Embeds};
use crate::adapters::input::names::{self, Role};
use crate::adapters::input::resolver::Resolver;
use crate::adapters::input::text::{Text, Tokens};

/// HTML elements that only dress the text around them, or that have no end tag.
const UNSTRUCTURED: [&str; 19] = [
    "a", "b", "code", "em", "font", "i", "span", "strong", "tt", "u", "area", "base", "br", "col",
    "hr", "img", "input", "link", "meta",
];

/// Whether a line starts with a tag.
pub fn starts(line: &str) -> bool {
    let tag = line.trim_start().strip_prefix('<');
    tag.is_some_and(|tag| tag.starts_with(|c: char| c.is_alphabetic() || "?!".contains(c)))
}

/// Reads one document, up to the end of its root element. False if none comes next, or it is not valid.
pub fn document(text: &mut Text, resolver: &mut Resolver) -> Flow<bool> {
    resolver.in_document();
    let (start, mut buffer) = (text.offset(), Vec::new());
    let mut xml = Reader::from_reader(Tokens::new(text, u64::MAX));
    let config = xml.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
        (false, true, true);
    let tree = Tree::new(resolver, Syntax::Xml);
    let (mut walker, mut used) = (Walker { tree, text: String::new(), line: 0 }, start);
    let (line, error) = loop {
        buffer.clear();
        xml.get_mut().next_token();
        let (line, found) = (xml.get_mut().text.line(), walker.tree.found);
        let event = xml.read_event_into(&mut buffer);
        let is_end = matches!(event, Ok(Event::End(_) | Event::Empty(_)));
        match event.map(|event| walker.event(line, event)) {
            Ok(Ok(true)) if is_end && walker.tree.open.is_empty() => return Ok(true),
            Ok(Ok(true)) if walker.tree.found > found => used = xml.get_mut().text.offset(),
            Ok(Ok(true)) => {}
            Ok(Err(halt)) => return walker.tree.flush().and(Err(halt)),
            Ok(Ok(false)) => break (line, None),
            Err(error) => break (line, Some(error)),
        }
    };
    walker.tree.flush()?;
    let (has_ended, is_html) = (xml.get_mut().has_ended, walker.tree.syntax == Syntax::Html);
    text.check()?;
    match error {
        Some(quick_xml::Error::Io(limit)) if !is_html => Err(Halt::at(line, limit)),
        _ if !text.rewind(used) => Err(Halt::at(line, "not valid XML")),
        _ if has_ended && !is_html && used > start => {
            lines::read(text, resolver, Embeds::Nothing)?;
            Err(Halt::Refused { line: Some(line), message: "the XML ends early".into() })
        }
        _ => Ok(false),
    }
}

struct Walker<'w, 'r, 's> {
    tree: Tree<'w, 'r, 's>,
    /// The text since the latest tag, and the line where that starts.
    text: String,
    line: u64,
}

impl Walker<'_, '_, '_> {
    /// False if the event is not valid here.
    fn event(&mut self, line: u64, event: Event) -> Flow<bool> {
        match event {
            Event::Start(tag) => self.start(line, &tag),
            Event::Empty(tag) => {
                Ok(self.start(line, &tag)? && self.end(tag.local_name().as_ref())?)
            }
            Event::End(tag) => self.end(tag.local_name().as_ref()),
            Event::Text(text) => self.text(line, &text.xml10_content()),
            Event::CData(text) => self.text(line, &text.xml10_content()),
            // Entities that the document defines are never expanded.
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.xml10_content()).replace("&nbsp;", " ");
                self.text(
                    line,
                    quick_xml::escape::unescape(&reference).as_deref().unwrap_or(&reference),
                )
            }
            Event::Comment(text) => {
                let text = text.xml10_content();
                let mut lines = (line..).zip(text.lines());
                lines
                    .try_for_each(|(line, text)| self.tree.resolver.aside(line, text))
                    .map(|()| true)
            }
            other => Ok(other != Event::Eof),
        }
    }

    fn text(&mut self, line: u64, text: &str) -> Flow<bool> {
        if self.tree.open.is_empty() {
            return Ok(text
                .trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
                .is_empty());
        } else if self.text.len() + text.len() > LINE {
            return Err(Halt::at(line, "a value is longer than the limit of 1 MiB"));
        } else if self.text.is_empty() {
            self.line = line;
        }
        self.text.push_str(text);
        Ok(true)
    }

    fn start(&mut self, line: u64, tag: &BytesStart) -> Flow<bool> {
        let name = tag.local_name().as_ref().to_lowercase();
        if self.tree.open.is_empty()
            && matches!(&*name, "html" | "table" | "meta" | "head" | "body" | "div")
        {
            self.tree.syntax = Syntax::Html;
        }
        let (is_html, mut attributes) = (self.tree.syntax == Syntax::Html, Vec::new());
        // The check for a repeated name would take quadratic time.
        let mut all = if is_html { tag.html_attributes() } else { tag.attributes() };
        for attribute in all.with_checks(false) {
            let Ok(attribute) = attribute else { return Ok(false) };
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.unwrap_or_else(|_| attribute.value.clone()).into_owned();
            attributes.push((attribute.key.as_ref().to_owned(), value));
        }
        // As a tag, all from a stray `<` to the next `>` would vanish, and any grid with it.
        let is_name = |name: &str| name.len() < FEWEST_CELLS && !name.contains('<');
        let has_names = is_name(&name) && attributes.iter().all(|(key, _)| is_name(key));
        if !has_names || !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return self.text(line, &format!("<{}>", &**tag));
        }
        if is_html && UNSTRUCTURED.contains(&&*name) {
            let cell =
                attributes.iter().find(|(key, value)| key == "value" && Sign::of(value).is_some());
            self.text(line, cell.map_or(if name == "br" { "\n" } else { "" }, |(_, value)| value))?;
            attributes.retain(|(_, value)| value.len() >= 81 && !self.tree.open.is_empty());
        } else {
            self.end_text()?;
            self.tree.open(name, line, false)?;
            // How a page looks says nothing of its puzzles.
            attributes.retain(|(key, _)| {
                !is_html || !matches!(&**key, "class" | "style" | "d" | "points")
            });
        }
        let mut attributes = attributes.into_iter();
        attributes
            .try_for_each(|(key, value)| self.tree.leaf(key, line, value.into()))
            .map(|()| true)
    }

    /// Makes the text so far a member of its element.
    fn end_text(&mut self) -> Flow {
        let text = std::mem::take(&mut self.text);
        match self.tree.open.last().filter(|node| !text.trim().is_empty() && node.name != "style") {
            Some(_) if Sign::or_marks(&text).is_some() => {
                self.tree.leaf("value".into(), self.line, text.trim().into())
            }
            Some(node) => self.tree.leaf(node.name.clone(), self.line, text.into()),
            None => Ok(()),
        }
    }

    /// Ends the innermost element called `name`, and any within it that were left open.
    fn end(&mut self, name: &str) -> Flow<bool> {
        let depth = self.tree.open.iter().rposition(|node| node.name == name.to_lowercase());
        while let Some(node) =
            self.tree.open.get(depth.unwrap_or(usize::MAX)..).and_then(<[_]>::last)
        {
            let has_value = node.members.iter().any(|it| names::role(&it.name) == Role::Value);
            if node.count == 0 && node.name != "style" {
                let (node, text) =
                    (self.tree.open.pop().unwrap_or_default(), std::mem::take(&mut self.text));
                let line = if text.trim().contains('\n') { self.line } else { node.line };
                let is_short = text.trim().len() < 60 && text.len() != 9;
                self.tree.leaf(
                    node.name,
                    line,
                    if is_short { text.trim().into() } else { text.into() },
                )?;
                continue;
            } else if self.text.trim().is_empty()
                && !has_value
                && node.members.iter().all(|it| it.line == node.line && it.value.is_string())
            {
                // An element with only attributes may be an empty cell.
                self.tree.leaf("value".into(), node.line, Value::Null)?;
            }
            self.end_text()?;
            self.tree.close()?;
        }
        Ok(true)
    }
}
