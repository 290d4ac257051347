//! Placing labels among marks so that none covers another.

use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, DrawingBackend, PathElement};
use plotters::style::text_anchor::HPos;

use super::Place;
use super::figure::{Drawn, Pixel};
use super::lettering::Face;
use super::palette::{GREY, INK};

/// Half the height of a label.
const HALF: i32 = 6;
/// From a point to a label that is right beside it.
const CLOSE: i32 = 7;

/// The top left and bottom right corners.
type Bounds = [Pixel; 2];

/// The room left for labels on one panel.
pub struct Labels {
    bounds: Bounds,
    /// The width of a tile.
    unit: i32,
    taken: Vec<Bounds>,
}

impl Labels {
    /// An empty panel, on which one unit of the horizontal axis is `unit` pixels.
    pub fn new(bounds: Bounds, unit: i32) -> Self {
        Self { bounds, unit, taken: Vec::new() }
    }

    /// Keeps labels off a dot.
    pub fn avoid(&mut self, (x, y): Pixel, radius: i32) {
        self.taken.push([(x - radius, y - radius), (x + radius, y + radius)]);
    }

    /// Draws a label at the first free spot that its place allows, if there is one.
    pub fn draw<B: DrawingBackend>(
        &mut self,
        area: &DrawingArea<B, Shift>,
        (x, y): Pixel,
        text: &str,
        place: Place,
    ) -> Drawn<B> {
        let width = Face::SMALL.width(text);
        let offsets = match place {
            // Judged by the widest number, so that all tiles have one or none has.
            Place::Inside(colour) if Face::SMALL.width("100") < self.unit => {
                return area.draw_text(text, &Face::SMALL.style(colour, HPos::Center), (x, y));
            }
            Place::Inside(_) => Vec::new(),
            Place::Beside => vec![(CLOSE, 0), (-CLOSE, 0)],
            Place::Above => vec![(0, -CLOSE - 2)],
            Place::Near => surroundings(),
        };
        for (dx, dy) in offsets {
            let (anchor, left) = match dx {
                1.. => (HPos::Left, x + dx),
                0 => (HPos::Center, x - width / 2),
                _ => (HPos::Right, x + dx - width),
            };
            let bounds = [(left - 2, y + dy - HALF), (left + width + 2, y + dy + HALF)];
            if self.is_free(bounds) {
                self.taken.push(bounds);
                if dx.abs() > CLOSE || dy.abs() > 2 * HALF {
                    area.draw(&PathElement::new(leader((x, y), (dx, dy)), GREY))?;
                }
                return area.draw_text(text, &Face::SMALL.style(INK, anchor), (x + dx, y + dy));
            }
        }
        Ok(())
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
    let mut offsets = vec![(CLOSE, 0), (-CLOSE, 0), (0, -2 * HALF), (0, 2 * HALF)];
    let far = (-14..=14)
        .flat_map(|step| [CLOSE, 18, 34, 56].map(|dx| [(dx, step * HALF), (-dx, step * HALF)]));
    let mut far: Vec<_> = far.flatten().collect();
    far.sort_by_key(|&(dx, dy)| dx * dx + dy * dy);
    offsets.extend(far);
    offsets
}

/// A line from the edge of a dot to just short of its label.
fn leader((x, y): Pixel, (dx, dy): Pixel) -> [Pixel; 2] {
    let length = f64::from(dx).hypot(dy.into());
    [5.0, length - 3.0].map(|along| {
        let part = |offset: i32| (f64::from(offset) * along / length).round() as i32;
        (x + part(dx), y + part(dy))
    })
}
