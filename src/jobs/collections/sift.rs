//! Looking through stored puzzles for what SQL cannot tell.

use std::ops::ControlFlow;

use crate::Context;
use crate::engine::limit::{Limit, Stop};
use crate::error::Result;
use crate::jobs::generate::scramble;

/// How many puzzles are tested at once. It starts small, since a few often suffice.
const FIRST_BATCH: usize = 32;
const LARGEST_BATCH: usize = 1024;

/// A key that sorts ids into a random order, which depends on nothing but the seed.
pub fn drawn(seed: u64, id: i64) -> u64 {
    scramble(scramble(seed) ^ id.cast_unsigned())
}

/// Tests puzzles on the job's threads, and hands `take` what each test finds, in order, until it breaks.
pub fn sift<P: Sync, T: Send>(
    mut puzzles: impl Iterator<Item = Result<P>>,
    stage: &str,
    context: &Context,
    test: impl Fn(&P, Limit) -> Result<Option<T>, Stop> + Sync,
    mut take: impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (mut size, mut begun) = (FIRST_BATCH, None);
    loop {
        let batch = puzzles.by_ref().take(size).collect::<Result<Vec<_>>>()?;
        if batch.is_empty() {
            return Ok(());
        }
        let stage = begun.get_or_insert_with(|| context.stage(stage, None));
        // Only cancellation stops a test.
        let found = context.map(&batch, |puzzle| test(puzzle, context.limit(None)))?;
        context.check()?;
        for found in found.into_iter().flatten().flatten() {
            if take(found)?.is_break() {
                return Ok(());
            }
        }
        stage.advance(batch.len() as u64);
        size = LARGEST_BATCH.min(2 * size);
    }
}
