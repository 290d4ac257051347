//! The front end's stream, or a file that is written whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use super::ending::has_ending;
use super::guard::{self, Place};
use super::spool::relay;
use crate::Context;
use crate::error::{Error, Result};

/// Buffered output. A file appears under its name only at [`Output::commit`]; until then an older
/// file of that name is untouched, and dropping the output leaves nothing behind.
pub struct Output {
    /// `None` for the front end's stream.
    path: Option<PathBuf>,
    writer: BufWriter<Target>,
}

type Work<'a> = Box<dyn FnOnce(&mut Output) -> Result<()> + 'a>;

enum Target {
    Stream(Box<dyn Write + Send>),
    Device(Device),
    Draft { file: NamedTempFile, path: PathBuf },
    Gzip(Box<GzEncoder<Target>>),
}

/// A pipe or a device, whose reader may stall. The job can be cancelled meanwhile.
struct Device {
    file: Arc<File>,
    context: Context,
}

/// Writes `content` to `path`, as [`Output::file`] would.
pub fn write_file(
    path: &Path,
    content: impl AsRef<[u8]>,
    inputs: &[PathBuf],
    context: &Context,
) -> Result<()> {
    let mut output = Output::file(path, inputs, context)?;
    output.write_all(content.as_ref())?;
    output.commit()
}

impl Output {
    /// Lets `work` write to the file `out`, or to `stdout` if that is `None`, `-` or `/dev/stdout`,
    /// and commits what it wrote if it succeeds.
    ///
    /// A reader that stalls, such as a pager, holds `work` up only until another command wants to
    /// write to a database among `inputs`. So open that inside `work`, to have it closed with it.
    pub fn fill<T>(
        out: Option<&Path>,
        mut stdout: impl Write + Send,
        inputs: &[PathBuf],
        context: &Context,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut done = None;
        let work = |output: &mut Self| work(output).map(|result| done = Some(result));
        Self::fill_by(Box::new(work), out, &mut stdout, inputs, context)?;
        Ok(done.expect("the work has succeeded"))
    }

    /// Apart from [`Output::fill`], so that it is compiled once.
    fn fill_by(
        work: Work,
        out: Option<&Path>,
        stdout: &mut (dyn Write + Send),
        inputs: &[PathBuf],
        context: &Context,
    ) -> Result<()> {
        let (out, locks) = (guard::file_named(out), guard::locks_of(inputs));
        let Some(path) = out else {
            let (sent, done) = relay(stdout, locks, context, |to| Self::stream(to).complete(work));
            sent.map_err(|error| named(None, error))?;
            return done;
        };
        Self::file(path, inputs, context)?.complete(|output| {
            if matches!(guard::inspect(path, &[]), Ok(Place::File(_))) {
                return work(output);
            }
            let (sent, done) = relay(output, locks, context, |to| Self::stream(to).complete(work));
            sent?;
            done
        })
    }

    fn complete(mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        work(&mut self)?;
        self.commit()
    }

    /// Output to the front end's stream.
    pub fn stream(stdout: impl Write + Send + 'static) -> Self {
        Self::new(None, Target::Stream(Box::new(stdout)))
    }

    /// Output to a file, compressed if its name ends in `.gz`. It refuses what
    /// [`check_writable`](super::check_writable) refuses.
    pub fn file(path: &Path, inputs: &[PathBuf], context: &Context) -> Result<Self> {
        let failed = |cause| guard::cannot_write(path, cause);
        let mut target = match guard::inspect(path, inputs).map_err(failed)? {
            Place::File(path) => Target::Draft { file: guard::draft(&path).map_err(failed)?, path },
            Place::Device => {
                // Opening a FIFO waits for its reader.
                let owned = path.to_owned();
                let file = context.wait_for(move || File::options().append(true).open(owned))?;
                let file = file.map_err(failed)?.into();
                Target::Device(Device { file, context: context.clone() })
            }
        };
        if has_ending(path, "gz") {
            target = Target::Gzip(GzEncoder::new(target, Compression::default()).into());
        }
        Ok(Self::new(Some(path.into()), target))
    }

    fn new(path: Option<PathBuf>, target: Target) -> Self {
        Self { path, writer: BufWriter::with_capacity(1 << 16, target) }
    }

    /// Writes what is buffered and gives a file its name.
    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        let (target, _) = self.writer.into_parts();
        Ok(target.commit().map_err(|error| named(self.path.as_deref(), error))?)
    }
}

/// Names the file in an error. Only the stream's reader may leave early: whoever names a FIFO expects
/// all of it to arrive, so there the error loses the kind that makes it a quiet success.
fn named(path: Option<&Path>, error: io::Error) -> io::Error {
    if error.get_ref().is_some_and(|inner| inner.is::<Error>()) {
        return error;
    }
    let Some(path) = path else {
        return io::Error::new(error.kind(), format!("cannot write standard output: {error}"));
    };
    match error.kind() {
        ErrorKind::BrokenPipe => {
            io::Error::other(format!("cannot write {}: its reader has left", path.display()))
        }
        kind => io::Error::new(kind, format!("cannot write {}: {error}", path.display())),
    }
}

impl Target {
    fn commit(self) -> io::Result<()> {
        match self {
            Self::Stream(_) | Self::Device(_) => Ok(()),
            Self::Gzip(encoder) => encoder.finish()?.commit(),
            Self::Draft { file, path } => {
                // A power cut must not leave an empty file in place of a good one.
                if path.exists() {
                    file.as_file().sync_all()?;
                }
                file.persist(path).map(drop).map_err(|failure| failure.error)
            }
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::Device(device) => device,
            Self::Draft { file, .. } => file.as_file_mut(),
            Self::Gzip(encoder) => encoder,
        }
    }
}

impl Write for Device {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (file, bytes) = (self.file.clone(), bytes.to_vec());
        self.context.check().map_err(io::Error::other)?;
        self.context.wait_for(move || (&*file).write(&bytes)).map_err(io::Error::other)?
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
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
        self.writer.write(bytes).map_err(|error| named(self.path.as_deref(), error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| named(self.path.as_deref(), error))
    }
}
