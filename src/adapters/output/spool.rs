//! Output to a reader that may stall, from a job that holds a database open.
//!
//! A writer can fold its log into the database only when nobody reads. So a job waits for a slow
//! reader, as any filter does, only while no writer is there. Once one is, the job finishes into a
//! temporary file, from which the reader is served.

use std::fs::File;
use std::io::{self, ErrorKind, Seek, Write};
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::thread;

use crossbeam_channel::{SendTimeoutError, Sender, bounded};

use crate::Context;
use crate::context::TICK;

/// How many writes may wait in memory.
const WAITING: usize = 4;

/// What the job writes to.
pub struct Backlog {
    sender: Sender<Vec<u8>>,
    /// All that was written since the job began to hurry.
    rest: Arc<OnceLock<File>>,
    locks: Vec<PathBuf>,
    context: Context,
}

/// Passes on to `stream` what `work` writes, and says how each ended. `work` must drop the backlog.
/// It is no longer held up once one of the files `locks` exists.
pub fn relay<T>(
    mut stream: impl Write + Send,
    locks: Vec<PathBuf>,
    context: &Context,
    work: impl FnOnce(Backlog) -> T,
) -> (io::Result<()>, T) {
    let ((sender, receiver), rest) =
        (bounded::<Vec<u8>>(WAITING), Arc::new(OnceLock::<File>::new()));
    let backlog = Backlog { sender, rest: rest.clone(), locks, context: context.clone() };
    let send = move || {
        for bytes in receiver {
            stream.write_all(&bytes)?;
            stream.flush()?;
        }
        if let Some(mut rest) = rest.get() {
            rest.rewind()?;
            io::copy(&mut rest, &mut stream)?;
        }
        stream.flush()
    };
    thread::scope(|scope| {
        let sending = scope.spawn(send);
        let done = work(backlog);
        (sending.join().unwrap_or_else(|panic| resume_unwind(panic)), done)
    })
}

impl Write for Backlog {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(mut rest) = self.rest.get() {
            // An empty write finds out whether the reader has left.
            return match self.sender.try_send(Vec::new()) {
                Err(refusal) if refusal.is_disconnected() => Err(ErrorKind::BrokenPipe.into()),
                _ => rest.write(bytes).map_err(in_temporary_folder),
            };
        }
        let mut waiting = bytes.to_vec();
        while !self.locks.iter().any(|lock| self.sender.is_full() && lock.exists()) {
            match self.sender.send_timeout(waiting, TICK) {
                Ok(()) => return Ok(bytes.len()),
                Err(SendTimeoutError::Timeout(unsent)) => waiting = unsent,
                Err(SendTimeoutError::Disconnected(_)) => return Err(ErrorKind::BrokenPipe.into()),
            }
            self.context.check().map_err(io::Error::other)?;
        }
        let file = tempfile::tempfile().map_err(in_temporary_folder)?;
        self.rest.get_or_init(|| file).write(bytes).map_err(in_temporary_folder)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Names the folder, which the user did not.
pub fn in_temporary_folder(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::new(error.kind(), format!("cannot keep the rows in {}: {error}", folder.display()))
}
