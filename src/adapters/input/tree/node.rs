//! An open node, and what it makes of its members: one record, or a record for each.

use std::collections::HashSet;

use serde_json::Value;

use super::Syntax;
use crate::adapters::input::names::{self, Role};
use crate::adapters::input::options::ReadOptions;
use crate::adapters::input::record::{Member, is_open};
use crate::engine::board::Grid;

/// How many facts about a collection are copied to each of its puzzles, and how long one may be.
const FACTS: usize = 32;
const FACT_BYTES: usize = 1000;

#[derive(Default)]
pub struct Node {
    pub name: String,
    pub line: u64,
    pub is_list: bool,
    /// Its values, and a member with none for each child that has records.
    pub members: Vec<Member<'static>>,
    /// The records of each such child.
    pub records: Vec<Vec<Found>>,
    /// What it has said so far of the puzzles in it.
    pub facts: Vec<Member<'static>>,
    /// How many members have been passed on, and how many grids wait.
    pub passed: usize,
    pub size: usize,
    /// Whether each of its members stands by itself.
    pub is_many: bool,
    /// The puzzle whose later stages, further in, are only values.
    pub puzzle: Option<Grid>,
}

/// A record on its way up.
pub struct Found {
    pub kind: Kind,
    pub line: u64,
    /// Its place in a list that shares one line.
    pub item: Option<usize>,
    pub members: Vec<Member<'static>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// One of its members is the puzzle.
    Record,
    /// Its first member is a grid, or stands where one should.
    Item,
    Cell,
}

impl Found {
    pub fn new(kind: Kind, line: u64, members: Vec<Member<'static>>) -> Self {
        Self { kind, line, item: None, members }
    }

    /// Its own names, and inner ones, hide the same names further out.
    fn add(&mut self, outer: &Member<'static>) {
        let is_new = self.members.iter().all(|member| member.name != outer.name);
        self.members.extend(is_new.then(|| outer.clone()));
    }
}

impl Node {
    pub fn new(name: String, line: u64, is_list: bool) -> Self {
        Self { name, line, is_list, members: Vec::with_capacity(6), ..Self::default() }
    }

    /// Takes the records of a child.
    pub fn adopt(&mut self, name: String, line: u64, records: Vec<Found>) {
        self.members.push(Member { name: name.into(), line, ..Member::default() });
        self.records.push(records);
    }

