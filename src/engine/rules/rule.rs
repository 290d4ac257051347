//! A handle to one entry of the catalogue.

use std::fmt;

use super::catalogue::CATALOGUE;
use super::{Flow, Inference, Sink, first_finding};
use crate::engine::board::Board;

/// What the catalogue says of a rule.
pub struct Entry {
    /// Stored in databases and typed in queries: never renamed.
    pub key: &'static str,
    /// The name in prose.
    pub name: &'static str,
    /// The group of related rules.
    pub family: &'static str,
    /// Other names that people know it by.
    pub aliases: &'static [&'static str],
    /// The idea.
    pub description: &'static str,
    /// Whether it is sound only in a puzzle with one solution.
    pub assumes_unique: bool,
    /// Reports every instance, the one to apply first. `None` where the solver or the rating finds it.
    pub search: Option<fn(&Board, &mut Sink) -> Flow>,
}

/// A solving rule. It prints as its key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule(u8);

impl Rule {
    /// How many rules there are.
    pub(crate) const COUNT: usize = CATALOGUE.len();
    /// The step that opens a branch.
    pub(crate) const GUESS: Self = Self::keyed("guess");
    /// The step that removes a guess that failed.
    pub(crate) const BACKTRACK: Self = Self::keyed("backtrack");

    /// The name that databases and `--rules` use, such as `naked-pair`.
    pub fn key(self) -> &'static str {
        self.entry().key
    }

    /// The name in prose, such as `Naked pair`.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// The rule with this key, for constants: an unknown key fails the build.
    pub(crate) const fn keyed(key: &str) -> Self {
        let mut index = 0;
        while !CATALOGUE[index].key.as_bytes().eq_ignore_ascii_case(key.as_bytes()) {
            index += 1;
        }
        Self(index as u8)
    }

    /// The rule with exactly this key.
    pub(crate) fn from_key(key: &str) -> Option<Self> {
        Self::all().find(|rule| rule.key() == key)
    }

    /// Every rule in catalogue order.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The place in the catalogue. It may change between releases, so it is never stored.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// What the catalogue says of it.
    #[inline(always)]
    pub(crate) fn entry(self) -> &'static Entry {
        &CATALOGUE[self.index()]
    }

    /// The instance that a solve would apply.
    #[inline]
    pub(crate) fn find(self, board: &Board) -> Option<Inference> {
        let search = self.entry().search?;
        first_finding(|sink| search(board, sink)).map(|finding| finding.by(self))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.key())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.key())
    }
}
