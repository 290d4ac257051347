//! A file, a stream or texts in memory, which can be hashed and read.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::bytes::{Opened, Stamp, Watch, Watched, each_chunk, in_temporary_folder, start_of};
use super::container;
use super::emit::{Emitter, Halt};
use super::item::Sink;
use super::options::ReadOptions;
use super::sheet::{Content, sqlite};
use super::single::LINE_BREAK;
use super::text::{Pace, Text};
use crate::Context;
use crate::error::{Error, Result};

/// A file, standard input, or texts that a program gave.
#[derive(Debug)]
pub struct Source {
    name: String,
    origin: Origin,
    /// How the file was when it was hashed.
    stamp: Option<Stamp>,
    /// What the folders around it say of its puzzles, as `difficulty=easy` does.
    pub(super) around: Vec<(String, String)>,
}

#[derive(Debug)]
enum Origin {
    Stdin,
    Path(PathBuf),
    /// A copy of a stream that could be read only once.
    Spooled(File),
    /// A line for each text.
    Texts(File),
    /// Something that must not or cannot be opened, and why.
    Refused(&'static str),
}

impl Source {
    /// The file at `path`, or standard input if that is `-`.
    pub(super) fn at(path: &Path) -> Self {
        let origin = if path == Path::new("-") { Origin::Stdin } else { Origin::Path(path.into()) };
        Self::new(path.display(), origin)
    }

    pub(super) fn refused(path: &Path, cause: &'static str) -> Self {
        Self::new(path.display(), Origin::Refused(cause))
    }

    fn new(name: impl ToString, origin: Origin) -> Self {
        Self { name: name.to_string(), origin, stamp: None, around: Vec::new() }
    }

    /// A source with one item for each text, whose line is its place from 1. The texts go to a
    /// temporary file, so they need not fit in memory.
    pub fn of_texts(
        name: &str,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
        context: &Context,
    ) -> Result<Self> {
        let failed = |error| Error::io(name, in_temporary_folder(error));
        let mut file = BufWriter::new(tempfile::tempfile().map_err(failed)?);
        for text in texts {
            context.check()?;
            let text = text.as_ref().trim_end_matches(['\r', '\n']).replace("\r\n", LINE_BREAK);
            writeln!(file, "{}", text.replace(['\r', '\n'], LINE_BREAK)).map_err(failed)?;
        }
        let file = file.into_inner().map_err(|error| failed(error.into_error()))?;
        Ok(Self::new(name, Origin::Texts(file)))
    }

    /// The path as it was given, or `-`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Why it is not read, if that is known without opening it. It then has no content to hash.
    pub fn refusal(&self) -> Option<&'static str> {
        if let Origin::Refused(cause) = self.origin { Some(cause) } else { None }
    }

    /// Whether the file has changed since it was hashed.
    pub fn is_stale(&self) -> bool {
        let (Origin::Path(path), Some(stamp)) = (&self.origin, &self.stamp) else { return false };
        path.metadata().is_ok_and(|now| Stamp::of(&now) != *stamp)
    }

    /// The SHA-256 of the bytes, in hexadecimal. From now on [`Source::read`] gives these bytes or
    /// fails. A stream is first copied to a temporary file, so that it can be read again.
    pub fn hash(&mut self, context: &Context) -> Result<String> {
        let path = if let Origin::Path(path) = &self.origin { Some(path.clone()) } else { None };
        let is_pipe = path.iter().any(|path| path.metadata().is_ok_and(|file| !file.is_file()));
        if is_pipe || matches!(self.origin, Origin::Stdin) {
            let copier = context.clone();
            let copy = context.wait_for(move || match path {
                Some(path) => spool(File::open(path)?, &copier),
                None => spool(io::stdin(), &copier),
            })?;
            context.check()?;
            self.origin = Origin::Spooled(copy.map_err(|error| Error::io(&self.name, error))?);
        }
        let hash = self.hash_file(context);
        context.check()?;
        hash.map_err(|error| Error::io(&self.name, error))
    }

    fn hash_file(&mut self, context: &Context) -> io::Result<String> {
        let Opened::File(file, path) = self.open()? else {
            return Err(io::Error::other("it is no longer a file"));
        };
        self.stamp = Some(Stamp::of(&file.metadata()?));
        // Another program's database is what its log or its journal makes of it.
        let log = path.and_then(|path| sqlite::log_of(&path.canonicalize().ok()?));
        let mut hasher = Sha256::new();
        for part in [file].into_iter().chain(log.and_then(|(log, _)| File::open(log).ok())) {
            each_chunk(Cancellable(part, context), |chunk| {
                hasher.update(chunk);
                Ok(())
            })?;
        }
        Ok(hex::encode(hasher.finalize()))
    }

    /// Reads the source on this thread, until it ends or `sink` breaks. Every failure comes as a
    /// fault, and there is always at least one item.
    pub fn read(&self, options: &ReadOptions, sink: &mut dyn Sink) -> ControlFlow<()> {
        self.read_as(options, sink)
    }

    /// As [`Source::read`], with `content` to make something of each text and sheet.
    pub(super) fn read_as(&self, content: &dyn Content, sink: &mut dyn Sink) -> ControlFlow<()> {
        let watch = Watch::default();
        Emitter::source(sink, &watch, |out| {
            out.around = &self.around;
            if let Some(cause) = self.refusal() {
                return Err(Halt::file(cause));
            }
            let opened = watch.system(self.open())?;
            if let (Opened::File(file, _), Some(stamp)) = (&opened, &self.stamp) {
                watch.over(file, stamp)?;
            }
            match (opened, &self.origin) {
                (Opened::File(file, _), Origin::Texts(_)) => {
                    let mut text = Text::new(BufReader::new(Watched(file, &watch)), Pace::Steady);
                    content.text(&mut text, out)
                }
                (opened, _) => container::read(opened, content, &watch, out),
            }
        })
    }

    fn open(&self) -> io::Result<Opened> {
        match &self.origin {
            Origin::Stdin => Ok(Opened::Stream(Box::new(io::stdin()))),
            Origin::Path(path) => {
                let file = File::open(path)?;
                Ok(match file.metadata()?.is_file() {
                    true => Opened::File(file, Some(path.clone())),
                    false => Opened::Stream(Box::new(file)),
                })
            }
            Origin::Spooled(file) | Origin::Texts(file) => {
                let mut file = file.try_clone()?;
                file.rewind()?;
                Ok(Opened::File(file, None))
            }
            Origin::Refused(cause) => Err(io::Error::other(*cause)),
        }
    }
}

/// Copies a stream to a temporary file that has no name, and so is never left behind.
fn spool(stream: impl Read, context: &Context) -> io::Result<File> {
    let mut stream = Cancellable(stream, context);
    let start = start_of(&mut stream)?;
    // A stream of NULs may never end, and its start is enough to refuse it.
    let is_nul = start.len() >= 512 && start.iter().all(|&byte| byte == 0);
    let rest = stream.take(if is_nul { 0 } else { u64::MAX });
    Watch::default().spool(start.chain(rest), tempfile::tempfile)
}

/// Bytes that fail once the job is cancelled.
struct Cancellable<'c, R>(R, &'c Context);

impl<R: Read> Read for Cancellable<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}
