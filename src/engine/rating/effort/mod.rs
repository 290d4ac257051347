//! The effort score: how hard a puzzle feels. `docs/rating.md` gives the method.
//!
//! Scores are stored, so every result here is a whole number, and the random numbers are its own: no
//! platform and no library's next version can change one.

#[cfg(test)]
mod fit;
mod players;
mod refute;
mod rivals;
#[cfg(test)]
mod tests;

use crate::engine::board::Puzzle;
use crate::engine::hot::{apply, hot};
use players::{Offer, PLAYERS, simulate};

/// A weight of 1.
const UNIT: u32 = 100;
/// A cost of 1.
const COST_UNIT: u32 = 1 << 10;

/// The model's parameters, in hundredths. A hidden single in a box weighs 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Weights {
    /// How readily a hidden single in a line is seen.
    line: u32,
    /// How readily a naked single is seen.
    naked: u32,
    /// How readily anything else is seen.
    other: u32,
    /// The cost of each round of a refutation, for each empty cell.
    round: u32,
}

/// The test in `fit.rs` derives these from players' times.
const FITTED: Weights = Weights { line: 70, naked: 12, other: 29, round: 139 };

impl Weights {
    /// The search for the next digit is longer the more cells are empty and the fewer give way.
    #[inline(always)]
    fn cost(self, offer: Offer) -> u32 {
        let ease = UNIT * u32::from(offer.boxes)
            + self.line * u32::from(offer.lines)
            + self.naked * u32::from(offer.naked)
            + self.other;
        let empty = COST_UNIT * u32::from(offer.empty);
        quotient(empty * UNIT, ease) + empty * u32::from(offer.rounds) * self.round / UNIT
    }
}

/// `dividend / divisor`, for numbers below 2^23. Vectors divide only reals, so one is rounded and then put right.
#[inline(always)]
fn quotient(dividend: u32, divisor: u32) -> u32 {
    // From here on the last bit of a real is worth 1.
    const WHOLE: f32 = (1 << 23) as f32;
    let real = dividend.cast_signed() as f32 / divisor.cast_signed() as f32;
    let nearest = (real + WHOLE).to_bits() - WHOLE.to_bits();
    nearest - u32::from(nearest * divisor > dividend)
}

/// The effort score of a puzzle, rounded to the two decimals that are stored and printed.
#[apply(hot)]
pub fn effort(puzzle: &Puzzle) -> f64 {
    let mut total = 0;
    simulate(puzzle, |offer| total += u64::from(FITTED.cost(offer)));
    score(total)
}

/// The base-2 logarithm of 1 plus a player's mean cost.
fn score(total: u64) -> f64 {
    const FRACTION_BITS: u32 = 16;
    let one = u64::from(COST_UNIT) * PLAYERS as u64;
    let value = one + total;
    // Each squaring of a mantissa from 1 to 2 yields one more bit of its logarithm.
    let mut log = u64::from(value.ilog2() - one.ilog2());
    let mut mantissa = value << value.leading_zeros() >> 32;
    for _ in 0..FRACTION_BITS {
        let square = mantissa * mantissa;
        log = log << 1 | square >> 63;
        mantissa = square >> (31 + (square >> 63));
    }
    ((log * 100 + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS) as f64 / 100.0
}
