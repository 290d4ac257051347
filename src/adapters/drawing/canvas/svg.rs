//! A canvas as SVG.

use std::fmt::{self, Display, Write};

use quick_xml::escape::partial_escape;

use super::shape::corners;
use super::{Anchor, Canvas, Colour, Direction, Paint, Point, Shape, Style, Weight};
use crate::engine::prose::printable;

/// What every element inherits. Verdana is about as wide as the font that text is measured in.
const INHERITED: &str = concat!(
    r#"font-family="DejaVu Sans, Verdana, sans-serif" "#,
    r#"fill="none" stroke-linecap="round" stroke-linejoin="round""#
);

/// A whole document, which can also stand in an HTML page.
pub fn document(canvas: &Canvas) -> String {
    let (width, height) = (Number(canvas.width), Number(canvas.height));
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" {INHERITED}>\n"
    );
    if !canvas.title.is_empty() {
        svg += &format!("<title>{}</title>\n", escaped(&canvas.title));
    }
    let (to, paint) = ((canvas.width, canvas.height), Paint::Fill(Colour::WHITE));
    for shape in [&Shape::Rect { from: (0.0, 0.0), to, paint }].into_iter().chain(&canvas.shapes) {
        let _ = writeln!(svg, "{}", Element(shape));
    }
    svg + "</svg>\n"
}

/// CSS that swaps one colour for another in the drawings inside the elements that `scope` selects.
pub fn recolouring(scope: &str, swaps: &[(Colour, Colour)]) -> String {
    let rules = |(from, to): &(Colour, Colour)| {
        format!("{scope} [fill=\"{from}\"]{{fill:{to}}}{scope} [stroke=\"{from}\"]{{stroke:{to}}}")
    };
    swaps.iter().map(rules).collect()
}

/// One shape, as an element of a [`document`].
pub struct Element<'a>(pub &'a Shape);

impl Display for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paint = match self.0 {
            Shape::Rect { from, to, paint } => {
                let ((left, top), (right, bottom)) = corners(*from, *to);
                let [x, y, width, height] = [left, top, right - left, bottom - top].map(Number);
                write!(f, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}""#)?;
                if matches!(paint, Paint::Stroke(_)) {
                    f.write_str(r#" stroke-linejoin="miter""#)?;
                }
                *paint
            }
            Shape::Circle { centre, radius, paint } => {
                let [x, y, radius] = [centre.0, centre.1, *radius].map(Number);
                write!(f, r#"<circle cx="{x}" cy="{y}" r="{radius}""#)?;
                *paint
            }
            Shape::Polygon { points, colour } => {
                write!(f, r#"<polygon points="{}""#, Points(points))?;
                Paint::Fill(*colour)
            }
            Shape::Line { points, pen } => {
                write!(f, r#"<polyline points="{}""#, Points(points))?;
                Paint::Stroke(*pen)
            }
            Shape::Curve { from, control, to, pen } => {
                write!(f, r#"<path d="M{}Q{}""#, Points(&[*from]), Points(&[*control, *to]))?;
                Paint::Stroke(*pen)
            }
            Shape::Text { at, text, style } => return write_text(f, *at, text, *style),
        };
        write_paint(f, paint)?;
        f.write_str("/>")
    }
}

fn write_text(f: &mut fmt::Formatter<'_>, at: Point, text: &str, style: Style) -> fmt::Result {
    let (x, y) = style.origin(at, 0.0);
    let [x, y, size] = [x, y, style.size].map(Number);
    write!(f, r#"<text x="{x}" y="{y}" font-size="{size}""#)?;
    f.write_str(match style.anchor {
        Anchor::Start => "",
        Anchor::Middle => r#" text-anchor="middle""#,
        Anchor::End => r#" text-anchor="end""#,
    })?;
    if style.weight == Weight::Bold {
        f.write_str(r#" font-weight="bold""#)?;
    }
    if style.direction == Direction::Up {
        write!(f, r#" transform="rotate(-90 {x} {y})""#)?;
    }
    write_paint(f, Paint::Fill(style.colour))?;
    write!(f, ">{}</text>", escaped(text))
}

fn write_paint(f: &mut fmt::Formatter<'_>, paint: Paint) -> fmt::Result {
    let colour = match paint {
        Paint::Fill(colour) => write!(f, r#" fill="{colour}""#).map(|()| colour)?,
        Paint::Stroke(pen) => {
            write!(f, r#" stroke="{}" stroke-width="{}""#, pen.colour, Number(pen.width))?;
            if let Some(dash) = pen.dash {
                write!(f, r#" stroke-dasharray="{}""#, Number(dash))?;
            }
            pen.colour
        }
    };
    if colour.is_opaque() {
        Ok(())
    } else {
        write!(f, r#" opacity="{}""#, Number(colour.opacity()))
    }
}

/// Text that stays text, without the characters that XML forbids.
fn escaped(text: &str) -> String {
    partial_escape(printable(text)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// A number to two decimals at most.
struct Number(f32);

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (f64::from(self.0) * 100.0).round() as i64;
        let (sign, size) = (if hundredths < 0 { "-" } else { "" }, hundredths.unsigned_abs());
        match (size / 100, size % 100) {
            (whole, 0) => write!(f, "{sign}{whole}"),
            (whole, rest) if rest % 10 == 0 => write!(f, "{sign}{whole}.{}", rest / 10),
            (whole, rest) => write!(f, "{sign}{whole}.{rest:02}"),
        }
    }
}

struct Points<'a>(&'a [Point]);

impl Display for Points<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, &(x, y))| {
            write!(f, "{}{},{}", if index == 0 { "" } else { " " }, Number(x), Number(y))
        })
    }
}
