//! The bytes of a source, and what goes wrong with them through no fault of their content.

use std::cell::{Cell, OnceCell};
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::limits::{EXPANSION, FREE_EXPANSION};

/// How much of its start a stream is known by.
const START: usize = 1 << 16;

/// An opened source.
pub enum Opened {
    /// It can be read again and never makes a reader wait. A temporary file has no path.
    File(File, Option<PathBuf>),
    /// A pipe or a terminal.
    Stream(Box<dyn Read + Send>),
}

/// What differs after any write to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp(u64, Option<SystemTime>, (u64, i64, i64));

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        #[cfg(unix)]
        let inode = {
            use std::os::unix::fs::MetadataExt;
            (file.ino(), file.ctime(), file.ctime_nsec())
        };
        #[cfg(not(unix))]
        let inode = (0, 0, 0);
        Self(file.len(), file.modified().ok(), inode)
    }
}

/// Watches the reading of one source. Libraries blur the errors that pass through them, so those of
/// the system are noted here, where they arise.
#[derive(Default)]
pub struct Watch {
    /// The file, and how it was when it was hashed.
    hashed: OnceCell<(File, Stamp)>,
    trouble: OnceCell<String>,
    packed: Cell<u64>,
    unpacked: Cell<u64>,
}

impl Watch {
    /// Watches a file that must stay as it was.
    pub fn over(&self, file: &File, stamp: &Stamp) -> io::Result<()> {
        self.system(file.try_clone()).map(|file| drop(self.hashed.set((file, stamp.clone()))))
    }

    /// The first failure of the system, if there has been one.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.get().map(String::as_str)
    }

    /// Notes the failure of a call to the system.
    pub fn system<T>(&self, result: io::Result<T>) -> io::Result<T> {
        result.inspect_err(|error| {
            if error.kind() != ErrorKind::Interrupted {
                self.trouble.get_or_init(|| error.to_string());
            }
        })
    }

    /// Fails if the file is no longer what was hashed.
    pub fn check(&self) -> io::Result<()> {
        match self.hashed.get() {
            Some((file, stamp)) if Stamp::of(&self.system(file.metadata())?) != *stamp => {
                self.system(Err(io::Error::other("the file changed while it was being read")))
            }
            _ => Ok(()),
        }
    }

    /// Copies `bytes` to the file that `create` makes in the temporary folder.
    pub fn spool<F: Write + Seek>(
        &self,
        bytes: impl Read,
        create: impl FnOnce() -> io::Result<F>,
    ) -> io::Result<F> {
        let mut file = self.system(create().map_err(in_temporary_folder))?;
        each_chunk(bytes, |chunk| self.system(file.write_all(chunk).map_err(in_temporary_folder)))?;
        self.system(file.rewind()).map(|()| file)
    }

    /// Counts bytes of the source.
    pub fn packed(&self, bytes: u64) {
        self.packed.set(self.packed.get() + bytes);
    }

    /// Counts unpacked bytes, and fails once they are too many for the packed ones.
    pub fn expand(&self, bytes: usize) -> io::Result<()> {
        self.unpacked.set(self.unpacked.get() + bytes as u64);
        if self.is_spent() {
            return Err(io::Error::other(format!(
                "the file expands past the limit of {EXPANSION} times its size; the rest is not read"
            )));
        }
        Ok(())
    }

    /// Whether the source has expanded past the limit.
    pub fn is_spent(&self) -> bool {
        self.unpacked.get() > FREE_EXPANSION.max(self.packed.get().saturating_mul(EXPANSION))
    }

    /// Runs a trial reading, whose bytes do not count unless they are past the limit.
    pub fn trial<T>(&self, read: impl FnOnce() -> T) -> T {
        let before = (self.packed.get(), self.unpacked.get());
        let result = read();
        if !self.is_spent() {
            self.packed.set(before.0);
            self.unpacked.set(before.1);
        }
        result
    }
}

/// A source's own bytes. None is given once the file has changed.
pub struct Watched<'w, R>(pub R, pub &'w Watch);

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(source, watch) = self;
        let count = watch.system(source.read(buffer))?;
        watch.check()?;
        watch.packed(count as u64);
        Ok(count)
    }
}

impl<R: Seek> Seek for Watched<'_, R> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Hands `take` all the bytes, a piece at a time.
pub fn each_chunk(
    mut bytes: impl Read,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut chunk = vec![0; START];
    loop {
        match bytes.read(&mut chunk) {
            Ok(0) => return Ok(()),
            Ok(count) => take(&chunk[..count])?,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

/// The first bytes of a stream: enough to know it by, and no wait for more.
pub fn start_of(bytes: &mut dyn Read) -> io::Result<Vec<u8>> {
    let (mut start, mut filled) = (vec![0; START], 0);
    while filled < 4 {
        match bytes.read(&mut start[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    start.truncate(filled);
    Ok(start)
}

/// Says where a temporary file failed, since the user named no such file.
pub fn in_temporary_folder(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::new(error.kind(), format!("cannot copy it to {}: {error}", folder.display()))
}

/// The path with `suffix` added to its name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Whether a file or folder of this name is one that file managers, Spark or Hadoop add and hide.
pub fn is_hidden(name: &str) -> bool {
    let starts = [".", "~$", "_started_", "_committed_"];
    let names = ["__MACOSX", "Thumbs.db", "desktop.ini", "_SUCCESS", "_temporary", "_metadata"];
    starts.iter().any(|start| name.starts_with(start))
        || names.contains(&name)
        || matches!(name, "_common_metadata" | "_spark_metadata" | "_delta_log")
}
