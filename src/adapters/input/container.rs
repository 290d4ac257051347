//! The first layer: gzip and zip, known by their first bytes.

use std::io::{self, BufReader, Cursor, ErrorKind, Read, Seek};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::bytes::{Opened, Watch, Watched, is_hidden, start_of};
use super::emit::{Emitter, Flow, Halt};
use super::limits::ARCHIVE_DEPTH;
use super::text::{Pace, Text};
use super::{ReadOptions, encoding, layout, single};

const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];

/// Files that people may pick by mistake: a signature, where it stands, and what to say.
const UNREAD: [(&[u8], usize, &str); 10] = [
    (b"ustar\0", 257, "a tar archive; unpack it and give the folder"),
    (b"ustar  \0", 257, "a tar archive; unpack it and give the folder"),
    (b"\xfd7zXZ", 0, "xz data; unpack it first"),
    (b"1AY&SY", 4, "bzip2 data; unpack it first"),
    (b"\x28\xb5\x2f\xfd", 0, "Zstandard data; unpack it first"),
    (b"7z\xbc\xaf", 0, "a 7z archive; unpack it first"),
    (b"Rar!\x1a", 0, "a RAR archive; unpack it first"),
    (b"%PDF-", 0, "a PDF document"),
    (b"PAR1\x15", 0, "a Parquet file; convert it to CSV first"),
    (b"SQLite format 3\0", 0, "a database; name it with --db, or join it with `merge`"),
];

/// Reads a source through every layer.
pub fn read(opened: Opened, options: &ReadOptions, budget: &Watch, out: &mut Emitter) -> Flow {
    let mut unpacker = Unpacker { options, pace: Pace::Steady, depth: 0, budget };
    match opened {
        Opened::File(mut file, _) => {
            let start = start_of(&mut file)?;
            file.rewind()?;
            if is_zip(&start) {
                return unpacker.zip(Watched(file, budget), out);
            }
            unpacker.bytes(&mut Watched(file, budget), out)
        }
        Opened::Stream(stream) => {
            unpacker.pace = Pace::Live;
            unpacker.bytes(&mut Watched(stream, budget), out)
        }
    }
}

fn is_zip(start: &[u8]) -> bool {
    ZIP.iter().any(|signature| start.starts_with(signature))
}

#[derive(Clone, Copy)]
struct Unpacker<'a> {
    options: &'a ReadOptions,
    pace: Pace,
    /// How many archives lie around the bytes being read.
    depth: usize,
    budget: &'a Watch,
}

impl Unpacker<'_> {
    fn bytes(self, bytes: &mut dyn Read, out: &mut Emitter) -> Flow {
        let start = start_of(bytes)?;
        let has = |signature, at| start.get(at..).is_some_and(|rest| rest.starts_with(signature));
        if let Some((.., kind)) = UNREAD.iter().find(|&&(signature, at, _)| has(signature, at)) {
            return Err(Halt::file(format!("not text, but {kind}")));
        }
        let whole = Cursor::new(&start).chain(bytes);
        if start.is_empty() {
            Err(Halt::file("the file is empty; no puzzles found"))
        } else if start.starts_with(GZIP) {
            self.deeper()?.unpacked(&mut MultiGzDecoder::new(whole), out)
        } else if is_zip(&start) {
            // A zip's index is at its end.
            self.zip(self.budget.spool(whole, tempfile::tempfile)?, out)
        } else {
            let utf8 = encoding::from_utf16(&start, whole).map_err(Halt::file)?;
            let read = if self.options.each_line { single::each_line } else { layout::read };
            read(&mut Text::new(utf8, self.pace), self.options, out)
        }
    }

    fn unpacked(self, decoder: &mut dyn Read, out: &mut Emitter) -> Flow {
        self.bytes(&mut Unpacked { decoder, budget: self.budget }, out)
    }

    fn deeper(self) -> Flow<Self> {
        if self.depth == ARCHIVE_DEPTH {
            let message = format!("archives are nested deeper than the limit of {ARCHIVE_DEPTH}");
            return Err(Halt::file(message));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn zip(self, file: impl Read + Seek, out: &mut Emitter) -> Flow {
        let inner = Self { pace: Pace::Steady, ..self.deeper()? };
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| {
            Halt::file(format!("the zip archive ends early or is damaged ({error})"))
        })?;
        if ["[Content_Types].xml", "content.xml"]
            .iter()
            .any(|n| archive.index_for_name(n).is_some())
        {
            return Err(Halt::file("not text, but an office document; save it as CSV or text"));
        }
        // Members that share their bytes would escape the budget.
        if archive.has_overlapping_entries().unwrap_or(false) {
            return Err(Halt::file("the zip archive is damaged: its members overlap"));
        }
        for index in 0..archive.len() {
            let name = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
            let is_litter = |part: &str| is_hidden(part) && !matches!(part, "." | "..");
            if name.ends_with('/') || name.split(['/', '\\']).any(is_litter) {
                continue;
            }
            let name = out.member().map_or(name.to_string(), |outer| format!("{outer}/{name}"));
            out.file(Some(&name), |out| {
                let member = archive.by_index(index);
                inner.unpacked(
                    &mut member.map_err(|e| Halt::file(format!("cannot unpack: {e}")))?,
                    out,
                )
            })?;
            if self.budget.is_spent() {
                break;
            }
        }
        Ok(())
    }
}

/// A decoder's output, held to the budget and with its errors in plain words.
struct Unpacked<'a> {
    decoder: &'a mut dyn Read,
    budget: &'a Watch,
}

impl Read for Unpacked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => io::Error::other("the compressed data ends early"),
            ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                io::Error::other(format!("the compressed data is damaged ({error})"))
            }
            _ => error,
        })?;
        self.budget.expand(count)?;
        Ok(count)
    }
}
