//! Sixteen words that are worked on as one vector, often a word for each digit.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Shl, Shr};

use wide::u16x16;

/// Sixteen words. `wide` fixes its vectors' width when it is compiled, but loops over a plain array take
/// the widest that each copy of a function allows.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Words(pub [u16; 16]);

impl Words {
    /// No bit in any word.
    pub const ZERO: Self = Self([0; 16]);

    /// The same bits in each word.
    #[inline(always)]
    pub fn each(bits: u16) -> Self {
        Self([bits; 16])
    }

    /// Each word less its lowest bit.
    #[inline(always)]
    pub fn without_lowest(self) -> Self {
        self.with(self, |word, _| word & word.wrapping_sub(1))
    }

    /// Every bit in the words that have none, and none in the others.
    #[inline(always)]
    pub fn where_zero(self) -> Self {
        self.with(self, |word, _| u16::from(word == 0).wrapping_neg())
    }

    /// A bit for each word that has any.
    #[inline(always)]
    pub fn occupied(self) -> u16 {
        !u16x16::new(self.0).simd_eq(u16x16::ZERO).to_bitmask() as u16
    }

    #[inline(always)]
    fn with(mut self, other: Self, join: impl Fn(u16, u16) -> u16) -> Self {
        for lane in 0..16 {
            self.0[lane] = join(self.0[lane], other.0[lane]);
        }
        self
    }
}

impl BitAnd for Words {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.with(other, |one, other| one & other)
    }
}

impl BitOr for Words {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.with(other, |one, other| one | other)
    }
}

impl Not for Words {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self.with(self, |word, _| !word)
    }
}

impl Shl<usize> for Words {
    type Output = Self;
    #[inline(always)]
    fn shl(self, by: usize) -> Self {
        self.with(self, |word, _| word << by)
    }
}

impl Shr<usize> for Words {
    type Output = Self;
    #[inline(always)]
    fn shr(self, by: usize) -> Self {
        self.with(self, |word, _| word >> by)
    }
}

impl BitAndAssign for Words {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl BitOrAssign for Words {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
