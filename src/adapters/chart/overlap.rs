//! Keeping lines and dots visible where they coincide, and a line no finer than its pixels.

use std::collections::BTreeMap;

use super::backend::Pixel;
use super::palette::{Colour, GREY};

/// How many pixels long the stripes of coinciding lines are.
const STRIPE: i32 = 7;
/// A line with more points than this has no piece that is worth cutting into stripes.
const MOST_POINTS_CUT: usize = 1000;

/// Things that stand at a place, with the colours that they have there. Grey ones have no name to lose.
pub struct Shared<At>(BTreeMap<At, Vec<Colour>>);

impl<At: Ord> Shared<At> {
    /// Gathers things by their place.
    pub fn of(things: impl IntoIterator<Item = (At, Colour)>) -> Self {
        let mut places = BTreeMap::<At, Vec<Colour>>::new();
        for (at, colour) in things.into_iter().filter(|&(_, colour)| colour != GREY) {
            let colours = places.entry(at).or_default();
            if !colours.contains(&colour) {
                colours.push(colour);
            }
        }
        Self(places)
    }

    /// The places that have several colours.
    pub fn crowded(self) -> impl Iterator<Item = (At, Vec<Colour>)> {
        self.0.into_iter().filter(|(_, colours)| colours.len() > 1)
    }
}

/// The stretches that lines share, in stripes of their colours by turns.
pub fn stripes(lines: &[(Vec<Pixel>, Colour)]) -> impl Iterator<Item = ([Pixel; 2], Colour)> {
    let all = lines.iter().filter(|(_, colour)| *colour != GREY).flat_map(|(path, colour)| {
        let length = if path.len() > MOST_POINTS_CUT { i32::MAX } else { STRIPE };
        let pieces = path.windows(2).flat_map(move |ends| cut([ends[0], ends[1]], length));
        pieces.map(|piece| (piece, *colour))
    });
    Shared::of(all).crowded().map(|(piece, colours)| {
        let (from, to) = run(piece);
        (piece, colours[(from.min(to) / STRIPE).unsigned_abs() as usize % colours.len()])
    })
}

/// Where a straight line starts and ends, in the direction in which it is longest.
fn run([(x0, y0), (x1, y1)]: [Pixel; 2]) -> (i32, i32) {
    if (x1 - x0).abs() >= (y1 - y0).abs() { (x0, x1) } else { (y0, y1) }
}

/// A straight line in pieces that end at multiples of `length`, so that lines which lie on one
/// another have the same pieces.
fn cut(ends @ [(x0, y0), (x1, y1)]: [Pixel; 2], length: i32) -> Vec<[Pixel; 2]> {
    let (from, to) = run(ends);
    let (low, high) = (from.min(to), from.max(to));
    let inner = (low / length + 1..=(high - 1) / length).map(|nth| nth * length);
    let at = |place: i32| {
        let share = f64::from(place - from) / f64::from(to - from);
        let along = |a: i32, b: i32| a + (f64::from(b - a) * share).round() as i32;
        (along(x0, x1), along(y0, y1))
    };
    let stops: Vec<_> = [low].into_iter().chain(inner).chain([high]).map(at).collect();
    stops.windows(2).map(|ends| [ends[0], ends[1]]).collect()
}

/// A path that looks the same, with at most four points in a row in each column of pixels.
pub fn thinned(path: &[Pixel]) -> Vec<Pixel> {
    let outline = |column: &[Pixel]| {
        let (first, last) = (column[0], column[column.len() - 1]);
        let (low, high) = column.iter().fold((first, first), |(a, b), &at| (a.min(at), b.max(at)));
        if first <= last { [first, low, high, last] } else { [first, high, low, last] }
    };
    let mut thin: Vec<_> = path.chunk_by(|a, b| a.0 == b.0).flat_map(outline).collect();
    thin.dedup();
    thin
}

/// The slices of a disc, one for each of `count` things that stand at its centre.
pub fn slices((x, y): Pixel, radius: f64, count: usize) -> impl Iterator<Item = Vec<Pixel>> {
    const CORNERS: usize = 8;
    let rim = move |corner: usize| {
        let angle = std::f64::consts::TAU * corner as f64 / (count * CORNERS) as f64;
        (x + (radius * angle.sin()).round() as i32, y - (radius * angle.cos()).round() as i32)
    };
    (0..count).map(move |nth| {
        [(x, y)].into_iter().chain((nth * CORNERS..=(nth + 1) * CORNERS).map(rim)).collect()
    })
}
