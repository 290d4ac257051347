//! Canvases as the pages of a PDF: vectors and embedded fonts, and the same bytes for the same input.

use std::collections::{BTreeMap, BTreeSet};

use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Filter, Name, Rect, Ref, Str, TextStr};

use super::pdf_font::{Subset, deflated};
use super::shape::corners;
use super::{Canvas, Colour, Direction, Fonts, Paint, Point, Shape, Style};
use crate::error::Result;

const CATALOGUE: Ref = Ref::new(1);
const PAGE_TREE: Ref = Ref::new(2);
const INFO: Ref = Ref::new(3);

/// A document that grows a page at a time.
pub struct Pdf<'a> {
    fonts: &'a Fonts,
    file: pdf_writer::Pdf,
    next_id: Ref,
    pages: Vec<Ref>,
    /// The glyphs that the pages use, by face.
    subsets: BTreeMap<usize, Subset>,
    alphas: BTreeSet<u8>,
}

impl<'a> Pdf<'a> {
    /// A document with no page yet.
    pub fn new(fonts: &'a Fonts, title: &str) -> Self {
        let mut file = pdf_writer::Pdf::new();
        file.catalog(CATALOGUE).pages(PAGE_TREE);
        file.document_info(INFO).title(TextStr(title)).producer(TextStr("ninefold"));
        let (pages, subsets, alphas) = Default::default();
        Self { fonts, file, next_id: INFO.next(), pages, subsets, alphas }
    }

    /// Adds a page of the canvas's size.
    pub fn add_page(&mut self, canvas: &Canvas) {
        let mut content = Content::new();
        content.transform([1.0, 0.0, 0.0, -1.0, 0.0, canvas.height]);
        content.set_line_cap(LineCapStyle::RoundCap);
        for shape in &canvas.shapes {
            let colour = shape.colour();
            if colour.is_opaque() {
                self.draw(&mut content, shape);
            } else {
                self.alphas.insert(colour.alpha);
                content.save_state().set_parameters(Name(alpha_name(colour.alpha).as_bytes()));
                self.draw(&mut content, shape);
                content.restore_state();
            }
        }
        let (page, stream) = (self.next_id.bump(), self.next_id.bump());
        self.file.stream(stream, &deflated(&content.finish())).filter(Filter::FlateDecode);
        let size = Rect::new(0.0, 0.0, canvas.width, canvas.height);
        self.file.page(page).parent(PAGE_TREE).media_box(size).trim_box(size).contents(stream);
        self.pages.push(page);
    }

