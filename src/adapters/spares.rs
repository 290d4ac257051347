//! What is dear to make, kept for whichever thread needs one next.

use std::sync::{Mutex, PoisonError};

use crate::error::Result;

/// Those that no thread is using.
pub struct Spares<T>(Mutex<Vec<T>>);

impl<T> Default for Spares<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Spares<T> {
    /// Lends one to `work`, which is made if none is idle.
    pub fn lend<R>(
        &self,
        make: impl FnOnce() -> Result<T>,
        work: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<R> {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut own = spare.map_or_else(make, Ok)?;
        let done = work(&mut own);
        idle().push(own);
        done
    }
}
