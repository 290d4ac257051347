//! The reader on text made in memory. The sample files are tested through the binary.

mod faults;
mod fuzz;
mod layouts;

use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;

use super::bytes::{Opened, Watch};
use super::emit::Emitter;
use super::{Item, ReadOptions, container};

const A: &str = ".178.69..2.3..7.6..4..2..1..8....1.7....3.....247.......9.......6...48...7.2.....";
const B: &str = "8.....6..2...7..8...7.........3..56....896..1.....73..7....2..5..8..32..1.69.87.3";
const A_SOLVED: &str =
    "517846923293517468648923715986452137751638294324791586439185672162374859875269341";
const B_SOLVED: &str =
    "819234657235679184467185932974321568352896471681547329793462815548713296126958743";

fn items_from(bytes: impl Read + Send + 'static, options: &ReadOptions) -> Vec<Item> {
    let mut items = Vec::new();
    let mut sink = |item| {
        items.push(item);
        ControlFlow::Continue(())
    };
    let (opened, watch) = (Opened::Stream(Box::new(bytes)), Watch::default());
    let _ = Emitter::source(&mut sink, &watch, |out| container::read(opened, options, &watch, out));
    items
}

fn items(bytes: impl AsRef<[u8]>) -> Vec<Item> {
    items_from(Cursor::new(bytes.as_ref().to_vec()), &ReadOptions::default())
}

/// Gives its bytes a few at a time.
struct Trickle(Cursor<Vec<u8>>, fastrand::Rng);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.1.usize(1..20).min(buffer.len());
        self.0.read(&mut buffer[..count])
    }
}
