//! The versions of a file. An edited file is a new source, which supersedes the one before it.
//!
//! `source_rows.superseded_by` leads from each version to the next, and is null for the latest.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use super::lock::sibling;
use super::trace::checksum;
use super::{SourceKey, Store};
use crate::error::Result;
use crate::spelling::command;

const SHARES_A_PUZZLE: &str = "SELECT 1 FROM entries AS a CROSS JOIN entries AS b USING (puzzle_id)
    WHERE a.source_id = ? AND +b.source_id = ?";

/// A source that was read from a file.
struct Version {
    id: i64,
    path: String,
    key: SourceKey,
    location: Option<Location>,
    is_sharded: bool,
    /// Whether it is complete, and not superseded.
    is_whole_and_current: bool,
}

/// The column `location`. It is hashed, so that a database does not tell the names of folders.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Location(i64);

impl Location {
    /// Both paths are canonical.
    fn new(file: &Path, folder: &Path) -> Self {
        let hash = |ups, path: &Path| checksum(ups, path.as_os_str().as_encoded_bytes()) as u32;
        let mut ways = (0..).zip(folder.ancestors());
        let way = ways.find_map(|(ups, above)| Some(hash(ups, file.strip_prefix(above).ok()?)));
        let whole = hash(0, file);
        Self(i64::from(whole) << 32 | i64::from(way.unwrap_or(whole)))
    }

    /// One half lasts when the database is moved alone, and the other when it is moved with the file.
    fn is_like(self, other: Self) -> bool {
        self.has_path_of(other) || self.0 as u32 == other.0 as u32
    }

    fn has_path_of(self, other: Self) -> bool {
        self.0 >> 32 == other.0 >> 32
    }
}

fn name(path: &str) -> Option<OsString> {
    Path::new(path).file_name().map(OsString::from)
}

impl Store {
    /// Makes each source that was just read, given by its path and its key, the latest version of its
    /// file, and tells of those that it supersedes.
    pub fn supersede(&self, read: &[(String, SourceKey)]) -> Result<()> {
        let by_name = self.versions_by_name()?;
        let database = sibling(self.path(), "");
        let (folder, mut located) = (database.parent().unwrap_or(&database), Vec::new());
        for (path, key) in read.iter().filter(|(path, _)| path != "-") {
            let (Some(namesakes), Ok(file)) =
                (by_name.get(&name(path)), Path::new(path).canonicalize())
            else {
                continue;
            };
            let here = Location::new(&file, folder);
            // A path is stored as it was given: if it leads nowhere from here, then most likely
            // from the database's folder.
            let leads_here = |version: &Version| {
                let theirs = Path::new(&version.path).canonicalize();
                let theirs = theirs.or_else(|_| folder.join(&version.path).canonicalize());
                theirs.is_ok_and(|theirs| theirs == file)
            };
            let is_of_file = |version: &&Version| match version.location {
                Some(location) => location.is_like(here),
                None => leads_here(version),
            };
            let is_latest = |it: &&Version| it.key == *key && (is_of_file(it) || leads_here(it));
            let Some(latest) = namesakes.iter().find(is_latest) else { continue };
            located.extend((latest.location != Some(here)).then_some([here.0, latest.id]));
            if namesakes.len() > 1 {
                self.put_last(latest, namesakes.iter().filter(is_of_file))?;
            }
        }
        if located.is_empty() {
            return Ok(());
        }
        let transaction = self.begin()?;
        let mut update =
            self.connection.prepare("UPDATE source_rows SET location = ? WHERE id = ?")?;
        located.into_iter().try_for_each(|values| update.execute(values).map(drop))?;
        transaction.commit()
    }

    /// Lets a source that a check has read whole take the place of a plain import of its file, whose
    /// options were `plain`. Otherwise the file would count twice.
    pub fn supersede_unchecked(&self, checked: i64, plain: &str) -> Result<()> {
        let update = "UPDATE source_rows SET superseded_by = ?1
            WHERE options = ?2 AND superseded_by IS NULL AND (hash, path) =
              (SELECT hash, path FROM source_rows WHERE id = ?1 AND complete AND superseded_by IS NULL)";
        let transaction = self.begin()?;
        self.connection.execute(update, (checked, plain))?;
        transaction.commit()
    }

