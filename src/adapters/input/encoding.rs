//! Any encoding to UTF-8.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::events::Event;

/// The stream that begins with `start`, as UTF-8. A byte-order mark settles its encoding.
pub fn to_utf8<R: Read>(start: &[u8], whole: R) -> impl Read + use<R> {
    let encoding = declared(start).unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(start, false);
        detector.guess(None, Utf8Detection::Allow)
    });
    DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(whole)
}

/// The text of some bytes, in whatever encoding a file may have.
pub fn decoded(bytes: &[u8]) -> String {
    let mut text = String::new();
    let _ = to_utf8(bytes, bytes).read_to_string(&mut text);
    text
}

/// The encoding that an XML declaration names, unless the declaration could not be read in it.
fn declared(start: &[u8]) -> Option<&'static Encoding> {
    start.starts_with(b"<?xml").then_some(())?;
    match quick_xml::Reader::from_reader(start).read_event() {
        Ok(Event::Decl(declaration)) => {
            declaration.encoder().filter(|named| named.is_ascii_compatible())
        }
        _ => None,
    }
}
