//! What a chart shows, with no sizes.

use super::axis::Axis;
use super::palette::{Colour, Shading};
use crate::error::{Error, Result};

/// A place on a panel, in the units of its axes. A category is its index.
pub type Point = (f64, f64);

/// A title over panels that share a legend.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Chart {
    /// What is shown.
    pub title: String,
    /// How to read it, or why there is nothing to see.
    pub subtitle: String,
    /// What the colours stand for.
    pub legend: Vec<(String, Colour)>,
    /// Side by side in twos where there is room.
    pub panels: Vec<Panel>,
    /// How many series the rows that it was plotted from made, named in the legend or not.
    pub series: usize,
}

/// Marks between two axes.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Panel {
    /// May be empty.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis. Categories run down from the top.
    pub y: Axis,
    /// Blocks, lines, error bars, dots and labels are drawn in that order, and each kind in its own.
    pub marks: Vec<Mark>,
}

/// Something drawn on a panel.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Mark {
    /// A bar or a tile between two corners.
    Block([Point; 2], Colour),
    /// A line through points.
    Line(Vec<Point>, Colour),
    /// A dot at each point.
    Dots(Vec<Point>, Colour),
    /// An error bar between two points that lie on one row or one column.
    Interval([Point; 2], Colour),
    /// A text at a point. One that would cover another moves away, and a line leads to it.
    Label(Point, String, Placing),
}

/// Where a label stands in relation to its point.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub enum Placing {
    /// To the right, or to the left at the edge of the panel.
    Beside,
    /// Over it.
    Above,
    /// In the middle of a tile one unit wide, in this colour. The panel grows to make it fit.
    Inside(Colour),
    /// Wherever there is room.
    Near,
}

/// One of a panel's two axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The horizontal one.
    X,
    /// The vertical one.
    Y,
}

/// Places on an axis of categories, with what stands at each.
pub fn placed<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = (f64, T)> {
    (0..).map(f64::from).zip(items)
}

impl Side {
    /// How far along this axis a point lies.
    pub fn of(self, (x, y): Point) -> f64 {
        if self == Self::X { x } else { y }
    }
}

impl Chart {
    /// All its text, to find fonts for.
    pub(super) fn text(&self) -> String {
        let mut text = format!("{}{}", self.title, self.subtitle);
        text.extend(self.legend.iter().map(|(name, _)| name.as_str()));
        for Panel { title, x, y, marks } in &self.panels {
            text.extend([title, &x.label, &y.label].map(String::as_str));
            text.extend([x, y].into_iter().filter_map(Axis::names).flatten().map(String::as_str));
            text.extend(marks.iter().filter_map(Mark::label).map(|(_, text, _)| text));
        }
        text
    }

    /// Puts one side of every panel on a log scale. Panels that shared a scale still do.
    pub fn make_logarithmic(&mut self, side: Side) -> Result<()> {
        let name = if side == Side::X { "x" } else { "y" };
        let refuse =
            |cause| Err(Error::Request(format!("the {name} axis cannot be logarithmic: {cause}")));
        let numeric = |panel: &&mut Panel| panel.axis(side).names().is_none();
        let mut panels: Vec<_> = self.panels.iter_mut().collect();
        if !panels.is_empty() && !panels.iter().any(numeric) {
            return refuse("it has names, not numbers");
        }
        panels.retain(numeric);
        let mut axes = Vec::new();
        for panel in &panels {
            let axis = panel.axis(side);
            let alike = panels.iter().filter(|other| other.axis(side).label == axis.label);
            let values: Vec<_> = alike.flat_map(|other| other.values(side)).collect();
            if values.iter().any(|&value| value < 0.0) {
                return refuse("it has values below zero");
            }
            axes.push(axis.logarithmic(&values));
        }
        for (panel, axis) in panels.into_iter().zip(axes) {
            *panel.axis_mut(side) = axis;
        }
        Ok(())
    }
}

impl Panel {
    /// The axis of one side.
    pub fn axis(&self, side: Side) -> &Axis {
        if side == Side::X { &self.x } else { &self.y }
    }

    /// The axis of one side, to change it.
    pub fn axis_mut(&mut self, side: Side) -> &mut Axis {
        if side == Side::X { &mut self.x } else { &mut self.y }
    }

    /// The texts that stand inside tiles.
    pub(super) fn tile_texts(&self) -> impl Iterator<Item = &str> {
        let labels = self.marks.iter().filter_map(Mark::label);
        labels.filter(|(.., place)| matches!(place, Placing::Inside(_))).map(|(_, text, _)| text)
    }

    /// What a log scale on one side has to hold.
    fn values(&self, side: Side) -> Vec<f64> {
        let of = |mark: &Mark| match mark {
            // A bar from zero starts at the end of the axis, and needs some length even if it is the least.
            Mark::Block([from, to], _) if side.of(*from) == 0.0 => {
                vec![side.of(*to) / 2.0, side.of(*to)]
            }
            Mark::Block(corners, _) => corners.map(|corner| side.of(corner)).into(),
            // An interval may reach below zero where no value does. It then runs to the axis's end.
            Mark::Interval(ends, _) => {
                ends.iter().map(|&end| side.of(end)).filter(|&end| end > 0.0).collect()
            }
            Mark::Line(points, _) | Mark::Dots(points, _) => {
                points.iter().map(|&point| side.of(point)).collect()
            }
            Mark::Label(..) => Vec::new(),
        };
        self.marks.iter().flat_map(of).collect()
    }
}

impl Mark {
    /// A bar that stands at `x`, from one height to another.
    pub fn column(x: f64, width: f64, [from, to]: [f64; 2], colour: Colour) -> Self {
        Self::Block([(x - width / 2.0, from), (x + width / 2.0, to)], colour)
    }

    /// A bar that lies at `y`, from zero.
    pub fn bar(y: f64, thickness: f64, length: f64, colour: Colour) -> Self {
        Self::Block([(0.0, y - thickness / 2.0), (length, y + thickness / 2.0)], colour)
    }

    /// An error bar that stands at `x`.
    pub fn interval_up(x: f64, [low, high]: [f64; 2], colour: Colour) -> Self {
        Self::Interval([(x, low), (x, high)], colour)
    }

    /// An error bar that lies at `y`.
    pub fn interval_across(y: f64, [low, high]: [f64; 2], colour: Colour) -> Self {
        Self::Interval([(low, y), (high, y)], colour)
    }

    /// A tile of a heat map around a point.
    pub fn tile((x, y): Point, (width, height): Point, colour: Colour) -> Self {
        Self::column(x, width, [y - height / 2.0, y + height / 2.0], colour)
    }

    /// A tile with its percentage, which is above zero. It reads 100 only if it is exactly that.
    pub fn percentage(at: Point, percent: f64, shading: &Shading) -> [Self; 2] {
        let (shown, text) = match percent {
            ..1.0 => (0.0, "<1".into()),
            100.0.. => (100.0, "100".into()),
            _ => (percent.round().min(99.0), percent.round().min(99.0).to_string()),
        };
        let (shade, ink) = shading.of(shown);
        [Self::tile(at, (1.0, 1.0), shade), Self::Label(at, text, Placing::Inside(ink))]
    }

    pub(super) fn label(&self) -> Option<(Point, &str, Placing)> {
        if let Self::Label(at, text, place) = self { Some((*at, text, *place)) } else { None }
    }
}
