//! Numbers what the resolver makes of a source, and passes it to the sink.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::bytes::Watch;
use super::cells::LAYOUTS;
use super::fields;
use super::item::{Entry, Fault, Item, Place, Scope, Sink};

/// Why reading does not go on.
#[derive(Debug)]
pub enum Halt {
    /// The sink wants no more.
    Stopped,
    /// This file or member holds nothing like a puzzle.
    Barren(String),
    /// Its bytes end early or make no sense.
    Damaged(String),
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
        Self::Damaged(error.to_string())
    }
}

/// The way to the sink.
pub struct Emitter<'s> {
    sink: &'s mut dyn Sink,
    pub watch: &'s Watch,
    ordinal: u64,
    member: Option<Arc<str>>,
    /// How the file or member is being read, for the summary.
    pub format: &'static str,
    /// Fields that every entry of the source has.
    pub around: &'s [(String, String)],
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
        let mut out = Self { sink, watch, ordinal: 0, member: None, format: "text", around: &[] };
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
    pub fn item(&mut self, line: u64, mut content: Result<Entry, Fault>) -> Flow {
        let own =
            content.as_mut().map_or_else(|fault| &mut fault.fields, |entry| &mut entry.fields);
        for (name, value) in self.around {
            if !fields::has(own, name) {
                fields::add_text(own, name, value);
            }
        }
        self.send(Some(line), content)
    }

    /// Tells of a grid that is passed over.
    pub fn skipped(&mut self, line: u64, message: String) -> Flow {
        let place =
            Place { ordinal: self.ordinal + 1, member: self.member.clone(), line: Some(line) };
        flow(self.sink.skipped(place, message))
    }

    /// Runs `read` on a file or an archive member. It is a fault if that is refused or finds
    /// nothing, and only [`Halt::Stopped`] is passed on.
    pub fn file(&mut self, member: Option<&str>, read: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.within(member, |out| {
            let before = out.ordinal;
            let (read, format) = (read(out), std::mem::take(&mut out.format));
            if out.ordinal == before {
                let seen = if format.is_empty() { "an archive" } else { format };
                let message = format!("{} in {seen}; {LAYOUTS} read", Self::NOTHING);
                return read.and(Err(Halt::Barren(message)));
            } else if !format.is_empty() {
                out.sink.read_as(format);
            }
            read
        })
    }

    /// As [`Emitter::file`], for a sheet or a table, which need not hold puzzles.
    pub fn part(&mut self, member: Option<&str>, read: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.within(member, |out| match read(out) {
            Err(Halt::Barren(message)) => out.skipped(1, message),
            other => other,
        })
    }

    fn within(&mut self, member: Option<&str>, read: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let name = match (&self.member, member) {
            (Some(outer), Some(inner)) => Some(format!("{outer}/{inner}").into()),
            (_, member) => member.map(Arc::from),
        };
        let (outer, before) = (std::mem::replace(&mut self.member, name), self.ordinal);
        let ended = read(self);
        let cut_or = |scope| if self.ordinal > before { Scope::Rest } else { scope };
        let refusal = match ended {
            Ok(()) => None,
            Err(Halt::Stopped) => return ended,
            Err(Halt::Barren(message)) => Some((None, message, cut_or(Scope::Barren))),
            Err(Halt::Damaged(message)) => Some((None, message, Scope::Rest)),
            Err(Halt::Refused { line, message }) => Some((line, message, cut_or(Scope::Item))),
        };
        if let Some((line, message, scope)) = refusal {
            self.send(line, Err(Fault { scope, ..Fault::format(message, "") }))?;
        }
        self.member = outer;
        Ok(())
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
