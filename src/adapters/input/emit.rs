//! Numbers what the layouts find, and passes it to the sink.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::bytes::Watch;
use super::item::{Entry, Fault, Item, Place, Sink};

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
    /// Ends the message of a fault that ends its file.
    pub const REST: &str = "; the rest is not read";

    /// A fault of the whole file.
    pub fn file(message: impl ToString) -> Self {
        Self::Refused { line: None, message: message.to_string() }
    }

    /// A fault on one line that makes the rest unreadable.
    pub fn at(line: u64, cause: impl std::fmt::Display) -> Self {
        Self::Refused { line: Some(line), message: format!("{cause}{}", Self::REST) }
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
    watch: &'s Watch,
    ordinal: u64,
    member: Option<Arc<str>>,
    held: Option<(u64, Entry)>,
}

impl<'s> Emitter<'s> {
    /// The fault of a file with nothing like a puzzle.
    pub const NOTHING: &'static str = "no puzzles found";

    /// Runs `read` on a whole source. After a failure of the system, that is the last item.
    pub fn source(
        sink: &'s mut dyn Sink,
        watch: &'s Watch,
        read: impl FnOnce(&mut Self) -> Flow,
    ) -> ControlFlow<()> {
        let mut out = Self { sink, watch, ordinal: 0, member: None, held: None };
        match (out.file(None, read), watch.trouble()) {
            (Err(Halt::Stopped), _) => ControlFlow::Break(()),
            (_, Some(trouble)) => {
                let place = Place { ordinal: out.ordinal + 1, member: None, line: None };
                let fault = Fault { reason: Fault::SYSTEM, ..Fault::format(trouble, "") };
                out.sink.item(Item { place, content: Err(fault) })
            }
            _ => ControlFlow::Continue(()),
        }
    }

    /// Passes on a grid or a fault.
    pub fn item(&mut self, line: u64, content: Result<Entry, Fault>) -> Flow {
        self.send(Some(line), content)
    }

    /// Tells of a grid that is passed over.
    pub fn skipped(&mut self, line: u64, message: String) -> Flow {
        let place =
            Place { ordinal: self.ordinal + 1, member: self.member.clone(), line: Some(line) };
        flow(self.sink.skipped(place, message))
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
            Ok(()) => (self.count() == before).then(|| (None, Self::NOTHING.to_owned())),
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
        // What is made of a text that the system cut short may not be what the whole would give.
        if let Some(trouble) = self.watch.trouble() {
            return Err(Halt::file(trouble));
        }
        self.ordinal += 1;
        let place = Place { ordinal: self.ordinal, member: self.member.clone(), line };
        flow(self.sink.item(Item { place, content }))
    }
}

fn flow(answer: ControlFlow<()>) -> Flow {
    answer.continue_value().ok_or(Halt::Stopped)
}
