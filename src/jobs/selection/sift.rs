//! Looking through stored puzzles for what SQL cannot tell.

use std::ops::ControlFlow;

use crate::Context;
use crate::adapters::store::Store;
use crate::engine::board::Puzzle;
use crate::engine::limit::{Limit, Stop};
use crate::error::Result;
use crate::jobs::generate::scramble;

/// How many puzzles are tested at once. It starts small, since a few often suffice.
const FIRST_BATCH: usize = 32;
const LARGEST_BATCH: usize = 1024;

/// Tests puzzles on the job's threads, and hands `take` what each test finds until it breaks. The
/// order is random, and depends on nothing but the seed and the ids.
pub fn sift<T: Send>(
    store: &Store,
    mut ids: Vec<i64>,
    seed: u64,
    stage: &str,
    context: &Context,
    test: impl Fn(i64, Puzzle, Limit) -> Result<Option<T>, Stop> + Sync,
    mut take: impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let stage = context.stage(stage, Some(ids.len() as u64));
    let key = scramble(seed);
    ids.sort_unstable_by_key(|&id| scramble(key ^ id.cast_unsigned()));
    let (mut rest, mut size) = (&ids[..], FIRST_BATCH);
    while !rest.is_empty() {
        let batch;
        (batch, rest) = rest.split_at(size.min(rest.len()));
        size = LARGEST_BATCH.min(2 * size);
        let puzzles = batch.iter().map(|&id| Ok((id, store.stored_puzzle(id)?)));
        let puzzles = puzzles.collect::<Result<Vec<_>>>()?;
        // Only cancellation stops a test, and `map` reports that.
        let found = context.map(&puzzles, |&(id, puzzle)| test(id, puzzle, context.limit(None)))?;
        for found in found.into_iter().flatten().flatten() {
            if take(found)?.is_break() {
                return Ok(());
            }
        }
        stage.advance(batch.len() as u64);
    }
    Ok(())
}
