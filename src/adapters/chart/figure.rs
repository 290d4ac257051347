//! Laying out and drawing a whole chart: its heading, its legend and its panels.

use plotters::coord::Shift;
use plotters::prelude::{Color, DrawingArea, DrawingBackend, RGBColor, Rectangle};
use plotters::style::text_anchor::HPos;

use super::lettering::{Face, Lettering};
use super::palette::{INK, PAPER, SLATE};
use super::panel::Frame;
use super::{Chart, Width};

/// Pixels across and down.
pub type Pixel = (i32, i32);

/// The result of drawing on a backend.
pub type Drawn<B> =
    Result<(), plotters::drawing::DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

const GUTTER: i32 = 24;
const SWATCH: i32 = 12;

/// A chart with everything in its place.
pub struct Figure<'a> {
    width: i32,
    margin: i32,
    /// Grows as parts are added.
    height: i32,
    lettering: Lettering,
    texts: Vec<(Pixel, String, Face, RGBColor)>,
    swatches: Vec<(Pixel, RGBColor)>,
    frames: Vec<(Pixel, Frame<'a>)>,
}

impl<'a> Figure<'a> {
    /// Lays out a chart from the top down.
    pub fn new(chart: &'a Chart, room: Width, lettering: Lettering) -> Self {
        let (width, margin, per_row) = match room {
            Width::Wide => (1040, 20, chart.panels.len().clamp(1, 2)),
            Width::Narrow => (400, 8, 1),
        };
        let (texts, swatches, frames) = Default::default();
        let mut figure = Self { width, margin, height: margin, lettering, texts, swatches, frames };
        figure.add_paragraph(&chart.title, Face::TITLE, INK);
        figure.add_paragraph(&chart.subtitle, Face::BODY, SLATE);
        figure.add_legend(&chart.legend);
        let across = per_row as i32;
        let panel_width = (figure.room() - GUTTER * (across - 1)) / across;
        for row in chart.panels.chunks(per_row) {
            let frames = Frame::row(row, panel_width, lettering);
            let top = figure.height + 12;
            figure.height = top + frames.iter().map(|frame| frame.size().1).max().unwrap_or(0);
            let corners = (0..).map(|index| (margin + index * (panel_width + GUTTER), top));
            figure.frames.extend(corners.zip(frames));
        }
        figure.height += margin;
        figure
    }

    /// Its width and height.
    pub fn size(&self) -> (u32, u32) {
        (self.width as u32, self.height as u32)
    }

    /// Draws it on an area of its size.
    pub fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        area.fill(&PAPER)?;
        for (at, text, face, colour) in &self.texts {
            area.draw_text(text, &face.style(*colour, HPos::Left), *at)?;
        }
        for &((x, y), colour) in &self.swatches {
            let corners = [(x, y - SWATCH / 2), (x + SWATCH, y + SWATCH / 2)];
            area.draw(&Rectangle::new(corners, colour.filled()))?;
        }
        for (corner, frame) in &self.frames {
            frame.draw(&area.clone().shrink(*corner, frame.size()))?;
        }
        area.present()
    }

    fn room(&self) -> i32 {
        self.width - 2 * self.margin
    }

    fn add_paragraph(&mut self, text: &str, face: Face, colour: RGBColor) {
        let pitch = (face.1 * 1.5) as i32;
        for line in self.lettering.wrap(text, face, self.room()) {
            self.texts.push(((self.margin, self.height + pitch / 2), line, face, colour));
            self.height += pitch;
        }
    }

    fn add_legend(&mut self, legend: &[(String, RGBColor)]) {
        const PITCH: i32 = 20;
        let mut x = self.width;
        self.height += if legend.is_empty() { 0 } else { 6 };
        for (name, colour) in legend {
            let name = self.lettering.fit(name, Face::BODY, 300);
            let width = SWATCH + 6 + Face::BODY.width(&name);
            if x + width > self.width - self.margin {
                x = self.margin;
                self.height += PITCH;
            }
            let y = self.height - PITCH / 2;
            self.swatches.push(((x, y), *colour));
            self.texts.push(((x + SWATCH + 6, y), name, Face::BODY, INK));
            x += width + 18;
        }
    }
}
