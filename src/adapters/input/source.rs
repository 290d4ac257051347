//! From the paths on a command line to files and streams that can be hashed and read.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use sha2::{Digest, Sha256};

use super::container::start_of;

/// A file, or standard input.
#[derive(Debug)]
pub struct Source {
    name: String,
    origin: Origin,
}

#[derive(Debug)]
enum Origin {
    Stdin,
    Path(PathBuf),
    /// A copy of a stream that could be read only once.
    Spooled(File),
}

/// An opened source.
pub(super) enum Opened {
    /// It can be read again and never makes a reader wait.
    File(File),
    /// A pipe or a terminal.
    Stream(Box<dyn Read>),
}

/// The sources that `paths` name, in order. `-` is standard input. A folder stands for every file
/// below it in name order, except the hidden ones. A missing path or an empty folder is an error.
pub fn sources(paths: &[PathBuf]) -> anyhow::Result<Vec<Source>> {
    let mut found = Vec::new();
    for path in paths {
        let name = || path.display().to_string();
        if path == Path::new("-") {
            found.push(Source { name: name(), origin: Origin::Stdin });
        } else if fs::metadata(path).with_context(name)?.is_dir() {
            let before = found.len();
            walk(path, &mut Vec::new(), &mut found)?;
            ensure!(found.len() > before, "{}: no files in this folder", name());
        } else {
            found.push(Source::at(path.clone()));
        }
    }
    Ok(found)
}

/// `above` holds the folders being walked, so that a link to one of them is not followed for ever.
fn walk(folder: &Path, above: &mut Vec<PathBuf>, found: &mut Vec<Source>) -> anyhow::Result<()> {
    let name = || folder.display().to_string();
    let real = folder.canonicalize().with_context(name)?;
    if above.contains(&real) {
        return Ok(());
    }
    above.push(real);
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.with_context(name)?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| !is_hidden(&entry.file_name().to_string_lossy())) {
        let path = entry.path();
        if path.is_dir() {
            walk(&path, above, found)?;
        } else if path.is_file() {
            found.push(Source::at(path));
        }
    }
    above.pop();
    Ok(())
}

/// Whether a file or folder of this name is one that file managers add and hide.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || matches!(name, "__MACOSX" | "Thumbs.db" | "desktop.ini")
}

impl Source {
    fn at(path: PathBuf) -> Self {
        Self { name: path.display().to_string(), origin: Origin::Path(path) }
    }

    /// The path as it was given, or `-`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The SHA-256 of the bytes, in hexadecimal. A stream is first copied to a temporary file, so
    /// that it can still be read afterwards, and more than once.
    pub fn hash(&mut self) -> anyhow::Result<String> {
        let mut hashed = || {
            if let Opened::Stream(mut stream) = self.open()? {
                let start = start_of(&mut stream)?;
                // A stream of NULs may never end, and its start is enough to refuse it.
                let is_nul = start.len() >= 512 && start.iter().all(|&byte| byte == 0);
                let rest = stream.take(if is_nul { 0 } else { u64::MAX });
                self.origin = Origin::Spooled(spool(start.chain(rest))?);
            }
            let mut hasher = Hasher(Sha256::new());
            io::copy(&mut BufReader::with_capacity(1 << 16, self.open()?), &mut hasher)?;
            io::Result::Ok(hex::encode(hasher.0.finalize()))
        };
        hashed().with_context(|| self.name.clone())
    }

    pub(super) fn open(&self) -> io::Result<Opened> {
        match &self.origin {
            Origin::Stdin => Ok(Opened::Stream(Box::new(io::stdin()))),
            Origin::Path(path) => {
                let file = File::open(path)?;
                let is_file = file.metadata()?.is_file();
                Ok(if is_file { Opened::File(file) } else { Opened::Stream(Box::new(file)) })
            }
            Origin::Spooled(file) => {
                let mut file = file.try_clone()?;
                file.rewind()?;
                Ok(Opened::File(file))
            }
        }
    }
}

/// Copies a stream to a temporary file that has no name, and so is never left behind.
pub(super) fn spool(mut stream: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut stream, &mut file)?;
    file.rewind()?;
    Ok(file)
}

impl Read for Opened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Stream(stream) => stream.read(buffer),
        }
    }
}

struct Hasher(Sha256);

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
