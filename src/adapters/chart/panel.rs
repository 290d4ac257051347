//! Laying out and drawing one panel: its axes, its grid and its marks.

use std::cmp::Reverse;
use std::collections::HashSet;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Scale;
use super::figure::{Drawn, Pixel};
use super::labels::Labels;
use super::lettering::{Face, Lettering};
use super::palette::{FAINT, GREY, INK, PAPER, SLATE};
use super::{Mark, Panel, Place, Point};

/// The height of a line of text, and so of a category.
const LINE: i32 = 19;
/// Between an axis and its ticks' labels.
const GAP: i32 = 6;
const RIGHT_MARGIN: i32 = 14;

/// A panel with its measures taken.
pub struct Frame<'a> {
    panel: &'a Panel,
    lettering: Lettering,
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
    /// Set if the names along the bottom are too wide to lie flat.
    upright: Option<Face>,
}

impl<'a> Frame<'a> {
    /// Measures panels that stand side by side, giving their plots the same width so that they can
    /// be compared, and the same height unless categories fix it.
    pub fn row(panels: &'a [Panel], width: i32, lettering: Lettering) -> Vec<Self> {
        let measure =
            |least| panels.iter().map(move |panel| Self::new(panel, width, least, lettering));
        let alone = measure((0, 0)).map(|frame| (frame.left, frame.plot_height));
        measure(alone.fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)))).collect()
    }

    fn new(
        panel: &'a Panel,
        width: i32,
        (least_left, least_height): Pixel,
        lettering: Lettering,
    ) -> Self {
        let is_near = |mark: &&Mark| matches!(mark, Mark::Label(_, _, Place::Near));
        let plot_height = match panel.y.names() {
            Some(names) if names.len() <= 6 => names.len().max(2) as i32 * 2 * LINE,
            Some(names) => names.len() as i32 * LINE,
            None => (panel.marks.iter().filter(is_near).count() as i32 * 14)
                .clamp(290, 520)
                .max(least_height),
        };
        let mut y = panel.y.scale(plot_height, if panel.y.names().is_some() { 1 } else { 36 });
        if panel.y.names().is_some() {
            y = y.reversed();
        }
        let left =
            LINE + GAP + fit_ticks(&mut y, lettering, Face::BODY, (width * 2 / 5).min(300)) + GAP;
        let indent = (least_left - left).max(0);
        let left = left + indent;
        let plot_width = width - left - RIGHT_MARGIN;

        let (mut x, upright) = bottom_scale(panel, plot_width);
        let longest = fit_ticks(&mut x, lettering, upright.unwrap_or(Face::BODY), 150);
        let bottom = GAP + upright.map_or(LINE - GAP, |_| longest) + GAP + LINE;
        let top = if panel.title.is_empty() { GAP } else { LINE + 2 * GAP };
        Self { panel, lettering, width, top, left, indent, bottom, plot_height, x, y, upright }
    }

    /// Its width and height.
    pub fn size(&self) -> Pixel {
        (self.width, self.top + self.plot_height + self.bottom)
    }

    /// Draws it on an area of its size.
    pub fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let mut chart = ChartBuilder::on(area)
            .margin_top(self.top)
            .margin_right(RIGHT_MARGIN)
            .y_label_area_size(self.left)
            .x_label_area_size(self.bottom)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        let mut mesh = chart.configure_mesh();
        mesh.bold_line_style(FAINT).disable_axes();
        // A line leads from a name to its dot, but would only strike through a bar or a tile.
        let has = |kind: fn(&Mark) -> bool| self.panel.marks.iter().any(kind);
        let has_blocks = has(|mark| matches!(mark, Mark::Block(..)));
        let has_tiles = has(|mark| matches!(mark, Mark::Label(_, _, Place::Inside(_))));
        let has_rows = self.panel.y.names().is_some();
        if has_blocks && has_rows {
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
        self.draw_axes(area, &pixel)?;
        self.draw_marks(area, &pixel)
    }

    fn draw_axes<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        pixel: &dyn Fn(Point) -> Pixel,
    ) -> Drawn<B> {
        let (right, base) = (self.width - RIGHT_MARGIN, self.top + self.plot_height);
        let write = |text: &str, face: Face, room: i32, style: TextStyle<'_>, at: Pixel| {
            let text = self.lettering.fit(text, face, room);
            if text.is_empty() { Ok(()) } else { area.draw_text(&text, &style, at) }
        };
        let upwards = |style: TextStyle<'static>| style.transform(FontTransform::Rotate270);
        let name = Face::BODY.style(SLATE, HPos::Center);
        let heading = Face::HEADING.style(INK, HPos::Left);
        write(&self.panel.title, Face::HEADING, self.width, heading, (0, LINE / 2))?;
        let under = ((self.left + right) / 2, self.size().1 - LINE / 2);
        write(&self.panel.x.label, Face::BODY, 2 * (self.width - under.0), name.clone(), under)?;
        let beside = (self.indent + LINE / 2 - 2, self.top + self.plot_height / 2);
        write(&self.panel.y.label, Face::BODY, self.plot_height + 2 * LINE, upwards(name), beside)?;

        area.draw(&PathElement::new([(self.left, base - 1), (right - 1, base - 1)], SLATE))?;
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
            area.draw_text(label, &Face::BODY.style(INK, HPos::Right), at)?;
        }
        for (value, label) in &self.x.ticks {
            let x = pixel((*value, 0.0)).0;
            area.draw(&PathElement::new([(x, base - 1), (x, base + 2)], SLATE))?;
            match self.upright {
                Some(face) => {
                    area.draw_text(label, &upwards(face.style(INK, HPos::Right)), (x, base + GAP))?
                }
                None => area.draw_text(
                    label,
                    &Face::BODY.style(INK, HPos::Center),
                    (x, base + 2 * GAP),
                )?,
            }
        }
        Ok(())
    }

    fn draw_marks<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        pixel: &dyn Fn(Point) -> Pixel,
    ) -> Drawn<B> {
        let unit = pixel((1.0, 0.0)).0 - pixel((0.0, 0.0)).0;
        let bounds = [(self.left, self.top - GAP), (self.width, self.top + self.plot_height)];
        let mut labels = Labels::new(bounds, unit);
        // In a crowd, marks that fall on the same pixels are drawn once.
        let mut seen = HashSet::new();
        for mark in &self.panel.marks {
            match mark {
                Mark::Block(corners, colour) => {
                    let corners = block(corners.map(pixel));
                    if seen.insert((corners, *colour)) {
                        area.draw(&Rectangle::new(corners, colour.filled()))?;
                    }
                }
                Mark::Line(points, colour) => {
                    let mut path: Vec<_> = points.iter().copied().map(pixel).collect();
                    path.dedup();
                    area.draw(&PathElement::new(
                        path,
                        colour.stroke_width(if *colour == GREY { 1 } else { 2 }),
                    ))?;
                }
                Mark::Dots(points, colour) => {
                    let radius = if points.len() > 200 { 2 } else { 4 };

                    for at in points
                        .iter()
                        .copied()
                        .map(pixel)
                        .filter(|&at| seen.insert(([at; 2], *colour)))
                    {
                        area.draw(&Circle::new(at, radius, colour.filled()))?;
                        labels.avoid(at, radius);
                    }
                }
                Mark::Label(..) => {}
            }
        }
        let mut texts: Vec<_> = (self.panel.marks.iter())
            .filter_map(|mark| match mark {
                Mark::Label(point, text, place) => Some((pixel(*point), text, *place)),
                _ => None,
            })
            .collect();
        // Those with the least choice go first.
        texts.sort_by_cached_key(|&(at, ..)| Reverse(labels.crowding(at)));
        for (at, text, place) in texts {
            labels.draw(area, at, &self.lettering.fit(text, Face::SMALL, 200), place)?;
        }
        Ok(())
    }
}

