//! The digits 1 to 9.

use std::fmt;

use super::bitset::{Member, Set};

/// A digit from 1 to 9.
///
/// ```
/// assert_eq!(ninefold::Digit::new(9).map(ninefold::Digit::get), Some(9));
/// assert_eq!(ninefold::Digit::new(0), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digit(u8);

/// A set of digits. Bit 0 is the digit 1.
pub type Digits = Set<Digit, u16>;

impl Digits {
    /// All nine digits.
    pub const ALL: Self = Self::from_bits(0x1ff);
}

impl Digit {
    /// The digit with this value, if it is from 1 to 9.
    #[inline]
    pub const fn new(value: u8) -> Option<Self> {
        if matches!(value, 1..=9) { Some(Self(value - 1)) } else { None }
    }

    /// The value, from 1 to 9.
    #[inline]
    pub const fn get(self) -> u8 {
        self.0 + 1
    }

    /// The digit whose value is `index + 1`.
    #[inline(always)]
    pub(crate) const fn at(index: usize) -> Self {
        debug_assert!(index < 9);
        Self(index as u8)
    }

    /// The value less one, for indexing.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The nine digits in ascending order.
    #[inline(always)]
    pub(crate) fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..9).map(Self)
    }
}

impl Member for Digit {
    #[inline(always)]
    fn index(self) -> usize {
        self.index()
    }

    #[inline(always)]
    fn from_index(index: usize) -> Self {
        Self::at(index)
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl fmt::Debug for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
