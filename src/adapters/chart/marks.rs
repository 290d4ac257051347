//! Drawing a panel's bars, tiles, lines, dots and labels.

use std::cmp::Reverse;
use std::collections::HashSet;

use plotters::prelude::{Circle, Color, PathElement, Rectangle};
use plotters::style::text_anchor::HPos;

use super::backend::{Area, Drawn, Pixel};
use super::labels::Labels;
use super::lettering::{Face, Lettering};
use super::model::{Mark, Panel, Place, Point};
use super::palette::GREY;

/// If a series has more dots than this, all are drawn small, and let those under them show.
const CROWD: usize = 200;

/// The width that a panel's tiles need for their numbers, if they have any.
pub fn least_tile(panel: &Panel, lettering: &Lettering) -> Option<i32> {
    let longest = panel.tile_texts().max_by_key(|text| text.len())?;
    Some(lettering.width(longest, Face::TINY).max(16) + 3)
}

/// Draws the marks of a panel on which one unit across is `unit` pixels.
pub fn draw(
    panel: &Panel,
    area: &Area<'_>,
    pixel: &dyn Fn(Point) -> Pixel,
    mut labels: Labels<'_>,
    unit: f64,
) -> Drawn {
    // In a crowd, marks that fall on the same pixels are drawn once.
    let mut seen = HashSet::new();
    let dots = |mark: &Mark| if let Mark::Dots(points, _) = mark { points.len() } else { 0 };
    let is_crowded = panel.marks.iter().any(|mark| dots(mark) > CROWD);
    for mark in &panel.marks {
        match mark {
            Mark::Block(corners, colour) => {
                let corners = block(corners.map(pixel));
                if seen.insert((corners, *colour)) {
                    area.draw(&Rectangle::new(corners, colour.filled()))?;
                    labels.avoid(corners);
                }
            }
            Mark::Line(points, colour) => {
                let mut path: Vec<_> = points.iter().copied().map(pixel).collect();
                path.dedup();
                let width = if *colour == GREY { 1 } else { 2 };
                area.draw(&PathElement::new(path, colour.stroke_width(width)))?;
            }
            Mark::Dots(points, colour) => {
                let (radius, opacity) = if is_crowded { (2, 0.6) } else { (4, 1.0) };
                for (x, y) in points.iter().copied().map(pixel) {
                    if seen.insert(([(x, y); 2], *colour)) {
                        area.draw(&Circle::new((x, y), radius, colour.mix(opacity).filled()))?;
                        labels.avoid([(x - radius, y - radius), (x + radius, y + radius)]);
                    }
                }
            }
            Mark::Label(..) => {}
        }
    }
    // Only a size that the caller fixed can be too small. Then no tile has a number.
    let tiles_fit =
        least_tile(panel, labels.lettering).is_some_and(|least| unit + 1.0 >= least.into());
    let mut loose = Vec::new();
    for (at, text, place) in panel.marks.iter().filter_map(Mark::label) {
        match place {
            Place::Inside(ink) if tiles_fit => {
                area.draw_text(text, &Face::TINY.style(ink, HPos::Center), pixel(at))?;
            }
            Place::Inside(_) => {}
            _ => loose.push((pixel(at), text, place)),
        }
    }
    // Those with the least choice go first.
    loose.sort_by_cached_key(|&(at, ..)| Reverse(labels.crowding(at)));
    loose.into_iter().try_for_each(|(at, text, place)| labels.draw(area, at, text, place))
}

/// The corners of a block, with a hairline between it and its neighbours. However small its value,
/// it is a pixel thick.
fn block([(x0, y0), (x1, y1)]: [Pixel; 2]) -> [Pixel; 2] {
    let (left, right, top, bottom) = (x0.min(x1), x0.max(x1), y0.min(y1), y0.max(y1));
    let (width, height) = (right - left, bottom - top);
    let trimmed = |length: i32| if length > 3 { length - 1 } else { length.max(1) };
    [(left, bottom - trimmed(height)), (left + trimmed(width), bottom)]
}
