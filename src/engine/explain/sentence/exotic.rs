//! The arguments of the three patterns of the hardest puzzles.

use crate::engine::board::{Cell, Cells, Digit, Houses};
use crate::engine::explain::case::Case;
use crate::engine::explain::drawing::notation::compact;
use crate::engine::explain::words::{any_cell, cells, houses};
use crate::engine::prose::list;
use crate::engine::rules::shapes::{Exocet, SkLink, SkLoop, Tridagon};

pub fn sk_loop(case: Case, shape: &SkLoop) -> String {
    let link = |&SkLink { pair, house, digits }: &SkLink| {
        format!("{} – {} in {house} – ", compact(pair), case.symbols.braced(digits))
    };
    let (ring, count) =
        (String::from_iter(shape.links.iter().map(link)), shape.pattern().cells.len());
    format!(
        "In the ring {ring}{}, every candidate of the cells is in a link beside them. The links \
         have {count} digits for {count} cells, and thus the ring uses up each in its link's house",
        compact(shape.links[0].pair),
    )
}

pub fn exocet(case: Case, shape: &Exocet) -> String {
    let (symbols, chute) = (case.symbols, shape.chute());
    let name = if shape.cross.is_subset(Houses::COLUMNS) { "band" } else { "stack" };
    let cover = |&(digit, cover): &(Digit, Houses)| match cover.is_empty() {
        true => format!("{} nowhere", symbols.of(digit)),
        false => format!("{} only in {}", symbols.of(digit), houses(cover)),
    };
    let companions = (shape.cross.cells() & chute) - shape.base.common_peers() - shape.targets;
    format!(
        "The base is {}. Outside its {name}, {} can have {}. One of those three lines thus has \
         each base digit inside the {name}, and not in {}. The two digits that fill the base are \
         left with the targets {}",
        case.marked(shape.base),
        houses(shape.cross),
        shape.covers.iter().map(cover).collect::<Vec<_>>().join("; "),
        any_cell(companions),
        cells(shape.targets),
    )
}

pub fn tridagon(case: Case, shape: &Tridagon) -> String {
    let diagonals = |members: Cells| {
        let boxes: Houses = members.iter().map(Cell::block).collect();
        let within = |cells: Cells| Vec::from_iter(cells.iter().map(|cell| cell.to_string()));
        list(boxes.iter().map(|block| within(members & block.cells()).join(" ")), "and")
    };
    format!(
        "Wrapping round in their boxes, the cells {} run down to the right, and {} down to the \
         left. If {} filled all twelve, boxes side by side would have them in the same cyclic \
         order from the top, and boxes above each other from the left. But the two orders agree \
         on one slant and not on the other, which reverses the order once round the four boxes. \
         Only {} has another candidate",
        diagonals(shape.cells - shape.odd),
        diagonals(shape.odd),
        case.symbols.all(shape.digits),
        case.marked(Cells::of(shape.guardian)),
    )
}
