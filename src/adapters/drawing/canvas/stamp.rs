//! Outlines as patches of ink, through the rasteriser of `ab_glyph`.

use std::collections::HashMap;

use ab_glyph::{Font, GlyphId, Outline, OutlineCurve, OutlinedGlyph, PxScaleFactor, Rect, point};

use super::fonts::Glyph;
use super::shape::corners;
use super::{Fonts, Point};

/// To how many parts of a pixel a glyph is placed along its line.
const PHASES: f32 = 4.0;

/// The pixels that an outline touches, from its origin, and the share of each that it covers.
#[derive(Default)]
pub struct Stamp(pub Vec<(i32, i32, f32)>);

impl Stamp {
    /// The inside of a polygon, whose points are in pixels.
    pub fn polygon(points: &[Point]) -> Self {
        let Some(&first) = points.first() else { return Self::default() };
        // In a glyph's outline, y runs upwards.
        let flipped = |(x, y): Point| point(x, -y);
        let grow = |(min, max), &next| (corners(min, next).0, corners(max, next).1);
        let (min, max) = points.iter().fold((first, first), grow);
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let curves = edges.map(|(&a, &b)| OutlineCurve::Line(flipped(a), flipped(b))).collect();
        let bounds = Rect { min: flipped(min), max: flipped(max) };
        Self::new(Outline { bounds, curves }, 1.0, 0.0)
    }

    fn new(outline: Outline, scale: f32, shift: f32) -> Self {
        let glyph = GlyphId(0).with_scale_and_position(1.0, point(shift, 0.0));
        let factor = PxScaleFactor { horizontal: scale, vertical: scale };
        let outlined = OutlinedGlyph::new(glyph, outline, factor);
        let (corner, mut pixels) = (outlined.px_bounds().min, Vec::new());
        outlined.draw(|x, y, coverage| {
            if coverage > 0.002 {
                pixels.push((corner.x as i32 + x as i32, corner.y as i32 + y as i32, coverage));
            }
        });
        Self(pixels)
    }
}

/// The glyphs of one picture, which repeats a few of them many times.
pub struct Stamps<'a> {
    pub fonts: &'a Fonts,
    made: HashMap<(usize, GlyphId, u32, u8), Stamp>,
}

impl<'a> Stamps<'a> {
    pub fn new(fonts: &'a Fonts) -> Self {
        Self { fonts, made: HashMap::new() }
    }

    /// A glyph of `size` pixels to the em, whose origin lies `shift` into its pixel.
    pub fn of(&mut self, glyph: Glyph, size: f32, shift: f32) -> &Stamp {
        let (face, phase) = (&self.fonts.faces[glyph.face], (shift * PHASES).round());
        self.made.entry((glyph.face, glyph.id, size.to_bits(), phase as u8)).or_insert_with(|| {
            let stamp = |outline| Stamp::new(outline, size / face.em(), phase / PHASES);
            face.font.outline(glyph.id).map(stamp).unwrap_or_default()
        })
    }
}
