//! Handing a source's items to the caller.

use std::io;
use std::ops::ControlFlow;

use super::emit::Emitter;
use super::source::Opened;
use super::{Item, ReadOptions, Source, container};

/// Takes the items of a source as they are read. Any `FnMut(Item) -> ControlFlow<()>` is one.
pub trait Sink {
    /// Takes the next item, and says whether to go on.
    fn item(&mut self, item: Item) -> ControlFlow<()>;

    /// Called before the reader waits for a pipe or a terminal.
    fn idle(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl<F: FnMut(Item) -> ControlFlow<()>> Sink for F {
    fn item(&mut self, item: Item) -> ControlFlow<()> {
        self(item)
    }
}

impl Source {
    /// Reads the source on this thread, until it ends or `sink` breaks. Every failure comes as a
    /// fault, and there is always at least one item.
    pub fn read(&self, options: &ReadOptions, sink: &mut dyn Sink) -> ControlFlow<()> {
        read(self.open(), options, sink)
    }
}

pub(super) fn read(
    opened: io::Result<Opened>,
    options: &ReadOptions,
    sink: &mut dyn Sink,
) -> ControlFlow<()> {
    let read = Emitter::new(sink).file(None, |out| container::read(opened?, options, out));
    read.map_or(ControlFlow::Break(()), ControlFlow::Continue)
}
