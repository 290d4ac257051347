//! The part of a font that a PDF uses, embedded so that its text can be searched and copied.

use std::collections::BTreeMap;
use std::io::Write;

use ab_glyph::{Font, GlyphId};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Chunk, Filter, Name, Rect, Ref, Str};
use sha1::{Digest, Sha1};
use subsetter::GlyphRemapper;

use super::BASELINE;
use super::fonts::Face;
use crate::error::{Error, Result};

/// Says that a text's codes are the numbers of its glyphs.
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The glyphs that are used of one face, numbered in the order of their first use.
pub struct Subset {
    codes: GlyphRemapper,
    characters: BTreeMap<u16, char>,
}

impl Default for Subset {
    fn default() -> Self {
        Self { codes: GlyphRemapper::new(), characters: BTreeMap::new() }
    }
}

impl Subset {
    /// The code that shows a glyph, which stands for `character`.
    pub fn code(&mut self, glyph: GlyphId, character: char) -> u16 {
        let code = self.codes.remap(glyph.0);
        self.characters.entry(code).or_insert(character);
        code
    }

    /// Writes the font, and gives the object that pages refer to.
    pub fn embed(&self, face: &Face, file: &mut Chunk, next_id: &mut Ref) -> Result<Ref> {
        let program =
            subsetter::subset(face.font.font_data(), face.index, &self.codes).map_err(|cause| {
                Error::Input(format!("cannot embed the font {}: {cause}", face.name))
            })?;
        let is_true_type = !program.starts_with(b"OTTO");
        // A subset's name starts with six capitals that tell it from other subsets.
        let tag = Sha1::digest(&program).into_iter().take(6).map(|n| char::from(b'A' + n % 26));
        let name = format!("{}+{}", String::from_iter(tag), face.name);
        let name = Name(name.as_bytes());
        let [font, glyphs, descriptor, outlines, meanings] = [(); 5].map(|()| next_id.bump());

        (file.type0_font(font).base_font(name).encoding_predefined(Name(b"Identity-H")))
            .descendant_font(glyphs)
            .to_unicode(meanings);

        let widths = self.codes.remapped_gids().map(|id| 1000.0 * face.advance(GlyphId(id)));
        let mut cid_font = file.cid_font(glyphs);
        cid_font.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
        cid_font.widths().consecutive(0, widths);
        match is_true_type {
            true => {
                cid_font.subtype(CidFontType::Type2).cid_to_gid_map_predefined(Name(b"Identity"))
            }
            false => cid_font.subtype(CidFontType::Type0),
        };
        drop(cid_font);

        let [ascent, descent] = [face.font.ascent_unscaled(), face.font.descent_unscaled()]
            .map(|height| 1000.0 * height / face.em());
        let mut metrics = file.font_descriptor(descriptor);
        metrics.name(name).flags(FontFlags::SYMBOLIC).italic_angle(face.font.italic_angle());
        metrics.bbox(Rect::new(-1000.0, descent, 2000.0, ascent)).ascent(ascent).descent(descent);
        metrics.cap_height(2000.0 * BASELINE).stem_v(80.0);
        if is_true_type {
            metrics.font_file2(outlines)
        } else {
            metrics.font_file3(outlines)
        };
        drop(metrics);

        let compressed = deflated(&program);
        let mut stream = file.stream(outlines, &compressed);
        stream.filter(Filter::FlateDecode);
        match is_true_type {
            true => stream.pair(Name(b"Length1"), program.len() as i32),
            false => stream.pair(Name(b"Subtype"), Name(b"OpenType")),
        };
        drop(stream);

        let mut cmap = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        self.characters.iter().for_each(|(&code, &character)| cmap.pair(code, character));
        file.stream(meanings, &deflated(&cmap.finish())).filter(Filter::FlateDecode);
        Ok(font)
    }
}

/// The bytes of a stream with the filter `FlateDecode`.
pub fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes every write")
}
