//! Handing items to the workers a few at a time, since an easy puzzle takes little longer than the handing.

use std::ops::ControlFlow;

use crate::jobs::Feeder;

/// So many items go singly at first, which keeps every worker busy on a short list of hard puzzles.
const SINGLY: u64 = 1024;
/// How many then go together, unless they hold this many bytes besides themselves.
const BATCH: usize = 16;
const BATCH_BYTES: usize = 4096;

/// Gathers items into batches for a feeder.
pub struct Batcher<'a, T> {
    feeder: &'a mut Feeder<Vec<T>>,
    waiting: Vec<T>,
    bytes: usize,
    count: u64,
}

impl<'a, T> Batcher<'a, T> {
    /// A batcher with nothing waiting.
    pub fn new(feeder: &'a mut Feeder<Vec<T>>) -> Self {
        Self { feeder, waiting: Vec::new(), bytes: 0, count: 0 }
    }

    /// Adds an item that holds this many bytes. Breaks when no more are wanted.
    pub fn push(&mut self, item: T, bytes: usize) -> ControlFlow<()> {
        let size = if self.count < SINGLY { 1 } else { BATCH };
        self.waiting.reserve_exact(size - self.waiting.len());
        self.waiting.push(item);
        (self.bytes, self.count) = (self.bytes + bytes, self.count + 1);
        if self.waiting.len() < size && self.bytes < BATCH_BYTES {
            ControlFlow::Continue(())
        } else {
            self.flush()
        }
    }

    /// Hands over what is waiting.
    pub fn flush(&mut self) -> ControlFlow<()> {
        if self.waiting.is_empty() {
            return ControlFlow::Continue(());
        }
        self.feeder.feed_bulky(std::mem::take(&mut self.waiting), std::mem::take(&mut self.bytes))
    }
}
