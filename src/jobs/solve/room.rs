//! Whether the solves will fit on the disk.

use std::time::{Duration, Instant};

use super::task::Task;
use crate::adapters::store::{Ending, Record, Store};
use crate::engine::limit::Limit;
use crate::engine::prose::byte_size;
use crate::error::{Error, Result};
use crate::spelling::field;

/// With this much room for each solve, no sample is worth taking.
const AMPLE_BYTES: u64 = 64 << 10;
/// What a solve with its steps takes if none of the sample finishes in time.
const USUAL_BYTES: u64 = 1400;
/// What the write-ahead log holds beside the database when room is short.
const LOG_BYTES: u64 = 6 << 20;
const SAMPLE_SIZE: u64 = 64;
const SAMPLE_TIME: Duration = Duration::from_millis(100);

/// Fails if the tasks, each with the number of puzzles that it has left, would fill the disk.
pub fn check_room(store: &Store, tasks: &[(&Task, u64)]) -> Result<()> {
    let Some(room) = store.room()? else { return Ok(()) };
    if room / AMPLE_BYTES >= tasks.iter().map(|(_, left)| left).sum() {
        return Ok(());
    }
    let rows: u64 =
        tasks.iter().map(|&(task, left)| estimate(store, task, left)).sum::<Result<_>>()?;
    let needed = rows + rows.min(LOG_BYTES);
    if needed > room {
        let none = field("record").is("none");
        let advice = if tasks.iter().any(|(task, _)| task.ambition.record == Record::All) {
            format!(
                "Make room on the disk, or use {none}, which keeps the counts but not the steps"
            )
        } else {
            format!("Make room on the disk: even with {none} it will not fit")
        };
        return Err(Error::database(format!(
            "not enough disk space: the solves need about {} and {} is free. {advice}",
            byte_size(needed),
            byte_size(room)
        )));
    }
    Ok(())
}

/// The bytes that a task will add, judged from a few puzzles spread over the database.
fn estimate(store: &Store, task: &Task, left: u64) -> Result<u64> {
    let pending = task.pending(store)?;
    let puzzles = store.last_puzzle_id()?.unsigned_abs();
    let (mut worker, started) = (task.worker(), Instant::now());
    let mut sizes = Vec::new();
    // The stride is coprime to the size, so a sample cut short is still spread.
    for slot in (0..SAMPLE_SIZE.min(left)).map(|index| index * 39 % SAMPLE_SIZE) {
        let next = pending.after((slot * puzzles / SAMPLE_SIZE) as i64, 1)?.pop();
        let attempt =
            next.and_then(|puzzle| worker.solve(puzzle, Some(SAMPLE_TIME / 4), Limit::default()));
        let finished = attempt.filter(|attempt| attempt.record.ending == Ending::Finished);
        sizes.extend(finished.map(|attempt| attempt.record.stored_size()));
        if started.elapsed() > SAMPLE_TIME {
            break;
        }
    }
    let usual = if task.ambition.record == Record::All { USUAL_BYTES } else { USUAL_BYTES / 4 };
    Ok(left * sizes.iter().sum::<u64>().checked_div(sizes.len() as u64).unwrap_or(usual))
}
