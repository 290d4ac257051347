//! Every rule. Nothing else lists them. The entries drive the solver, the help and the `rules` table.
//! An alias that several rules share names them all.

mod advanced;
mod basic;
mod entry;
mod exotic;
mod guessing;
mod ladders;
mod patterns;

use std::fmt;

use self::entry::Entry;
use super::Rule;

const PARTS: [&[Entry]; 6] = [
    basic::ENTRIES,
    patterns::ENTRIES,
    advanced::ENTRIES,
    exotic::ENTRIES,
    ladders::ENTRIES,
    guessing::ENTRIES,
];

const COUNT: usize = {
    let (mut count, mut part) = (0, 0);
    while part < PARTS.len() {
        count += PARTS[part].len();
        part += 1;
    }
    count
};

/// The parts, end to end.
static CATALOGUE: [Entry; COUNT] = {
    let mut all = [PARTS[0][0]; COUNT];
    let (mut start, mut part) = (0, 0);
    while part < PARTS.len() {
        all.split_at_mut(start).1.split_at_mut(PARTS[part].len()).0.copy_from_slice(PARTS[part]);
        start += PARTS[part].len();
        part += 1;
    }
    all
};

impl Rule {
    /// How many rules there are.
    pub(crate) const COUNT: usize = COUNT;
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

    /// Whether any list of rules may have it.
    pub(crate) fn is_listable(self) -> bool {
        self.entry().search.is_some() || self.entry().is_lent
    }

    /// What the catalogue says of it.
    #[inline(always)]
    pub(crate) fn entry(self) -> &'static Entry {
        &CATALOGUE[self.index()]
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
