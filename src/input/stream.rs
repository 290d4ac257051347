//! Handing a source's items to the caller.

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;

use super::{Entry, Fault, Item, Place, ReadOptions, Source};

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
    pub fn read(&self, _options: &ReadOptions, sink: &mut dyn Sink) -> ControlFlow<()> {
        // SCAFFOLD: plain lines only.
        let mut ordinal = 0;
        let lines = self.open().into_iter().flat_map(|opened| BufReader::new(opened).lines());
        for (line, text) in (1..).zip(lines.map_while(Result::ok)) {
            if !text.trim().is_empty() && !text.starts_with('#') {
                ordinal += 1;
                let grid = text.get(..81).unwrap_or(&text).parse();
                let content = grid.map(Entry::bare).map_err(|error| Fault::format(error, &text));
                sink.item(Item {
                    place: Place { ordinal, member: None, line: Some(line) },
                    content,
                })?;
            }
        }
        if ordinal == 0 {
            let place = Place { ordinal: 1, member: None, line: None };
            sink.item(Item { place, content: Err(Fault::format("no puzzles found", "")) })?;
        }
        ControlFlow::Continue(())
    }

    /// The same items as an iterator, read ahead by a thread that stops when it is dropped.
    pub fn items(self, options: &ReadOptions) -> impl Iterator<Item = Item> + Send + use<> {
        const BATCH: usize = 256;
        let (sender, receiver) = crossbeam_channel::bounded(4);
        let options = options.clone();
        let mut reader = Some(std::thread::spawn(move || {
            let mut batch = Vec::with_capacity(BATCH);
            let _ = self.read(&options, &mut |item| {
                batch.push(item);
                if batch.len() < BATCH {
                    return ControlFlow::Continue(());
                }
                let full = std::mem::replace(&mut batch, Vec::with_capacity(BATCH));
                sender.send(full).map_or(ControlFlow::Break(()), ControlFlow::Continue)
            });
            let _ = sender.send(batch);
        }));
        // A reader that died must not look like the end of the file.
        let end = std::iter::from_fn(move || {
            reader.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            None
        });
        receiver.into_iter().flatten().chain(end)
    }
}
