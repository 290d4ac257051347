//! XML and HTML. An element is a node, whose members are its attributes, its text and its children. One
//! with only text is that text. Where the syntax fails, the text is left at the end of the latest grid.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Syntax, Tree};
use crate::adapters::input::cells::Sign;
use crate::adapters::input::emit::{Flow, Halt};
use crate::adapters::input::likeness::FEWEST_CELLS;
use crate::adapters::input::limits::{LINE, LONG_VALUE};
use crate::adapters::input::lines;
use crate::adapters::input::names::{self, Role};
use crate::adapters::input::resolver::Resolver;
use crate::adapters::input::text::{Text, Tokens};

/// HTML elements that only dress the text around them, or that have no end tag.
const UNSTRUCTURED: &str =
    "a b code em font i span strong tt u area base br col hr img input link meta";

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
    (config.check_end_names, config.allow_unmatched_ends) = (false, true);
    (config.allow_dangling_amp, config.expand_empty_elements) = (true, true);
    let tree = Tree::new(resolver, Syntax::Xml);
    let (mut walker, mut used) = (Walker { tree, text: String::new(), line: 0 }, start);
    let (line, error) = loop {
        buffer.clear();
        xml.get_mut().next_token();
        let (line, found) = (xml.get_mut().text.line(), walker.tree.found);
        match xml.read_event_into(&mut buffer).map(|event| walker.event(line, event)) {
            Ok(Ok(true)) if !walker.tree.open[0].members.is_empty() => {
                return walker.tree.abandon().map(|()| true);
            }
            Ok(Ok(true)) if walker.tree.found > found => used = xml.get_mut().text.offset(),
            Ok(Ok(true)) => {}
            Ok(Err(halt)) => return walker.tree.abandon().and(Err(halt)),
            other => break (line, other.err()),
        }
    };
    walker.tree.abandon()?;
    let (has_ended, is_html) = (xml.get_mut().has_ended, walker.tree.syntax == Syntax::Html);
    text.check()?;
    match error {
        Some(quick_xml::Error::Io(limit)) if !is_html => Err(Halt::at(line, limit)),
        _ if !text.rewind(used) => Err(Halt::at(line, "not valid XML")),
        _ if has_ended && !is_html && used > start => {
            lines::read(text, resolver)?;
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
            Event::End(tag) => self.end(&tag.local_name().as_ref().to_lowercase()).map(|()| true),
            Event::Text(text) => self.text(line, &text.xml10_content()),
            Event::CData(text) => self.text(line, &text.xml10_content()),
            // Entities that the document defines are never expanded.
            Event::GeneralRef(name) => {
                let name = format!("&{};", name.xml10_content()).replace("&nbsp;", " ");
                self.text(line, quick_xml::escape::unescape(&name).as_deref().unwrap_or(&name))
            }
            Event::Comment(text) => {
                for (line, text) in (line..).zip(text.xml10_content().lines()) {
                    self.tree.resolver.aside(line, text)?;
                }
                Ok(true)
            }
            other => Ok(other != Event::Eof),
        }
    }

    fn text(&mut self, line: u64, text: &str) -> Flow<bool> {
        if self.tree.is_at_top() {
            return Ok(text.chars().all(|c| c.is_whitespace() || c == '\u{feff}'));
        } else if self.text.len() + text.len() > LINE {
            return Err(Halt::at(line, LONG_VALUE));
        } else if self.text.is_empty() {
            self.line = line;
        }
        self.text.push_str(text);
        Ok(true)
    }

    fn start(&mut self, line: u64, tag: &BytesStart) -> Flow<bool> {
        let name = tag.local_name().as_ref().to_lowercase();
        let is_page = matches!(&*name, "html" | "table" | "meta" | "head" | "body" | "div");
        if is_page && self.tree.is_at_top() {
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
        } else if is_html && UNSTRUCTURED.split(' ').any(|it| it == name) {
            let cell = attributes.iter().find(|it| it.0 == "value" && Sign::of(&it.1).is_some());
            self.text(line, cell.map_or(if name == "br" { "\n" } else { "" }, |it| &it.1))?;
            attributes.retain(|(_, value)| value.len() >= 81 && !self.tree.is_at_top());
        } else {
            self.end_text()?;
            self.tree.open(name, line, false)?;
        }
        // How a page looks says nothing of its puzzles.
        attributes.retain(|it| !is_html || !matches!(&*it.0, "class" | "style" | "d" | "points"));
        for (key, value) in attributes {
            self.tree.leaf(key, line, value.into())?;
        }
        Ok(true)
    }

    /// Makes the text so far a member of its element.
    fn end_text(&mut self) -> Flow {
        let (text, name) = (std::mem::take(&mut self.text), self.tree.node().name.clone());
        match Sign::or_marks(&text) {
            _ if text.trim().is_empty() || name == "style" => Ok(()),
            Some(_) => self.tree.leaf("value".into(), self.line, text.trim().into()),
            None => self.tree.leaf(name, self.line, text.into()),
        }
    }

    /// Ends the innermost element called `name`, and any within it that were left open.
    fn end(&mut self, name: &str) -> Flow {
        let depth = self.tree.open.iter().rposition(|node| node.name == name).filter(|&at| at > 0);
        for _ in depth.unwrap_or(usize::MAX)..self.tree.open.len() {
            let node = self.tree.node();
            let (name, line, is_bare) = (node.name.clone(), node.line, node.members.is_empty());
            if is_bare && node.passed == 0 && name != "style" {
                let text = std::mem::take(&mut self.text);
                let is_short = text.trim().len() < FEWEST_CELLS && text.len() != 9;
                self.tree.open.pop();
                self.tree.leaf(name, line, if is_short { text.trim() } else { &text }.into())?;
                continue;
            }
            // An element with only attributes may be an empty cell.
            let is_attribute = |it: &super::Member| {
                it.line == line
                    && names::role(&it.name) != Role::Value
                    && it.value.as_ref().is_some_and(|it| it.is_string())
            };
            if self.text.trim().is_empty() && node.members.iter().all(is_attribute) {
                self.tree.leaf("value".into(), line, serde_json::Value::Null)?;
            }
            self.end_text().and_then(|()| self.tree.close())?;
        }
        Ok(())
    }
}
