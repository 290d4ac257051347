//! From the paths on a command line to sources, leaving out ninefold's own files.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::bytes::{is_hidden, with_suffix};
use super::emit::Emitter;
use super::item::{Item, Scope, Sink};
use super::options::ReadOptions;
use super::sheet::sqlite::{self, OURS, Owner};
use super::source::Source;
use crate::error::{Error, Result};
use crate::{Context, Event};

/// What SQLite and ninefold add to a database's name for the files that they keep beside it.
const COMPANIONS: [&str; 4] = ["-wal", "-shm", "-journal", "-lock"];

/// The files that ninefold wrote or is about to write. They are never read as input.
#[derive(Clone, Copy)]
pub struct OwnFiles<'a> {
    /// The job's database, which need not exist yet. It and its companions are not even opened,
    /// since closing any handle to a file drops the process's SQLite locks on it.
    pub database: Option<&'a Path>,
    /// The files that a report wrote into a folder.
    pub of_report: fn(&Path) -> Vec<PathBuf>,
}

impl OwnFiles<'_> {
    /// The sources that `paths` name, in order. `-` is standard input. A folder stands for every file
    /// below it in name order, except the hidden ones, ours and those with no grid. A missing path or an empty folder is
    /// an error.
    pub fn sources(self, paths: &[PathBuf], context: &Context) -> Result<Vec<Source>> {
        let mut walk = Walk { own: self, context, seen: HashSet::new(), ours: HashSet::new() };
        let mut found = Vec::new();
        for path in paths {
            if path == Path::new("-") {
                found.push(Source::at(path));
                continue;
            }
            let file = path.metadata().map_err(|error| Error::io(path.display(), error))?;
            if !file.is_dir() {
                found.push(match self.owner(path, &file) {
                    Some(Owner::Ninefold) => Source::refused(path, OURS),
                    Some(Owner::Other) => Source::refused(path, "a part of a database"),
                    None => Source::at(path),
                });
                continue;
            }
            walk.seen.clear();
            let mut files = Vec::new();
            walk.folder(path, &[], &mut files)?;
            if files.is_empty() && (self.of_report)(path).is_empty() {
                return Err(Error::Input(format!("{}: no files in this folder", path.display())));
            } else if files.is_empty() {
                found.push(Source::refused(path, "a ninefold report, which is not read"));
            }
            found.extend(without_barren(files, context)?);
        }
        Ok(found)
    }

    /// Whose database a file is or belongs to, unless it is one that may be read.
    fn owner(self, path: &Path, file: &Metadata) -> Option<Owner> {
        let is_database = |path: &Path| self.database.is_some_and(|ours| is_same_file(ours, path));
        let real = if path.is_symlink() { path.canonicalize().ok()? } else { path.into() };
        let name = real.file_name()?.to_string_lossy();
        let companion = |&end: &&str| {
            let database = real.with_file_name(name.strip_suffix(end)?);
            let is_ours =
                self.database.is_some_and(|db| is_same_file(&with_suffix(db, end), &real));
            if is_ours || is_database(&database) {
                Some(Owner::Ninefold)
            } else {
                sqlite::owner(&database)
            }
        };
        let is_ours = || is_database(path) || sqlite::owner(path) == Some(Owner::Ninefold);
        let own = || (file.is_file() && is_ours()).then_some(Owner::Ninefold);
        COMPANIONS.iter().find_map(companion).or_else(own)
    }
}

struct Walk<'a> {
    own: OwnFiles<'a>,
    context: &'a Context,
    /// The folders entered so far. Each is read once, however many links lead to it.
    seen: HashSet<PathBuf>,
    /// The files of the reports met so far.
    ours: HashSet<PathBuf>,
}

