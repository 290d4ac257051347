//! A plotters backend that draws on a canvas, so that SVG, PNG and PDF show the same.

use std::convert::Infallible;

use plotters::coord::Shift;
use plotters::drawing::{DrawingArea, DrawingAreaErrorKind};
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontStyle,
    FontTransform,
};

use crate::adapters::drawing::canvas::{Anchor, Canvas, Colour, Paint, Pen, Point, Shape, Style};

/// Pixels across and down.
pub type Pixel = (i32, i32);
/// A part of a canvas, as plotters draws on it.
pub type Area<'c> = DrawingArea<Backend<'c>, Shift>;
/// The result of drawing on an [`Area`].
pub type Drawn = Result<(), DrawingAreaErrorKind<Infallible>>;

type Painted = Result<(), DrawingErrorKind<Infallible>>;

/// Rectangles and circles are always filled, and text is placed by its middle height, as all ours is.
pub struct Backend<'c> {
    /// What is drawn on.
    pub canvas: &'c mut Canvas,
    /// How many of its units a pixel is.
    pub zoom: f32,
}

fn colour(BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> Colour {
    Colour::rgb(red, green, blue).with_opacity(alpha as f32)
}

impl Backend<'_> {
    fn add(&mut self, shape: Shape) -> Painted {
        self.canvas.add(shape);
        Ok(())
    }

    fn point(&self, (x, y): Pixel) -> Point {
        (x as f32 * self.zoom, y as f32 * self.zoom)
    }
}

impl DrawingBackend for Backend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        let pixels = |units: f32| (units / self.zoom).round() as u32;
        (pixels(self.canvas.width), pixels(self.canvas.height))
    }

    fn ensure_prepared(&mut self) -> Painted {
        Ok(())
    }

    fn present(&mut self) -> Painted {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): Pixel, colour: BackendColor) -> Painted {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: Pixel,
        to: Pixel,
        style: &S,
        _: bool,
    ) -> Painted {
        let paint = Paint::Fill(colour(style.color()));
        self.add(Shape::Rect { from: self.point(from), to: self.point(to), paint })
    }

    fn draw_line<S: BackendStyle>(&mut self, from: Pixel, to: Pixel, style: &S) -> Painted {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = Pixel>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Painted {
        match path.into_iter().collect::<Vec<_>>()[..] {
            [] | [_] => Ok(()),
            // A hairline along the pixels fills them, and so stays sharp.
            [(x0, y0), (x1, y1)] if style.stroke_width() == 1 && (x0 == x1 || y0 == y1) => {
                let to = (x0.max(x1) + 1, y0.max(y1) + 1);
                self.draw_rect((x0.min(x1), y0.min(y1)), to, style, true)
            }
            ref path => {
                let pen = Pen::new(colour(style.color()), style.stroke_width() as f32 * self.zoom);
                let points = path.iter().map(|&at| self.point(at)).collect();
                self.add(Shape::Line { points, pen })
            }
        }
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        at: Pixel,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Painted {
        let paint = Paint::Fill(colour(style.color()));
        self.add(Shape::Circle { centre: self.point(at), radius: radius as f32 * self.zoom, paint })
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = Pixel>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Painted {
        let points = corners.into_iter().map(|at| self.point(at)).collect();
        self.add(Shape::Polygon { points, colour: colour(style.color()) })
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, given: &S, at: Pixel) -> Painted {
        let anchor = match given.anchor().h_pos {
            HPos::Left => Anchor::Start,
            HPos::Center => Anchor::Middle,
            HPos::Right => Anchor::End,
        };
        let mut style = Style::new(given.size() as f32 * self.zoom).coloured(colour(given.color()));
        if matches!(given.style(), FontStyle::Bold) {
            style = style.bold();
        }
        if matches!(given.transform(), FontTransform::Rotate270) {
            style = style.upward();
        }
        if text.is_empty() {
            return Ok(());
        }
        self.add(Shape::Text {
            at: self.point(at),
            text: text.into(),
            style: style.anchored(anchor),
        })
    }
}
