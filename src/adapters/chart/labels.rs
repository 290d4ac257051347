//! Placing labels among marks so that none covers another, and none is left out.

use plotters::prelude::{Color, PathElement, Rectangle};
use plotters::style::text_anchor::HPos;

use super::backend::{Area, Drawn, Pixel};
use super::lettering::{Face, Lettering};
use super::model::Placing;
use super::palette::{INK, PAPER, SLATE};
use crate::adapters::arrange::Arrange;

/// Half the height of a label.
const HALF: i32 = 6;
/// From a point to a label that is right beside it.
const CLOSE: i32 = 7;

/// The top left and bottom right corners.
type Bounds = [Pixel; 2];

/// The room left for labels on one panel.
pub struct Labels<'a> {
    /// What they are measured in.
    pub lettering: &'a Lettering,
    bounds: Bounds,
    taken: Vec<Bounds>,
}

impl<'a> Labels<'a> {
    /// An empty panel.
    pub fn new(bounds: Bounds, lettering: &'a Lettering) -> Self {
        Self { lettering, bounds, taken: Vec::new() }
    }

    /// Keeps labels off a mark.
    pub fn avoid(&mut self, mark: Bounds) {
        self.taken.push(mark);
    }

    /// How many marks are near a point.
    pub fn crowding(&self, (x, y): Pixel) -> usize {
        self.taken
            .iter()
            .filter(|[(left, top), _]| (left - x).abs() < 50 && (top - y).abs() < 20)
            .count()
    }

    /// Draws a label where its place says or, if that is taken, at the nearest free spot.
    pub fn draw(&mut self, area: &Area<'_>, (x, y): Pixel, text: &str, place: Placing) -> Drawn {
        let text = self.lettering.fit(text, Face::SMALL, 200);
        let width = self.lettering.width(&text, Face::SMALL);
        let spot = |(dx, dy): Pixel| {
            let (anchor, left) = match dx {
                1.. => (HPos::Left, x + dx),
                0 => (HPos::Center, x - width / 2),
                _ => (HPos::Right, x + dx - width),
            };
            (anchor, [(left - 2, y + dy - HALF), (left + width + 2, y + dy + HALF)])
        };
        let wanted: &[Pixel] = match place {
            Placing::Beside => &[(CLOSE, 0), (-CLOSE, 0)],
            Placing::Above => &[(0, -9), (0, -22), (0, -35)],
            _ => &[(CLOSE, 0), (-CLOSE, 0), (0, -2 * HALF), (0, 2 * HALF)],
        };
        let has_room = |&offset: &Pixel| self.is_free(spot(offset).1);
        let crossings = |&offset: &Pixel| {
            trail((x, y), offset).filter(|&part| is_far(offset) && !self.is_free(part)).count()
        };
        let offset = wanted.iter().copied().find(has_room).or_else(|| {
            // A line that crosses something counts as much longer.
            let nearest = surroundings().into_iter().filter(has_room).take(60);
            nearest.min_by_key(|offset| length(*offset) as usize + 25 * crossings(offset))
        });
        let (dx, dy) = offset.unwrap_or(wanted[0]);
        let (anchor, bounds @ [(left, _), (right, _)]) = spot((dx, dy));
        self.taken.push(bounds);
        if is_far((dx, dy)) {
            area.draw(&PathElement::new(leader((x, y), (dx, dy)), SLATE))?;
            self.taken.extend(trail((x, y), (dx, dy)));
        } else if matches!(place, Placing::Beside) && offset.is_some() && dy == 0 {
            // Keeps the grid line that leads to the dot from striking through its label.
            area.draw(&Rectangle::new([(left + 2, y - 1), (right - 2, y + 2)], PAPER.filled()))?;
        }
        area.draw_text(&text, &Face::SMALL.style(INK, anchor), (x + dx, y + dy))
    }

    fn is_free(&self, [(left, top), (right, bottom)]: Bounds) -> bool {
        let [from, to] = self.bounds;
        let overlaps = |&[a, b]: &Bounds| left < b.0 && a.0 < right && top < b.1 && a.1 < bottom;
        from.0 <= left
            && right <= to.0
            && from.1 <= top
            && bottom <= to.1
            && !self.taken.iter().any(overlaps)
    }
}

/// Offsets around a point, nearest first.
fn surroundings() -> Vec<Pixel> {
    let far = (-40..=40).flat_map(|step| {
        [CLOSE, 18, 34, 56, 84, 120, 170].map(|dx| [(dx, step * HALF), (-dx, step * HALF)])
    });
    let mut far: Vec<_> = far.flatten().collect();
    far.arrange_by_key(|&(dx, dy)| dx * dx + dy * dy);
    far
}

/// Whether a label at this offset needs a line to its point.
fn is_far((dx, dy): Pixel) -> bool {
    dx.abs() > CLOSE || dy.abs() > 2 * HALF
}

/// A line from the edge of a dot to just short of its label.
fn leader(from: Pixel, offset: Pixel) -> [Pixel; 2] {
    [along(from, offset, 5.0), along(from, offset, length(offset) - 3.0)]
}

/// Spots along a leader, which neither a dot nor a label may cover. It starts clear of any dot that
/// overlaps its own.
fn trail(from: Pixel, offset: Pixel) -> impl Iterator<Item = Bounds> {
    (12..length(offset) as i32 - 3).step_by(3).map(move |distance| {
        let (x, y) = along(from, offset, distance.into());
        [(x - 1, y - 1), (x + 1, y + 1)]
    })
}

fn along((x, y): Pixel, (dx, dy): Pixel, distance: f64) -> Pixel {
    let part = |offset: i32| (f64::from(offset) * distance / length((dx, dy))).round() as i32;
    (x + part(dx), y + part(dy))
}

fn length((dx, dy): Pixel) -> f64 {
    f64::from(dx).hypot(dy.into())
}
