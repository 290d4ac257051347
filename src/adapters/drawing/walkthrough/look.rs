//! The shapes of each piece, and of each sample in the legend.

use super::palette::*;
use super::piece::{Area, Key, Mark, Origin, Piece, Strength, Tint};
use crate::adapters::drawing::canvas::{Anchor, Canvas, Colour, Paint, Pen, Point, Shape, Style};
use crate::engine::board::{Candidate, Cell, Digit};
use crate::engine::explain::Symbols;

/// The width and the height of the grid, with the names of its rows and columns.
pub const SIDE: f32 = MARGIN + 9.0 * CELL + 4.0;
/// The width and the height of a sample in the legend.
pub const SAMPLE: f32 = 26.0;
/// Where the first cell begins.
pub const MARGIN: f32 = 24.0;

const CELL: f32 = 60.0;
/// From one candidate of a cell to the next.
const PITCH: f32 = 19.0;
/// The radius of a mark.
const MARK: f32 = 9.0;

/// Adds the shapes of a piece.
pub fn draw(canvas: &mut Canvas, piece: Piece, symbols: Symbols) {
    match piece {
        Piece::Shade(area, tint) => shade(canvas, corners(area), tint),
        Piece::Lines => lines(canvas),
        Piece::Fault(area) => {
            let (from, to) = corners(area);
            canvas.rect(from, to, Paint::Stroke(Pen::new(REMOVE, 4.0)));
        }
        Piece::Band(from, to) => band(canvas, spot(from), spot(to)),
        Piece::Mark(kind, candidate) => mark(canvas, spot(candidate), kind),
        Piece::Link { from, to, strength, has_head } => {
            let (control, end) = link(canvas, spot(from), spot(to), strength);
            if has_head {
                arrowhead(canvas, control, end, strength);
            }
        }
        Piece::Candidate(candidate, effect) => {
            let style = match effect {
                Some(Mark::Place) => centred(15.0, Colour::WHITE).bold(),
                Some(_) => centred(15.0, REMOVE).bold(),
                None => centred(15.0, INK),
            };
            canvas.text(spot(candidate), symbols.of(candidate.digit), style);
        }
        Piece::Digit(cell, value, origin) => {
            digit(canvas, middle(cell), symbols.of(value), origin, 36.0);
        }
        Piece::Undone(cell) => slash(canvas, middle(cell), 21.0, 3.5),
    }
}

/// Adds the sample for an entry of the legend, around a point.
pub fn draw_sample(canvas: &mut Canvas, key: Key, at @ (x, y): Point, symbols: Symbols) {
    match key {
        Key::Mark(kind) => mark(canvas, at, kind),
        Key::Link(strength) => canvas.line((x - 11.0, y), (x + 11.0, y), link_pen(strength)),
        Key::Band => band(canvas, (x - 2.0, y), (x + 2.0, y)),
        Key::Tint(tint) => {
            let (from, to) = around(at, 10.0);
            shade(canvas, (from, to), tint);
            let edge =
                if tint == Tint::Fault { Pen::new(REMOVE, 2.0) } else { Pen::new(RULE, 1.0) };
            canvas.rect(from, to, Paint::Stroke(edge));
        }
        Key::Digit(origin) => digit(canvas, at, symbols.of(Digit::at(4)), origin, 16.0),
        Key::Undone => slash(canvas, at, 8.0, 2.5),
    }
}

fn lines(canvas: &mut Canvas) {
    let (first, last) = (MARGIN, MARGIN + 9.0 * CELL);
    for line in [1u8, 2, 4, 5, 7, 8, 3, 6] {
        let at = MARGIN + f32::from(line) * CELL;
        let pen = if line % 3 == 0 { Pen::new(INK, 2.5) } else { Pen::new(RULE, 1.0) };
        canvas.line((at, first), (at, last), pen);
        canvas.line((first, at), (last, at), pen);
    }
    canvas.rect((first, first), (last, last), Paint::Stroke(Pen::new(INK, 2.5)));
    for number in 1..=9u8 {
        let (along, aside) = (MARGIN + (f32::from(number) - 0.5) * CELL, MARGIN - 13.0);
        canvas.text((along, aside), format!("c{number}"), centred(13.0, FAINT));
        canvas.text((aside, along), format!("r{number}"), centred(13.0, FAINT));
    }
}

fn shade(canvas: &mut Canvas, (from, to): (Point, Point), tint: Tint) {
    let of_set = |index: usize| TINTS[index % TINTS.len()].with_opacity(0.2);
    let colour = match tint {
        Tint::Base => TINTS[0].with_opacity(0.09),
        Tint::Cover => TINTS[1].with_opacity(0.12),
        Tint::Pattern => PATTERN.with_opacity(0.4),
        Tint::Special => SPECIAL.with_opacity(0.4),
        Tint::Fault => REMOVE.with_opacity(0.16),
        Tint::Set(index) => of_set(index),
        Tint::Shared(one, other) => {
            for (corner, index) in [(from, one), (to, other)] {
                let points = vec![corner, (to.0, from.1), (from.0, to.1)];
                canvas.add(Shape::Polygon { points, colour: of_set(index) });
            }
            return;
        }
    };
    canvas.rect(from, to, Paint::Fill(colour));
}

