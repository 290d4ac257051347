//! Remote pairs: chains of cells with the same two candidates.

use arrayvec::ArrayVec;

use super::path::through_cells;
use crate::engine::board::{Board, Candidate, Cell, Cells, Digit, Digits};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::{Finding, Flow, Reason, Sink};

type Route = ArrayVec<Cell, 81>;

/// Remote pair. Along a chain of cells that hold the same two candidates, each seeing the next, the
/// digits alternate. So the ends of four, six or more such cells hold
/// both digits, which leave every cell that sees those ends. Shorter stretches of a chain count too.
///
/// For each pair, reports a shortest chain, then a shortest that removes something else, and so on.
#[apply(hot)]
pub fn remote_pair(board: &Board, sink: &mut Sink) -> Flow {
    let mut pairs = board.cells_with(2);
    while let Some(first) = pairs.first() {
        let digits = board.marks(first);
        let alike = digits.iter().fold(pairs, |cells, digit| cells & board.places(digit));
        pairs -= alike;
        if alike.len() < 4 {
            continue;
        }
        let holders = digits.iter().fold(Cells::EMPTY, |cells, digit| cells | board.places(digit));
        let mut open = holders;
        while let Some(route) = shortest(alike, open) {
            let targets = holders & trapped(&route);
            open -= targets;
            sink(finding(board, digits, &route, targets))?;
        }
    }
    Flow::Continue(())
}

/// The shortest chain whose ends both see an `open` cell that is not part of it.
#[inline(always)]
fn shortest(alike: Cells, open: Cells) -> Option<Route> {
    let mut best: Option<Route> = None;
    let mut starts = alike.iter();
    while let Some(start) = starts.next() {
        for end in starts.rest() {
            let targets = open & start.peers() & end.peers();
            if !targets.is_empty()
                && let Some(route) = route_between(start, end, alike)
                && targets.intersects(trapped(&route))
                && best.as_ref().is_none_or(|best| route.len() < best.len())
            {
                best = Some(route);
            }
        }
    }
    best
}

/// A shortest route through `alike` with cells between the ends, if it has an even number of cells.
#[inline(always)]
fn route_between(start: Cell, end: Cell, alike: Cells) -> Option<Route> {
    let mut unreached = alike.without(start).without(end);
    let mut layers = ArrayVec::<Cells, 81>::new();
    let mut layer = start.peers() & unreached;
    while !layer.is_empty() {
        layers.push(layer);
        unreached -= layer;
        if layer.intersects(end.peers()) {
            let mut route = Route::from_iter([end]);
            for &layer in layers.iter().rev() {
                route.push((layer & route.last()?.peers()).first()?);
            }
            route.push(start);
            route.reverse();
            return route.len().is_multiple_of(2).then_some(route);
        }
        layer = layer.iter().fold(Cells::EMPTY, |all, cell| all | cell.peers()) & unreached;
    }
    None
}

/// The cells outside a route that see both ends of an even stretch of four or more cells.
#[inline(always)]
fn trapped(route: &[Cell]) -> Cells {
    let mut trapped = Cells::EMPTY;
    for (index, start) in route.iter().enumerate() {
        for end in route.iter().skip(index + 3).step_by(2) {
            trapped |= start.peers() & end.peers();
        }
    }
    trapped - route.iter().copied().collect()
}

fn finding(board: &Board, digits: Digits, route: &[Cell], targets: Cells) -> Finding {
    let pair: ArrayVec<Digit, 2> = digits.iter().collect();
    let taken = route.iter().zip(pair.iter().cycle());
    let taken: Vec<_> = taken.map(|(&cell, &digit)| Candidate::new(cell, digit)).collect();
    let reason = Reason::RemotePair(through_cells(pair[1], &taken));
    Finding::remove(board.select(digits, targets), reason)
}