    /// A node with no puzzle as one value, with the solutions in it.
    pub fn folded(mut self) -> Member<'static> {
        let grids = self.members.iter_mut().flat_map(|member| member.grids.drain(..)).collect();
        let pairs = self.members.into_iter().map(|it| (it.name, it.value.unwrap_or_default()));
        let value = if self.is_list { pairs.map(|it| it.1).collect() } else { pairs.collect() };
        Member { name: self.name.into(), line: self.line, value: Some(value), grids }
    }

    /// Whether it is a collection, and no record.
    fn has_many(&self, syntax: Syntax, options: &ReadOptions) -> bool {
        let own = || self.members.iter().filter(|member| member.is_open());
        let has_several = |it: &Member| it.grids.iter().filter(|grid| is_open(grid)).count() > 1;
        if self.is_list {
            // A list with one puzzle is a chat, or the row of a table.
            let is_scalar = |it: &Value| !it.is_array() && !it.is_object();
            let is_field = |it: &&Member| !it.is_open() && it.value.as_ref().is_some_and(is_scalar);
            let is_row = self.members.iter().filter(is_field).count() + 1 == self.members.len();
            let is_chat = self.puzzle.is_some() && self.records.len() == 1;
            return !(is_chat || is_row && own().any(|it| !has_several(it)));
        }
        // Two members of an object may be rivals, but more are a list by name.
        let most = if syntax == Syntax::Json && !names::is_puzzle(&self.name) { 2 } else { 1 };
        let is_chosen = || options.column.is_some() || own().any(|it| names::is_puzzle(&it.name));
        let holders = self.members.iter().filter(|it| it.is_open() || it.value.is_none());
        own().count() > most && !is_chosen()
            || holders.clone().zip(holders.skip(1)).any(|(one, next)| one.name == next.name)
            || syntax != Syntax::Json && own().any(has_several)
    }

    /// Takes out its records, with what it says of them. It `is_root` if nothing lies around it.
    pub fn lift(&mut self, syntax: Syntax, is_root: bool, options: &ReadOptions) -> Vec<Found> {
        self.is_many = self.is_many || self.has_many(syntax, options);
        let is_alone = (1..3).contains(&self.size) && self.passed + self.records.len() == 0;
        let is_record = !self.is_many && (is_alone || self.members.iter().any(Member::is_open));
        // All that stands around a lone record belongs to it.
        let is_lone =
            !self.is_many && self.passed == 0 && matches!(&self.records[..], [it] if it.len() == 1);
        let holder = self.members.iter().find(|it| it.is_open() || it.value.is_none());
        let item_name = holder.filter(|_| syntax == Syntax::Xml).map(|it| it.name.clone());
        let (mut found, mut place) = (Vec::new(), None);
        let mut beside = Vec::with_capacity(self.members.len());
        let mut inner = std::mem::take(&mut self.records).into_iter();
        for mut member in std::mem::take(&mut self.members) {
            self.passed += 1;
            let is_item = self.is_list
                || !member.grids.is_empty()
                || item_name.as_ref() == Some(&member.name);
            if member.value.is_some() && (is_record || is_lone || !is_item) {
                self.rename(&mut member, syntax, is_record || is_root, options);
                let is_kept = (!is_record || inner.len() > 0) && self.facts.len() < FACTS;
                self.facts.extend((is_kept && is_fact(&member)).then(|| member.clone()));
                place = place.or(member.is_open().then_some(found.len()));
                beside.push(member);
                continue;
            }
            // The key of a puzzle is its name, and that of a list of them their group.
            let is_key = syntax == Syntax::Json
                && (1..80).contains(&member.name.len())
                && names::role(&member.name) == Role::Other;
            let field = if member.value.is_some() { "name" } else { "group" };
            let key = is_key.then(|| Member::field(field, &*member.name));
            let item = Some(self.passed).filter(|_| self.is_many && member.line == self.line);
            let records = member.value.is_none().then(|| inner.next()).flatten();
            for mut record in records.unwrap_or_else(|| items(member)) {
                self.facts.iter().chain(&key).for_each(|fact| record.add(fact));
                found.push(Found { item: record.item.or(item), ..record });
            }
        }
        if is_record {
            found.insert(place.unwrap_or(0), Found::new(Kind::Record, self.line, beside));
        } else if is_lone {
            let own: HashSet<_> = found[0].members.iter().map(|it| it.name.clone()).collect();
            found[0].members.extend(beside.into_iter().filter(|it| !own.contains(&it.name)));
        }
        self.size = 0;
        found
    }

    /// Makes a field of its latest member. Its own `name` is a plain one if it `is_whole`.
    fn rename(&self, member: &mut Member, syntax: Syntax, is_whole: bool, options: &ReadOptions) {
        match (syntax, member.name.strip_prefix("data-")) {
            _ if self.is_list => member.name = names::unnamed(self.passed - 1).into(),
            _ if syntax == Syntax::Json || options.is_aside(&member.name) => {}
            (Syntax::Html, Some(name)) => member.name = name.to_owned().into(),
            (Syntax::Html, None) if member.grids.is_empty() => member.value = None,
            // The `name` of a folder is the field `folder`.
            _ if member.name == "name" && !is_whole => member.name = self.name.clone().into(),
            _ => drop(member.value.take_if(|value| value.is_null() || !is_whole && value == "")),
        }
    }
}

/// A record for each grid of a member that stands by itself, or one for its lack of any.
fn items(Member { name, line, value, grids }: Member<'static>) -> Vec<Found> {
    if grids.len() < 2 {
        return vec![Found::new(Kind::Item, line, vec![Member { name, line, value, grids }])];
    }
    let found = |grid| Found::new(Kind::Item, line, vec![Member::of(name.clone(), line, grid)]);
    grids.into_iter().zip(1..).map(|(grid, at)| Found { item: Some(at), ..found(grid) }).collect()
}

/// Whether a member is short enough to be copied to each of many puzzles.
fn is_fact(member: &Member) -> bool {
    let is_short = |it: &str| (1..=FACT_BYTES).contains(&it.len());
    let is_fact = |it: &Value| it.is_number() || it.as_str().is_some_and(is_short);
    member.grids.is_empty() && member.value.as_ref().is_some_and(is_fact)
}
