//! A plotters backend for PNG files.
//!
//! plotters' own bitmap draws thick lines without smoothing, and sets letters at whole pixels and
//! without their side bearings. This one wraps it, at twice the size, and draws those itself.

use ab_glyph::{Font, ScaleFont, point};
use plotters::coord::Shift;
use plotters::prelude::{BitMapBackend, DrawingArea, IntoDrawingArea};
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use super::figure::{Drawn, Pixel};
use super::lettering::{Face, LINE_HEIGHT};

const SCALE: i32 = 2;

/// A bitmap with [`SCALE`] pixels to the unit.
pub struct Raster<'a>(BitMapBackend<'a>);

type Error = <BitMapBackend<'static> as DrawingBackend>::ErrorType;
type Painted = Result<(), DrawingErrorKind<Error>>;

/// The PNG file of a drawing.
pub fn png(
    (width, height): (u32, u32),
    draw: impl for<'a> FnOnce(&DrawingArea<Raster<'a>, Shift>) -> Drawn<Raster<'a>>,
) -> anyhow::Result<Vec<u8>> {
    let (width, height) = (width * SCALE as u32, height * SCALE as u32);
    let mut pixels = vec![0; 3 * width as usize * height as usize];
    draw(&Raster(BitMapBackend::with_buffer(&mut pixels, (width, height))).into_drawing_area())?;

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::FilterType::Up);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}

fn scaled((x, y): Pixel) -> Pixel {
    (x * SCALE, y * SCALE)
}

impl Raster<'_> {
    fn blend(&mut self, at: Pixel, colour: BackendColor, coverage: f64) -> Painted {
        if coverage <= 0.0 {
            return Ok(());
        }
        self.0.draw_pixel(at, BackendColor { alpha: colour.alpha * coverage.min(1.0), ..colour })
    }

    /// Covers all that is within `radius` of a segment: a line with round ends, or a dot.
    fn capsule(&mut self, from: Pixel, to: Pixel, radius: f64, colour: BackendColor) -> Painted {
        let ((x0, y0), (x1, y1), radius) = (scaled(from), scaled(to), radius * f64::from(SCALE));
        let (dx, dy, reach) = (f64::from(x1 - x0), f64::from(y1 - y0), radius.ceil() as i32 + 1);
        let squared_length = (dx * dx + dy * dy).max(1.0);
        for y in y0.min(y1) - reach..=y0.max(y1) + reach {
            // Only the part of the segment that is within reach of this row can touch it.
            let x_at = |y: i32| x0 + (dx * (f64::from(y - y0) / dy).clamp(0.0, 1.0)) as i32;
            let (a, b) = if y0 == y1 { (x0, x1) } else { (x_at(y - reach), x_at(y + reach)) };
            for x in a.min(b) - reach..=a.max(b) + reach {
                let (px, py) = (f64::from(x - x0) + 0.5, f64::from(y - y0) + 0.5);
                let along = ((px * dx + py * dy) / squared_length).clamp(0.0, 1.0);
                let distance = ((px - along * dx).powi(2) + (py - along * dy).powi(2)).sqrt();
                self.blend((x, y), colour, radius + 0.5 - distance)?;
            }
        }
        Ok(())
    }
}

impl DrawingBackend for Raster<'_> {
    type ErrorType = Error;

    fn get_size(&self) -> (u32, u32) {
        let (width, height) = self.0.get_size();
        (width / SCALE as u32, height / SCALE as u32)
    }

    fn ensure_prepared(&mut self) -> Painted {
        self.0.ensure_prepared()
    }

    fn present(&mut self) -> Painted {
        self.0.present()
    }

    fn draw_pixel(&mut self, (x, y): Pixel, colour: BackendColor) -> Painted {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: Pixel,
        to: Pixel,
        style: &S,
        fill: bool,
    ) -> Painted {
        self.0.draw_rect(scaled(from), scaled(to), style, fill)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: Pixel, to: Pixel, style: &S) -> Painted {
        self.capsule(from, to, f64::from(style.stroke_width()) / 2.0, style.color())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = Pixel>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Painted {
        let path: Vec<_> = path.into_iter().collect();
        path.windows(2).try_for_each(|ends| self.draw_line(ends[0], ends[1], style))
    }

    /// Always filled, as all our dots are.
    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: Pixel,
        radius: u32,
        style: &S,
        _fill: bool,
    ) -> Painted {
        self.capsule(centre, centre, radius.into(), style.color())
    }

    /// Always at its middle height, as all our text is.
    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: Pixel) -> Painted {
        let face = Face(style.style(), style.size() / LINE_HEIGHT * f64::from(SCALE));
        let (font, (x, y)) = (face.font(), scaled(at));
        let mut pen = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => -face.width(text) as f32 / 2.0,
            HPos::Right => -face.width(text) as f32,
        };
        let baseline = (face.1 as f32 * 0.3).round();
        let mut painted = Ok(());
        for id in text.chars().map(|letter| font.glyph_id(letter)) {
            let glyph = id.with_scale_and_position(font.scale(), point(pen, baseline));
            pen += font.h_advance(id);
            let Some(outline) = font.font().outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|across, down, coverage| {
                let (dx, dy) = (style.transform())
                    .transform(corner.x as i32 + across as i32, corner.y as i32 + down as i32);
                if painted.is_ok() {
                    painted = self.blend((x + dx, y + dy), style.color(), coverage.into());
                }
            });
        }
        painted
    }
}
