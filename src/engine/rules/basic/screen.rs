//! A test of many houses at once for subsets, so that only those that have one are searched.

use crate::engine::board::words::Words;
use crate::engine::board::{Board, Digit, Digits, House, Houses};
use crate::engine::hot::{apply, hot};

/// With fewer houses or digits than this, it is quicker to search each.
const FEW: usize = 4;

/// Those of `houses` in which `N` cells hold only `N` digits, one of which is in another cell too.
#[inline(always)]
pub fn naked<const N: usize>(board: &Board, houses: Houses) -> Houses {
    screen::<N>(houses, |house, position| board.marks(house.members()[position]).bits())
}

/// Those of `houses` in which `N` digits fit only in `N` cells, one of which has another digit too.
#[inline(always)]
pub fn hidden<const N: usize>(board: &Board, houses: Houses) -> Houses {
    screen::<N>(houses, |house, digit| board.spots(house, Digit::at(digit)).bits())
}

/// Those of `digits` that have a fish in `N` of the nine lines from `first` on.
#[inline(always)]
pub fn fish<const N: usize>(board: &Board, first: House, digits: Digits) -> Digits {
    if digits.len() < FEW / 2 {
        return digits;
    }
    let mut sets = [Words::ZERO; 9];
    for (line, lanes) in sets.iter_mut().enumerate() {
        lanes.0 = board.house_spots(House::at(first.index() + line));
    }
    digits & Digits::from_bits(locked_lanes::<N>(&sets).occupied())
}

#[inline(always)]
fn screen<const N: usize>(houses: Houses, set: impl Fn(House, usize) -> u16) -> Houses {
    let (mut waiting, mut passed) = (houses.iter(), Houses::EMPTY);
    while waiting.rest().len() >= FEW {
        let (mut sets, mut owners) = ([Words::ZERO; 9], [Houses::EMPTY; 16]);
        for (lane, house) in (0..16).zip(&mut waiting) {
            for (entry, lanes) in sets.iter_mut().enumerate() {
                lanes.0[lane] = set(house, entry);
            }
            owners[lane] = Houses::of(house);
        }
        let mut locked = locked_lanes::<N>(&sets).occupied();
        while locked != 0 {
            passed |= owners[locked.trailing_zeros() as usize];
            locked &= locked - 1;
        }
    }
    passed | waiting.rest()
}

/// Some bits in each lane in which `N` sets, each with two members or more, have at most `N` between them
/// and share one with another set. Inlined, it would be compiled with half the width.
#[apply(hot)]
#[inline(never)]
fn locked_lanes<const N: usize>(sets: &[Words; 9]) -> Words {
    let mut all = Sets { each: sets, eligible: [Words::ZERO; 9], after: [Words::ZERO; 10] };
    for entry in (0..9).rev() {
        all.eligible[entry] = all.each[entry] | all.each[entry].without_lowest().where_zero();
        all.after[entry] = all.after[entry + 1] | all.each[entry];
    }
    let mut found = Words::ZERO;
    all.each_first(
        #[inline(always)]
        |first| {
            for second in all.extending(first) {
                if const { N == 2 } {
                    found |= all.shared::<N>(second);
                    continue;
                }
                for third in all.extending(second) {
                    if const { N == 3 } {
                        found |= all.shared::<N>(third);
                        continue;
                    }
                    for fourth in all.extending(third) {
                        found |= all.shared::<N>(fourth);
                    }
                }
            }
        },
    );
    found
}

/// Nine sets in each lane.
struct Sets<'a> {
    each: &'a [Words; 9],
    /// The same, but full where a set is too small to be chosen.
    eligible: [Words; 9],
    /// The union of those from each on.
    after: [Words; 10],
}

/// Some of the sets before `next`.
#[derive(Clone, Copy)]
struct Choice {
    next: usize,
    union: Words,
    /// The union of those that were passed over.
    others: Words,
}

impl Sets<'_> {
    /// Each choice of one more set.
    #[inline(always)]
    fn extending(&self, choice: Choice) -> impl Iterator<Item = Choice> {
        let mut others = choice.others;
        (choice.next..9).map(
            #[inline(always)]
            move |entry| {
                let longer =
                    Choice { next: entry + 1, union: choice.union | self.eligible[entry], others };
                others |= self.each[entry];
                longer
            },
        )
    }

    /// Each choice of a first set. It is written out, so that the loops within have fixed lengths: their ends
    /// would be mispredicted.
    #[inline(always)]
    fn each_first(&self, mut visit: impl FnMut(Choice)) {
        let mut others = Words::ZERO;
        macro_rules! each {
            ($($entry:literal)*) => {$(
                visit(Choice { next: $entry + 1, union: self.eligible[$entry], others });
                others |= self.each[$entry];
            )*};
        }
        each!(0 1 2 3 4 5 6 7);
    }

    /// Where a choice has at most `N` members, those that other sets have too.
    #[inline(always)]
    fn shared<const N: usize>(&self, choice: Choice) -> Words {
        let mut excess = choice.union;
        for _ in 0..N {
            excess = excess.without_lowest();
        }
        excess.where_zero() & choice.union & (choice.others | self.after[choice.next])
    }
}
