//! Drawing a panel's bars, tiles, lines, dots, error bars and labels.

use std::cmp::Reverse;
use std::collections::HashSet;

use plotters::prelude::{Circle, Color, PathElement, Polygon, Rectangle};
use plotters::style::text_anchor::HPos;

use super::backend::{Area, Drawn, Pixel};
use super::labels::Labels;
use super::lettering::{Face, Lettering};
use super::model::{Mark, Panel, Placing, Point};
use super::overlap::{self, Shared};
use super::palette::{Colour, GREY};

/// If a series has more dots than this, all are drawn small, and let those under them show.
const CROWD: usize = 200;
/// How far the caps of an error bar reach to each side.
const CAP: i32 = 3;

/// Finds the pixel of a point.
type Locate<'a> = &'a dyn Fn(Point) -> Pixel;

/// The width that a panel's tiles need for their numbers, if they have any.
pub fn least_tile(panel: &Panel, lettering: &Lettering) -> Option<i32> {
    let longest = panel.tile_texts().max_by_key(|text| text.len())?;
    Some(lettering.width(longest, Face::TINY).max(16) + 3)
}

/// Draws the marks of a panel on which one unit across is `unit` pixels.
pub fn draw(
    panel: &Panel,
    area: &Area<'_>,
    pixel: Locate<'_>,
    mut labels: Labels<'_>,
    unit: f64,
) -> Drawn {
    draw_blocks(panel, area, pixel, &mut labels)?;
    draw_lines(panel, area, pixel)?;
    draw_intervals(panel, area, pixel, &mut labels)?;
    draw_dots(panel, area, pixel, &mut labels)?;
    // Only a size that the caller fixed can be too small. Then no tile has a number.
    let tiles_fit =
        least_tile(panel, labels.lettering).is_some_and(|least| unit + 1.0 >= least.into());
    let mut loose = Vec::new();
    for (at, text, place) in panel.marks.iter().filter_map(Mark::label) {
        match place {
            Placing::Inside(ink) if tiles_fit => {
                area.draw_text(text, &Face::TINY.style(ink, HPos::Center), pixel(at))?;
            }
            Placing::Inside(_) => {}
            _ => loose.push((pixel(at), text, place)),
        }
    }
    // Those with the least choice go first.
    loose.sort_by_cached_key(|&(at, ..)| Reverse(labels.crowding(at)));
    loose.into_iter().try_for_each(|(at, text, place)| labels.draw(area, at, text, place))
}

/// Blocks that fall on the same pixels are drawn once, as error bars and dots are.
fn draw_blocks(panel: &Panel, area: &Area<'_>, pixel: Locate<'_>, labels: &mut Labels) -> Drawn {
    let mut seen = HashSet::new();
    for mark in &panel.marks {
        let Mark::Block(corners, colour) = mark else { continue };
        let corners = block(corners.map(pixel));
        if seen.insert((corners, *colour)) {
            area.draw(&Rectangle::new(corners, colour.filled()))?;
            labels.avoid(corners);
        }
    }
    Ok(())
}

fn draw_lines(panel: &Panel, area: &Area<'_>, pixel: Locate<'_>) -> Drawn {
    let stroke = |colour: Colour| colour.stroke_width(if colour == GREY { 1 } else { 2 });
    let mut lines = Vec::new();
    for mark in &panel.marks {
        let Mark::Line(points, colour) = mark else { continue };
        let path = overlap::thinned(&points.iter().copied().map(pixel).collect::<Vec<_>>());
        area.draw(&PathElement::new(path.clone(), stroke(*colour)))?;
        lines.push((path, *colour));
    }
    overlap::stripes(&lines)
        .try_for_each(|(ends, colour)| area.draw(&PathElement::new(ends, stroke(colour))))
}

fn draw_intervals(panel: &Panel, area: &Area<'_>, pixel: Locate<'_>, labels: &mut Labels) -> Drawn {
    let mut seen = HashSet::new();
    for mark in &panel.marks {
        let Mark::Interval(points @ [from, to], colour) = mark else { continue };
        let ends @ [(x0, y0), (x1, y1)] = points.map(pixel);
        if from == to || !seen.insert((ends, *colour)) {
            continue;
        }
        let (dx, dy) = if from.0 == to.0 { (CAP, 0) } else { (0, CAP) };
        let [first, second] = ends.map(|(x, y)| [(x - dx, y - dy), (x + dx, y + dy)]);
        for line in [ends, first, second] {
            area.draw(&PathElement::new(line, colour))?;
        }
        labels.avoid([(x0.min(x1) - dx, y0.min(y1) - dy), (x0.max(x1) + dx, y0.max(y1) + dy)]);
    }
    Ok(())
}

fn draw_dots(panel: &Panel, area: &Area<'_>, pixel: Locate<'_>, labels: &mut Labels) -> Drawn {
    let series = panel.marks.iter().filter_map(|mark| match mark {
        Mark::Dots(points, colour) => Some((points, *colour)),
        _ => None,
    });
    let is_crowded = series.clone().any(|(points, _)| points.len() > CROWD);
    let (radius, opacity) = if is_crowded { (2, 0.6) } else { (4, 1.0) };
    let dots =
        series.flat_map(|(points, colour)| points.iter().map(move |&at| (pixel(at), colour)));
    let mut seen = HashSet::new();
    for ((x, y), colour) in dots.clone().filter(|&dot| seen.insert(dot)) {
        area.draw(&Circle::new((x, y), radius, colour.mix(opacity).filled()))?;
        labels.avoid([(x - radius, y - radius), (x + radius, y + radius)]);
    }
    for (centre, colours) in Shared::of(dots.filter(|_| !is_crowded)).crowded() {
        for (slice, colour) in overlap::slices(centre, 4.9, colours.len()).zip(colours) {
            area.draw(&Polygon::new(slice, colour))?;
        }
    }
    Ok(())
}

/// The corners of a block, with a hairline between it and its neighbours. However small its value,
/// it is a pixel thick.
fn block([(x0, y0), (x1, y1)]: [Pixel; 2]) -> [Pixel; 2] {
    let (left, right, top, bottom) = (x0.min(x1), x0.max(x1), y0.min(y1), y0.max(y1));
    let (width, height) = (right - left, bottom - top);
    let trimmed = |length: i32| if length > 3 { length - 1 } else { length.max(1) };
    [(left, bottom - trimmed(height)), (left + trimmed(width), bottom)]
}
