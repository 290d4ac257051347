//! Sets of digits, houses and positions: one small bitset, typed so that they cannot be mixed up.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// Something that a [`Set`] can hold.
pub trait Member: Copy {
    /// The member's bit.
    fn index(self) -> usize;
    /// The member that owns a bit.
    fn from_index(index: usize) -> Self;
}

/// The unsigned integer behind a [`Set`].
pub trait Word: Copy + Eq + BitAnd<Output = Self> + BitOr<Output = Self> {
    /// No bit set.
    const ZERO: Self;
    /// Only the given bit set.
    fn bit(index: usize) -> Self;
    /// The bits of `self` that `other` lacks.
    fn and_not(self, other: Self) -> Self;
    /// All but the lowest set bit.
    fn without_lowest(self) -> Self;
    /// The index of the lowest set bit.
    fn lowest(self) -> usize;
    /// How many bits are set.
    fn count(self) -> usize;
}

macro_rules! impl_word {
    ($($word:ty),*) => {$(
        impl Word for $word {
            const ZERO: Self = 0;
            #[inline(always)]
            fn bit(index: usize) -> Self { 1 << index }
            #[inline(always)]
            fn and_not(self, other: Self) -> Self { self & !other }
            #[inline(always)]
            fn without_lowest(self) -> Self { self & self.wrapping_sub(1) }
            #[inline(always)]
            fn lowest(self) -> usize { self.trailing_zeros() as usize }
            #[inline(always)]
            fn count(self) -> usize { self.count_ones() as usize }
        }
    )*};
}
impl_word!(u16, u32, u64, u128);

/// A set of `T` in the bits of `W`. It iterates in ascending order, so that a puzzle always takes
/// the same solve path.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Set<T, W>(W, PhantomData<T>);

impl<T: Member, W: Word> Set<T, W> {
    /// The set with no member.
    pub const EMPTY: Self = Self::from_bits(W::ZERO);

    /// The set with these bits. Bits that no member owns must be clear.
    #[inline(always)]
    pub const fn from_bits(bits: W) -> Self {
        Self(bits, PhantomData)
    }

    /// The raw bits.
    #[inline(always)]
    pub const fn bits(self) -> W {
        self.0
    }

    /// The set of one member.
    #[inline(always)]
    pub fn of(member: T) -> Self {
        Self::from_bits(W::bit(member.index()))
    }

    /// How many members there are.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count()
    }

    /// Whether there is no member.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == W::ZERO
    }

    /// Whether there are two members or more.
    #[inline(always)]
    pub fn has_several(self) -> bool {
        self.0.without_lowest() != W::ZERO
    }

    /// Whether `member` is in the set.
    #[inline(always)]
    pub fn contains(self, member: T) -> bool {
        self.intersects(Self::of(member))
    }

    /// Whether the sets share a member.
    #[inline(always)]
    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// Whether every member is also in `other`.
    #[inline(always)]
    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    /// The lowest member.
    #[inline(always)]
    pub fn first(self) -> Option<T> {
        (!self.is_empty()).then(|| T::from_index(self.0.lowest()))
    }

    /// The member, if there is exactly one.
    #[inline(always)]
    pub fn only(self) -> Option<T> {
        if self.has_several() { None } else { self.first() }
    }

    /// This set and `member`.
    #[inline(always)]
    pub fn with(self, member: T) -> Self {
        self | Self::of(member)
    }

    /// This set less `member`.
    #[inline(always)]
    pub fn without(self, member: T) -> Self {
        self - Self::of(member)
    }

    /// Adds `member`.
    #[inline(always)]
    pub fn insert(&mut self, member: T) {
        *self = self.with(member);
    }

    /// Takes `member` out, if it is there.
    #[inline(always)]
    pub fn remove(&mut self, member: T) {
        *self = self.without(member);
    }

    /// The members in ascending order.
    #[inline(always)]
    pub fn iter(self) -> Members<T, W> {
        Members(self)
    }
}

/// The members of a [`Set`] in ascending order.
#[derive(Clone)]
pub struct Members<T, W>(Set<T, W>);

impl<T: Member, W: Word> Members<T, W> {
    /// The members that are still to come.
    #[inline(always)]
    pub fn rest(&self) -> Set<T, W> {
        self.0
    }
}

impl<T: Member, W: Word> Iterator for Members<T, W> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        let member = self.0.first()?;
        self.0 = Set::from_bits(self.0.bits().without_lowest());
        Some(member)
    }
}

impl<T: Member, W: Word> IntoIterator for Set<T, W> {
    type Item = T;
    type IntoIter = Members<T, W>;

    #[inline(always)]
    fn into_iter(self) -> Members<T, W> {
        self.iter()
    }
}

impl<T: Member, W: Word> FromIterator<T> for Set<T, W> {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        members.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl<T: Member, W: Word> Default for Set<T, W> {
    #[inline(always)]
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Member + std::fmt::Debug, W: Word> std::fmt::Debug for Set<T, W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl<T: Member, W: Word> BitAnd for Set<T, W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::from_bits(self.0 & other.0)
    }
}

impl<T: Member, W: Word> BitOr for Set<T, W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::from_bits(self.0 | other.0)
    }
}

impl<T: Member, W: Word> Sub for Set<T, W> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_bits(self.0.and_not(other.0))
    }
}

impl<T: Member, W: Word> BitAndAssign for Set<T, W> {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<T: Member, W: Word> BitOrAssign for Set<T, W> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<T: Member, W: Word> SubAssign for Set<T, W> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
