//! From the paths on a command line to sources, leaving out ninefold's own files.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use super::bytes::{is_hidden, with_suffix};
use super::source::Source;
use super::tables::sqlite::{self, OURS, Owner};
use crate::Context;
use crate::error::{Error, Result};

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
    /// below it in name order, except the hidden ones and ours. A missing path or an empty folder is
    /// an error.
    pub fn sources(self, paths: &[PathBuf], context: &Context) -> Result<Vec<Source>> {
        let mut walk = Walk { own: self, context, seen: HashSet::new(), ours: HashSet::new() };
        let mut found = Vec::new();
        for path in paths {
            if path == Path::new("-") {
                found.push(Source::stdin());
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
            let before = found.len();
            walk.folder(path, &mut found)?;
            if found.len() == before {
                if (self.of_report)(path).is_empty() {
                    return Err(Error::Input(format!(
                        "{}: no files in this folder",
                        path.display()
                    )));
                }
                found.push(Source::refused(path, "a ninefold report, which is not read"));
            }
        }
        Ok(found)
    }

    /// Whose database a file is or belongs to, unless it is one that may be read.
    fn owner(self, path: &Path, file: &Metadata) -> Option<Owner> {
        let is_database = |path: &Path| self.database.is_some_and(|ours| is_same_file(ours, path));
        let real = if path.is_symlink() { path.canonicalize().ok()? } else { path.into() };
        let name = real.file_name()?.to_string_lossy();
        let companion = COMPANIONS.iter().find_map(|&end| Some((name.strip_suffix(end)?, end)));
        if let Some((stem, end)) = companion {
            let database = real.with_file_name(stem);
            let is_ours =
                self.database.is_some_and(|db| is_same_file(&with_suffix(db, end), &real));
            let is_ours = is_ours || is_database(&database);
            if let Some(owner) =
                is_ours.then_some(Owner::Ninefold).or_else(|| sqlite::owner(&database))
            {
                return Some(owner);
            }
        }
        let is_ours =
            file.is_file() && (is_database(path) || sqlite::owner(path) == Some(Owner::Ninefold));
        is_ours.then_some(Owner::Ninefold)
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
    fn folder(&mut self, folder: &Path, found: &mut Vec<Source>) -> Result<()> {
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
                Ok(file) if file.is_dir() => self.folder(&path, found)?,
                Ok(file) if self.own.owner(&path, &file).is_some() => {}
                Ok(file) if file.is_file() => found.push(Source::at(&path)),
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
