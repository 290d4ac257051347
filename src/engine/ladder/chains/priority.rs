//! How chain contenders are rated, and which of two is applied.

use crate::engine::ladder::Rating;

/// What kind of contender it is. Among contenders of one rating and complexity, the earlier kind is applied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    /// A candidate true, and false, lead to the same.
    Double,
    /// A cycle or chain of one digit.
    X,
    /// A cycle of two-candidate cells.
    Y,
    /// Any other cycle or chain.
    Mixed,
    /// Each candidate of a cell leads to the same.
    Cell,
    /// Each place of a digit in a house leads to the same.
    Region,
    /// An assumption leads to a clash.
    Contradiction,
}

/// The base rating of a one-digit forcing chain.
pub const X_CHAIN: Rating = Rating(66);

/// The base rating of a forcing chain or a cycle with any links.
pub const MIXED_CHAIN: Rating = Rating(70);

/// Above every real complexity.
pub const UNBOUNDED: usize = (1 << 20) - 1;

/// Orders contenders; the lowest is applied. From the top its bits hold the rating (8), a tie-break (1),
/// the complexity (20), the [`Rank`] (3) and the order of discovery (32).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority(u64);

impl Priority {
    /// After every contender.
    pub const LAST: Self = Self(u64::MAX);

    /// The priority of a contender. `discovery` ascends in the order in which the reference finds contenders.
    #[inline(always)]
    pub fn new(base: Rating, complexity: usize, rank: Rank, discovery: usize) -> Self {
        let rating = base.0 + length_bonus(complexity);
        let fields = [
            (rating.into(), 56),
            (usize::from(!rounds_down(base, rating)), 55),
            (complexity.min(UNBOUNDED), 35),
        ];
        let high = fields.iter().fold(0, |bits, &(field, shift)| bits | (field as u64) << shift);
        Self(high | (rank as u64) << 32 | discovery as u64)
    }

    /// The contender's rating.
    #[inline(always)]
    pub fn rating(self) -> Rating {
        Rating((self.0 >> 56) as u8)
    }

    /// The contender's complexity.
    #[inline(always)]
    pub fn complexity(self) -> usize {
        (self.0 >> 35) as usize & UNBOUNDED
    }

    /// A complexity above which no contender with this base rating comes before `self`.
    pub fn reach(self, base: Rating) -> usize {
        let bonus = match self.rating().0.checked_sub(base.0) {
            None => return 0,
            Some(bonus) if bonus > 30 => return UNBOUNDED,
            Some(bonus) => bonus,
        };
        let lower_rating = bonus.checked_sub(1).map_or(0, longest_with_bonus);
        if rounds_down(base, self.rating().0) {
            return longest_with_bonus(bonus);
        }
        lower_rating.max(longest_with_bonus(bonus).min(self.complexity()))
    }
}

/// The reference adds in floating point, where these sums fall just short of their tenth.
#[inline(always)]
fn rounds_down(base: Rating, tenths: u8) -> bool {
    base == X_CHAIN && matches!(tenths, 72 | 74 | 77)
}

/// A tenth for each term of 4, 6, 8, 12, 16, 24, ... that `complexity - 2` exceeds.
#[inline(always)]
fn length_bonus(complexity: usize) -> u8 {
    // The terms are the numbers whose binary form is 10 or 11 followed by zeros.
    let reached = complexity.saturating_sub(3).max(3);
    let top = reached.ilog2();
    (2 * top + (reached >> (top - 1) & 1) as u32 - 3) as u8
}

/// The highest complexity that adds no more than so many tenths to a base rating.
pub fn longest_with_bonus(bonus: u8) -> usize {
    ((4 + 2 * usize::from(bonus % 2)) << (bonus / 2)) + 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_length_bonus_follows_the_table() {
        let longest = [6, 8, 10, 14, 18, 26, 34, 50, 66, 98, 130, 194, 258, 386];
        for complexity in 0..=386 {
            let expected = longest.iter().position(|&most| complexity <= most).unwrap();
            assert_eq!(usize::from(length_bonus(complexity)), expected, "{complexity}");
        }
    }

    #[test]
    fn no_hint_beyond_the_reach_comes_first() {
        let bases = [Rating(65), X_CHAIN, Rating(70)];
        let contenders = || {
            bases.into_iter().flat_map(|base| (4..140).map(move |complexity| (base, complexity)))
        };
        for best in
            contenders().map(|(base, complexity)| Priority::new(base, complexity, Rank::Mixed, 1))
        {
            for (base, complexity) in
                contenders().filter(|&(base, complexity)| complexity > best.reach(base))
            {
                assert!(Priority::new(base, complexity, Rank::X, 0) > best);
            }
        }
    }
}
