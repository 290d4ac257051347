//! Laying out one panel, and drawing its axes and its grid.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Scale;
use super::backend::{Area, Drawn, Pixel};
use super::labels::Labels;
use super::lettering::{Face, Lettering};
use super::marks;
use super::model::{Mark, Panel, Placing, Point};
use super::palette::{FAINT, INK, PAPER, SLATE};

/// The height of a line of text, and so of a category.
const LINE: i32 = 19;
/// Between an axis and its ticks' labels.
const GAP: i32 = 6;
const RIGHT_MARGIN: i32 = 18;
/// Names closer than this cannot be read.
const LEAST_PITCH: i32 = 8;
/// With more rows than this, only some are named.
const MOST_ROWS_NAMED: usize = 120;
const WIDEST_NAME: i32 = 300;
/// A plot lower than this has no room for two ticks and the labels of its bars.
const LOWEST_PLOT: i32 = 4 * LINE;
/// Between the lines of an axis's name.
const NAME_PITCH: i32 = 14;

/// A panel with its measures taken.
pub struct Frame<'a> {
    panel: &'a Panel,
    lettering: &'a Lettering,
    title: Vec<String>,
    /// The names of the axes, in lines.
    across: Vec<String>,
    up: Vec<String>,
    width: i32,
    /// The room above, left of and below the plot.
    top: i32,
    left: i32,
    bottom: i32,
    /// How much of `left` is not needed for labels.
    indent: i32,
    plot_height: i32,
    x: Scale,
    y: Scale,
    /// For the ticks at the left.
    face: Face,
    /// Set if the names along the bottom are too wide to lie flat.
    upright: Option<Face>,
}

/// What the panels of a row have in common.
#[derive(Clone, Copy, Default)]
struct Least {
    top: i32,
    left: i32,
    plot_height: i32,
}

impl<'a> Frame<'a> {
    /// Measures panels that stand side by side, giving their plots the same width so that they can
    /// be compared, and the same height unless categories fix it.
    pub fn row(
        panels: &'a [Panel],
        width: i32,
        stretch: f64,
        lettering: &'a Lettering,
    ) -> Vec<Self> {
        let measure = |least| {
            panels.iter().map(move |panel| Self::new(panel, width, stretch, least, lettering))
        };
        let least = measure(Least::default()).fold(Least::default(), |least, frame| Least {
            top: least.top.max(frame.top),
            left: least.left.max(frame.left),
            plot_height: least.plot_height.max(frame.plot_height),
        });
        measure(least).collect()
    }

    /// The width at which every tile of a panel has room for its number.
    pub fn least_width(panel: &Panel, lettering: &Lettering) -> i32 {
        let tile = marks::least_tile(panel, lettering);
        let names = panel.y.names().unwrap_or_default().iter();
        let widest = names.map(|name| lettering.width(name, Face::BODY)).max().unwrap_or(40);
        let beside = LINE + 2 * GAP + widest.min(WIDEST_NAME) + RIGHT_MARGIN;
        tile.map_or(0, |tile| beside + (panel.x.span() * f64::from(tile)).ceil() as i32)
    }