    /// Links the versions of the files that were read in shards. No import could: a shard sees too few of
    /// the puzzles, and its database may never have had the earlier version.
    pub(super) fn supersede_merged(&self) -> Result<()> {
        for namesakes in self.versions_by_name()?.values() {
            for (at, latest) in namesakes.iter().enumerate() {
                // Other people's files may well lie the same way from their databases.
                let is_of_file = |other: &&Version| {
                    (latest.is_sharded || other.is_sharded)
                        && latest
                            .location
                            .zip(other.location)
                            .is_some_and(|(a, b)| a.has_path_of(b))
                };
                let mut earlier = namesakes[..at].iter().filter(is_of_file).peekable();
                if latest.is_whole_and_current && earlier.peek().is_some() {
                    self.put_last(latest, earlier)?;
                }
            }
        }
        Ok(())
    }

    /// The sources that were read from files, by the last part of their paths, oldest first.
    fn versions_by_name(&self) -> Result<HashMap<Option<OsString>, Vec<Version>>> {
        let select = "SELECT id, path, hash, options, location,
              EXISTS (SELECT 1 FROM part_rows WHERE source_id = id AND shards > 1),
              complete AND superseded_by IS NULL
            FROM source_rows WHERE next_attempt IS NULL ORDER BY imported_at, id";
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for source in self.connection.prepare(select)?.query_map([], |row| row.try_into())? {
            let (id, path, hash, options, location, is_sharded, is_whole_and_current) = source?;
            let (key, location) = (SourceKey { hash, options }, Option::map(location, Location));
            let version = Version { id, path, key, location, is_sharded, is_whole_and_current };
            by_name.entry(name(&version.path)).or_default().push(version);
        }
        Ok(by_name)
    }

    fn put_last<'v>(
        &self,
        latest: &Version,
        versions: impl Iterator<Item = &'v Version>,
    ) -> Result<()> {
        let is_current = "SELECT 1 FROM source_rows WHERE id = ? AND superseded_by IS NULL";
        let mut earlier = Vec::new();
        // The same content, read with other flags, is no earlier version.
        for other in versions.filter(|other| other.key.hash != latest.key.hash) {
            if self.connection.prepare_cached(is_current)?.exists([other.id])?
                && self.connection.prepare_cached(SHARES_A_PUZZLE)?.exists([other.id, latest.id])?
            {
                earlier.push(other.id);
            }
        }
        let transaction = self.begin()?;
        if !self.connection.prepare_cached(is_current)?.exists([latest.id])? {
            // The file has gone back to an earlier content.
            self.leave_versions(latest.id)?;
        }
        for &old in &earlier {
            let update = "UPDATE source_rows SET superseded_by = ? WHERE id = ?";
            self.connection.execute(update, [latest.id, old])?;
        }
        transaction.commit()?;
        for old in earlier {
            self.context.notice(format!(
                "{} has changed, and now means source {}. Its earlier version is kept: {} removes it",
                latest.path,
                latest.id,
                command("sources").with("delete", old)
            ));
        }
        Ok(())
    }

    /// The ids of the latest versions, unless no source is superseded.
    pub fn current_sources(&self) -> Result<Option<Vec<i64>>> {
        let select = "SELECT id FROM source_rows WHERE superseded_by IS NULL
            AND EXISTS (SELECT 1 FROM source_rows WHERE superseded_by IS NOT NULL) ORDER BY id";
        let mut select = self.connection.prepare_cached(select)?;
        let ids: Vec<_> = select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(Some(ids).filter(|ids| !ids.is_empty()))
    }

    /// Takes a source out of its file's versions. If it was the latest, the one before it is again.
    pub(super) fn leave_versions(&self, id: i64) -> Result<()> {
        let update = "UPDATE source_rows
            SET superseded_by = (SELECT superseded_by FROM source_rows WHERE id = ?1)
            WHERE superseded_by = ?1";
        self.connection.execute(update, [id])?;
        self.connection
            .execute("UPDATE source_rows SET superseded_by = NULL WHERE id = ?", [id])?;
        Ok(())
    }
}
