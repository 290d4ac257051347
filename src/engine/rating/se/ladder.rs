//! The techniques in the order in which Sudoku Explainer tries them.

use super::chains::{Level, Technique};
use super::patterns::{self, Changes};
use super::{aligned, bug, direct, unique_loop};
use crate::engine::board::{Board, HouseKind};
use crate::engine::rating::Rating;
use crate::engine::rules::basic::{intersections, singles, wings};
use crate::engine::rules::{Finding, Flow, Rule, Sink};

/// Reports each finding with its rating, the one to apply first.
pub type GradedSearch = fn(&Board, &mut dyn FnMut(Finding, Rating) -> Flow) -> Flow;

/// How a technique finds its hints.
#[derive(Clone, Copy)]
pub enum Search {
    /// A pattern whose hints all rate the same. It need only look where the board has changed.
    Fixed(Rule, fn(&Board, Changes, &mut Sink) -> Flow),
    /// A pattern that rates each hint.
    Graded(Rule, GradedSearch),
    /// Chains.
    Chains(Technique),
}

/// One technique.
#[derive(Clone, Copy)]
pub struct Rung {
    /// The lowest rating of its hints.
    pub floor: Rating,
    /// How it finds them.
    pub search: Search,
    /// From this ER on, techniques that rate no higher find all that it does.
    pub redundant_from: Rating,
}

impl Rung {
    /// The rules that its hints are credited to.
    #[inline(always)]
    pub fn rules(&self) -> &[Rule] {
        match &self.search {
            Search::Fixed(rule, _) | Search::Graded(rule, _) => std::slice::from_ref(rule),
            Search::Chains(technique) => technique.rules(),
        }
    }

    const fn new(floor: u8, search: Search) -> Self {
        Self { floor: Rating(floor), search, redundant_from: Rating(u8::MAX) }
    }

    const fn fixed(key: &str, rating: u8, search: fn(&Board, Changes, &mut Sink) -> Flow) -> Self {
        Self::new(rating, Search::Fixed(Rule::keyed(key), search))
    }

    const fn graded(key: &str, floor: u8, search: GradedSearch) -> Self {
        Self::new(floor, Search::Graded(Rule::keyed(key), search))
    }

    const fn chains(technique: Technique) -> Self {
        Self::new(technique.base().0, Search::Chains(technique))
    }

    const fn until(self, er: u8) -> Self {
        Self { redundant_from: Rating(er), ..self }
    }
}

/// A hidden single in a box.
pub const BOX_SINGLE: Rating = Rating(12);
/// A hidden single in a line.
pub const LINE_SINGLE: Rating = Rating(15);
/// A naked single.
pub const NAKED_SINGLE: Rating = Rating(23);

/// The order decides, not the rating. Direct claiming is left out: an earlier hint always exists.
pub const LADDER: [Rung; 34] = [
    Rung::graded("full-house", 10, |board, sink| {
        singles::full_house(board, &mut |found| sink(found, Rating(10)))
    })
    .until(LINE_SINGLE.0),
    Rung::graded("hidden-single", BOX_SINGLE.0, hidden_single).until(LINE_SINGLE.0),
    Rung::fixed("direct-pointing", 17, direct::pointing).until(26),
    Rung::fixed("direct-hidden-pair", 20, direct::hidden_subset::<2>).until(34),
    Rung::graded("naked-single", NAKED_SINGLE.0, |board, sink| {
        singles::naked(board, &mut |found| sink(found, NAKED_SINGLE))
    })
    .until(NAKED_SINGLE.0),
    Rung::fixed("direct-hidden-triple", 25, direct::hidden_subset::<3>).until(40),
    Rung::fixed("pointing", 26, |board, _, sink| intersections::pointing(board, sink)),
    Rung::fixed("claiming", 28, |board, _, sink| intersections::claiming(board, sink)),
    Rung::fixed("naked-pair", 30, patterns::naked_subset::<2>),
    Rung::fixed("x-wing", 32, patterns::fish::<2>),
    Rung::fixed("hidden-pair", 34, patterns::hidden_subset::<2>),
    Rung::fixed("naked-triple", 36, patterns::naked_subset::<3>),
    Rung::fixed("swordfish", 38, patterns::fish::<3>),
    Rung::fixed("hidden-triple", 40, patterns::hidden_subset::<3>),
    Rung::fixed("xy-wing", 42, |board, _, sink| wings::xy_wing(board, sink)),
    Rung::fixed("xyz-wing", 44, |board, _, sink| wings::xyz_wing(board, sink)),
    Rung::graded("unique-loop", 45, unique_loop::search),
    Rung::fixed("naked-quad", 50, patterns::naked_subset::<4>),
    Rung::fixed("jellyfish", 52, patterns::fish::<4>),
    Rung::fixed("hidden-quad", 54, patterns::hidden_subset::<4>),
    Rung::graded("bug-general", 56, bug::search),
    Rung::fixed("aligned-pair", 62, aligned::pair),
    Rung::chains(Technique::Loops),
    Rung::fixed("aligned-triple", 75, aligned::triple),
    Rung::chains(Technique::Nishio),
    Rung::chains(Technique::Multiple),
    Rung::chains(Technique::Dynamic(Level::Plain)),
    Rung::chains(Technique::Dynamic(Level::Plus)),
    Rung::chains(Technique::Dynamic(Level::Loops)),
    Rung::chains(Technique::Dynamic(Level::Multiple)),
    Rung::chains(Technique::Dynamic(Level::NestedPlain)),
    Rung::chains(Technique::Dynamic(Level::NestedPlus)),
    Rung::chains(Technique::Dynamic(Level::NestedLoops)),
    Rung::chains(Technique::Dynamic(Level::NestedMultiple)),
];

/// The lowest rating of the technique that gives a rule's steps, if `se` has the rule.
pub fn floor(rule: Rule) -> Option<Rating> {
    LADDER.iter().find(|rung| rung.rules().contains(&rule)).map(|rung| rung.floor)
}

fn hidden_single(board: &Board, sink: &mut dyn FnMut(Finding, Rating) -> Flow) -> Flow {
    singles::each_hidden(board, |candidate, house| {
        let rating = if house.kind() == HouseKind::Box { BOX_SINGLE } else { LINE_SINGLE };
        sink(singles::only_place(candidate, house), rating)
    })
}
