//! Numbers what the layouts find, and passes it to the sink.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Entry, Fault, Item, Place, Sink};

/// Why reading does not go on.
#[derive(Debug)]
pub enum Halt {
    /// The sink wants no more.
    Stopped,
    /// The rest of this file or member cannot be read.
    Refused { line: Option<u64>, message: String },
}

/// The result of a piece of reading.
pub type Flow<T = ()> = Result<T, Halt>;

impl Halt {
    /// A fault of the whole file.
    pub fn file(message: impl ToString) -> Self {
        Self::Refused { line: None, message: message.to_string() }
    }

    /// A fault on one line that makes the rest unreadable.
    pub fn at(line: u64, cause: impl std::fmt::Display) -> Self {
        Self::Refused { line: Some(line), message: format!("{cause}; the rest is not read") }
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::file(error)
    }
}

/// The way to the sink. The latest entry is held back, since the lines below may add to it.
pub struct Emitter<'s> {
    sink: &'s mut dyn Sink,
    ordinal: u64,
    member: Option<Arc<str>>,
    held: Option<(u64, Entry)>,
}

impl<'s> Emitter<'s> {
    pub fn new(sink: &'s mut dyn Sink) -> Self {
        Self { sink, ordinal: 0, member: None, held: None }
    }

    /// How many items there have been.
    pub fn count(&self) -> u64 {
        self.ordinal + u64::from(self.held.is_some())
    }

    /// The archive member being read.
    pub fn member(&self) -> Option<&str> {
        self.member.as_deref()
    }

    /// Runs `read` on a file or an archive member. It is a fault if that is refused or finds
    /// nothing, and only [`Halt::Stopped`] is passed on.
    pub fn file(&mut self, member: Option<&str>, read: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let outer = std::mem::replace(&mut self.member, member.map(Arc::from));
        let before = self.count();
        let refusal = match read(self) {
            Err(Halt::Stopped) => return Err(Halt::Stopped),
            Err(Halt::Refused { line, message }) => Some((line, message)),
            Ok(()) => (self.count() == before).then(|| (None, "no puzzles found".to_owned())),
        };
        self.release()?;
        if let Some((line, message)) = refusal {
            self.send(line, Err(Fault::format(message, "")))?;
        }
        self.member = outer;
        Ok(())
    }

    pub fn entry(&mut self, line: u64, entry: Entry) -> Flow {
        self.release()?;
        self.held = Some((line, entry));
        Ok(())
    }

    pub fn fault(&mut self, line: u64, message: impl ToString, text: &str) -> Flow {
        self.release()?;
        self.send(Some(line), Err(Fault::format(message, text)))
    }

    /// The latest entry, unless it has been passed on.
    pub fn latest(&mut self) -> Option<&mut Entry> {
        self.held.as_mut().map(|(_, entry)| entry)
    }

    /// Passes the latest entry on.
    pub fn release(&mut self) -> Flow {
        self.held.take().map_or(Ok(()), |(line, entry)| self.send(Some(line), Ok(entry)))
    }

    /// Tells the sink that the reader is about to wait.
    pub fn idle(&mut self) -> Flow {
        flow(self.sink.idle())
    }

    fn send(&mut self, line: Option<u64>, content: Result<Entry, Fault>) -> Flow {
        self.ordinal += 1;
        let place = Place { ordinal: self.ordinal, member: self.member.clone(), line };
        flow(self.sink.item(Item { place, content }))
    }
}

fn flow(answer: ControlFlow<()>) -> Flow {
    answer.continue_value().ok_or(Halt::Stopped)
}
