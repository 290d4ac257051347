//! A canvas as pixels, with smooth edges.

use std::ops::Range;

use super::shape::corners;
use super::stamp::{Stamp, Stamps};
use super::{Canvas, Colour, Direction, Fonts, Paint, Pen, Point, Shape, Style};
use crate::error::{Error, Result};

const MOST_PIXELS: f32 = 100e6;
/// How many straight pieces stand for a curve.
const CURVE_PIECES: u8 = 24;

/// The memory that a PNG is drawn in. Getting it anew takes as long as the drawing.
#[derive(Default)]
pub struct Paper {
    bytes: Vec<u8>,
    stroke: Vec<u8>,
}

/// The PNG file of a canvas, in shades of grey if it has no colour.
pub fn png(canvas: &Canvas, fonts: &Fonts, scale: f32, paper: &mut Paper) -> Result<Vec<u8>> {
    let [width, height] = [canvas.width, canvas.height].map(|side| (side * scale).round().max(1.0));
    if width * height > MOST_PIXELS {
        let size = format!("{width} by {height} pixels");
        return Err(Error::Request(format!("a PNG of {size} is past the limit of 100 million")));
    }
    let is_grey = canvas.shapes.iter().all(|shape| shape.colour().is_grey());
    let (width, height, channels) = (width as usize, height as usize, if is_grey { 1 } else { 3 });
    let Paper { bytes, stroke } = paper;
    bytes.clear();
    bytes.resize(width * height * channels, 255);
    if stroke.len() < width * height {
        *stroke = vec![0; width * height];
    }
    let mut image = Image { width, height, channels, bytes, stroke };
    let mut stamps = Stamps::new(fonts);
    canvas.shapes.iter().for_each(|shape| image.draw(shape, &mut stamps, scale));

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(if is_grey { png::ColorType::Grayscale } else { png::ColorType::Rgb });
    // The quick way leaves a file twice the size, which matters only for a tall chart.
    let is_large = width * height > 4_000_000;
    encoder.set_compression(if is_large {
        png::Compression::Default
    } else {
        png::Compression::Fast
    });
    encoder.set_filter(png::FilterType::Up);
    let written = encoder.write_header().and_then(|mut out| out.write_image_data(image.bytes));
    written.map_err(|error| Error::Internal(format!("cannot make a PNG: {error}")))?;
    Ok(file)
}

struct Image<'a> {
    width: usize,
    height: usize,
    channels: usize,
    bytes: &'a mut [u8],
    /// How much of each pixel the line that is being drawn covers, in 255ths. Zero between lines.
    stroke: &'a mut [u8],
}