    fn new(
        panel: &'a Panel,
        width: i32,
        stretch: f64,
        least: Least,
        lettering: &'a Lettering,
    ) -> Self {
        let stretched = |height: i32| (f64::from(height) * stretch) as i32;
        let (plot_height, spacing, face) = match named_rows(panel) {
            Some(rows) => {
                let height =
                    stretched(if rows <= 6 { rows.max(2) * 2 * LINE } else { rows * LINE });
                (height, 1, Face::at_pitch(height / rows.max(1)))
            }
            None => {
                let labels = panel.marks.iter().filter_map(Mark::label);
                let free =
                    labels.filter(|(.., place)| matches!(place, Placing::Near)).count() as i32;
                // Each label that has to find its own place gets about the same area at any width.
                let height = stretched((free * 9000 / width).clamp(290, 1100));
                (height.max(least.plot_height), 36, Face::BODY)
            }
        };
        let mut y = panel.y.scale(plot_height, spacing);
        if panel.y.names().is_some() {
            y = y.reversed();
        }
        let widest = fit_ticks(&mut y, lettering, face, (width * 2 / 5).min(WIDEST_NAME));
        let across = axis_name(&panel.x.label, width, lettering);
        let up = axis_name(&panel.y.label, plot_height + 2 * GAP, lettering);
        let depth = |name: &[String]| LINE + NAME_PITCH * (name.len().max(1) as i32 - 1);
        let own_left = depth(&up) + GAP + widest + GAP;
        let left = own_left.max(least.left);

        let (mut x, upright) = bottom_scale(panel, width - left - RIGHT_MARGIN, lettering);
        let longest = fit_ticks(&mut x, lettering, upright.unwrap_or(Face::BODY), 150);
        let bottom = GAP + upright.map_or(LINE - GAP, |_| longest) + GAP + depth(&across);
        let title = lettering.wrap(&panel.title, Face::HEADING, width);
        let top = if title.is_empty() { GAP } else { title.len() as i32 * LINE + 2 * GAP };
        let (top, indent) = (top.max(least.top), left - own_left);
        Self {
            panel,
            lettering,
            title,
            across,
            up,
            width,
            top,
            left,
            bottom,
            indent,
            plot_height,
            x,
            y,
            face,
            upright,
        }
    }

    /// Its width and height.
    pub fn size(&self) -> Pixel {
        (self.width, self.top + self.plot_height + self.bottom)
    }

    /// The height of its plot alone.
    pub fn plot_height(&self) -> i32 {
        self.plot_height
    }

    /// Whether its plot is high enough to be read.
    pub fn is_legible(&self) -> bool {
        let rows = named_rows(self.panel);
        self.plot_height >= rows.map_or(LOWEST_PLOT, |rows| (rows * LEAST_PITCH).max(3 * LINE))
    }

    /// Draws it on an area of its size.
    pub fn draw(&self, area: &Area<'_>) -> Drawn {
        let mut chart = ChartBuilder::on(area)
            .margin_top(self.top)
            .margin_right(RIGHT_MARGIN)
            .y_label_area_size(self.left)
            .x_label_area_size(self.bottom)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        let mut mesh = chart.configure_mesh();
        mesh.bold_line_style(FAINT).disable_axes();
        // A line leads from a name to its dot, but would only strike through a bar or a tile.
        let has_blocks = self.panel.marks.iter().any(|mark| matches!(mark, Mark::Block(..)));
        let has_tiles = self.panel.tile_texts().next().is_some();
        let has_rows = self.panel.y.names().is_some();
        if has_tiles || has_blocks && has_rows {
            mesh.disable_y_mesh();
        }
        if has_tiles || has_blocks && !has_rows || self.panel.x.names().is_some() {
            mesh.disable_x_mesh();
        }
        mesh.draw()?;

        let (left, top) = area.get_base_pixel();
        let pixel = |point: Point| {
            let (x, y) = chart.backend_coord(&point);
            (x - left, y - top)
        };
        self.draw_names(area)?;
        self.draw_axes(area, &pixel)?;
        let bounds = [(self.left, self.top - GAP), (self.width, self.top + self.plot_height)];
        let unit = f64::from(self.width - self.left - RIGHT_MARGIN) / self.panel.x.span();
        marks::draw(self.panel, area, &pixel, Labels::new(bounds, self.lettering), unit)
    }

    fn draw_names(&self, area: &Area<'_>) -> Drawn {
        for (line, y) in self.title.iter().zip((LINE / 2..).step_by(LINE as usize)) {
            area.draw_text(line, &Face::HEADING.style(INK, HPos::Left), (0, y))?;
        }
        let style = Face::BODY.style(SLATE, HPos::Center);
        let middle = (self.left + self.width - RIGHT_MARGIN) / 2;
        for (line, y) in self.across.iter().rev().zip((0..).map(|nth| nth * NAME_PITCH)) {
            let latest = self.width - self.lettering.width(line, Face::BODY) / 2;
            area.draw_text(line, &style, (middle.min(latest), self.size().1 - LINE / 2 - y))?;
        }
        let style = style.transform(FontTransform::Rotate270);
        for (line, x) in self.up.iter().zip((0..).map(|nth| nth * NAME_PITCH)) {
            let beside = (self.indent + LINE / 2 - 2 + x, self.top + self.plot_height / 2);
            area.draw_text(line, &style, beside)?;
        }
        Ok(())
    }

