//! A set of a graph's candidates, in as many words as the graph needs.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub};

/// A set of numbers below `64 * W`. With four words, each operation is one AVX2 instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(32))]
pub struct Bits<const W: usize>([u64; W]);

/// The most words that a set has.
pub const WIDEST: usize = 12;

/// For each bit of a word, the set of all numbers below it, that word being the one at [`WIDEST`]. Any set
/// is a window on a row, and reading that is quicker than building it.
static BELOW: [[u64; 2 * WIDEST]; 64] = rows(u64::MAX);
/// Likewise, the set of that bit alone.
static ONE: [[u64; 2 * WIDEST]; 64] = rows(0);

const fn rows(lower: u64) -> [[u64; 2 * WIDEST]; 64] {
    let (mut rows, mut bit) = ([[0; 2 * WIDEST]; 64], 0);
    while bit < 64 {
        let mut word = 0;
        while word < WIDEST {
            (rows[bit][word], word) = (lower, word + 1);
        }
        (rows[bit][WIDEST], bit) = ((1_u64 << bit).wrapping_add(lower), bit + 1);
    }
    rows
}

impl<const W: usize> Bits<W> {
    /// The empty set.
    pub const EMPTY: Self = Self([0; W]);

    /// `array::from_fn` is not always inlined into a function compiled for wider instructions.
    #[inline(always)]
    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        let mut set = Self::EMPTY;
        for index in 0..W {
            set.0[index] = word(index);
        }
        set
    }

    /// The set of one number. It is read whole: a wide load just after a narrow store would stall.
    #[inline(always)]
    pub fn of(index: usize) -> Self {
        Self::from_words(|word| ONE[index % 64][WIDEST - index / 64 % W + word])
    }

    /// The numbers below `end`, which is itself below `64 * W`.
    #[inline(always)]
    pub fn below(end: usize) -> Self {
        Self::from_words(|word| BELOW[end % 64][WIDEST - end / 64 % W + word])
    }

    /// Whether `index` is in the set.
    #[inline(always)]
    pub fn has(&self, index: usize) -> bool {
        self.0[index / 64 % W] >> (index % 64) & 1 != 0
    }

    /// Adds `index`.
    #[inline(always)]
    pub fn insert(&mut self, index: usize) {
        self.0[index / 64 % W] |= 1 << (index % 64);
    }

    /// This set if `condition` holds, or else the empty one, without a branch.
    #[inline(always)]
    pub fn only_if(self, condition: bool) -> Self {
        // A mask made of the condition is compiled to a branch.
        *select_unpredictable(condition, &self, &Self::EMPTY)
    }

    /// Whether there is no member.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// How many members there are.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The members in ascending order.
    #[inline(always)]
    pub fn iter(self) -> Ones<W> {
        let occupied = (0..W).fold(0, |mask, word| mask | u32::from(self.0[word] != 0) << word);
        Ones { words: self.0, occupied }
    }
}

/// The members of a [`Bits`]. It moves between words without a branch, which would be mispredicted.
pub struct Ones<const W: usize> {
    words: [u64; W],
    occupied: u32,
}

impl<const W: usize> Iterator for Ones<W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.occupied == 0 {
            return None;
        }
        let word = self.occupied.trailing_zeros() as usize % W;
        let bits = self.words[word];
        self.words[word] = bits & (bits - 1);
        self.occupied &= self.occupied - u32::from(bits & (bits - 1) == 0);
        Some(64 * word + bits.trailing_zeros() as usize)
    }
}

impl<const W: usize> From<[u64; W]> for Bits<W> {
    #[inline(always)]
    fn from(words: [u64; W]) -> Self {
        Self(words)
    }
}

impl<const W: usize> Default for Bits<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const W: usize> BitAnd for Bits<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::from_words(|word| self.0[word] & other.0[word])
    }
}

impl<const W: usize> BitOr for Bits<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::from_words(|word| self.0[word] | other.0[word])
    }
}

impl<const W: usize> Sub for Bits<W> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_words(|word| self.0[word] & !other.0[word])
    }
}

impl<const W: usize> BitAndAssign for Bits<W> {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<const W: usize> BitOrAssign for Bits<W> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