/// The scale along the bottom, and the face for its names if they must stand upright.
fn bottom_scale(panel: &Panel, plot_width: i32) -> (Scale, Option<Face>) {
    let Some(names) = panel.x.names() else {
        let trial = panel.x.scale(plot_width, 28);
        let widest = trial.ticks.iter().map(|(_, label)| Face::BODY.width(label)).max();
        return (panel.x.scale(plot_width, (widest.unwrap_or(0) + 2 * GAP).max(28)), None);
    };
    let pitch = plot_width / names.len().max(1) as i32;
    if names.iter().all(|name| Face::BODY.width(name) + GAP <= pitch) {
        return (panel.x.scale(plot_width, 1), None);
    }
    let size = (pitch - 1).clamp(7, 12);
    let (size, spacing) = if size <= pitch { (size, size) } else { (12, LINE) };
    (panel.x.scale(plot_width, spacing), Some(Face(FontStyle::Normal, size.into())))
}

/// Cuts the labels of a scale down to `room`, and returns the width of the widest.
fn fit_ticks(scale: &mut Scale, lettering: Lettering, face: Face, room: i32) -> i32 {
    for (_, label) in &mut scale.ticks {
        *label = lettering.fit(label, face, room);
    }
    scale.ticks.iter().map(|(_, label)| face.width(label)).max().unwrap_or(0)
}

/// The corners of a block, with a hairline between it and its neighbours. However small its value,
/// it is a pixel thick.
fn block([(x0, y0), (x1, y1)]: [Pixel; 2]) -> [Pixel; 2] {
    let (left, right, top, bottom) = (x0.min(x1), x0.max(x1), y0.min(y1), y0.max(y1));
    let (width, height) = (right - left, bottom - top);
    let trimmed = |length: i32| if length > 3 { length - 1 } else { length.max(1) };
    [(left, bottom - trimmed(height)), (left + trimmed(width), bottom)]
}
