//! Text broken into lines.

use crate::adapters::drawing::canvas::{Canvas, Fonts, Point, Style};

/// The height of a line, in ems.
pub const LEADING: f32 = 1.35;

/// Lines in one style, none wider than was asked.
#[derive(Clone, Debug)]
pub struct Paragraph {
    pub lines: Vec<String>,
    pub style: Style,
}

impl Paragraph {
    /// Breaks `text` at its own line ends and at spaces, and inside a word only if that fills a line.
    pub fn new(text: &str, style: Style, width: f32, fonts: &Fonts) -> Self {
        let measure = |text: &str| fonts.width(text, style);
        let (space, mut lines) = (measure(" "), Vec::new());
        for typed in text.lines() {
            let (mut line, mut used) = (String::new(), 0.0);
            for word in typed.split_ascii_whitespace() {
                if !line.is_empty() && used + space + measure(word) <= width {
                    line.push(' ');
                    used += space;
                } else if !line.is_empty() {
                    lines.push(std::mem::take(&mut line));
                    used = 0.0;
                }
                for letter in word.chars() {
                    let advance = measure(letter.encode_utf8(&mut [0; 4]));
                    if used + advance > width && !line.is_empty() {
                        lines.push(std::mem::take(&mut line));
                        used = 0.0;
                    }
                    line.push(letter);
                    used += advance;
                }
            }
            lines.push(line);
        }
        Self { lines, style }
    }

    /// As [`Paragraph::new`], in the largest size up to the style's at which it fits the room. Smaller
    /// type is preferred to a broken word, down to half the size.
    pub fn fitted(
        text: &str,
        style: Style,
        smallest: f32,
        room: (f32, f32),
        fonts: &Fonts,
    ) -> Option<Self> {
        let steps = (style.size - smallest) as u16;
        let sizes = (0..=steps).rev().map(|step| smallest + f32::from(step));
        let is_whole =
            |style| text.split_whitespace().all(|word| fonts.width(word, style) <= room.0);
        sizes
            .map(|size| Style { size, ..style })
            .filter(|&smaller| smaller.size <= smallest.max(style.size / 2.0) || is_whole(smaller))
            .map(|style| Self::new(text, style, room.0, fonts))
            .find(|paragraph| paragraph.height() <= room.1)
    }

    pub fn height(&self) -> f32 {
        self.lines.len() as f32 * LEADING * self.style.size
    }

    /// Draws it downwards from `top`, with the style's anchor at `x`.
    pub fn draw(&self, canvas: &mut Canvas, (x, top): Point) {
        for (index, line) in self.lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
            let middle = top + (index as f32 + 0.5) * LEADING * self.style.size;
            canvas.text((x, middle), line, self.style);
        }
    }
}
