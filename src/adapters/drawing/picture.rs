//! A puzzle or its solution as a plain grid, in black.

use super::canvas::{Anchor, Canvas, Colour, Paint, Pen, Point, Style};
use crate::engine::board::Puzzle;

/// A digit's size, as a share of its cell's.
pub const DIGIT: f32 = 0.64;

/// Which digits a grid shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Showing {
    /// The puzzle, to be solved.
    #[default]
    Givens,
    /// All of them, with the givens in bold.
    Solution,
}

/// Where a grid's lines are, and how wide.
#[derive(Clone, Copy, Debug)]
pub struct Ruling {
    /// Where the middles of the top and left borders meet.
    pub corner: Point,
    /// The distance between lines.
    pub cell: f32,
    /// The lines between cells.
    pub thin: f32,
    /// The lines around boxes.
    pub thick: f32,
    /// The size of the digits.
    pub digit: f32,
}

/// A square picture of this many pixels, whose lines fall on whole pixels.
pub fn picture(puzzle: &Puzzle, showing: Showing, pixels: u32) -> Canvas {
    let size = pixels as f32;
    let thin = (size / 500.0).round().max(1.0);
    let thick = 3.0 * thin;
    let cell = ((size - 3.0 * thick) / 9.0).floor();
    let start = ((size - 9.0 * cell - thick) / 2.0).floor() + thick / 2.0;
    let mut canvas = Canvas::new(size, size);
    let ruling = Ruling { corner: (start, start), cell, thin, thick, digit: DIGIT * cell };
    ruling.draw(&mut canvas, puzzle, showing);
    canvas
}

impl Ruling {
    /// Draws the lines and the digits.
    pub fn draw(self, canvas: &mut Canvas, puzzle: &Puzzle, showing: Showing) {
        let at = |across: f32, down: f32| {
            (self.corner.0 + across * self.cell, self.corner.1 + down * self.cell)
        };
        for line in 1..9_u8 {
            let pen = Pen::new(Colour::BLACK, if line % 3 == 0 { self.thick } else { self.thin });
            let line = f32::from(line);
            canvas.line(at(line, 0.0), at(line, 9.0), pen);
            canvas.line(at(0.0, line), at(9.0, line), pen);
        }
        canvas.rect(at(0.0, 0.0), at(9.0, 9.0), Paint::Stroke(Pen::new(Colour::BLACK, self.thick)));

        let plain = Style::new(self.digit).anchored(Anchor::Middle);
        let digits = puzzle.grid.values().iter().zip(puzzle.solution.values());
        for (cell, (&given, &digit)) in (0_u8..).zip(digits) {
            let style = match (showing, given) {
                (Showing::Givens, 0) => continue,
                (Showing::Solution, 1..) => plain.bold(),
                _ => plain,
            };
            let middle = at(f32::from(cell % 9) + 0.5, f32::from(cell / 9) + 0.5);
            canvas.text(middle, char::from(b'0' + digit), style);
        }
    }
}
