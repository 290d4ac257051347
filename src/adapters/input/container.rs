//! The kinds of file, known by their first bytes, and the members of archives.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use tempfile::NamedTempFile;
use zip::ZipArchive;
use zip::read::{Config, ZipFileEntry, ZipReadOptions};
use zip::unstable::read::ZipIterable;

use super::archive::{ENDS_EARLY, Gunzip, Unpacked};
use super::bytes::{Opened, Watch, Watched, is_hidden, start_of};
use super::emit::{Emitter, Flow, Halt};
use super::encoding;
use super::limits::ARCHIVE_DEPTH;
use super::sheet::workbook::{self, Format};
use super::sheet::{Content, numpy, parquet, sqlite};
use super::text::{Pace, Text};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Gzip,
    Zip,
    Xls,
    Parquet,
    Numpy,
    Sqlite,
    /// Something that people may pick by mistake, and what to say.
    Refused(&'static str),
    /// Something that holds no puzzles that could be read, and what to say.
    Barren(&'static str),
    Text,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Zip | Self::Xls => "a sheet (workbook)",
            Self::Parquet => "a sheet (Parquet)",
            Self::Numpy => "a sheet (NumPy)",
            Self::Sqlite => "a sheet (SQLite)",
            _ => "text",
        }
    }
}

const TAR: Kind = Kind::Refused("not text, but a tar archive; unpack it and give the folder");
const OVERLAP: &str = "the zip archive is damaged: its members overlap";
const UTF_32: Kind = Kind::Refused("UTF-32 text is not read; save it as UTF-8");

/// A signature, where it stands, and the kind that it shows.
const SIGNATURES: [(&[u8], usize, Kind); 17] = [
    (b"\x1f\x8b", 0, Kind::Gzip),
    (b"PK\x03\x04", 0, Kind::Zip),
    (b"PK\x05\x06", 0, Kind::Zip),
    (b"\xd0\xcf\x11\xe0", 0, Kind::Xls),
    (b"PAR1\x15", 0, Kind::Parquet),
    (b"\x93NUM", 0, Kind::Numpy),
    (b"SQLite format 3\0", 0, Kind::Sqlite),
    (b"ustar\0", 257, TAR),
    (b"ustar  \0", 257, TAR),
    (b"\xfd7zXZ", 0, Kind::Refused("not text, but xz data; unpack it first")),
    (b"1AY&SY", 4, Kind::Refused("not text, but bzip2 data; unpack it first")),
    (b"\x28\xb5\x2f\xfd", 0, Kind::Refused("not text, but Zstandard data; unpack it first")),
    (b"7z\xbc\xaf", 0, Kind::Refused("not text, but a 7z archive; unpack it first")),
    (b"Rar!\x1a", 0, Kind::Refused("not text, but a RAR archive; unpack it first")),
    (b"%PDF-", 0, Kind::Barren("not text, but a PDF document")),
    (b"\xff\xfe\0\0", 0, UTF_32),
    (b"\0\0\xfe\xff", 0, UTF_32),
];

/// The members by which a zip is known to be a workbook.
const WORKBOOKS: [(&str, Format); 2] =
    [("xl/workbook.xml", Format::Xlsx), ("xl/workbook.bin", Format::Xlsb)];

trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

/// Reads a source through every layer.
pub fn read(opened: Opened, content: &dyn Content, watch: &Watch, out: &mut Emitter) -> Flow {
    let unpacker = Unpacker { content, watch, pace: Pace::Steady, depth: 0 };
    match opened {
        Opened::File(file, path) => {
            unpacker.file(&file, &mut Watched(&file, watch), path.as_deref(), out)
        }
        Opened::Stream(stream) => {
            Unpacker { pace: Pace::Live, ..unpacker }.stream(&mut Watched(stream, watch), out)
        }
    }
}