    fn draw_axes(&self, area: &Area<'_>, pixel: &dyn Fn(Point) -> Pixel) -> Drawn {
        let base = self.top + self.plot_height;
        let right = pixel((self.x.end(), 0.0)).0;
        area.draw(&PathElement::new([(self.left, base - 1), (right, base - 1)], SLATE))?;
        let breaks = [
            self.x.broken_at.map(|x| (pixel((x, 0.0)).0, base - 1)),
            self.y.broken_at.map(|y| (self.left - 2 * GAP, pixel((0.0, y)).1)),
        ];
        for (x, y) in breaks.into_iter().flatten() {
            area.draw(&Rectangle::new([(x - 2, y - 2), (x + 2, y + 2)], PAPER.filled()))?;
            for x in [x - 2, x + 2] {
                area.draw(&PathElement::new([(x - 2, y + 4), (x + 2, y - 4)], SLATE))?;
            }
        }
        for (value, label) in &self.y.ticks {
            let at = (self.left - GAP, pixel((0.0, *value)).1);
            area.draw_text(label, &self.face.style(INK, HPos::Right), at)?;
        }
        for (value, label) in &self.x.ticks {
            let x = pixel((*value, 0.0)).0;
            area.draw(&PathElement::new([(x, base - 1), (x, base + 2)], SLATE))?;
            let (style, y) = match self.upright {
                Some(face) => {
                    (face.style(INK, HPos::Right).transform(FontTransform::Rotate270), base + GAP)
                }
                None => (Face::BODY.style(INK, HPos::Center), base + 2 * GAP),
            };
            area.draw_text(label, &style, (x, y))?;
        }
        Ok(())
    }
}

/// The name of an axis in lines no longer than `room`. Only what three lines cannot hold is cut.
fn axis_name(name: &str, room: i32, lettering: &Lettering) -> Vec<String> {
    let mut lines = lettering.wrap(name, Face::BODY, room);
    if lines.len() > 3 {
        let rest = lines.split_off(2).join(" ");
        lines.push(lettering.fit(&rest, Face::BODY, room));
    }
    lines
}

/// How many rows a panel has, if each gets its name.
fn named_rows(panel: &Panel) -> Option<i32> {
    let rows = panel.y.names()?.len();
    (rows <= MOST_ROWS_NAMED).then_some(rows as i32)
}

/// The scale along the bottom, and the face for its names if they must stand upright.
fn bottom_scale(panel: &Panel, plot_width: i32, lettering: &Lettering) -> (Scale, Option<Face>) {
    let width = |text: &str| lettering.width(text, Face::BODY);
    let Some(names) = panel.x.names() else {
        let widest = panel.x.scale(plot_width, 28).ticks.iter().map(|(_, text)| width(text)).max();
        return (panel.x.scale(plot_width, (widest.unwrap_or(0) + 2 * GAP).max(28)), None);
    };
    let pitch = plot_width / names.len().max(1) as i32;
    if names.iter().all(|name| width(name) + GAP <= pitch) {
        (panel.x.scale(plot_width, 1), None)
    } else if pitch >= LEAST_PITCH {
        (panel.x.scale(plot_width, 1), Some(Face::at_pitch(pitch)))
    } else {
        (panel.x.scale(plot_width, LINE), Some(Face::BODY))
    }
}

/// Cuts the labels of a scale down to `room`, and returns the width of the widest.
fn fit_ticks(scale: &mut Scale, lettering: &Lettering, face: Face, room: i32) -> i32 {
    for (_, label) in &mut scale.ticks {
        *label = lettering.fit(label, face, room);
    }
    scale.ticks.iter().map(|(_, label)| lettering.width(label, face)).max().unwrap_or(0)
}