    /// The file.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        let mut fonts = Vec::new();
        for (&face, subset) in &self.subsets {
            let id = subset.embed(&self.fonts.faces[face], &mut self.file, &mut self.next_id)?;
            fonts.push((font_name(face), id));
        }
        let mut states = Vec::new();
        for &alpha in &self.alphas {
            let (id, opacity) = (self.next_id.bump(), f32::from(alpha) / 255.0);
            self.file.ext_graphics(id).non_stroking_alpha(opacity).stroking_alpha(opacity);
            states.push((alpha_name(alpha), id));
        }
        {
            let mut tree = self.file.pages(PAGE_TREE);
            tree.count(self.pages.len() as i32).kids(self.pages);
            let mut resources = tree.resources();
            resources.fonts().pairs(fonts.iter().map(named));
            if !states.is_empty() {
                resources.ext_g_states().pairs(states.iter().map(named));
            }
        }
        Ok(self.file.finish())
    }

    fn draw(&mut self, content: &mut Content, shape: &Shape) {
        let paint = match shape {
            Shape::Rect { paint, .. } | Shape::Circle { paint, .. } => *paint,
            Shape::Line { pen, .. } | Shape::Curve { pen, .. } => Paint::Stroke(*pen),
            Shape::Polygon { .. } | Shape::Text { .. } => Paint::Fill(shape.colour()),
        };
        let is_sharp = matches!(shape, Shape::Rect { .. });
        let join = if is_sharp { LineJoinStyle::MiterJoin } else { LineJoinStyle::RoundJoin };
        set_paint(content, paint, join);
        match shape {
            Shape::Rect { from, to, .. } => {
                let ((left, top), (right, bottom)) = corners(*from, *to);
                content.rect(left, top, right - left, bottom - top);
            }
            Shape::Circle { centre, radius, .. } => circle(content, *centre, *radius),
            Shape::Polygon { points, .. } | Shape::Line { points, .. } => {
                let Some((first, rest)) = points.split_first() else { return };
                rest.iter().fold(content.move_to(first.0, first.1), |c, at| c.line_to(at.0, at.1));
            }
            Shape::Curve { from, control, to, .. } => {
                let pulled =
                    |(x, y): Point| ((x + 2.0 * control.0) / 3.0, (y + 2.0 * control.1) / 3.0);
                let (a, b) = (pulled(*from), pulled(*to));
                content.move_to(from.0, from.1).cubic_to(a.0, a.1, b.0, b.1, to.0, to.1);
            }
            Shape::Text { at, text, style } => return self.text(content, *at, text, *style),
        }
        match paint {
            Paint::Fill(_) => content.fill_nonzero(),
            Paint::Stroke(_) => content.stroke(),
        };
    }

    fn text(&mut self, content: &mut Content, at: Point, text: &str, style: Style) {
        let (x, y) = style.origin(at, self.fonts.width(text, style));
        content.begin_text().set_text_matrix(match style.direction {
            Direction::Across => [1.0, 0.0, 0.0, -1.0, x, y],
            Direction::Up => [0.0, -1.0, -1.0, 0.0, x, y],
        });
        let glyphs: Vec<_> = text.chars().map(|c| (self.fonts.glyph(c, style.weight), c)).collect();
        for run in glyphs.chunk_by(|a, b| a.0.face == b.0.face) {
            let face = run[0].0.face;
            let subset = self.subsets.entry(face).or_default();
            let codes = run.iter().flat_map(|&(glyph, c)| subset.code(glyph.id, c).to_be_bytes());
            let codes: Vec<u8> = codes.collect();
            content.set_font(Name(font_name(face).as_bytes()), style.size).show(Str(&codes));
        }
        content.end_text();
    }
}

/// Grey is set as such, so that a press prints it with black ink alone.
fn set_paint(content: &mut Content, paint: Paint, join: LineJoinStyle) {
    let shares = |colour: Colour| colour.rgb.map(|part| f32::from(part) / 255.0);
    match paint {
        Paint::Fill(colour) => match shares(colour) {
            [grey, ..] if colour.is_grey() => content.set_fill_gray(grey),
            [red, green, blue] => content.set_fill_rgb(red, green, blue),
        },
        Paint::Stroke(pen) => {
            content.set_line_width(pen.width).set_line_join(join).set_dash_pattern(pen.dash, 0.0);
            match shares(pen.colour) {
                [grey, ..] if pen.colour.is_grey() => content.set_stroke_gray(grey),
                [red, green, blue] => content.set_stroke_rgb(red, green, blue),
            }
        }
    };
}

/// Four cubic curves, a quarter each.
fn circle(content: &mut Content, (x, y): Point, radius: f32) {
    /// The length of a handle that best fits a quarter of a unit circle.
    const HANDLE: f32 = 0.552_284_8;
    let (mut dx, mut dy) = (radius, 0.0);
    content.move_to(x + dx, y + dy);
    for _ in 0..4 {
        let (next_dx, next_dy) = (-dy, dx);
        let first = (x + dx + HANDLE * next_dx, y + dy + HANDLE * next_dy);
        let second = (x + next_dx + HANDLE * dx, y + next_dy + HANDLE * dy);
        content.cubic_to(first.0, first.1, second.0, second.1, x + next_dx, y + next_dy);
        (dx, dy) = (next_dx, next_dy);
    }
    content.close_path();
}

fn named((name, id): &(String, Ref)) -> (Name<'_>, Ref) {
    (Name(name.as_bytes()), *id)
}

fn font_name(face: usize) -> String {
    format!("F{face}")
}

fn alpha_name(alpha: u8) -> String {
    format!("A{alpha}")
}
