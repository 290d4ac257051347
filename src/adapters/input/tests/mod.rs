//! The reader on text made in memory. The sample files are tested through the binary.

mod accounting;
mod documents;
mod faults;
mod fuzz;
mod layouts;

use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;

use super::bytes::{Opened, Watch};
use super::emit::Emitter;
use super::{Item, Place, ReadOptions, Sink, container};

const A: &str = ".178.69..2.3..7.6..4..2..1..8....1.7....3.....247.......9.......6...48...7.2.....";
const B: &str = "8.....6..2...7..8...7.........3..56....896..1.....73..7....2..5..8..32..1.69.87.3";
const A_SOLVED: &str =
    "517846923293517468648923715986452137751638294324791586439185672162374859875269341";
const B_SOLVED: &str =
    "819234657235679184467185932974321568352896471681547329793462815548713296126958743";

fn rows(grid: &str) -> Vec<&str> {
    (0..9).map(|row| &grid[9 * row..9 * row + 9]).collect()
}

fn apart(cells: &str, between: &str) -> String {
    cells.chars().map(String::from).collect::<Vec<_>>().join(between)
}

/// All that the reader says of some bytes.
#[derive(Default)]
struct Heard {
    items: Vec<Item>,
    skips: Vec<(Place, String)>,
}

impl Sink for Heard {
    fn item(&mut self, item: Item) -> ControlFlow<()> {
        self.items.push(item);
        ControlFlow::Continue(())
    }

    fn skipped(&mut self, place: Place, message: String) -> ControlFlow<()> {
        self.skips.push((place, message));
        ControlFlow::Continue(())
    }
}

fn heard(bytes: impl Read + Send + 'static, options: &ReadOptions) -> Heard {
    let (mut heard, watch) = (Heard::default(), Watch::default());
    let opened = Opened::Stream(Box::new(bytes));
    let _ =
        Emitter::source(&mut heard, &watch, |out| container::read(opened, options, &watch, out));
    heard
}

fn items_from(bytes: impl Read + Send + 'static, options: &ReadOptions) -> Vec<Item> {
    heard(bytes, options).items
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
