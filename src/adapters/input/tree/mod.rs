//! Trees: JSON and XML, whose parsers tell of each node as it opens and closes.
//!
//! A record is the largest part of the tree that has one puzzle, so it waits in its node until that ends
//! or gets a second. All else in that part is its fields. What has been passed on is forgotten.

pub mod json;
pub mod xml;

use serde_json::Value;

use super::cells::Reading;
use super::emit::{Flow, Halt};
use super::likeness::is_plain;
use super::limits::{HELD, NESTING};
use super::lines::{self, Embeds};
use super::names::{self, Role};
use super::record::{Kind, Record};
use super::resolver::Resolver;
use super::text::Text;
use super::value::{self, is_stage, text_of};
use crate::engine::board::Grid;

const NO_PUZZLE: &str = "no puzzle found in this JSON value";

/// What a value is taken to cost in memory, apart from its text.
const VALUE_BYTES: usize = 128;

/// How many facts about a collection are copied to each of its puzzles, and how long one may be.
const FACTS: usize = 32;
const FACT_BYTES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Json,
    Xml,
    Html,
}

/// A value in a node.
#[derive(Default)]
struct Member {
    name: String,
    line: u64,
    /// Its place in the node, from 1.
    item: usize,
    value: Value,
    grids: Vec<Reading>,
    /// If it has one puzzle further in, the members of that record in place of a value.
    record: Vec<Member>,
    /// Whether it is a turn of a chat, which later turns may quote.
    is_message: bool,
}

/// A node that is open.
#[derive(Default)]
struct Node {
    name: String,
    line: u64,
    is_list: bool,
    members: Vec<Member>,
    count: usize,
    /// Whether each of its members is a puzzle by itself.
    is_collection: bool,
    has_yielded: bool,
    /// What its puzzles are called, if it is a list or XML. Any other member of that name is a fault.
    item_name: Option<String>,
    /// The puzzle whose later stages, further in, are only values.
    puzzle: Option<Grid>,
    /// The same, from the nodes around it.
    outer: Option<Grid>,
}

struct Tree<'w, 'r, 's> {
    resolver: &'w mut Resolver<'r, 's>,
    syntax: Syntax,
    open: Vec<Node>,
    /// Roughly the bytes of the values since the latest record.
    held: usize,
    /// How many grids it has met, all of which it will pass on.
    found: u64,
    /// A whole value that had no grid.
    barren: Option<Member>,
}

impl Member {
    /// Whether it is a puzzle itself, sound or not.
    fn is_puzzle(&self) -> bool {
        let is_meant = |grid: &Reading| grid.as_ref().map_or(true, |cells| !cells.is_nearly_full());
        self.grids.iter().any(is_meant)
    }

    fn has_puzzle(&self) -> bool {
        !self.record.is_empty() || self.is_puzzle()
    }

    fn first_puzzle(&self) -> Option<Grid> {
        let grids = self.grids.iter().flatten().filter(|cells| !cells.is_nearly_full());
        grids
            .map(|cells| cells.grid)
            .next()
            .or_else(|| self.record.iter().find_map(Self::first_puzzle))
    }
}

impl<'w, 'r, 's> Tree<'w, 'r, 's> {
    fn new(resolver: &'w mut Resolver<'r, 's>, syntax: Syntax) -> Self {
        Self { resolver, syntax, open: Vec::new(), held: 0, found: 0, barren: None }
    }

    fn open(&mut self, name: String, line: u64, is_list: bool) -> Flow {
        if self.open.len() == NESTING {
            let syntax = if self.syntax == Syntax::Json { "JSON" } else { "XML" };
            return Err(Halt::at(
                line,
                format!("{syntax} is nested deeper than the limit of {NESTING}"),
            ));
        }
        let outer = self.open.last().and_then(|parent| parent.puzzle.or(parent.outer));
        self.open.push(Node {
            name,
            line,
            is_list,
            outer,
            item_name: is_list.then(String::new),
            ..Node::default()
        });
        Ok(())
    }

    /// Whether the next member is only a value: it is set aside, or it is the fields of our own export.
    fn takes_whole(&self, name: &str) -> bool {
        let has_puzzle = |node: &Node| node.members.iter().any(Member::is_puzzle);
        self.resolver.options.aside(name).is_some()
            || name == names::FIELDS && self.open.last().is_some_and(has_puzzle)
    }

