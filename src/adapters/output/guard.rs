//! What may be written, and what must never be replaced.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// "9fex" in the header of a SQLite file that `export` wrote.
pub const EXPORT_APPLICATION_ID: i32 = 0x3966_6578;
/// The files that SQLite and our lock keep beside a database.
const COMPANIONS: [&str; 4] = ["-wal", "-shm", "-journal", "-lock"];
/// Linux gives up after this many links.
const MOST_LINKS: usize = 40;

/// What a path stands for.
pub enum Place {
    /// A file to make or replace, with links resolved.
    File(PathBuf),
    /// A pipe, a device or an open descriptor, which can only be added to.
    Device,
}

/// The file that `--out` names: none if it is absent, `-` or a name of standard output.
pub fn file_named(out: Option<&Path>) -> Option<&Path> {
    let is_stdout = |path: &Path| is_descriptor(path) && path.ends_with("1");
    out.filter(|&path| path != Path::new("-") && !resolve(path).is_ok_and(|to| is_stdout(&to)))
}

/// Fails now if writing `path` would fail later, and changes nothing. Refused are a folder, a read-only
/// file, a database and its companions, and `inputs`: the files and folders that the command reads,
/// with `-` for standard input.
pub fn check_writable(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Some(path) = file_named(Some(path)) else { return Ok(()) };
    let check = || match inspect(path, inputs)? {
        Place::File(path) => draft(&path).map(drop),
        Place::Device => Ok(()),
    };
    check().map_err(|cause| cannot_write(path, cause))
}

/// Fails now if files could not be put in `folder`, which need not exist yet. Changes nothing.
pub fn check_folder(folder: &Path) -> Result<()> {
    let check = || {
        let absolute = std::path::absolute(folder)?;
        let nearest = absolute.ancestors().find(|path| path.symlink_metadata().is_ok());
        match nearest {
            Some(nearest) if nearest.is_dir() => draft(&nearest.join("file")).map(drop),
            _ => Err(refusal(format!("{} is not a folder", nearest.unwrap_or(folder).display()))),
        }
    };
    check().map_err(|cause| cannot_write(folder, cause))
}

/// The files that are there while a command writes to one of `inputs`.
pub fn locks_of(inputs: &[PathBuf]) -> Vec<PathBuf> {
    let lock = |mut input: PathBuf| {
        input.as_mut_os_string().push("-lock");
        input
    };
    inputs.iter().filter_map(|input| input.canonicalize().ok()).map(lock).collect()
}

pub fn cannot_write(path: &Path, cause: io::Error) -> Error {
    Error::io(format_args!("cannot write {}", path.display()), cause)
}

/// An empty hidden file beside `path`, deleted on drop. It has the permissions of the file that it
/// will replace, or else of any new file.
pub fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let draft = (tempfile::Builder::new().prefix(".ninefold-").suffix(".part"))
        .make_in(folder_of(path), |draft| File::create_new(draft))?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

/// Finds what `path` stands for, unless writing there would destroy something.
pub fn inspect(path: &Path, inputs: &[PathBuf]) -> io::Result<Place> {
    let old = fs::metadata(path).ok();
    let has_slash = path.as_os_str().as_encoded_bytes().ends_with(b"/");
    match &old {
        _ if has_slash => return Err(refusal("it is a folder")),
        Some(old) if old.is_dir() => return Err(refusal("it is a folder")),
        Some(old) if !old.is_file() => return Ok(Place::Device),
        _ => {}
    }
    let resolved = resolve(path)?;
    if let Some(database) = database_beside(&resolved, inputs) {
        let database = database.display();
        return Err(refusal(format!("it is part of the database {database}")));
    }
    if header(path).is_some_and(|header| !is_untouched_export(&header)) {
        return Err(refusal("it is a database, and would be lost"));
    }
    if inputs.iter().any(|input| covers(input, &resolved)) {
        return Err(refusal("this command reads it"));
    }
    if let Some(old) = old {
        // A rename needs no right to the file itself, and root needs none at all.
        let denied = |error: io::Error| error.kind() == ErrorKind::PermissionDenied;
        if old.permissions().readonly() || File::options().write(true).open(path).is_err_and(denied)
        {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
    }
    Ok(if is_descriptor(&resolved) { Place::Device } else { Place::File(resolved) })
}

fn refusal(cause: impl Into<String>) -> io::Error {
    io::Error::other(cause.into())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The absolute path that links lead to, whether or not a file is there. It stops at a descriptor.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let missing = || {
            let cause = format!("there is no folder {}", folder_of(&path).display());
            io::Error::new(ErrorKind::NotFound, cause)
        };
        let folder = folder_of(&path).canonicalize().ok().filter(|folder| folder.is_dir());
        let folder = folder.ok_or_else(missing)?;
        let found = folder.join(path.file_name().ok_or_else(|| refusal("it has no name"))?);
        match fs::read_link(&found) {
            Ok(target) if !is_descriptor(&found) => path = folder.join(target),
            _ => return Ok(found),
        }
    }
    Err(refusal("its links go round in a circle"))
}

/// Whether a resolved path is one of this process's open files, whose opener chose how it is written.
fn is_descriptor(path: &Path) -> bool {
    Path::new("/dev/fd").canonicalize().is_ok_and(|folder| path.parent() == Some(&folder))
}

/// The database of which `path` is, or would become, a companion.
fn database_beside(path: &Path, inputs: &[PathBuf]) -> Option<PathBuf> {
    let name = path.file_name()?.to_string_lossy();
    let owner = path.with_file_name(COMPANIONS.iter().find_map(|end| name.strip_suffix(end))?);
    let is_to_come = || !owner.exists() && inputs.iter().any(|input| covers(input, &owner));
    (header(&owner).is_some() || is_to_come()).then_some(owner)
}

/// Whether it is a SQLite file.
pub fn is_database(path: &Path) -> bool {
    header(path).is_some()
}

/// The start of a SQLite file.
fn header(path: &Path) -> Option<[u8; 72]> {
    let mut header = [0; 72];
    File::open(Some(path).filter(|path| path.is_file())?).ok()?.read_exact(&mut header).ok()?;
    header.starts_with(b"SQLite format 3\0").then_some(header)
}

/// An export is written in one transaction, so a higher count of changes means that it holds someone's work.
fn is_untouched_export(header: &[u8; 72]) -> bool {
    header[68..] == EXPORT_APPLICATION_ID.to_be_bytes() && header[24..28] == 1_u32.to_be_bytes()
}

/// Whether reading `input` reads the resolved `path`.
fn covers(input: &Path, path: &Path) -> bool {
    let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
    if input.is_dir() {
        return path.exists() && input.canonicalize().is_ok_and(|folder| path.starts_with(folder));
    }
    is_same_file(input, path) || resolve(input).is_ok_and(|input| input == path)
}

/// Whether two paths lead to one file.
#[cfg(unix)]
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(a).is_some_and(|a| identity(b) == Some(a))
}

/// Whether two paths lead to one file.
#[cfg(not(unix))]
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
