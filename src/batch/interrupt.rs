//! Ctrl-C as a request to stop and keep what is finished.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use crate::limit::Limit;

static RAISED: AtomicBool = AtomicBool::new(false);
static CATCHERS: AtomicUsize = AtomicUsize::new(0);

/// The exit code that shells give to a command ended by Ctrl-C.
const ENDED_BY_SIGNAL: i32 = 130;

/// The work was stopped on request.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// While one of these lives, Ctrl-C raises the flag. Otherwise it ends the process at once.
pub struct Catch(());

/// Starts catching Ctrl-C and the signals that ask a process to end. A second one is not caught.
pub fn catch() -> Catch {
    static HANDLER: Once = Once::new();
    CATCHERS.fetch_add(1, Ordering::SeqCst);
    HANDLER.call_once(|| {
        // Without a handler the signal kills the process, which loses only uncommitted work.
        let _ = ctrlc::set_handler(|| {
            if RAISED.swap(true, Ordering::SeqCst) || CATCHERS.load(Ordering::SeqCst) == 0 {
                std::process::exit(ENDED_BY_SIGNAL);
            }
        });
    });
    Catch(())
}

impl Drop for Catch {
    fn drop(&mut self) {
        CATCHERS.fetch_sub(1, Ordering::SeqCst);
    }
}

/// The limit for one puzzle: `timeout` from now, an interrupt, or the failure of its pipeline.
pub fn limit(timeout: Option<Duration>) -> Limit {
    Limit::new(timeout, &RAISED)
}

/// Fails once the flag is raised.
pub fn check() -> Result<(), Interrupted> {
    if RAISED.load(Ordering::Relaxed) { Err(Interrupted) } else { Ok(()) }
}

/// Makes all work under a [`limit`] give up, for the rest of the process.
pub(super) fn raise() {
    RAISED.store(true, Ordering::SeqCst);
}

/// Commits work that ended well or was interrupted, and passes on how it ended. After any other
/// failure the open transaction may hold half of something.
pub(super) fn keeping_work(
    ended: anyhow::Result<()>,
    commit: impl FnOnce() -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    match ended {
        Ok(()) => commit(),
        Err(error) if error.is::<Interrupted>() => {
            commit()?;
            anyhow::bail!("interrupted. What was finished is kept: run the command again to go on")
        }
        Err(error) => Err(error),
    }
}