impl Image<'_> {
    fn draw(&mut self, shape: &Shape, stamps: &mut Stamps, scale: f32) {
        let scaled = |&(x, y): &Point| (x * scale, y * scale);
        let widened = |pen: &Pen| Pen {
            width: pen.width * scale,
            dash: pen.dash.map(|dash| dash * scale),
            ..*pen
        };
        match shape {
            Shape::Rect { from, to, paint } => {
                let (from, to) = corners(scaled(from), scaled(to));
                match paint {
                    Paint::Fill(colour) => self.fill(from, to, *colour),
                    Paint::Stroke(pen) => self.frame(from, to, widened(pen)),
                }
            }
            Shape::Circle { centre, radius, paint } => {
                let radius = radius * scale;
                let (inner, outer) = match paint {
                    Paint::Fill(_) => (-1.0, radius),
                    Paint::Stroke(pen) => {
                        (radius - pen.width * scale / 2.0, radius + pen.width * scale / 2.0)
                    }
                };
                self.ring(scaled(centre), inner..outer, shape.colour());
            }
            Shape::Polygon { points, colour } => {
                let stamp = Stamp::polygon(&points.iter().map(scaled).collect::<Vec<_>>());
                self.stamp(&stamp, (0.0, 0.0), Direction::Across, *colour);
            }
            Shape::Line { points, pen } => {
                self.line(&points.iter().map(scaled).collect::<Vec<_>>(), widened(pen));
            }
            Shape::Curve { from, control, to, pen } => {
                let at = |piece| {
                    let share = f32::from(piece) / f32::from(CURVE_PIECES);
                    let ends = (between(*from, *control, share), between(*control, *to, share));
                    scaled(&between(ends.0, ends.1, share))
                };
                self.line(&(0..=CURVE_PIECES).map(at).collect::<Vec<_>>(), widened(pen));
            }
            Shape::Text { at, text, style } => {
                self.text(scaled(at), text, Style { size: style.size * scale, ..*style }, stamps);
            }
        }
    }

    /// Mixes a colour into a pixel, which may lie outside the image.
    #[inline(always)]
    fn blend(&mut self, x: usize, y: usize, colour: Colour, coverage: f32) {
        let share = (coverage.clamp(0.0, 1.0) * f32::from(colour.alpha) + 0.5) as u16;
        if share > 0 && x < self.width && y < self.height {
            let pixel = &mut self.bytes[(y * self.width + x) * self.channels..][..self.channels];
            for (old, new) in pixel.iter_mut().zip(colour.rgb) {
                let mixed = u16::from(*old) * (255 - share) + u16::from(new) * share;
                *old = ((mixed + 127) / 255) as u8;
            }
        }
    }

    fn fill(&mut self, (left, top): Point, (right, bottom): Point, colour: Colour) {
        let overlap = |at: usize, from: f32, to: f32| to.min(at as f32 + 1.0) - from.max(at as f32);
        let (all, whole) =
            (span(left, right, self.width), span(left.ceil(), right.floor(), self.width));
        let solid = colour.rgb[..self.channels].repeat(whole.len());
        for y in span(top, bottom, self.height) {
            let down = overlap(y, top, bottom);
            let mut done = all.start..all.start;
            if down >= 1.0 && colour.is_opaque() && !whole.is_empty() {
                let start = (y * self.width + whole.start) * self.channels;
                self.bytes[start..][..solid.len()].copy_from_slice(&solid);
                done = whole.clone();
            }
            for x in (all.start..done.start).chain(done.end..all.end) {
                self.blend(x, y, colour, down * overlap(x, left, right));
            }
        }
    }

    fn frame(&mut self, (left, top): Point, (right, bottom): Point, pen: Pen) {
        let half = pen.width / 2.0;
        // Whole pixels are shared out between the sides, so that no seam shows at the corners.
        let (upper, lower) = ((top + half).floor(), (bottom - half).ceil());
        for y in [top, bottom] {
            self.fill((left - half, y - half), (right + half, y + half), pen.colour);
        }
        for x in [left, right] {
            self.fill((x - half, upper), (x + half, lower), pen.colour);
        }
    }

    fn ring(&mut self, centre: Point, radii: Range<f32>, colour: Colour) {
        let reach = radii.end + 0.5;
        for y in span(centre.1 - reach, centre.1 + reach, self.height) {
            for x in span(centre.0 - reach, centre.0 + reach, self.width) {
                let away = distance(centre, middle(x, y));
                self.blend(x, y, colour, (radii.end - away).min(away - radii.start) + 0.5);
            }
        }
    }

    fn line(&mut self, points: &[Point], pen: Pen) {
        let (reach, most) = (pen.width / 2.0 + 0.5, pen.width.min(1.0));
        let (strokes, mut covered) = (strokes(points, pen.dash), Vec::new());
        let share = |away: f32| ((reach - away).min(most) * 255.0 + 0.5) as u8;
        // Between the ends of a lone stroke that lies along an axis, only the distance across counts.
        let (mut done_columns, mut done_rows) = (0..0, 0..0);
        if let [(from, to)] = strokes[..] {
            let ((left, top), (right, bottom)) = corners(from, to);
            let coverage =
                |at: usize, axis: f32| f32::from(share((at as f32 + 0.5 - axis).abs())) / 255.0;
            if top == bottom {
                done_columns = span(left.ceil(), right.floor(), self.width);
                for y in span(top - reach, top + reach, self.height) {
                    let coverage = coverage(y, top);
                    done_columns.clone().for_each(|x| self.blend(x, y, pen.colour, coverage));
                }
            } else if left == right {
                done_rows = span(top.ceil(), bottom.floor(), self.height);
                for x in span(left - reach, left + reach, self.width) {
                    let coverage = coverage(x, left);
                    done_rows.clone().for_each(|y| self.blend(x, y, pen.colour, coverage));
                }
            }
        }
        for &(from, to) in &strokes {
            let (dx, dy) = (to.0 - from.0, to.1 - from.1);
            let squared_length = (dx * dx + dy * dy).max(f32::EPSILON);
            let (top, bottom) = (from.1.min(to.1) - reach, from.1.max(to.1) + reach);
            for y in span(top, bottom, self.height).filter(|y| !done_rows.contains(y)) {
                // Only the part of the stroke that is within reach of this row can touch it.
                let x_at = |y: f32| from.0 + dx * ((y - from.1) / dy).clamp(0.0, 1.0);
                let (a, b) = match dy.abs() < 1.0 {
                    true => (from.0, to.0),
                    false => (x_at(y as f32 - reach), x_at(y as f32 + 1.0 + reach)),
                };
                let columns = span(a.min(b) - reach, a.max(b) + reach, self.width);
                for x in columns.filter(|x| !done_columns.contains(x)) {
                    let at = middle(x, y);
                    let along = ((at.0 - from.0) * dx + (at.1 - from.1) * dy) / squared_length;
                    let coverage = share(distance(at, between(from, to, along.clamp(0.0, 1.0))));
                    let so_far = &mut self.stroke[y * self.width + x];
                    if *so_far == 0 && coverage > 0 {
                        covered.push([x, y].map(|along| along as u32));
                    }
                    *so_far = coverage.max(*so_far);
                }
            }
        }
        // Where strokes join, a pixel is painted once, by the one that covers most of it.
        for [x, y] in covered.into_iter().map(|pixel| pixel.map(|along| along as usize)) {
            let coverage = f32::from(std::mem::take(&mut self.stroke[y * self.width + x])) / 255.0;
            self.blend(x, y, pen.colour, coverage);
        }
    }

    fn text(&mut self, at: Point, text: &str, style: Style, stamps: &mut Stamps) {
        let fonts = stamps.fonts;
        let (x, y) = style.origin(at, fonts.width(text, style));
        // The pen moves along the text. A baseline on a whole pixel keeps small letters sharp.
        let (mut pen, baseline) = match style.direction {
            Direction::Across => (x, y.round()),
            Direction::Up => (-y, x.round()),
        };
        for glyph in text.chars().map(|c| fonts.glyph(c, style.weight)) {
            let stamp = stamps.of(glyph, style.size, pen - pen.floor());
            self.stamp(stamp, (pen.floor(), baseline), style.direction, style.colour);
            pen += glyph.advance * style.size;
        }
    }

    /// `at` is a whole pixel, counted along the direction and at right angles to it.
    fn stamp(&mut self, stamp: &Stamp, at: Point, direction: Direction, colour: Colour) {
        for &(along, down, coverage) in &stamp.0 {
            let (along, down) = (along.wrapping_add(at.0 as i32), down.wrapping_add(at.1 as i32));
            let (x, y) = if direction == Direction::Up { (down, !along) } else { (along, down) };
            // A negative place wraps round, to far outside the image.
            self.blend(x as usize, y as usize, colour, coverage);
        }
    }
}

