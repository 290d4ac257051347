//! Unique rectangles and loops.
//!
//! If the cells of a loop held only the digits a and b, those could be swapped to give a second
//! solution. So in a puzzle with one solution, one of the loop's extra candidates is true.

mod hints;

use self::hints::Loop;
use crate::engine::board::{Board, Cell, Cells, Digits, House, Houses};
use crate::engine::hot::{apply, hot};
use crate::engine::ladder::{Edition, RatedSink, Rating};
use crate::engine::rules::{Finding, Flow, Reason};

/// Reports the hints of all loops, the one to apply first.
#[apply(hot)]
pub fn search(board: &Board, edition: Edition, sink: &mut RatedSink) -> Flow {
    let (bivalue, mut hints) = (board.cells_with(2), Vec::new());
    // The reference's walk meets each loop many times over. So loops are first listed as sets, and
    // the walk is made only to learn whether, and when, it comes to those that have hints.
    let mut waiting = Vec::new();
    for start in bivalue {
        let pair = board.marks(start);
        let holders = pair.iter().fold(Cells::ALL, |cells, digit| cells & board.places(digit));
        let origin = Origin { board, edition, pair, start, holders, bivalue };
        let earlier_starts = bivalue & Cells::from_bits((1 << start.index()) - 1);
        complete(&origin, Path::new(start), holders.without(start) - earlier_starts, &mut waiting);
        let wanted = waiting
            .iter()
            .map(|found: &Fruitful| found.cells)
            .filter(|cells| cells.contains(start));
        let region = wanted.fold(Cells::EMPTY, |all, cells| all | cells);
        if !region.is_empty() {
            let _ = origin.follow(Path::new(start), start, None, region, &mut |cells| {
                if let Some(place) = waiting.iter().position(|found| found.cells == cells) {
                    hints.extend(waiting.swap_remove(place).hints);
                }
                if waiting.iter().any(|found| found.cells.contains(start)) {
                    Flow::Continue(())
                } else {
                    Flow::Break(())
                }
            });
        }
    }
    // In floating point a type 3 on six cells falls just short of 4.7 and of 4.9.
    hints.sort_by_key(|(finding, rating): &(Finding, Rating)| {
        let (number, length) = match finding.reason {
            Reason::DeadlyLoop(shape) => (shape.escape.number(), shape.cells.len()),
            _ => unreachable!("every hint here is a loop"),
        };
        let rounds_down = number == 3 && length == 6 && matches!(rating.0, 47 | 49);
        (*rating, !rounds_down, number)
    });
    hints.into_iter().try_for_each(|(finding, rating)| sink(finding, rating))
}

/// A loop that has hints.
struct Fruitful {
    cells: Cells,
    hints: Vec<(Finding, Rating)>,
}

/// What stays the same throughout the searches from one two-candidate cell.
#[derive(Clone, Copy)]
struct Origin<'a> {
    board: &'a Board,
    edition: Edition,
    pair: Digits,
    start: Cell,
    holders: Cells,
    bivalue: Cells,
}

/// Part of a loop.
#[derive(Clone, Copy)]
struct Path {
    cells: Cells,
    /// The houses of the cells at even places, and of those at odd places.
    houses: [Houses; 2],
    /// The extra digits met so far.
    tally: Digits,
}

impl Path {
    #[inline(always)]
    fn new(start: Cell) -> Self {
        Self {
            cells: Cells::of(start),
            houses: [start.houses(), Houses::EMPTY],
            tally: Digits::EMPTY,
        }
    }

    /// The path with one more cell, unless that makes two of one parity in a house.
    #[inline(always)]
    fn with(mut self, cell: Cell, parity: usize) -> Option<Self> {
        let fits = !self.houses[parity].intersects(cell.houses());
        self.houses[parity] |= cell.houses();
        self.cells.insert(cell);
        fits.then_some(self)
    }

    /// The houses that have one cell of the path, and so need another.
    #[inline(always)]
    fn unpaired(&self) -> Houses {
        Houses::from_bits(self.houses[0].bits() ^ self.houses[1].bits())
    }
}

/// Lists the loops with hints that `path` and some of the `open` cells make, each once.
#[apply(hot)]
fn complete(origin: &Origin, path: Path, open: Cells, found: &mut Vec<Fruitful>) {
    let choices = |house: House| open & house.cells();
    let Some(house) = path.unpaired().iter().min_by_key(|&house| choices(house).len()) else {
        let (Origin { board, edition, pair, .. }, cells) = (*origin, path.cells);
        let mut hints = Vec::new();
        Loop {
            board,
            edition,
            pair,
            cells,
            extra_cells: cells - origin.bivalue,
            extras: path.tally,
            hints: &mut hints,
        }
        .find_hints();
        return found.extend((!hints.is_empty()).then_some(Fruitful { cells, hints }));
    };
    for next in choices(house) {
        let Some(mut onward) = path.with(next, usize::from(path.houses[0].contains(house))) else {
            continue;
        };
        onward.tally |= origin.board.marks(next) - origin.pair;
        let mut open = open - (path.unpaired() & next.houses()).cells();
        // Three extra cells or more must all have the same one extra digit.
        match (onward.cells - origin.bivalue).len() {
            2 if onward.tally.has_several() => open &= origin.bivalue,
            3.. if onward.tally.has_several() => continue,
            _ => {}
        }
        complete(origin, onward, open, found);
    }
}

impl Origin<'_> {
    /// The reference's depth-first walk, kept to `region`. It reports the cells of each loop it closes.
    fn follow(
        &self,
        mut path: Path,
        last: Cell,
        arrived_by: Option<House>,
        region: Cells,
        close: &mut dyn FnMut(Cells) -> Flow,
    ) -> Flow {
        let on_path = path.tally;
        for (house, _) in
            last.positions().into_iter().filter(|&(house, _)| Some(house) != arrived_by)
        {
            if path.unpaired().is_empty() && house.cells().contains(self.start) {
                return close(path.cells);
            }
            for next in (self.holders - path.cells) & house.cells() {
                // The original keeps the digits in the tally even if the cell is not entered, which hides some loops.
                let kept = if self.edition == Edition::Original { path.tally } else { on_path };
                path.tally = kept | (self.board.marks(next) - self.pair);
                let may_enter = self.bivalue.contains(next)
                    || !(path.cells - self.bivalue).has_several()
                    || !path.tally.has_several();
                if let Some(onward) = path
                    .with(next, path.cells.len() % 2)
                    .filter(|_| may_enter && region.contains(next))
                {
                    self.follow(onward, next, Some(house), region, close)?;
                }
            }
        }
        Flow::Continue(())
    }
}
