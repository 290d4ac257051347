//! The fonts that text is measured in, and that PNG and PDF set it in.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use ab_glyph::{Font, FontArc, FontVec, GlyphId};
use fontdb::{Database, FaceInfo};

use super::{Style, Weight};
use crate::error::{Error, Result};

/// Far more than the largest collection of Chinese fonts.
const MOST_BYTES: u64 = 1 << 29;

/// A font for each weight, and others for the characters that those lack.
///
/// Each character becomes one glyph, from left to right, with no kerning.
#[derive(Clone, Debug)]
pub struct Fonts {
    /// The regular face comes first.
    pub(super) faces: Vec<Face>,
    bold: usize,
    /// The glyph of each ASCII character in each weight, from its first use.
    ascii: Box<[OnceLock<Glyph>; 256]>,
}

#[derive(Clone, Debug)]
pub(super) struct Face {
    pub font: FontArc,
    /// Its place in a collection of fonts.
    pub index: u32,
    /// Its PostScript name.
    pub name: String,
}

/// A character in the face that has it, or else the first face's sign for a missing one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    pub face: usize,
    pub id: GlyphId,
    /// In ems.
    pub advance: f32,
}

impl Fonts {
    /// DejaVu Sans, regular and bold, which are part of the program.
    pub fn embedded() -> Self {
        let face = |name: &str, bytes| Face {
            font: FontArc::try_from_slice(bytes).expect("the embedded fonts are sound"),
            index: 0,
            name: name.into(),
        };
        let regular = face("DejaVuSans", dejavu::sans::regular());
        Self::new(vec![regular, face("DejaVuSans-Bold", dejavu::sans::bold())], 1)
    }

    /// The first font in a TrueType or OpenType file, for both weights.
    pub fn from_file(path: &Path) -> Result<Self> {
        let unreadable = |cause| Error::io(format!("cannot read {}", path.display()), cause);
        let metadata = std::fs::metadata(path).map_err(unreadable)?;
        let mut database = Database::new();
        if metadata.is_file() && metadata.len() <= MOST_BYTES {
            database.load_font_data(std::fs::read(path).map_err(unreadable)?);
        }
        let first = database.faces().min_by_key(|info| info.index);
        let face = first.and_then(|info| Face::load(&database, info)).ok_or_else(|| {
            let path = path.display();
            Error::Input(format!("{path}: not a TrueType or OpenType font that a PDF can hold"))
        })?;
        Ok(Self::new(vec![face], 0))
    }

    fn new(faces: Vec<Face>, bold: usize) -> Self {
        Self { faces, bold, ascii: Box::new([const { OnceLock::new() }; 256]) }
    }

    /// These fonts, and those of the system that have the characters of `text` which these lack. The
    /// system's fonts are read only if there is such a character.
    #[must_use]
    pub fn covering(mut self, text: &str) -> Self {
        let is_wanted = |&c: &char| !c.is_control() && !needs_shaping(c) && !self.has(c);
        let mut wanted: BTreeSet<char> = text.chars().filter(is_wanted).collect();
        if wanted.is_empty() {
            return self;
        }
        let mut database = Database::new();
        database.load_system_fonts();
        let mut offered: Vec<_> = database.faces().collect();
        offered.sort_by_key(|info| strangeness(info));
        // The faces of a family in one file share their characters, and the file may be large.
        offered.dedup_by(|a, b| is_same_file(a, b));
        for face in offered.into_iter().filter_map(|info| Face::load(&database, info)) {
            let before = wanted.len();
            wanted.retain(|&c| !face.draws(c));
            if wanted.len() < before {
                self.faces.push(face);
            }
            if wanted.is_empty() {
                break;
            }
        }
        Self::new(self.faces, self.bold)
    }

    /// The width of a text. A character that the fonts lack is taken to be square.
    pub fn width(&self, text: &str, style: Style) -> f32 {
        text.chars().map(|c| self.glyph(c, style.weight).advance).sum::<f32>() * style.size
    }

    /// The words of a text in lines no wider than `room`. A word that is wider has a line to itself.
    pub fn wrap(&self, text: &str, style: Style, room: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}"), style) <= room => {
                    line.extend([" ", word]);
                }
                _ => lines.push(word.into()),
            }
        }
        lines
    }

    /// The first character that cannot be set: the fonts lack it, or its script needs shaping.
    pub fn missing(&self, text: &str) -> Option<char> {
        text.chars().find(|&c| needs_shaping(c) || !self.has(c))
    }

    fn has(&self, c: char) -> bool {
        self.glyph(c, Weight::Regular).id.0 != 0
    }

    #[inline]
    pub(super) fn glyph(&self, c: char, weight: Weight) -> Glyph {
        if !c.is_ascii() {
            return self.look_up(c, weight);
        }
        let known = &self.ascii[2 * c as usize + usize::from(weight == Weight::Bold)];
        *known.get_or_init(|| self.look_up(c, weight))
    }

    fn look_up(&self, c: char, weight: Weight) -> Glyph {
        let first = if weight == Weight::Bold { self.bold } else { 0 };
        let glyph_in = |face: usize| {
            let id = self.faces[face].font.glyph_id(c);
            (id.0 != 0).then(|| Glyph { face, id, advance: self.faces[face].advance(id) })
        };
        let found = std::iter::once(first).chain(0..self.faces.len()).find_map(glyph_in);
        found.unwrap_or(Glyph { face: first, id: GlyphId(0), advance: 1.0 })
    }
}

impl Face {
    /// Nothing, if the font is damaged or has no outlines that can be embedded.
    fn load(database: &Database, info: &FaceInfo) -> Option<Self> {
        let bytes = database.with_face_data(info.id, |bytes, _| bytes.to_vec())?;
        subsetter::subset(&bytes, info.index, &subsetter::GlyphRemapper::new()).ok()?;
        let font = FontArc::new(FontVec::try_from_vec_and_index(bytes, info.index).ok()?);
        Some(Self { font, index: info.index, name: info.post_script_name.clone() })
    }

    fn draws(&self, c: char) -> bool {
        let id = self.font.glyph_id(c);
        id.0 != 0 && (c.is_whitespace() || self.font.outline(id).is_some())
    }

    /// The font's own units to the em.
    pub fn em(&self) -> f32 {
        self.font.units_per_em().unwrap_or(1000.0)
    }

    /// In ems.
    pub fn advance(&self, id: GlyphId) -> f32 {
        self.font.h_advance_unscaled(id) / self.em()
    }
}

/// Least for an upright, regular font without serifs, and the same on every run.
fn strangeness(info: &FaceInfo) -> impl Ord + use<> {
    let name = info.post_script_name.clone();
    let is_slanted = info.style != fontdb::Style::Normal;
    (is_slanted, info.weight.0.abs_diff(400), !name.contains("Sans"), info.monospaced, name)
}

fn is_same_file(a: &FaceInfo, b: &FaceInfo) -> bool {
    use fontdb::Source::File;
    matches!((&a.source, &b.source), (File(a), File(b)) if a == b)
}

/// Hebrew, Arabic and the scripts of India, whose letters change their order or their form.
fn needs_shaping(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{dff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}
