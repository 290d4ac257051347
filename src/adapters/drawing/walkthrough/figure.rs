//! A position or a step as a picture of its own.

use super::look::{self, MARGIN, SAMPLE, SIDE};
use super::palette::{FAINT, INK};
use super::piece::{Piece, legend};
use super::scene;
use crate::adapters::drawing::canvas::{Anchor, Canvas, Fonts, Style};
use crate::engine::board::Board;
use crate::engine::explain::{Guessed, Hint, Moment, Symbols, Walk};
use crate::engine::prose::printable;

const HEADING: Style = Style::new(15.0).bold().coloured(INK);
const SENTENCE: Style = Style::new(14.0).coloured(INK);
const PROOF: Style = Style::new(12.0).coloured(INK);
const LABEL: Style = Style::new(12.0).coloured(FAINT);
/// A longer proof is left out.
const MOST_LINES: usize = 12;
/// Where lines of text end, with some room for a viewer whose font is wider.
const RIGHT: f32 = SIDE - 12.0;

/// A position with its candidates.
pub fn position(board: &Board, symbols: Symbols) -> Canvas {
    let mut canvas = grid(&scene::position(board, Guessed::default()), symbols);
    canvas.title = format!("Sudoku {}", symbols.line(board.grid()));
    canvas
}

/// An inference, over its sentence and a legend.
pub fn hint(hint: &Hint, symbols: Symbols) -> Canvas {
    captioned(&scene::hint(hint, Guessed::default()), hint.name(), hint, symbols)
}

/// A step of a solve, as the page shows it.
pub fn step(walk: &Walk, moment: &Moment) -> Canvas {
    let heading = heading(moment, walk.solve.steps.len(), walk.hardest());
    captioned(&scene::step(moment), heading, &moment.hint, walk.symbols)
}

/// `Step 9 of 64: X-wing (3.2), the hardest`.
pub(super) fn heading(moment: &Moment, steps: usize, hardest: Option<usize>) -> String {
    let mut heading = format!("Step {} of {steps}: {}", moment.seq, moment.hint.name());
    if hardest == Some(moment.seq) {
        heading += ", the hardest";
    }
    if moment.step.depth > 0 {
        heading += &format!(", at depth {}", moment.step.depth);
    }
    if !moment.step.on_path {
        heading += " in a branch that fails";
    }
    heading
}

fn grid(pieces: &[Piece], symbols: Symbols) -> Canvas {
    let mut canvas = Canvas::new(SIDE, SIDE);
    pieces.iter().for_each(|&piece| look::draw(&mut canvas, piece, symbols));
    canvas
}

fn captioned(pieces: &[Piece], heading: String, hint: &Hint, symbols: Symbols) -> Canvas {
    let (mut canvas, fonts) = (grid(pieces, symbols), Fonts::embedded());
    canvas.height += 6.0;
    paragraph(&mut canvas, &heading, HEADING, &fonts);
    paragraph(&mut canvas, &printable(&hint.sentence(symbols)), SENTENCE, &fonts);
    let proof = hint.proof(symbols);
    if proof.len() > MOST_LINES {
        let note =
            format!("The proof has {} lines, which the text and the page give.", proof.len());
        paragraph(&mut canvas, &note, LABEL, &fonts);
    } else {
        for (number, line) in (1..).zip(&proof) {
            let (words, y) = (printable(&line.text), canvas.height + pitch(PROOF) / 2.0);
            canvas.text((MARGIN - 5.0, y), number.to_string(), LABEL.anchored(Anchor::End));
            paragraph(&mut canvas, &words, PROOF, &fonts);
        }
    }
    canvas.height += 4.0;
    let mut x = RIGHT;
    for key in legend(pieces) {
        let label = key.label();
        let width = SAMPLE + 4.0 + fonts.width(&label, LABEL);
        if x + width > RIGHT {
            (x, canvas.height) = (MARGIN - 3.0, canvas.height + SAMPLE);
        }
        let y = canvas.height - SAMPLE / 2.0;
        look::draw_sample(&mut canvas, key, (x + SAMPLE / 2.0, y), symbols);
        canvas.text((x + SAMPLE + 4.0, y), label, LABEL);
        x += width + 10.0;
    }
    Canvas { title: heading, height: canvas.height + 10.0, ..canvas }
}

/// Lengthens the canvas by the lines of a text, which keep its indent.
fn paragraph(canvas: &mut Canvas, text: &str, style: Style, fonts: &Fonts) {
    let left = MARGIN + 4.0 * (text.len() - text.trim_start().len()) as f32;
    for line in fonts.wrap(text, style, RIGHT - left) {
        canvas.text((left, canvas.height + pitch(style) / 2.0), line, style);
        canvas.height += pitch(style);
    }
}

fn pitch(style: Style) -> f32 {
    (1.45 * style.size).round()
}
