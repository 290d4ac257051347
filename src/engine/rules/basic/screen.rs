//! A test of many houses at once for subsets, so that only those that have one are searched.

use wide::u16x16;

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
    let mut sets = [[0; 16]; 9];
    for (line, lanes) in sets.iter_mut().enumerate() {
        *lanes = board.house_spots(House::at(first.index() + line));
    }
    digits & Digits::from_bits(locked_lanes::<N>(&sets))
}

#[inline(always)]
fn screen<const N: usize>(houses: Houses, set: impl Fn(House, usize) -> u16) -> Houses {
    let (mut waiting, mut passed) = (houses.iter(), Houses::EMPTY);
    while waiting.rest().len() >= FEW {
        let (mut sets, mut owners) = ([[0; 16]; 9], [Houses::EMPTY; 16]);
        for (lane, house) in (0..16).zip(&mut waiting) {
            (0..9).for_each(|entry| sets[entry][lane] = set(house, entry));
            owners[lane] = Houses::of(house);
        }
        let mut locked = locked_lanes::<N>(&sets);
        while locked != 0 {
            passed |= owners[locked.trailing_zeros() as usize];
            locked &= locked - 1;
        }
    }
    passed | waiting.rest()
}

/// A bit for each lane in which `N` sets, each with two members or more, have at most `N` between them
/// and share one with another set.
#[apply(hot)]
fn locked_lanes<const N: usize>(sets: &[[u16; 16]; 9]) -> u16 {
    let mut all = Sets {
        each: bytemuck::cast(*sets),
        eligible: [u16x16::ZERO; 9],
        after: [u16x16::ZERO; 10],
    };
    for entry in (0..9).rev() {
        all.eligible[entry] =
            all.each[entry] | without_lowest(all.each[entry]).simd_eq(u16x16::ZERO);
        all.after[entry] = all.after[entry + 1] | all.each[entry];
    }
    let (none, mut found) =
        (Choice { next: 0, union: u16x16::ZERO, others: u16x16::ZERO }, u16x16::ZERO);
    for first in all.extending(none) {
        for second in all.extending(first) {
            if N == 2 {
                found |= all.shared::<N>(second);
                continue;
            }
            for third in all.extending(second) {
                if N == 3 {
                    found |= all.shared::<N>(third);
                    continue;
                }
                for fourth in all.extending(third) {
                    found |= all.shared::<N>(fourth);
                }
            }
        }
    }
    !found.simd_eq(u16x16::ZERO).to_bitmask() as u16
}

/// Nine sets in each lane.
struct Sets {
    each: [u16x16; 9],
    /// The same, but full where a set is too small to be chosen.
    eligible: [u16x16; 9],
    /// The union of those from each on.
    after: [u16x16; 10],
}

/// Some of the sets before `next`.
#[derive(Clone, Copy)]
struct Choice {
    next: usize,
    union: u16x16,
    /// The union of those that were passed over.
    others: u16x16,
}

impl Sets {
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

    /// Where a choice has at most `N` members, those that other sets have too.
    #[inline(always)]
    fn shared<const N: usize>(&self, choice: Choice) -> u16x16 {
        let mut excess = choice.union;
        for _ in 0..N {
            excess = without_lowest(excess);
        }
        excess.simd_eq(u16x16::ZERO) & choice.union & (choice.others | self.after[choice.next])
    }
}

#[inline(always)]
fn without_lowest(bits: u16x16) -> u16x16 {
    bits & (bits - u16x16::splat(1))
}
