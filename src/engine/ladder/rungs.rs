//! The techniques in the order in which the scales try them.

use super::chains::{Level, Technique, Want};
use super::patterns::{self, Changes};
use super::{
    Edition, RatedSink, Rating, Scale, aligned, bug, direct, large_wings, strong_links, unique_loop,
};
use crate::engine::board::{Board, HouseKind};
use crate::engine::rules::basic::{intersections, singles, wings};
use crate::engine::rules::{Flow, Rule, Sink};

/// Reports each finding with its rating, the one to apply first.
type GradedSearch = fn(&Board, Changes, &mut RatedSink) -> Flow;

/// How a technique finds its hints.
#[derive(Clone, Copy)]
pub enum Search {
    /// Singles, which are quicker to find than the changes to the board.
    Singles(Rule, fn(&Board, &mut RatedSink) -> Flow),
    /// A pattern whose hints all rate the same. It need only look where the board has changed.
    Fixed(Rule, fn(&Board, Changes, &mut Sink) -> Flow),
    /// A pattern that rates each hint. Likewise.
    Graded(Rule, GradedSearch),
    /// As [`Search::Fixed`], for a pattern that can skip what earlier techniques would have found.
    Late(Rule, fn(&Board, Changes, Want, &mut Sink) -> Flow),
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
    /// A bit for each scale that has it.
    scales: u8,
}

impl Rung {
    /// The rules that its hints are credited to.
    #[inline(always)]
    pub fn rules(&self) -> &[Rule] {
        match &self.search {
            Search::Singles(rule, _)
            | Search::Fixed(rule, _)
            | Search::Late(rule, _)
            | Search::Graded(rule, _) => std::slice::from_ref(rule),
            Search::Chains(technique) => technique.rules(),
        }
    }

    const fn new(floor: u8, search: Search) -> Self {
        Self { floor: Rating(floor), search, redundant_from: Rating(u8::MAX), scales: u8::MAX }
    }

    const fn singles(key: &str, floor: u8, search: fn(&Board, &mut RatedSink) -> Flow) -> Self {
        Self::new(floor, Search::Singles(Rule::keyed(key), search))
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

    const fn only_on(self, scales: u8) -> Self {
        Self { scales, ..self }
    }
}

const SE: u8 = 1 << Scale::Se as u8;
const SUKAKU: u8 = 1 << Scale::Sukaku as u8;
const NEWER: u8 = SUKAKU | 1 << Scale::Exchange as u8;

/// A hidden single in a box.
pub const BOX_SINGLE: Rating = Rating(12);
/// A hidden single in a line.
pub const LINE_SINGLE: Rating = Rating(15);
/// A naked single.
pub const NAKED_SINGLE: Rating = Rating(23);

/// The techniques of all scales. The order decides, not the rating. Direct claiming is left out: an earlier hint always exists.
pub static RUNGS: [Rung; 43] = [
    Rung::singles("full-house", 10, |board, sink| {
        singles::full_house(board, &mut |found| sink(found, Rating(10)))
    })
    .until(LINE_SINGLE.0),
    Rung::singles("hidden-single", BOX_SINGLE.0, hidden_single).until(LINE_SINGLE.0),
    Rung::fixed("direct-pointing", 17, direct::pointing).until(26),
    Rung::fixed("direct-hidden-pair", 20, direct::hidden_subset::<2>).until(34),
    Rung::singles("naked-single", NAKED_SINGLE.0, |board, sink| {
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
    Rung::graded("two-strong-links", 40, strong_links::search::<2>).only_on(NEWER),
    Rung::fixed("xy-wing", 42, |board, changes, sink| {
        wings::wings_in::<2>(board, changes.cells, sink)
    }),
    Rung::fixed("xyz-wing", 44, |board, changes, sink| {
        wings::wings_in::<3>(board, changes.cells, sink)
    }),
    Rung::graded("unique-loop", 45, |board, _, sink| {
        unique_loop::search(board, Edition::Original, sink)
    })
    .only_on(SE),
    Rung::graded("unique-loop", 45, |board, _, sink| {
        unique_loop::search(board, Edition::Mended, sink)
    })
    .only_on(NEWER),
    Rung::fixed("naked-quad", 50, patterns::naked_subset::<4>),
    Rung::fixed("jellyfish", 52, patterns::fish::<4>),
    Rung::fixed("hidden-quad", 54, patterns::hidden_subset::<4>),
    Rung::graded("three-strong-links", 54, strong_links::search::<3>).only_on(NEWER),
    Rung::graded("four-cell-wing", 55, large_wings::search::<3>).only_on(NEWER),
    Rung::graded("bug-general", 56, |board, _, sink| bug::search(board, Edition::Original, sink))
        .only_on(SE),
    Rung::graded("bug-general", 56, |board, _, sink| bug::search(board, Edition::Mended, sink))
        .only_on(NEWER),
    Rung::graded("four-strong-links", 58, strong_links::search::<4>).only_on(SUKAKU),
    Rung::graded("five-cell-wing", 62, large_wings::search::<4>).only_on(NEWER),
    Rung::fixed("aligned-pair", 62, aligned::pair),
    Rung::graded("six-cell-wing", 66, large_wings::search::<5>).only_on(SUKAKU),
    Rung::chains(Technique::Loops),
    Rung::graded("seven-cell-wing", 75, large_wings::search::<6>).only_on(SUKAKU),
    Rung::new(75, Search::Late(Rule::keyed("aligned-triple"), aligned::triple)),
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

impl Scale {
    /// Its techniques in order, each with its place in [`RUNGS`].
    #[inline(always)]
    pub(crate) fn ladder(self) -> impl Iterator<Item = (usize, &'static Rung)> {
        RUNGS.iter().enumerate().filter(move |(_, rung)| rung.scales >> self as u8 & 1 == 1)
    }

    /// The rules of its techniques, in the order in which they are tried.
    pub(crate) fn rules(self) -> Vec<Rule> {
        let mut rules: Vec<_> = self.ladder().flat_map(|(_, rung)| rung.rules()).copied().collect();
        rules.dedup();
        rules
    }

    /// The lowest rating of the technique that gives a rule's steps, if the scale has the rule.
    pub(crate) fn floor(self, rule: Rule) -> Option<Rating> {
        self.ladder().find(|(_, rung)| rung.rules().contains(&rule)).map(|(_, rung)| rung.floor)
    }
}

fn hidden_single(board: &Board, sink: &mut RatedSink) -> Flow {
    singles::each_hidden(board, |candidate, house| {
        let rating = if house.kind() == HouseKind::Box { BOX_SINGLE } else { LINE_SINGLE };
        sink(singles::only_place(candidate, house), rating)
    })
}
