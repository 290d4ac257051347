//! A chart as plain data, and its drawing by plotters.
//!
//! The report's sections and `query --chart` say what to show. This module alone decides sizes,
//! ticks and the places of labels, so the same chart can be laid out for a page or for a phone.

mod axis;
mod figure;
mod labels;
mod lettering;
pub mod palette;
mod panel;
mod raster;

use plotters::prelude::{IntoDrawingArea, SVGBackend};
use plotters::style::RGBColor;

pub use axis::{Axis, extent};

use figure::Figure;
use lettering::Lettering;

/// A place on a panel, in the units of its axes. A category is its index.
pub type Point = (f64, f64);

/// A title over panels that share a legend.
#[derive(Debug, Default)]
pub struct Chart {
    /// What is shown.
    pub title: String,
    /// How to read it, or why there is nothing to see.
    pub subtitle: String,
    /// What the colours stand for.
    pub legend: Vec<(String, RGBColor)>,
    /// Side by side in twos where there is room.
    pub panels: Vec<Panel>,
}

/// Marks between two axes.
#[derive(Debug)]
pub struct Panel {
    /// May be empty.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis. Categories run down from the top.
    pub y: Axis,
    /// Drawn in order.
    pub marks: Vec<Mark>,
}

/// Something drawn on a panel.
#[derive(Debug)]
pub enum Mark {
    /// A bar or a tile between two corners.
    Block([Point; 2], RGBColor),
    /// A line through points.
    Line(Vec<Point>, RGBColor),
    /// A dot at each point.
    Dots(Vec<Point>, RGBColor),
    /// A text at a point. One that would cover another is left out.
    Label(Point, String, Place),
}

/// Where a label stands in relation to its point.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// To the right, or to the left at the edge of the panel.
    Beside,
    /// Over it.
    Above,
    /// In the middle of a tile one unit wide, in this colour, if it fits there.
    Inside(RGBColor),
    /// Wherever there is room, with a line to the point if that is far off.
    Near,
}

/// The room that a chart has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// A page or a file: two panels in a row.
    Wide,
    /// A phone: one panel in a row.
    Narrow,
}

impl Chart {
    /// The chart as an SVG document.
    pub fn svg(&self, width: Width) -> anyhow::Result<String> {
        let figure = Figure::new(self, width, Lettering::by_viewer());
        let mut svg = String::new();
        figure.draw(&SVGBackend::with_string(&mut svg, figure.size()).into_drawing_area())?;
        Ok(svg)
    }

    /// The chart as a PNG file, with twice the pixels each way for print and dense screens.
    pub fn png(&self) -> anyhow::Result<Vec<u8>> {
        let figure = Figure::new(self, Width::Wide, Lettering::embedded());
        raster::png(figure.size(), |area| figure.draw(area))
    }
}

impl Mark {
    /// A bar that stands at `x`, from one height to another.
    pub fn column(x: f64, width: f64, [from, to]: [f64; 2], colour: RGBColor) -> Self {
        Self::Block([(x - width / 2.0, from), (x + width / 2.0, to)], colour)
    }

    /// A bar that lies at `y`, from zero.
    pub fn bar(y: f64, thickness: f64, length: f64, colour: RGBColor) -> Self {
        Self::Block([(0.0, y - thickness / 2.0), (length, y + thickness / 2.0)], colour)
    }

    /// A tile of a heat map around a point.
    pub fn tile((x, y): Point, (width, height): Point, colour: RGBColor) -> Self {
        Self::column(x, width, [y - height / 2.0, y + height / 2.0], colour)
    }

    /// A tile with its percentage, which is above zero. It reads 100 only if it is exactly that.
    pub fn percentage(at: Point, percent: f64, shading: &palette::Shading) -> [Self; 2] {
        let (shown, text) = match percent {
            ..1.0 => (0.0, "<1".into()),
            100.0.. => (100.0, "100".into()),
            _ => (percent.round().min(99.0), percent.round().min(99.0).to_string()),
        };
        let (shade, ink) = shading.of(shown);
        [Self::tile(at, (1.0, 1.0), shade), Self::Label(at, text, Place::Inside(ink))]
    }
}
