//! Standard output, or a file that is written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

/// Buffered output. A file appears under its name only at [`Output::finish`]; until then an older
/// file of that name is untouched, and dropping the output leaves nothing behind.
pub struct Output {
    name: String,
    writer: BufWriter<Target>,
}

enum Target {
    /// Standard output, a device or a pipe, none of which can be replaced.
    Stream(Box<dyn Write + Send>),
    Draft {
        file: NamedTempFile,
        path: PathBuf,
    },
}

/// Writes `content` to `path`, whole or not at all.
pub fn write_whole(path: &Path, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut output = Output::create(Some(path))?;
    output.write_all(content.as_ref())?;
    output.finish()
}

impl Output {
    /// Output to `path`, or to standard output if that is `None` or `-`.
    pub fn create(path: Option<&Path>) -> anyhow::Result<Self> {
        let (name, target) = match path.filter(|&path| path != Path::new("-")) {
            None => ("standard output".to_owned(), Target::Stream(Box::new(io::stdout()))),
            Some(path) => {
                let name = path.display().to_string();
                let target = Target::at(path).with_context(|| format!("cannot write {name}"))?;
                (name, target)
            }
        };
        Ok(Self { name, writer: BufWriter::with_capacity(1 << 16, target) })
    }

    /// Writes what is buffered and gives a file its name.
    pub fn finish(mut self) -> anyhow::Result<()> {
        self.flush()?;
        if let (Target::Draft { file, path }, _) = self.writer.into_parts() {
            let publish = || {
                file.as_file().sync_all()?;
                file.persist(path).map(drop).map_err(|failure| failure.error)
            };
            publish().with_context(|| format!("cannot write {}", self.name))?;
        }
        Ok(())
    }

    /// Names the file in an error, keeping its kind so that a closed pipe is still recognised.
    fn named(&self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name))
    }
}

impl Target {
    fn at(path: &Path) -> anyhow::Result<Self> {
        let old = fs::metadata(path).ok();
        if let Some(old) = &old {
            ensure!(!old.is_dir(), "it is a folder");
            if !old.is_file() {
                return Ok(Self::Stream(Box::new(File::options().write(true).open(path)?)));
            }
            ensure!(!is_database(path), "it is a database, and would be lost");
        }
        // Replace the file that a link points to, not the link.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        // Created like any other file, so that it gets the usual permissions.
        let file = (tempfile::Builder::new().prefix(".ninefold-").suffix(".part"))
            .make_in(folder, |draft| File::create_new(draft))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self::Draft { file, path })
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::Draft { file, .. } => file.as_file_mut(),
        }
    }
}

fn is_database(path: &Path) -> bool {
    let mut start = [0; 16];
    File::open(path).and_then(|mut file| io::Read::read_exact(&mut file, &mut start)).is_ok()
        && &start == b"SQLite format 3\0"
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.named(&error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(&error))
    }
}
