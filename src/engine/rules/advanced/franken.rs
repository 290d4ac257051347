//! Franken fish: fish whose base and cover may have boxes.
//!
//! There are millions of ways to choose the houses. But a fish removes only candidates that are in no
//! layout of their digit, and those are rare, so the search starts from each of them.

use arrayvec::ArrayVec;

use super::reporter::Reporter;
use super::template::unused_places;
use crate::engine::board::{Board, Candidates, Cell, Cells, Digit, Digits, House, Houses};
use crate::engine::rules::shapes::Fish;
use crate::engine::rules::{Flow, Reason, Sink};

/// The most base houses.
const LARGEST: usize = 4;

/// Franken fish. The base is two to four rows and boxes, the cover as many columns and other boxes, with
/// at least one box in all; or the other way round. A fin is a place of the digit in the base that is in
/// no cover house, or in two base houses (an endo fin). Unless a fin is true, the base needs the digit
/// once from each cover house. So it leaves the cells that see every fin and are either in the cover and
/// not the base, or in the base and two cover houses (cannibalism). The smallest fish come first.
pub fn franken_fish(board: &Board, digits: Digits, sink: &mut Sink) -> Flow {
    let targets: ArrayVec<_, 9> =
        digits.iter().map(|digit| (digit, unused_places(board, digit))).collect();
    let mut reporter = Reporter::new(sink);
    for size in 2..=LARGEST {
        for &(digit, unused) in targets.iter().filter(|(_, unused)| !unused.is_empty()) {
            let places = board.places(digit);
            let open: Houses =
                House::all().filter(|house| house.cells().intersects(places)).collect();
            for target in unused {
                for [along, across] in
                    [[Houses::ROWS, Houses::COLUMNS], [Houses::COLUMNS, Houses::ROWS]]
                {
                    let covers = open - along;
                    let hidden = (places - target.peers()).without(target);
                    let mut search = Search {
                        digit,
                        places,
                        hidden,
                        target,
                        size,
                        covers,
                        reporter: &mut reporter,
                    };
                    search.each_base(Houses::EMPTY, Cells::EMPTY, open - across)?;
                }
            }
        }
    }
    Flow::Continue(())
}

/// The search for the fish of one size that remove one candidate.
struct Search<'a, 'b, 'c> {
    digit: Digit,
    places: Cells,
    /// The other places that do not see the target, and so cannot be fins.
    hidden: Cells,
    target: Cell,
    size: usize,
    /// The houses that may be in the cover.
    covers: Houses,
    reporter: &'a mut Reporter<'b, 'c>,
}

impl Search<'_, '_, '_> {
    /// Completes `base`, whose places are `held`, with some of `options`.
    fn each_base(&mut self, base: Houses, held: Cells, options: Houses) -> Flow {
        if base.len() == self.size {
            let own = (self.covers - base) & self.target.houses();
            if !held.contains(self.target) {
                return own
                    .iter()
                    .try_for_each(|house| self.each_cover(base, held, Houses::of(house)));
            }
            return if own.len() == 2 {
                self.each_cover(base, held, own)
            } else {
                Flow::Continue(())
            };
        }
        let mut options = options.iter();
        while let Some(house) = options.next() {
            let more = self.places & house.cells();
            if !(more & held).intersects(self.hidden.with(self.target)) {
                self.each_base(base.with(house), held | more, options.rest())?;
            }
        }
        Flow::Continue(())
    }

    /// Completes `cover` so that every fin sees the target.
    fn each_cover(&mut self, base: Houses, held: Cells, cover: Houses) -> Flow {
        let bare = ((held & self.hidden) - cover.cells()).first();
        if cover.len() == self.size {
            return if bare.is_none() {
                self.report(base, held, cover)
            } else {
                Flow::Continue(())
            };
        }
        let options = (self.covers - base - cover) & bare.map_or(Houses::ALL, Cell::houses);
        options.iter().try_for_each(|house| self.each_cover(base, held, cover.with(house)))
    }

    fn report(&mut self, base: Houses, held: Cells, cover: Houses) -> Flow {
        let is_idle = |house: House| !house.cells().intersects(held);
        if !(base | cover).intersects(Houses::BOXES) || cover.iter().any(is_idle) {
            return Flow::Continue(());
        }
        let twice =
            |houses: Houses| (houses & Houses::BOXES).cells() & (houses - Houses::BOXES).cells();
        let fins = (held - cover.cells()) | (held & twice(base));
        let victims = (cover.cells() - held) | (held & twice(cover));
        let removals =
            Candidates::of_digit(self.digit, self.places & victims & fins.common_peers());
        let shape = Fish { digit: self.digit, cells: held - fins, fins, base, cover };
        self.reporter.report(removals, || Reason::FrankenFish(shape))
    }
}