impl Walk<'_> {
    fn folder(
        &mut self,
        folder: &Path,
        outer: &[(String, String)],
        found: &mut Vec<Source>,
    ) -> Result<()> {
        let around: Vec<_> = outer.iter().cloned().chain(partition(folder)).collect();
        let failed = |error| Error::io(folder.display(), error);
        if !self.seen.insert(folder.canonicalize().map_err(failed)?) {
            return Ok(());
        }
        self.ours.extend((self.own.of_report)(folder));
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.map_err(failed)?;
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            self.context.check()?;
            let path = entry.path();
            if is_hidden(&entry.file_name().to_string_lossy()) || self.ours.contains(&path) {
                continue;
            }
            match path.metadata() {
                Ok(file) if file.is_dir() => self.folder(&path, &around, found)?,
                Ok(file) if self.own.owner(&path, &file).is_some() => {}
                Ok(file) if file.is_file() && is_drawing(&path) => {}
                Ok(file) if file.is_file() => {
                    let mut source = Source::at(&path);
                    source.around.clone_from(&around);
                    found.push(source);
                }
                Ok(_) => found.push(Source::refused(
                    &path,
                    "not a file; a pipe or a device is read only if it is named",
                )),
                Err(_) if path.is_symlink() => {
                    found.push(Source::refused(&path, "a link that leads nowhere"))
                }
                // Another command's log and lock come and go.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(Error::io(path.display(), error)),
            }
        }
        Ok(())
    }
}

/// The column and the value in a folder's name such as `difficulty=easy`, as Spark and Hive write it.
fn partition(folder: &Path) -> Option<(String, String)> {
    let (name, value) = folder.file_name()?.to_str()?.split_once('=')?;
    let value = percent_decode_str(value).decode_utf8_lossy();
    (value != "__HIVE_DEFAULT_PARTITION__").then(|| (name.into(), value.into()))
}

/// Whether a file is a picture, or a page that ninefold drew.
fn is_drawing(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    let has = |mark: &str| memchr::memmem::find(&start, mark.as_bytes()).is_some();
    let is_svg = start.starts_with(b"<svg") || start.starts_with(b"<?xml") && has("\n<svg ");
    is_svg
        || start.starts_with(b"\x89PNG")
        || start.starts_with(b"<!") && has("\"generator\" content=\"ninefold")
}

/// Passes over the files that hold nothing like a puzzle, such as notes, books and the empty parts of a
/// data set, unless there are no others.
fn without_barren(files: Vec<Source>, context: &Context) -> Result<Vec<Source>> {
    let (mut kept, mut barren) = (Vec::new(), Vec::new());
    for file in files {
        let mut probe = Probe { context, cause: None, is_solved: false };
        let _ = file.read(&ReadOptions::default(), &mut probe);
        context.check()?;
        // A data set keeps its solutions in an array of their own.
        let is_solutions = probe.is_solved && file.name().ends_with(".npy");
        match probe.cause.or(is_solutions.then(|| "an array of solutions".into())) {
            Some(cause) => barren.push((file, cause)),
            None => kept.push(file),
        }
    }
    if kept.is_empty() {
        return Ok(barren.into_iter().map(|(file, _)| file).collect());
    }
    for (file, cause) in barren {
        context
            .tell(Event::Warning { place: file.name(), message: &format!("passed over: {cause}") });
    }
    Ok(kept)
}

/// Reads a file up to its first grid, and notes why it is barren if it is.
struct Probe<'c> {
    context: &'c Context,
    cause: Option<String>,
    is_solved: bool,
}

impl Sink for Probe<'_> {
    fn item(&mut self, Item { place, content }: Item) -> ControlFlow<()> {
        self.is_solved = content.as_ref().is_ok_and(|entry| entry.grid.clues() == 81);
        let fault = content.err().filter(|_| place.member.is_none());
        let is_stray = fault.as_ref().is_some_and(|fault| fault.scope == Scope::Stray);
        self.cause = fault.filter(|fault| fault.scope == Scope::Barren).map(|fault| fault.message);
        self.cause = self.cause.take().or(is_stray.then(|| Emitter::NOTHING.into()));
        if is_stray { self.idle() } else { ControlFlow::Break(()) }
    }

    fn idle(&mut self) -> ControlFlow<()> {
        if self.context.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

#[cfg(unix)]
fn is_same_file(a: &Path, b: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(a).is_some_and(|a| Some(a) == identity(b))
}

#[cfg(not(unix))]
fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
