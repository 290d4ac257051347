//! One drawing for every format: a scene of shapes and text, written as SVG, PNG or PDF.
//!
//! The origin is at the top left, and the paper is white. A unit is a pixel in SVG, a point in PDF,
//! and as many pixels as one asks for in PNG.

mod fonts;
mod pdf;
mod pdf_font;
mod raster;
mod shape;
mod stamp;
pub(super) mod svg;
#[cfg(test)]
mod tests;

pub use fonts::Fonts;
pub use pdf::Pdf;
pub use raster::Paper;
pub use shape::{Anchor, BASELINE, Colour, Direction, Paint, Pen, Point, Shape, Style, Weight};
pub use svg::recolouring;

use crate::error::Result;

/// A sheet with shapes on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Canvas {
    /// Its size across.
    pub width: f32,
    /// Its size down.
    pub height: f32,
    /// What it shows, for a screen reader or a window's title. May be empty.
    pub title: String,
    /// Later shapes cover earlier ones.
    pub shapes: Vec<Shape>,
}

impl Canvas {
    /// An empty sheet.
    pub fn new(width: f32, height: f32) -> Self {
        Self { width, height, ..Self::default() }
    }

    /// Adds a shape on top.
    pub fn add(&mut self, shape: Shape) {
        self.shapes.push(shape);
    }

    /// Adds a rectangle between two opposite corners.
    pub fn rect(&mut self, from: Point, to: Point, paint: Paint) {
        self.add(Shape::Rect { from, to, paint });
    }

    /// Adds a straight line.
    pub fn line(&mut self, from: Point, to: Point, pen: Pen) {
        self.add(Shape::Line { points: vec![from, to], pen });
    }

    /// Adds a line of text.
    pub fn text(&mut self, at: Point, text: impl Into<String>, style: Style) {
        self.add(Shape::Text { at, text: text.into(), style });
    }

    /// The canvas as an SVG document, whose text is set in the viewer's fonts.
    pub fn svg(&self) -> String {
        svg::document(self)
    }

    /// The canvas as a PNG file, with `scale` pixels to the unit.
    pub fn png(&self, fonts: &Fonts, scale: f32) -> Result<Vec<u8>> {
        self.png_on(&mut Paper::default(), fonts, scale)
    }

    /// The same, for one of several.
    pub fn png_on(&self, paper: &mut Paper, fonts: &Fonts, scale: f32) -> Result<Vec<u8>> {
        raster::png(self, fonts, scale, paper)
    }

    /// The canvas as a PDF file of one page.
    pub fn pdf(&self, fonts: &Fonts) -> Result<Vec<u8>> {
        let mut pdf = Pdf::new(fonts, &self.title);
        pdf.add_page(self);
        pdf.finish()
    }
}
