//! Laying out and drawing a whole chart: its heading, its legend and its panels.

use std::str::FromStr;

use plotters::prelude::{Color, IntoDrawingArea, Rectangle};
use plotters::style::text_anchor::HPos;

use super::backend::{Area, Backend, Drawn, Pixel};
use super::lettering::{Face, Lettering};
use super::model::{Chart, Panel};
use super::palette::{Colour, INK, SLATE};
use super::panel::Frame;
use super::pieces;
use crate::adapters::drawing::canvas::{Canvas, Paper};
use crate::error::{Error, Result};

const WIDE: i32 = 1040;
const NARROW: i32 = 400;
/// A chart up to this wide is shrunk to a phone, and a wider one cut into pieces.
const WIDEST_NARROW: i32 = 460;
const NARROW_MARGIN: i32 = 8;
const GUTTER: i32 = 24;
const SWATCH: i32 = 12;
/// Panels stand side by side only if each gets this many pixels.
const NARROWEST_PAIRED: i32 = 240;
/// What a chart that is too tall for its size may shrink to, text and all.
const ZOOMS: [f32; 6] = [1.0, 0.9, 0.8, 0.72, 0.65, 0.58];
/// A PNG that is larger than this both ways is this magnified, so that its text grows with it.
const LARGEST_PLAIN_PNG: ChartSize = ChartSize(WIDE, 400);

/// The room that a chart has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Room {
    /// A page or a file. It is as tall as it needs to be, and wider only for the numbers in its tiles.
    Wide,
    /// The same for a phone.
    Narrow,
    /// Just this.
    Exact(ChartSize),
}

/// A width and a height: in pixels, or for PDF in points. It is parsed from `800x500`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ChartSize(i32, i32);

impl FromStr for ChartSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (150..=8000).contains(side));
        (text.split_once(['x', 'X', '×']))
            .and_then(|(width, height)| Some(Self(side(width)?, side(height)?)))
            .ok_or_else(|| {
                Error::Request("expected WxH, each from 150 to 8000, such as 800x500".into())
            })
    }
}

impl Chart {
    /// The chart as an SVG document.
    pub fn svg(&self, room: Room) -> Result<String> {
        Ok(self.canvas(room, &Lettering::by_viewer(), 1.0)?.svg())
    }

    /// The chart as a PNG file. Unless its size is given, it has twice the pixels each way, for
    /// print and dense screens.
    pub fn png(&self, room: Room, paper: &mut Paper) -> Result<Vec<u8>> {
        let lettering = Lettering::for_text(&self.text());
        let Room::Exact(ChartSize(width, height)) = room else {
            return self.canvas(room, &lettering, 1.0)?.png_on(paper, &lettering.fonts, 2.0);
        };
        let ChartSize(plain_width, plain_height) = LARGEST_PLAIN_PNG;
        let zoom = (width as f32 / plain_width as f32).min(height as f32 / plain_height as f32);
        self.canvas(room, &lettering, zoom.max(1.0))?.png_on(paper, &lettering.fonts, 1.0)
    }

    /// The chart as a PDF file of one page, with its fonts.
    pub fn pdf(&self, room: Room) -> Result<Vec<u8>> {
        let lettering = Lettering::for_text(&self.text());
        self.canvas(room, &lettering, 1.0)?.pdf(&lettering.fonts)
    }

    /// The chart as an SVG document for a phone, and how many times a phone's width it needs.
    pub fn svg_for_phone(&self) -> Result<(String, f32)> {
        let lettering = Lettering::by_viewer();
        let fitted = |panel| pieces::fitted(panel, WIDEST_NARROW - 2 * NARROW_MARGIN, &lettering);
        let chart = Self { panels: self.panels.iter().flat_map(fitted).collect(), ..self.clone() };
        let canvas = chart.canvas(Room::Narrow, &lettering, 1.0)?;
        let fits = canvas.width <= WIDEST_NARROW as f32;
        Ok((canvas.svg(), if fits { 1.0 } else { canvas.width / NARROW as f32 }))
    }