fn mark(canvas: &mut Canvas, centre: Point, kind: Mark) {
    let round = |radius, paint| Shape::Circle { centre, radius, paint };
    let square = |colour| {
        let (from, to) = around(centre, MARK - 0.5);
        Shape::Rect { from, to, paint: Paint::Fill(colour) }
    };
    canvas.add(match kind {
        Mark::AlsoOff => square(OFF.with_opacity(0.35)),
        Mark::AlsoOn => round(MARK, Paint::Fill(ON.with_opacity(0.4))),
        Mark::Pattern | Mark::FirstCase | Mark::Usable => round(MARK, Paint::Fill(PATTERN)),
        Mark::Special | Mark::SecondCase => square(SPECIAL),
        Mark::Linking => square(LINKING),
        Mark::Held => round(MARK, Paint::Fill(HELD)),
        Mark::Off | Mark::OtherSecondCase => square(OFF),
        Mark::On | Mark::OtherFirstCase => round(MARK, Paint::Fill(ON)),
        Mark::Place => round(MARK, Paint::Fill(PLACE)),
        Mark::Remove => round(MARK, Paint::Stroke(Pen::new(REMOVE, 1.6))),
        Mark::Clash => {
            let (x, y, reach) = (centre.0, centre.1, MARK + 3.5);
            let corners = [(x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)];
            let points = corners.into_iter().cycle().take(5).collect();
            Shape::Line { points, pen: Pen::new(REMOVE, 2.5) }
        }
    });
    if kind == Mark::Remove {
        slash(canvas, centre, 6.0, 1.6);
    }
}

fn band(canvas: &mut Canvas, from: Point, to: Point) {
    canvas.line(from, to, Pen::new(LINK.with_opacity(0.22), 2.0 * MARK + 4.0));
}

/// A shallow arc, so that links along one line stay apart. Gives its control point and its end.
fn link(canvas: &mut Canvas, from: Point, to: Point, strength: Strength) -> (Point, Point) {
    let (length, (dx, dy)) = heading(from, to);
    let (gap, bend) = (MARK.min(length / 4.0), (8.0 + length / 10.0).min(26.0));
    let bent = |by: f32| whole(((from.0 + to.0) / 2.0 + dy * by, (from.1 + to.1) / 2.0 - dx * by));
    let is_on_grid = |(x, y): Point| x.min(y) > MARGIN && x.max(y) < MARGIN + 9.0 * CELL;
    let control = if is_on_grid(bent(bend)) { bent(bend) } else { bent(-bend) };
    let from = whole((from.0 + dx * gap, from.1 + dy * gap));
    let to = whole((to.0 - dx * gap, to.1 - dy * gap));
    canvas.add(Shape::Curve { from, control, to, pen: link_pen(strength) });
    (control, to)
}

fn link_pen(strength: Strength) -> Pen {
    let pen = Pen::new(LINK.with_opacity(0.8), 1.8);
    match strength {
        Strength::Strong => pen,
        Strength::Weak => pen.dashed(4.5),
        Strength::Premise => Pen::new(FAINT.with_opacity(0.7), 1.0),
    }
}

fn arrowhead(canvas: &mut Canvas, from: Point, tip: Point, strength: Strength) {
    let (_, (dx, dy)) = heading(from, tip);
    let at =
        |back: f32, aside: f32| (tip.0 - dx * back + dy * aside, tip.1 - dy * back - dx * aside);
    let points = vec![at(-1.5, 0.0), at(6.5, 3.8), at(6.5, -3.8)];
    let colour = if strength == Strength::Premise { FAINT } else { LINK };
    canvas.add(Shape::Polygon { points, colour });
}

fn digit(canvas: &mut Canvas, centre: Point, symbol: char, origin: Origin, size: f32) {
    let style = match origin {
        Origin::Given => centred(size, INK).bold(),
        Origin::Deduced => centred(size, FILLED),
        Origin::Guess | Origin::AfterGuess => centred(size, GUESS),
    };
    canvas.text(centre, symbol, style);
    if origin == Origin::Guess {
        let paint = Paint::Stroke(Pen::new(GUESS, 1.8));
        canvas.add(Shape::Circle { centre, radius: size * 0.68, paint });
    }
}

fn slash(canvas: &mut Canvas, (x, y): Point, reach: f32, width: f32) {
    canvas.line((x - reach, y + reach), (x + reach, y - reach), Pen::new(REMOVE, width));
}

fn centred(size: f32, colour: Colour) -> Style {
    Style::new(size).coloured(colour).anchored(Anchor::Middle)
}

fn middle(cell: Cell) -> Point {
    let at = |number: u8| MARGIN + (f32::from(number) - 0.5) * CELL;
    (at(cell.column()), at(cell.row()))
}

/// Where a candidate stands in its cell.
fn spot(Candidate { cell, digit }: Candidate) -> Point {
    let ((x, y), index) = (middle(cell), digit.get() - 1);
    (x + (f32::from(index % 3) - 1.0) * PITCH, y + (f32::from(index / 3) - 1.0) * PITCH)
}

fn corners(area: Area) -> (Point, Point) {
    let (first, last) = match area {
        Area::House(house) => (house.members()[0], house.members()[8]),
        Area::Cell(cell) => (cell, cell),
    };
    (around(middle(first), CELL / 2.0).0, around(middle(last), CELL / 2.0).1)
}

fn around((x, y): Point, reach: f32) -> (Point, Point) {
    ((x - reach, y - reach), (x + reach, y + reach))
}

/// The distance from one point to another, and the step of length 1 that leads there.
fn heading(from: Point, to: Point) -> (f32, Point) {
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    (length, ((to.0 - from.0) / length, (to.1 - from.1) / length))
}

/// Whole numbers keep a page with thousands of links small.
fn whole((x, y): Point) -> Point {
    (x.round(), y.round())
}
