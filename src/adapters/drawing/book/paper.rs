//! The size of a book's pages, and the part of each that may be printed on.

use std::ops::RangeInclusive;
use std::str::FromStr;

/// In points, as every length in a book.
const INCH: f32 = 72.0;
const MILLIMETRE: f32 = INCH / 25.4;
/// What stays clear at the three edges that are trimmed.
const MARGIN: f32 = 0.5 * INCH;
/// Keeps a letter that overhangs its place out of the margin.
const CLEARANCE: f32 = 1.0;
/// The margin at the spine that print-on-demand services ask for, up to each number of pages.
pub const GUTTERS: [(usize, f32); 5] = [
    (150, 0.375 * INCH),
    (300, 0.5 * INCH),
    (500, 0.625 * INCH),
    (700, 0.75 * INCH),
    (usize::MAX, 0.875 * INCH),
];
const SIDES: RangeInclusive<f32> = 90.0 * MILLIMETRE..=1000.0 * MILLIMETRE;

/// The size of a trimmed page, in points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paper {
    /// Across.
    pub width: f32,
    /// Down.
    pub height: f32,
}

/// A rectangle on a page.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

impl Paper {
    /// What the margins leave of a page. Page 1 is a right-hand page, with the spine on its left.
    pub(super) fn area(self, page: usize, gutter: f32) -> Area {
        Area {
            left: CLEARANCE + if page % 2 == 1 { gutter } else { MARGIN },
            top: CLEARANCE + MARGIN,
            width: self.width - gutter - MARGIN - 2.0 * CLEARANCE,
            height: self.height - 2.0 * (MARGIN + CLEARANCE),
        }
    }

    /// The same for a page that is not bound.
    pub(super) fn loose(self) -> Area {
        self.area(1, MARGIN)
    }
}

impl Area {
    /// What is left below a head and above a foot of these heights.
    pub fn between(self, head: f32, foot: f32) -> Self {
        Self { top: self.top + head, height: self.height - head - foot, ..self }
    }
}

impl Default for Paper {
    /// A4.
    fn default() -> Self {
        Self { width: 210.0 * MILLIMETRE, height: 297.0 * MILLIMETRE }
    }
}

impl FromStr for Paper {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase().replace(' ', "");
        let size = match text.as_str() {
            "a4" => return Ok(Self::default()),
            "a5" => "148x210mm",
            "letter" => "8.5x11in",
            size => size,
        };
        let read = |(name, unit): (&str, f32)| {
            let (width, height) = size.strip_suffix(name)?.split_once(['x', '×'])?;
            let points = |side: &str| side.parse::<f32>().ok().map(|side| side * unit);
            Some(Self { width: points(width)?, height: points(height)? })
        };
        let paper = [("mm", MILLIMETRE), ("in", INCH)].into_iter().find_map(read);
        let paper = paper.ok_or("expected a4, a5, letter, or a size such as 6x9in or 170x240mm")?;
        let is_sound = SIDES.contains(&paper.width) && SIDES.contains(&paper.height);
        is_sound.then_some(paper).ok_or_else(|| "each side must be from 90 to 1000 mm".into())
    }
}
