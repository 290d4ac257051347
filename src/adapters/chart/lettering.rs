//! Measuring text, and making any text fit and safe to draw.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScale, ScaleFont};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontDesc, FontFamily, FontStyle, RGBColor, TextStyle, register_font};

use crate::engine::prose::printable;

/// What an SVG asks for. Verdana is about as wide as the font that the layout is measured in.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// plotters takes a font's size as the height of a line, which is this many ems.
pub const LINE_HEIGHT: f64 = 1.24;

static FONTS: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [(FontStyle::Normal, dejavu::sans::regular()), (FontStyle::Bold, dejavu::sans::bold())].map(
        |(style, bytes)| {
            let font =
                register_font(FAMILY, style, bytes).ok().and(FontRef::try_from_slice(bytes).ok());
            font.expect("the embedded fonts are sound")
        },
    )
});

/// A weight, and a size in pixels to the em.
#[derive(Clone, Copy)]
pub struct Face(pub FontStyle, pub f64);

impl Face {
    /// The title of a chart.
    pub const TITLE: Self = Self(FontStyle::Bold, 17.0);
    /// The title of a panel.
    pub const HEADING: Self = Self(FontStyle::Bold, 13.0);
    /// Subtitles, legends and axes.
    pub const BODY: Self = Self(FontStyle::Normal, 12.0);
    /// Labels among the marks.
    pub const SMALL: Self = Self(FontStyle::Normal, 11.0);

    /// The embedded font at this size.
    pub fn font(self) -> ab_glyph::PxScaleFont<&'static FontRef<'static>> {
        let font = &FONTS[usize::from(matches!(self.0, FontStyle::Bold))];
        let em = font.units_per_em().expect("the embedded fonts are sound");
        font.as_scaled(PxScale::from(self.1 as f32 * font.height_unscaled() / em))
    }

    /// The width of a text. A character that the font lacks is taken to be square.
    pub fn width(self, text: &str) -> i32 {
        let font = self.font();
        let advance = |c| match font.glyph_id(c) {
            ab_glyph::GlyphId(0) => self.1 as f32,
            glyph => font.h_advance(glyph),
        };
        text.chars().map(advance).sum::<f32>().ceil() as i32
    }

    /// A style for text whose middle height is at the point given.
    pub fn style(self, colour: RGBColor, anchor: HPos) -> TextStyle<'static> {
        LazyLock::force(&FONTS);
        let font = FontDesc::new(FontFamily::Name(FAMILY), self.1 * LINE_HEIGHT, self.0);
        font.color(&colour).pos(Pos::new(anchor, VPos::Center))
    }
}

/// Which characters can be drawn. The others are spelt out, as `\u{6570}`.
#[derive(Clone, Copy)]
pub struct Lettering(fn(char) -> bool);

impl Lettering {
    /// For SVG, whose viewer has fonts of its own: whatever XML allows.
    pub fn by_viewer() -> Self {
        Self(|c| !matches!(c, '\u{fffe}' | '\u{ffff}'))
    }

    /// For PNG: what the embedded font has, but for scripts that run from right to left.
    pub fn embedded() -> Self {
        Self(|c| Face::BODY.font().glyph_id(c).0 != 0 && !matches!(c, '\u{590}'..='\u{8ff}'))
    }

    /// The text, drawable, and with its middle cut out if it is wider than `room`.
    pub fn fit(self, text: &str, face: Face, room: i32) -> String {
        let letters = self.letters(text);
        if face.width(&letters.concat()) <= room {
            return letters.concat();
        }
        let half = (room - face.width("…")) / 2;
        let fitting = |letters: &mut dyn Iterator<Item = &String>| {
            let mut text = String::new();
            let fits = |letter: &&String| {
                text += letter;
                face.width(&text) <= half
            };
            letters.take_while(fits).count()
        };
        let head = fitting(&mut letters.iter());
        let tail = letters.len() - fitting(&mut letters.iter().rev());
        format!("{}…{}", letters[..head].concat(), letters[tail..].concat())
    }

    /// The text, drawable, in lines no wider than `room`.
    pub fn wrap(self, text: &str, face: Face, room: i32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            let word = self.fit(word, face, room);
            match lines.last_mut() {
                Some(line) if face.width(&format!("{line} {word}")) <= room => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word),
            }
        }
        lines
    }

    fn letters(self, text: &str) -> Vec<String> {
        let spell =
            |c: char| if self.0(c) { c.to_string() } else { c.escape_unicode().to_string() };
        printable(text).chars().map(spell).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{Face, Lettering};

    #[test]
    fn a_long_name_keeps_both_its_ends() {
        let name = format!("first{}last", "-".repeat(500));
        let fitted = Lettering::by_viewer().fit(&name, Face::BODY, 120);
        assert!(fitted.starts_with("first") && fitted.ends_with("last"), "{fitted}");
        assert!(Face::BODY.width(&fitted) <= 120);
    }

    #[test]
    fn what_cannot_be_drawn_is_spelt_out() {
        let fit = |lettering: Lettering| lettering.fit("é数\u{1b}\u{ffff}", Face::BODY, 999);
        assert_eq!(fit(Lettering::by_viewer()), r"é数\u{1b}\u{ffff}");
        assert_eq!(fit(Lettering::embedded()), r"é\u{6570}\u{1b}\u{ffff}");
    }
}