    /// Takes a value with nothing in it, or one that is set aside.
    fn leaf(&mut self, name: String, line: u64, value: Value) -> Flow {
        self.held += VALUE_BYTES + name.len() + value.as_str().map_or(0, str::len);
        if self.held > HELD {
            self.flush()?;
            return Err(Halt::Barren("a value with no puzzle is past the limit of 16 MiB".into()));
        }
        let member = self.member(name, line, value);
        // An element's text may be a whole collection.
        if self.syntax != Syntax::Json && member.grids.len() > 1 && member.is_puzzle() {
            self.flush()?;
            return match member.value.as_str().filter(|text| text.trim().contains('\n')) {
                Some(text) => {
                    lines::read(&mut Text::of(text, line), self.resolver, Embeds::Nothing)
                }
                None => self.pass(member, &[]),
            };
        }
        self.add(member)
    }

    fn member(&mut self, name: String, line: u64, value: Value) -> Member {
        if value::is_small(&value) {
            return Member { name, line, value, ..Member::default() };
        }
        let is_inert =
            self.resolver.options.aside(&name).is_some() || names::role(&name) == Role::Steps;
        let mut grids = if is_inert { Vec::new() } else { value::grids(&name, &value) };
        let parent = self.open.last();
        let is_expected =
            names::is_puzzle(&name) || parent.is_none_or(|it| it.is_list && it.is_collection);
        let outer = parent.and_then(|parent| parent.outer);
        grids.retain(|grid| {
            (grid.is_ok() || is_plain(grid) || is_expected)
                && !outer.is_some_and(|it| is_stage(grid, &it))
        });
        self.found += grids.len() as u64;
        Member { name, line, value, grids, ..Member::default() }
    }

    fn add(&mut self, mut member: Member) -> Flow {
        // A map from puzzles to their solutions or ratings.
        if member.name.len() >= 81 && member.record.is_empty() {
            let key = self.member("puzzle".into(), member.line, member.name.clone().into());
            if key.is_puzzle() {
                let (line, value) = (member.line, Member { name: "value".into(), ..member });
                member = Member { line, record: vec![key, value], ..Member::default() };
            }
        }
        let (depth, has_column) = (self.open.len(), self.resolver.column().is_some());
        let is_in_list = depth > 1 && self.open[depth - 2].is_list;
        let Some(node) = self.open.last_mut() else {
            if member.grids.is_empty() && member.record.is_empty() {
                self.barren = Some(member);
                return Ok(());
            }
            return self.pass(member, &[]);
        };
        node.count += 1;
        member.item = node.count;
        let is_grid = !member.grids.is_empty() || !member.record.is_empty();
        let mut must_yield = node.is_collection;
        if is_grid && !node.is_collection {
            let others = || node.members.iter().filter(|other| other.has_puzzle());
            let (has_puzzle, is_inner) = (member.has_puzzle(), !member.record.is_empty());
            let is_named = others().chain([&member]).any(|it| names::is_puzzle(&it.name));
            // Two members of a record may be rivals, but more are a list by name.
            let most =
                if self.syntax == Syntax::Json && !names::is_puzzle(&node.name) { 2 } else { 1 };
            let is_many = !is_named
                && !has_column
                && !is_in_list
                && !is_inner
                && others().filter(|it| it.is_puzzle()).count() >= most;
            let solutions = || node.members.iter().filter(|other| !other.grids.is_empty()).count();
            node.is_collection = match has_puzzle {
                // A number before the puzzle shows a row of a table.
                true if node.is_list && depth == 1 => {
                    !member.is_message
                        && (others().count() > 0
                            || !node.members.iter().any(|it| it.value.is_number()))
                }
                true => is_many || others().any(|other| other.name == member.name),
                false => {
                    node.is_list
                        && node.outer.or(node.puzzle).is_none()
                        && others().count() == 0
                        && solutions() >= 2
                }
            };
            let is_second =
                has_puzzle && others().any(|other| is_inner || !other.record.is_empty());
            must_yield = node.is_collection || is_second || is_inner && node.has_yielded;
            let leads = if node.is_list {
                member.is_message
            } else {
                !is_inner && self.syntax == Syntax::Json
            };
            node.puzzle = node
                .puzzle
                .or(member.first_puzzle())
                .filter(|_| !node.is_collection && (leads || node.puzzle.is_some()));
        }
        if node.is_collection && self.syntax == Syntax::Xml && member.has_puzzle() {
            node.item_name = Some(member.name.clone());
        }
        let is_item = is_grid || node.item_name.as_ref() == Some(&member.name);
        // Between the puzzles of a collection, other values are not kept for long.
        if is_item || !node.has_yielded || node.members.len() < 2 * FACTS {
            node.members.push(member);
        }
        if must_yield && is_item { self.flush() } else { Ok(()) }
    }