    /// The wide chart in pieces that are no taller than `height`, as SVG documents. There are none
    /// if it fits as it is, or cannot be divided.
    pub fn svg_sheets(&self, height: i32) -> Result<Vec<String>> {
        let lettering = Lettering::by_viewer();
        let layout = Layout::new(self, Room::Wide, &lettering, Fit::NATURAL);
        let (mut starts, mut top) = (vec![0], 0);
        for (index, ((left, y), frame)) in layout.frames.iter().enumerate() {
            if index > 0 && *left == layout.margin && y + frame.size().1 - top > height {
                starts.push(index);
                top = *y;
            }
        }
        starts.push(self.panels.len());
        let sheet = |ends: &[usize]| {
            let (legend, panels) = (self.legend.clone(), self.panels[ends[0]..ends[1]].to_vec());
            let [title, subtitle] = [&self.title, &self.subtitle]
                .map(|text| if ends[0] == 0 { text.clone() } else { String::new() });
            Self { title, subtitle, legend, panels, ..*self }.svg(Room::Wide)
        };
        starts.windows(2).filter(|_| starts.len() > 2).map(sheet).collect()
    }

    /// The drawing. In an exact room it is magnified by `zoom`, or by less if it then does not fit.
    fn canvas(&self, room: Room, lettering: &Lettering, zoom: f32) -> Result<Canvas> {
        let (layout, zoom, ChartSize(width, height)) = match room {
            Room::Exact(size) => {
                let fitted = self.fitted(size, zoom, lettering);
                let (layout, zoom) = fitted.ok_or_else(|| self.misfit(size, lettering))?;
                (layout, zoom, size)
            }
            Room::Wide | Room::Narrow => {
                let layout = Layout::new(self, room, lettering, Fit::NATURAL);
                let size = ChartSize(layout.width, layout.height);
                (layout, 1.0, size)
            }
        };
        let mut canvas = Canvas::new(width as f32, height as f32);
        canvas.title = lettering.fit(&self.title, Face::BODY, i32::MAX);
        (layout.draw(&Backend { canvas: &mut canvas, zoom }.into_drawing_area()))
            .map_err(|error| Error::Internal(format!("cannot draw a chart: {error}")))?;
        Ok(canvas)
    }

    /// The layout with the largest text in which every panel can be read at this size, and its zoom.
    fn fitted<'a>(
        &'a self,
        ChartSize(width, height): ChartSize,
        most: f32,
        lettering: &'a Lettering,
    ) -> Option<(Layout<'a>, f32)> {
        let larger = std::iter::successors(Some(most), |zoom| Some(zoom * 0.9));
        let zooms = larger.take_while(|&zoom| zoom > 1.0).chain(ZOOMS);
        let mut choices = zooms.flat_map(|zoom| [2, 4].map(|abreast| (zoom, abreast)));
        choices.find_map(|(zoom, abreast)| {
            let [width, height] = [width, height].map(|side| (side as f32 / zoom) as i32);
            let room = Room::Exact(ChartSize(width, height));
            let natural = Layout::new(self, room, lettering, Fit { stretch: 1.0, abreast });
            let left = height - (natural.height - natural.plots);
            let stretch = f64::from(left) / f64::from(natural.plots.max(1));
            let layout = Layout::new(self, room, lettering, Fit { stretch, abreast });
            let is_legible = layout.frames.iter().all(|(_, frame)| frame.is_legible());
            (left >= 0 && is_legible).then_some((layout, zoom))
        })
    }

    fn misfit(&self, ChartSize(width, height): ChartSize, lettering: &Lettering) -> Error {
        let taller =
            std::iter::successors(Some(height / 10 * 10), |low| Some(low + low / 100 * 10));
        let mut taller = taller.take_while(|&height| height <= 8000);
        let remedy = taller
            .find(|&height| self.fitted(ChartSize(width, height), 1.0, lettering).is_some())
            .map_or("it has too many panels".into(), |it| format!("it needs a height of {it}"));
        Error::Request(format!("this chart does not fit {width}x{height}: {remedy}"))
    }
}

/// How panels are made to fit.
#[derive(Clone, Copy)]
struct Fit {
    /// How many times their natural height the plots have.
    stretch: f64,
    /// How many panels may stand side by side.
    abreast: i32,
}