fn kind_of(start: &[u8]) -> Kind {
    let has =
        |signature, at| start.get(at..).is_some_and(|rest: &[u8]| rest.starts_with(signature));
    match SIGNATURES.iter().find(|&&(signature, at, _)| has(signature, at)) {
        Some((.., Kind::Sqlite)) if has(sqlite::OUR_MARK, 68) => Kind::Refused(sqlite::OURS),
        Some(&(.., kind)) => kind,
        None if start.is_empty() => Kind::Barren("the file is empty; no puzzles found"),
        None => Kind::Text,
    }
}

#[derive(Clone, Copy)]
struct Unpacker<'a> {
    content: &'a dyn Content,
    watch: &'a Watch,
    pace: Pace,
    /// How many archives lie around the bytes being read.
    depth: usize,
}

impl Unpacker<'_> {
    /// Reads a file, whose `bytes` can be read in any order.
    fn file(
        self,
        file: &File,
        bytes: &mut dyn Seekable,
        path: Option<&Path>,
        out: &mut Emitter,
    ) -> Flow {
        let kind = kind_of(&self.watch.trial(|| start_of(bytes))?);
        bytes.rewind()?;
        out.format = kind.name();
        // A library reads these itself.
        if self.depth == 0 && matches!(kind, Kind::Xls | Kind::Parquet | Kind::Sqlite) {
            self.watch.packed(file.metadata()?.len());
        }
        match (kind, path) {
            (Kind::Zip, _) => self.zip(file, bytes, out),
            (Kind::Xls, _) => workbook::read(file, Format::Xls, self.content, out),
            (Kind::Parquet, _) => parquet::read(file, self.content, out),
            (Kind::Sqlite, Some(path)) => sqlite::read(path, self.content, out),
            (Kind::Gzip, _) => {
                match self.check(Gunzip::new(BufReader::new(&mut *bytes)), out) {
                    Err(Halt::Damaged(message)) if message == ENDS_EARLY => {}
                    checked => checked?,
                }
                bytes.rewind()?;
                self.stream(bytes, out)
            }
            _ => self.stream(bytes, out),
        }
    }

    /// Reads bytes that come only once. The kinds that have their index at the end are copied first.
    fn stream(self, bytes: &mut dyn Read, out: &mut Emitter) -> Flow {
        let start = start_of(bytes)?;
        let mut whole = start.as_slice().chain(bytes);
        out.format = kind_of(&start).name();
        match kind_of(&start) {
            Kind::Refused(cause) => Err(Halt::file(cause)),
            Kind::Barren(cause) => Err(Halt::Barren(cause.into())),
            Kind::Gzip => self
                .deeper()?
                .stream(&mut Unpacked(Gunzip::new(BufReader::new(whole)), self.watch), out),
            Kind::Numpy => numpy::read(&mut whole, self.content, out),
            Kind::Sqlite => {
                sqlite::read(self.watch.spool(whole, NamedTempFile::new)?.path(), self.content, out)
            }
            Kind::Zip | Kind::Xls | Kind::Parquet => {
                let copy = self.watch.spool(whole, tempfile::tempfile)?;
                self.file(&copy, &mut &copy, None, out)
            }
            Kind::Text => {
                let bytes = BufReader::with_capacity(1 << 16, encoding::to_utf8(&start, whole));
                self.content.text(&mut Text::new(bytes, self.pace), out)
            }
        }
    }

    /// Unpacks to the end, since only the checksum there tells whether any of the data can be trusted.
    fn check(self, decoder: impl Read, out: &mut Emitter) -> Flow {
        let mut unpacked = Unpacked(decoder, self.watch);
        self.watch.trial(|| {
            while io::copy(&mut unpacked.by_ref().take(1 << 20), &mut io::sink())? > 0 {
                out.idle()?;
            }
            Ok(())
        })
    }

    fn deeper(self) -> Flow<Self> {
        if self.depth == ARCHIVE_DEPTH {
            let message = format!("archives are nested deeper than the limit of {ARCHIVE_DEPTH}");
            return Err(Halt::file(message));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn zip(self, file: &File, bytes: &mut dyn Seekable, out: &mut Emitter) -> Flow {
        let mut archive = ZipArchive::new(BufReader::new(bytes)).map_err(|error| {
            Halt::Damaged(format!("the zip archive ends early or is damaged ({error})"))
        })?;
        // Members that share their bytes would escape the limit of expansion.
        if archive.has_overlapping_entries().unwrap_or(false) {
            return Err(Halt::file(OVERLAP));
        }
        let has = |name| archive.index_for_name(name).is_some();
        let mut format =
            WORKBOOKS.into_iter().find(|&(name, _)| has(name)).map(|(_, format)| format);
        if format.is_none() && !has("[Content_Types].xml") && !has("content.xml") {
            return self.members(file, archive.into_inner(), out);
        }
        let mut kind = String::new();
        let _ =
            archive.by_name("mimetype").map(|member| member.take(100).read_to_string(&mut kind));
        format = format.or(kind.contains("spreadsheet").then_some(Format::Ods));
        let office = "not text, but an office document; save it as CSV or text";
        let format = format.ok_or(Halt::Barren(office.into()))?;
        for index in 0..archive.len() {
            self.check(archive.by_index(index).map_err(cannot_unpack)?, out)?;
        }
        self.watch.packed(file.metadata()?.len());
        workbook::read(file, format, self.content, out)
    }

    /// Reads the members of a zip in the order of its directory, since several may have one name.
    fn members(self, file: &File, mut bytes: impl Read + Seek, out: &mut Emitter) -> Flow {
        out.format = "";
        let inner = Self { pace: Pace::Steady, ..self.deeper()? };
        // Both readers share the file's position, so the directory is read first.
        let list =
            || ZipIterable::try_new(BufReader::new(file), Config::default())?.files()?.collect();
        let [entries, again]: [Result<Vec<_>, _>; 2] = [list(), list()];
        let entries = entries.map_err(cannot_unpack)?;
        let packed =
            entries.iter().map(|entry| entry.compressed_size()).fold(0, u64::saturating_add);
        if packed > file.metadata()?.len() {
            return Err(Halt::file(OVERLAP));
        }
        if !entries.is_empty()
            && entries.iter().all(|it| it.name().is_ok_and(|it| it.ends_with(".npy")))
        {
            out.format = Kind::Numpy.name();
            let copy = |entry: ZipFileEntry| {
                let name = entry.name().unwrap_or_default().into_owned();
                let member =
                    entry.with_reader(&mut bytes, ZipReadOptions::new()).map_err(cannot_unpack)?;
                Ok((name, self.watch.spool(Unpacked(member, self.watch), tempfile::tempfile)?))
            };
            let arrays = entries.into_iter().map(copy).collect::<Flow<Vec<_>>>()?;
            return numpy::read_set(&arrays, self.content, out);
        }
        for (entry, again) in entries.into_iter().zip(again.map_err(cannot_unpack)?) {
            let name = entry.name().unwrap_or_default().into_owned();
            let is_litter = |part: &str| is_hidden(part) && !matches!(part, "." | "..");
            if name.ends_with('/') || name.split(['/', '\\']).any(is_litter) {
                continue;
            }
            out.file(Some(&name), |out| {
                let member = entry.with_reader(&mut bytes, ZipReadOptions::new());
                self.check(member.map_err(cannot_unpack)?, out)?;
                let member = again.with_reader(&mut bytes, ZipReadOptions::new());
                inner.stream(&mut Unpacked(member.map_err(cannot_unpack)?, self.watch), out)
            })?;
            if self.watch.is_spent() {
                break;
            }
        }
        Ok(())
    }
}

fn cannot_unpack(error: zip::result::ZipError) -> Halt {
    Halt::file(format!("cannot unpack: {error}"))
}