    fn close(&mut self) -> Flow {
        let Some(depth) = self.open.len().checked_sub(1) else { return Ok(()) };
        if self.syntax != Syntax::Json && !self.open[depth].is_collection {
            self.gather_runs()?;
        }
        if self.open[depth].has_yielded {
            self.drain(depth, true)?;
            self.open.pop();
            self.open.last_mut().into_iter().for_each(|it| {
                (it.count, it.is_collection) = (it.count + 1, it.is_collection || it.is_list)
            });
            return if self.open.last().is_some_and(|parent| parent.is_list) {
                self.flush()
            } else {
                Ok(())
            };
        }
        let Node { name, line, is_list, mut members, .. } = self.open.remove(depth);
        let Some(at) = members.iter().position(Member::has_puzzle) else {
            let solutions: Vec<_> = members.iter_mut().flat_map(|it| it.grids.drain(..)).collect();
            let value = match is_list {
                true => members.into_iter().map(|member| member.value).collect(),
                false => members.into_iter().map(|member| (member.name, member.value)).collect(),
            };
            let mut member = self.member(name, line, value);
            member.grids.extend(solutions);
            return self.add(member);
        };
        if is_list {
            let is_alone = members.len() == 1;
            let rename =
                |it: &Member| if is_alone { name.clone() } else { names::unnamed(it.item - 1) };
            members.iter_mut().for_each(|member| member.name = rename(member));
        }
        let is_message = members.iter().any(|member| matches!(&*member.name, "role" | "from"));
        let mut record = std::mem::take(&mut members[at].record);
        if record.is_empty() && self.syntax == Syntax::Html {
            record.extend(members.into_iter().filter_map(|member| self.outer(member, &name)));
        } else if record.is_empty() {
            record = members;
        } else {
            let group = members.remove(at).name;
            members.extend(self.group(&group).filter(|_| !is_list));
            for member in members.into_iter().filter_map(|member| self.outer(member, &name)) {
                record.extend(record.iter().all(|it| it.name != member.name).then_some(member));
            }
        }
        self.add(Member { name, line, record, is_message, ..Member::default() })
    }

    /// Makes a list of each run of an element's children that have one name, as its cells or rows do.
    fn gather_runs(&mut self) -> Flow {
        let Some(node) = self.open.last_mut() else { return Ok(()) };
        let is_run = |a: &Member, b: &Member| {
            a.name == b.name
                && !a.has_puzzle()
                && !b.has_puzzle()
                && a.grids.len() + b.grids.len() == 0
        };
        let lengths: Vec<_> = node.members.chunk_by(is_run).map(<[_]>::len).collect();
        let (mut members, mut lists) = (std::mem::take(&mut node.members).into_iter(), Vec::new());
        for length in lengths {
            let mut run: Vec<_> = members.by_ref().take(length).collect();
            if length == 1 { node.members.append(&mut run) } else { lists.push(run) }
        }
        lists.into_iter().try_for_each(|run| {
            let (name, line) = (run[0].name.clone(), self.open.last().map_or(0, |node| node.line));
            let list =
                self.member(name, line, run.into_iter().map(|member| member.value).collect());
            self.add(list)
        })
    }

    /// The key of a puzzle's list as its field, if that says something, as in `{"easy": [...]}`.
    fn group(&self, key: &str) -> Option<Member> {
        let is_telling = !key.is_empty() && key.len() < 80 && !names::is_puzzle(key);
        let group = Member { name: "group".into(), value: key.into(), ..Member::default() };
        (self.syntax == Syntax::Json && is_telling).then_some(group)
    }

    /// A member of the node called `owner` as a field of a record further in.
    fn outer(&self, member: Member, owner: &str) -> Option<Member> {
        let is_aside = self.resolver.options.aside(&member.name).is_some();
        match self.syntax {
            _ if is_aside || !member.grids.is_empty() => Some(member),
            Syntax::Json => Some(member),
            _ => Some(Member { name: self.fact_name(&member, owner, self.open.len())?, ..member }),
        }
    }

    /// What a short member of the node `owner`, at `depth`, is called as a fact about the puzzles in it.
    fn fact_name(
        &self,
        Member { name, value, grids, .. }: &Member,
        owner: &str,
        depth: usize,
    ) -> Option<String> {
        let is_short = |text: &str| !text.is_empty() && text.len() <= FACT_BYTES;
        (grids.is_empty() && (value.is_number() || value.as_str().is_some_and(is_short)))
            .then_some(())?;
        match self.syntax {
            Syntax::Html => name.strip_prefix("data-").map(str::to_owned),
            // The `name` of a folder is the field `folder`.
            Syntax::Xml if name == "name" && depth > 0 => Some(owner.into()),
            _ => Some(name.clone()),
        }
    }

