//! One entry of the catalogue, and how to write it.

use crate::engine::board::{Board, Digits, Houses};
use crate::engine::rules::{Flow, Search, Sink};

/// What the catalogue says of a rule.
#[derive(Clone, Copy)]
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
    /// How to find it. `None` where the solver or the rating finds it.
    pub search: Option<Search>,
    /// Whether the chain engine of the scales finds it for a list too.
    pub is_lent: bool,
}

/// An entry that has only its names so far.
pub const fn rule(key: &'static str, name: &'static str, family: &'static str) -> Entry {
    Entry {
        key,
        name,
        family,
        aliases: &[],
        description: "",
        assumes_unique: false,
        search: None,
        is_lent: false,
    }
}

impl Entry {
    /// Gives it a search, which makes it a rule that any list may have.
    pub(super) const fn found_by(self, search: fn(&Board, &mut Sink) -> Flow) -> Self {
        Self { search: Some(Search::Whole(search)), ..self }
    }

    /// Gives it a search that takes one digit at a time.
    pub(super) const fn found_by_digit(
        self,
        search: fn(&Board, Digits, &mut Sink) -> Flow,
    ) -> Self {
        Self { search: Some(Search::ByDigit(search)), ..self }
    }

    /// Gives it a search that can keep to some houses.
    pub(super) const fn found_by_house(
        self,
        search: fn(&Board, Houses, &mut Sink) -> Flow,
    ) -> Self {
        Self { search: Some(Search::ByHouse(search)), ..self }
    }

    /// Lets any list have it, though the scales' chain engine finds it.
    pub(super) const fn lent_to_lists(self) -> Self {
        Self { is_lent: true, ..self }
    }

    /// Marks it as sound only in a puzzle with one solution.
    pub(super) const fn assuming_one_solution(self) -> Self {
        Self { assumes_unique: true, ..self }
    }

    /// Gives it aliases.
    pub(super) const fn also_called(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Describes it.
    pub(super) const fn idea(self, description: &'static str) -> Self {
        Self { description, ..self }
    }
}
