//! Whether the solves will fit on the disk.

use std::time::{Duration, Instant};

use anyhow::bail;
use indicatif::HumanBytes;

use super::Job;
use super::solve::Worker;
use crate::adapters::store::{Ending, Record, Store};
use crate::engine::limit::Limit;

/// With this much room for each solve, no sample is worth taking.
const AMPLE_BYTES: u64 = 64 << 10;
/// What a solve with its steps takes if none of the sample finishes in time.
const USUAL_BYTES: u64 = 1200;
/// What the write-ahead log holds beside the database when room is short.
const LOG_BYTES: u64 = 6 << 20;
const SAMPLE_SIZE: u64 = 64;
const SAMPLE_TIME: Duration = Duration::from_millis(100);

/// Fails if the jobs, each with the number of puzzles that it has left, would fill the disk.
pub fn check_room(store: &Store, jobs: &[(&Job, u64)]) -> anyhow::Result<()> {
    let Some(room) = store.room()? else { return Ok(()) };
    if room / AMPLE_BYTES >= jobs.iter().map(|(_, left)| left).sum() {
        return Ok(());
    }
    let rows: u64 =
        jobs.iter().map(|&(job, left)| estimate(store, job, left)).sum::<anyhow::Result<_>>()?;
    let needed = rows + rows.min(LOG_BYTES);
    if needed > room {
        let advice = if jobs.iter().any(|(job, _)| job.ambition.record == Record::All) {
            "Make room on the disk, or use --record none, which keeps the counts but not the steps"
        } else {
            "Make room on the disk: even with --record none it will not fit"
        };
        bail!(
            "not enough disk space: the solves need about {} and {} is free. {advice}",
            HumanBytes(needed),
            HumanBytes(room)
        );
    }
    Ok(())
}

/// The bytes that a job will add, judged from a few puzzles spread over the database.
fn estimate(store: &Store, job: &Job, left: u64) -> anyhow::Result<u64> {
    let pending = store.pending(&job.run, job.ambition)?;
    let puzzles = store.puzzle_count()?;
    let (mut worker, started) = (Worker::new(job), Instant::now());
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
    let usual = if job.ambition.record == Record::All { USUAL_BYTES } else { USUAL_BYTES / 4 };
    Ok(left * sizes.iter().sum::<u64>().checked_div(sizes.len() as u64).unwrap_or(usual))
}