    /// Passes on the puzzles that wait, outermost first.
    fn flush(&mut self) -> Flow {
        (0..self.open.len()).try_for_each(|depth| self.drain(depth, false))
    }

    fn drain(&mut self, depth: usize, is_closing: bool) -> Flow {
        let node = &mut self.open[depth];
        node.has_yielded = true;
        let puzzles = || node.members.iter().filter(|member| member.is_puzzle());
        node.is_collection |=
            puzzles().count() > 1 && !puzzles().any(|it| names::is_puzzle(&it.name));
        let (is_collection, line) = (node.is_collection, node.line);
        let is_record = !is_collection && node.members.iter().any(Member::is_puzzle);
        let is_due = |it: &mut Member| {
            let is_grid = !it.grids.is_empty() && (is_collection || is_closing);
            is_record
                || is_grid
                || !it.record.is_empty()
                || is_collection && node.item_name.as_ref() == Some(&it.name)
        };
        let due: Vec<_> = node.members.extract_if(.., is_due).collect();
        if due.is_empty() {
            return Ok(());
        }
        let (record, due): (Vec<_>, _) =
            due.into_iter().partition(|it| is_record && it.record.is_empty());
        let around = self.around(depth);
        let record = is_record.then(|| Member { line, record, ..Member::default() });
        record.into_iter().chain(due).try_for_each(|member| {
            self.resolver.item = Some(member.item).filter(|_| is_collection && member.line == line);
            let group = self.group(&member.name).filter(|_| !member.record.is_empty());
            let around = around.iter().cloned().chain(group.map(|it| (it.name, it.value)));
            self.pass(member, &around.collect::<Vec<_>>())
        })
    }

    /// What the nodes down to `depth` say of the puzzles in them, outermost first.
    fn around(&self, depth: usize) -> Vec<(String, Value)> {
        let mut facts = Vec::new();
        for (at, node) in self.open[..=depth].iter().enumerate() {
            facts.extend(self.group(&node.name).map(|group| (group.name, group.value)));
            let fact = |it: &Member| Some((self.fact_name(it, &node.name, at)?, it.value.clone()));
            facts
                .extend(node.members.iter().filter(|_| !node.is_list).filter_map(fact).take(FACTS));
        }
        facts
    }

    /// Passes on a record, the grids of a value, or the fault of a value that has none.
    fn pass(&mut self, member: Member, around: &[(String, Value)]) -> Flow {
        let Member { name, line, value, grids, mut record, .. } = member;
        self.held = 0;
        if let (true, Value::Object(members)) = (record.is_empty(), &value) {
            record.extend(
                members.iter().map(|(name, it)| self.member(name.clone(), line, it.clone())),
            );
            record.retain(|_| grids.len() < 2);
        }
        let passed = if record.iter().any(|member| !member.grids.is_empty()) {
            let puzzle = record.iter().find(|member| member.is_puzzle());
            let text = puzzle.map_or_else(|| text_of(&value), |member| text_of(&member.value));
            let is_kept = |it: &Value| self.syntax == Syntax::Json || !it.is_null();
            let columns = record.iter_mut().map(|Member { name, line, value, grids, .. }| {
                (&**name, *line, Some(&*value).filter(|it| is_kept(it)), std::mem::take(grids))
            });
            let record = Record::new(Kind::Node, line, &text).with(columns);
            self.resolver.record(Record { around, ..record }).map(drop)
        } else if grids.is_empty() {
            let fields = value.is_object().then(|| value.to_string());
            let cause =
                if self.syntax == Syntax::Json { NO_PUZZLE } else { "no puzzle in this element" };
            self.resolver.barren(line, cause, &text_of(&value), fields)
        } else {
            let (text, key) = (text_of(&value), Value::from(&*name));
            let is_key = self.syntax == Syntax::Json
                && !name.is_empty()
                && names::role(&name) == Role::Other;
            grids.into_iter().try_for_each(|grid| {
                let named = is_key.then_some(("name", line, Some(&key), Vec::new()));
                let mut record = Record::of(Kind::Node, line, &text, grid).with(named.into_iter());
                record.values[0].name = &name;
                self.resolver.record(Record { settled: Some(0), around, ..record }).map(drop)
            })
        };
        self.resolver.item = None;
        passed
    }
}
