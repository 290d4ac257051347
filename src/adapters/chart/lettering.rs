//! Measuring text, and making any text fit and safe to draw.

use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontDesc, FontFamily, FontStyle, TextStyle};

use super::palette::Colour;
use crate::adapters::drawing::canvas::{Fonts, Style};
use crate::engine::prose::printable;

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
    /// Numbers in tiles.
    pub const TINY: Self = Self(FontStyle::Normal, 10.0);

    /// For names that stand `pitch` pixels apart.
    pub fn at_pitch(pitch: i32) -> Self {
        Self(FontStyle::Normal, (pitch - 1).clamp(7, 12).into())
    }

    /// The distance between its lines.
    pub fn pitch(self) -> i32 {
        (self.1 * 1.5) as i32
    }

    /// A style for text whose middle height is at the point given.
    pub fn style(self, colour: Colour, anchor: HPos) -> TextStyle<'static> {
        let font = FontDesc::new(FontFamily::SansSerif, self.1, self.0);
        font.color(&colour).pos(Pos::new(anchor, VPos::Center))
    }
}

/// The fonts that text is measured in. What cannot be drawn is spelt out, as `\u{5e9}`.
pub struct Lettering {
    /// The fonts.
    pub fonts: Fonts,
    lacks: fn(&Fonts, &str) -> bool,
}

impl Lettering {
    /// For SVG, whose viewer has fonts of its own: whatever XML allows.
    pub fn by_viewer() -> Self {
        Self { fonts: Fonts::embedded(), lacks: |_, text| text.contains(['\u{fffe}', '\u{ffff}']) }
    }

    /// For PNG and PDF: what the embedded font has, and what the system's have of `text`.
    pub fn for_text(text: &str) -> Self {
        let fonts = Fonts::embedded().covering(&printable(text));
        Self { fonts, lacks: |fonts, text| fonts.missing(text).is_some() }
    }

    /// The width of a text.
    pub fn width(&self, text: &str, face: Face) -> i32 {
        let style = Style::new(face.1 as f32);
        let style = if matches!(face.0, FontStyle::Bold) { style.bold() } else { style };
        self.fonts.width(text, style).ceil() as i32
    }

    /// The text, drawable, and with its middle cut out if it is wider than `room`.
    pub fn fit(&self, text: &str, face: Face, room: i32) -> String {
        let text = printable(text);
        if !(self.lacks)(&self.fonts, &text) && self.width(&text, face) <= room {
            return text.into_owned();
        }
        let spell = |c: char| match c.to_string() {
            letter if (self.lacks)(&self.fonts, &letter) => c.escape_unicode().to_string(),
            letter => letter,
        };
        let letters: Vec<_> = text.chars().map(spell).collect();
        if self.width(&letters.concat(), face) <= room {
            return letters.concat();
        }
        let fitting = |letters: &mut dyn Iterator<Item = &String>, room: i32| {
            let mut text = String::new();
            let fits = |letter: &&String| {
                text += letter;
                self.width(&text, face) <= room
            };
            letters.take_while(fits).count()
        };
        // Most of the room goes to the end, where a path has its file name.
        let room = room - self.width("…", face);
        let head = fitting(&mut letters.iter(), room / 3);
        let tail = letters.len() - fitting(&mut letters.iter().rev(), room - room / 3);
        format!("{}…{}", letters[..head].concat(), letters[tail..].concat())
    }

    /// The text, drawable, in lines no wider than `room`.
    pub fn wrap(&self, text: &str, face: Face, room: i32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            let word = self.fit(word, face, room);
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}"), face) <= room => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word),
            }
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::{Face, Lettering};

    #[test]
    fn a_long_name_keeps_both_its_ends() {
        let (name, lettering) = (format!("first{}last", "-".repeat(500)), Lettering::by_viewer());
        let fitted = lettering.fit(&name, Face::BODY, 120);
        assert!(fitted.starts_with("first") && fitted.ends_with("last"), "{fitted}");
        assert!(lettering.width(&fitted, Face::BODY) <= 120);
    }

    #[test]
    fn what_cannot_be_drawn_is_spelt_out() {
        let fit = |lettering: Lettering| lettering.fit("é数\u{1b}\u{ffff}", Face::BODY, 999);
        assert_eq!(fit(Lettering::by_viewer()), r"é数\u{1b}\u{ffff}");
        assert_eq!(fit(Lettering::for_text("")), r"é\u{6570}\u{1b}\u{ffff}");
    }
}
