//! The second layer: any encoding to UTF-8, and any line end to `\n`.

use std::io::Read;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The stream that begins with `start`, as UTF-8 if it is UTF-16 and otherwise as it is.
pub fn from_utf16<'a>(
    start: &[u8],
    whole: impl Read + 'a,
) -> Result<Box<dyn Read + 'a>, &'static str> {
    let encoding = match start {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err("UTF-32 text is not read; save it as UTF-8");
        }
        // Without a byte-order mark, UTF-16 shows by the zero half of each ASCII character.
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => UTF_16BE,
        _ => return Ok(Box::new(whole)),
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(whole)))
}

/// The text of some bytes, in whatever encoding a file may have.
pub fn decoded(bytes: &[u8]) -> String {
    let mut text = Vec::new();
    let _ = from_utf16(bytes, bytes).map(|mut utf8| utf8.read_to_end(&mut text));
    String::from_utf8_lossy(&text).into_owned()
}

/// Turns chunks of bytes into UTF-8 with `\n` line ends. A byte that is not valid UTF-8 counts as
/// Windows-1252, so a file may mix the two, and no choice has to be made from its start.
#[derive(Default)]
pub struct Decoder {
    /// The start of a character that the last chunk cut.
    cut: Vec<u8>,
    after_carriage_return: bool,
}

impl Decoder {
    /// Appends the next chunk to `text`.
    pub fn push(&mut self, chunk: &[u8], text: &mut Vec<u8>) {
        let joined;
        let mut rest = chunk;
        if !self.cut.is_empty() {
            joined = [&std::mem::take(&mut self.cut), chunk].concat();
            rest = &joined;
        }
        while let Err(error) = std::str::from_utf8(rest) {
            let (valid, invalid) = rest.split_at(error.valid_up_to());
            self.push_utf8(valid, text);
            let Some(length) = error.error_len() else {
                self.cut = invalid.to_vec();
                return;
            };
            self.push_legacy(&invalid[..length], text);
            rest = &invalid[length..];
        }
        self.push_utf8(rest, text);
    }

    /// Appends what is left at the end of the stream.
    pub fn finish(&mut self, text: &mut Vec<u8>) {
        let cut = std::mem::take(&mut self.cut);
        self.push_legacy(&cut, text);
    }

    fn push_legacy(&mut self, bytes: &[u8], text: &mut Vec<u8>) {
        self.push_utf8(WINDOWS_1252.decode_without_bom_handling(bytes).0.as_bytes(), text);
    }

    fn push_utf8(&mut self, mut bytes: &[u8], text: &mut Vec<u8>) {
        while !bytes.is_empty() {
            if std::mem::take(&mut self.after_carriage_return) {
                bytes = bytes.strip_prefix(b"\n").unwrap_or(bytes);
            }
            let Some(end) = memchr::memchr(b'\r', bytes) else {
                return text.extend_from_slice(bytes);
            };
            text.extend_from_slice(&bytes[..end]);
            text.push(b'\n');
            self.after_carriage_return = true;
            bytes = &bytes[end + 1..];
        }
    }
}
