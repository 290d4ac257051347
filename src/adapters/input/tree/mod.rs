//! Trees: JSON and XML, whose parsers tell of each node as it opens and closes.
//!
//! A node that closes becomes a value, which may be a grid, or else the records in it. A record is the
//! largest part that has one puzzle. Records rise through the nodes around them, which add to their
//! fields, and are passed on at the top: at the end, or a batch at a time.

mod flat;
pub mod json;
mod node;
pub mod xml;

use node::{Found, Kind, Node};
use serde_json::Value;

use super::cells::{CellError, Reading};
use super::emit::{Flow, Halt};
use super::item::Fault;
use super::likeness::is_plain;
use super::limits::{HELD, NESTING};
use super::names::{self, Role};
use super::record::{Form, Member, Record};
use super::resolver::{Resolver, is_cell_record};
use super::value::{self, is_stage, text_of};

const NONE_IN_JSON: &str = "no puzzle found in this JSON value";
const NONE_IN_XML: &str = "no puzzle in this element";

/// How many grids may wait in a node.
const BATCH: usize = 1024;

/// What a value is taken to cost in memory, apart from its text.
const VALUE_BYTES: usize = 128;

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Json,
    Xml,
    Html,
}

struct Tree<'w, 'r, 's> {
    resolver: &'w mut Resolver<'r, 's>,
    syntax: Syntax,
    /// A list that holds the outermost node, and the nodes that are open.
    open: Vec<Node>,
    /// Roughly the bytes of the values since the latest grid.
    held: usize,
    /// How many times it has met a grid or a cell's record.
    found: u64,
}

impl<'w, 'r, 's> Tree<'w, 'r, 's> {
    fn new(resolver: &'w mut Resolver<'r, 's>, syntax: Syntax) -> Self {
        let top = Node { is_list: true, is_many: true, ..Node::default() };
        Self { resolver, syntax, open: vec![top], held: 0, found: 0 }
    }

    /// The innermost open node.
    fn node(&mut self) -> &mut Node {
        self.open.last_mut().expect("the top is never closed")
    }

    fn is_at_top(&self) -> bool {
        self.open.len() == 1
    }

    fn open(&mut self, name: String, line: u64, is_list: bool) -> Flow {
        if self.open.len() > NESTING {
            let syntax = if self.syntax == Syntax::Json { "JSON" } else { "XML" };
            let cause = format!("{syntax} is nested deeper than the limit of {NESTING}");
            return Err(Halt::at(line, cause));
        }
        self.open.push(Node::new(name, line, is_list));
        Ok(())
    }

    /// Whether a member is only a value: it is set aside, a game's moves, or our own export's fields.
    fn is_inert(&mut self, name: &str) -> bool {
        self.resolver.options.is_aside(name)
            || names::role(name) == Role::Steps
            || name == names::FIELDS && self.node().puzzle.is_some()
    }

    /// Takes a value that is not opened.
    fn leaf(&mut self, name: String, line: u64, value: Value) -> Flow {
        self.held += VALUE_BYTES + name.len() + value.as_str().map_or(0, str::len);
        if self.held > HELD {
            return Err(Halt::Barren("a value with no puzzle is past the limit of 16 MiB".into()));
        } else if name.len() >= 81 && !value::grids("", &name.as_str().into()).is_empty() {
            // A map from puzzles to their solutions or ratings.
            self.open(String::new(), line, false)?;
            self.leaf("puzzle".into(), line, name.into())?;
            return self.leaf("value".into(), line, value).and_then(|()| self.close());
        }
        self.value(Member { line, ..Member::field(name, value) })
    }

    /// Adds a value to its node, with the grids that it is or holds.
    fn value(&mut self, mut member: Member<'static>) -> Flow {
        let Member { name, value, grids, .. } = &mut member;
        if let Some(value) =
            value.as_ref().filter(|it| !value::is_small(it) && !self.is_inert(name))
        {
            let is_expected = names::is_puzzle(name) || name.is_empty() && self.open.len() < 3;
            let outer = self.open.iter().rev().skip(1).find_map(|node| node.puzzle);
            let is_grid = |it: &Reading| it.is_ok() || is_plain(it) || is_expected;
            let is_new = |it: &Reading| !outer.is_some_and(|puzzle| is_stage(it, &puzzle));
            grids.extend(value::grids(name, value).into_iter().filter(is_grid).filter(is_new));
        }
        let (size, is_json) = (grids.len(), self.syntax == Syntax::Json);
        let node = self.node();
        if size > 0 && is_json && !node.is_list && !node.is_many {
            node.puzzle = node.puzzle.or(member.puzzle());
        }
        node.members.push(member);
        self.grow(size)
    }