impl Fit {
    const NATURAL: Self = Self { stretch: 1.0, abreast: 2 };
}

/// A chart with everything in its place.
struct Layout<'a> {
    lettering: &'a Lettering,
    margin: i32,
    /// The width that text may fill.
    measure: i32,
    width: i32,
    /// Grows as parts are added.
    height: i32,
    /// How much of the height the plots take.
    plots: i32,
    texts: Vec<(Pixel, String, Face, Colour)>,
    swatches: Vec<(Pixel, Colour)>,
    frames: Vec<(Pixel, Frame<'a>)>,
}

impl<'a> Layout<'a> {
    /// Lays out a chart from the top down.
    fn new(chart: &'a Chart, room: Room, lettering: &'a Lettering, fit: Fit) -> Self {
        let (width, margin) = match room {
            Room::Wide => (WIDE, 20),
            Room::Narrow => (NARROW, NARROW_MARGIN),
            Room::Exact(ChartSize(width, _)) => (width, (width / 60).clamp(6, 20)),
        };
        let measure = width - 2 * margin;
        let (texts, swatches, frames, plots) = Default::default();
        let mut layout = Self {
            lettering,
            margin,
            measure,
            width,
            height: margin,
            plots,
            texts,
            swatches,
            frames,
        };
        layout.add_paragraph(&chart.title, Face::TITLE, INK);
        layout.add_paragraph(&chart.subtitle, Face::BODY, SLATE);
        layout.add_legend(&chart.legend);

        let share = (measure + GUTTER) / fit.abreast - GUTTER;
        let needed = |panel: &Panel| Frame::least_width(panel, lettering);
        let may_pair = chart.panels.len() > 1 && share >= NARROWEST_PAIRED;
        let fits_share = |panel: &Panel| may_pair && needed(panel) <= share;
        for alike in chart.panels.chunk_by(|a, b| fits_share(a) && fits_share(b)) {
            let width = match room {
                _ if fits_share(&alike[0]) => share,
                Room::Exact(_) => measure,
                Room::Wide | Room::Narrow => measure.max(needed(&alike[0])),
            };
            for row in alike.chunks(fit.abreast as usize) {
                layout.add_row(Frame::row(row, width, fit.stretch, lettering));
            }
        }
        layout.height += margin;
        layout
    }

    fn draw(&self, area: &Area<'_>) -> Drawn {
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
        Ok(())
    }

    fn add_paragraph(&mut self, text: &str, face: Face, colour: Colour) {
        for line in self.lettering.wrap(text, face, self.measure) {
            self.texts.push(((self.margin, self.height + face.pitch() / 2), line, face, colour));
            self.height += face.pitch();
        }
    }

    fn add_legend(&mut self, legend: &[(String, Colour)]) {
        const PITCH: i32 = 20;
        let mut x = self.width;
        self.height += if legend.is_empty() || self.texts.is_empty() { 0 } else { 6 };
        for (name, colour) in legend {
            let name = self.lettering.fit(name, Face::BODY, self.measure.min(480) - SWATCH - 6);
            let width = SWATCH + 6 + self.lettering.width(&name, Face::BODY);
            if x + width > self.margin + self.measure {
                x = self.margin;
                self.height += PITCH;
            }
            let y = self.height - PITCH / 2;
            self.swatches.push(((x, y), *colour));
            self.texts.push(((x + SWATCH + 6, y), name, Face::BODY, INK));
            x += width + 18;
        }
    }

    fn add_row(&mut self, frames: Vec<Frame<'a>>) {
        let top = self.height + if self.height > self.margin { 12 } else { 0 };
        self.height = top + frames.iter().map(|frame| frame.size().1).max().unwrap_or(0);
        self.plots += frames.iter().map(Frame::plot_height).max().unwrap_or(0);
        let mut left = self.margin;
        for frame in frames {
            let right = left + frame.size().0;
            self.width = self.width.max(right + self.margin);
            self.frames.push(((left, top), frame));
            left = right + GUTTER;
        }
    }
}
