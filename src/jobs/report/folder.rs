//! The folder of a report, and which of its files are ours to replace.
//!
//! A report lists its files, each with a checksum. Whatever is not listed, or has changed since, is
//! somebody's work, and is neither replaced nor removed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use crate::Context;
use crate::adapters::output::{check_folder, write_file};
use crate::error::{Error, Result};
use crate::spelling::field;

/// The name of the page.
pub const PAGE: &str = "index.html";
/// The name of the page that lists puzzles.
pub const LISTS: &str = "puzzles.html";
/// The folder of the walkthroughs, within the report's.
pub const WALKTHROUGHS: &str = "walkthroughs";

const LIST: &str = ".ninefold-report";
const LIST_HEADING: &str = "The files that ninefold report wrote here, each after its CRC-32.\n";

/// A file's name within the folder, and its content.
pub type Content = (String, Vec<u8>);

/// Names of files, each with its checksum.
type Listed = BTreeSet<(String, u32)>;

/// The files in `folder` that a report wrote, and that are still as it wrote them.
pub fn own_files(folder: &Path) -> Vec<PathBuf> {
    let list = read_list(folder).map(|_| folder.join(LIST));
    unchanged(folder).iter().map(|(name, _)| folder.join(name)).chain(list).collect()
}

/// Fails unless files of these names can be written into `folder`. Changes nothing.
pub fn check<'n>(folder: &Path, names: impl IntoIterator<Item = &'n str>) -> Result<()> {
    let refused =
        |cause| Error::io(format!("cannot write the report to {}", folder.display()), cause);
    check_folder(folder)?;
    check_folder(&folder.join(WALKTHROUGHS))?;
    let ours = own_files(folder);
    for path in names.into_iter().chain([LIST]).map(|name| folder.join(name)) {
        let Ok(found) = path.symlink_metadata() else { continue };
        let (kind, cause) = if !ours.contains(&path) {
            let cause = format!(
                "is not as a report wrote it, and would be lost. Move it, or choose \
                         another folder with {}",
                field("out")
            );
            (ErrorKind::AlreadyExists, cause)
        } else if found.permissions().readonly() {
            (ErrorKind::PermissionDenied, "is read-only".into())
        } else {
            continue;
        };
        return Err(refused(io::Error::new(kind, format!("{} {cause}", path.display()))));
    }
    Ok(())
}

/// The files of the report in `folder` whose content these would replace or remove.
pub fn outdated(folder: &Path, files: &[Content]) -> Vec<PathBuf> {
    let new = files.iter().map(|(name, bytes)| (name.clone(), checksum(bytes))).collect();
    unchanged(folder).difference(&new).map(|(name, _)| folder.join(name)).collect()
}

/// Puts these files in the place of the report that `folder` holds, if any.
pub fn replace(folder: &Path, files: &[Content], context: &Context) -> Result<()> {
    check(folder, files.iter().map(|(name, _)| name.as_str()))?;
    let old = unchanged(folder);
    let new: Vec<_> = files.iter().map(|(name, bytes)| (name.clone(), checksum(bytes))).collect();
    // Both are listed first, so that a report cut short at any point is still known as ours.
    write(&folder.join(LIST), &list(old.iter().chain(&new)))?;
    for ((name, bytes), _) in files.iter().zip(&new).filter(|(_, entry)| !old.contains(entry)) {
        context.check().map_err(|stop| stop.having_kept("The report is only partly written"))?;
        write(&folder.join(name), bytes)?;
    }
    for (name, _) in old.iter().filter(|(name, _)| new.iter().all(|(kept, _)| kept != name)) {
        let path = folder.join(name);
        fs::remove_file(&path)
            .map_err(|cause| Error::io(format!("cannot remove {}", path.display()), cause))?;
    }
    write(&folder.join(LIST), &list(new.iter()))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(|cause| {
        Error::io(format!("cannot make the folder {}", folder.display()), cause)
    })?;
    write_file(path, bytes, &[], &Context::default())
}

/// The report's files as they are now, but for those that somebody has changed.
fn unchanged(folder: &Path) -> Listed {
    let checksum_of = |name: &str| Some(checksum(&start_of(&folder.join(name), u64::MAX)?));
    let mut listed = read_list(folder).unwrap_or_default();
    listed.retain(|(name, sum)| checksum_of(name) == Some(*sum));
    listed
}

fn list<'a>(files: impl Iterator<Item = &'a (String, u32)>) -> Vec<u8> {
    let lines: String = files.map(|(name, sum)| format!("{sum:08x} {name}\n")).collect();
    format!("{LIST_HEADING}{lines}").into_bytes()
}

fn read_list(folder: &Path) -> Option<Listed> {
    let text = String::from_utf8(start_of(&folder.join(LIST), 1 << 20)?).ok()?;
    let entry = |line: &str| {
        let (sum, name) = line.split_once(' ')?;
        let is_inside =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        is_inside.then_some((name.to_owned(), u32::from_str_radix(sum, 16).ok()?))
    };
    Some(text.strip_prefix(LIST_HEADING)?.lines().filter_map(entry).collect())
}

/// The first bytes of a plain file. A report writes no links, and a pipe could block.
fn start_of(path: &Path, most: u64) -> Option<Vec<u8>> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(most).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}