    fn grow(&mut self, size: usize) -> Flow {
        if size > 0 {
            (self.found, self.held) = (self.found + 1, 0);
            self.node().size += size;
        }
        if self.node().size >= BATCH { self.flush() } else { Ok(()) }
    }

    fn close(&mut self) -> Flow {
        let mut node = self.take()?;
        let has_puzzle =
            node.passed + node.records.len() > 0 || node.members.iter().any(Member::is_open);
        let is_mask = |it: &&mut Member| it.grids.is_empty() && it.value.iter().any(value::is_mask);
        let mask = node.members.iter_mut().filter(|_| !has_puzzle && node.size > 0).find(is_mask);
        let is_masked = mask.map(|mask| mask.grids.push(Err(CellError::Mask))).is_some();
        let names = || node.members.iter().map(|member| &*member.name);
        let has_any = |wanted: [&str; 2]| names().any(|name| wanted.contains(&name));
        let is_item = self.node().is_list && !node.is_list;
        let is_turn = is_item && has_any(["role", "from"]) && has_any(["content", "value"]);
        // A record that has only its solution is still one, unless it lies in another.
        let is_solved =
            is_item && !is_turn && node.size > 0 && self.open.iter().all(|it| it.puzzle.is_none());
        // A list near the top, or of cells that name their puzzle, may have those of many puzzles.
        let is_near = self.open.len() < 3 && self.syntax == Syntax::Json;
        let records = if has_puzzle || is_masked || is_solved {
            let records = node.lift(self.syntax, self.is_at_top(), self.resolver.options);
            // The later turns of a chat quote its puzzle.
            let mut members = records.iter().filter(|_| is_turn).flat_map(|it| &it.members);
            self.node().puzzle = self.node().puzzle.or(members.find_map(Member::puzzle));
            records
        } else if is_item && is_cell_record(names()) && (is_near || names().any(names::is_owner)) {
            vec![Found::new(Kind::Cell, node.line, node.members)]
        } else {
            return self.value(node.folded());
        };
        let size = records.len();
        self.node().adopt(node.name, node.line, records);
        self.grow(size)
    }

    /// Takes out the innermost node. In XML, each run of children with one name becomes a list, as the
    /// cells or the rows of a grid do.
    fn take(&mut self) -> Flow<Node> {
        let is_whole =
            self.syntax != Syntax::Json && self.node().passed + self.node().records.len() == 0;
        let members = if is_whole { std::mem::take(&mut self.node().members) } else { Vec::new() };
        for run in members.chunk_by(|a, b| a.name == b.name && a.grids.len() + b.grids.len() == 0) {
            let list = Node::new(run[0].name.to_string(), self.node().line, true);
            match run {
                [one] => self.node().members.push(one.clone()),
                _ => self.value(Node { members: run.into(), ..list }.folded())?,
            }
        }
        Ok(self.open.pop().unwrap_or_default())
    }

    /// Passes on all the records that wait.
    fn flush(&mut self) -> Flow {
        let mut records = Vec::new();
        for depth in (0..self.open.len()).rev() {
            let inner = self.open.get(depth + 1).map(|inner| (inner.name.clone(), inner.line));
            let node = &mut self.open[depth];
            if let Some((name, line)) = inner.clone() {
                node.adopt(name, line, records);
            }
            records = node.lift(self.syntax, depth == 1, self.resolver.options);
            // The open child will be counted when it closes.
            node.passed -= usize::from(inner.is_some());
        }
        records.into_iter().try_for_each(|record| self.pass(record))
    }

    /// Passes on what was whole before an error. What follows the latest grid is read again.
    fn abandon(&mut self) -> Flow {
        self.open.truncate(self.open.iter().rposition(|node| node.size > 0).unwrap_or(0) + 1);
        let Node { members, is_many, .. } = self.node();
        let last = members.iter().rposition(|it| it.value.is_none() || !it.grids.is_empty());
        members.truncate(last.map_or(0, |at| at + 1));
        *is_many |= members.iter().filter(|member| member.is_open()).count() > 1;
        self.flush()
    }

    fn pass(&mut self, Found { kind, line, item, members }: Found) -> Flow {
        self.resolver.item = item.filter(|_| kind != Kind::Cell);
        let choice = match (kind, &members[0]) {
            (Kind::Cell, _) => return self.resolver.cell(line, members),
            (Kind::Record, _) => self.resolver.choose(&members),
            (_, Member { grids, value: Some(value), .. }) if grids.is_empty() => {
                let cause = if self.syntax == Syntax::Json { NONE_IN_JSON } else { NONE_IN_XML };
                let fields = value.is_object().then(|| value.to_string());
                let fault = Fault { fields, ..Fault::format(cause, &text_of(value)) };
                return self.resolver.barren(line, fault);
            }
            _ => Ok(0),
        };
        let record = Record { form: Form::Document, line, text: String::new(), members };
        self.resolver.record(record, choice)
    }
}
