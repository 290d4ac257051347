//! Placing labels among marks so that none covers another.

use plotters::coord::Shift;
use plotters::prelude::{Color, DrawingArea, DrawingBackend, PathElement, Rectangle};
use plotters::style::text_anchor::HPos;

use super::Place;
use super::figure::{Drawn, Pixel};
use super::lettering::Face;
use super::palette::{INK, PAPER, SLATE};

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

    /// How many dots are near a point.
    pub fn crowding(&self, (x, y): Pixel) -> usize {
        self.taken
            .iter()
            .filter(|[(left, top), _]| (left - x).abs() < 50 && (top - y).abs() < 20)
            .count()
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
            let is_far = dx.abs() > CLOSE || dy.abs() > 2 * HALF;
            let is_reachable = || !is_far || trail((x, y), (dx, dy)).all(|spot| self.is_free(spot));
            if self.is_free(bounds) && is_reachable() {
                self.taken.push(bounds);
                if matches!(place, Place::Beside) {
                    // Keeps the grid line that leads to the dot from striking through its label.
                    area.draw(&Rectangle::new(
                        [(left, y - 1), (left + width, y + 2)],
                        PAPER.filled(),
                    ))?;
                }
                if is_far {
                    area.draw(&PathElement::new(leader((x, y), (dx, dy)), SLATE))?;
                    self.taken.extend(trail((x, y), (dx, dy)));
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
    let far = (-24..=24).flat_map(|step| {
        [CLOSE, 18, 34, 56, 84, 120].map(|dx| [(dx, step * HALF), (-dx, step * HALF)])
    });
    let mut far: Vec<_> = far.flatten().collect();
    far.sort_by_key(|&(dx, dy)| dx * dx + dy * dy);
    offsets.extend(far);
    offsets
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
