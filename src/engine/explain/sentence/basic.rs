//! The arguments of intersections, subsets, fish and small wings.

use crate::engine::board::{Cells, Houses};
use crate::engine::explain::case::Case;
use crate::engine::explain::words::{any_cell, cells, houses};
use crate::engine::prose::list;
use crate::engine::rules::shapes::{Fish, Intersection, Subset, Wing};

pub fn intersection(case: Case, shape: &Intersection) -> String {
    let (digit, locked) = (case.symbols.of(shape.digit), cells(shape.cells));
    format!("In {}, {digit} fits only in {locked}, which lie in {}", shape.base, shape.cover)
}

pub fn direct_intersection(case: Case, shape: &Intersection) -> String {
    let block = case.inference.placement().map(|placed| placed.cell.block());
    format!("{}. That leaves it one place in {}", intersection(case, shape), list(block, "and"))
}

pub fn naked_subset(case: Case, shape: &Subset) -> String {
    let (digits, members) = (case.symbols.all(shape.digits), cells(shape.cells));
    format!("In {}, {members} hold only {digits} between them", houses(shape.houses))
}

pub fn hidden_subset(case: Case, shape: &Subset) -> String {
    let (digits, members) = (case.symbols.all(shape.digits), cells(shape.cells));
    format!("In {}, {digits} fit only in {members}", houses(shape.houses))
}

pub fn direct_subset(case: Case, shape: &Subset) -> String {
    let placed = case.inference.placement().map(|placed| case.symbols.of(placed.digit));
    let subset = hidden_subset(case, shape);
    format!("{subset}, and fill them. That leaves {} one place there", list(placed, "and"))
}

pub fn fish(case: Case, shape: &Fish) -> String {
    let (digit, body) = (case.symbols.of(shape.digit), cells(shape.cells));
    format!("In {}, {digit} fits only in {} ({body})", houses(shape.base), houses(shape.cover))
}

pub fn finned_fish(case: Case, shape: &Fish) -> String {
    format!(
        "{} and in the {} {}{}. Either a fin is {} or the fish stands, and both cases rule it out \
         of those lines in {}",
        fish(case, shape),
        if shape.fins.has_several() { "fins" } else { "fin" },
        cells(shape.fins),
        if shape.is_sashimi() { " (a sashimi form)" } else { "" },
        case.symbols.of(shape.digit),
        houses(shape.fins.common_houses() & Houses::BOXES),
    )
}

pub fn wing(case: Case, shape: &Wing) -> String {
    format!(
        "The pivot {} sees {}. Whichever digit it takes, {} is {}",
        case.marked(Cells::of(shape.pivot)),
        case.marked(shape.pincers),
        any_cell(case.board.places(shape.z) & shape.pincers.with(shape.pivot)),
        case.symbols.of(shape.z),
    )
}
