//! Grids with their captions, so many to a page and as large as they can be.

use super::paper::Area;
use super::paragraph::Paragraph;
use super::{Book, Captioned};
use crate::adapters::drawing::canvas::{Anchor, Canvas, Point};
use crate::adapters::drawing::picture::{DIGIT, Ruling, Showing};

/// The thinnest line that printers accept, in points.
const THINNEST: f32 = 0.75;
/// The most of a cell's height that its digit may have.
const FULLEST: f32 = 0.75;
/// The least space between two grids' captions or sides.
pub const GAP: f32 = 12.0;
/// Between a grid and its captions.
const PAD: f32 = 2.0;
/// Captions are laid out for this page number, so that all of a level's look alike.
const WIDEST_PAGE: usize = 8888;

/// The places of a page's grids.
pub struct Slots<'a> {
    book: &'a Book<'a>,
    showing: Showing,
    /// How many there are.
    pub count: usize,
    columns: usize,
    /// The width and height of each.
    room: (f32, f32),
    /// A grid's width, its border included.
    side: f32,
    /// The height of the tallest caption above a grid, and below one.
    captions: (f32, f32),
}

/// What is written around one grid.
struct Captions {
    name: Paragraph,
    level: Paragraph,
    reference: Paragraph,
    /// How far below the level's top the reference is: 0 if they share a line.
    drop: f32,
}

impl<'a> Slots<'a> {
    /// The rows and columns that give `count` grids the largest size, if their digits can be read.
    pub fn fit(count: usize, area: Area, book: &'a Book, showing: Showing) -> Option<Self> {
        let with_columns = |columns: usize| {
            let share = |whole: f32, parts: usize| (whole + GAP) / parts as f32 - GAP;
            let room = (share(area.width, columns), share(area.height, count.div_ceil(columns)));
            let (side, captions) = (room.0.min(room.1), (0.0, 0.0));
            Self { book, showing, count, columns, room, side, captions }.shrunk()
        };
        (1..=count).rev().filter_map(with_columns).max_by(|a, b| a.side.total_cmp(&b.side))
    }

    /// Makes room for the captions. A narrower grid may need more lines of them, and so shrink again.
    fn shrunk(mut self) -> Option<Self> {
        let smallest = self.book.sizes.smallest();
        while ruling((0.0, 0.0), self.side, smallest).cell >= smallest / FULLEST {
            self.captions = (0.0, 0.0);
            for entry in self.book.puzzles {
                let captions = self.captions(entry, WIDEST_PAGE);
                let below =
                    captions.level.height().max(captions.drop + captions.reference.height());
                self.captions.0 = self.captions.0.max(PAD + captions.name.height());
                self.captions.1 = self.captions.1.max(PAD + below);
            }
            let left = (self.room.1 - self.captions.0 - self.captions.1).floor();
            if self.side <= left {
                return Some(self);
            }
            // Not at one stroke, since the captions of a smaller grid are in smaller type.
            self.side = left.max(0.9 * self.side);
        }
        None
    }

    /// Draws the grid of slot `index`. A puzzle's captions say that its solution is on `page`.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        area: Area,
        index: usize,
        entry: &Captioned,
        page: usize,
    ) {
        let (column, row) = ((index % self.columns) as f32, (index / self.columns) as f32);
        let spare = self.room.1 - self.captions.0 - self.side - self.captions.1;
        let left = area.left + column * (self.room.0 + GAP) + (self.room.0 - self.side) / 2.0;
        let top = area.top + row * (self.room.1 + GAP) + spare / 2.0 + self.captions.0;
        let Captions { name, level, reference, drop } = self.captions(entry, page);
        name.draw(canvas, (left, top - PAD - name.height()));
        ruling((left, top), self.side, self.book.sizes.smallest()).draw(
            canvas,
            &entry.puzzle,
            self.showing,
        );
        let below = top + self.side + PAD;
        level.draw(canvas, (left, below));
        reference.draw(canvas, (left + self.side, below + drop));
    }

    fn captions(&self, entry: &Captioned, page: usize) -> Captions {
        let Book { fonts, sizes, words, .. } = self.book;
        let style = sizes.caption(self.side);
        let set = |text: &str, style| Paragraph::new(text, style, self.side, fonts);
        let (level, reference) = match self.showing {
            Showing::Givens => (entry.level.as_str(), words.reference(page)),
            Showing::Solution => ("", String::new()),
        };
        let together = fonts.width(&format!("{level}  {}", words.reference(WIDEST_PAGE)), style);
        let level = set(level, style);
        Captions {
            name: set(&entry.name, style.bold()),
            drop: if together <= self.side { 0.0 } else { level.height() },
            level,
            reference: set(&reference, style.anchored(Anchor::End)),
        }
    }
}

/// The lines of a grid of this width, its border included, whose digits are at least `smallest`.
pub fn ruling((left, top): Point, side: f32, smallest: f32) -> Ruling {
    let thick = (side / 130.0).max(2.0 * THINNEST);
    let corner = (left + thick / 2.0, top + thick / 2.0);
    let cell = (side - thick) / 9.0;
    Ruling { corner, cell, thin: THINNEST, thick, digit: smallest.max(DIGIT * cell) }
}
