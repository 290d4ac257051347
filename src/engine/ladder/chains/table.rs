//! A value for each candidate of a graph.

use std::ops::{Deref, DerefMut};

/// An array of `64 * W` values. Unlike a vector's, its place and length are known to the compiler, which
/// spares the inner loops two registers for each table.
#[derive(Clone)]
pub struct Table<T, const W: usize>([[T; 64]; W]);

impl<T: Copy + Default, const W: usize> Default for Table<T, W> {
    fn default() -> Self {
        Self([[T::default(); 64]; W])
    }
}

impl<T, const W: usize> Deref for Table<T, W> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.0.as_flattened()
    }
}

impl<T, const W: usize> DerefMut for Table<T, W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.0.as_flattened_mut()
    }
}
