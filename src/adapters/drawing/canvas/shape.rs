//! What a canvas can hold.

use std::fmt::{self, Display};

/// Units across and down.
pub type Point = (f32, f32);

/// How far a text's baseline lies below its point, in ems: half the height of a digit.
pub const BASELINE: f32 = 0.36;

/// Something drawn.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A rectangle between two opposite corners. Its outline is solid, with sharp corners.
    Rect { from: Point, to: Point, paint: Paint },
    /// A dot, or a solid ring.
    Circle { centre: Point, radius: f32, paint: Paint },
    /// A filled outline that does not cross itself.
    Polygon { points: Vec<Point>, colour: Colour },
    /// A line through points.
    Line { points: Vec<Point>, pen: Pen },
    /// A quadratic Bézier curve.
    Curve { from: Point, control: Point, to: Point, pen: Pen },
    /// One line of text, with the middle height of its digits at the point.
    Text { at: Point, text: String, style: Style },
}

/// A colour in sRGB. It displays as `#rrggbb`, without its opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour {
    pub(super) rgb: [u8; 3],
    pub(super) alpha: u8,
}

impl Colour {
    /// In PDF, black ink alone.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// The paper.
    pub const WHITE: Self = Self::rgb(255, 255, 255);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self { rgb: [red, green, blue], alpha: u8::MAX }
    }

    /// The same colour, covering this share of what is under it.
    pub const fn with_opacity(self, opacity: f32) -> Self {
        Self { alpha: (opacity * 255.0 + 0.5) as u8, ..self }
    }

    pub(super) fn opacity(self) -> f32 {
        f32::from(self.alpha) / 255.0
    }

    pub(super) fn is_opaque(self) -> bool {
        self.alpha == u8::MAX
    }

    pub(super) fn is_grey(self) -> bool {
        self.rgb == [self.rgb[0]; 3]
    }
}

impl Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.rgb;
        write!(f, "#{:06x}", u32::from_be_bytes([0, red, green, blue]))
    }
}

/// What draws a line, with round ends and joins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub(super) colour: Colour,
    pub(super) width: f32,
    /// The length of each dash, and of each gap.
    pub(super) dash: Option<f32>,
}

impl Pen {
    /// A pen for solid lines.
    pub const fn new(colour: Colour, width: f32) -> Self {
        Self { colour, width, dash: None }
    }

    /// The same pen, drawing dashes and gaps of this length.
    pub const fn dashed(self, length: f32) -> Self {
        Self { dash: Some(length), ..self }
    }
}

/// Whether a shape is filled or outlined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    /// Its inside.
    Fill(Colour),
    /// Its edge, half inside and half outside.
    Stroke(Pen),
}

/// How a text looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// Units to the em.
    pub size: f32,
    /// Regular or bold.
    pub weight: Weight,
    /// The ink.
    pub colour: Colour,
    /// Which part of the text is at its point.
    pub anchor: Anchor,
    /// Which way it reads.
    pub direction: Direction,
}

/// The weight of a font.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    Regular,
    Bold,
}

/// The part of a text that stands at its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// Which way a text reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Across,
    Up,
}

impl Style {
    /// Black, regular text that starts at its point.
    pub const fn new(size: f32) -> Self {
        let (weight, anchor, direction) = (Weight::Regular, Anchor::Start, Direction::Across);
        Self { size, weight, colour: Colour::BLACK, anchor, direction }
    }

    /// The same in bold.
    pub const fn bold(self) -> Self {
        Self { weight: Weight::Bold, ..self }
    }

    /// The same in another colour.
    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// The same with another part at its point.
    pub const fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    /// The same, reading upwards.
    pub const fn upward(self) -> Self {
        Self { direction: Direction::Up, ..self }
    }

    /// Where the baseline of a text of this width starts, if the text stands `at` a point.
    pub(super) fn origin(self, (x, y): Point, width: f32) -> Point {
        let back = match self.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => width / 2.0,
            Anchor::End => width,
        };
        match self.direction {
            Direction::Across => (x - back, y + BASELINE * self.size),
            Direction::Up => (x + BASELINE * self.size, y + back),
        }
    }
}

impl Shape {
    pub(super) fn colour(&self) -> Colour {
        match self {
            Self::Rect { paint, .. } | Self::Circle { paint, .. } => match paint {
                Paint::Fill(colour) | Paint::Stroke(Pen { colour, .. }) => *colour,
            },
            Self::Polygon { colour, .. } => *colour,
            Self::Line { pen, .. } | Self::Curve { pen, .. } => pen.colour,
            Self::Text { style, .. } => style.colour,
        }
    }
}

/// The top left and bottom right corners of the rectangle between two points.
pub(super) fn corners(a: Point, b: Point) -> (Point, Point) {
    ((a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1)))
}
