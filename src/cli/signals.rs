//! Ctrl-C, and the signals that ask a process to end, as the cancellation of its job.

#[cfg(not(unix))]
pub use other::Signalled;
#[cfg(unix)]
pub use unix::Signalled;

#[cfg(not(unix))]
mod other {
    use std::io;

    use crate::Context;

    /// The code that shells give to a command ended by Ctrl-C.
    const INTERRUPTED: i32 = 130;

    /// Whether the process was asked to end.
    #[derive(Default)]
    pub struct Signalled(std::sync::OnceLock<Context>);

    impl Signalled {
        /// Cancels `context` at the first Ctrl-C, and ends the process at the second.
        pub fn watch(&self, context: &Context) -> io::Result<()> {
            let context = self.0.get_or_init(|| context.clone()).clone();
            let handler = move || match context.is_cancelled() {
                true => std::process::exit(INTERRUPTED),
                false => context.cancel(),
            };
            ctrlc::set_handler(handler).map_err(io::Error::other)
        }

        /// Ends the process, if it was asked to.
        pub fn obey(&self) {
            if self.0.get().is_some_and(Context::is_cancelled) {
                std::process::exit(INTERRUPTED);
            }
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::io::{self, IsTerminal};
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;

    use crate::Context;
    use crate::context::TICK;

    /// A signal this soon after the first is the same request: GNU `timeout` sends each twice.
    const ECHO: Duration = Duration::from_secs(1);
    /// How long a cancelled job may sit behind a reader of standard output that takes nothing.
    const STALL: Timespec = Timespec { tv_sec: 0, tv_nsec: 500_000_000 };

    /// The signal that asked the process to end, or 0.
    #[derive(Clone, Default)]
    pub struct Signalled(Arc<AtomicUsize>);

    impl Signalled {
        /// Cancels `context` at the first signal. A signal that the process was told to ignore, as by
        /// `nohup`, stays ignored.
        pub fn watch(&self, context: &Context) -> io::Result<()> {
            // Unless it is handled, a file size limit kills the process instead of failing the write.
            signal_hook::flag::register(SIGXFSZ, Arc::default())?;
            let ignored = ignored();
            let caught =
                [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|n| ignored >> (n - 1) & 1 == 0);
            let signals = Signals::new(caught.clone())?;
            for signal in caught {
                signal_hook::flag::register_usize(signal, self.0.clone(), signal as usize)?;
            }
            let (own, context) = (self.clone(), context.clone());
            std::thread::Builder::new().spawn(move || own.cancel_on(signals, &context)).map(drop)
        }

        /// Dies of the signal, if one came. Only that tells a shell to stop its loop or its script.
        pub fn obey(&self) {
            let signal = self.0.load(Ordering::SeqCst) as i32;
            if signal != 0 {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }

        /// Cancels the job, which then ends the process in good order unless it is stuck or hurried.
        fn cancel_on(&self, mut signals: Signals, context: &Context) {
            let first = signals.forever().next().unwrap_or(SIGINT);
            self.0.store(first as usize, Ordering::SeqCst);
            context.cancel();
            // Ticks are counted, so that an echo is still one if this thread is kept waiting.
            for tick in 1.. {
                std::thread::sleep(TICK);
                let is_hurried = signals.pending().any(|n| n == SIGINT) && TICK * tick > ECHO;
                let stdout = io::stdout();
                if is_hurried
                    || poll(&mut [PollFd::new(&stdout, PollFlags::OUT)], Some(&STALL)) == Ok(0)
                {
                    self.obey();
                }
            }
        }
    }

    /// A bit for each signal that is ignored, as Linux lists them. Elsewhere a hangup counts as ignored
    /// unless an output is a terminal, which under `nohup` none is.
    fn ignored() -> u64 {
        let listed = std::fs::read_to_string("/proc/self/status").ok().and_then(|status| {
            let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
            u64::from_str_radix(mask.trim(), 16).ok()
        });
        let is_detached = || !io::stdout().is_terminal() && !io::stderr().is_terminal();
        listed.unwrap_or_else(|| u64::from(is_detached()) << (SIGHUP - 1))
    }
}
