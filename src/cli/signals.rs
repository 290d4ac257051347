//! Ctrl-C, and the signals that ask a process to end, as the cancellation of its job.

use std::io;

use crate::Context;

/// Cancels `context` at the first signal. A signal that the process was told to ignore, as by `nohup`,
/// stays ignored.
#[cfg(unix)]
pub fn cancel_on_signal(context: &Context) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // Unless it is handled, a file size limit kills the process instead of failing the write.
    signal_hook::flag::register(SIGXFSZ, std::sync::Arc::default())?;
    // Where the system does not say, a hangup is left to do as it would without us.
    let ignored = unix::ignored().unwrap_or(1 << (SIGHUP - 1));
    let caught = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|n| ignored >> (n - 1) & 1 == 0);
    let signals = signal_hook::iterator::Signals::new(caught)?;
    let context = context.clone();
    std::thread::Builder::new().spawn(move || unix::watch(signals, &context)).map(drop)
}

/// Cancels `context` at the first Ctrl-C, and ends the process at the second.
#[cfg(not(unix))]
pub fn cancel_on_signal(context: &Context) -> io::Result<()> {
    let context = context.clone();
    let handler = move || if context.is_cancelled() { end_now() } else { context.cancel() };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

/// Ends the process with the code that shells give to a command ended by Ctrl-C.
fn end_now() -> ! {
    std::process::exit(130)
}

#[cfg(unix)]
mod unix {
    use std::time::{Duration, Instant};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use signal_hook::consts::SIGINT;
    use signal_hook::iterator::Signals;

    use crate::Context;
    use crate::context::TICK;

    /// A signal this soon after the first is the same request: GNU `timeout` sends each twice.
    const ECHO: Duration = Duration::from_secs(1);
    /// How long a cancelled job may sit behind a reader of standard output that takes nothing.
    const STALL: Timespec = Timespec { tv_sec: 0, tv_nsec: 500_000_000 };

    /// A bit for each signal that is ignored, as Linux lists them.
    pub fn ignored() -> Option<u64> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u64::from_str_radix(mask.trim(), 16).ok()
    }

    /// Cancels the job, which then ends the process in good order unless it is stuck or hurried.
    pub fn watch(mut signals: Signals, context: &Context) {
        signals.forever().next();
        context.cancel();
        let asked = Instant::now();
        loop {
            std::thread::sleep(TICK);
            let is_hurried = signals.pending().any(|n| n == SIGINT) && asked.elapsed() > ECHO;
            let stdout = std::io::stdout();
            if is_hurried
                || poll(&mut [PollFd::new(&stdout, PollFlags::OUT)], Some(&STALL)) == Ok(0)
            {
                super::end_now();
            }
        }
    }
}