/// The straight pieces of a line that the pen draws.
fn strokes(points: &[Point], dash: Option<f32>) -> Vec<(Point, Point)> {
    let pieces = points.windows(2).map(|ends| (ends[0], ends[1]));
    let Some(dash) = dash.filter(|&dash| dash >= 0.5) else { return pieces.collect() };
    let (mut drawn, mut start) = (Vec::new(), 0.0);
    for (from, to) in pieces.filter(|(from, to)| from != to) {
        let end = start + distance(from, to);
        let at =
            |length: f32| between(from, to, (length.clamp(start, end) - start) / (end - start));
        let dashes = ((start / dash) as u32..=(end / dash) as u32).filter(|nth| nth % 2 == 0);
        drawn.extend(dashes.map(|nth| (at(nth as f32 * dash), at((nth + 1) as f32 * dash))));
        start = end;
    }
    drawn
}

/// The pixels that a range touches, of the first `count`.
fn span(from: f32, to: f32, count: usize) -> Range<usize> {
    // `ceil` would be a call on the oldest processors, which the build serves.
    let end = to as usize;
    from as usize..end.saturating_add(usize::from((end as f32) < to)).min(count)
}

fn middle(x: usize, y: usize) -> Point {
    (x as f32 + 0.5, y as f32 + 0.5)
}

fn distance(a: Point, b: Point) -> f32 {
    ((a.0 - b.0) * (a.0 - b.0) + (a.1 - b.1) * (a.1 - b.1)).sqrt()
}

fn between(from: Point, to: Point, share: f32) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}
