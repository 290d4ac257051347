//! A value for each candidate of a graph.

use std::ops::{Index, IndexMut};

/// An array of `64 * W` values. Unlike a vector's, its place and length are known to the compiler, which
/// spares the inner loops two registers for each table. An index wraps, which spares them a test.
#[derive(Clone)]
pub struct Table<T, const W: usize>([[T; 64]; W]);

impl<T: Copy + Default, const W: usize> Default for Table<T, W> {
    fn default() -> Self {
        Self::filled(T::default())
    }
}

impl<T: Copy, const W: usize> Table<T, W> {
    /// The same value for each.
    #[inline(always)]
    pub fn filled(value: T) -> Self {
        Self([[value; 64]; W])
    }

    /// The first so many values.
    #[inline(always)]
    pub fn first(&self, count: usize) -> &[T] {
        &self.0.as_flattened()[..count]
    }
}

impl<T, const W: usize> Index<usize> for Table<T, W> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        debug_assert!(index < 64 * W);
        &self.0.as_flattened()[index % (64 * W)]
    }
}

impl<T, const W: usize> IndexMut<usize> for Table<T, W> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(index < 64 * W);
        &mut self.0.as_flattened_mut()[index % (64 * W)]
    }
}

/// Large buffers. They pass through the stack, so a caller that inlined this would touch as many pages each time.
#[cold]
#[inline(never)]
pub fn boxed<T: Default>() -> Box<T> {
    Box::default()
}
