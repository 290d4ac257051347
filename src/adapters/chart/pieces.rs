//! Cutting a heat map that is too wide for its room into pieces, each with the names of its rows.

use super::axis::Axis;
use super::lettering::Lettering;
use super::model::{Mark, Panel, Point};
use super::panel::Frame;

/// The panel as it is or, if its named columns do not fit `width`, as the fewest equal pieces that do.
pub fn fitted(panel: &Panel, width: i32, lettering: &Lettering) -> Vec<Panel> {
    let names = panel.x.names().unwrap_or_default();
    let fits = |pieces: &Vec<Panel>| {
        pieces.iter().all(|piece| Frame::least_width(piece, lettering) <= width)
    };
    let cut = |count: usize| {
        let size = names.len().div_ceil(count);
        names
            .chunks(size)
            .enumerate()
            .map(|(index, names)| piece(panel, index * size, names))
            .collect()
    };
    let whole = vec![panel.clone()];
    if fits(&whole) { whole } else { (2..names.len()).map(cut).find(fits).unwrap_or(whole) }
}

/// The columns with these names, of which the first has the index `start`.
fn piece(panel: &Panel, start: usize, names: &[String]) -> Panel {
    let moved = |&(x, y): &Point| (x - start as f64, y);
    let within = |points: &[Point]| {
        let points: Vec<_> = points.iter().map(moved).collect();
        points.iter().all(|(x, _)| (-0.5..=names.len() as f64 - 0.5).contains(x)).then_some(points)
    };
    let kept = |mark: &Mark| match mark {
        Mark::Block(corners, colour) => {
            within(corners).map(|own| Mark::Block([own[0], own[1]], *colour))
        }
        Mark::Interval(ends, colour) => {
            within(ends).map(|own| Mark::Interval([own[0], own[1]], *colour))
        }
        Mark::Line(points, colour) => within(points).map(|own| Mark::Line(own, *colour)),
        Mark::Dots(points, colour) => within(points).map(|own| Mark::Dots(own, *colour)),
        Mark::Label(at, text, place) => {
            within(&[*at]).map(|own| Mark::Label(own[0], text.clone(), *place))
        }
    };
    Panel {
        title: if start == 0 { panel.title.clone() } else { format!("{}, continued", panel.title) },
        x: Axis::categories(&panel.x.label, names),
        y: panel.y.clone(),
        marks: panel.marks.iter().filter_map(kept).collect(),
    }
}
