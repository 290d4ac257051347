//! The arguments of empty rectangles, colors, and sets that act on each other.

use crate::engine::board::{Candidate, Cells, Digits};
use crate::engine::explain::case::Case;
use crate::engine::explain::drawing::Decision;
use crate::engine::explain::words::{cells, houses};
use crate::engine::prose::list;
use crate::engine::rules::shapes::{Aligned, Cluster, EmptyRectangle, SueDeCoq};

pub fn empty_rectangle(case: Case, shape: &EmptyRectangle) -> String {
    let EmptyRectangle { line, near, far, .. } = *shape;
    let near_arm = shape.arms() & near.houses();
    format!(
        "In {}, {digit} fits only on {} and {far_arm}, and in {line} only in {}. Either {far} is \
         {digit}, or {near} is and the box has it on {far_arm}",
        shape.centre.block(),
        houses(near_arm),
        cells(Cells::of(near).with(far)),
        digit = case.symbols.of(shape.digit),
        far_arm = houses(shape.arms() - near_arm),
    )
}

/// The two ways to fill a cluster.
pub fn colors(case: Case, cluster: &Cluster) -> String {
    format!(
        "The houses with two places for {} ({}) put it either in {}, or else in {}",
        case.symbols.of(cluster.digit),
        houses(cluster.houses),
        cells(cluster.colors[0]),
        cells(cluster.colors[1]),
    )
}

pub fn color_trap(case: Case, cluster: &Cluster) -> String {
    let digit = case.symbols.of(cluster.digit);
    let (colors, sights) = (colors(case, cluster), sights(case));
    format!("{colors}. A cell that sees both groups cannot be {digit}: {sights}")
}

/// `r1c1 sees r1c5 and r7c1`, for each cell that colors trap.
pub fn sights(case: Case) -> String {
    let Some(Decision::Traps(traps)) = Decision::of(case.board, case.inference) else {
        return String::new();
    };
    let sight = |(trapped, [one, other]): (Candidate, [Candidate; 2])| {
        format!("{} sees {} and {}", trapped.cell, one.cell, other.cell)
    };
    traps.into_iter().map(sight).collect::<Vec<_>>().join("; ")
}

pub fn color_wrap(case: Case, cluster: &Cluster) -> String {
    let Some(Decision::Clash([one, other])) = Decision::of(case.board, case.inference) else {
        return colors(case, cluster);
    };
    format!("{}. But {} sees {}", colors(case, cluster), one.cell, other.cell)
}

/// `r1c1 sees r1c5`, for the first cell of `some` that sees one of `others`.
pub fn clash(some: Cells, others: Cells) -> String {
    let pair = some.iter().find_map(|cell| Some((cell, (others & cell.peers()).first()?)));
    list(pair.map(|(one, other)| format!("{one} sees {other}")), "and")
}

pub fn sue_de_coq(case: Case, SueDeCoq { line, block }: &SueDeCoq) -> String {
    let core = line.cells & block.cells;
    format!(
        "The cells {}, with {} in {in_line} and {} in {in_block}, can only be filled by using {} \
         in {in_line} and {} in {in_block}",
        case.marked(core),
        case.marked(line.cells - core),
        case.marked(block.cells - core),
        case.symbols.all(line.digits),
        case.symbols.all(block.digits),
        in_line = houses(line.houses),
        in_block = houses(block.houses),
    )
}

pub fn als_pair(case: Case, sets: [Cells; 2], restricted: Digits) -> String {
    let [first, second] = sets.map(|set| case.set(set));
    let start = format!(
        "The sets {first} and {second} each have one digit more than cells, and they cannot both \
         hold {}",
        case.symbols.any(restricted),
    );
    if restricted.has_several() {
        return format!("{start}. Each takes one of those, and all of its other digits");
    }
    let removed = case.symbols.all(case.removed());
    format!("{start}. The one without it holds all its other digits, {removed} included")
}

pub fn aligned(case: Case, shape: &Aligned) -> String {
    let uses =
        case.inference.removals().map(|c| format!("{} in {}", case.symbols.of(c.digit), c.cell));
    format!(
        "Every way to fill {} that uses {} repeats a digit in a house, or takes all the candidates \
         of one of {}",
        case.marked(shape.cells),
        list(uses, "or"),
        case.marked(shape.excluders),
    )
}
